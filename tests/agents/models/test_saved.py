import pickle
import shutil

import gymnasium as gym
import numpy as np
import pytest
import torch
from sb3_contrib import QRDQN, TRPO, MaskablePPO, RecurrentPPO
from sb3_contrib.common.maskable.utils import get_action_masks
from sb3_contrib.common.wrappers import ActionMasker
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.callbacks import CheckpointCallback
from stable_baselines3.common.vec_env import VecFrameStack, VecNormalize, VecTransposeImage

from danmaku_agents import controller
from danmaku_agents.loading.sources import policy_file_of, source_of
from danmaku_agents.sb3 import DanmakuPolicy
from danmaku_env import DanmakuError
from danmaku_env.core.actions import MOVE_OF_KEYS
from danmaku_env.core.keys import MOVE_KEYS
from danmaku_env.core.task import rows_of
from danmaku_env.games import ENV_IDS
from danmaku_env.sb3 import make_vec_env
from tests.agents.policies.helpers import assert_plays_as_in

SKIP = 3
SHORT = {
    "survival": {"max_frames": 12 * SKIP, "rules": {"first_fairy_frame": 1}},  # so that the screen changes
    "pursuit": {"max_steps": 12},
}


def wrapped(*wrappers, game="survival", seed=0, **keywords):
    skip = {"frame_skip": SKIP} if game == "survival" else {}
    env = make_vec_env(ENV_IDS[game], 2, seed, **SHORT[game], **skip, **keywords)
    for wrapper in wrappers:
        env = wrapper(env)
    return env


def stack(frames, **keywords):
    return lambda env: VecFrameStack(env, frames, **keywords)


def normalise(**keywords):
    return lambda env: VecNormalize(env, **keywords)


class Ripple(torch.nn.Module):
    def forward(self, values):
        return torch.sin(10 * values)


def trained(env, algorithm=A2C, steps=24, callback=None):
    """A small model whose action turns on every input. It has no CNN, which would be slow."""
    policy, network = "MlpPolicy", {"net_arch": [16], "activation_fn": Ripple}
    if isinstance(env.observation_space, gym.spaces.Dict):
        policy = "MultiInputPolicy"
    if algorithm is RecurrentPPO:
        policy = policy.replace("Policy", "LstmPolicy")
        network |= {"lstm_hidden_size": 8, "n_lstm_layers": 2}
    sizes = {"buffer_size": 32} if algorithm in (DQN, QRDQN) else {"n_steps": 4}
    sizes |= {"batch_size": 4, "n_epochs": 1} if algorithm in (PPO, RecurrentPPO, MaskablePPO) else {}
    sizes |= {"batch_size": 4} if algorithm is TRPO else {}
    model = algorithm(policy, env, seed=0, policy_kwargs=network, **sizes)
    if steps:
        model.learn(steps, callback)
    for weights in model.policy.parameters():
        torch.nn.init.normal_(weights, std=1.0)
    return model


def save(model, folder, name="model", statistics="vec_normalize.pkl"):
    model.save(folder / f"{name}.zip")
    if model.get_vec_normalize_env() and statistics:
        (folder / statistics).parent.mkdir(exist_ok=True)
        model.get_vec_normalize_env().save(folder / statistics)
    return str(folder / f"{name}.zip")


def assert_sends_its_own_keys(model, agent):
    env, state = model.get_env(), None
    if model.get_vec_normalize_env():
        model.get_vec_normalize_env().training = False

    def predict(observations, starts):
        nonlocal state
        rows = np.arange(16) % 2  # the batch size that it plays at, since torch's rounding changes with it
        masks = {"action_masks": get_action_masks(env)[rows]} if isinstance(model, MaskablePPO) else {}
        seen = rows_of(observations, rows)
        actions, state = model.predict(seen, state, starts[rows], deterministic=True, **masks)
        return actions[:2]

    game = env.unwrapped.game.name
    maker = pickle.loads(pickle.dumps(controller(agent, game)))
    keywords = SHORT[game] | ({"action_delay": env.get_attr("action_delay")[0]} if game == "survival" else {})
    lineup = assert_plays_as_in(env, predict, maker, keywords, SKIP if game == "survival" else 1, 20)
    chances = lineup.controllers[0].explain(lineup.game.view(), 1).probabilities
    assert sum(chances.values()) == pytest.approx(1, abs=1e-4)


