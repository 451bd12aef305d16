from dataclasses import replace

import pytest

from danmaku_agents.training.learner import design_of
from danmaku_agents.training.origin import own_training
from danmaku_agents.training.request import CONFIG_SIZE_LIMIT, read_config, resolve, resolve_resumed
from danmaku_agents.training.settings import Settings, overlaid
from danmaku_env import DanmakuError
from danmaku_env.games import GAMES
from tests.agents.training.helpers import STORED_RUN, stored_policy

CONFIG = 'env = "versus"\nsteps = 1000\n\n[set]\nreward.hit = -2\n\n[param]\ngamma = 0.9\n'


def test_a_file_overrides_the_preset_and_flags_override_the_file(tmp_path):
    path = tmp_path / "run.toml"
    path.write_text(CONFIG)
    settings = resolve(overlaid(read_config(path), {"minutes": 2, "param": {"n_envs": 32}}))
    assert (settings.env, settings.minutes, settings.steps) == ("versus", 2, None)
    assert (settings.gamma, settings.n_envs) == (0.9, 32)
    assert settings.set["reward"] == resolve({"env": "versus"}).set["reward"] | {"hit": -2}


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    (tmp_path / "clean.toml").write_text(CONFIG)
    (tmp_path / "windows.toml").write_text(CONFIG, encoding="utf-8-sig", newline="\r\n")
    assert read_config(tmp_path / "windows.toml") == read_config(tmp_path / "clean.toml")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("minuts = 3", "did you mean 'minutes'"),
        ("gamma = 0.9", r"gamma belongs under \[param\]"),
        ("param = 3", "must map names"),
        ("self_play = 'yes'", "true or false"),
        ("env = ", "not valid TOML"),
        ("#" * (CONFIG_SIZE_LIMIT + 1), "larger than the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, text, cause):
    path = tmp_path / "run.toml"
    path.write_text(text)
    with pytest.raises(DanmakuError, match=f"run.toml: .*{cause}"):
        read_config(path)


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"param": {"gama": 0.9}}, "did you mean 'gamma'"),
        ({"param": {"gamma": float("nan")}}, "gamma must be a number"),
        ({"param": {"hidden": 64}}, "hidden must be a list"),
        ({"param": {"n_envs": 1, "n_steps": 1}}, "at least 2"),
        ({"algorithm": "a2c", "param": {"clip_range": 0.1}}, "unknown a2c parameter"),
        ({"algorithm": "dqn", "set": {"action_type": "buttons"}}, "dqn needs"),
        ({"algorithm": "dqn", "imitate": "dodger"}, "--imitate needs ppo"),
        ({"imitate": "dodger", "set": {"action_type": "factored"}}, "--imitate cannot teach"),
        ({"param": {"frame_stack": 2}}, "give it with --set"),
        ({"set": {"obs_type": "centred_pixels"}, "param": {"evolve_attacks": True}}, "evolve_attacks needs"),
        ({"param": {"caution": 0.1}}, "caution is retired"),
        ({"param": {"network": "egocentric"}}, "retired.* --imitate"),
        ({"param": {"scorer_width": 32}}, "retired.* --imitate"),
        ({"param": {"reflex": 0.5}}, "retired.* --imitate"),
        ({"set": {"gamma": 0.9}}, "give it with --param"),
        ({"env": "pursuit", "start_from": "ppo-barrage"}, "it plays barrage"),
        ({"self_play": True}, "needs --env versus"),
        ({"opponent": "dodger"}, "another seat"),
        ({"minutes": 1, "steps": 1}, "not both"),
        ({"minutes": 0}, "minutes must be"),
        ({"set": {"obs_type": "feature"}}, "did you mean 'features'"),
    ],
)
def test_bad_settings_name_the_cause(asked, cause):
    with pytest.raises(DanmakuError, match=cause):
        resolve(asked)


def test_a_resumed_run_may_change_only_its_budget_and_device():
    stored = resolve({"seed": 3, "minutes": 1}).as_table()
    resumed = resolve_resumed(stored, {"seed": 3, "steps": 500, "device": "auto"})
    assert (resumed.seed, resumed.minutes, resumed.steps) == (3, None, 500)
    with pytest.raises(DanmakuError, match=r"cannot change param\.n_envs"):
        resolve_resumed(stored, {"param": {"n_envs": 32}})


