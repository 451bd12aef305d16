"""The one way in which every env form resets, steps, copies and shows its matches."""

import copy
import dataclasses
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded

from danmaku_env.core.arrays import Array, Ints, Observation
from danmaku_env.core.errors import DanmakuError, check_integer, check_name
from danmaku_env.core.game import Game, Indices, check_indices
from danmaku_env.core.stacking import FrameStack
from danmaku_env.core.streams import MAX_SEED, derive_seeds, fresh_seeds
from danmaku_env.core.task import map_observation, put_rows, rows_of
from danmaku_env.envs.infos import Infos
from danmaku_env.envs.keywords import keyword_values, make_env_task
from danmaku_env.envs.snapshot import EnvSnapshot
from danmaku_env.envs.usage import Usage
from danmaku_env.games import GameDescription

if TYPE_CHECKING:
    from danmaku_env.display.env_renderer import EnvRenderer


def check_seed(seed: object) -> int:
    return check_integer("a seed", seed, 0, 2**64 - 1)


def next_seeds(seeds: Ints) -> Ints:
    return derive_seeds(seeds, "next episode")


def _game_seed(seed: object) -> int:
    """Games take 63 bits, but Minari, for one, draws its seeds from 64."""
    checked = check_seed(seed)
    return checked if checked <= MAX_SEED else int(derive_seeds(np.array([checked]), "long seed")[0])


