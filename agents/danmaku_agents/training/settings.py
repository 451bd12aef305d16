"""A run's settings: the preset, under a TOML file, under the flags."""

import dataclasses
import functools
import reprlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from danmaku_agents.loading.sources import policy_of_agent
from danmaku_agents.training.presets import (
    ALGORITHMS,
    NETWORKS,
    Table,
    default_minutes,
    default_network,
    fits_egocentric,
    has_scorer,
    preset_keywords,
    preset_parameters,
)
from danmaku_agents.training.shaping import TERMS
from danmaku_env.core.errors import DanmakuError, check_integer, check_name, check_number
from danmaku_env.core.files import read_toml
from danmaku_env.core.streams import FIRST_DERIVED_SEED
from danmaku_env.core.task import check_mapping
from danmaku_env.games import GAMES, describe, describe_stored, make_game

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
# The other numbers are from 0 to 1.
_WEIGHTS = {"vf_coef": (0.0, 100.0), "max_grad_norm": (1e-6, 1e6), "reflex": (0.0, 100.0)}
_HELPS = {"reflex", *TERMS}
_PARAMETERS = {
    name
    for game in GAMES
    for algorithm in ALGORITHMS
    for name in preset_parameters(game, algorithm, {}, "generic")
} | _HELPS
_COMMON_KEYWORDS = (
    "difficulty",
    "map",
    "obs_type",
    "action_type",
    "frame_skip",
    "frame_stack",
    "reward",
    "num_levels",
)
_SB3_LAYER_NAMES = ("net_arch", "policy_kwargs")
BUDGETS = ("minutes", "steps", "frames")
_FREE_ON_RESUME = (*BUDGETS, "device")


@dataclass(frozen=True)
class Settings:
    """The fields are named as the flags of `danmaku train` and the keys of its TOML file."""

    env: str = "survival"
    algorithm: str = "ppo"
    minutes: float | None = None
    steps: int | None = None
    frames: int | None = None
    seed: int = 0
    device: str = "cpu"
    opponent: str | None = None
    imitate: str | None = None
    self_play: bool = False
    start_from: str | None = None
    env_id: str = ""  # it has no flag: a new run takes the newest
    set: Table = dataclasses.field(default_factory=dict)  # env keywords
    param: Table = dataclasses.field(default_factory=dict)  # the learner's

    @property
    def obs_type(self) -> str:
        return str(self.set.get("obs_type", "features"))

    @property
    def action_type(self) -> str:
        return str(self.set.get("action_type", "keys"))

    @property
    def frame_skip(self) -> int:
        return int(self.set.get("frame_skip", 1))

    @property
    def frame_stack(self) -> int:
        return int(self.set.get("frame_stack", 1))

    @functools.cached_property
    def game_settings(self) -> Table:
        """With the content of any map or pattern file, read once, so that an edit cannot reach a run."""
        return dict(make_game(self.env, **self.set).settings())

    @property
    def keywords(self) -> Table:
        return self.set | self.game_settings


def read_config(path: Path) -> Table:
    request = read_toml(path, CONFIG_SIZE_LIMIT)
    try:
        _check_keys(request)
    except DanmakuError as error:
        raise DanmakuError(f"{path}: {error}") from error
    return request


def overlaid(base: Table, top: Table) -> Table:
    """`base` with the values of `top`. Tables merge, and a budget replaces either kind of budget."""
    if top.keys() & BUDGETS:
        base = {key: value for key, value in base.items() if key not in BUDGETS}
    merged = dict(base)
    for key, value in top.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = overlaid(base[key], value) if both_tables else value
    return merged


def resolve(request: Table, is_stored: bool = False) -> Settings:
    """Check what was asked for, and fill in the rest from the preset. A stored run has all its keywords."""
    _check_keys(request)
    asked = Settings(**(request if is_stored else overlaid(_shape_of_parent(request), request)))
    game = check_name("env", asked.env, GAMES)
    algorithm = check_name("algorithm", asked.algorithm, ALGORITHMS)
    env_id = check_name("env_id", describe_stored(asked.env_id or game).id, [describe(game).id])
    if "opponent" in asked.set:
        raise DanmakuError("name the opponent with --opponent AGENT")
    network = _network(asked)
    preset = {} if is_stored else preset_keywords(game, network, asked.obs_type)
    keywords = overlaid(preset, asked.set)
    make_game(game, **keywords)
    parameters = preset_parameters(game, algorithm, keywords, network)
    for name, value in asked.param.items():
        if name in _SB3_LAYER_NAMES:
            raise DanmakuError(f"unknown {algorithm} parameter {name!r}; did you mean 'hidden'?")
        if name in _COMMON_KEYWORDS:
            raise DanmakuError(f"{name} is an env keyword; give it with --set, or under [set]")
        if name in _HELPS and name not in parameters:
            if value == 0:
                continue
            raise DanmakuError(
                f"{name} does not apply to the {network} network on {game} with obs_type {asked.obs_type}"
            )
        check_name(f"{algorithm} parameter", name, parameters)
        parameters[name] = _checked_parameter(name, value)
    settings = dataclasses.replace(
        asked, minutes=_minutes(asked), env_id=env_id, set=keywords, param=parameters
    )
    _check_combination(settings)
    return settings


