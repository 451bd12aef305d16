"""For each observation type, what the move network reads.

An encoder gives `seen` (width by moves by batch), which is what it finds for each move, and a `context`
(context_width by batch), which is the same for all. Stacked frames come first in an observation.
"""

import functools
import math
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from torch import Tensor, nn

from danmaku_agents.networks import tables
from danmaku_agents.networks.nearest import nearest
from danmaku_agents.networks.tables import HORIZONS, KEYS_READ, MOVE_INPUTS, MOVES, NEAREST
from danmaku_env.core.errors import DanmakuError
from danmaku_env.shooter.features import CLEARANCE, FEATURE_NAMES
from danmaku_env.shooter.limits import Limits, keys_vector_length
from danmaku_env.shooter.observe.entities import COLUMNS
from danmaku_env.shooter.observe.images import PIXELS
from danmaku_env.shooter.state import MAX_ACTION_DELAY

_WIDTH, _HEIGHT, _HITTABLE = (COLUMNS.index(name) for name in ("width", "height", "hittable"))
_FEATURES_READ = len(FEATURE_NAMES) + KEYS_READ
_KEYS_LENGTHS = {0, *(keys_vector_length(Limits(delay, 2)) for delay in range(MAX_ACTION_DELAY + 1))}
_CONTEXT = ("player", "opponent", "enemies")  # of the last, the nearest one
_POOL, _CELLS = 3, 16  # the coarse picture: pixels a cell, and cells a side
_CROP = _POOL * _CELLS  # pixels a side, of 2 px each
_FINE = 20  # pixels a side of the picture that is read unpooled
_REACH = 4  # cells from the player to where a fast move's kernel lies


def _fitted(values: Tensor, length: int) -> Tensor:
    """Cut or filled with zeros, so that one network plays under any human limits."""
    return nn.functional.pad(values[..., :length], (0, max(length - values.shape[-1], 0)))


