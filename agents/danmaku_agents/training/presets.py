"""Where a game, an algorithm or a network departs from the defaults of settings.py."""

from dataclasses import replace

from danmaku_agents.loading.catalogue import BASELINES
from danmaku_agents.networks import retired, tuning
from danmaku_agents.training.settings import Settings, Table, overlaid
from danmaku_env.games import GameDescription

# A hit also clears the field and refills the gauge, so at -1 a learner in a tight spot takes one gladly.
# The price on the gauge makes a kill worth something, and a bomb a narrow escape rather than a free one.
_ARMED_REWARD = {"hit": -2.0, "kill": 0.003, "gauge": 0.004}
_DUEL_REWARD = _ARMED_REWARD | {"win": 0.0, "opponent_hit": 0.5}
# The same for every algorithm and network. Each starts under pressure, for hits to learn from.
_TASKS: dict[str, Table] = {
    "survival": {"start_frame": [7000, 13_000], "reward": _ARMED_REWARD | {"alive": 0.0}},
    "versus": {"rules": {"start_rank": 16, "start_card_level": 16}, "reward": _DUEL_REWARD},
    "blitz": {"reward": _DUEL_REWARD},
    "barrage": {"difficulty": "lunatic"},
}
_GAMES: dict[str, Table] = {
    "versus": {"baselines": [], "validation_episodes": 64},
    "blitz": {"baselines": ["reflex"], "validation_episodes": 256},
    "barrage": {"baselines": ["random", "dodger", "reflex"], "validation_episodes": 256},
    "pursuit": {
        "minutes": 3.0,
        "baselines": ["chaser", "tactician", "influence"],
        "validation_episodes": 500,
        "gamma": 0.98,
        "gae_lambda": 0.9,
    },
}
_UNTUNED: Table = {"learning_rate": 2e-3, "gamma": 0.93, "gae_lambda": 0.85, "ent_coef": 0.01}
_ALGORITHMS: dict[str, Table] = {
    "ppo": {"n_steps": 64, "batch_size": 2048, "n_epochs": 3},
    "a2c": {"n_steps": 8},
    "dqn": {"n_envs": 64, "learning_rate": 5e-4, "max_grad_norm": 10.0, "n_steps": 3, "batch_size": 512},
}
# An entropy bonus would keep a learner that samples its attacks wasting its gauge.
_ARMED: Table = {"gamma": 0.99, "ent_coef": 0.0}
_GENERIC: Table = {"n_envs": 256, "hidden": [128, 64]}
_HEAVY: Table = {"n_envs": 32, "n_epochs": 2, "threads": 0, "batch_size": 256, "learning_rate": 7e-4}


def fits_moves(game: GameDescription, keywords: Table) -> bool:
    obs_type, action_type = str(keywords.get("obs_type", "features")), keywords.get("action_type", "keys")
    return game.is_shooter and obs_type in tuning.PPO_SETTINGS and action_type in tuning.ACTION_TYPES_PLAYED


def fits_attack_rule(settings: Settings) -> bool:
    is_armed = settings.game.has_weapons and settings.action_type == "attacks" and settings.imitate_moves
    return is_armed and settings.network == "moves" and settings.obs_type != "centred_pixels"


def preset_under(asked: Table, game: GameDescription) -> Settings:
    """The settings for what was `asked`, which is a table of their fields, with tuned values for the rest."""
    algorithm, keywords = asked.get("algorithm", "ppo"), asked.get("set", {})
    obs_type = str(keywords.get("obs_type", "features"))
    network = asked.get("network", "moves" if fits_moves(game, keywords) else "generic")
    tuned = _learner(game, algorithm, network, obs_type) | _GAMES.get(game.name, {})
    tuned |= _opponents(game, asked.get("opponent"))
    if game.is_shooter:
        tuned["set"] = _TASKS[game.name] | _interface(game, algorithm, network, obs_type)
    settings = Settings(**overlaid(tuned, asked | {"env": game.name, "network": network}))
    return replace(settings, evolve_attacks=asked.get("evolve_attacks", fits_attack_rule(settings)))


def _interface(game: GameDescription, algorithm: str, network: str, obs_type: str) -> Table:
    has_look_ahead = obs_type == "features" or (network, obs_type) == ("moves", "entities")
    keywords: Table = {"frame_skip": 1 if has_look_ahead else 2}
    if obs_type == "centred_pixels":
        keywords["frame_stack"] = 2
    if game.has_weapons and algorithm != "dqn":  # whose action must be one number
        keywords["action_type"] = "attacks"
    return keywords


def _learner(game: GameDescription, algorithm: str, network: str, obs_type: str) -> Table:
    untuned = _UNTUNED | _ALGORITHMS[algorithm] | {"sampled_share": 0.0}
    if retired.successor(network) == "generic":
        return _GENERIC | untuned | ({"gamma": 0.965} if obs_type == "features" else _HEAVY)
    shape = {"n_envs": 512, "move_width": tuning.MOVE_WIDTHS.get(obs_type, Settings.move_width)}
    if game.has_weapons and algorithm == "ppo" and obs_type != "centred_pixels":
        return {} if obs_type == "features" else shape | {"learning_rate": 2e-3}
    on_barrage = {"sampled_share": tuning.SAMPLED_SHARE} | tuning.PPO_SETTINGS.get(obs_type, {})
    return shape | (on_barrage if algorithm == "ppo" else untuned) | (_ARMED if game.has_weapons else {})


def _opponents(game: GameDescription, opponent: str | None) -> Table:
    """Validation tells checkpoints apart only if its opponent is one that some of them lose to."""
    if not game.is_duel:
        return {"validation_opponent": opponent or ""}
    if opponent is None:
        return {"self_play": True, "validation_opponent": "tactician"}
    is_weak = opponent in BASELINES and opponent != "planner"
    return {"self_play_share": 0.5, "validation_opponent": "tactician" if is_weak else opponent}
