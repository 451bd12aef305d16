import numpy as np
import pytest

from danmaku_env import Lineup, make_game
from danmaku_env.core.keys import LEFT, SHOT
from danmaku_env.display.playback.checkpoints import CAPACITY, INTERVAL, Checkpoints
from danmaku_env.display.playback.session import Session
from danmaku_env.games import GAMES
from danmaku_env.recording import Recording, verify
from tests.env.recording.helpers import short_lineup, short_recording


def play(session, frames, word=0):
    for _ in range(frames):
        session.step(dict.fromkeys(session.people, word))


def test_hand_overs_and_a_rewind_replay_exactly(tmp_path):
    session = Session(short_lineup("versus", ["random", "tapper"]), 1)
    play(session, 50)
    session.hand_over(0)
    play(session, 100, LEFT | SHOT)
    session.hand_over(1)
    play(session, 100, LEFT)
    session.seek(130)
    session.hand_over(0)
    play(session, 200, SHOT)
    session.recording().save(tmp_path / "game.dmk")
    recording = Recording.load(tmp_path / "game.dmk")
    assert verify(recording).checksum() == session.game.checksum()
    assert recording.frames == 330
    assert recording.players == (
        (0, ("random", "tapper")),
        (50, ("human", "tapper")),
        (130, ("random", "human 2")),
    )
    assert set(recording.keys[50:130, 0]) == {LEFT | SHOT}
    assert set(recording.keys[130:, 1]) == {SHOT}


@pytest.mark.parametrize("game", GAMES)
def test_an_agent_with_a_memory_plays_the_same_after_a_rewind(game):
    straight = short_recording(game, seed=3)
    session = Session(short_lineup(game), 3)
    play(session, straight.frames - 1)
    session.seek(straight.frames // 3)
    assert session.recording().frames == straight.frames - 1
    play(session, straight.frames)
    assert np.array_equal(session.recording().keys, straight.keys)


def test_an_agent_that_cannot_be_copied_is_reset_by_a_rewind():
    class Uncopyable:
        resets = 0

        def reset(self, matches, seeds):
            self.resets += 1

        def keys(self, view):
            return np.array([LEFT])

        def __deepcopy__(self, memo):
            raise RuntimeError

    agent = Uncopyable()
    session = Session(Lineup(make_game("survival"), [agent]), 0)
    play(session, 100)
    session.seek(70)
    play(session, 1)
    assert (agent.resets, session.length) == (2, 71)


def test_a_person_takes_over_from_a_frame_of_a_replay():
    original = short_recording("versus")
    session = Session.replaying(original)
    session.seek(300)
    session.seek(180)
    assert session.game.checksum() == original.checksums[180]
    assert session.render_states()[0].players == ("random", "cpu")
    session.hand_over(0)
    play(session, 30, LEFT)
    branch = session.recording()
    assert np.array_equal(branch.keys[:180], original.keys[:180])
    assert branch.keys[180:, 0].tolist() == [LEFT] * 30
    verify(branch)


def test_a_replay_shows_the_reasoning_that_the_agent_had():
    live = Session(short_lineup("survival", ["dodger"], difficulty="lunatic"), 0)
    play(live, 390)
    replay = Session.replaying(live.recording(), short_lineup("survival", ["dodger"]).controllers)
    replay.seek(390)
    live.explaining = replay.explaining = True
    assert len(live.render_states()[0].reasonings[0].risks) == 5
    assert replay.render_states()[0].reasonings[0].risks == live.render_states()[0].reasonings[0].risks


def test_checkpoints_stay_few_and_near():
    checkpoints, last = Checkpoints(None), 36_000
    for frame in range(INTERVAL, last + 1, INTERVAL):
        checkpoints.keep(frame, None)
    assert len(checkpoints) == CAPACITY
    for frame in range(0, last, 50):
        assert frame - checkpoints.before(frame)[0] <= INTERVAL + (last - frame) / 4
