"""A game as its learners meet it: actions, frame skip, rewards and observations."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from danmaku_env.core.actions import ActionType
from danmaku_env.core.arrays import Array, Ints, Observation
from danmaku_env.core.controller import View
from danmaku_env.core.errors import DanmakuError, check_name, check_number
from danmaku_env.core.game import Game
from danmaku_env.core.lineup import Lineup
from danmaku_env.core.own_functions import FunctionError, ObsType, ViewFunction, function_name, own_reward

MAX_FRAME_SKIP = 3600
_MAX_WEIGHT = 1e6
# The keywords that are about the learner, and not the game. The env forms see to `frame_stack`.
LEARNER_DEFAULTS: dict[str, Any] = {
    "action_type": "keys",
    "obs_type": "features",
    "frame_skip": 1,
    "frame_stack": 1,
    "repeat_action_probability": 0.0,
    "reward": None,
    "num_threads": 1,
}


class Task(ABC):
    """Built as `Task(game_name, num_matches, keywords)`, where it checks the env keywords.

    Codes, reports and observations have a row for each learner: row = match * learners + seat.
    """

    game: Game
    lineup: Lineup  # the learners have the first seats, which stay None
    learners = 1
    action_type: ActionType
    obs_type: ObsType = "features"
    own_form: Any = None  # the shapes and types of a user's own observation
    builds_on: str | None = None  # the built-in observation that a user's own one holds unchanged
    observation_space: spaces.Space[Any]  # of one env, which is what stacks the frames
    frame_skip = 1
    frame_stack = 1
    weights: dict[str, float]  # of the game's reward terms
    own_terms: dict[str, ViewFunction]
    codes: Ints  # the checked actions that the next step plays
    render_modes: tuple[str, ...] = ("human", "rgb_array")
    # About each row's last step or reset. A record begins with `reward` and `outcome`, and has a `seed`.
    reports: Array
    report_bits: Ints  # the same memory, as rows by fields
    info_names: tuple[str, ...]  # the other fields that go into `info`
    # If set, called after every frame, skipped ones too. A recorder reads `game.applied_keys` then.
    on_frame: Callable[[], None] | None = None

    @abstractmethod
    def game_keywords(self, name: str) -> tuple[str, ...]:
        """The keywords of the game of this name, without those of LEARNER_DEFAULTS."""

    @abstractmethod
    def _reset(self, matches: Ints, seeds: Ints, out: Observation | None) -> Observation: ...

    @abstractmethod
    def _step(self, restart: tuple[Ints, Ints] | None, out: Observation | None) -> Observation:
        """These two know nothing of a user's functions, and write `_game_reports`."""

    def reset(self, matches: Ints, seeds: Ints, out: Observation | None = None) -> Observation:
        """Start these matches anew, and write their rows of `out`, or of a new batch of observations."""
        if not self._has_functions:
            return self._reset(matches, seeds, out)
        observations = self._reset(matches, seeds, None)
        rows = self.rows_in(matches)
        self._copy_reports(rows)
        return with_rows(out, rows, self.observe() if callable(self.obs_type) else observations)

    def step(self, restart: tuple[Ints, Ints] | None = None, out: Observation | None = None) -> Observation:
        """Play `codes`. A match that has ended stands still and earns nothing.

        `restart` has the matches that start anew instead, and their seeds. The observations may be in `out`.
        """
        if not self._has_functions:
            return self._step(restart, out)
        played = self.game.playing
        if restart is not None:
            played[restart[0]] = False
        observations = self._step(restart, None)
        self._copy_reports(slice(None))
        for seat in range(self.learners):
            view, reports = self.game.view(seat), self.reports[seat :: self.learners]
            for term, function in self.own_terms.items():
                reports[f"reward_{term}"] = earned = own_reward(term, function, view, played)
                reports["reward"] += earned
        return self.observe() if callable(self.obs_type) else observations

    def observe(self) -> Any:
        return self.by_row(self._observe_seat)

    def _observe_seat(self, view: View) -> Observation:
        observations = view.observe(self.obs_type)
        if callable(self.obs_type) and (form := _form_of(observations)) != self.own_form:
            raise FunctionError(
                f"the obs_type function {function_name(self.obs_type)} must always return rows "
                f"of one shape and type, but gave {self.own_form} at first and then {form}"
            )
        return observations

    def by_row(self, read: ViewFunction) -> Any:
        """What a function reads from each learner's view."""
        seats = [read(self.game.view(seat)) for seat in range(self.learners)]
        return seats[0] if self.learners == 1 else map_observation(_interleaved, *seats)

    def rows_in(self, matches: Ints) -> Ints:
        rows: Ints = matches if self.learners == 1 else (matches[:, None] * 2 + np.arange(2)).reshape(-1)
        return rows

    def _take_reward(self, defaults: Mapping[str, float], given: object) -> None:
        self.weights, self.own_terms = dict(defaults), {}
        for term, value in check_mapping("reward", given).items():
            if not callable(value):
                check_name("reward term", term, defaults)
                self.weights[term] = check_number(f"reward term {term!r}", value, -_MAX_WEIGHT, _MAX_WEIGHT)
            elif isinstance(term, str) and term and term not in defaults:
                self.own_terms[term] = value
            else:
                raise DanmakuError(f"a reward function needs a name that no built-in term has, not {term!r}")
        self.info_names += tuple(f"reward_{term}" for term in (*self.weights, *self.own_terms))

    def _take_observation(self, function: ViewFunction, spare: Game) -> None:
        """Its space comes from a trial on a spare batch, which leaves the env's own games alone."""
        everyone = np.arange(spare.num_matches)
        spare.reset(everyone, everyone)
        view = spare.view()
        first = view.observe(function)
        self.builds_on = _built_on(first, view)
        self.obs_type, self.own_form, boxes = function, _form_of(first), map_observation(_box_of, first)
        self.observation_space = spaces.Dict(boxes) if isinstance(boxes, dict) else boxes

    def _make_reports(self, dtype: np.dtype[Any]) -> None:
        """`dtype` is that of the game's reports. A user's terms make those of the task wider."""
        own = {f"reward_{term}": np.dtype(np.float64) for term in self.own_terms}
        fields = {name: dtype[name] for name in dtype.names or ()} | own
        self._dtypes = dtype, np.dtype(list(fields.items()))
        rows = self.game.num_matches * self.learners
        self._game_bits = np.zeros((rows, dtype.itemsize // 8), np.int64)
        self._has_functions = bool(own) or callable(self.obs_type)
        self.report_bits = np.zeros((rows, len(fields)), np.int64) if self._has_functions else self._game_bits
        self._bind()

    def _copy_reports(self, rows: Ints | slice) -> None:
        self.report_bits[rows] = 0
        self.report_bits[rows, : self._game_bits.shape[1]] = self._game_bits[rows]

    def _bind(self) -> None:
        """Make the views of the reports, which a copy or a pickle would turn into separate arrays."""
        self._game_reports = self._game_bits.view(self._dtypes[0])[:, 0]
        self.reports = self.report_bits.view(self._dtypes[1])[:, 0]

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._bind()

    def as_text(self, match: int) -> str:
        """The picture for the `ansi` render mode, in games that have it."""
        raise DanmakuError(f"{self.game.name} has no text picture")


def map_observation(function: Callable[..., Any], observation: Any, *others: Any) -> Any:
    """Apply a function to an array, or to each array of a dict, with the matching parts of `others`."""
    if isinstance(observation, dict):
        return {name: function(part, *(each[name] for each in others)) for name, part in observation.items()}
    return function(observation, *others)


def pick(observations: Observation, row: int) -> Observation:
    """A copy of one row's observation."""
    single: Observation = map_observation(lambda part: part[row].copy(), observations)
    return single


def rows_of(observations: Observation, rows: Ints | slice | int) -> Observation:
    """Without `map_observation`, since it is called in every step."""
    if isinstance(observations, dict):
        return {name: part[rows] for name, part in observations.items()}
    return observations[rows]


def put_rows(observations: Observation, rows: Ints, new: Observation) -> None:
    map_observation(lambda part, values: part.__setitem__(rows, values), observations, new)


def with_rows(out: Observation | None, rows: Ints, batch: Observation) -> Observation:
    """`out` with these rows of a whole batch, or without one the batch itself."""
    if out is not None:
        put_rows(out, rows, rows_of(batch, rows))
    return batch if out is None else out


def check_mapping(what: str, value: object) -> Mapping[str, Any]:
    if value is None or isinstance(value, Mapping):
        return value or {}
    raise DanmakuError(f"{what} must map names to values, not be a {type(value).__name__}")


def _built_on(own: Observation, view: Any) -> str | None:
    if not isinstance(own, dict):
        features = view.observe("features")
        return "features" if np.array_equal(own[:, : features.shape[1]], features) else None
    parts = view.observe("entities") if "bullets_mask" in own and hasattr(view, "bullets") else {}
    is_held = parts and all(np.array_equal(own.get(name, ()), parts[name]) for name in parts)
    return "entities" if is_held else None


def _form_of(observations: Observation) -> Any:
    return map_observation(lambda part: (part.shape[1:], part.dtype.type.__name__), observations)


def _box_of(rows: Array) -> spaces.Box:
    limits = np.iinfo(np.uint8) if rows.dtype == np.uint8 else np.finfo(np.float32)
    return spaces.Box(limits.min, limits.max, rows.shape[1:], rows.dtype.type)


def _interleaved(*seats: Array) -> Array:
    return np.stack(seats, axis=1).reshape(-1, *seats[0].shape[1:])
