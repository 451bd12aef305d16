"""A policy as a Controller, with its own observation type, frame skip and frame stack."""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from danmaku_agents.per_match import cleared, memory_for
from danmaku_agents.policies.choices import Choices, best_codes, code_probabilities
from danmaku_agents.policies.limits import observe_as_trained
from danmaku_env.core.actions import MOVE_OF_KEYS
from danmaku_env.core.arrays import Floats, Ints, KeyWords, Observation
from danmaku_env.core.controller import Reasoning
from danmaku_env.core.keys import KEY_WORDS, MOVE_KEYS
from danmaku_env.core.stacking import FrameStack
from danmaku_env.core.task import rows_of
from danmaku_env.games import describe
from danmaku_env.shooter.limits import Limits


class Chooser(Protocol):
    def codes(self, observations: Observation, matches: Ints) -> Ints:
        """The likeliest action, as a code, for each of these matches, whose observations are given."""

    def probabilities(self, observations: Observation) -> dict[int, float]:
        """The chance of each code, for a batch of one."""


@dataclass(frozen=True)
class NetworkChooser:
    network: Callable[[Observation], Floats]
    choices: Choices
    greedy: bool  # its scores are action values, not log-odds

    def codes(self, observations: Observation, matches: Ints) -> Ints:
        return best_codes(self.choices, self.network(observations))

    def probabilities(self, observations: Observation) -> dict[int, float]:
        if self.greedy:
            return {int(best_codes(self.choices, self.network(observations))[0]): 1.0}
        return code_probabilities(self.choices, self.network(observations)[0])


class PolicyPlayer:
    """Takes its likeliest action every `frame_skip` frames, and repeats it in between.

    Given the human `limits` that it trained under, it gets observations of that shape under any others.
    """

    has_memory = False  # besides its stacked frames

    def __init__(
        self,
        chooser: Chooser,
        obs_type: str,
        frame_skip: int,
        frame_stack: int = 1,
        action_type: str = "keys",
        limits: Limits | None = None,
    ) -> None:
        self.action_type = action_type
        self._limits = limits
        self._chooser = chooser
        self._obs_type = obs_type
        self.frame_skip = frame_skip
        self._stack = FrameStack(frame_stack) if frame_stack > 1 else None
        self._codes = np.zeros(0, dtype=np.int64)
        self._decisions = np.zeros(0, dtype=np.int64)  # the number of the one in force, from 1

    def reset(self, matches: Ints, seeds: Ints) -> None:
        self._codes = cleared(self._codes, matches)
        self._decisions = cleared(self._decisions, matches)
        if self._stack:
            self._stack.reset(matches)

    def keys(self, view: Any) -> KeyWords:
        codes, in_force = memory_for(view, self._codes), memory_for(view, self._decisions)
        decisions = view.frames // self.frame_skip + 1
        # Without a skip every call is a decision: Pursuit's other seats are asked several times in a step.
        is_due = ((decisions != in_force) | (self.frame_skip == 1)) & view.playing
        if (self._stack or self.has_memory) and not describe(view.game).is_shooter:
            is_due &= view.turn == view.seat  # an env never shows a learner the other seats' turns
        due, fire_modes = np.flatnonzero(is_due), codes // KEY_WORDS
        if len(due):
            codes[due] = self._chooser.codes(self._observe(view, due, self._stack), due)
            in_force[due] = decisions[due]
        if codes.max() < KEY_WORDS and not fire_modes.any():  # plain key words
            return np.array(codes, dtype=np.uint8)
        from danmaku_env.shooter.controls import fire_mode_chosen, press

        keys, fire_modes = press(codes, fire_mode_chosen(codes, fire_modes), view.player)
        codes[:] = codes % KEY_WORDS + KEY_WORDS * fire_modes
        return np.asarray(keys, dtype=np.uint8)

    def env_keywords(self, game: str) -> dict[str, Any]:
        """Those of an env whose observations and actions are its own."""
        keywords: dict[str, Any] = {"action_type": self.action_type}
        if self._stack:
            keywords["frame_stack"] = self._stack.size
        if describe(game).is_shooter:
            keywords |= {"obs_type": self._obs_type, "frame_skip": self.frame_skip}
        return keywords | (self._limits.as_keywords() if self._limits else {})

    def choose(self, observations: Observation, matches: Ints, deterministic: bool) -> Ints:
        """The codes for observations that an env has made, with a row for each of these matches."""
        chances = (
            []
            if deterministic
            else [self._probabilities(rows_of(observations, matches[[row]]), row) for row in matches.tolist()]
        )
        codes = self._chooser.codes(observations, matches)  # this moves a memory on
        for row, each in enumerate(chances):
            if each:
                weights = np.array(list(each.values()))
                codes[row] = np.random.choice(list(each), p=weights / weights.sum())
        return codes

    def explain(self, view: Any, match: int) -> Reasoning:
        """What it would weigh if a decision were due now."""
        observation = self._observe(view, np.array([match]), copy.deepcopy(self._stack))
        by_move: dict[int, float] = {}
        for code, chance in self._probabilities(observation, match).items():
            move = int(MOVE_KEYS[MOVE_OF_KEYS[code % KEY_WORDS]])
            by_move[move] = by_move.get(move, 0.0) + chance
        return Reasoning(note="chance of each move", probabilities=by_move) if by_move else Reasoning()

    def _probabilities(self, observation: Observation, match: int) -> dict[int, float]:
        return self._chooser.probabilities(observation)

    def _observe(self, view: Any, matches: Ints, stack: FrameStack | None) -> Observation:
        observations = rows_of(observe_as_trained(view, self._obs_type, self._limits), matches)
        if stack is None:
            return observations
        stack.push(matches, observations)
        return stack.read(matches)
