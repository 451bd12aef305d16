"""What a policy sees, how it acts, and the shape of its network."""

from dataclasses import dataclass
from typing import TypeAlias

from danmaku_env.shooter.limits import Limits

# For each choice, what each of its options adds to the action's code.
Choices: TypeAlias = list[list[int]]


@dataclass(frozen=True)
class Design:
    """A field's default is what a policy file without that field means."""

    game: str
    obs_type: str
    action_type: str
    frame_skip: int
    algorithm: str
    choices: Choices
    hidden: list[int]  # the widths of the body's layers
    frame_stack: int = 1
    network: str = "generic"  # or "moves", or a retired one
    env_id: str = ""  # on reading, a file without it gets the id that its game had then
    action_delay: int = 0  # the human limits that it trained under
    action_hold: int = 1
    move_width: int = 16  # of the layers that the moves share
    attack_rule: bool = False  # whether a linear rule chooses the attacks, in place of the head

    @property
    def limits(self) -> Limits:
        return Limits(self.action_delay, self.action_hold)
