"""What is on screen in the shooter, from one seat, as named batch-first arrays."""

import difflib
import functools
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from danmaku_env.core.actions import Attack
from danmaku_env.core.arrays import Array, Bools, Floats, Ints, KeyWords, Observation
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.keys import MOVE_KEYS
from danmaku_env.core.own_functions import ObsType, own_observation
from danmaku_env.shooter.kinds import BOMB_GAUGE, GAUGE_PER_LEVEL
from danmaku_env.shooter.limits import Limits
from danmaku_env.shooter.observe.screen import EVERYWHERE, Group, gather_objects, gather_players
from danmaku_env.shooter.observe.types import Observer

# The gauge that each choice of an `attacks` action needs: the moves, and then each Attack.
_GAUGE_NEEDED = np.array(
    [0] * (len(MOVE_KEYS) + Attack.C1) + [level * GAUGE_PER_LEVEL for level in range(1, 5)] + [BOMB_GAUGE]
)

if TYPE_CHECKING:
    from functools import cached_property
else:

    class cached_property(functools.cached_property):
        """Without the lock that Python 3.11 takes, which costs more than most tables do."""

        def __get__(self, view, owner=None):
            return self if view is None else view.__dict__.setdefault(self.attrname, self.func(view))


class Batch(Protocol):
    """What a view reads."""

    name: str
    rules: Any
    limits: Limits
    revision: int  # changes whenever the matches do, which tells a view that it is out of date

    @property
    def setup(self) -> Any: ...

    @property
    def frames(self) -> Ints: ...

    @property
    def playing(self) -> Bools: ...

    def field_of(self, seat: int) -> tuple[Any, int]: ...

    def statistics(self, seat: int = 0) -> dict[str, Array]: ...

    def observer(self, obs_type: object) -> Observer: ...

    def observe(self, observer: Observer, seat: int = 0) -> Observation: ...


class Columns:
    """Each field of `rows` is an attribute. Compiled agents take `rows` itself."""

    def __init__(self, rows: Array) -> None:
        self.rows: Any = rows

    def __getattr__(self, name: str) -> Array:
        if name == "rows" or name.startswith("_"):  # copy, pickle and numpy ask for these
            raise AttributeError(f"a view has no column {name!r}")
        if name not in self.rows.dtype.fields:
            names = self.rows.dtype.names
            nearest = difflib.get_close_matches(name.lower(), names, n=1)
            hint = f"did you mean {nearest[0]!r}?" if nearest else f"choose from {', '.join(names)}"
            raise AttributeError(f"a view has no column {name!r}; {hint}")
        column: Array = self.rows[name]
        return column

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.rows.dtype.names]


class Objects(Columns):
    """The columns of ObjectRow, as matches by slots. The first `count` slots are live, the rest zero."""

    def __init__(self, rows: Array, count: Ints) -> None:
        self.rows, self.count = rows, count

    @property
    def live(self) -> Bools:
        return np.arange(self.rows.shape[1]) < self.count[:, None]


