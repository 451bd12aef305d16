"""A graph gives its policy's actions, in the env that its metadata names."""

import dataclasses

import gymnasium as gym
import numpy as np
import pytest
import torch
from stable_baselines3 import PPO

from danmaku_agents import export, load_policy
from danmaku_agents.networks.retired.egocentric_inputs import Inputs
from danmaku_agents.policies.file import read_policy
from danmaku_agents.sb3 import DanmakuPolicy
from danmaku_env import DanmakuError
from danmaku_env.core.keys import SHOT
from danmaku_env.core.task import map_observation
from danmaku_env.sb3 import make_vec_env
from tests.agents.training.helpers import STORED_RUN, small_learner, stored_policy

onnx = pytest.importorskip("onnx")
onnxruntime = pytest.importorskip("onnxruntime")

# Older runtimes do little else with bytes.
_FOR_BYTES = set("Cast Concat Gather GatherND Reshape Shape Slice Squeeze Transpose Unsqueeze".split())  # noqa: SIM905


def metadata_after_agreeing(policy, out, predict=None):
    export(policy, out)
    session, predict = onnxruntime.InferenceSession(out), predict or load_policy(policy).predict
    metadata = session.get_modelmeta().custom_metadata_map
    keywords = {name: int(text) if text.isdigit() else text for name, text in metadata.items()}
    env = gym.make_vec(keywords.pop("env_id"), 8, **keywords)
    observations, played = env.reset(seed=0)[0], []
    env.action_space.seed(0)
    for _ in range(60):
        inputs = observations if isinstance(observations, dict) else {"observation": observations}
        (actions,) = session.run(["action"], inputs)
        assert actions.dtype == np.int64
        assert np.array_equal(actions, predict(observations)[0])
        observations, played = env.step(env.action_space.sample())[0], [*played, *actions.flat]
    assert len(set(played)) > 1 and b"danmaku_agents" not in out.read_bytes()

    model = onnx.load(out)
    assert [(each.domain, each.version) for each in model.opset_import] == [
        ("", 18)
    ] and model.ir_version <= 10
    values = [*model.graph.input, *model.graph.value_info]
    of_bytes = {each.name for each in values if each.type.tensor_type.elem_type == onnx.TensorProto.UINT8}
    assert {node.op_type for node in model.graph.node if of_bytes & set(node.input)} <= _FOR_BYTES
    return metadata


@pytest.mark.parametrize(
    "policy",
    [
        "ppo-barrage-entities",
        "ppo-survival",
        "ppo-barrage-pixels",
        "ppo-pursuit",
        stored_policy("egocentric-pixels"),
    ],
)
def test_shipped_and_stored_policies(tmp_path, policy):
    metadata_after_agreeing(policy, tmp_path / "policy.onnx")


@pytest.mark.parametrize(
    "keywords",
    [
        {"action_type": "attacks"},  # the move network, with the attack rule
        {"obs_type": "grid", "action_type": "factored", "frame_stack": 2},
        {"obs_type": "pixels", "action_type": "buttons"},
    ],
)
def test_new_networks(tmp_path, keywords):
    small_learner(set=keywords).policy().write(tmp_path / "policy.safetensors")
    metadata = metadata_after_agreeing(tmp_path / "policy.safetensors", tmp_path / "policy.onnx")
    assert metadata.items() >= {name: str(value) for name, value in keywords.items()}.items()


def test_a_model_with_a_danmaku_policy_exports_live_and_saved(tmp_path):
    keywords = {"action_type": "moves", "action_delay": 2, "frame_skip": 2}
    env = make_vec_env("Danmaku/Barrage-v0", 4, max_frames=20, **keywords)
    model = PPO(DanmakuPolicy, env, n_steps=16, batch_size=64, n_epochs=1, seed=0).learn(64)
    model.save(tmp_path / "model.zip")
    metadata = metadata_after_agreeing(
        tmp_path / "model.zip", tmp_path / "model.onnx", lambda seen: model.predict(seen, deterministic=True)
    )
    assert metadata.items() >= {name: str(value) for name, value in keywords.items()}.items()
    [live], [saved] = (
        export(model, tmp_path / "live.lua"),
        export(tmp_path / "model.zip", tmp_path / "saved.lua"),
    )
    assert live.read_text() == saved.read_text()
    with pytest.raises(DanmakuError, match="not a DanmakuPolicy"):
        export(PPO("MlpPolicy", env), tmp_path / "other.onnx")


@pytest.mark.parametrize("obs_type", ["features", "entities", "centred_pixels"])
def test_the_hand_made_inputs_of_a_stored_network_are_the_same_in_torch(obs_type):
    design = read_policy(STORED_RUN.with_name("run-2") / "best.safetensors").design
    inputs = Inputs(dataclasses.replace(design, game="versus", obs_type=obs_type, frame_stack=2))
    env = gym.make_vec("Danmaku/Versus-v1", 4, obs_type=obs_type, frame_stack=2, frame_skip=8)
    env.reset(seed=0)
    observations = [env.step(np.full(4, SHOT))[0] for _ in range(50)][-1]
    in_torch = inputs(map_observation(torch.tensor, observations))
    assert np.allclose(in_torch.numpy(), inputs(observations), atol=1e-6)
