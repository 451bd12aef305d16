"""A run's settings: the preset, under a TOML file, under the flags."""

import dataclasses
import reprlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from danmaku_agents.training.presets import (
    ALGORITHMS,
    DEFAULT_MINUTES,
    Table,
    has_scorer,
    preset_keywords,
    preset_parameters,
)
from danmaku_env.core.errors import DanmakuError, check_integer, check_name, check_number
from danmaku_env.core.files import read_toml
from danmaku_env.core.streams import FIRST_DERIVED_SEED
from danmaku_env.core.task import check_mapping
from danmaku_env.games import ENV_IDS, make_game

CONFIG_SIZE_LIMIT = 65_536
_MAX_LAYERS, _MAX_WIDTH = 8, 2048
_WHOLE_NUMBERS = {
    "n_envs": (1, 65_536),
    "threads": (0, 256),
    "scorer_width": (0, 256),
    "validations": (1, 1000),
    "validation_episodes": (1, 10_000),
    "n_steps": (1, 65_536),
    "batch_size": (2, 2**20),
    "n_epochs": (1, 100),
    "buffer_size": (1, 10**9),
    "learning_starts": (0, 10**9),
    "train_freq": (1, 1000),
    "gradient_steps": (1, 1000),
    "target_update_interval": (1, 10**9),
}
_WEIGHTS = {"vf_coef": (0.0, 100.0), "max_grad_norm": (1e-6, 1e6)}  # the other numbers are from 0 to 1
_PARAMETERS = {name for algorithm in ALGORITHMS for name in preset_parameters("survival", algorithm, {})}
_COMMON_KEYWORDS = ("difficulty", "map", "obs_type", "action_type", "frame_skip", "reward")
_SB3_LAYER_NAMES = ("net_arch", "policy_kwargs")
_FREE_ON_RESUME = ("minutes", "steps", "device")


@dataclass(frozen=True)
class Settings:
    """The fields are named as the flags of `danmaku train` and the keys of its TOML file."""

    env: str = "survival"
    algorithm: str = "ppo"
    minutes: float | None = None
    steps: int | None = None
    seed: int = 0
    device: str = "cpu"
    opponent: str | None = None
    imitate: str | None = None
    self_play: bool = False
    set: Table = dataclasses.field(default_factory=dict)  # env keywords
    param: Table = dataclasses.field(default_factory=dict)  # the learner's

    @property
    def obs_type(self) -> str:
        return str(self.set.get("obs_type", "features"))

    @property
    def action_type(self) -> str:
        return str(self.set.get("action_type", "keys"))


def read_config(path: Path) -> Table:
    request = read_toml(path, CONFIG_SIZE_LIMIT)
    try:
        _check_keys(request)
    except DanmakuError as error:
        raise DanmakuError(f"{path}: {error}") from error
    return request


def overlaid(base: Table, top: Table) -> Table:
    """`base` with the values of `top`. Tables merge, and a budget replaces either kind of budget."""
    if top.keys() & {"minutes", "steps"}:
        base = {key: value for key, value in base.items() if key not in ("minutes", "steps")}
    merged = dict(base)
    for key, value in top.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = overlaid(base[key], value) if both_tables else value
    return merged


def resolve(request: Table) -> Settings:
    """Check what was asked for, and fill in the rest from the preset."""
    _check_keys(request)
    asked = Settings(**request)
    game = check_name("env", asked.env, ENV_IDS)
    algorithm = check_name("algorithm", asked.algorithm, ALGORITHMS)
    if "opponent" in asked.set:
        raise DanmakuError("name the opponent with --opponent AGENT")
    keywords = overlaid(preset_keywords(game), asked.set)
    make_game(game, **keywords)
    parameters = preset_parameters(game, algorithm, keywords)
    for name, value in asked.param.items():
        if name in _SB3_LAYER_NAMES:
            raise DanmakuError(f"unknown {algorithm} parameter {name!r}; did you mean 'hidden'?")
        check_name(f"{algorithm} parameter", name, parameters)
        parameters[name] = _checked_parameter(name, value)
    settings = dataclasses.replace(asked, minutes=_minutes(asked), set=keywords, param=parameters)
    _check_combination(settings)
    return settings


