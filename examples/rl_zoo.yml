# PPO on Barrage for RL Baselines3 Zoo (pip install rl_zoo3):
#
#   python -m rl_zoo3.train --algo ppo --env Danmaku/Barrage-v0 --gym-packages danmaku_env --conf-file examples/rl_zoo.yml
#
# It uses the env's defaults. The Zoo gives this file's `env_kwargs` to the training env and not to the
# evaluation env, which would then read `moves` as key words. Pass `--env-kwargs`, which reaches both.
Danmaku/Barrage-v0:
  policy: danmaku_agents.sb3.DanmakuPolicy
  n_timesteps: 1000000
  n_envs: 64
  n_steps: 64
  batch_size: 1024
  n_epochs: 1
  learning_rate: lin_0.004
  gamma: 0.98
  gae_lambda: 0.8
  ent_coef: 0.002
