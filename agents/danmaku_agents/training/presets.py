"""The default settings of each game, observation type and algorithm. Later layers override earlier ones."""

from typing import Any

from danmaku_env.games import describe

Table = dict[str, Any]

# A hit also clears the field and refills the gauge. At -1, a learner in a tight spot takes one gladly.
_KEYWORDS: dict[str, Table] = {
    "survival": {"frame_skip": 2, "reward": {"alive": 0.005, "hit": -2.0, "kill": 0.01}},
    "versus": {"frame_skip": 2, "reward": {"win": 1.0, "hit": -2.0, "opponent_hit": 0.3, "kill": 0.02}},
    "barrage": {"frame_skip": 2, "reward": {"alive": 0.0, "hit": -2.0}},
}

_COMMON: Table = {
    "n_envs": 256,
    "threads": 1,
    "network": "generic",
    "hidden": [128, 64],
    "scorer_width": 0,
    "learning_rate": 2e-3,
    "gamma": 0.93,
    "max_grad_norm": 0.5,
    "validations": 8,
    "validation_episodes": 32,
    "baselines": [],
}
_ON_POLICY: Table = {"gae_lambda": 0.85, "ent_coef": 0.01, "vf_coef": 0.5, "imitation_share": 0.1}
_GAMES: dict[str, Table] = {
    "survival": {"baselines": ["dodger", "attacker", "reflex"]},
    "versus": {"baselines": ["dodger", "attacker"]},
    "barrage": {"baselines": ["random", "dodger", "reflex"], "validation_episodes": 256},
    "pursuit": {
        "baselines": ["chaser", "tactician", "influence"],
        "validation_episodes": 500,
        "gamma": 0.98,
        "gae_lambda": 0.9,
    },
}
_ALGORITHMS: dict[str, Table] = {
    "ppo": {**_ON_POLICY, "n_steps": 64, "batch_size": 2048, "n_epochs": 3, "clip_range": 0.2},
    "a2c": {**_ON_POLICY, "n_steps": 8},
    "dqn": {
        "n_envs": 64,
        "learning_rate": 5e-4,
        "max_grad_norm": 10.0,
        "n_steps": 3,
        "batch_size": 512,
        "buffer_size": 250_000,
        "learning_starts": 10_000,
        "train_freq": 4,
        "gradient_steps": 1,
        "target_update_interval": 20_000,
        "exploration_fraction": 0.1,
        "exploration_final_eps": 0.02,
    },
}
_HEAVY: Table = {
    "n_envs": 32,
    "n_epochs": 2,
    "threads": 0,
    "batch_size": 256,
    "learning_rate": 7e-4,
    "validations": 4,
}
_RAW: Table = {
    "n_epochs": 1,
    "n_steps": 32,
    "batch_size": 512,
    "gae_lambda": 0.75,
    "ent_coef": 0.003,
    "validations": 4,
}
# By observation type. One that the generic network lacks here is heavy.
_NETWORKS: dict[str, dict[str, Table]] = {
    "generic": {"features": {}},
    "egocentric": {
        "features": {"n_envs": 512, "n_steps": 32, "n_epochs": 1, "gamma": 0.985, "ent_coef": 0.005},
        "entities": _RAW | {"learning_rate": 3e-3},
        "centred_pixels": _RAW,
    },
}
_EGOCENTRIC_KEYWORDS: dict[str, Table] = {
    "features": {"frame_skip": 1},
    "entities": {"frame_skip": 3},
    "centred_pixels": {"frame_skip": 3, "frame_stack": 2},
}
_SCORER_WIDTH = 32
# An entropy bonus or long steps would wear away the first habits of firing.
_ARMED: Table = {
    "reflex": 0.5,
    "caution": 0.02,
    "thrift": 0.0,
    "centring": 0.005,
    "ent_coef": 0.0,
    "learning_rate": 7e-4,
}
# The parameters that depend on `features`. Too much caution makes a hit the cheapest way out of a tight spot.
_HELPS: dict[str, dict[str, Table]] = {
    "generic": {
        "survival": {"caution": 0.2, "thrift": 0.07},
        "versus": {"caution": 0.2, "thrift": 0.04},
        "barrage": {"caution": 0.03},
    },
    "egocentric": {
        "survival": _ARMED,
        "versus": _ARMED,
        "barrage": {"reflex": 0.5, "caution": 0.015},
    },
}

ALGORITHMS = tuple(_ALGORITHMS)
NETWORKS = tuple(_NETWORKS)


def default_minutes(game: str) -> float:
    return 10.0 if describe(game).is_shooter else 3.0


def preset_keywords(game: str, network: str, obs_type: str) -> Table:
    own = _EGOCENTRIC_KEYWORDS.get(obs_type, {}) if network == "egocentric" else {}
    return _KEYWORDS.get(game, {}) | own


def has_scorer(game: str, keywords: Table) -> bool:
    """The scorer needs each move's clearances in one frame, and a choice among the 17 moves."""
    single = (keywords.get("obs_type", "features"), keywords.get("frame_stack", 1)) == ("features", 1)
    return single and _chooses_moves(game, keywords)


def fits_egocentric(game: str, algorithm: str, keywords: Table) -> bool:
    obs_type = keywords.get("obs_type", "features")
    return _chooses_moves(game, keywords) and algorithm != "dqn" and obs_type in _NETWORKS["egocentric"]


def default_network(game: str, algorithm: str, keywords: Table) -> str:
    """With weapons, hits are so rare that a new egocentric network hardly improves on its first reflex."""
    if describe(game).has_weapons and keywords.get("obs_type", "features") == "features":
        return "generic"
    return "egocentric" if algorithm == "ppo" and fits_egocentric(game, algorithm, keywords) else "generic"


def _chooses_moves(game: str, keywords: Table) -> bool:
    return describe(game).is_shooter and keywords.get("action_type", "keys") == "keys"


def preset_parameters(game: str, algorithm: str, keywords: Table, network: str) -> Table:
    obs_type = keywords.get("obs_type", "features")
    parameters = _COMMON | _ALGORITHMS[algorithm] | {"network": network}
    tuned = _NETWORKS[network].get(obs_type, _HEAVY) | _GAMES.get(game, {})
    parameters |= {name: value for name, value in tuned.items() if name in parameters}
    if network == "generic" and has_scorer(game, keywords):
        parameters["scorer_width"] = _SCORER_WIDTH
    if obs_type == "features":
        parameters |= _HELPS[network].get(game, {})
    return parameters
