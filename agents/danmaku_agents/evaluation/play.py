"""Playing episodes in this process, many at once."""

import hashlib
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

import numpy as np

from danmaku_agents.evaluation.settings import Matchup, scoring_keywords
from danmaku_agents.loading.registry import AnyAgent, maker_of
from danmaku_env.core.arrays import Ints
from danmaku_env.core.errors import DanmakuError, check_integer
from danmaku_env.core.game import Outcome
from danmaku_env.core.keys import BOMB, BUILT_IN, SHOT
from danmaku_env.core.lineup import Lineup, ask
from danmaku_env.core.streams import MAX_SEED
from danmaku_env.games import describe, make_game

BATCH_SIZE = 64
_MAX_BATCH_SIZE = 4096
_BUFFERED_FRAMES = 512
_DIGEST_LENGTH = 16  # hex digits
_FRAMES_A_SECOND = 60  # in the shooters


@dataclass(frozen=True)
class Episode:
    """One episode as its agent saw it. None is what the game lacks, or an earlier release did not store."""

    seed: int
    frames: int
    outcome: str  # win, loss, draw or timeout
    keys_digest: str  # the start of the SHA-256 of the agent's key words, a byte each
    statistics: dict[str, float]
    key_changes: int | None = None  # frames on which other keys were in effect than on the one before
    seconds_per_decision: float = field(default=0.0, compare=False)  # reading the view included
    hit_log: list[dict[str, Any]] | None = None
    sources_met: dict[str, int] | None = None
    seat: int = 0
    # The rest is filled in by `bench`, `league` and `suite`.
    task: str = ""
    agent: str = ""
    opponent: str | None = None  # None is the game's own player
    cartpole_steps_per_decision: float = field(default=0.0, compare=False)

    @property
    def matchup(self) -> Matchup:
        return Matchup(self.task, self.agent, self.opponent)

    def played_as(self, other: "Episode") -> bool:
        return all(
            getattr(self, name) == getattr(other, name) for name in ("keys_digest", "frames", "outcome")
        )


def per_frame(episodes: Sequence[Episode], count: Callable[[Episode], float | None]) -> float | None:
    """A count over all the frames of these episodes, or None if one of them lacks it."""
    counts = [each for each in map(count, episodes) if each is not None]
    return (
        sum(counts) / max(1, sum(each.frames for each in episodes)) if len(counts) == len(episodes) else None
    )


def key_changes_a_second(episodes: Sequence[Episode]) -> float | None:
    rate = per_frame(episodes, lambda episode: episode.key_changes)
    return rate and rate * _FRAMES_A_SECOND


def play_episodes(
    game: str,
    agent: AnyAgent,
    seeds: Iterable[int],
    *,
    opponent: AnyAgent | None = None,
    keywords: Mapping[str, Any] | None = None,
    batch_size: int = BATCH_SIZE,
) -> list[Episode]:
    """Play one episode for each seed, to its end, and give them in the order of the seeds.

    `keywords` are those of the game's env, but Barrage's `split` is "test" by default. Without an
    `opponent`, the game's own player takes that seat.
    """
    if not np.iterable(seeds):
        raise DanmakuError(f"seeds must be a list or a range, such as range(10), not {seeds!r}")
    chosen = [check_integer("a seed", seed, 0, MAX_SEED) for seed in seeds]
    check_integer("batch_size", batch_size, 1, _MAX_BATCH_SIZE)
    if not chosen:
        return []
    matches = make_game(game, min(batch_size, len(chosen)), **scoring_keywords(game, keywords))
    players = [agent] if opponent is None else [agent, opponent]
    lineup = Lineup(matches, [maker_of(each, game)() for each in players])
    by_seed = {episode.seed: episode for episode in finished_episodes(lineup, chosen)}
    return [by_seed[seed] for seed in chosen]


def finished_episodes(lineup: Lineup, seeds: Iterable[int], seat: int = 0) -> Iterator[Episode]:
    """Yield episodes as they end, giving each free match the next seed. There is a seed for every match."""
    batch, waiting, free = _Batch(lineup, seat), iter(seeds), np.arange(lineup.game.num_matches)
    while batch.start(free, list(itertools.islice(waiting, len(free)))):
        free = batch.play_until_an_ending()
        yield from batch.collect(free)


