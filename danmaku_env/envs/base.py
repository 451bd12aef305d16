"""The one way in which every env form resets, steps, copies and shows its matches."""

import copy
import dataclasses
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector.utils import CloudpickleWrapper

from danmaku_env.core.arrays import Array, Ints, Observation
from danmaku_env.core.errors import DanmakuError, check_integer, check_name
from danmaku_env.core.game import Game, Indices, check_indices
from danmaku_env.core.own_functions import function_name
from danmaku_env.core.stacking import FrameStack
from danmaku_env.core.streams import MAX_SEED, derive_seeds, fresh_seeds
from danmaku_env.core.task import map_observation, put_rows
from danmaku_env.envs.infos import Infos
from danmaku_env.envs.keywords import Keywords
from danmaku_env.envs.opponent_pool import copy_seatings, restore_seating
from danmaku_env.envs.snapshot import EnvSnapshot
from danmaku_env.envs.usage import note_of, noted
from danmaku_env.games import GameDescription

if TYPE_CHECKING:
    from danmaku_env.display.env_renderer import EnvRenderer


def check_seed(seed: object) -> int:
    return check_integer("a seed", seed, 0, 2**64 - 1)


def _game_seed(seed: object) -> int:
    """Games take 63 bits, but Minari, for one, draws its seeds from 64."""
    checked = check_seed(seed)
    return checked if checked <= MAX_SEED else int(derive_seeds(np.array([checked]), "long seed")[0])


