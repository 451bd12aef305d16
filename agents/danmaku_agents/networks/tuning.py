"""What the move network learns best with, for `ppo_settings` and for the presets of `danmaku train`."""

from typing import Any

HIDDEN = (64, 64)
MOVE_WIDTHS = {"features": 16, "entities": 64, "centred_pixels": 16}
ACTION_TYPES_PLAYED = ("moves", "attacks", "keys")
SAMPLED_SHARE = 0.2

_PPO: dict[str, Any] = {
    "n_steps": 32,
    "batch_size": 512,
    "n_epochs": 1,
    "gae_lambda": 0.8,
    "ent_coef": 0.002,
}
# By observation type. In `danmaku train`, the learning rate falls from its value here to 0.
PPO_SETTINGS = {
    "features": _PPO | {"learning_rate": 3e-3, "gamma": 0.985, "gae_lambda": 0.85, "n_epochs": 2},
    "entities": _PPO | {"learning_rate": 2e-3, "gamma": 0.99, "gae_lambda": 0.92, "n_epochs": 2},
    "centred_pixels": _PPO | {"learning_rate": 4e-3, "gamma": 0.93},
}
