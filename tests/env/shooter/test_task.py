import gymnasium
import numpy as np
import pytest

from danmaku_agents import controller
from danmaku_env import ENV_IDS, ControllerError, DanmakuError, Outcome, make_game
from danmaku_env.core.keys import LEFT, RIGHT, SLOW, UP
from danmaku_env.recording import RecordEpisodes, Recording, verify
from danmaku_env.shooter.observe.types import OBSERVERS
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
        ({"opponent": "attaker"}, "did you mean 'attacker'"),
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
    assert (info["outcome"], info["life"], sums.get("reward_win")) == (Outcome.LOSS, 0, total)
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


def test_a_late_start_has_that_frames_pressure_and_counts_frames_from_zero():
    rules = {"least_damage": 0, "most_damage": 0}
    late, played = (
        started(SURVIVAL, start_frame=9000, rules=rules),
        started(SURVIVAL, frame_skip=3000, rules=rules),
    )
    for _ in range(3):
        played.step(0)
    ours, theirs = (env.game.matches[0].fields[0] for env in (late, played))
    for name in ("frame", "rank", "speed_scale", "visits", "next_visit_frame"):
        assert ours[name] == theirs[name]
    assert late.game.view().opponent.player.card_level == played.game.view().opponent.player.card_level == 9
    early = started(SURVIVAL)
    infos = [(late.step(0)[4], early.step(0)[4]) for _ in range(200)]
    assert (infos[0][0]["frames"], infos[-1][1]["bullets"]) == (1, 0)
    assert infos[-1][0]["bullets"] > 20


def test_the_seed_draws_the_start_frame_from_its_range():
    game = make_game("survival", 64, start_frame=range(5000, 5003))
    game.reset(np.arange(64), np.arange(64) // 2)
    frames = game.matches["fields"]["frame"][:, 0]
    assert (set(frames), game.settings()["start_frame"]) == ({5000, 5001, 5002}, [5000, 5002])
    assert (frames[::2] == frames[1::2]).all()
    assert make_game("survival", start_frame=0).settings() == make_game("survival").settings()
    assert "start_frame" not in make_game("survival").settings()


@pytest.mark.parametrize(
    ("value", "message"),
    [(-1, "from 0 to 100,000"), (1.5, "whole number"), ([1, 2, 3], "a pair"), ([9, 3], "after the latest")],
)
def test_a_bad_start_frame_names_its_cause(value, message):
    with pytest.raises(DanmakuError, match=message):
        gymnasium.make(SURVIVAL, start_frame=value)


def test_a_late_start_is_recorded_and_restored(tmp_path):
    env = RecordEpisodes(gymnasium.make(SURVIVAL, start_frame=(4000, 9000), max_frames=300), tmp_path)
    env.reset(seed=1)
    start = env.unwrapped.snapshot()
    last = [env.step(keys) for keys in wandering_keys(0, 300)][-1]
    env.close()
    (file,) = tmp_path.iterdir()
    verify(Recording.load(file))
    other = started(SURVIVAL, start_frame=(4000, 9000), max_frames=300)
    other.restore(start)
    assert ([other.step(keys) for keys in wandering_keys(0, 300)][-1][0] == last[0]).all()
    with pytest.raises(DanmakuError, match="configuration"):
        started(SURVIVAL, start_frame=4000, max_frames=300).restore(start)


@pytest.mark.parametrize("obs_type", OBSERVERS)
def test_a_step_writes_what_a_view_would_through_resets_and_threads(obs_type):
    keywords = {"obs_type": obs_type, "num_threads": 2, "frame_skip": 20, "start_frame": 20_000}
    env = gymnasium.make_vec(SURVIVAL, 21, autoreset_mode="SameStep", **keywords)
    env.reset(seed=0)
    endings = 0
    for keys in wandering_keys(0, 40, (21,)):
        observations, _, terminated, *_ = env.step(keys)
        np.testing.assert_equal(observations, env.game.view().observe(obs_type))
        endings += terminated.sum()
    assert endings > 0
