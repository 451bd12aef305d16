"""The Gymnasium wrapper that records episodes."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, SupportsFloat

import gymnasium

from danmaku_env.core.errors import DanmakuError
from danmaku_env.envs.single import DanmakuEnv
from danmaku_env.recording.format import SUFFIX, numbered
from danmaku_env.recording.recorder import Recorder, player_names


class RecordEpisodes(gymnasium.Wrapper[Any, Any, Any, Any], gymnasium.utils.RecordConstructorArgs):
    """Saves episodes of a single env as `folder/episode-N.dmk`, skipped frames included.

    `episode_trigger(N)` chooses which, counting from 0; the default is all. A name that is taken gets a
    further number, and `paths` lists what was saved. An episode cut off by `reset`, `close` or `restore`
    is saved as far as it went.
    """

    def __init__(
        self,
        env: gymnasium.Env[Any, Any],
        folder: str | os.PathLike[str],
        episode_trigger: Callable[[int], bool] | None = None,
    ) -> None:
        gymnasium.utils.RecordConstructorArgs.__init__(self, folder=folder, episode_trigger=episode_trigger)
        if not isinstance(env.unwrapped, DanmakuEnv):
            raise DanmakuError(f"RecordEpisodes wraps one danmaku env, not {type(env.unwrapped).__name__}")
        gymnasium.Wrapper.__init__(self, env)
        self.paths: list[Path] = []
        self._task = env.unwrapped.task
        self._folder = Path(folder)
        self._folder.mkdir(parents=True, exist_ok=True)
        self._trigger = episode_trigger
        self._episode = -1
        self._recorder: Recorder | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        self._finish()
        result = self.env.reset(seed=seed, options=options)
        self._episode += 1
        if self._trigger is None or self._trigger(self._episode):
            lineup = self._task.lineup
            self._recorder = Recorder(lineup, players=player_names(lineup, "learner"))
            self._task.on_frame = self._recorder.capture
        return result

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, dict[str, Any]]:
        if self._recorder is not None and not self._recorder.is_current:
            self._finish()
        observation, reward, terminated, truncated, info = self.env.step(action)
        if terminated or truncated:
            self._finish()
        return observation, reward, terminated, truncated, info

    def close(self) -> None:
        self._finish()
        super().close()

    def _finish(self) -> None:
        recorder, self._recorder, self._task.on_frame = self._recorder, None, None
        if recorder is not None and recorder.frames:
            path = self._claim_name()
            recorder.recording().save(path)
            self.paths.append(path)

    def _claim_name(self) -> Path:
        """Envs in other processes may share the folder, so a name is taken by creating its file."""
        names = numbered(self._folder / f"episode-{self._episode}{SUFFIX}")
        while True:
            path = next(names)
            try:
                path.touch(exist_ok=False)
            except FileExistsError:
                continue
            return path