CASES = {
    "buttons": (PPO, [], {"action_type": "buttons"}),
    "entities": (A2C, [], {"obs_type": "entities", "action_type": "factored"}),
    "pixels": (A2C, [], {"obs_type": "pixels"}),
    "centred pixels": (A2C, [], {"obs_type": "centred_pixels"}),
    "DQN": (DQN, [], {}),
    "QRDQN": (QRDQN, [], {}),
    "TRPO": (TRPO, [], {}),
    "normalised": (PPO, [VecNormalize], {}),
    "normalised, with a delay": (A2C, [VecNormalize], {"action_delay": 6}),
    "normalised DQN, with a delay": (DQN, [normalise(clip_obs=1.0)], {"action_delay": 6}),
    "masked": (MaskablePPO, [], {"action_type": "attacks"}),
    "masked, normalised and stacked": (MaskablePPO, [VecNormalize, stack(2)], {"action_type": "attacks"}),
    "normalised DQN": (DQN, [VecNormalize], {}),
    "normalised within the bounds": (A2C, [normalise(clip_obs=1.0)], {}),
    "normalised in part": (A2C, [normalise(norm_obs_keys=["player"])], {"obs_type": "entities"}),
    "normalised pixels": (A2C, [VecTransposeImage, VecNormalize], {"obs_type": "pixels"}),
    "normalised pursuit": (A2C, [VecNormalize], {"game": "pursuit"}),
    "normalised, then stacked": (A2C, [VecNormalize, stack(3)], {}),
    "stacked, then normalised": (A2C, [stack(3), VecNormalize], {}),
    "stacked": (A2C, [stack(4)], {}),
    "stacked pixels": (A2C, [stack(4)], {"obs_type": "pixels"}),
    "stacked grid": (A2C, [stack(2)], {"obs_type": "grid"}),
    "stacked entities": (A2C, [stack(2)], {"obs_type": "entities"}),
    "stacked entities, first": (A2C, [stack(2, channels_order="first")], {"obs_type": "entities"}),
    "frame_stack": (A2C, [], {"frame_stack": 4}),
    "frame_stack, normalised": (A2C, [VecNormalize], {"frame_stack": 2}),
    "frame_stack of pixels": (A2C, [], {"frame_stack": 4, "obs_type": "pixels"}),
    "frame_stack of grids": (A2C, [], {"frame_stack": 2, "obs_type": "grid"}),
    "frame_stack of entities": (A2C, [], {"frame_stack": 2, "obs_type": "entities"}),
    "frame_stack, stacked again": (A2C, [stack(2)], {"frame_stack": 2, "obs_type": "pixels"}),
    "recurrent": (RecurrentPPO, [], {}),
    "recurrent, with all": (RecurrentPPO, [VecNormalize, stack(2)], {"obs_type": "entities"}),
}


@pytest.mark.parametrize("case", CASES)
def test_a_zip_sends_the_keys_that_it_sends_in_its_own_env(tmp_path, case):
    algorithm, wrappers, keywords = CASES[case]
    model = trained(wrapped(*wrappers, **keywords), algorithm)
    assert_sends_its_own_keys(model, save(model, tmp_path))


def nearest(view):
    return np.hstack([view.observe("features")[:, :20], view.frames[:, None] / 9])


def as_parts(view):
    return {"frames": view.frames[:, None] / 9, "player": view.observe("entities")["player"]}


LIVE_CASES = {
    "normalised": (PPO, [VecNormalize, stack(2)], {}),
    "masked": CASES["masked"],
    "a function": (A2C, [], {"obs_type": nearest, "frame_stack": 2}),
    "a function, normalised": (DQN, [VecNormalize], {"obs_type": nearest}),
    "a function with parts": (A2C, [stack(2)], {"obs_type": as_parts}),
}


@pytest.mark.parametrize("case", LIVE_CASES)
def test_a_live_model_sends_the_keys_that_it_sends_in_its_own_env(case):
    algorithm, wrappers, keywords = LIVE_CASES[case]
    model = trained(wrapped(*wrappers, **keywords), algorithm)
    assert_sends_its_own_keys(model, model)


