"""Tuned settings for stable-baselines3's stock MlpPolicy on Barrage. This trains both and scores them."""

import time
from typing import Any

import torch
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.utils import LinearSchedule

from danmaku_agents import suite
from danmaku_agents.evaluation import SuiteReport
from danmaku_env.sb3 import make_vec_env

STEPS = 2_000_000
N_ENVS = 256
ENV = {"action_type": "moves", "frame_skip": 2, "difficulty": "hard"}
POLICY = {"net_arch": [128], "activation_fn": torch.nn.ReLU}
SETTINGS: dict[type[PPO | DQN], dict[str, Any]] = {
    PPO: {
        "learning_rate": LinearSchedule(5e-3, 0.0, 1.0),
        "n_steps": 8,
        "batch_size": 1024,
        "n_epochs": 3,
        "gamma": 0.9,
        "gae_lambda": 0.5,
        "ent_coef": 0.001,
    },
    DQN: {
        "learning_rate": LinearSchedule(3e-3, 0.0, 1.0),
        "buffer_size": 200_000,
        "learning_starts": 10_000,
        "batch_size": 256,
        "train_freq": 1,
        "gamma": 0.93,
        "target_update_interval": 5_000,
        "exploration_fraction": 0.2,
        "exploration_final_eps": 0.03,
    },
}


def main() -> None:
    torch.set_num_threads(1)
    models = {}
    for algorithm, settings in SETTINGS.items():
        env = make_vec_env("Danmaku/Barrage-v0", N_ENVS, step_infos=False, env_kwargs=ENV)
        began = time.process_time()
        model = algorithm("MlpPolicy", env, seed=0, policy_kwargs=dict(POLICY), **settings)
        models[algorithm.__name__] = model.learn(STEPS)
        print(f"{algorithm.__name__} trained in {time.process_time() - began:.0f} s of CPU time", flush=True)
    print(SuiteReport(suite(models)))


if __name__ == "__main__":
    main()
