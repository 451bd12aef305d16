"""A retired network from its design."""

from typing import TYPE_CHECKING, Any

from gymnasium import spaces

from danmaku_agents.networks.design import Design
from danmaku_agents.networks.operations import ForwardPass
from danmaku_agents.networks.retired.nearest import NearestReader
from danmaku_agents.networks.retired.passes import EgocentricPass, ScorerPass

if TYPE_CHECKING:
    from danmaku_agents.networks.base import PolicyNetwork


def retired_pass(design: Design) -> ForwardPass | None:
    if design.network == "egocentric":
        return EgocentricPass(design)
    if design.network == "nearest":
        return NearestReader()
    return ScorerPass() if design.network == "scorer" else None


def retired_network(design: Design, space: spaces.Space[Any]) -> "PolicyNetwork | None":
    """In torch, with weights that mean nothing until stored ones are loaded."""
    from danmaku_agents.networks.moves import MoveNetwork
    from danmaku_agents.networks.retired.egocentric import EgocentricNetwork
    from danmaku_agents.networks.retired.scorer import ScorerNetwork

    if design.network == "egocentric":
        return EgocentricNetwork(design, space)
    if design.network == "nearest":
        return MoveNetwork(space, sum(map(len, design.choices)), design.hidden, 16, NearestReader())
    return ScorerNetwork(design, space) if design.network == "scorer" else None
