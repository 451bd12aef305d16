import numpy as np
import pytest
import torch

from danmaku_agents import FunctionPolicy, controller
from danmaku_env import make_game
from danmaku_env.games import ENV_IDS
from danmaku_env.sb3 import make_vec_env
from tests.agents.policies.helpers import assert_plays_as_in
from tests.agents.training.helpers import small_learner


@pytest.mark.parametrize(("obs_type", "network"), [("features", "moves"), ("grid", "generic")])
def test_a_stacked_policy_file_and_its_checkpoint_play_as_in_their_env(tmp_path, obs_type, network):
    own = {"obs_type": obs_type, "frame_skip": 2, "frame_stack": 3, "action_type": "keys"}
    game = {"max_frames": 24, "rules": {"first_fairy_frame": 1}}
    learner = small_learner(set=own | game, param={"network": network})
    torch.manual_seed(0)
    for weights in learner.model.policy.parameters():
        torch.nn.init.normal_(weights, std=0.3)
    learner.policy().write(tmp_path / "policy.safetensors")
    learner.model.save(tmp_path / "checkpoint.zip")

    def predict(observations, starts):
        return learner.model.predict(observations, deterministic=True)[0]

    for name in ("policy.safetensors", "checkpoint.zip"):
        env = make_vec_env(ENV_IDS["survival"], 4, 0, **own, **game)
        assert_plays_as_in(env, predict, controller(tmp_path / name, "survival"), game, 2, steps=16)


def test_a_policy_shows_what_it_sees_and_its_value():
    game, matches = make_game("barrage", 2), np.arange(2)
    game.reset(matches, matches)
    own = FunctionPolicy(np.sum, obs_type=lambda view: view.player.x[:, None] + [1, 2], frame_stack=2)
    trained, own, baseline = agents = [controller(each)() for each in ("ppo-barrage", own, "idle")]
    for agent in agents:
        agent.reset(matches, matches)
    view = game.view()
    obs_type, seen = trained.observation(view, 1)
    assert obs_type == "features" and np.array_equal(seen, view.observe()[1])
    obs_type, seen = own.observation(view, 1)
    assert (obs_type, seen.tolist()) == ("own", [[1, 2], [1, 2]]) and baseline.observation(view, 1) is None
    assert np.isfinite(trained.explain(view, 1).value) and own.explain(view, 1).value is None