class Moves(nn.Module):
    """From the player's features and the keys vector: each move's velocity and own inputs, and the walls."""

    headings: Tensor
    kinds: Tensor
    as_sent: Tensor
    half_field: Tensor
    walls: Tensor

    def __init__(self) -> None:
        super().__init__()
        for name in ("headings", "kinds", "as_sent", "half_field", "walls"):
            self.register_buffer(name, torch.tensor(getattr(tables, name.upper())), persistent=False)

    def forward(self, player: Tensor, keys: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        place = player[:2, None] + keys[:2, None] * (tables.KEYS_SCALE / self.half_field)
        room = (self.walls - place.abs() * self.half_field).relu() / tables.WALL_RANGE
        speeds = torch.where(self.kinds[1] > 0, player[tables.SLOWED], player[tables.FAST])
        free = self.headings * (2 * speeds)  # over 4 px a frame
        velocities = torch.where(free * place > 0, free * room.clamp(max=1), free)
        blocked = (free - velocities).abs().sum(dim=0, keepdim=True)
        goes_on = (
            1 - 2 * (self.as_sent - keys[tables.LAST_SENT, None]).abs().sum(dim=0, keepdim=True)
        ).relu()
        own = torch.cat(
            [free * place, blocked, free[1:], goes_on, self.kinds.expand(-1, -1, player.shape[1])]
        )
        return velocities, own, 1 / (1 + room[:, 0])


class FeatureEncoder(nn.Module):
    """A move sees its own clearances, and which of them are hits. The other features are the context."""

    def __init__(self, space: spaces.Space[Any]) -> None:
        super().__init__()
        self.frames = math.prod((space.shape or ())[:-1])
        self.width = MOVE_INPUTS + self.frames * 2 * HORIZONS
        self.context_width = 2 + self.frames * (_FEATURES_READ - MOVES * HORIZONS)
        self.moves = Moves()

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        rows = _fitted(features, _FEATURES_READ).flatten(1)
        columns = rows.T.contiguous().unflatten(0, (self.frames, _FEATURES_READ))
        _, own, walls = self.moves(columns[-1], columns[-1, -KEYS_READ:])
        clearances = columns[:, CLEARANCE].unflatten(1, (MOVES, HORIZONS)).transpose(1, 2).flatten(0, 1)
        others = torch.cat([columns[:, : CLEARANCE.start], columns[:, CLEARANCE.stop :]], dim=1)
        seen = torch.cat([own, 2 * clearances, 2 * clearances.floor()])
        return seen, torch.cat([walls, others.flatten(0, 1)])


class EntityEncoder(nn.Module):
    """Each unit takes a learnt sum of an object's position, its relative velocity and the move's velocity,
    and tells how near to 0 the nearest object's sum is, as a ramp and as a step. x and y share the weights.

    Of stacked frames it reads the newest, since rows cannot be matched between frames.
    """

    scale: Tensor
    gains: Tensor

    def __init__(self, space: spaces.Dict, units: int = 16) -> None:
        super().__init__()
        self.is_stacked = len(space["player"].shape or ()) > 1
        self.width = MOVE_INPUTS + 2 * units
        self.context_width = 2 + sum((space[name].shape or ())[-1] for name in _CONTEXT) + KEYS_READ
        self.register_buffer("gains", torch.tensor(tables.UNIT_GAINS), persistent=False)
        # Every unit begins with the position alone, so any look-ahead is learnt.
        first = torch.tensor([1.0, 0, 0, 0]).repeat(units, 1)
        self.weight = nn.Parameter(first / self.gains)
        self.register_buffer("scale", torch.tensor(tables.OBJECT_SCALE), persistent=False)
        self.moves = Moves()

    def forward(self, entities: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        if self.is_stacked:
            entities = {name: frames[:, -1] for name, frames in entities.items()}
        player = entities["player"]
        keys = _fitted(entities.get("keys", player[:, :0]), KEYS_READ)
        context = torch.cat(
            [player, entities["opponent"], entities["enemies"][:, 0], keys], dim=1
        ).T.contiguous()
        velocities, own, walls = self.moves(context, context[-KEYS_READ:])
        rows = torch.cat([entities[name][:, :count] for name, count in NEAREST.items()], dim=1)
        columns = rows.flatten(1).T.contiguous().unflatten(0, rows.shape[1:]).transpose(0, 1)
        side = torch.minimum(columns[_WIDTH], columns[_HEIGHT])
        objects = torch.cat([columns[:4], side[None]]) * self.scale
        objects[4] += tables.FAR * (columns[_HITTABLE] - 1)  # an empty row is all zeros
        objects[:2] -= tables.KEYS_SCALE / tables.OBJECT_UNIT * keys.T[:2, None]  # from the landing place
        position, relative, move, bias = (self.weight * self.gains).T
        weights = torch.stack([position, relative, move - relative], dim=1)
        margins = bias[:, None, None] - least_distances(weights, objects, 2 * velocities)
        ramp, step = (margins / tables.RAMP).add_(1).relu_(), (margins * tables.SHARPNESS).sigmoid_()
        return torch.cat([own, ramp, step]), torch.cat([walls, context])


def least_distances(weights: Tensor, objects: Tensor, moves: Tensor) -> Tensor:
    """Units by moves by batch. nearest.py describes the arguments."""
    if objects.is_cpu and objects.dtype == torch.float32 and not _is_traced():
        return _CompiledSearch.apply(weights, objects, moves)  # type: ignore[no-any-return, no-untyped-call]
    a, b, c = weights.T[..., None, None, None, None]
    offsets = a * objects[:2, None] + b * objects[2:4, None] + c * moves[:, :, None]
    return torch.amin(offsets.abs().amax(dim=1) - objects[4], dim=2)


def _is_traced() -> bool:
    return torch.compiler.is_compiling() or bool(torch.jit.is_tracing())  # type: ignore[attr-defined, no-untyped-call]


class _CompiledSearch(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, weights: Tensor, objects: Tensor, moves: Tensor) -> Tensor:
        arrays = (each.detach().numpy() for each in (weights, objects, moves))
        found = torch.from_numpy(nearest(*arrays, with_slopes=weights.requires_grad))
        context.slopes = found[1:]
        return found[0]

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return (context.slopes * gradient).sum(dim=(2, 3)).T, None, None


class PixelEncoder(nn.Module):
    """A convolution over `centred_pixels` at two scales, worked out at one place in each move's direction."""

    kinds: Tensor
    patches: Tensor

    def __init__(self, space: spaces.Space[Any], units: int = 8) -> None:
        super().__init__()
        self.frames = math.prod(space.shape or ()) // PIXELS**2
        self.width, self.context_width = len(tables.KINDS) + 2 + units, _CELLS**2 // 4
        kinds = np.concatenate([tables.KINDS, tables.HEADINGS])
        self.register_buffer("kinds", torch.tensor(kinds), persistent=False)
        self.register_buffer("patches", _patches(self.frames), persistent=False)
        self.kernel = nn.Parameter(torch.randn(units, len(self.patches)) * 0.05)
        self.bias = nn.Parameter(torch.zeros(units, 1))

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        planes = _middle(pictures.reshape(-1, self.frames, *[pictures.shape[-2]] * 2), _CROP)
        fine = _middle(planes, _FINE).flatten(1).T.contiguous().float()
        coarse = _pooled(_pooled(planes, 2), 3).flatten(1).T.contiguous().float()
        cells = torch.cat([fine, coarse])
        patches = cells.index_select(0, self.patches.flatten()).view(len(self.patches), -1)
        seen = torch.addmm(self.bias, self.kernel / 256, patches).relu_().unflatten(1, (MOVES, -1))
        context = coarse.view(-1, _CELLS, _CELLS, planes.shape[0])[-1, ::2, ::2].flatten(0, 1) / 1024
        return torch.cat([self.kinds.expand(-1, -1, planes.shape[0]), seen]), context


def _pooled(planes: Tensor, axis: int) -> Tensor:
    return functools.reduce(torch.maximum, torch.unflatten(planes, axis, (-1, _POOL)).unbind(axis + 1))


def _middle(planes: Any, side: int) -> Any:
    start = (planes.shape[-1] - side) // 2
    return planes[..., start : start + side, start : start + side]


def _patches(frames: int) -> Tensor:
    """Kernel cells by moves: the cell of the fine or the coarse pictures that lies under each."""
    shifts = torch.tensor(tables.HEADINGS * _REACH / (1 + tables.KINDS[1]))[..., 0].round().long().T.tolist()
    patches, first = [], 0
    for side in (_FINE, _CELLS):
        cells = first + torch.arange(frames * side**2).view(frames, side, side)
        kernel = side - 2 * _REACH
        each = [cells[:, _REACH + y :, _REACH + x :][:, :kernel, :kernel].flatten() for x, y in shifts]
        patches.append(torch.stack(each, dim=1))
        first += cells.numel()
    return torch.cat(patches)


def part_read(observations: Any) -> Any:
    """All that the encoders need of a batch of observations, as arrays or tensors."""
    if not isinstance(observations, dict):
        return _middle(observations, _CROP) if observations.ndim > 3 else observations
    vectors = {name: observations[name] for name in ("player", "opponent", "keys") if name in observations}
    return vectors | {name: observations[name][..., :count, :] for name, count in NEAREST.items()}


def obs_type_of(space: spaces.Space[Any]) -> str:
    """The native `frame_stack` may have stacked it, and SB3 may have put a picture's channel first."""
    shapes = [part.shape or () for part in (space.values() if isinstance(space, spaces.Dict) else [space])]
    if isinstance(space, spaces.Dict):
        if {*NEAREST, *_CONTEXT} <= space.keys() and (space["bullets"].shape or ())[-1:] == (len(COLUMNS),):
            return "entities"
    elif len(shapes[0]) > 2 and shapes[0].count(PIXELS) == 2:
        return "centred_pixels"
    elif len(shapes[0]) in (1, 2) and shapes[0][-1] - len(FEATURE_NAMES) in _KEYS_LENGTHS:
        return "features"
    raise DanmakuError(
        "the move network reads a shooter's features, entities or centred_pixels, stacked only by the env's "
        f"frame_stack; it cannot read the shape {', '.join(map(str, shapes))}"
    )


ENCODERS: dict[str, Any] = {
    "features": FeatureEncoder,
    "entities": EntityEncoder,
    "centred_pixels": PixelEncoder,
}
