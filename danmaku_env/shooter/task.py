"""A shooter game as a learner meets it."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from danmaku_env.compiler.records import dtype_of, new_records
from danmaku_env.core.actions import ACTION_TYPES
from danmaku_env.core.arrays import Array, Ints, Observation
from danmaku_env.core.batch import MAX_THREADS, run_in_slices
from danmaku_env.core.controller import controller_from
from danmaku_env.core.errors import DanmakuError, check_integer, check_name, check_number
from danmaku_env.core.keys import BUILT_IN
from danmaku_env.core.lineup import Lineup
from danmaku_env.core.task import MAX_FRAME_SKIP, Task, reward_weights
from danmaku_env.shooter.game import ShooterGame
from danmaku_env.shooter.interleaving import play_and_observe
from danmaku_env.shooter.keywords import MODES, MatchSetup
from danmaku_env.shooter.observe.types import OBSERVERS, thread_scratch

_LEARNER_KEYWORDS = (
    "action_type",
    "obs_type",
    "frame_skip",
    "repeat_action_probability",
    "reward",
    "num_threads",
    "frame_stack",  # which the env forms see to
)


class ShooterTask(Task):
    """Survival or Versus. Another game overrides `game_keywords`, `default_weights` and `make_game`."""

    game: ShooterGame
    extra_info_names: tuple[str, ...] = ()  # fields that the game's report adds to Report

    def __init__(self, name: str, num_matches: int, keywords: Mapping[str, Any], learners: int = 1) -> None:
        """With two `learners`, both seats take actions and get reports and observations."""
        self._check_keywords(name, keywords)
        self.action_type = ACTION_TYPES[
            check_name("action_type", keywords.get("action_type", "keys"), ACTION_TYPES)
        ]
        if self.action_type.name == "moves" and name in MODES:
            raise DanmakuError(f"the action_type 'moves' cannot shoot, so it is for barrage, not {name}")
        self.obs_type = check_name("obs_type", keywords.get("obs_type", "features"), OBSERVERS)
        self.observation_space = OBSERVERS[self.obs_type].space()
        self.frame_skip = check_integer("frame_skip", keywords.get("frame_skip", 1), 1, MAX_FRAME_SKIP)
        repeat = check_number(
            "repeat_action_probability", keywords.get("repeat_action_probability", 0.0), 0, 1
        )
        weights = reward_weights(self.default_weights(name), keywords.get("reward"))
        threads = check_integer("num_threads", keywords.get("num_threads", 1), 1, MAX_THREADS)
        terms = (f"reward_{term}" for term in weights)
        self.info_names = ("frames", "life", "bullets", *self.extra_info_names, *terms)

        self.game = self.make_game(name, num_matches, keywords, threads)
        rules = self.game.rules[0]
        rules.repeat_probability, rules.sticky_seats = repeat, learners if repeat else 0
        for term, weight in weights.items():
            rules.weights[term] = weight
        opponent = controller_from("opponent", keywords.get("opponent"))
        self.lineup = Lineup(self.game, [None, opponent][: len(self.game.seats)])

        self._learners = learners
        self._codes = np.full((self.game.num_matches, 2), BUILT_IN)
        self._seat_reports = new_records(self.game.report_record, (self.game.num_matches, learners))
        self._bind()

    def game_keywords(self, name: str) -> tuple[str, ...]:
        return MODES[name].keywords

    def default_weights(self, name: str) -> Mapping[str, float]:
        return MODES[name].weights

    def make_game(
        self, name: str, num_matches: int, keywords: Mapping[str, Any], threads: int
    ) -> ShooterGame:
        return ShooterGame(MatchSetup.from_keywords(name, keywords), num_matches, threads)

    def _check_keywords(self, name: str, keywords: Mapping[str, Any]) -> None:
        known = (*self.game_keywords(name), *_LEARNER_KEYWORDS)
        for keyword in keywords:
            if keyword not in known and (
                games := [game for game in MODES if keyword in MODES[game].keywords]
            ):
                raise DanmakuError(f"the keyword {keyword!r} is for {' and '.join(games)}, not {name}")
            check_name(f"{name} keyword", keyword, known)

    def _bind(self) -> None:
        """Make the views of the buffers, which a copy or a pickle would turn into separate arrays."""
        self._seat_reports = self._seat_reports.view(dtype_of(self.game.report_record))
        self._reports: Array = self._seat_reports[:, 0]
        # The first seat's observations as `step` wrote them, until `observe` hands them over.
        self._observed: Observation | None = None
        self._observed_moment = -1
        self._observer = OBSERVERS[self.obs_type]
        self._step_call: Callable[..., None] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_observed": None, "_observer": None, "_step_call": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._bind()

    @property
    def reports(self) -> Array:
        return self._reports

    def reports_of(self, seat: int) -> Array:
        reports: Array = self._seat_reports[:, seat]
        return reports

    def reset(self, matches: Ints, seeds: Ints) -> None:
        game, whole = self.game, len(matches) == self.game.num_matches
        observed = self._observed if self._observed_moment == game.moment else None
        self.lineup.reset(matches, seeds)
        for part in [slice(None)] if whole else [slice(match, match + 1) for match in matches.tolist()]:
            if observed is None:
                game.play(game.matches[part], self._codes[part], 0, True, self._seat_reports[part])
            else:
                self._play_part(0, observed, 0, part)
        self._observed, self._observed_moment = observed, game.moment

    def step(self, codes: Ints) -> None:
        self._codes[:, : self._learners] = codes.reshape(len(self._codes), -1)
        if not self._plays_unattended():
            self._step_frame_by_frame()
            return
        game = self.game
        game.moment += 1
        out = self._observer.empty(game.num_matches)
        run_in_slices(
            functools.partial(self._play_part, self.frame_skip, out), game.num_matches, game.threads
        )
        self._observed, self._observed_moment = out, game.moment

    def step_alone(self, code: int) -> Observation:
        if not self._plays_unattended():
            return super().step_alone(code)
        self._codes[0, 0] = code
        self.game.moment += 1
        out = self._observer.empty(1)
        self._play(self.game.matches, self._codes, self.frame_skip, self._seat_reports, 0, out)
        return {name: values[0] for name, values in out.items()} if isinstance(out, dict) else out[0]

    def observe(self, seat: int = 0) -> Observation:
        game, observed = self.game, self._observed
        if seat == 0 and observed is not None and self._observed_moment == game.moment:
            self._observed = None
            return observed
        return self._observer.observe(game.matches, game.rules, seat, game.threads)

    def observe_some(self, matches: Ints, seat: int = 0) -> Observation:
        game, out = self.game, self._observer.empty(len(matches))
        for row, match in enumerate(matches.tolist()):
            self._observer.fill(game.matches[match : match + 1], game.rules, seat, out, row)
        return out

    def _play_part(self, frames: int, out: Observation, thread: int, part: slice) -> None:
        self._play(
            self.game.matches[part], self._codes[part], frames, self._seat_reports[part], part.start or 0, out
        )

    def _play(self, matches: Any, codes: Ints, frames: int, reports: Any, row: int, out: Observation) -> None:
        game, observer = self.game, self._observer
        rules, scratch, data = game.rules, thread_scratch.value, game.kernel_data
        memory, arrays = observer.memory.value, observer.arrays(out)
        arguments = (matches, rules, scratch, codes, frames, reports, data, row, memory, arrays)
        if self._step_call is None:
            _, play = game.play_kernel.specialised(
                matches, rules, scratch, codes, frames, True, reports, *data
            )
            _, fill = observer.kernel.specialised(matches, rules, 0, row, memory, *arrays)
            call, _ = play_and_observe.specialised(play, fill, *arguments)
            self._step_call = functools.partial(call, play, fill)
        self._step_call(*arguments)

    def _plays_unattended(self) -> bool:
        return self.on_frame is None and self.lineup.controllers[-1] is None

    def _step_frame_by_frame(self) -> None:
        """If the opponent fails in a later frame of the step, the earlier ones are taken back."""
        game, codes = self.game, self._codes.copy()
        has_opponent = self.lineup.controllers[-1] is not None
        if saves := has_opponent and self.frame_skip > 1:
            game.save()
        for frame in range(self.frame_skip):
            playing = game.playing.any()
            if has_opponent and playing:
                try:
                    codes[:, 1] = self.lineup.keys()[:, 1]
                except BaseException:
                    if saves:
                        game.revert()
                    raise
            game.play_frame(codes, frame == 0, self._seat_reports)
            if self.on_frame is not None and playing:
                self.on_frame()
