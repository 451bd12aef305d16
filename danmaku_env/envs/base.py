"""What the env forms share: seeding, info, snapshots and rendering."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded

from danmaku_env.core.arrays import Array, Bools, Ints
from danmaku_env.core.controller import Controller
from danmaku_env.core.errors import DanmakuError, check_integer, check_name
from danmaku_env.core.game import Game, Snapshot
from danmaku_env.core.streams import MAX_SEED, derive_seeds, fresh_seeds
from danmaku_env.core.task import Task
from danmaku_env.envs.usage import Usage
from danmaku_env.games import GameDescription

if TYPE_CHECKING:
    from danmaku_env.display.env_renderer import EnvRenderer


@dataclass(frozen=True)
class EnvSnapshot:
    game: Snapshot
    controllers: list[Controller | None]
    ended: Bools | bool = False  # the envs that a vector env is about to reset
    history: Any = None  # the stacked observations


def check_seed(seed: object) -> int:
    return check_integer("a seed", seed, 0, 2**64 - 1)


def _game_seed(seed: object) -> int:
    """Games take 63 bits, but Minari, for one, draws its seeds from 64."""
    checked = check_seed(seed)
    return checked if checked <= MAX_SEED else int(derive_seeds(np.array([checked]), "long seed")[0])


class TaskEnv:
    """Holds the Task behind an env."""

    description: GameDescription
    task: Task
    render_mode: str | None
    metadata: dict[str, Any]
    _started = False
    _renderer: "EnvRenderer | None" = None

    def _adopt(self, description: GameDescription, task: Task, render_mode: str | None) -> None:
        if render_mode is not None:
            check_name("render_mode", render_mode, task.render_modes)
        self.description = description
        self.task = task
        self.render_mode = render_mode
        steps_per_second = task.game.frames_per_second / task.frame_skip
        self.metadata = {
            **self.metadata,
            "render_modes": list(task.render_modes),
            "render_fps": int(steps_per_second) if steps_per_second % 1 == 0 else steps_per_second,
        }

    @property
    def game(self) -> Game:
        """The matches themselves, for views, seeds and statistics."""
        return self.task.game

    @property
    def frame_skip(self) -> int:
        return self.task.frame_skip

    @property
    def frame_stack(self) -> int:
        return self.task.frame_stack

    def snapshot(self) -> EnvSnapshot:
        """Everything needed to go on from this moment, the opponent included."""
        self._require_reset("snapshot")
        return EnvSnapshot(
            self.game.snapshot(), self.task.lineup.copy_controllers(), history=self.task.history()
        )

    def restore(self, snapshot: EnvSnapshot) -> Any:
        """Go back to a snapshot of this env or of one made with the same keywords. Gives the observation."""
        if not isinstance(snapshot, EnvSnapshot):
            raise DanmakuError(
                f"restore() needs a snapshot from an env's snapshot(), not {type(snapshot).__name__}"
            )
        self.task.restore(snapshot.game, snapshot.history)
        self.task.lineup.restore_controllers(snapshot.controllers)
        self._started = True
        return self._observe()

    def _new_action_space(self, keywords: Mapping[str, Any]) -> spaces.Space[Any]:
        space = self.task.action_type.space()
        self.usage = Usage(space, self.task, keywords.get("reward"))
        return space

    def _observe(self) -> Any:
        return self.task.observe()

    def _info_columns(self, seat: int = 0) -> dict[str, Array]:
        """The numbers in `info`, each for the whole batch. The next step may overwrite them."""
        reports = self.task.reports_of(seat)
        return {name: reports[name] for name in (*self.task.info_names, "outcome")} | {
            "seed": self.game.seeds
        }

    def infos(self, matches: Ints | slice = slice(None), seat: int = 0) -> list[dict[str, Any]]:
        """For each of these matches, the `info` that a single env would give."""
        columns = self._info_columns(seat)
        outcomes = self.task.reports_of(seat)["outcome"][matches]
        # Filling copies of one dict column by column takes half the time of making each from its row.
        blank = dict.fromkeys(columns)
        infos: list[dict[str, Any]] = [blank.copy() for _ in range(len(outcomes))]
        for name, column in columns.items():
            for info, value in zip(infos, column[matches].tolist(), strict=True):
                info[name] = value
        return infos

    def _require_reset(self, call: str) -> None:
        if not self._started:
            raise ResetNeeded(f"call reset() before {call}()")

    def _restart(self, matches: Ints, seeds: Sequence[int | None] = ()) -> None:
        """Reset matches. One without a seed takes the seed that follows from its last one."""
        if self._started:
            chosen = derive_seeds(self.game.seeds[matches], "next episode")
        else:
            chosen = fresh_seeds(len(matches))
        for index, seed in enumerate(seeds):
            if seed is not None:
                chosen[index] = _game_seed(seed)
        self.task.reset(np.asarray(matches, dtype=np.int64), chosen)
        self._started = True

    def _render_match(self, match: int) -> Any:
        if self.render_mode is None:
            return None
        self._require_reset("render")
        if self.render_mode == "ansi":
            return self.task.as_text(match)
        if self._renderer is None:
            from danmaku_env.display.env_renderer import EnvRenderer

            self._renderer = EnvRenderer(self.render_mode, self.metadata["render_fps"])
        return self._renderer.render(self.task.lineup, match)

    def _close_renderer(self) -> None:
        if self._renderer is not None:
            self._renderer.close()
            self._renderer = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_renderer": None}
