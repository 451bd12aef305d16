"""A `features` policy as one ka_ai_duka script: its numbers, followed by the Lua in lua/."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.vector.utils import create_empty_array

from danmaku_agents.lua.folder import BARE_NAME, MAX_SOURCE_BYTES
from danmaku_agents.networks.design import Design
from danmaku_agents.networks.forward import GenericPass
from danmaku_agents.networks.operations import ForwardPass
from danmaku_agents.networks.readers import FeatureReader
from danmaku_agents.networks.tape import Operation
from danmaku_agents.policies.exact_network import ExactNetwork, exact_pass
from danmaku_agents.policies.file import PolicyFile
from danmaku_agents.policies.loading import observation_space_of
from danmaku_env.barrage.plans import PRESSURES
from danmaku_env.barrage.rules import SAFE_FRAMES
from danmaku_env.barrage.state import EPISODE_FRAMES
from danmaku_env.core.arrays import Array
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.keys import MOVE_KEYS
from danmaku_env.duel.figures import figure_values
from danmaku_env.duel.keywords import MODES
from danmaku_env.duel.rules.ex_attacks import MIST_SPEED_FACTOR
from danmaku_env.games import describe, games_of
from danmaku_env.shooter import features, kinds
from danmaku_env.shooter.limits import NO_LIMITS
from danmaku_env.shooter.observe.clearance import HORIZONS, SAMPLES
from danmaku_env.shooter.state import CHARACTER_TRAITS, MAX_ACTION_DELAY, CharacterTraits

_SOURCES = Path(__file__).with_name("lua")
_NO_KEY = 0x08  # the bit of a key word that does nothing here, and that no host should get
_HOLDS = range(1, 9)  # frames; those that a script can recognise, besides the one that it trained under
# Our characters, at their numbers in the host's CharacterType. The others count as the first.
_CHARACTERS = {0: "ORB", 1: "LASER", 2: "KNIFE", 5: "ICICLE", 10: "GALE", 11: "MIST"}
_RULES = (
    "start_rank top_rank rank_frames round_rank_drop least_damage most_damage heavy_damage damage_frames "
    "knockback_frames hit_safe_frames hit_ring_frames charge_safe_frames charge_delay_frames zone_growth "
    "c2_ring_frames c3_ring_frames c4_ring_frames"
)
# No host lists the bullets that are on their way from the other field. This is that feature's usual value.
_USUAL_INCOMING = {"survival": 0.25, "versus": 0.2, "blitz": 0.45}
_PARTS = ("common", "keyboard", "unseen", "freeze", "clearance", "features", "tape", "main")
_HEADER = """\
-- A danmaku-env policy for ka_ai_duka, trained on {game}. `danmaku export` wrote this file.

