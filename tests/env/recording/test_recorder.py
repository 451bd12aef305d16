import dataclasses

import numpy as np
import pytest

from danmaku_env import DanmakuError
from danmaku_env.games import GAMES
from danmaku_env.recording import Recorder, ReplayMismatchError, record_episode, verify
from tests.env.recording.helpers import short_lineup, short_recording


@pytest.mark.parametrize("game", GAMES)
def test_one_match_of_a_batch_equals_the_same_seed_alone(game):
    lineup = short_lineup(game, matches=3)
    lineup.reset(np.arange(3), np.array([2, 3, 4]))
    recorder = Recorder(lineup, 1)
    while lineup.game.playing.any():
        lineup.game.advance(lineup.keys())
        recorder.capture()
    of_batch, alone = recorder.recording(), short_recording(game, seed=3)
    assert np.array_equal(of_batch.keys, alone.keys)
    assert of_batch.checksums == alone.checksums


def test_pursuit_replays_with_agents_in_every_seat():
    recording = record_episode(short_lineup("pursuit", ["random"] * 3), 0)
    assert recording.frames > verify(recording).statistics()["steps"][0]


def test_a_missed_frame_is_an_error():
    lineup = short_lineup("survival")
    lineup.reset(np.arange(1), np.arange(1))
    recorder = Recorder(lineup)
    for _ in range(2):
        lineup.game.advance(lineup.keys())
    with pytest.raises(DanmakuError, match="after every frame"):
        recorder.capture()
    with pytest.raises(DanmakuError, match="right after its match is reset"):
        Recorder(lineup)


def test_verification_stops_at_the_first_checksum_after_a_change():
    recording = short_recording("survival")
    keys = recording.keys.copy()
    keys[130:150] = 0x40
    with pytest.raises(ReplayMismatchError, match=r"frame 180 differs.*frame 120 still agreed") as caught:
        verify(dataclasses.replace(recording, keys=keys))
    assert caught.value.frame == 180


def test_verification_checks_the_outcome():
    with pytest.raises(ReplayMismatchError, match="timeout, not win"):
        verify(dataclasses.replace(short_recording("survival"), outcome="win"))
