import gymnasium
import numpy as np
import pytest

from danmaku_agents import controller
from danmaku_env import ENV_IDS, ControllerError, DanmakuError
from danmaku_env.core.keys import LEFT, RIGHT, SLOW, UP
from tests.env.shooter.helpers import wandering_keys

SURVIVAL, VERSUS = ENV_IDS["survival"], ENV_IDS["versus"]


def started(env_id, seed=0, **keywords):
    env = gymnasium.make(env_id, **keywords).unwrapped
    env.reset(seed=seed)
    return env


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"dificulty": "hard"}, "did you mean 'difficulty'"),
        ({"difficulty": "Lunatic"}, "did you mean 'lunatic'"),
        ({"character": "knive"}, "did you mean 'knife'"),
        ({"obs_type": "pixel"}, "did you mean 'pixels'"),
        ({"reward": {"hits": -2}}, "did you mean 'hit'"),
        ({"reward": {"hit": float("nan")}}, "must be a number"),
        ({"reward": -1}, "must map names"),
        ({"rules": {"boss_hitpoints": 5}}, "did you mean 'boss_hit_points'"),
        ({"rules": {"life": 0}}, "'life' must be a whole number from 1"),
        ({"rules": {"least_damage": 7}}, "above most_damage"),
        ({"frame_skip": 0}, "frame_skip must be"),
        ({"frame_skip": 2.5}, "frame_skip must be"),
        ({"repeat_action_probability": 2}, "from 0 to 1"),
        ({"patterns": "trian"}, "did you mean 'train'"),
        ({"opponent": "attacker"}, r"danmaku_agents.controller\(AGENT\)"),
    ],
)
def test_a_bad_keyword_names_its_cause(keywords, message):
    with pytest.raises(DanmakuError, match=message):
        gymnasium.make(VERSUS, **keywords)


def test_survival_has_no_opponent():
    with pytest.raises(DanmakuError, match="for versus"):
        gymnasium.make(SURVIVAL, opponent="cpu")


@pytest.mark.parametrize(("env_id", "total"), [(SURVIVAL, None), (VERSUS, -3)])
def test_the_reward_is_the_sum_of_its_terms(env_id, total):
    env, sums, done = started(env_id, reward={"kill": 0.5, "gauge": 0.25}), {}, False
    for keys in wandering_keys(0, 20_000):
        _, reward, done, _, info = env.step(keys)
        terms = {name: value for name, value in info.items() if name.startswith("reward_")}
        assert reward == pytest.approx(sum(terms.values()))
        sums = {name: sums.get(name, 0) + value for name, value in terms.items()}
        if done:
            break
    totals = env.game.statistics()
    assert (info["outcome"], info["life"], sums.get("reward_win")) == ("loss", 0, total)
    assert (sums["reward_hit"], sums["reward_kill"]) == (-totals["hits"], totals["kills"] / 2)
    assert sums["reward_gauge"] == pytest.approx((totals["gauge_earned"] - totals["gauge_spent"]).item() / 4)
    assert sums.get("reward_alive", info["frames"] * 0.005) == pytest.approx(info["frames"] * 0.005)


@pytest.mark.parametrize("opponent", ["cpu", controller("attacker")], ids=["cpu", "attacker"])
def test_frame_skip_repeats_the_action_and_sums_the_rewards(opponent):
    skipping, plain = started(VERSUS, frame_skip=3, opponent=opponent), started(VERSUS, opponent=opponent)
    for keys in wandering_keys(0, 400):
        observation, reward, *_ = skipping.step(keys)
        steps = [plain.step(keys) for _ in range(3)]
        assert (observation == steps[-1][0]).all()
        assert reward == sum(step[1] for step in steps)
    assert plain.game.statistics()["hits"] > 0


def test_sticky_keys_repeat_the_last_frames_at_the_given_rate():
    env, repeats = started(SURVIVAL, repeat_action_probability=0.25), 0
    for _ in range(800):
        last = env.game.applied_keys[0, 0]
        env.step(RIGHT if last == LEFT else LEFT)
        repeats += env.game.applied_keys[0, 0] == last
    assert repeats / 800 == pytest.approx(0.25, abs=0.05)


def test_factored_actions_become_key_words():
    env = started(SURVIVAL, action_type="factored", rules={"start_gauge": 400})

    def pressed(action, frames):
        return [env.step(action) and env.game.applied_keys[0, 0] for _ in range(frames)]

    assert pressed([7, 1, 0], 1) == [RIGHT | UP | SLOW]
    assert pressed([0, 0, 1], 4) == [1, 0, 1, 0]
    assert pressed([0, 0, 2], 60) == [1] * 59 + [0]
    assert pressed([0, 0, 3], 2) == [2, 0]
    assert [env.game.statistics()[name] for name in ("c2", "bombs")] == [1, 1]


class Unsteady:
    """Answers well twice, then as it is told."""

    def __init__(self, answer):
        self.answers = [np.zeros(2, np.uint8)] * 2
        self.answer = answer

    def reset(self, matches, seeds):
        pass

    def keys(self, view):
        return self.answers.pop() if self.answers else self.answer()


@pytest.mark.parametrize("frame_skip", [1, 4])
@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda: 1 / 0, "ZeroDivisionError"),
        (lambda: [0], r"shape \(1,\)"),
        (lambda: [0, 256], "0..255"),
        (lambda: [0.5, 0], "float64"),
    ],
)
def test_a_failing_opponent_is_named_and_changes_nothing(frame_skip, answer, message):
    env = gymnasium.make_vec(VERSUS, 2, frame_skip=frame_skip, opponent=lambda: Unsteady(answer))
    env.reset(seed=0)
    for _ in range(2 // frame_skip):
        env.step([1, 1])
    before = env.game.snapshot()
    with pytest.raises(ControllerError, match=f"Unsteady.*{message}"):
        env.step([LEFT, LEFT])
    assert env.game.snapshot() == before
