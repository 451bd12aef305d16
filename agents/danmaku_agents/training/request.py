"""From what a user asks for to a run's settings: the preset, under a TOML file, under the flags."""

import logging
import reprlib
from pathlib import Path

from danmaku_agents.loading.sources import policy_of_agent
from danmaku_agents.networks import retired
from danmaku_agents.policies.provenance import PENALTIES
from danmaku_agents.training import presets
from danmaku_agents.training.settings import (
    ALGORITHMS,
    BUDGETS,
    FLAGS,
    PARAMETERS,
    Settings,
    Table,
    overlaid,
    parameters_of,
    reward_functions,
    with_functions_named,
)
from danmaku_env.core.errors import DanmakuError, check_integer, check_name, check_number
from danmaku_env.core.files import read_toml
from danmaku_env.core.streams import FIRST_DERIVED_SEED
from danmaku_env.core.task import check_mapping
from danmaku_env.games import GAMES, GameDescription, describe, describe_stored

CONFIG_SIZE_LIMIT = 65_536
_FREE_ON_RESUME = (*BUDGETS, "device")
_COMMON_KEYWORDS = (
    *("difficulty", "map", "num_levels", "reward", "action_delay", "action_hold"),
    *("obs_type", "action_type", "frame_skip", "frame_stack"),
)
_SB3_LAYER_NAMES = ("net_arch", "policy_kwargs")
_TEACH = "new runs have the network moves or generic, and --imitate POLICY teaches them an older policy"
_RETIRED = {
    **dict.fromkeys(retired.CHOSEN_BY, _TEACH),
    **dict.fromkeys(PENALTIES, "weigh the gauge with --set reward, or give train() a reward function"),
}


def read_config(path: Path) -> Table:
    """A file of an earlier release does without what has been retired since."""
    request = read_toml(path, CONFIG_SIZE_LIMIT)
    try:
        _check_keys(request)
    except DanmakuError as error:
        raise DanmakuError(f"{path}: {error}") from error
    for name, message in _retired(request).items():
        logging.getLogger(__name__).warning("%s: left out, since %s", path, message)
        del request["param"][name]
    return request


def resolve(request: Table) -> Settings:
    """Check what was asked for, and fill in the rest from the policy that it starts from and the preset."""
    _check_keys(request)
    _check_parameter_names(request)
    request = _spelled_out(request)
    game = describe(request.get("env", Settings.env))
    asked = overlaid(_taken_over(request.get("start_from"), game), _fields(request))
    return _checked(presets.preset_under(asked, game))


def resolve_resumed(stored: Table, request: Table) -> Settings:
    """A stored run's settings. A request may repeat them, and may change the budget or the device."""
    _check_keys(stored)
    _check_keys(request)
    functions, keywords = reward_functions(request.get("set", {})), stored.get("set", {})
    for term, weight in check_mapping("reward", keywords.get("reward")).items():
        if isinstance(weight, str) and term not in functions:
            again = f"train(out=..., resume=True, reward={{{term!r}: {weight.split()[-1]}}})"
            raise DanmakuError(f"this run's reward has a function, which no file holds; go on with {again}")
    free = {key: request[key] for key in _FREE_ON_RESUME if key in request}
    table = overlaid(stored, free | ({"set": {"reward": functions}} if functions else {}))
    settings = _checked(Settings(**_fields(table)))
    before = _flattened({"set": settings.game_settings} | {"param": settings.as_table()["param"]})
    before |= _flattened(stored)
    named = _spelled_out(request) | ({"env": describe(request["env"]).name} if "env" in request else {})
    for key, value in _flattened(with_functions_named(named)).items():
        if key not in _FREE_ON_RESUME and value != before.get(key):
            old, new = map(reprlib.repr, (before.get(key, "its default"), value))
            raise DanmakuError(f"--resume cannot change {key} from {old} to {new}")
    return settings


def _fields(table: Table) -> Table:
    if "env_id" in table:
        check_name(
            "env_id", describe_stored(table["env_id"]).id, [describe(table.get("env", Settings.env)).id]
        )
    parameters = table.get("param", {})
    for name in parameters:
        check_name("parameter", name, PARAMETERS)
    return {key: value for key, value in table.items() if key in FLAGS} | dict(parameters)


def _spelled_out(request: Table) -> Table:
    """The opponent "self" means what it means to an env: the learner has both seats of every match."""
    return request | {"opponent": None, "self_play": True} if request.get("opponent") == "self" else request


