"""What the timed envs play: random keys from the start, or the busy middle of real games."""

import dataclasses
import functools
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np

from danmaku_agents.loading.registry import controller
from danmaku_agents.speed.trial import Lap, seconds_for
from danmaku_env.core.arrays import Floats, Ints
from danmaku_env.core.game import Game, Snapshot
from danmaku_env.core.keys import KEY_WORDS
from danmaku_env.core.lineup import Lineup
from danmaku_env.games import describe, make_game

# Prepares a game for each stretch of play in turn, and yields that stretch's keys, frames by matches.
Workload: TypeAlias = Callable[[Game], Iterator[Ints]]

STATES = 256
FRAMES = 128  # played from each state
LEAST_BULLETS = 100  # live on the player's field, on average over those frames
_LEAST_STRETCHES = 32  # a small batch plays several states in turn
_MATCHES = 64  # from which the states are taken
_FIRST_FRAME = 2000
_FRAMES_APART = 500


def random_keys(game: Game) -> Iterator[Ints]:
    """The episodes go on from lap to lap, as the peers' do."""
    frames = FRAMES * max(1, _LEAST_STRETCHES // game.num_matches)
    yield np.random.default_rng(0).integers(KEY_WORDS, size=(frames, game.num_matches))


def mid_game(game: Game) -> Iterator[Ints]:
    """For a game with `busy_keywords`. A match may end while its keys are played, so resets are timed too."""
    states, keys = _mid_game_states(game.name)
    for first in range(0, max(_LEAST_STRETCHES, game.num_matches), game.num_matches):
        chosen = (first + np.arange(game.num_matches)) % len(states)
        game.restore(states[chosen])
        yield np.ascontiguousarray(keys[:, chosen])


def busy_keywords(name: str) -> dict[str, Any]:
    """The highest difficulty and, where there are characters, the one whose attacks cost most to observe."""
    return {"difficulty": "lunatic"} | ({"opponent_character": "laser"} if describe(name).has_weapons else {})


def timing(
    workload: Workload, game: Game, step: Callable[[Any], object], as_actions: Callable[[Ints], Any]
) -> Callable[[], Lap]:
    """What times one lap of `step` over the workload."""

    @functools.cache
    def bullets() -> float:
        counts = []
        for keys in workload(game):
            for action in as_actions(keys):
                step(action)
                counts.append(_live_bullets(game))
        return float(np.mean(counts))

    def run() -> Lap:
        seconds, steps = 0.0, 0
        for actions in map(as_actions, workload(game)):
            seconds += seconds_for(step, actions)
            steps += len(actions) * game.num_matches
        return Lap(steps / seconds, bullets() if describe(game.name).is_shooter else None)

    return run


def restart_ended(lineup: Lineup) -> None:
    game = lineup.game
    if len(ended := np.flatnonzero(~game.playing)):
        lineup.reset(ended, game.seeds[ended] + game.num_matches)


@functools.cache
def _mid_game_states(name: str) -> tuple[Snapshot, Ints]:
    """With the keys that an agent went on to press from each."""
    game = make_game(name, _MATCHES, **busy_keywords(name))
    lineup = Lineup(game, [controller("attacker" if describe(name).has_weapons else "reflex", name)()])
    lineup.reset(np.arange(_MATCHES), np.arange(_MATCHES))
    _play(lineup, _FIRST_FRAME)
    states: list[Any] = []
    keys: list[Ints] = []
    while len(states) < STATES:
        start = game.snapshot()
        pressed, bullets = _play(lineup, FRAMES)
        states += start[np.flatnonzero(bullets >= LEAST_BULLETS)].states
        keys += list(pressed.T[bullets >= LEAST_BULLETS])
        _play(lineup, _FRAMES_APART)
    return dataclasses.replace(start, states=tuple(states[:STATES])), np.array(keys[:STATES]).T


def _live_bullets(game: Any) -> Ints:
    """Lasers count too."""
    fields = game.matches["fields"][:, 0]
    counts: Ints = fields["bullets"]["count"]
    return counts + (fields["lasers"]["count"] if "lasers" in fields.dtype.names else 0)


def _play(lineup: Lineup, frames: int) -> tuple[Ints, Floats]:
    """The keys that were pressed, and each match's mean of live bullets."""
    game, bullets = lineup.game, np.zeros(lineup.game.num_matches)
    pressed = np.zeros((frames, game.num_matches), dtype=np.int64)
    for frame in range(frames):
        keys = lineup.keys()
        game.advance(keys)
        pressed[frame] = keys[:, 0]
        restart_ended(lineup)
        bullets += _live_bullets(game)
    return pressed, bullets / frames
