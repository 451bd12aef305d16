"""The native Gymnasium vector env, which steps the whole batch in one call."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from danmaku_env.core.arrays import Array, Bools, Ints, Observation
from danmaku_env.core.errors import DanmakuError, check_integer, check_name
from danmaku_env.core.game import Outcome
from danmaku_env.core.task import check_mapping, pick
from danmaku_env.envs.base import TaskEnv, check_seed
from danmaku_env.envs.snapshot import EnvSnapshot
from danmaku_env.envs.sub_envs import SubEnvs
from danmaku_env.games import describe_stored, env_id

# By outcome, whether an episode is terminated, truncated, and either.
_ENDINGS = np.array(
    [
        [outcome not in (Outcome.PLAYING, Outcome.TIMEOUT) for outcome in Outcome],
        [outcome == Outcome.TIMEOUT for outcome in Outcome],
        [outcome != Outcome.PLAYING for outcome in Outcome],
    ]
)

# Observations, rewards, terminations and truncations.
Step: TypeAlias = tuple[Any, Array, Bools, Bools]


class DanmakuVectorEnv(TaskEnv, VectorEnv[Any, Any, Any]):
    def __init__(
        self,
        game: str,
        num_envs: int = 1,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        disable_env_checker: bool | None = None,  # a vector env has no checker
        version: int = 0,
        **keywords: Any,
    ) -> None:
        self._adopt(describe_stored(env_id(game, version)), num_envs, render_mode, keywords)
        if not isinstance(autoreset_mode, AutoresetMode):
            names = [mode.value for mode in AutoresetMode]
            autoreset_mode = AutoresetMode(check_name("autoreset_mode", autoreset_mode, names))
        self.autoreset_mode = self.metadata["autoreset_mode"] = autoreset_mode
        self.num_envs = len(self._envs)
        self.single_observation_space, self.single_action_space = self._new_spaces()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.max_episode_steps = None
        if max_episode_steps not in (None, -1):
            self.max_episode_steps = check_integer("max_episode_steps", max_episode_steps, 1, 2**40)
        self.carried["ended"] = np.zeros(len(self._matches), dtype=bool)
        self._unreturned: Step | None = None  # a step whose same-step reset failed
        self.sub_envs = SubEnvs(self, self.keywords.given, self.max_episode_steps)

    @property
    def np_random_seed(self) -> Any:
        """For each env, the seed that it was last given, or else the one that its first reset drew."""
        return self.get_attr("np_random_seed")

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        given = check_mapping("options", options)
        for option in given:
            check_name("reset option", option, ["reset_mask", "level"])
        mask = self._reset_mask(given.get("reset_mask"))
        seeds, levels = self._seed_list(seed), self._for_each_env("levels", given.get("level"))
        learners = self.task.learners
        firsts = (np.flatnonzero(mask[::learners]) * learners).tolist()  # each match's first env
        observations = self._reset(
            np.array(firsts, dtype=np.int64) // learners,
            [
                next((each for each in seeds[env : env + learners] if each is not None), None)
                for env in firsts
            ],
            [levels[env] for env in firsts] if "level" in given else None,
        )
        self.carried["ended"][mask[::learners]] = False
        self._unreturned = None
        self.sub_envs.note_seeds(mask, seeds)
        if mask[0] and (seeds[0] is not None or self._np_random is None):
            [self._np_random] = self.sub_envs.get("np_random", [0])
        if self.render_mode == "human":
            self.render()
        return observations, self.infos.as_arrays(mask)

    def step(self, actions: Any) -> tuple[Any, Array, Bools, Bools, dict[str, Any]]:
        step = self.play(actions)
        if self.autoreset_mode is AutoresetMode.SAME_STEP and self.carried["ended"].any():
            info = self._restart_with_finals(step)
        else:
            info = self.infos.as_arrays()
        if self.render_mode == "human":
            self.render()
        return *step, info

    def play(self, actions: Any) -> Step:
        """All of a step but its info and a same-step reset."""
        self._require_reset("step")
        codes = self.task.action_type.codes(actions, (self.num_envs,))
        if self._unreturned is not None:
            return self._unreturned
        ended = self.carried["ended"]
        due = ended.nonzero()[0]
        if len(due) and self.autoreset_mode is AutoresetMode.DISABLED:
            env = self.task.rows_in(due)[0]
            raise DanmakuError(f"env {env} has ended; reset it with options={{'reset_mask': mask}} first")
        self.task.codes[:] = codes
        observations = self._step((due, self._next_seeds(due)) if len(due) else None)
        reports = self.task.reports
        terminated, truncated, either = _ENDINGS.take(reports["outcome"], axis=1)
        if self.max_episode_steps is not None:
            truncated |= reports["frames"] > (self.max_episode_steps - 1) * self.frame_skip
            either |= truncated
        ended[:] = either[:: self.task.learners]
        return observations, reports["reward"].copy(), terminated, truncated

    def restart_ended(self, step: Step) -> list[Observation]:
        """Reset the envs that ended in this step, within its observations, and give the last one of each.

        If that fails, as a user's `levels` may, the next `play` gives this step again, so that none is lost.
        """
        matches = self.carried["ended"].nonzero()[0]
        last = [pick(step[0], env) for env in self.task.rows_in(matches).tolist()]
        self._unreturned = step
        try:
            self._restart(matches, self._next_seeds(matches), step[0])
        except DanmakuError as error:
            error.add_note(
                "The actions were played. The next step() takes no new ones, and gives their results."
            )
            raise
        self._unreturned = None
        self.carried["ended"][matches] = False
        return last

    def render(self) -> Any:
        """A picture per env; in `human` mode the window shows the first env."""
        if self.render_mode in (None, "human"):
            return self._render_match(0)
        return self.call("render")

    def render_env(self, env: int) -> Any:
        return None if self.render_mode == "human" and env else self._render_match(env // self.task.learners)

    def call(self, name: str, *arguments: Any, **keywords: Any) -> tuple[Any, ...]:
        return tuple(self.sub_envs.call(name, range(self.num_envs), *arguments, **keywords))

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """A list or a tuple has a value for each env."""
        values = values if isinstance(values, list | tuple) else [values] * self.num_envs
        self.sub_envs.set(name, self._for_each_env("values", values), range(self.num_envs))

    def get_wrapper_attr(self, name: str) -> Any:
        return getattr(self, name)

    def close(self, **keywords: Any) -> None:
        super().close()
        self.closed = True

    def _take_over(self, snapshot: EnvSnapshot, matches: Ints) -> None:
        super()._take_over(snapshot, matches)
        self._unreturned = None
        if "ended" not in snapshot.carried:
            self.carried["ended"] |= ~self.game.playing

    def _restart_with_finals(self, step: Step) -> dict[str, Any]:
        ended = step[2] | step[3]
        final_info = self.infos.as_arrays(ended)
        final_observations = np.full(self.num_envs, None, dtype=object)
        for env, observation in zip(ended.nonzero()[0], self.restart_ended(step), strict=True):
            final_observations[env] = observation
        return self.infos.as_arrays() | {
            "final_obs": final_observations,
            "_final_obs": ended.copy(),
            "final_info": final_info,
            "_final_info": ended,
        }

    def _reset_mask(self, given: Any) -> Bools:
        mask = np.ones(self.num_envs, dtype=bool) if given is None else np.asarray(given)
        if mask.shape != (self.num_envs,) or mask.dtype != bool:
            raise DanmakuError(f"reset_mask must be a bool array of shape ({self.num_envs},)")
        if not self._started and not mask.all():
            raise DanmakuError("the first reset must cover every env")
        if self.task.learners == 2 and (mask[::2] != mask[1::2]).any():
            raise DanmakuError("envs 2m and 2m + 1 share a match, so they are reset together")
        return mask

    def _seed_list(self, seed: int | Sequence[int | None] | None) -> Sequence[int | None]:
        if seed is None or isinstance(seed, Sequence | np.ndarray):
            return [None if each is None else check_seed(each) for each in self._for_each_env("seeds", seed)]
        return range(check_seed(seed), check_seed(seed) + self.num_envs)

    def _for_each_env(self, what: str, values: Any) -> list[Any]:
        """A list has a value for each env, and anything else stands for all."""
        if not isinstance(values, list | tuple | range | np.ndarray) or getattr(values, "ndim", 1) == 0:
            return [values] * self.num_envs
        if len(values) != self.num_envs:
            raise DanmakuError(f"{self.num_envs} envs need {self.num_envs} {what}, not {len(values)}")
        return list(values)