class FieldView:
    """One field. A table is copied out of the game when it is first read, so writing to it is harmless."""

    def __init__(self, game: Batch, seat: int) -> None:
        self.seat = seat
        self._game = game
        self._revision = game.revision

    @cached_property
    def player(self) -> Columns:
        """The columns of PlayerRow, one value per match."""
        matches, field = self._field
        return Columns(gather_players(matches, self._game.rules, field))

    @cached_property
    def bullets(self) -> Objects:
        """Bullets, then lasers. A laser that is still a warning line is not `hittable`."""
        return self._objects(Group.BULLETS)

    @cached_property
    def enemies(self) -> Objects:
        return self._objects(Group.ENEMIES)

    @cached_property
    def ex_attacks(self) -> Objects:
        return self._objects(Group.EX_ATTACKS)

    @cached_property
    def items(self) -> Objects:
        return self._objects(Group.ITEMS)

    @cached_property
    def shots(self) -> Objects:
        return self._objects(Group.SHOTS)

    @cached_property
    def blasts(self) -> Objects:
        return self._objects(Group.BLASTS)

    @cached_property
    def rings(self) -> Objects:
        return self._objects(Group.RINGS)

    @cached_property
    def incoming(self) -> Objects:
        """Attacks in transit. Each lands at x, y on this field, and left the other from vx, vy."""
        return self._objects(Group.INCOMING)

    def hazards(self, frames: float = 0.0, margin: float = EVERYWHERE) -> Objects:
        """Enemies, bullets, lasers (warning lines too) and the EX attacks that can hit.

        Given arguments, it leaves out hazards that stay more than `margin` px away on x or on y from where
        the player is now, over the next `frames` frames of straight flight. That is much cheaper.
        """
        return self._objects(Group.HAZARDS, frames, margin)

    def _objects(self, group: Group, frames: float = 0.0, margin: float = EVERYWHERE) -> Objects:
        matches, field = self._field
        return Objects(*gather_objects(matches, self._game.rules, field, group, frames, margin))

    @property
    def _field(self) -> tuple[Any, int]:
        return self._current().field_of(self.seat)

    def _current(self) -> Batch:
        if self._revision != self._game.revision:
            raise DanmakuError("this view is of an earlier frame; keep its arrays, not the view")
        return self._game

    @property
    def _matches(self) -> Any:
        return self._field[0]


class ShooterView(FieldView):
    """The seat's own field, with the other one as `opponent`. With one seat, that one stays empty."""

    frame_skip = 1  # frames for which the answer is held: the env's, for an agent that is bound to one

    def __init__(self, game: Batch, seat: int) -> None:
        self.seat, self._game, self._revision = seat, game, game.revision
        self.playing = game.playing  # which every agent reads

    @property
    def game(self) -> str:
        return self._game.name

    @property
    def difficulty(self) -> str:
        return str(self._game.setup.difficulty)

    @cached_property
    def opponent(self) -> FieldView:
        other = FieldView(self._game, 1 - self.seat)
        other._revision = self._revision
        return other

    @cached_property
    def frames(self) -> Ints:
        return self._current().frames

    @cached_property
    def rounds_finished(self) -> Ints:
        return np.array(self._matches["rounds_finished"])

    @property
    def rounds_to_win(self) -> int:
        return int(self._game.rules["rounds_to_win"][0])

    @property
    def full_life(self) -> int:
        return int(self._game.rules["life"][0])

    @property
    def pressure(self) -> Floats | None:
        """Where pellets grow: 0 as a round begins, and about 1 by the time that the best agents fall."""
        return None

    @property
    def action_delay(self) -> int:
        return self._game.limits.action_delay

    @property
    def action_hold(self) -> int:
        return self._game.limits.action_hold

    @cached_property
    def pending_keys(self) -> KeyWords:
        """Matches by `action_delay`: the key words that are on their way, the next to take effect first."""
        return np.array(self._matches["fields"]["pending_keys"][:, self.seat, : self.action_delay])

    @cached_property
    def statistics(self) -> dict[str, Array]:
        return self._current().statistics(self.seat)

    def hit_log(self, match: int) -> list[dict[str, Any]]:
        """Each hit that the player has taken in this episode, fit for JSON."""
        raise NotImplementedError

    def sources_met(self, match: int) -> dict[str, int]:
        """How often this episode has met each source of hits."""
        raise NotImplementedError

    def action_masks(self) -> Bools:
        """For `attacks`, matches by the 17 moves and then the 7 attacks: those that the gauge can pay for."""
        masks: Bools = self.player.gauge[:, None] >= _GAUGE_NEEDED
        return masks

    def observe(self, obs_type: ObsType = "features") -> Observation:
        if callable(obs_type):
            return own_observation(obs_type, self)
        return self._current().observe(self._game.observer(obs_type), self.seat)