class TaskEnv:
    """A batch of envs over one Task. An env is a learner's seat in a match, so self-play has two to a match.

    Each keyword is an attribute, with the first env's value, and those of a curriculum can be set.
    """

    metadata: dict[str, Any]
    frame_skip: int
    frame_stack: int
    _started = False
    _renderer: "EnvRenderer | None" = None

    def _adopt(
        self, game: GameDescription, num_envs: int, render_mode: str | None, keywords: Mapping[str, Any]
    ) -> None:
        self.description = game
        self.keywords = Keywords(game, num_envs, keywords)
        self.task = task = self.keywords.task
        self.render_mode = render_mode and check_name("render_mode", render_mode, task.render_modes)
        steps_per_second = task.game.frames_per_second / task.frame_skip
        self.metadata = {
            **self.metadata,
            "render_modes": list(task.render_modes),
            "render_fps": int(steps_per_second) if steps_per_second % 1 == 0 else steps_per_second,
        }
        self._envs = np.arange(num_envs)
        self._matches = np.arange(task.game.num_matches)
        # The seed of the last episode that each match began by itself, from which its next one is derived.
        self._own_seeds = np.zeros_like(self._matches)
        # By name, the arrays in which an env form keeps something for each match. Clones take them along.
        self.carried: dict[str, Array] = {"own_seeds": self._own_seeds}
        # What a snapshot knows its place by. Separate envs all have the index 0, so each draws a number.
        self._places = self._matches if len(self._matches) > 1 else fresh_seeds(1)
        self._stack = FrameStack(task.frame_stack, num_envs) if task.frame_stack > 1 else None
        shown = function_name(task.obs_type) if callable(task.obs_type) else task.obs_type
        self._layout = (shown, task.own_form, task.frame_stack, task.learners)
        self.note = note_of(task, keywords.get("reward"))
        vars(self).update({name: self.keywords.get(name, 0) for name in self.keywords.values})
        self._bind()

    def _bind(self) -> None:
        """Make all that points into the task's arrays, which a copy or a pickle would part from them."""
        self.infos = Infos(self.task)

    @property
    def game(self) -> Game:
        """The matches themselves, for views, seeds and statistics."""
        return self.task.game

    @property
    def own_observation(self) -> CloudpickleWrapper:
        """`obs_type` in a form that can leave a worker process, even if it is a lambda."""
        return CloudpickleWrapper(cast(Any, self.task.obs_type))

    def __setattr__(self, name: str, value: Any) -> None:
        if name in vars(self).get("keywords", ()):
            self.set_keyword(name, [value] * len(self._envs), self._envs.tolist())
        else:
            super().__setattr__(name, value)

    def set_keyword(self, name: str, values: Sequence[Any], envs: Sequence[int]) -> None:
        self.keywords.set(name, values, envs)
        vars(self)[name] = self.keywords.get(name, 0)
        if name == "levels":
            self.note["levels"]["chosen"] = True
        self._bind()

    def _reset(self, matches: Ints, seeds: Sequence[int | None], levels: list[Any] | None = None) -> Any:
        """Reset these matches, each with its seed and level, and give the whole batch's observations."""
        chosen = self._next_seeds(matches) if self._started else fresh_seeds(len(matches))
        for index, seed in enumerate(seeds):
            if seed is not None:
                chosen[index] = _game_seed(seed)
        if levels is not None:
            self.game.choose_levels(matches, levels)
        others = None if len(matches) == len(self._matches) else self._observe()
        observations = self._restart(matches, chosen, others)
        self._started = True
        return observations

    def _next_seeds(self, matches: Ints) -> Ints:
        return derive_seeds(self._own_seeds[matches], "next episode")

    def _restart(self, matches: Ints, seeds: Ints, out: Observation | None) -> Any:
        """Their first observations go into `out`, which may be None if they are the whole batch."""
        observations = self.task.reset(matches, seeds, out if self._stack is None else None)
        self._begin_episodes(matches, seeds, observations)
        if self._stack is None:
            return observations
        if out is None:
            return self._stack.read(self._envs)
        envs = self.task.rows_in(matches)
        put_rows(out, envs, self._stack.read(envs))
        return out

    def _step(self, restart: tuple[Ints, Ints] | None = None, out: Observation | None = None) -> Any:
        """Play the task's codes, except that the matches of `restart` start anew with its seeds."""
        observations = self.task.step(restart, out)
        if restart is not None:
            self._begin_episodes(*restart, observations)
        stack = self._stack
        return observations if stack is None else stack.push_all(observations)

    def _begin_episodes(self, matches: Ints, seeds: Ints, observations: Observation) -> None:
        self._own_seeds[matches] = seeds
        if self._stack is not None:
            envs = self.task.rows_in(matches)
            self._stack.write(envs, map_observation(lambda part: part[envs, None], observations))

    def action_masks(self) -> Any:
        """A row for each env, in sb3-contrib's form: the choices of each part of an action, end to end."""
        self._require_reset("action_masks")
        self.note["masked"] = True
        action_type = self.task.action_type
        if action_type.name != "attacks":
            return np.ones((len(self._envs), sum(action_type.table.shape)), dtype=bool)
        return self.task.by_row(lambda view: view.action_masks())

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
        return dataclasses.replace(snapshot, seatings=copy_seatings(self.task.lineup))

    def restore(self, snapshot: EnvSnapshot, indices: Indices = None) -> Any:
        """Put a snapshot into these matches, or into all of them, and give the observation.

        It may come from any env that was made with the same keywords.
        """
        if not isinstance(snapshot, EnvSnapshot):
            raise DanmakuError(
                f"restore() needs a snapshot from an env's snapshot(), not {type(snapshot).__name__}"
            )
        if self._stack is not None and snapshot.layout != self._layout:
            raise DanmakuError("this snapshot is of an env with another form, frame_stack or obs_type")
        if indices is not None:
            self._require_reset("restore")
        self.game.restore(snapshot.game, indices)
        if not self._started:
            self._own_seeds[:] = fresh_seeds(len(self._matches))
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

    def _snapshot_of(self, game: Any, matches: Ints) -> EnvSnapshot:
        stacks = None
        if self._stack is not None:
            by_match = (len(matches), self.task.learners)
            stacks = map_observation(
                lambda part: part.reshape(*by_match, *part.shape[1:]),
                self._stack.read(self.task.rows_in(matches)),
            )
        carried = {name: values[matches] for name, values in self.carried.items()}
        return EnvSnapshot(game, self._layout, stacks, self._places[matches], carried)

    def _take_over(self, snapshot: EnvSnapshot, matches: Ints) -> None:
        """Restore what a snapshot holds besides the game."""
        own_seeds = self._own_seeds[matches]
        for name, values in self.carried.items():
            saved = snapshot.carried.get(name)
            values[matches] = saved if saved is not None and saved.shape[1:] == values.shape[1:] else 0
        # Only an episode that comes back to its own place decides the seeds after it.
        is_back = snapshot.origins == self._places[matches]
        self._own_seeds[matches] = np.where(is_back, self._own_seeds[matches], own_seeds)
        if self._stack is not None:
            stacks = map_observation(
                lambda part: np.broadcast_to(part, (len(matches), *part.shape[1:])).reshape(
                    -1, *part.shape[2:]
                ),
                snapshot.stacks,
            )
            self._stack.write(self.task.rows_in(matches), stacks)
        lineup = self.task.lineup
        if snapshot.seatings and len(snapshot) == len(matches) and np.array_equal(matches, self._matches):
            for seat, seating in snapshot.seatings.items():
                restore_seating(lineup, seat, seating)
        elif any(each is not None for each in lineup.controllers):
            lineup.reset_controllers(matches, self.game.seeds[matches])

    def _new_spaces(self) -> tuple[spaces.Space[Any], spaces.Space[Any]]:
        """Of one env's observations and actions."""
        own = copy.deepcopy(self.task.observation_space), self.task.action_type.space()
        return noted(own[0], self.note), noted(own[1], self.note)

    def render(self) -> Any:
        return self._render_match(0)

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

    def close(self) -> None:
        if self._renderer is not None:
            self._renderer.close()
            self._renderer = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_renderer": None, "infos": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._bind()
