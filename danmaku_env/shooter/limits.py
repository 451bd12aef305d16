"""Human limits: keys take effect some frames after they are sent, and a move has a least duration."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from danmaku_env.compiler.jit import compiled
from danmaku_env.compiler.vectors import unit
from danmaku_env.core.actions import MOVE_OF_KEYS
from danmaku_env.core.arrays import Singles
from danmaku_env.core.errors import check_integer
from danmaku_env.core.keys import BOMB, DOWN, HEADING_X, HEADING_Y, LEFT, RIGHT, SHOT, SLOW, UP
from danmaku_env.shooter.kinds import HALF_WIDTH
from danmaku_env.shooter.movement import landing_place
from danmaku_env.shooter.state import MAX_ACTION_DELAY, Field, Rules

MAX_ACTION_HOLD = 60

_MOVE_BITS = UP | DOWN | LEFT | RIGHT | SLOW
HEAD_VALUES, WORD_VALUES = 4, 5  # of the keys vector


@dataclass(frozen=True)
class Limits:
    action_delay: int = 0
    action_hold: int = 1

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any]) -> "Limits":
        delay = check_integer("action_delay", keywords.get("action_delay", 0), 0, MAX_ACTION_DELAY)
        hold = check_integer("action_hold", keywords.get("action_hold", 1), 0, MAX_ACTION_HOLD)
        return cls(delay, max(hold, 1))

    def as_keywords(self) -> dict[str, int]:
        """Those that are set."""
        return {name: value for name, value in vars(self).items() if value != getattr(Limits, name)}


LIMIT_KEYWORDS = tuple(each.name for each in fields(Limits))
NO_LIMITS = Limits()


@compiled
def send_keys(field: Field, rules: Rules, keys: int) -> int:
    """Gives the key word that takes effect in this frame.

    The hold depends on the order of the moves alone, so it is applied before the delay. The keys on their way
    are then just those that will take effect.
    """
    player, pending = field.player, field.pending_keys
    if rules.action_hold > 1:
        if MOVE_OF_KEYS[keys] != MOVE_OF_KEYS[player.sent_keys]:
            if player.hold_frames > 0:
                keys = keys & ~_MOVE_BITS | player.sent_keys & _MOVE_BITS
            else:
                player.hold_frames = rules.action_hold
        player.hold_frames = max(player.hold_frames - 1, 0)
    player.sent_keys = keys
    for slot in range(rules.action_delay - 1, -1, -1):
        pending[slot], keys = keys, int(pending[slot])
    return keys


@compiled
def keys_vector_length(limits: Limits | Rules) -> int:
    """Observations end with this many numbers about the keys. Without limits there are none."""
    limited = limits.action_delay > 0 or limits.action_hold > 1
    return HEAD_VALUES + WORD_VALUES * (limits.action_delay + 1) if limited else 0


@compiled
def write_keys_vector(out: Singles, field: Field, rules: Rules) -> None:
    """The way to the landing place, the hold, the delay; then each word, from the newest to the current."""
    if len(out) == 0:
        return
    player, delay, (x, y) = field.player, rules.action_delay, landing_place(field, rules)
    out[0], out[1] = unit((x - player.x) / HALF_WIDTH), unit((y - player.y) / HALF_WIDTH)
    out[2], out[3] = player.hold_frames / rules.action_hold, delay / MAX_ACTION_DELAY
    for age in range(delay + 1):
        keys = int(field.pending_keys[delay - 1 - age]) if age < delay else player.keys
        word = out[HEAD_VALUES + WORD_VALUES * age :]
        word[0], word[1] = HEADING_X[keys], HEADING_Y[keys]
        word[2], word[3], word[4] = keys & SLOW != 0, keys & SHOT != 0, keys & BOMB != 0
