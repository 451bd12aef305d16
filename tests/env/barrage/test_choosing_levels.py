import pickle

import gymnasium
import numpy as np
import pytest

from danmaku_env import DanmakuError, Lineup, make_game
from danmaku_env.barrage import Level
from danmaku_env.recording import RecordEpisodes, Recording, record_episode, verify
from danmaku_env.sb3 import make_vec_env
from tests.env.barrage.helpers import RING, checksums, stand, started

ID = "Danmaku/Barrage-v0"


def ring(step):
    return Level(bulletml=RING.replace("45", str(step)), name=f"ring {step}", rank=0.5)


MIXED = [
    Level.generate(3, "easy"),
    Level.generate(3, "lunatic", "test"),
    Level.generate(4).mutated(0),
    ring(30),
]


class Supply:
    """Gives levels 100, 101 and so on, or once whatever it is told to."""

    def __init__(self):
        self.counts, self.answer = [], None

    def __call__(self, count):
        answer, self.answer = self.answer, None
        if answer is not None:
            return answer(count)
        self.counts.append(count)
        return [Level.generate(100 + sum(self.counts) - count + index) for index in range(count)]


def test_the_seed_picks_from_a_list_in_which_all_kinds_mix():
    alone = [checksums([0], levels=[level])[0] for level in MIXED]
    assert checksums([0, 1, 2, 3, 4, 5], levels=[*MIXED, 7]) == [*alone, checksums([7])[0], alone[0]]
    assert len(set(alone)) == len(alone)


def test_a_level_is_seen_and_rewarded_the_same_in_an_env_of_another_difficulty():
    own, other = gymnasium.make(ID, difficulty="lunatic"), gymnasium.make(ID, difficulty="easy")
    own.reset(seed=3)
    other.reset(options={"level": Level.generate(3, "lunatic")})
    for _ in range(100):
        np.testing.assert_equal(own.step(0)[:4], other.step(0)[:4])


def test_a_level_given_at_reset_holds_for_that_episode():
    envs = gymnasium.make_vec(ID, 3, start_level=50, num_levels=1, max_frames=2)
    _, info = envs.reset(options={"level": [MIXED[1], 9, None]})
    ids = [MIXED[1].id, Level.generate(9).id, Level.generate(50).id]
    assert (info["level"].tolist(), info["level_id"].tolist()) == ([3, 9, 50], ids)
    for _ in range(3):
        info = envs.step(np.zeros(3, dtype=int))[-1]
    assert (info["level"].tolist(), info["level_id"].tolist()) == ([50] * 3, [ids[2]] * 3)


@pytest.mark.parametrize("levels", [None, range(2**62, 2**62 + 9)])
def test_a_numbered_level_has_the_id_of_its_level_object(levels):
    keywords = {"difficulty": "hard", "split": "test", "families": "held-out"}
    envs = gymnasium.make_vec(ID, 3, levels=levels, max_frames=1, **keywords)
    for info in [envs.reset(seed=4)[1], *(envs.step(np.zeros(3, dtype=int))[-1] for _ in range(4))]:
        assert info["level_id"].tolist() == [Level.generate(each, **keywords).id for each in info["level"]]


@pytest.mark.parametrize("number", [200, np.int64(200), np.array(200), 0])
def test_a_bare_number_of_levels_is_refused(number):
    with pytest.raises(
        DanmakuError, match=rf"levels=\[{number}\] for that one level, or num_levels={number}"
    ):
        make_game("barrage", levels=number)


def test_with_patterns_a_number_is_a_file():
    env = gymnasium.make(ID, patterns={"a": RING, "b": RING})
    chosen, first, second = env.reset(seed=0, options={"level": 1}), env.reset(seed=0), env.reset(seed=1)
    assert chosen[1]["level"] == 1 and chosen[1]["level_id"] == second[1]["level_id"] != first[1]["level_id"]
    with pytest.raises(DanmakuError, match="from 0 to 1"):
        env.reset(options={"level": 2})


