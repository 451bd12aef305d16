"""A run's settings: the preset, under a TOML file, under the flags."""

import dataclasses
import functools
import reprlib
from dataclasses import dataclass, field
from pathlib import Path

from danmaku_agents.loading.sources import policy_of_agent
from danmaku_agents.training import presets
from danmaku_agents.training.parameters import (
    ALGORITHMS,
    NETWORKS,
    Hyperparameters,
    Parameters,
    PPOHyperparameters,
)
from danmaku_agents.training.presets import Table
from danmaku_env.core.errors import DanmakuError, check_integer, check_name, check_number
from danmaku_env.core.files import read_toml
from danmaku_env.core.streams import FIRST_DERIVED_SEED
from danmaku_env.core.task import check_mapping
from danmaku_env.games import GAMES, GameDescription, describe, describe_stored, make_game

CONFIG_SIZE_LIMIT = 65_536
BUDGETS = ("minutes", "steps", "frames")
_FREE_ON_RESUME = (*BUDGETS, "device")
_PARAMETERS = {*Parameters.names(), *(name for kind in ALGORITHMS.values() for name in kind.names())}
_COMMON_KEYWORDS = (
    *("difficulty", "map", "num_levels", "reward", "action_delay", "action_hold"),
    *("obs_type", "action_type", "frame_skip", "frame_stack"),
)
_SB3_LAYER_NAMES = ("net_arch", "policy_kwargs")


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
    set: Table = field(default_factory=dict)  # env keywords
    param: Parameters = field(default_factory=Parameters)
    sb3: Hyperparameters = field(default_factory=PPOHyperparameters)  # users give these under `param` too

    @property
    def game(self) -> GameDescription:
        return describe(self.env)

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

    def as_table(self) -> Table:
        """As a training file would give them all."""
        table = dataclasses.asdict(self)
        table["param"] |= table.pop("sb3")
        return table | {"env_id": self.game.id}


_KEYS = [*(each.name for each in dataclasses.fields(Settings) if each.name != "sb3"), "env_id"]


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


def resolve(request: Table) -> Settings:
    """Check what was asked for, and fill in the rest from the policy that it starts from and the preset."""
    _check_keys(request)
    request = _spelled_out(request)
    game = describe(request.get("env", Settings.env))
    asked = overlaid(_shape_of_parent(request.get("start_from"), game), request)
    algorithm, keywords = asked.get("algorithm", Settings.algorithm), asked.get("set", {})
    network = _network(asked.get("param", {}), presets.default_network(game, algorithm, keywords))
    preset = {
        "set": presets.preset_keywords(game, network, keywords),
        "param": presets.preset_parameters(game, algorithm, network, keywords) | {"network": network},
        "minutes": presets.default_minutes(game),
    }
    _check_parameter_names(algorithm, asked.get("param", {}))
    return _settings_of(overlaid(preset, asked))


def resolve_resumed(stored: Table, request: Table) -> Settings:
    """A stored run's settings. A request may repeat them, and may change the budget or the device."""
    _check_keys(stored)
    _check_keys(request)
    settings = _settings_of(stored)
    before = _flattened(overlaid({"set": settings.game_settings}, settings.as_table())) | _flattened(stored)
    named = _spelled_out(request) | ({"env": describe(request["env"]).name} if "env" in request else {})
    for key, value in _flattened(named).items():
        if key not in _FREE_ON_RESUME and value != before.get(key):
            raise DanmakuError(
                f"--resume cannot change {key} from {before.get(key, 'its default')} to {value}"
            )
    return _settings_of(overlaid(stored, {key: request[key] for key in _FREE_ON_RESUME if key in request}))


def _spelled_out(request: Table) -> Table:
    """The opponent "self" means what it means to an env: the learner has both seats of every match."""
    if request.get("opponent") != "self":
        return request
    return overlaid({"param": {"self_play_share": 1.0}}, request | {"opponent": None, "self_play": True})


def _settings_of(table: Table) -> Settings:
    fields = {key: value for key, value in table.items() if key not in ("env", "env_id", "param")}
    game, values = describe(table.get("env", Settings.env)), table.get("param", {})
    if "env_id" in table:
        check_name("env_id", describe_stored(table["env_id"]).id, [game.id])
    sb3 = ALGORITHMS[table.get("algorithm", Settings.algorithm)].picked_from(values)
    settings = Settings(env=game.name, param=Parameters.picked_from(values), sb3=sb3, **fields)
    _check_budget(settings)
    _check_keywords(settings)
    _check_combination(settings)
    return settings


def _network(parameters: Table, default: str) -> str:
    """A parameter that only one network has asks for it."""
    implied = (
        "generic" if "scorer_width" in parameters else "egocentric" if parameters.get("reflex") else default
    )
    return check_name("network", parameters.get("network", implied), NETWORKS)


