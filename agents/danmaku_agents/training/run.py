"""A training run: updates, validations and checkpoints until the budget is spent."""

import dataclasses
import functools
import time
from collections.abc import Callable

import numpy as np
from stable_baselines3.common.logger import configure

from danmaku_agents.loading.registry import controller
from danmaku_agents.loading.sources import policy_of_agent
from danmaku_agents.policies.file import read_policy
from danmaku_agents.policies.loading import player_of
from danmaku_agents.training.curve import draw_curve
from danmaku_agents.training.envs import TrainingEnv
from danmaku_agents.training.imitation import Imitation
from danmaku_agents.training.learner import Learner
from danmaku_agents.training.origin import (
    check_unchanged,
    inheritance,
    input_digests,
    origin_of,
    script_digests,
)
from danmaku_agents.training.run_folder import Progress, RunFolder
from danmaku_agents.training.self_play import PastSelves
from danmaku_agents.training.settings import Settings
from danmaku_agents.training.validation import Validation
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.files import writing

_CHECKPOINT_SECONDS = 20.0
_LOG_SECONDS = 2.0
_PAST_SELVES = 20  # added to the pool over a run
_MAX_VALIDATION_SHARE = 0.08  # of a budget in minutes; past it, only the last validation is played


class Run:
    """Making one checks all that can be checked, and writes nothing."""

    def __init__(self, settings: Settings, folder: RunFolder, resume: bool) -> None:
        self._began = time.perf_counter()
        self.settings = settings
        self.folder = folder
        self.notes: list[str] = []  # for the user
        self.validation = Validation(settings)
        self._baselines = {name: controller(name, settings.env) for name in settings.param["baselines"]}
        for agent in (controller(settings.imitate or "idle", settings.env), *self._baselines.values()):
            self.validation.rehearse(agent)
        self._pool = None
        if settings.self_play:
            self._pool = PastSelves(
                settings.obs_type, settings.frame_skip, settings.seed, settings.frame_stack
            )
        self.learner = Learner(settings, TrainingEnv(settings, self._pool))
        self._imitation = None if settings.imitate is None else Imitation(self.learner, settings.imitate)
        self._step_budget = self._budget_in_steps()
        self._resumed = resume and any(
            file.exists() for file in (folder.checkpoint, folder.latest, folder.best)
        )
        self.progress = self._restore() if self._resumed else self._begin()
        inputs = input_digests(settings)
        if resume:
            check_unchanged(folder.stored_progress().inputs, inputs)
        self.progress.inputs = inputs
        self._began -= self.progress.seconds
        self.learner.env.seconds = self.progress.env_seconds
        self._saved_at = self._logged_at = self.progress.seconds
        self._last_validation_seconds = 0.0  # kept free at the end of a budget in minutes
        if self._resumed and self._pool is not None:
            for file in sorted(folder.pool.glob("[0-9]*.safetensors")):
                self._pool.add(read_policy(file))

    def _budget_in_steps(self) -> int:
        """A budget in frames is a limit, so it is rounded down to whole updates."""
        settings, size = self.settings, self.learner.steps_per_update
        if settings.frames is None:
            return settings.steps or 1
        if settings.frames < size * settings.frame_skip:
            raise DanmakuError(f"frames must be at least the {size * settings.frame_skip:,} of one update")
        return settings.frames // (size * settings.frame_skip) * size

    def _begin(self) -> Progress:
        name = self.settings.start_from
        if name is None:
            return Progress()
        controller(name, self.settings.env)  # names what is wrong with an AGENT
        parent = policy_of_agent(name)
        if parent is None:
            raise DanmakuError(f"--start-from needs a run folder or a policy file; try --imitate {name}")
        self.learner.take_weights(name, parent)
        return Progress(inherited=inheritance(parent))

    def _restore(self) -> Progress:
        """Without its checkpoint, a run goes on from its latest policy, with a new optimiser."""
        folder = self.folder
        if folder.checkpoint.exists():
            progress = Progress(**self.learner.restore(folder.checkpoint))
        elif folder.latest.exists():
            progress = folder.stored_progress()
            self.learner.take_weights(str(folder.latest), read_policy(folder.latest))
            self.learner.go_on_at(progress.steps)
            self.notes.append(f"{folder.checkpoint} is missing; going on from {folder.latest.name}.")
        else:
            raise DanmakuError(
                f"{folder.path} has neither {folder.checkpoint.name} nor {folder.latest.name}; "
                f"begin a new run with --start-from {folder.best}"
            )
        if not folder.best.exists():
            progress.lost_validations = len(progress.validations)
        if not progress.inputs and input_digests(self.settings):
            self.notes.append("This run is too old to tell whether the files that it reads have changed.")
        return progress

    @property
    def spent(self) -> float:
        """The share of the budget, from 0 to 1."""
        if self.settings.minutes is None:
            return min(self.progress.steps / self._step_budget, 1.0)
        return min(
            (self.progress.seconds + self._last_validation_seconds) / (60 * self.settings.minutes), 1.0
        )

    def train(self, go_on: Callable[[], bool]) -> None:
        """`go_on` is asked after every update. If it says no, the run stops at a checkpoint."""
        if not self._resumed:
            self.folder.clear()
        self.progress.finished = False
        self.folder.write_record(self.settings, self.progress)
        with writing(self.folder.logs):
            logger = configure(str(self.folder.logs), ["tensorboard"])
        self.learner.model.set_logger(logger)
        try:
            self._score_baselines()
            while not self.progress.finished:
                self._advance()
                if not go_on():
                    break
            self._checkpoint()
        finally:
            self.learner.env.close()
            with writing(self.folder.logs):
                logger.close()

    def _advance(self) -> None:
        spent = self.spent
        if self._pool is not None and len(self._pool) <= spent * _PAST_SELVES:
            self._add_past_self(self._pool)
        if self._imitation is not None and spent < self.settings.param["imitation_share"]:
            self._imitation.update(spent)
        else:
            self.learner.update(spent)
        self._tally()
        self.progress.finished = self.spent >= 1
        if self.progress.finished or self._validation_is_due(spent):
            self._validate()
        elif self.progress.seconds - self._saved_at > _CHECKPOINT_SECONDS:
            self._checkpoint()
        if self.progress.seconds - self._logged_at > _LOG_SECONDS:
            self._log()

    def _tally(self) -> None:
        self.progress.steps = self.learner.steps
        self.progress.seconds = time.perf_counter() - self._began
        self.progress.env_seconds = self.learner.env.seconds

    def _validation_is_due(self, spent_before: float) -> bool:
        count, progress = self.settings.param["validations"], self.progress
        if int(self.spent * count) == int(spent_before * count):
            return False
        affordable = progress.validation_seconds < _MAX_VALIDATION_SHARE * progress.seconds
        return self.settings.minutes is None or affordable or not progress.validations

    def _score_baselines(self) -> None:
        began = time.perf_counter()
        for name, agent in self._baselines.items():
            if name not in self.progress.baselines:
                self.progress.baselines[name] = self.validation.score(agent)
        self.progress.validation_seconds += time.perf_counter() - began
        self._tally()

    def _validate(self) -> None:
        began, progress = time.perf_counter(), self.progress
        policy = self.learner.policy(self._origin())
        score = self.validation.score(functools.partial(player_of, policy))
        progress.validations.append({"steps": progress.steps, "seconds": progress.seconds, "score": score})
        check_unchanged(progress.inputs, script_digests(self.settings))
        if progress.best is progress.validations[-1]:
            policy.write(self.folder.best)
        self.learner.model.logger.record("validation/score", score)
        self._log()
        title = f"{self.settings.algorithm.upper()} on {self.settings.env}, {self.settings.obs_type}"
        draw_curve(self.folder.curve, progress, title, self.validation.measure)
        self._last_validation_seconds = time.perf_counter() - began
        progress.validation_seconds += self._last_validation_seconds
        self._checkpoint()

    def _checkpoint(self) -> None:
        check_unchanged(self.progress.inputs, script_digests(self.settings))
        self._tally()
        self.learner.save(self.folder.checkpoint, dataclasses.asdict(self.progress))
        self.learner.policy(self._origin()).write(self.folder.latest)
        self.folder.write_record(self.settings, self.progress)
        self._saved_at = self.progress.seconds

    def _origin(self) -> dict[str, object]:
        progress = self.progress
        return origin_of(self.settings, progress.steps, progress.seconds, progress.inherited)

    def _add_past_self(self, pool: PastSelves) -> None:
        policy = self.learner.policy()
        policy.write(self.folder.pool / f"{len(pool):03}.safetensors")
        pool.add(policy)

    def _log(self) -> None:
        model, progress = self.learner.model, self.progress
        if episodes := self.learner.env.recent_episodes:
            for name, key in (("ep_rew_mean", "r"), ("ep_len_mean", "l")):
                model.logger.record(f"rollout/{name}", np.mean([each[key] for each in episodes]))
        model.logger.record("time/fps", progress.steps / progress.seconds)
        with writing(self.folder.logs):
            model.logger.dump(progress.steps)
        self._logged_at = progress.seconds
