"""A training run: updates, validations and checkpoints until the budget is spent."""

import dataclasses
import functools
import time
from collections.abc import Callable
from typing import Any

from stable_baselines3.common.logger import Logger, configure

from danmaku_agents.loading.registry import controller
from danmaku_agents.loading.sources import policy_of_agent
from danmaku_agents.policies.file import PolicyFile, read_policy
from danmaku_agents.policies.loading import player_of
from danmaku_agents.policies.provenance import PENALTIES, Training, training_in
from danmaku_agents.training.curve import draw_curve
from danmaku_agents.training.learner import Learner, callback_list
from danmaku_agents.training.origin import (
    check_spared,
    check_unchanged,
    input_digests,
    own_training,
    script_digests,
    versions,
)
from danmaku_agents.training.run_folder import Progress, RunFolder, Validated
from danmaku_agents.training.settings import Settings
from danmaku_agents.training.validation import Validation
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.files import writing

_CHECKPOINT_SECONDS = 20.0
_LOG_SECONDS = 2.0
_ENDLESS = 10**15  # steps
_MAX_VALIDATION_SHARE = 0.08  # of a budget in minutes; past it, only the last validation is played


class Run:
    """Making one checks all that can be checked, and writes nothing."""

    def __init__(self, settings: Settings, folder: RunFolder, resume: bool, callback: Any = None) -> None:
        self._began = 0.0  # on the clock, less the seconds of earlier sessions
        self.settings = settings
        self.folder = folder
        self.notes: list[str] = []  # for the user
        if not resume:
            check_spared(settings, folder.files)
        self.validation = Validation(settings)
        self._baselines = {name: controller(name, settings.env) for name in settings.baselines}
        self._callback = callback_list(callback)
        self.learner = Learner(settings, step_infos=callback is not None)
        self._own_training = own_training(settings, self.learner.design)
        self._resumed = resume and any(
            file.exists() for file in (folder.checkpoint, folder.latest, folder.best)
        )
        self.progress = self._restore() if self._resumed else self._begin()
        self._step_budget = self._budget_in_steps()
        inputs = input_digests(settings)
        if resume:
            check_unchanged(folder.stored_progress().inputs, inputs)
        self.progress.inputs = inputs
        self.learner.env.seconds = self.progress.env_seconds
        self._saved_at = self._logged_at = self.progress.seconds
        self._last_validation_seconds = 0.0  # kept free at the end of a budget in minutes
        self._spent_before = 0.0  # as the update in hand began

    def _budget_in_steps(self) -> int:
        """A budget in frames is a limit, so it is rounded down to whole updates."""
        settings, size = self.settings, self.learner.steps_per_update
        if settings.frames is None:
            return settings.steps or 1
        if settings.frames < size * settings.frame_skip:
            raise DanmakuError(f"frames must be at least the {size * settings.frame_skip:,} of one update")
        limit = settings.frames // settings.frame_skip
        return limit - (limit - self.progress.steps) % size  # a callback may have cut an update short

    def _begin(self) -> Progress:
        name = self.settings.start_from
        if name is None:
            return Progress()
        controller(name, self.settings.env)  # names what is wrong with an AGENT
        parent = policy_of_agent(name)
        if parent is None:
            raise DanmakuError(f"--start-from needs a run folder or a policy file; try --imitate {name}")
        self.learner.take_weights(name, parent)
        return Progress(inherited=training_in(parent))

    def _restore(self) -> Progress:
        """Without its checkpoint, a run goes on from its latest policy, with a new optimiser."""
        folder = self.folder
        if folder.checkpoint.exists():
            progress = Progress.from_stored(folder.checkpoint, self.learner.restore(folder.checkpoint))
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
        # Earlier releases had priors and penalties, which the settings no longer show.
        if stated := next((file for file in (folder.latest, folder.best) if file.exists()), None):
            so_far = training_in(read_policy(stated))
            self._own_training = dataclasses.replace(
                self._own_training, prior=so_far.prior, shaping=so_far.shaping
            )
            if any(name in (so_far.shaping or "").split() for name in PENALTIES):
                self.notes.append(f"The penalties {', '.join(PENALTIES)} are retired; it goes on without.")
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
        for name, agent in self._baselines.items():
            if name not in self.progress.baselines:
                self.progress.baselines[name] = self.validation.score(agent)
        if self._resumed:
            self.validation.score(functools.partial(player_of, self._policy()), 1)  # compiles off the clock
        else:
            self._score_policy()  # which saves the first weights, before an earlier run's are removed
            self.folder.clear()
        self.progress.finished = False
        self.folder.write_record(self.settings, self.progress)
        with writing(self.folder.logs):
            logger = configure(str(self.folder.logs), ["tensorboard"])
        self.learner.model.set_logger(logger)
        logger.record("task", self.settings.task)
        self._began = time.perf_counter() - self.progress.seconds
        try:
            if not self._resumed:
                self._report_validation()
            steps = _ENDLESS if self.settings.minutes else max(self._step_budget - self.progress.steps, 1)
            self.learner.learn(steps, functools.partial(self._between_updates, go_on), self._callback)
            if self.learner.steps > self.progress.steps:  # learn() ended by itself, or a callback ended it
                self._conclude_update(is_last=True)
                go_on()
            self._checkpoint()
        finally:
            self.learner.env.close()
            self.learner.model.set_logger(Logger(None, []))
            with writing(self.folder.logs):
                logger.close()

    def _between_updates(self, go_on: Callable[[], bool]) -> float | None:
        if self.learner.steps > self.progress.steps:
            self._conclude_update()
            if not go_on() or self.progress.finished:
                return None
        self.learner.state_training(self._training())
        self._spent_before = self.spent
        return self._spent_before

    def _conclude_update(self, is_last: bool = False) -> None:
        self._tally()
        self.progress.finished = self.spent >= 1
        if is_last or self.progress.finished or self._validation_is_due():
            began = time.perf_counter()
            self._score_policy()
            self._report_validation()
            self._last_validation_seconds = time.perf_counter() - began
            self.progress.validation_seconds += self._last_validation_seconds
        elif self.progress.seconds - self._saved_at > _CHECKPOINT_SECONDS:
            self._checkpoint()
        if is_last or self.progress.finished or self.progress.seconds - self._logged_at > _LOG_SECONDS:
            with writing(self.folder.logs):
                self.learner.model.dump_logs()
            self._logged_at = self.progress.seconds

    def _tally(self) -> None:
        self.progress.steps = self.learner.steps
        self.progress.seconds = time.perf_counter() - self._began
        self.progress.env_seconds = self.learner.env.seconds

    def _validation_is_due(self) -> bool:
        count, progress = self.settings.validations, self.progress
        if int(self.spent * count) == int(self._spent_before * count):
            return False
        affordable = progress.validation_seconds < _MAX_VALIDATION_SHARE * progress.seconds
        return self.settings.minutes is None or affordable

    def _score_policy(self) -> None:
        progress, policy = self.progress, self._policy()
        score = self.validation.score(functools.partial(player_of, policy))
        progress.validations.append(Validated(progress.steps, progress.seconds, score))
        check_unchanged(progress.inputs, script_digests(self.settings))
        if progress.best is progress.validations[-1]:
            with self.folder.tolerating_viewers():
                policy.write(self.folder.best)

    def _report_validation(self) -> None:
        settings, logger = self.settings, self.learner.model.logger
        self._checkpoint()
        logger.record("validation/score", self.progress.validations[-1].score)
        with writing(self.folder.logs):
            logger.dump(self.progress.steps)
        title = f"{settings.algorithm.upper()} from {settings.obs_type}, on {settings.task}"
        with self.folder.tolerating_viewers():
            draw_curve(self.folder.curve, self.progress, title, self.validation.measure)

    def _checkpoint(self) -> None:
        folder = self.folder
        check_unchanged(self.progress.inputs, script_digests(self.settings))
        self._tally()
        self.learner.state_training(self._training())
        folder.catch_up()
        with folder.tolerating_viewers():
            self.learner.save(folder.checkpoint, dataclasses.asdict(self.progress))
        with folder.tolerating_viewers():
            self._policy().write(folder.latest)
        folder.write_record(self.settings, self.progress)
        self._saved_at = self.progress.seconds

    def _training(self) -> Training:
        training = dataclasses.replace(
            self._own_training, frames=self.progress.steps * self.settings.frame_skip
        )
        return training.after(self.progress.inherited) if self.progress.inherited else training

    def _policy(self) -> PolicyFile:
        made_by = {"settings": self.settings.as_table(), "versions": versions()}
        reached = {"steps": self.progress.steps, "seconds": round(self.progress.seconds)}
        return self.learner.policy(made_by | reached | {"training": dataclasses.asdict(self._training())})
