import dataclasses
import sys

import gymnasium as gym
import numpy as np
import onnxruntime
import pytest
import torch

from danmaku_agents import load_policy
from danmaku_agents.policies.file import read_policy
from danmaku_agents.policies.inputs import Inputs
from danmaku_cli.main import run
from danmaku_env.core.keys import SHOT
from danmaku_env.core.task import map_observation
from tests.agents.training.helpers import STORED_RUN, small_learner


def metadata_after_agreeing(policy, out):
    assert run(["export", str(policy), "--out", str(out), "--overwrite"]) == 0
    session, ours = onnxruntime.InferenceSession(out), load_policy(policy)
    metadata = session.get_modelmeta().custom_metadata_map
    keywords = {name: int(text) if text.isdigit() else text for name, text in metadata.items()}
    env = gym.make_vec(keywords.pop("env_id"), 8, **keywords)
    observations, played = env.reset(seed=0)[0], []
    for _ in range(50):
        (actions,) = session.run(
            None, observations if isinstance(observations, dict) else {"observation": observations}
        )
        assert np.array_equal(actions, ours.predict(observations)[0])
        observations, played = env.step(actions)[0], [*played, *actions.flat]
    assert len(set(played)) > 1 and b"danmaku_agents" not in out.read_bytes()
    return metadata


@pytest.mark.parametrize(
    "keywords",
    [
        {"action_type": "attacks", "action_delay": 2},
        {"obs_type": "grid", "action_type": "factored", "frame_stack": 2},
    ],
)
def test_a_graph_gives_its_policy_s_actions_in_the_env_that_the_metadata_names(tmp_path, keywords):
    learner = small_learner(set=keywords)
    learner.learn(1)
    learner.policy().write(tmp_path / "policy.safetensors")
    (tmp_path / "policy.onnx").write_text("an earlier one")
    metadata = metadata_after_agreeing(tmp_path / "policy.safetensors", tmp_path / "policy.onnx")
    assert metadata.items() >= {name: str(value) for name, value in keywords.items()}.items()


@pytest.mark.parametrize("obs_type", ["features", "entities", "centred_pixels"])
def test_the_hand_made_inputs_of_a_stored_network_are_the_same_in_torch(obs_type):
    design = read_policy(STORED_RUN.with_name("run-2") / "best.safetensors").design
    inputs = Inputs(dataclasses.replace(design, game="versus", obs_type=obs_type, frame_stack=2))
    env = gym.make_vec("Danmaku/Versus-v1", 4, obs_type=obs_type, frame_stack=2, frame_skip=8)
    env.reset(seed=0)
    observations = [env.step(np.full(4, SHOT))[0] for _ in range(50)][-1]
    in_torch = inputs(map_observation(torch.tensor, observations))
    assert np.allclose(in_torch.numpy(), inputs(observations), atol=1e-6)


@pytest.mark.parametrize(
    ("policy", "name", "cause"),
    [
        ("ppo-barrage", "mine.onnx", "--overwrite"),
        ("ppo-barrage", "policy.pt", "must end in .onnx"),
        ("planner", "new.onnx", "not a policy that danmaku train made"),
        (str(STORED_RUN / "checkpoint.zip"), "new.onnx", "name a run folder"),
        ("ppo-barrage", "new.onnx", "needs the onnx extra"),
    ],
)
def test_a_refusal_names_its_reason_and_writes_nothing(tmp_path, capsys, monkeypatch, policy, name, cause):
    monkeypatch.setitem(sys.modules, "onnxscript", None)
    (tmp_path / "mine.onnx").write_text("mine")
    assert run(["export", policy, "--out", str(tmp_path / name)]) == 2
    assert cause in capsys.readouterr().err
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]
