"""A Controller that runs one copy of a script for each match of its batch."""

import functools
import os
from pathlib import Path
from typing import NoReturn

import numpy as np

from danmaku_agents.lua.folder import Folder
from danmaku_agents.lua.script import Script
from danmaku_agents.lua.snapshots import save_snapshot
from danmaku_env.core.arrays import Ints, KeyWords
from danmaku_env.core.controller import ControllerMaker
from danmaku_env.core.errors import DanmakuError
from danmaku_env.games import describe, games_of
from danmaku_env.shooter.view import ShooterView


class ScriptController:
    def __init__(self, folder: Folder, file_name: str) -> None:
        self.name = file_name
        self._folder = folder
        self._seeds: dict[int, int] = {}
        self._scripts: dict[int, Script] = {}

    def reset(self, matches: Ints, seeds: Ints) -> None:
        for match, seed in zip(matches.tolist(), seeds.tolist(), strict=True):
            self._seeds[match] = seed
            self._scripts.pop(match, None)

    def keys(self, view: ShooterView) -> KeyWords:
        keys = np.zeros(len(view.playing), dtype=np.uint8)
        for match, playing in enumerate(view.playing.tolist()):
            if playing:
                keys[match], wants_snapshot = self._script(view, match).play(view, match)
                if wants_snapshot:
                    save_snapshot(view, match, self.name, self._seeds[match])
            else:
                self._scripts.pop(match, None)  # frees its memory and closes its files
        return keys

    def _script(self, view: ShooterView, match: int) -> Script:
        if match not in self._scripts:
            self._scripts[match] = Script(self._folder, self.name, view.game, self._seeds[match])
        return self._scripts[match]

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"{self.name} cannot be copied or pickled, because a running Lua script cannot")


def script_maker(path: str | os.PathLike[str], game: str) -> ControllerMaker:
    """A picklable maker of Controllers. The script is compiled here, to check it, but not run."""
    if not describe(game).is_shooter:
        raise DanmakuError(f"{path}: a Lua script plays {', '.join(games_of('shooter'))}, not {game}")
    file = Path(path)
    folder = Folder(Path(os.path.realpath(file.parent)))
    problem = Script(folder, file.name, game, seed=0).check()
    if problem:
        raise DanmakuError(f"{str(file).removesuffix(file.name)}{problem}")
    return functools.partial(ScriptController, folder, file.name)
