"""The pictures that a script asks for with saveSnapshot(), if the user names a folder for them."""

import os
from pathlib import Path

from danmaku_env.core.game import Outcome
from danmaku_env.core.keys import BUILT_IN
from danmaku_env.shooter.view import ShooterView

# In the environment, so that it reaches every command, env and worker process alike.
FOLDER_VARIABLE = "DANMAKU_LUA_SNAPSHOTS"


def save_snapshot(view: ShooterView, match: int, script_name: str, seed: int) -> None:
    folder = os.environ.get(FOLDER_VARIABLE)
    if not folder:
        return
    from danmaku_env.display.drawing.render_state import RenderState
    from danmaku_env.display.scenes.choice import render, save_png

    players = [script_name, "opponent"] if view.seat == 0 else ["opponent", script_name]
    state = RenderState(view, match, seed, Outcome.PLAYING, players, [BUILT_IN, BUILT_IN], hit_boxes=True)
    save_png(
        render(state), Path(folder, f"{Path(script_name).stem}-seed{seed}-frame{view.frames[match]}.png")
    )