def resolve_resumed(stored: Table, request: Table) -> Settings:
    """A stored run's settings. A request may repeat them, and may change the budget or the device."""
    before, after = _flattened(stored), _flattened(overlaid(stored, request))
    for key, value in after.items():
        if key not in _FREE_ON_RESUME and value != before.get(key):
            raise DanmakuError(
                f"--resume cannot change {key} from {before.get(key, 'its default')} to {value}"
            )
    return resolve(overlaid(stored, request))


def _flattened(table: Table, prefix: str = "") -> Table:
    flat: Table = {}
    for key, value in table.items():
        flat |= _flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return flat


def _check_keys(request: Table) -> None:
    for key, value in request.items():
        if key in _PARAMETERS:
            raise DanmakuError(f"{key} belongs under [param]")
        if key in _COMMON_KEYWORDS:
            raise DanmakuError(f"{key} belongs under [set]")
        check_name("setting", key, [field.name for field in dataclasses.fields(Settings)])
        if key in ("set", "param"):
            check_mapping(key, value)
        elif key == "seed":
            check_integer(key, value, 0, FIRST_DERIVED_SEED - 1)
        elif key == "self_play" and not isinstance(value, bool):
            raise DanmakuError(f"self_play must be true or false, not {reprlib.repr(value)}")
        elif key in ("device", "opponent", "imitate") and not isinstance(value, str | None):
            raise DanmakuError(f"{key} must be text, not {reprlib.repr(value)}")


def _minutes(asked: Settings) -> float | None:
    if asked.steps is not None:
        check_integer("steps", asked.steps, 1, 10**15)
        if asked.minutes is not None:
            raise DanmakuError("give minutes or steps, not both")
        return None
    if asked.minutes is None:
        return DEFAULT_MINUTES[asked.env]
    return check_number("minutes", asked.minutes, 0.001, 10**6)


def _checked_parameter(name: str, value: Any) -> Any:
    if name == "hidden":
        if not isinstance(value, list) or not 1 <= len(value) <= _MAX_LAYERS:
            raise DanmakuError(f"hidden must be a list of 1 to {_MAX_LAYERS} widths, such as [128, 64]")
        return [check_integer("a width in hidden", width, 1, _MAX_WIDTH) for width in value]
    if name == "baselines":
        if not isinstance(value, list) or not all(isinstance(agent, str) for agent in value):
            raise DanmakuError('baselines must be a list of agents, such as ["dodger"]')
        return value
    if name in _WHOLE_NUMBERS:
        return check_integer(name, value, *_WHOLE_NUMBERS[name])
    return check_number(name, value, *_WEIGHTS.get(name, (0.0, 1.0)))


def _check_combination(settings: Settings) -> None:
    dqn, parameters = settings.algorithm == "dqn", settings.param
    conflicts = {
        "--self-play needs --env versus": settings.self_play and settings.env != "versus",
        "--opponent needs a game with another seat": settings.opponent and settings.env == "survival",
        "dqn needs obs_type features and action_type keys": dqn
        and (settings.obs_type, settings.action_type) != ("features", "keys"),
        "--imitate needs ppo or a2c": dqn and settings.imitate,
        "--imitate needs action_type keys or buttons": settings.imitate
        and settings.action_type == "factored",
        "scorer_width needs the shooter with obs_type features and action_type keys": parameters[
            "scorer_width"
        ]
        and not has_scorer(settings.env, settings.set),
        "n_envs x n_steps must be a multiple of batch_size": settings.algorithm == "ppo"
        and parameters["n_envs"] * parameters["n_steps"] % parameters["batch_size"],
    }
    for message, found in conflicts.items():
        if found:
            raise DanmakuError(message)