-- Lists of numbers are text, because a Lua function holds only so many constants.
local function N(text)
  local numbers = {{}}
  for number in string.gmatch(text, "%S+") do numbers[#numbers + 1] = tonumber(number) end
  return numbers
end
"""


def script_text(policy: PolicyFile, name: str) -> str:
    """The script, which is to be saved as `name`, needs no other file."""
    design = policy.design
    if not BARE_NAME.fullmatch(name):
        raise DanmakuError(
            f"ka_ai_duka would not load {name}; use only ASCII letters, digits, _ and - before .lua"
        )
    if not describe(design.game).is_shooter:
        raise DanmakuError(f"it plays {design.game}, and a script plays the shooters")
    if design.obs_type != "features":
        raise DanmakuError(f"it reads {design.obs_type}, and a script can work out only features")
    forward_pass = exact_pass(design)
    if not isinstance(forward_pass, FeatureReader | GenericPass):
        raise DanmakuError(
            "its network is a retired one; teach a new network with danmaku train --imitate, and export that"
        )
    constants = {"GAME": _game(), "POLICY": _policy(design), "TAPE": _tape(policy, forward_pass)}
    text = "\n".join(
        [
            _HEADER.format(game=design.game),
            *(f"local {constant} = {_literal(value)}\n" for constant, value in constants.items()),
            *((_SOURCES / f"{part}.lua").read_text(encoding="utf-8") for part in _PARTS),
        ]
    )
    if len(text) > MAX_SOURCE_BYTES:
        weights = sum(tensor.size for tensor in policy.tensors.values())
        raise DanmakuError(f"its {weights:,} weights make a script of more than {MAX_SOURCE_BYTES:,} bytes")
    return text


def _literal(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{\n" + "".join(f'["{key}"] = {_literal(each)},\n' for key, each in value.items()) + "}"
    if isinstance(value, np.ndarray) and value.ndim == 1:
        return 'N"' + " ".join(f"{number:.8g}" for number in value.tolist()) + '"'
    if isinstance(value, np.ndarray | list | tuple):
        return "{" + ",\n".join(map(_literal, value)) + "}"
    return json.dumps(value)


def _tape(policy: PolicyFile, forward_pass: ForwardPass) -> dict[str, Any]:
    """Registers are counted from 1. The moves share their layers, so each layer is written once."""
    blank: Any = create_empty_array(observation_space_of(policy), 1, np.zeros)
    tape = ExactNetwork(policy, forward_pass).tape(blank)
    steps: list[list[Any]] = []
    layers: dict[int, Array] = {}  # by the place of their first weight
    for operation, first, count, operand, width, weight in tape.instructions.tolist():
        if operation == Operation.LINEAR:
            layers[weight] = tape.weights[weight:][: count * (1 + width)].reshape(-1, count)
            details = [tape.operands[operand:][:width] + 1, list(layers).index(weight) + 1]
        else:
            details = [tape.operands[operand:][: 2 * count] + 1]
        steps.append([Operation(operation).name, first, *details])
    scores = tape.outputs[:-1] + 1
    return {"constants": tape.constants, "steps": steps, "layers": list(layers.values()), "scores": scores}


def _policy(design: Design) -> dict[str, Any]:
    return {
        "choices": [[code & ~_NO_KEY for code in options] for options in design.choices],
        "frame_skip": design.frame_skip,
        "frame_stack": design.frame_stack,
        "action_delay": design.action_delay,
        "holds": list(dict.fromkeys([design.action_hold, *_HOLDS])),
        "reads_keys": design.limits != NO_LIMITS,
        "is_duel": describe(design.game).is_duel,
    }


def _game() -> dict[str, Any]:
    """What `features` is made from."""
    zone = list(CharacterTraits.__annotations__).index("zone_radius")
    characters = [kinds.Character[_CHARACTERS.get(number, "ORB")] for number in range(max(_CHARACTERS) + 1)]
    groups = {"player": "player.", "enemy": "enemy[0].", "pickup": "pickup.", "opponent": "opponent."}
    return {
        "half_width": kinds.HALF_WIDTH,
        "height": kinds.HEIGHT,
        "max_x": kinds.PLAYER_MAX_X,
        "min_y": kinds.PLAYER_MIN_Y,
        "max_y": kinds.PLAYER_MAX_Y,
        "move_keys": MOVE_KEYS,
        "samples": SAMPLES,
        "horizon_samples": list(map(len, HORIZONS)),
        "fade": features.FADE,
        "enemies": features.NEAREST_ENEMIES,
        "max_delay": MAX_ACTION_DELAY,
        "mist": MIST_SPEED_FACTOR,
        "zone_radii": [CHARACTER_TRAITS[character][zone] for character in characters],
        "rules": {game: [_rules(game, each) for each in kinds.DIFFICULTIES] for game in games_of("shooter")},
        "fields": {
            group: [name.removeprefix(prefix) for name in features.FEATURE_NAMES if name.startswith(prefix)]
            for group, prefix in groups.items()
        },
    }


def _rules(game: str, difficulty: str) -> dict[str, Any]:
    figures = figure_values(difficulty, MODES[game].figures if game in MODES else {})
    rules: dict[str, Any] = {name: figures[name] for name in _RULES.split()}
    if describe(game).has_levels:
        ranks = PRESSURES[kinds.DIFFICULTIES.index(difficulty)].ranks
        rules |= {"barrage_ranks": ranks, "barrage_frames": EPISODE_FRAMES}
        rules |= {"least_damage": 1, "start_safe_frames": SAFE_FRAMES}
    return rules | {"is_duel": describe(game).is_duel, "usual_incoming": _USUAL_INCOMING.get(game, 0)}
