"""The settings for RL Baselines3 Zoo, read as the Zoo reads them."""

import pkgutil

import pytest
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

import danmaku_env
from tests.processes import ROOT

yaml = pytest.importorskip("yaml")


def test_ppo_takes_them_on_the_env_that_the_zoo_also_evaluates_on():
    [(env_id, settings)] = yaml.safe_load((ROOT / "examples" / "rl_zoo.yml").read_text()).items()
    assert env_id == danmaku_env.ENV_IDS["barrage"]
    assert "env_kwargs" not in settings  # which the evaluation env would not get
    del settings["n_timesteps"], settings["n_envs"]
    settings["policy"] = pkgutil.resolve_name(settings["policy"])
    settings["learning_rate"] = float(settings["learning_rate"].removeprefix("lin_"))
    model = PPO(env=make_vec_env(env_id, 16, env_kwargs={"render_mode": None}), **settings).learn(1)
    assert model.num_timesteps == 16 * settings["n_steps"]