def _taken_over(name: str | None, game: GameDescription) -> Table:
    """The settings that a run inherits from the policy of `start_from`."""
    parent = policy_of_agent(name) if name else None
    if parent is None:
        return {}
    design = parent.design
    if describe(design.game).family != game.family:
        raise DanmakuError(f"cannot start from {name}: it plays {design.game}")
    names = ["obs_type", "frame_stack", *(["frame_skip"] if game.is_shooter else [])]
    taken: Table = {name: getattr(design, name) for name in ("network", "hidden", "move_width")}
    if (
        retired.successor(design.network) == "generic"
        or describe(design.game).has_weapons == game.has_weapons
    ):
        names.append("action_type")
        taken |= {} if design.attack_rule else {"evolve_attacks": False}
    return taken | {"set": {name: getattr(design, name) for name in names} | design.limits.as_keywords()}


def _flattened(table: Table, prefix: str = "") -> Table:
    flat: Table = {}
    for key, value in table.items():
        flat |= _flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return flat


def _retired(request: Table) -> dict[str, str]:
    """By parameter, why it cannot be given."""
    return {
        name: f"{named} is retired; {_RETIRED[named]}"
        for name, value in request.get("param", {}).items()
        if (named := f"{name}={value}" if name == "network" else name) in _RETIRED
    }


def _check_keys(request: Table) -> None:
    for key, value in request.items():
        if key in PARAMETERS:
            raise DanmakuError(f"{key} belongs under [param]")
        if key in _COMMON_KEYWORDS or key == "levels":
            raise DanmakuError(f"{key} belongs under [set]" + ", as num_levels" * (key == "levels"))
        check_name("setting", key, [*FLAGS, "param", "env_id"])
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
        if key in PARAMETERS or key in _SB3_LAYER_NAMES:
            raise DanmakuError(f"{key} is the learner's parameter; give it with --param, or under [param]")
        if key == "opponent":
            raise DanmakuError("name the opponent with --opponent AGENT")


def _check_parameter_names(request: Table) -> None:
    for message in _retired(request).values():
        raise DanmakuError(message)
    algorithm = request.get("algorithm", Settings.algorithm)
    check_name("network", request.get("param", {}).get("network", "moves"), ("moves", "generic"))
    for name in request.get("param", {}):
        if name in _SB3_LAYER_NAMES:
            raise DanmakuError(f"unknown {algorithm} parameter {name!r}; did you mean 'hidden'?")
        if name in _COMMON_KEYWORDS:
            raise DanmakuError(f"{name} is an env keyword; give it with --set, or under [set]")
        check_name(f"{algorithm} parameter", name, parameters_of(algorithm))


def _checked(settings: Settings) -> Settings:
    name, *others = [name for name in BUDGETS if getattr(settings, name) is not None] or ["minutes"]
    if others:
        raise DanmakuError(f"give {name} or {others[0]}, not both")
    if name == "minutes":
        check_number(name, settings.minutes, 0.001, 10**6)
    else:
        check_integer(name, getattr(settings, name), 1, 10**15)
    _check_keywords(settings)
    _check_combination(settings)
    return settings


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
    algorithm, game, action_type = settings.algorithm, settings.game, settings.action_type
    conflicts = {
        "--self-play needs --env versus or blitz": settings.self_play and not game.is_duel,
        "--opponent needs a game with another seat": (settings.opponent or settings.validation_opponent)
        and not game.has_opponent,
        "dqn needs obs_type features and action_type keys or moves": algorithm == "dqn"
        and (settings.obs_type != "features" or action_type not in ("keys", "moves")),
        "--imitate needs ppo or a2c": algorithm == "dqn" and settings.imitate,
        "--imitate cannot teach action_type factored; use attacks": settings.imitate
        and action_type == "factored",
        "the move network needs a shooter, action_type keys, moves or attacks, and obs_type features, "
        "entities or centred_pixels": settings.network == "moves"
        and not presets.fits_moves(game, settings.set),
        "evolve_attacks needs a game with weapons, the move network, obs_type features or entities, "
        "action_type attacks and imitate_moves": settings.evolve_attacks
        and not presets.fits_attack_rule(settings),
        "imitate_moves=false needs action_type attacks": not settings.imitate_moves
        and action_type != "attacks",
        "sampled_share needs ppo": settings.sampled_share and algorithm != "ppo",
        "n_envs x n_steps must be at least 2": algorithm == "ppo" and settings.n_envs * settings.n_steps < 2,
    }
    for message, found in conflicts.items():
        if found:
            raise DanmakuError(message)