def _shape_of_parent(name: str | None, game: GameDescription) -> Table:
    """The settings that a run needs to take over the weights of `start_from`."""
    parent = policy_of_agent(name) if name else None
    if parent is None:
        return {}
    design = parent.design
    if describe(design.game).family != game.family:
        raise DanmakuError(f"cannot start from {name}: it plays {design.game}")
    keywords = ["obs_type", "frame_stack", *(["frame_skip"] if game.is_shooter else [])]
    if design.network != "moves" or describe(design.game).has_weapons == game.has_weapons:
        keywords.append("action_type")
    return {
        "set": {name: getattr(design, name) for name in keywords},
        "param": {name: getattr(design, name) for name in ("network", "hidden", "scorer_width")},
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
        if key in _COMMON_KEYWORDS or key == "levels":
            raise DanmakuError(f"{key} belongs under [set]" + ", as num_levels" * (key == "levels"))
        check_name("setting", key, _KEYS)
        if key in ("set", "param"):
            check_mapping(key, value)
        elif key == "algorithm":
            check_name(key, value, ALGORITHMS)
        elif key == "seed":
            check_integer(key, value, 0, FIRST_DERIVED_SEED - 1)
        elif key == "self_play" and not isinstance(value, bool):
            raise DanmakuError(f"self_play must be true or false, not {reprlib.repr(value)}")
        elif key in ("device", "opponent", "imitate", "start_from") and not isinstance(value, str | None):
            raise DanmakuError(f"{key} must be text, not {reprlib.repr(value)}")
    for key in request.get("set", {}):
        if key in _PARAMETERS or key in _SB3_LAYER_NAMES:
            raise DanmakuError(f"{key} is the learner's parameter; give it with --param, or under [param]")
        if key == "opponent":
            raise DanmakuError("name the opponent with --opponent AGENT")


def _check_parameter_names(algorithm: str, parameters: Table) -> None:
    for name in parameters:
        if name in _SB3_LAYER_NAMES:
            raise DanmakuError(f"unknown {algorithm} parameter {name!r}; did you mean 'hidden'?")
        if name in _COMMON_KEYWORDS:
            raise DanmakuError(f"{name} is an env keyword; give it with --set, or under [set]")
        check_name(f"{algorithm} parameter", name, [*Parameters.names(), *ALGORITHMS[algorithm].names()])


def _check_budget(settings: Settings) -> None:
    name, *others = [name for name in BUDGETS if getattr(settings, name) is not None] or ["minutes"]
    if others:
        raise DanmakuError(f"give {name} or {others[0]}, not both")
    if name == "minutes":
        check_number(name, settings.minutes, 0.001, 10**6)
    else:
        check_integer(name, getattr(settings, name), 1, 10**15)


def _check_keywords(settings: Settings) -> None:
    """A keyword that another game has is refused with that game's name."""
    owners = {
        "num_levels": ("levels", [name for name, game in GAMES.items() if game.has_levels]),
        "map": ("maps", [name for name, game in GAMES.items() if game.setting == "map"]),
    }
    for keyword, (what, games) in owners.items():
        if keyword in settings.set and settings.env not in games:
            raise DanmakuError(f"{settings.env} has no {what}; add --env {' or '.join(games)}")
    if settings.game_settings.get("split") == "test":
        raise DanmakuError("the levels of split test are kept for testing; train on split train")


def _check_combination(settings: Settings) -> None:
    dqn, param, game = settings.algorithm == "dqn", settings.param, settings.game
    egocentric, has_features = (
        param.network == "egocentric",
        game.is_shooter and settings.obs_type == "features",
    )
    conflicts = {
        "--self-play needs --env versus": settings.self_play and not game.is_duel,
        "--opponent needs a game with another seat": settings.opponent and not game.has_opponent,
        "dqn needs obs_type features and action_type keys or moves": dqn
        and (settings.obs_type != "features" or settings.action_type not in ("keys", "moves")),
        "--imitate needs ppo or a2c": dqn and settings.imitate,
        "--imitate cannot teach action_type factored; use attacks": settings.imitate
        and settings.action_type == "factored",
        "scorer_width needs the shooter with obs_type features and action_type keys, the generic network "
        "and no frame_stack": param.scorer_width
        and (egocentric or not presets.has_scorer(game, settings.set)),
        "the egocentric network needs the shooter, ppo or a2c, action_type keys, and obs_type features, "
        "entities or centred_pixels": egocentric
        and not presets.fits_egocentric(game, settings.algorithm, settings.set),
        "the move network needs the shooter, ppo or a2c, action_type keys, moves or attacks, and obs_type "
        "features, entities or centred_pixels": param.network == "moves"
        and not presets.fits_moves(game, settings.algorithm, settings.set),
        "imitate_moves=false needs action_type attacks": not param.imitate_moves
        and settings.action_type != "attacks",
        "sampled_share needs ppo and the move network": param.sampled_share
        and (settings.algorithm, param.network) != ("ppo", "moves"),
        "reflex needs the egocentric network and obs_type features": param.reflex
        and not (egocentric and has_features),
        "caution needs a shooter with obs_type features": param.caution and not has_features,
        "thrift and centring need survival or versus, with obs_type features": (
            param.thrift or param.centring
        )
        and not (has_features and game.has_weapons),
        "n_envs x n_steps must be at least 2": settings.algorithm == "ppo"
        and param.n_envs * settings.sb3.n_steps < 2,
    }
    for message, found in conflicts.items():
        if found:
            raise DanmakuError(message)
