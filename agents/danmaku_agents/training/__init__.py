"""Training with stable-baselines3. It needs the train extra, which is imported on use."""

import json
import os
import reprlib
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Integral
from pathlib import Path
from typing import Any

from danmaku_agents.training.settings import overlaid, reward_functions
from danmaku_env.core.errors import DanmakuError, require_extra
from danmaku_env.core.files import catch_up, locked
from danmaku_env.core.task import check_mapping
from danmaku_env.games import make_game

__all__ = ["TrainedRun", "steps_per_second", "train"]

_MAX_STORED = 2**24
_Path = str | os.PathLike[str]


@dataclass(frozen=True)
class TrainedRun:
    """As an AGENT or a path it is its run folder, which stands for the policy that did best in validation."""

    path: Path
    model: Any = field(repr=False, compare=False)  # of stable-baselines3, with the latest weights
    finished: bool  # false if a callback ended it before its budget did

    def __fspath__(self) -> str:
        return str(self.path)

    def __str__(self) -> str:
        return str(self.path)


def train(
    env: str | None = None,
    *,
    out: _Path,
    minutes: float | None = None,
    steps: int | None = None,
    frames: int | None = None,
    levels: Any = None,
    algorithm: str | None = None,
    seed: int | None = None,
    opponent: _Path | None = None,
    set: Mapping[str, Any] | None = None,
    param: Mapping[str, Any] | None = None,
    config: _Path | None = None,
    device: str | None = None,
    imitate: _Path | None = None,
    start_from: _Path | None = None,
    self_play: bool | None = None,
    resume: bool = False,
    overwrite: bool = False,
    callback: Any = None,
    verbose: bool = True,
    **keywords: Any,
) -> TrainedRun:
    """Train a policy into the run folder `out`. The arguments are the flags of `danmaku train`.

    `keywords`, such as `difficulty` or `obs_type`, are the env's, as are those in `set`. `levels` is a
    number of training levels, or the chosen ones as the env takes them. `reward` may hold functions, which
    a resumed run needs again. `callback` is what `learn()` takes in stable-baselines3. Ctrl-C raises
    KeyboardInterrupt once a checkpoint is written.
    """
    from danmaku_agents.training.request import read_config, resolve, resolve_resumed
    from danmaku_agents.training.run_folder import RunFolder

    if resume and overwrite:
        raise DanmakuError("give --resume or --overwrite, not both")
    named = _agreed(keywords, {"num_levels" if isinstance(levels, Integral) else "levels": levels})
    flags: dict[str, Any] = {"env": env, "algorithm": algorithm, "seed": seed, "device": device}
    flags |= {"minutes": minutes, "steps": steps, "frames": frames}
    flags |= {"opponent": opponent, "imitate": imitate, "start_from": start_from, "self_play": self_play}
    given = {
        key: _as_stored(key, value) for key, value in (flags | {"param": param}).items() if value is not None
    }
    given["set"] = _stored_keywords(_agreed(check_mapping("set", set), named))
    request = overlaid(read_config(Path(config)) if config else {}, given)
    folder = RunFolder(Path(out))
    if folder.path.is_file():
        folder.check_free(overwrite)
    with locked(folder.path, is_folder=True):
        for file in folder.files if resume else ():
            catch_up(file)
        settings = resolve_resumed(folder.stored_settings(), request) if resume else resolve(request)
        if not resume:
            folder.check_free(overwrite)
        require_train_extra()
        from danmaku_agents.training.console import train_at_console

        run = train_at_console(settings, folder, resume, callback, verbose)
    return TrainedRun(folder.path, run.learner.model, run.progress.finished)


def _agreed(assigned: Mapping[str, Any], named: Mapping[str, Any]) -> dict[str, Any]:
    given = {key: value for key, value in named.items() if value is not None}
    for key, value in given.items():
        if assigned.get(key, value) != value:
            flag = key.removeprefix("num_")
            raise DanmakuError(f"--{flag} {value} and --set {key}={assigned[key]} disagree; give one of them")
    return {**assigned, **given}


def _stored_keywords(keywords: dict[str, Any]) -> dict[str, Any]:
    """As JSON, but for the reward's functions. Level files keep their names, so that an edit is noticed."""
    if callable(keywords.get("obs_type")):
        raise DanmakuError(
            "a policy file cannot hold a function as obs_type; "
            "train on it with stable-baselines3 itself, as docs/own-learner.md shows"
        )
    levels, functions = keywords.get("levels"), reward_functions(keywords)
    listed = levels if isinstance(levels, list | tuple) else [levels]
    if not all(isinstance(each, str | os.PathLike | None) for each in listed):
        keywords["levels"] = make_game("barrage", levels=levels).settings()["levels"]
    weights = overlaid(keywords, {"reward": dict.fromkeys(functions)}) if functions else keywords
    stored = {name: _as_stored(name, value) for name, value in weights.items()}
    return overlaid(stored, {"reward": functions}) if functions else stored


def _as_stored(name: str, value: object) -> Any:
    """A run must be able to go on from its record, which is JSON."""

    def plain(part: Any) -> Any:
        if isinstance(part, os.PathLike):
            return os.fspath(part)
        if isinstance(part, Mapping):
            return dict(part)
        if isinstance(part, range) and len(part):  # of start_frame
            return [part[0], part[-1]]
        if hasattr(part, "tolist"):  # NumPy's numbers and arrays
            return part.tolist()
        raise DanmakuError(f"{name}: a run stores only numbers, names and paths, not {reprlib.repr(part)}")

    text = json.dumps(value, default=plain, indent=2)
    if len(text) > _MAX_STORED:
        raise DanmakuError(
            f"{name}: over the {_MAX_STORED:,} characters that a run stores; name files instead"
        )
    return json.loads(text)


def require_train_extra() -> None:
    for module in ("stable_baselines3", "tensorboard", "matplotlib"):
        require_extra(module, "train")


def steps_per_second(game: str = "survival", updates: int = 5) -> float:
    """The speed of a few PPO updates of the game's default preset, rollouts included. It writes nothing."""
    require_extra("stable_baselines3", "train")
    from danmaku_agents.training.learner import Learner, torch_threads
    from danmaku_agents.training.request import resolve

    settings = resolve({"env": game})
    with torch_threads(settings.threads):
        learner = Learner(settings)
        learner.learn(learner.steps_per_update)  # the first update loads compiled code
        steps, began = updates * learner.steps_per_update, time.perf_counter()
        learner.learn(steps)
        return steps / (time.perf_counter() - began)