def test_a_resumed_run_may_spell_out_a_default():
    stored = resolve({"env": "barrage"}).as_table()
    assert resolve_resumed(stored, {"set": {"num_levels": 0}}).game_settings["num_levels"] == 0
    with pytest.raises(DanmakuError, match=r"cannot change set\.num_levels"):
        resolve_resumed(stored, {"set": {"num_levels": 10}})


def test_the_default_run_has_the_defaults_of_the_dataclass():
    assert replace(resolve({}), set={}) == Settings()


@pytest.mark.parametrize("game", GAMES)
def test_the_task_does_not_depend_on_the_algorithm_or_the_network(game):
    requests = [{}, {"algorithm": "a2c"}, {"algorithm": "dqn"}, {"param": {"network": "generic"}}]
    first, *others = (resolve({"env": game} | each) for each in requests)
    for other in others:
        assert other.set | {"action_type": None} == first.set | {"action_type": None}
        assert (other.task, other.validation_opponent) == (first.task, first.validation_opponent)


@pytest.mark.parametrize(
    ("opponent", "validated"),
    [(None, "tactician"), ("cpu", "tactician"), ("planner", "planner"), ("ppo-versus", "ppo-versus")],
)
def test_a_duel_is_validated_against_no_weak_baseline(opponent, validated):
    assert resolve({"env": "blitz", "opponent": opponent}).validation_opponent == validated


def test_a_run_inherits_its_parent_s_human_limits_unless_it_is_given_others():
    asked = {"env": "barrage", "start_from": "ppo-barrage-human"}
    assert resolve(asked).task == "barrage, difficulty=lunatic, action_delay=6, action_hold=4"
    assert design_of(resolve(asked | {"set": {"action_delay": 0}})).limits.as_keywords() == {"action_hold": 4}


@pytest.mark.parametrize(
    ("asked", "shape"),
    [
        ({"env": "barrage"}, ("moves", "features", 1, 1)),
        ({"env": "barrage", "set": {"obs_type": "centred_pixels"}}, ("moves", "centred_pixels", 2, 2)),
        ({"start_from": str(stored_policy("egocentric-features"))}, ("egocentric", "features", 1, 1)),
        (
            {"env": "barrage", "start_from": str(stored_policy("generic-habits"))},
            ("scorer", "features", 2, 1),
        ),
        ({"set": {"obs_type": "grid"}}, ("generic", "grid", 2, 1)),
        ({"start_from": str(STORED_RUN.with_name("run-3"))}, ("moves", "features", 2, 1)),
        ({"env": "pursuit", "start_from": "ppo-pursuit"}, ("generic", "features", 1, 1)),
    ],
)
def test_a_run_takes_its_shape_from_its_game_or_its_parent(asked, shape):
    settings = resolve(asked)
    assert (settings.network, settings.obs_type, settings.frame_skip, settings.frame_stack) == shape


@pytest.mark.parametrize("algorithm", ["ppo", "a2c", "dqn"])
def test_on_barrage_the_preset_has_no_prior_and_the_envs_own_reward(algorithm):
    training = own_training(
        settings := resolve({"env": "barrage", "algorithm": algorithm}), design_of(settings)
    )
    assert (training.prior, training.shaping, training.teacher) == ("", "", None)
    assert "reward" not in settings.set


@pytest.mark.parametrize(
    ("number", "retired"),
    [(1, ["scorer_width", "caution"]), (2, ["network=egocentric", "reflex"]), (3, ["thrift", "centring"])],
)
def test_a_stored_training_file_opens_and_names_what_it_does_without(number, retired, caplog):
    settings = resolve(read_config(STORED_RUN.with_name("training") / f"format-{number}.toml"))
    assert (settings.network, settings.hidden, settings.set["max_frames"]) == ("moves", [8], 60)
    assert all(f"{name} is retired" in line for name, line in zip(retired, caplog.messages, strict=True))
