"""The move network's weights in torch. forward.py has what it does with them."""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from gymnasium import spaces
from torch import nn

from danmaku_agents.networks.attack_rule import RULE_SHAPE
from danmaku_agents.networks.base import PolicyNetwork
from danmaku_agents.networks.design import Design
from danmaku_agents.networks.forward import MovePass
from danmaku_agents.networks.pixels import PixelReader
from danmaku_agents.networks.readers import HAZARD_TABLES, EntityReader, FeatureReader
from danmaku_agents.networks.tables import MOVES
from danmaku_agents.networks.tuning import HIDDEN, MOVE_WIDTHS
from danmaku_env.core.arrays import Array
from danmaku_env.core.errors import DanmakuError, check_name
from danmaku_env.envs.usage import note_in
from danmaku_env.shooter.features import FEATURE_NAMES
from danmaku_env.shooter.limits import Limits, keys_vector_length
from danmaku_env.shooter.observe.entities import COLUMNS
from danmaku_env.shooter.observe.images import PIXELS
from danmaku_env.shooter.state import MAX_ACTION_DELAY

_KEYS_LENGTHS = {0, *(keys_vector_length(Limits(delay, 2)) for delay in range(MAX_ACTION_DELAY + 1))}


class MoveNetwork(PolicyNetwork):
    """From a batch of raw observations to scores (batch by options) and values (batch by 1).

    The first 17 options are the moves. `hidden` has the widths of the MLP that sums up the whole scene, and
    `move_width` is that of the layers which the moves share.
    """

    def __init__(
        self,
        space: spaces.Space[Any],
        options: int = MOVES,
        hidden: Sequence[int] = HIDDEN,
        move_width: int | None = None,
        reader: MovePass | None = None,
        attack_rule: bool = False,
    ) -> None:
        note = note_in(vars(space))
        width, summary = move_width or MOVE_WIDTHS[obs_type_of(space, note)], hidden[0]
        reader = reader or reader_for(space, note, width)
        super().__init__(reader)
        self.encoder = nn.ParameterDict(
            [(name, torch.as_tensor(each)) for name, each in reader.first_weights().items()]
        )
        self.first = nn.Linear(reader.width, width)
        self.summary = nn.Linear(width + reader.context_width, summary)
        self.second = nn.Linear(width, width, bias=False)
        self.beside = nn.Linear(width, width, bias=False)
        self.back = nn.Linear(summary, width)
        self.score = nn.Linear(width, 1, bias=False)
        self.shortcut = nn.Linear(reader.width, 1, bias=False)
        self.body = nn.ModuleList(itertools.starmap(nn.Linear, itertools.pairwise(hidden)))
        self.head = nn.Linear(hidden[-1], 1 + options)  # the value comes first
        if attack_rule:  # no parameter, since it is not learnt by gradients
            self.register_buffer("attack_rule", torch.zeros(RULE_SHAPE))
        for layer in (self.first, self.second):
            nn.init.kaiming_normal_(layer.weight)
        # No action is preferred at first, and an input that one game never sets does no harm in the next.
        for weights in (self.score.weight, self.shortcut.weight, self.summary.weight[:, width:]):
            nn.init.zeros_(weights)
        nn.init.normal_(self.head.weight, std=0.003)
        nn.init.zeros_(self.head.bias)

    def take_over(self, design: Design, tensors: dict[str, Array]) -> None:
        """Of a head with other fire options, it takes only the value and the moves."""
        own = {name: tensor.cpu().numpy().copy() for name, tensor in self.stored().items()}
        for name in own.keys() & tensors.keys():
            rows = slice(None if len(own[name]) == len(tensors[name]) else 1 + MOVES)
            own[name][rows] = tensors[name][rows]
        self.load_stored(own)


def reader_for(space: spaces.Space[Any], note: Mapping[str, Any], width: int) -> MovePass:
    obs_type, shape, is_extended = obs_type_of(space, note), space.shape or (), bool(note.get("builds_on"))
    if obs_type == "centred_pixels":
        return PixelReader(math.prod(shape) // PIXELS**2, units=width // 2)
    if isinstance(space, spaces.Dict):
        sizes = {
            name: math.prod(part.shape or ()) // note["frame_stack"]
            for name, part in space.items()
            if is_extended
        }
        return EntityReader(sizes)
    ours = len(FEATURE_NAMES) + keys_vector_length(Limits.from_keywords(note))
    return FeatureReader(math.prod(shape[:-1]), added=shape[-1] - ours if is_extended else 0)


def obs_type_of(space: spaces.Space[Any], note: Mapping[str, Any]) -> str:
    """The env's `note` tells `pixels` from `centred_pixels`, and what a user's own observation builds on.

    The native `frame_stack` may have stacked the space, and SB3 may have put a picture's channel first.
    """
    if note.get("builds_on"):
        return str(note["builds_on"])
    if "obs_type" in note:
        check_name("obs_type for the move network", note["obs_type"], MOVE_WIDTHS)
    shapes = [part.shape or () for part in (space.values() if isinstance(space, spaces.Dict) else [space])]
    if isinstance(space, spaces.Dict):
        if {*HAZARD_TABLES, "player", "opponent"} <= space.keys() and (space["bullets"].shape or ())[-1:] == (
            len(COLUMNS),
        ):
            return "entities"
    elif len(shapes[0]) > 2 and shapes[0].count(PIXELS) == 2:
        return "centred_pixels"
    elif len(shapes[0]) in (1, 2) and shapes[0][-1] - len(FEATURE_NAMES) in _KEYS_LENGTHS:
        return "features"
    raise DanmakuError(
        "the move network reads a shooter's features, entities or centred_pixels, stacked only by the env's "
        f"frame_stack; it cannot read the shape {', '.join(map(str, shapes))}"
    )
