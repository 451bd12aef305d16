"""A policy as a Controller, with its own observation type, frame skip and frame stack."""

import copy
from typing import Any, Protocol

import numpy as np

from danmaku_agents.per_match import cleared, memory_for
from danmaku_agents.policies.choices import Weighing
from danmaku_agents.policies.holding import find_due, press_codes
from danmaku_agents.policies.limits import observe_as_trained
from danmaku_agents.policies.provenance import OWN
from danmaku_env.core.actions import MOVE_OF_KEYS
from danmaku_env.core.arrays import Array, Floats, Ints, KeyWords, Observation
from danmaku_env.core.controller import Reasoning
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.keys import KEY_WORDS, MOVE_KEYS
from danmaku_env.core.own_functions import ObsType
from danmaku_env.core.stacking import FrameStack
from danmaku_env.core.streams import FIRST_DERIVED_SEED, derive_seeds
from danmaku_env.core.task import rows_of
from danmaku_env.games import describe
from danmaku_env.shooter.limits import Limits


class Chooser(Protocol):
    def codes(self, observations: Observation, matches: Ints) -> Ints:
        """The likeliest action, as a code, for each of these matches, whose observations are given."""

    def weigh(self, observations: Observation, matches: Ints) -> Weighing | None:
        """It changes nothing. None is from a chooser that cannot tell."""


class PolicyPlayer:
    """Takes an action every `frame_skip` frames, and repeats it in between.

    Given the human `limits` that it trained under, it gets observations of that shape under any others.
    """

    has_memory = False  # besides its stacked frames
    deterministic = True  # else each action is a sample, which the episode's seed and the frame decide

    def __init__(
        self,
        chooser: Chooser,
        obs_type: ObsType,
        frame_skip: int,
        frame_stack: int = 1,
        action_type: str = "keys",
        limits: Limits | None = None,
    ) -> None:
        self.obs_type = obs_type
        self.action_type = action_type
        self.frame_skip = frame_skip
        self.limits = limits
        self._chooser = chooser
        self._stack = FrameStack(frame_stack) if frame_stack > 1 else None
        self._has_fire_modes = action_type in ("factored", "attacks")
        # By match. The decision in force is counted from 1, and `_due` is scratch memory.
        self._codes = self._fire_modes = self._decisions = self._seeds = self._due = np.zeros(0, np.int64)

    def reset(self, matches: Ints, seeds: Ints) -> None:
        self._codes, self._fire_modes, self._decisions, self._seeds, self._due = (
            cleared(state, matches)
            for state in (self._codes, self._fire_modes, self._decisions, self._seeds, self._due)
        )
        if not self.deterministic:
            self._seeds[matches] = derive_seeds(seeds, "samples")
        if self._stack:
            self._stack.reset(matches)

    def keys(self, view: Any) -> KeyWords:
        codes, playing = memory_for(view, self._codes), view.playing
        if (self._stack or self.has_memory or self._has_fire_modes) and not describe(view.game).is_shooter:
            if self._has_fire_modes:
                raise DanmakuError(f"{view.game} has no {self.action_type} actions")
            # An env never shows a learner the other seats' turns.
            playing = playing & (view.turn == view.seat)
        if count := find_due.call(view.frames, playing, self.frame_skip, self._decisions, self._due):
            due = self._due[:count]
            draws = None if self.deterministic else self._draws(due)
            codes[due] = self.choose(self._inputs(view, due, self._stack), due, draws)
        keys: KeyWords = codes.astype(np.uint8)
        if self._has_fire_modes:
            press_codes.call(codes, self._fire_modes, view.player.rows, view.pending_keys, keys)
        return keys

    def choose(self, observations: Observation, matches: Ints, draws: Floats | None = None) -> Ints:
        """A code for each of these matches: the likeliest, or the sample that a draw from 0 to 1 picks."""
        weighing = None if draws is None else self._chooser.weigh(observations, matches)
        codes = self._chooser.codes(observations, matches)  # this moves a memory on
        if draws is None or weighing is None:
            return codes
        bounds = weighing.chances.cumsum(axis=1, dtype=np.float64)
        samples: Ints = weighing.codes[(bounds[:, :-1] <= draws[:, None] * bounds[:, -1:]).sum(axis=1)]
        return samples

    def explain(self, view: Any, match: int) -> Reasoning:
        """What it would weigh if a decision were due now."""
        matches = np.array([match])
        weighing = self._chooser.weigh(self._inputs(view, matches, copy.deepcopy(self._stack)), matches)
        if weighing is None:
            return Reasoning()
        moves = MOVE_OF_KEYS[weighing.codes % KEY_WORDS]
        chances = np.bincount(moves, weighing.chances[0])
        return Reasoning(
            note="chance of each move",
            probabilities={MOVE_KEYS.item(move): chances.item(move) for move in np.unique(moves)},
            value=None if weighing.values is None else weighing.values.item(0),
        )

    def observation(self, view: Any, match: int) -> tuple[str, Observation]:
        """Its observation type, and what it would see of this match if a decision were due now."""
        seen = self._observe(view, np.array([match]), copy.deepcopy(self._stack))
        return OWN if callable(self.obs_type) else self.obs_type, rows_of(seen, 0)

    def env_keywords(self, game: str) -> dict[str, Any]:
        """Those of an env whose observations and actions are its own."""
        keywords: dict[str, Any] = {"action_type": self.action_type}
        if self._stack:
            keywords["frame_stack"] = self._stack.size
        if describe(game).is_shooter:
            keywords |= {"obs_type": self.obs_type, "frame_skip": self.frame_skip}
        elif callable(self.obs_type):
            keywords["obs_type"] = self.obs_type
        return keywords | (self.limits.as_keywords() if self.limits else {})

    def with_masks(self, observations: Observation, masks: Array) -> Observation:
        """What its chooser takes, given the env's action masks. Most have no use for them."""
        return observations

    def _draws(self, matches: Ints) -> Floats:
        hashes = derive_seeds(self._seeds[matches] ^ self._decisions[matches], "sample")
        return (hashes % FIRST_DERIVED_SEED >> 9) / 2.0**53  # the bits that a float holds

    def _observe(self, view: Any, matches: Ints, stack: FrameStack | None) -> Observation:
        observations = observe_as_trained(view, self.obs_type, self.limits)
        if len(matches) < len(view.playing):
            observations = rows_of(observations, matches)
        if stack is None:
            return observations
        stack.push(matches, observations)
        return stack.read(matches)

    _inputs = _observe  # what its chooser takes