class _Batch:
    """Matches in play. The work per frame is a few array calls, however many matches there are."""

    def __init__(self, lineup: Lineup, seat: int) -> None:
        self._lineup = lineup
        self._seat = seat
        self._game = lineup.game
        size = self._game.num_matches
        self._busy = np.zeros(size, dtype=np.bool_)
        self._sent = [hashlib.sha256() for _ in range(size)]
        self._buffer = np.zeros((_BUFFERED_FRAMES, size), dtype=np.uint8)
        self._buffered = 0
        self._first_row = np.zeros(size, dtype=np.int64)  # of the buffer that each digest still lacks
        self._seconds = np.zeros(size)
        self._timed = np.zeros(size, dtype=np.int64)
        self._warm = False
        self._in_effect = np.zeros(size, dtype=np.int64)
        self._changes = np.zeros(size, dtype=np.int64)
        self._keys_that_act = ~0 if describe(self._game.name).has_weapons else ~(SHOT | BOMB)

    def start(self, free: Ints, seeds: list[int]) -> bool:
        """Begin an episode for each seed, and say whether any match is in play."""
        if seeds:
            matches = free[: len(seeds)]
            self._lineup.reset(matches, np.array(seeds, dtype=np.int64))
            self._busy[matches], self._first_row[matches] = True, self._buffered
            for totals in (self._seconds, self._timed, self._in_effect, self._changes):
                totals[matches] = 0
            for match in matches:
                self._sent[match] = hashlib.sha256()
        return bool(self._busy.any())

    def play_until_an_ending(self) -> Ints:
        """Give the matches that ended."""
        busy = np.count_nonzero(self._busy)
        seconds, timed = 0.0, 0
        while np.count_nonzero(self._game.playing) == busy:
            elapsed = self._play_frame()
            if self._warm:  # the very first decision pays for loading compiled code
                seconds += elapsed
                timed += 1
            self._warm = True
        self._seconds[self._busy] += seconds / busy
        self._timed[self._busy] += timed
        return np.flatnonzero(self._busy & ~self._game.playing)

    def collect(self, ended: Ints) -> list[Episode]:
        game, seat = self._game, self._seat
        self._busy[ended] = False
        self._digest(ended)
        seeds, outcomes, statistics = game.seeds, game.outcomes(seat), game.statistics(seat)
        frames = statistics.get("steps", game.frames)  # Pursuit's frames include those of the other seats
        view: Any = game.view(seat)
        has_log = describe(game.name).is_shooter
        return [
            Episode(
                seed=int(seeds[match]),
                frames=int(frames[match]),
                outcome=Outcome(outcomes[match]).label,
                keys_digest=self._sent[match].hexdigest()[:_DIGEST_LENGTH],
                statistics={name: totals.item(match) for name, totals in statistics.items()},
                key_changes=int(self._changes[match]),
                seconds_per_decision=float(self._seconds[match] / max(self._timed[match], 1)),
                hit_log=view.hit_log(match) if has_log else None,
                sources_met=view.sources_met(match) if has_log else None,
                seat=seat,
            )
            for match in ended.tolist()
        ]

    def _play_frame(self) -> float:
        """Give the seconds that the agent took."""
        game, controllers = self._game, self._lineup.controllers
        keys = np.full((game.num_matches, len(controllers)), BUILT_IN, dtype=np.int64)
        elapsed = 0.0
        for seat, controller in enumerate(controllers):
            if controller is not None:
                began = perf_counter()
                keys[:, seat] = ask(controller, game.view(seat), game.num_matches)
                if seat == self._seat:
                    elapsed = perf_counter() - began
        self._buffer[self._buffered] = keys[:, self._seat]
        self._buffered += 1
        if self._buffered == _BUFFERED_FRAMES:
            self._digest(np.flatnonzero(self._busy))
            self._first_row[:] = self._buffered = 0
        game.advance(keys)
        in_effect = game.applied_keys[:, self._seat] & self._keys_that_act
        self._changes += in_effect != self._in_effect
        self._in_effect = in_effect
        return elapsed

    def _digest(self, matches: Ints) -> None:
        for match in matches:
            self._sent[match].update(self._buffer[self._first_row[match] : self._buffered, match].tobytes())
