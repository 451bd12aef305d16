"""Networks that stored files have and that no new run can choose. They still play, export and resume.

This module has what the readers of those files must know, and building.py makes the networks.
"""

from collections.abc import Mapping
from typing import Any

from danmaku_agents.networks.design import Design

# By network and observation type: what it is handed besides the look-ahead that `features` holds.
HAND_MADE_INPUTS = {
    ("nearest", "entities"): "built-in collision test",
    ("egocentric", "entities"): "closest approach",
    ("egocentric", "centred_pixels"): "rings",
}
CHOSEN_BY = ("network=egocentric", "scorer_width", "reflex")  # the parameters of earlier training files
_SUCCESSORS = {"nearest": "moves", "egocentric": "generic", "scorer": "generic"}


def migrated(fields: Mapping[str, Any], obs_type: object) -> dict[str, Any]:
    """A stored design, or a run's parameters, with any retired network under a name of its own."""
    kept, network = dict(fields), fields.get("network", "generic")
    if (width := kept.pop("scorer_width", 0)) and network == "generic":
        return kept | {"network": "scorer", "move_width": width}
    is_nearest = (network, obs_type) == ("moves", "entities") and "move_width" not in fields
    return kept | {"network": "nearest"} if is_nearest else kept


def move_network_of(tensors: Mapping[str, Any]) -> str:
    """For a DanmakuPolicy, which stores no design."""
    return "nearest" if "encoder.weight" in tensors else "moves"


def successor(network: str) -> str:
    """The network of today that this one is, or is trained like."""
    return _SUCCESSORS.get(network, network)


def has_firing_habits(design: Design) -> bool:
    """In a game with weapons. They were set by hand."""
    return design.network in ("scorer", "egocentric") and design.obs_type != "centred_pixels"