class TaskEnv:
    """A batch of envs over one Task. An env is a learner's seat in a match, so self-play has two to a match.

    Each keyword can be read as an attribute, and none can be set.
    """

    metadata: dict[str, Any]
    _keywords: Mapping[str, Any] = {}
    _started = False
    _renderer: "EnvRenderer | None" = None

    def _adopt(
        self, game: GameDescription, num_envs: int, render_mode: str | None, keywords: Mapping[str, Any]
    ) -> None:
        self.description = game
        self.task = task = make_env_task(game, num_envs, keywords)
        self.render_mode = render_mode and check_name("render_mode", render_mode, task.render_modes)
        steps_per_second = task.game.frames_per_second / task.frame_skip
        self.metadata = {
            **self.metadata,
            "render_modes": list(task.render_modes),
            "render_fps": int(steps_per_second) if steps_per_second % 1 == 0 else steps_per_second,
        }
        self.infos = Infos(task)
        # By name, the arrays in which an env form keeps something for each match. Clones take them along.
        self.carried: dict[str, Array] = {}
        self._envs = np.arange(num_envs)
        self._matches = np.arange(task.game.num_matches)
        self._stack = FrameStack(task.frame_stack) if task.frame_stack > 1 else None
        self._own_reward = keywords.get("reward")
        self._keywords = keyword_values(game, task) | dict(keywords)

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

    if not TYPE_CHECKING:  # which would take any misspelt attribute for a keyword

        def __getattr__(self, name):
            if name not in self._keywords:
                raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
            value = self._keywords[name]
            return copy.copy(value) if isinstance(value, dict | list) else value

        def __setattr__(self, name, value):
            if name in self._keywords:
                raise fixed_error(name)
            super().__setattr__(name, value)

    def envs_of(self, matches: Ints) -> Ints:
        learners = self.task.learners
        return matches if learners == 1 else self._envs.reshape(-1, learners)[matches].reshape(-1)

    def _reset(self, matches: Ints, seeds: Sequence[int | None], levels: list[Any] | None = None) -> Any:
        """Reset these matches, each with its seed and level, and give the whole batch's observations."""
        chosen = next_seeds(self.game.seeds[matches]) if self._started else fresh_seeds(len(matches))
        for index, seed in enumerate(seeds):
            if seed is not None:
                chosen[index] = _game_seed(seed)
        if levels is not None:
            self.game.choose_levels(matches, levels)
            self.usage.note_levels(levels)
        others = None if len(matches) == len(self._matches) else self._observe()
        observations = self._restart(matches, chosen, others)
        self._started = True
        return observations

    def _restart(self, matches: Ints, seeds: Ints, out: Observation | None) -> Any:
        """Their first observations go into `out`, which may be None if they are the whole batch."""
        if self._stack is None:
            return self.task.reset(matches, seeds, out)
        envs = self.envs_of(matches)
        first = rows_of(self.task.reset(matches, seeds), envs)
        self._stack.reset(envs)
        self._stack.push(envs, first)
        if out is None:
            return self._stack.read(self._envs)
        put_rows(out, envs, self._stack.read(envs))
        return out

    def _step(self, codes: Ints, restart: tuple[Ints, Ints] | None = None) -> Any:
        """Play a code in every env, except that the matches of `restart` start anew with its seeds."""
        observations = self.task.step(codes, restart)
        self.usage.count_step()
        if self._stack is None:
            return observations
        if restart is not None:
            self._stack.reset(self.envs_of(restart[0]))
        self._stack.push(self._envs, observations)
        return self._stack.read(self._envs)

    def _observe(self) -> Any:
        return self.task.observe() if self._stack is None else self._stack.read(self._envs)

    def _require_reset(self, call: str) -> None:
        if not self._started:
            raise ResetNeeded(f"call reset() before {call}()")

    def snapshot(self, indices: Indices = None) -> EnvSnapshot:
        """All that these matches, or all of them, need to go on from this moment."""
        self._require_reset("snapshot")
        matches = self._matches_at(indices)
        snapshot = self._snapshot_of(self.game.snapshot(matches), matches)
        if not np.array_equal(matches, self._matches):
            return snapshot
        return dataclasses.replace(snapshot, controllers=self.task.lineup.copy_controllers())

    def restore(self, snapshot: EnvSnapshot, indices: Indices = None) -> Any:
        """Put a snapshot into these matches, or into all of them, and give the observation.

        It may come from any env that was made with the same keywords.
        """
        if not isinstance(snapshot, EnvSnapshot):
            raise DanmakuError(
                f"restore() needs a snapshot from an env's snapshot(), not {type(snapshot).__name__}"
            )
        if self._stack is not None and snapshot.layout != self._layout():
            raise DanmakuError("this snapshot is of an env with another form, frame_stack or obs_type")
        if indices is not None:
            self._require_reset("restore")
        self.game.restore(snapshot.game, indices)
        self._take_over(snapshot, self._matches_at(indices))
        self._started = True
        return self._observe()

    def clone(self, sources: Indices, targets: Indices) -> None:
        """Make each target match what its source is now. One source may stand for all."""
        self._require_reset("clone")
        sources = check_indices("sources", sources, len(self._matches))
        targets = check_indices("targets", targets, len(self._matches))
        self.game.clone(sources, targets)
        self._take_over(self._snapshot_of(None, sources), targets)

    def _matches_at(self, indices: Indices) -> Ints:
        return check_indices("indices", indices, len(self._matches))

    def _layout(self) -> tuple[str, int, int]:
        return self.task.obs_type, self.frame_stack, self.task.learners

    def _snapshot_of(self, game: Any, matches: Ints) -> EnvSnapshot:
        stacks = None
        if self._stack is not None:
            by_match = (len(matches), self.task.learners)
            stacks = map_observation(
                lambda part: part.reshape(*by_match, *part.shape[1:]), self._stack.read(self.envs_of(matches))
            )
        carried = {name: values[matches] for name, values in self.carried.items()}
        return EnvSnapshot(game, self._layout(), stacks, carried)

    def _take_over(self, snapshot: EnvSnapshot, matches: Ints) -> None:
        """Restore what a snapshot holds besides the game."""
        for name, values in self.carried.items():
            saved = snapshot.carried.get(name)
            values[matches] = saved if saved is not None and saved.shape[1:] == values.shape[1:] else 0
        if self._stack is not None:
            stacks = map_observation(
                lambda part: np.broadcast_to(part, (len(matches), *part.shape[1:])).reshape(
                    -1, *part.shape[2:]
                ),
                snapshot.stacks,
            )
            self._stack.write(self.envs_of(matches), stacks)
        lineup, saved_controllers = self.task.lineup, snapshot.controllers
        if (
            saved_controllers is not None
            and len(snapshot) == len(self._matches)
            and np.array_equal(matches, self._matches)
            and all(
                saved is None or type(saved) is type(own)
                for saved, own in zip(saved_controllers, lineup.controllers, strict=True)
            )
        ):
            lineup.restore_controllers(saved_controllers)
        elif any(each is not None for each in lineup.controllers):
            lineup.reset_controllers(matches, self.game.seeds[matches])

    def _new_action_space(self) -> spaces.Space[Any]:
        space = self.task.action_type.space()
        self.usage = Usage(space, self.task, self._own_reward)
        return space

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


def fixed_error(name: str) -> DanmakuError:
    return DanmakuError(f"{name} is fixed when the env is made; make another env to change it")