def resolve_resumed(stored: Table, request: Table) -> Settings:
    """A stored run's settings. A request may repeat them, and may change the budget or the device."""
    before, after = _flattened(stored), _flattened(overlaid(stored, request))
    defaults = _flattened({"set": resolve(stored, is_stored=True).game_settings})
    for key, value in after.items():
        if key not in _FREE_ON_RESUME and value != before.get(key, defaults.get(key)):
            raise DanmakuError(
                f"--resume cannot change {key} from {before.get(key, 'its default')} to {value}"
            )
    return resolve(overlaid(stored, request), is_stored=True)


def _network(asked: Settings) -> str:
    """A `scorer_width` asks for the generic network. Runs of format 1 have one, and no `network`."""
    default = (
        "generic" if "scorer_width" in asked.param else default_network(asked.env, asked.algorithm, asked.set)
    )
    return check_name("network", asked.param.get("network", default), NETWORKS)


def _shape_of_parent(request: Table) -> Table:
    """The settings that a run needs to take over the weights of `start_from`."""
    parent = policy_of_agent(request["start_from"]) if request.get("start_from") else None
    if parent is None:
        return {}
    design, game = parent.design, describe(check_name("env", request.get("env", Settings.env), GAMES))
    if describe(design.game).is_shooter != game.is_shooter:
        raise DanmakuError(f"cannot start from {request['start_from']}: it plays {design.game}")
    keywords = ("obs_type", "action_type", "frame_stack", *(["frame_skip"] if game.is_shooter else []))
    return {
        "set": {name: getattr(design, name) for name in keywords},
        "param": {
            "network": design.network,
            "hidden": list(design.hidden),
            "scorer_width": design.scorer_width,
        },
    }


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
        elif key in ("device", "opponent", "imitate", "start_from") and not isinstance(value, str | None):
            raise DanmakuError(f"{key} must be text, not {reprlib.repr(value)}")


def _minutes(asked: Settings) -> float | None:
    given = [name for name in BUDGETS if getattr(asked, name) is not None]
    if len(given) > 1:
        raise DanmakuError(f"give {given[0]} or {given[1]}, not both")
    if not given:
        return default_minutes(asked.env)
    if asked.minutes is None:
        check_integer(given[0], getattr(asked, given[0]), 1, 10**15)
        return None
    return check_number("minutes", asked.minutes, 0.001, 10**6)


def _checked_parameter(name: str, value: Any) -> Any:
    if name == "network":
        return value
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
    dqn, parameters, game = settings.algorithm == "dqn", settings.param, describe(settings.env)
    egocentric = parameters["network"] == "egocentric"
    conflicts = {
        "--self-play needs --env versus": settings.self_play and not game.is_duel,
        "--opponent needs a game with another seat": settings.opponent and not game.has_opponent,
        "dqn needs obs_type features and action_type keys": dqn
        and (settings.obs_type, settings.action_type) != ("features", "keys"),
        "--imitate needs ppo or a2c": dqn and settings.imitate,
        "--imitate needs action_type keys or buttons": settings.imitate
        and settings.action_type == "factored",
        "scorer_width needs the shooter with obs_type features and action_type keys, the generic network "
        "and no frame_stack": parameters["scorer_width"]
        and (egocentric or not has_scorer(settings.env, settings.set)),
        "the egocentric network needs the shooter, ppo or a2c, action_type keys, and obs_type features, "
        "entities or centred_pixels": egocentric
        and not fits_egocentric(settings.env, settings.algorithm, settings.set),
        "the levels of split test are kept for testing; train on split train": settings.set.get("split")
        == "test",
        "n_envs x n_steps must be at least 2": settings.algorithm == "ppo"
        and parameters["n_envs"] * parameters["n_steps"] < 2,
    }
    for message, found in conflicts.items():
        if found:
            raise DanmakuError(message)
