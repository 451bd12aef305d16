import copy
import json
import os
import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from danmaku_agents import controller
from danmaku_env import ControllerError, DanmakuError, make_game
from danmaku_env.core.keys import LEFT, RIGHT, SHOT, UP
from danmaku_env.pursuit.setup import MAPS
from tests.env.pursuit.helpers import ENV_ID, make_env, started

RANDOM = controller("random", "pursuit")


def rollout(env, steps=60):
    actions = np.random.default_rng(0).integers(0, 256, steps)
    return [(env.step(action)[1:], env.game.checksum()) for action in actions]


@pytest.mark.parametrize("name", MAPS)
def test_every_map_passes_gymnasiums_checker(name):
    check_env(make_env(map=name), skip_render_check=True)


def test_each_reward_term_is_paid_once():
    env = make_env(map=["pe.p"], attack_range=1, prey="guard", hit_points=2, reward={"catch": 2})
    env.reset(seed=0)
    _, reward, terminated, _, info = env.step(SHOT | UP)
    assert (reward, terminated, info["reward_catch"], info["life"]) == (pytest.approx(1.89), False, 2.0, 1)
    _, reward, terminated, _, info = env.step(0)
    assert (reward, terminated) == (pytest.approx(-1.11), True)
    terms = {"reward_step": -0.01, "reward_catch": 0.0, "reward_hurt": -0.1, "reward_loss": -1.0}
    assert info == {"frames": 2, "life": 0, "outcome": 2, "seed": info["seed"], **terms}
    assert env.step(0)[1] == 0.0


def test_the_text_picture():
    env = make_env(map="e.#\n.sp\n", render_mode="ansi", max_steps=1)
    env.reset(seed=0)
    env.step(RIGHT)
    assert env.render() == ".e#\n.sp\nstep 1/1  life 1/1  moves 1/1  prey 1  timeout\n"


@pytest.mark.parametrize("others", [{}, {"opponent": RANDOM}, {"opponent": RANDOM, "sweeper": RANDOM}])
@pytest.mark.parametrize("name", ["tag", "skirmish", "maze"])
def test_a_batch_on_threads_equals_single_envs(name, others):
    keywords = {"map": name, "max_steps": 25, **others}
    native = gymnasium.make_vec(ENV_ID, 4, num_threads=2, **keywords)
    singles = gymnasium.make_vec(ENV_ID, 4, vectorization_mode="sync", **keywords)
    np.testing.assert_equal(native.reset(seed=3), singles.reset(seed=3))
    for actions in np.random.default_rng(0).integers(0, 256, (60, 4)):
        np.testing.assert_equal(native.step(actions), singles.step(actions))


def test_settings_seeds_and_applied_keys_replay_a_batch_with_controllers(tmp_path):
    (tmp_path / "map.txt").write_text("e....p\n..#...\ns..p..\n")
    keywords = {"prey": "wander", "move_points": 2, "opponent": controller("tactician", "pursuit")}
    env = gymnasium.make_vec(ENV_ID, 5, map=tmp_path / "map.txt", **keywords)
    env.reset(seed=0)
    replay = make_game("pursuit", 5, **json.loads(json.dumps(env.game.settings())))
    replay.reset(np.arange(5), env.game.seeds)
    env.task.on_frame = lambda: replay.advance(env.game.applied_keys)
    for codes in np.random.default_rng(0).integers(0, 256, (30, 5)):
        env.task.codes[:] = codes
        env.task.step()
        assert [*map(replay.checksum, range(5))] == [*map(env.game.checksum, range(5))]
    assert (replay.frames > replay.statistics()["steps"]).all()


@pytest.mark.parametrize("name", ["skirmish", "maze"])
def test_copies_and_snapshots_go_on_identically(name):
    env = make_env(map=name, opponent=RANDOM)
    env.reset(seed=5)
    rollout(env, 7)
    copies, snapshot = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))], env.snapshot()
    expected = rollout(env)
    env.reset(seed=6)
    env.restore(snapshot)
    assert [rollout(each) for each in (*copies, env)] == [expected] * 3


def test_a_controller_that_raises_leaves_the_match_as_it_was():
    class FailsAtTheSecondPrey:
        def reset(self, matches, seeds):
            pass

        def keys(self, view):
            return np.array([{1: LEFT}[view.unit[0]]])

    env = make_env(map=["e...p.p"], opponent=FailsAtTheSecondPrey)
    env.reset(seed=0)
    before = env.game.checksum()
    with pytest.raises(ControllerError, match="FailsAtTheSecondPrey failed"):
        env.step(RIGHT)
    assert (env.game.checksum(), env.game.frames[0]) == (before, 0)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"map": "tagg"}, "did you mean 'tag'"),
        ({"map": "missing.txt"}, "missing.txt: No such file"),
        ({"map": 3}, "map must be a name"),
        ({"move_point": 2}, "did you mean 'move_points'"),
        ({"difficulty": "hard"}, "unknown Pursuit keyword"),
        ({"move_points": 0}, "move_points must be"),
        ({"attack_range": 1.5}, "attack_range must be"),
        ({"prey": "run"}, "unknown prey"),
        ({"prey_hit_points": [1]}, "lists 1 values, but the map has 2 prey"),
        ({"reward": {"cach": 1}}, "did you mean 'catch'"),
        ({"action_type": "factored"}, "unknown action_type"),
        ({"obs_type": "pixels"}, "unknown obs_type"),
        ({"opponent": "chaser"}, 'opponent must be "cpu" or a callable'),
    ],
)
def test_a_bad_keyword_is_named(keywords, message):
    with pytest.raises(DanmakuError, match=message):
        make_game("pursuit", **keywords)


def test_nothing_unchecked_reaches_the_compiled_game():
    game = started("tag")
    for keys in ([[256, 0, 0]], [[0, 0]], [[0.5, 0, 0]]):
        with pytest.raises(DanmakuError, match="keys must"):
            game.advance(np.array(keys))
    with pytest.raises(DanmakuError, match="matches must"):
        game.reset(np.array([1]), np.array([0]))


_DIGEST = """
import zlib
import numpy as np
from danmaku_agents import controller
from danmaku_env import Lineup, make_game
digest = 0
for name in ("tag", "skirmish", "maze"):
    for agent in ("chaser", "wall-follower", "steering", "influence", "tactician"):
        game = make_game("pursuit", map=name, max_steps=20)
        lineup = Lineup(game, [controller(agent, "pursuit")()])
        lineup.reset(np.arange(1), np.array([2**62 + 1]))
        while game.playing.any():
            game.advance(lineup.keys())
            digest = zlib.crc32(game.view().observe().tobytes(), digest ^ game.checksum())
print(digest)
"""


def test_plain_numpy_gives_the_same_bits(capsys):
    exec(_DIGEST, {})
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    plain = subprocess.check_output([sys.executable, "-c", _DIGEST], env=environment, text=True)
    assert plain == capsys.readouterr().out
