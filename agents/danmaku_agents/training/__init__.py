"""Training with stable-baselines3, behind `danmaku train`. It needs the train extra."""

import time

from danmaku_env.core.errors import require_extra

__all__ = ["steps_per_second"]


def require_train_extra() -> None:
    for module in ("stable_baselines3", "tensorboard", "matplotlib"):
        require_extra(module, "train")


def steps_per_second(game: str = "survival", updates: int = 5) -> float:
    """The speed of a few PPO updates of the game's default preset, rollouts included. It writes nothing."""
    require_extra("stable_baselines3", "train")
    from danmaku_agents.training.envs import TrainingEnv
    from danmaku_agents.training.learner import Learner, torch_threads
    from danmaku_agents.training.settings import resolve

    settings = resolve({"env": game})
    with torch_threads(settings.param["threads"]):
        learner = Learner(settings, TrainingEnv(settings))
        learner.update(0.0)  # the first one loads compiled code
        steps, began = learner.steps, time.perf_counter()
        for _ in range(updates):
            learner.update(0.0)
        return (learner.steps - steps) / (time.perf_counter() - began)
