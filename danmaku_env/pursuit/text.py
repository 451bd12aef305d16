"""The `ansi` picture: the map in its own letters, and a line on how the match stands."""

import numpy as np

from danmaku_env.core.game import Outcome
from danmaku_env.pursuit.kinds import PREY
from danmaku_env.pursuit.layout import draw
from danmaku_env.pursuit.state import Batch


def picture(batch: Batch, index: int) -> str:
    match, units = batch.matches[index], batch.units[index]
    living, hunter = units[units["alive"]], units[0]
    prey = living["hit_points"][living["seat"] == PREY]
    status = [
        f"step {match.steps}/{batch.rules[0].max_steps}",
        f"life {hunter.hit_points * hunter.alive}/{hunter.full_hit_points}",
        f"moves {hunter.move_points}/{hunter.full_move_points}",
        f"prey {' '.join(map(str, prey)) or '-'}",
    ]
    if match.outcome != Outcome.PLAYING:
        status.append(Outcome(match.outcome).label)
    cells = np.column_stack([living["seat"], living["x"], living["y"]])
    return draw(batch.walls[index], cells) + "  ".join(status) + "\n"
