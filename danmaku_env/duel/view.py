"""What a duel adds to the view: the causes of hits, and Blitz's pressure."""

from collections import Counter
from typing import Any

from danmaku_env.core.arrays import Floats
from danmaku_env.duel.sources import HAZARD_NAMES
from danmaku_env.shooter.kinds import BOMB_GAUGE
from danmaku_env.shooter.view import ShooterView

_CRUSHING_GROWTH = 54.0  # px of the pellets' sides, at about which two planners' round ends


class DuelView(ShooterView):
    def hit_log(self, match: int) -> list[dict[str, Any]]:
        log, names = self._own(match).hit_log, self._source_names()
        hits = [dict(zip(log.rows.dtype.names, row, strict=True)) for row in log.rows[: log.count].tolist()]
        return [
            hit | {"source": names[hit["source"]], "could_bomb": hit["gauge"] >= BOMB_GAUGE} for hit in hits
        ]

    def sources_met(self, match: int) -> dict[str, int]:
        """A pattern counts once for each cast, a burst or a spray once, and all else for each object."""
        met: Counter[str] = Counter()
        for name, count in zip(self._source_names(), self._own(match).sources_met.tolist(), strict=False):
            met[name] += count
        return dict(+met)

    @property
    def pressure(self) -> Floats | None:
        growth = float(self._game.rules["pellet_growth"][0]) / 1000
        pressure: Floats = self._matches["fields"]["frame"][:, self.seat] * (growth / _CRUSHING_GROWTH)
        return pressure if growth else None

    def _own(self, match: int) -> Any:
        return self._matches[match].fields[self.seat]

    def _source_names(self) -> list[str]:
        return [*HAZARD_NAMES, *(pattern.name for pattern in self._game.setup.patterns)]