def test_a_callable_is_asked_at_each_automatic_reset_and_info_names_the_level_that_ended():
    supply = Supply()
    envs = make_vec_env(ID, 3, levels=supply, max_frames=2)
    envs.reset()
    infos = [envs.step(np.zeros(3, dtype=int))[-1] for _ in range(4)][-1]
    assert supply.counts == [3, 3, 3]
    assert [info["level_id"] for info in infos] == [Level.generate(number).id for number in (103, 104, 105)]


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda count: 1 / 0, "raised ZeroDivisionError"),
        (lambda count: [1], "a list of 2"),
        (lambda count: MIXED[0], "a list of 2"),
        (lambda count: [1, -1], "whole number"),
    ],
)
def test_after_a_callable_fails_the_batch_goes_on_as_if_it_had_not(answer, message, mode):
    supply, keywords = Supply(), {"max_frames": 3, "autoreset_mode": mode, "frame_stack": 2}
    envs, twins = (gymnasium.make_vec(ID, 2, levels=each, **keywords) for each in (supply, Supply()))
    envs.reset(seed=0), twins.reset(seed=0)
    supply.answer, failures, keys = answer, [], np.full(2, 16)
    for _ in range(6):
        try:
            step = envs.step(keys)
        except DanmakuError as error:
            failures.append(str(error))
            step = envs.step(keys)
        np.testing.assert_equal(step[:4], twins.step(keys)[:4])
    assert len(failures) == 1 and message in failures[0]


@pytest.mark.parametrize("levels", [[1, -1], [1, 2.5], [1, "no/such.json"], [1, 2, 3]])
def test_a_bad_choice_leaves_the_batch_as_it_was(levels):
    envs = gymnasium.make_vec(ID, 2)
    envs.reset(seed=5)
    before = envs.unwrapped.game.snapshot()
    with pytest.raises(DanmakuError):
        envs.reset(options={"level": levels})
    assert envs.unwrapped.game.snapshot() == before
    assert envs.reset(seed=5)[1]["level"].tolist() == [5, 6]


def test_a_match_takes_its_level_along_when_it_is_cloned_restored_or_pickled():
    source = stand(started([0, 1], True, levels=[ring(20), MIXED[2]]), 50)
    other = stand(started([0, 1, 2], True, levels=[ring(50), ring(60), 4]), 10)
    other.restore(pickle.loads(pickle.dumps(source.snapshot())), [2, 0])
    other.clone(2, 1)
    other = stand(pickle.loads(pickle.dumps(other)), 300)
    stand(source, 300)
    assert [other.checksum(match) for match in range(3)] == [source.checksum(match) for match in (1, 0, 0)]
    assert [other.level_of(match) for match in range(3)] == [MIXED[2], ring(20), ring(20)]


def test_levels_that_have_ended_are_forgotten_without_harm_to_the_others():
    game, twin = started([0, 1], True, levels=[ring(7), ring(11)]), started([0], True, levels=ring(11))
    for step in range(20, 120):
        game.choose_levels(0, [ring(step)])
        game.reset([0], [0])
        stand(game, 1), stand(twin, 1)
    assert game.checksum(1) == twin.checksum()
    assert len(game.tables[0].code.programs) < len(twin.tables[0].code.programs) + 2 * 70


def test_a_recording_holds_its_level(tmp_path):
    env = RecordEpisodes(gymnasium.make(ID, max_frames=90, levels=Supply()), tmp_path)
    for level in (*MIXED, 7, None):
        env.reset(options={"level": level})
        while not any(env.step(0)[2:4]):
            pass
    games = [verify(Recording.load(path)) for path in env.paths]
    assert [game.level_of(0) for game in games] == [*MIXED, None, Level.generate(100)]
    assert games[4].statistics()["level"][0] == 7


def test_a_recording_may_not_name_a_level_file(tmp_path):
    MIXED[0].save(tmp_path / "level.json")
    recording = record_episode(Lineup(make_game("barrage", max_frames=5), [None]), 0)
    for levels in (str(tmp_path / "level.json"), [str(tmp_path / "level.json")]):
        recording.settings["levels"] = levels
        with pytest.raises(DanmakuError, match="must hold its own levels"):
            recording.start()
