"""A league's win matrix and Bradley-Terry ratings."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from danmaku_agents.evaluation.results import Results
from danmaku_agents.evaluation.statistics.intervals import Estimate, Z, jackknife_margins, t_quantile, widened
from danmaku_env.core.arrays import Floats, Ints
from danmaku_env.core.errors import DanmakuError

_ELO_POINTS = 400 / math.log(10)  # for each unit of log-odds
_IMAGINED_DRAWS = 1.0  # for each entrant, spread over its opponents; they keep every rating finite
_NEWTON_STEPS = 200
_TOLERANCE = 1e-9
_WIN, _DRAW, _LOSS = range(3)
_COLUMNS = {"win": _WIN, "draw": _DRAW, "timeout": _DRAW, "loss": _LOSS}


class Tally(NamedTuple):
    """Episodes from both seats. A time-out counts as a draw."""

    wins: int
    draws: int
    losses: int

    @property
    def score(self) -> float:
        """The share of points, with half a point for a draw."""
        return (self.wins + self.draws / 2) / sum(self)


@dataclass(frozen=True)
class Standing:
    name: str
    runs: int
    rating: Estimate  # in Elo points, with a mean of 0 over the league
    against: dict[str, Tally]

    @property
    def total(self) -> Tally:
        return Tally(*map(sum, zip(*self.against.values(), strict=True)))


def rate(results: Results) -> list[Standing]:
    """The standings, best first, of those that did not fail. There are none unless two are left."""
    if results.kind != "league":
        raise DanmakuError("these are not a league's results; summarise() gives a benchmark's figures")
    results.check_complete()
    entrants = results.entrants
    if len(entrants) < 2:
        return []
    outcomes = _outcomes(results, [run for runs in entrants.values() for run in runs])
    owners = np.repeat(np.arange(len(entrants)), [len(runs) for runs in entrants.values()])
    tallies = _pooled(outcomes.sum(axis=2), owners)
    ratings = _ratings(outcomes, owners)
    standings = []
    for index, (name, runs) in enumerate(entrants.items()):
        others = zip(entrants, tallies[index].tolist(), strict=True)
        against = {other: Tally(*tally) for other, tally in others if other != name}
        standings.append(Standing(name, len(runs), ratings[index], against))
    return sorted(standings, key=lambda standing: -round(standing.rating.value, 6))


def _outcomes(results: Results, agents: list[str]) -> Ints:
    """Agents by opponents by seeds by (win, draw, loss), over both seats."""
    first_seat = np.zeros((len(agents), len(agents), results.settings.episodes, 3), dtype=np.int64)
    places, first_seed = {agent: place for place, agent in enumerate(agents)}, results.settings.seed
    for row in results.episodes:
        if row.agent in places and row.opponent in places:
            first_seat[
                places[row.agent], places[row.opponent], row.seed - first_seed, _COLUMNS[row.outcome]
            ] = 1
    return first_seat + first_seat.swapaxes(0, 1)[..., ::-1]


def _pooled(counts: Ints, owners: Ints) -> Ints:
    """Sum the first two axes, which are agents, by entrant."""
    starts = np.flatnonzero(np.diff(owners, prepend=-1))
    return np.add.reduceat(np.add.reduceat(counts, starts, axis=0), starts, axis=1)


def _points(counts: Ints) -> Floats:
    return counts[..., _WIN] + counts[..., _DRAW] / 2


def _ratings(outcomes: Ints, owners: Ints) -> list[Estimate]:
    by_seed = _points(_pooled(outcomes, owners))
    strengths = _fit(by_seed.sum(axis=2))
    over_seeds = _seed_margins(by_seed, strengths) * _ELO_POINTS
    over_runs = _run_margins(outcomes.sum(axis=2), owners) * _ELO_POINTS
    return [
        widened(Estimate(rating, rating - seeds, rating + seeds), runs)
        for rating, seeds, runs in np.stack([strengths * _ELO_POINTS, over_seeds, over_runs], axis=1).tolist()
    ]


def _with_prior(points: Floats) -> Floats:
    count = len(points)
    return points + (1 - np.eye(count)) * _IMAGINED_DRAWS / 2 / (count - 1)


def _chances(strengths: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(strengths - strengths[:, None]))
    return chances


def _covariance(points: Floats, strengths: Floats) -> Floats:
    """The inverse of the Fisher information, among strengths that sum to 0."""
    chances = _chances(strengths)
    weights = (points + points.T) * chances * chances.T
    # Adding a constant and taking it off the inverse removes the one direction that games cannot tell.
    shift = 1 / len(points)
    covariance: Floats = np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + shift) - shift
    return covariance


def _fit(points: Floats) -> Floats:
    """The most likely log-odds strengths, given the points that each row took from each column."""
    points = _with_prior(points)
    strengths = np.zeros(len(points))
    for _ in range(_NEWTON_STEPS):
        surplus = (points - (points + points.T) * _chances(strengths)).sum(axis=1)
        step = _covariance(points, strengths) @ surplus
        longest = np.abs(step).max()
        strengths += step / max(1.0, longest)  # a full Newton step can overshoot on lopsided results
        if longest < _TOLERANCE:
            break
    return strengths


def _seed_margins(by_seed: Floats, strengths: Floats) -> Floats:
    """The wider of the model's own interval and one that lets the games of a seed depend on each other."""
    covariance = _covariance(_with_prior(by_seed.sum(axis=2)), strengths)
    margins: Floats = Z * np.sqrt(np.diag(covariance))
    seeds = by_seed.shape[2]
    if seeds < 2:
        return margins
    surplus = (by_seed - (by_seed + by_seed.swapaxes(0, 1)) * _chances(strengths)[..., None]).sum(axis=1)
    clustered = t_quantile(seeds) * np.sqrt(seeds * (covariance @ surplus).var(axis=1, ddof=1))
    wider: Floats = np.maximum(margins, clustered)
    return wider


def _run_margins(tallies: Ints, owners: Ints) -> Floats:
    squares = np.zeros(owners.max() + 1)
    for entrant in np.flatnonzero(np.bincount(owners) > 1):
        kept = [np.arange(len(owners)) != run for run in np.flatnonzero(owners == entrant)]
        refits = [_fit(_points(_pooled(tallies[keep][:, keep], owners[keep]))) for keep in kept]
        squares += jackknife_margins(np.array(refits)) ** 2
    margins: Floats = np.sqrt(squares)
    return margins
