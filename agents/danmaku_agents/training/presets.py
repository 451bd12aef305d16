"""Where a game, an observation type or a network departs from the defaults of parameters.py."""

from typing import Any

from danmaku_agents.networks.tuning import ACTION_TYPES_PLAYED, HIDDEN, PPO_SETTINGS, SAMPLED_SHARE
from danmaku_env.games import GameDescription

Table = dict[str, Any]

# A hit also clears the field and refills the gauge. At -1, a learner in a tight spot takes one gladly.
_KEYWORDS: dict[str, Table] = {
    "survival": {"frame_skip": 2, "reward": {"alive": 0.005, "hit": -2.0, "kill": 0.01}},
    "versus": {"frame_skip": 2, "reward": {"win": 1.0, "hit": -2.0, "opponent_hit": 0.3, "kill": 0.02}},
    "barrage": {"frame_skip": 2},
}
_KEYWORDS_BY_OBSERVATION: dict[str, Table] = {  # but for the generic network
    "features": {"frame_skip": 1},
    "entities": {"frame_skip": 2},
    "centred_pixels": {"frame_skip": 2, "frame_stack": 2},
}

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
_ALGORITHMS: dict[str, Table] = {"dqn": {"n_envs": 64}}
_HEAVY: Table = {
    "n_envs": 32,
    "n_epochs": 2,
    "threads": 0,
    "batch_size": 256,
    "learning_rate": 7e-4,
    "validations": 4,
}
_MOVES: Table = {"hidden": list(HIDDEN), "n_envs": 512, "validations": 8}
_SCORER_WIDTH = 32
# With weapons, an entropy bonus would keep the learner wasting its gauge on stray attacks.
_ARMED: Table = {"ent_coef": 0.0, "gamma": 0.99}
# On `features`, where hits are rare. Too much caution makes a hit the cheapest way out of a tight spot.
_PENALTIES: Table = {"caution": 0.1, "thrift": 0.07, "centring": 0.005}


def default_minutes(game: GameDescription) -> float:
    return 10.0 if game.is_shooter else 3.0


def has_scorer(game: GameDescription, keywords: Table) -> bool:
    """The scorer needs each move's clearances in one frame, and a choice among the 17 moves."""
    single = (_obs_type(keywords), keywords.get("frame_stack", 1)) == ("features", 1)
    return single and _chooses_moves(game, keywords)


def fits_egocentric(game: GameDescription, algorithm: str, keywords: Table) -> bool:
    fits_observation = _obs_type(keywords) in PPO_SETTINGS
    return _chooses_moves(game, keywords) and algorithm != "dqn" and fits_observation


def fits_moves(game: GameDescription, algorithm: str, keywords: Table) -> bool:
    fits_actions = keywords.get("action_type", "keys") in ACTION_TYPES_PLAYED
    return game.is_shooter and algorithm != "dqn" and fits_actions and _obs_type(keywords) in PPO_SETTINGS


def default_network(game: GameDescription, algorithm: str, keywords: Table) -> str:
    return "moves" if fits_moves(game, algorithm, keywords) else "generic"


def preset_keywords(game: GameDescription, network: str, keywords: Table) -> Table:
    preset, obs_type = dict(_KEYWORDS.get(game.name, {})), _obs_type(keywords)
    if network != "generic":
        preset |= _KEYWORDS_BY_OBSERVATION.get(obs_type, {})
    if network == "moves" and game.has_weapons:
        preset |= {"action_type": "attacks", "frame_skip": 2}
    elif network == "moves":
        preset["difficulty"] = "lunatic"  # it gives the most hits to learn from
    return preset


def preset_parameters(game: GameDescription, algorithm: str, network: str, keywords: Table) -> Table:
    """A name that the algorithm lacks is passed over."""
    obs_type, preset = _obs_type(keywords), dict(_ALGORITHMS.get(algorithm, {}))
    if network == "generic":
        preset |= {} if obs_type == "features" else _HEAVY
        preset["scorer_width"] = _SCORER_WIDTH * has_scorer(game, keywords)
    elif algorithm == "ppo":
        preset |= PPO_SETTINGS.get(obs_type, {}) | {"sampled_share": SAMPLED_SHARE * (network == "moves")}
    if network == "moves":
        preset |= _MOVES
    if game.is_shooter and game.has_weapons:
        preset |= (_ARMED if network == "moves" else {}) | (_PENALTIES if obs_type == "features" else {})
    return preset | _GAMES[game.name]


def _obs_type(keywords: Table) -> str:
    return str(keywords.get("obs_type", "features"))


def _chooses_moves(game: GameDescription, keywords: Table) -> bool:
    return game.is_shooter and keywords.get("action_type", "keys") == "keys"