@pytest.mark.parametrize("case", ["buttons", "entities", "masked", "recurrent", "DQN"])
def test_the_chances_and_the_value_are_the_model_s(case):
    algorithm, wrappers, keywords = CASES[case]
    model = trained(wrapped(*wrappers, **keywords), algorithm)
    for weights in model.policy.parameters():
        weights.data *= 0.3
    env, agent = model.get_env(), controller(model)()
    seen = rows_of(env.reset(), np.zeros(2000, int))
    agent.reset(np.arange(2), np.arange(2))
    reasoning, kind = agent.explain(env.game.view(), 0), env.vector_env.task.action_type
    draws = range(200 if algorithm is DQN else 1)  # it explores in the whole batch or in none of it
    actions = np.concatenate([model.predict(rows_of(seen, slice(2000 // len(draws))))[0] for _ in draws])
    moves = MOVE_KEYS[MOVE_OF_KEYS[kind.codes(actions, (2000,)) % 256]]
    assert reasoning.probabilities == pytest.approx(
        {move: (moves == move).mean() for move in MOVE_KEYS}, abs=0.05
    )
    if algorithm not in (DQN, RecurrentPPO):
        value = model.policy.predict_values(model.policy.obs_to_tensor(seen)[0])[0].item()
        assert reasoning.value == pytest.approx(value, abs=1e-4)


@pytest.mark.parametrize(
    "keywords",
    [{"frame_stack": 2}, {"action_type": "attacks", "obs_type": "entities"}, {"obs_type": "centred_pixels"}],
)
def test_a_model_with_the_move_network_becomes_a_policy_file_that_plays_its_keys(tmp_path, keywords):
    env, network = (
        wrapped(action_delay=2, **keywords),
        {"move_width": 32 if "action_type" in keywords else 16},
    )
    model = PPO(DanmakuPolicy, env, n_steps=4, batch_size=8, seed=0, policy_kwargs=network)
    for weights in model.policy.parameters():
        torch.nn.init.normal_(weights, std=0.2)
    for agent in (model, save(model, tmp_path)):
        policy_file_of(agent).write(tmp_path / "policy.safetensors")
        assert_sends_its_own_keys(model, tmp_path / "policy.safetensors")
    with pytest.raises(DanmakuError, match="not a DanmakuPolicy"):
        policy_file_of(trained(wrapped()))


@pytest.mark.parametrize("algorithm", [PPO, DQN])
@pytest.mark.parametrize("wrappers", [[], [normalise(norm_obs=False)]], ids=["plain", "rewards only"])
def test_a_model_of_raw_observations_needs_no_statistics_and_ignores_anothers(tmp_path, algorithm, wrappers):
    model = trained(wrapped(*wrappers), algorithm)
    agent = save(model, tmp_path, statistics=None)
    controller(agent)
    trained(wrapped(VecNormalize)).get_vec_normalize_env().save(tmp_path / "model.pkl")
    assert source_of(agent).argument_paths() == {}
    assert_sends_its_own_keys(model, agent)
    with pytest.raises(DanmakuError, match=r"on raw observations, but .*model.pkl has norm_obs=True"):
        controller(f"{agent}:vec_normalize={tmp_path / 'model.pkl'}")


@pytest.mark.parametrize("algorithm", [PPO, DQN])
def test_a_normalised_model_is_refused_until_its_statistics_are_given(tmp_path, algorithm):
    model = trained(wrapped(VecNormalize), algorithm)
    agent = save(model, tmp_path, statistics="elsewhere/stats.pkl")
    with pytest.raises(DanmakuError, match=r"VecNormalize.*:vec_normalize=FILE"):
        controller(agent)
    controller(f"{agent}:vec_normalize=false")
    with pytest.raises(DanmakuError, match=r"model.zip: not a file that VecNormalize.save\(\) wrote"):
        controller(f"{agent}:vec_normalize={agent}")
    assert_sends_its_own_keys(model, f"{agent}:vec_normalize={tmp_path / 'elsewhere' / 'stats.pkl'}")


@pytest.mark.parametrize("excluded", [["_last_obs"], ["_last_obs", "_last_original_obs"]])
def test_a_model_saved_without_its_last_observation_takes_the_statistics_of_its_name(tmp_path, excluded):
    model = trained(wrapped(VecNormalize))
    agent = save(model, tmp_path, statistics="model.pkl")
    model.save(agent, exclude=excluded)
    assert_sends_its_own_keys(model, agent)


def test_each_model_in_a_folder_gets_its_own_statistics(tmp_path):
    checkpoints = CheckpointCallback(4, tmp_path, "run", save_vecnormalize=True)
    save(trained(wrapped(VecNormalize), callback=checkpoints), tmp_path, "final", "stats.pkl")
    save(trained(wrapped(VecNormalize), steps=40), tmp_path, "zoo", "zoo/vecnormalize.pkl")
    orphan = save(trained(wrapped(VecNormalize), steps=32), tmp_path, "orphan", None)
    expected = {
        "run_8_steps": "run_vecnormalize_8_steps.pkl",
        "run_16_steps": "run_vecnormalize_16_steps.pkl",
        "zoo": "zoo/vecnormalize.pkl",
    }
    for name, statistics in expected.items():
        assert source_of(f"{tmp_path / name}.zip").argument_paths() == {
            "vec_normalize": tmp_path / statistics
        }
    with pytest.raises(DanmakuError, match="surely its own"):
        controller(orphan)
    for name in ("orphan.zip", "stats.pkl"):
        shutil.copy(tmp_path / name, tmp_path / "zoo")
    (tmp_path / "zoo" / "vecnormalize.pkl").unlink()
    with pytest.raises(DanmakuError, match="surely its own"):
        controller(tmp_path / "zoo" / "orphan.zip")


def without_notes(model):
    model.action_space, model._last_episode_starts, model.ep_info_buffer = (
        gym.spaces.Discrete(256),
        None,
        None,
    )
    return model


def test_a_zip_that_does_not_record_its_frame_skip_is_refused_until_told(tmp_path):
    model = without_notes(trained(wrapped()))
    agent = save(model, tmp_path)
    with pytest.raises(DanmakuError, match="add :frame_skip=N"):
        controller(agent)
    assert_sends_its_own_keys(model, f"{agent}:frame_skip={SKIP}")
    model.frame_skip = SKIP
    assert_sends_its_own_keys(model, save(model, tmp_path))


def test_a_zip_that_does_not_record_its_picture_is_refused_until_told(tmp_path):
    model = without_notes(trained(wrapped(stack(2), obs_type="centred_pixels")))
    agent = f"{save(model, tmp_path)}:frame_skip={SKIP}"
    with pytest.raises(DanmakuError, match=":obs_type=pixels or :obs_type=centred_pixels"):
        controller(agent)
    assert_sends_its_own_keys(model, f"{agent}:obs_type=centred_pixels")


def single(game="survival", **keywords):
    return gym.make(ENV_IDS[game], **keywords)


def halved(env):
    return gym.wrappers.TransformObservation(env, lambda values: values / 2 + 0.1, env.observation_space)


def few_actions(env):
    return gym.wrappers.TransformAction(env, lambda action: action * 16, gym.spaces.Discrete(16))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: trained(halved(single())), "changed observations"),
        (lambda: trained(gym.wrappers.NormalizeObservation(single()), steps=0), "no observation of versus"),
        (lambda: trained(gym.wrappers.FlattenObservation(single(frame_stack=2))), "no observation of versus"),
        (lambda: trained(single(obs_type=nearest)), "load it with an env from make_vec_env"),
        (lambda: trained(few_actions(single()), steps=0), "no action type"),
        (lambda: trained(ActionMasker(single(), lambda _: [True] * 256), MaskablePPO), "own action masks"),
        (lambda: trained(single("pursuit"), steps=0), "trained on pursuit and cannot play versus"),
    ],
)
def test_a_model_whose_env_cannot_be_made_again_is_refused(tmp_path, make, cause):
    with pytest.raises(DanmakuError, match=cause):
        controller(save(make(), tmp_path), "versus")


def test_bad_files_and_arguments_are_named(tmp_path):
    (tmp_path / "empty.zip").touch()
    with pytest.raises(DanmakuError, match=r"empty\.zip: not a stable-baselines3 model"):
        controller(tmp_path / "empty.zip")
    with pytest.raises(DanmakuError, match="did you mean 'frame_skip'"):
        controller(f"{tmp_path / 'empty.zip'}:frameskip=2")


def test_loading_a_zip_leaves_the_random_generators_alone(tmp_path):
    agent = save(trained(wrapped(), steps=0), tmp_path)
    np.random.random()
    before = torch.get_rng_state().tolist(), np.random.get_state()[2]
    controller(agent)()
    assert (torch.get_rng_state().tolist(), np.random.get_state()[2]) == before
