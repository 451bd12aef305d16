"""The weights of `ScorerPass` in torch, in the order in which a stored optimiser lists them."""

import itertools
from typing import Any

import torch
from gymnasium import spaces
from torch import nn

from danmaku_agents.networks.base import PolicyNetwork
from danmaku_agents.networks.design import Design
from danmaku_agents.networks.retired.egocentric_inputs import CHARGE_EDGES, CHARGE_STAGES
from danmaku_agents.networks.retired.passes import SAFE, STAGE_COLUMNS, ScorerPass
from danmaku_agents.networks.tables import HORIZONS, MOVES
from danmaku_env.shooter.features import CLEARANCE


def _part(shapes: dict[str, tuple[int, ...]], **tables: Any) -> nn.Module:
    """The pass does not read the tables, but stored files list them."""
    part = nn.ParameterDict([(name, torch.zeros(shape)) for name, shape in shapes.items()])
    for name, table in tables.items():
        part.register_buffer(name, torch.as_tensor(table))
    return part


class ScorerNetwork(PolicyNetwork):
    def __init__(self, design: Design, space: spaces.Space[Any]) -> None:
        super().__init__(ScorerPass())
        width, last, fires = design.move_width, design.hidden[-1], len(design.choices[1])
        columns = torch.arange(CLEARANCE.start, CLEARANCE.stop).view(MOVES, HORIZONS)
        self.scorer = _part({"out": (width,)}, columns=columns)
        self.scorer.add_module("own", nn.Linear(HORIZONS, width))
        self.scorer.add_module("context", nn.Linear(last, width))
        self.habit = _part({"scores": (2, CHARGE_STAGES, fires)}, columns=STAGE_COLUMNS, edges=CHARGE_EDGES)
        self.reflex = _part({"moves": (HORIZONS,), "fire": (HORIZONS, fires)}, safe_column=[SAFE])
        widths = itertools.pairwise([(space.shape or ())[0] + HORIZONS, *design.hidden])
        self.body = nn.ModuleList(itertools.starmap(nn.Linear, widths))
        self.head, self.value = nn.Linear(last, MOVES + fires), nn.Linear(last, 1)
