import numpy as np
import pytest
from stable_baselines3 import A2C, DQN, PPO

from danmaku_agents.policies import policy_maker
from danmaku_env import Lineup, make_game
from danmaku_env.sb3 import make_vec_env


@pytest.mark.parametrize(
    ("algorithm", "policy", "keywords"),
    [
        (PPO, "MlpPolicy", {"action_type": "buttons"}),
        (A2C, "MultiInputPolicy", {"obs_type": "entities", "action_type": "factored"}),
        (A2C, "CnnPolicy", {"obs_type": "pixels"}),
        (DQN, "MlpPolicy", {}),
    ],
)
def test_a_users_zip_plays_as_it_does_in_its_own_env(tmp_path, algorithm, policy, keywords):
    env = make_vec_env("Danmaku/Survival-v0", 1, frame_skip=3, **keywords)
    model = algorithm(policy, env, seed=0, **({"buffer_size": 8} if algorithm is DQN else {}))
    model.frame_skip = 3
    model.save(tmp_path / "mine.zip")
    observations = env.reset()
    lineup = Lineup(make_game("survival"), [policy_maker(tmp_path / "mine.zip", "survival")()])
    lineup.reset(np.arange(1), env.game.seeds)
    for _ in range(5):
        observations, *_ = env.step(model.predict(observations, deterministic=True)[0])
        for _ in range(3):
            lineup.game.advance(lineup.keys())
        assert lineup.game.applied_keys.tolist() == env.game.applied_keys.tolist()
    chances = lineup.controllers[0].explain(lineup.game.view(), 0).probabilities
    assert sum(chances.values()) == pytest.approx(1, abs=1e-4)
