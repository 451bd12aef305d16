"""95% intervals over episodes, and over the runs of a group."""

import math
from collections.abc import Callable, Sequence
from statistics import NormalDist
from typing import NamedTuple, TypeAlias

import numpy as np
import scipy  # loads scipy.special on first use, which worker processes are spared

from danmaku_env.core.arrays import Floats

Statistic: TypeAlias = Callable[[Floats], Floats]  # reduces the last axis

_UPPER = 0.975
Z = NormalDist().inv_cdf(_UPPER)
_RESAMPLES = 2000
_FEW_SEEDS = 10  # below this, no quantile of the resamples lies far enough out
_VALUES_AT_ONCE = 2_000_000


class Estimate(NamedTuple):
    """A value and its 95% interval. The bounds are NaN where one episode is all there is."""

    value: float
    low: float
    high: float

    def within(self, least: float, most: float) -> "Estimate":
        """A few episodes give an interval that reaches past what is possible."""
        return Estimate(*np.clip(self, least, most).tolist())


def t_quantile(samples: int) -> float:
    return float(scipy.special.stdtrit(samples - 1, _UPPER))


def mean(scores: Floats) -> Estimate:
    """`scores` is runs by seeds, here and below."""
    by_seed = scores.mean(axis=0)
    over_seeds = _bootstrap(by_seed[None], _mean, influence=by_seed)
    return widened(over_seeds, _run_margin(scores, _mean))


def interquartile_mean(scores: Floats) -> Estimate:
    """The mean of the middle half of all the scores."""
    influence = np.clip(scores, *np.quantile(scores, [0.25, 0.75])).mean(axis=0)
    return widened(_bootstrap(scores, _middle_mean, influence), _run_margin(scores, _middle_mean))


def share(successes: Floats) -> Estimate:
    """The mean of zeros and ones."""
    return widened(_bounded(successes.mean(axis=0), 0.0, Z * Z / 2), _run_margin(successes, _mean)).within(
        0, 1
    )


def mean_difference(scores: Floats, baseline: Floats) -> Estimate:
    """Seeds are paired, runs are not."""
    over_seeds = mean((scores.mean(axis=0) - baseline.mean(axis=0))[None])
    return widened(over_seeds, _run_margins(scores, baseline))


def share_difference(successes: Floats, baseline: Floats) -> Estimate:
    over_seeds = _bounded(successes.mean(axis=0) - baseline.mean(axis=0), -1.0, 1.0)
    return widened(over_seeds, _run_margins(successes, baseline)).within(-1, 1)


def over_tasks(tasks: Sequence[Floats]) -> tuple[Estimate, Estimate]:
    """The mean and the interquartile mean of every run's mean on every task.

    The bootstrap is stratified: it resamples each task's seeds apart from the others'.
    """
    generator = np.random.default_rng(0)
    resampled = []
    for scores in tasks:
        seeds = scores.shape[1]
        counts = generator.multinomial(seeds, np.full(seeds, 1 / seeds), _RESAMPLES)
        resampled.append(counts @ scores.T / seeds)
    draws, matrix = np.concatenate(resampled, axis=1), run_means(tasks)

    def estimate(statistic: Statistic) -> Estimate:
        value = float(statistic(matrix.ravel()))
        low, high = np.quantile(statistic(draws), [1 - _UPPER, _UPPER]).tolist()
        return widened(Estimate(value, min(low, value), max(high, value)), _run_margin(matrix, statistic))

    return estimate(_mean), estimate(_middle_mean)


def difference_over_tasks(tasks: Sequence[Floats], baseline: Sequence[Floats]) -> Estimate:
    """Of the means over tasks. Seeds are paired, runs are not."""
    pairs = zip(tasks, baseline, strict=True)
    over_seeds, _ = over_tasks([(one.mean(axis=0) - other.mean(axis=0))[None] for one, other in pairs])
    return widened(over_seeds, _run_margins(run_means(tasks), run_means(baseline)))


def run_means(tasks: Sequence[Floats]) -> Floats:
    """Runs by tasks."""
    return np.stack([scores.mean(axis=1) for scores in tasks], axis=1)


def widened(estimate: Estimate, margin: float) -> Estimate:
    """Add an independent source of error to both sides."""
    value, low, high = estimate
    return Estimate(value, value - math.hypot(value - low, margin), value + math.hypot(high - value, margin))


def jackknife_margins(without_each: Floats) -> Floats:
    """Half a t interval, from a statistic with each run left out in turn along the first axis."""
    runs = len(without_each)
    margins: Floats = t_quantile(runs) * np.sqrt((runs - 1) * without_each.var(axis=0))
    return margins


def _run_margin(scores: Floats, statistic: Statistic) -> float:
    # Resampling a handful of runs gives intervals that are far too narrow; a t interval does not.
    if len(scores) < 2:
        return 0.0
    without_each = [statistic(np.delete(scores, run, axis=0).ravel()) for run in range(len(scores))]
    return float(jackknife_margins(np.array(without_each)))


def _run_margins(scores: Floats, baseline: Floats) -> float:
    return math.hypot(_run_margin(scores, _mean), _run_margin(baseline, _mean))


def _mean(values: Floats) -> Floats:
    means: Floats = values.mean(axis=-1)
    return means


def _middle_mean(values: Floats) -> Floats:
    count = values.shape[-1]
    return _mean(np.sort(values, axis=-1)[..., count // 4 : count - count // 4])


def _bootstrap(scores: Floats, statistic: Statistic, influence: Floats) -> Estimate:
    """The BCa interval from resampling seeds, at a level widened for small samples as Student's t is."""
    value = float(statistic(scores.ravel()))
    seeds = scores.shape[1]
    if seeds < 2:
        return Estimate(value, math.nan, math.nan)
    draws = _resample(scores, statistic)
    reach = t_quantile(seeds) * math.sqrt(seeds / (seeds - 1))
    if seeds < _FEW_SEEDS:
        margin = reach * float(draws.std())
        return Estimate(value, value - margin, value + margin)
    below = (np.count_nonzero(draws < value) + np.count_nonzero(draws <= value) + 1) / (2 * len(draws) + 2)
    bias = scipy.special.ndtri(below)
    spread = influence - influence.mean()
    acceleration = (spread**3).sum() / (6 * (spread**2).sum() ** 1.5) if spread.any() else 0.0
    ends = bias + np.array([-reach, reach])
    levels = scipy.special.ndtr(bias + ends / np.maximum(1 - acceleration * ends, 1e-9))
    low, high = np.quantile(draws, levels)
    return Estimate(value, min(float(low), value), max(float(high), value))


def _resample(scores: Floats, statistic: Statistic) -> Floats:
    generator = np.random.default_rng(0)  # the same rows always give the same report
    seeds = scores.shape[1]
    at_once = max(1, _VALUES_AT_ONCE // scores.size)
    draws = []
    for done in range(0, _RESAMPLES, at_once):
        picks = generator.integers(seeds, size=(min(at_once, _RESAMPLES - done), seeds))
        draws.append(statistic(scores.T[picks].reshape(len(picks), -1)))
    return np.concatenate(draws)


def _bounded(values: Floats, lowest: float, padding: float) -> Estimate:
    """Agresti and Coull's interval: imagined results at both ends keep a clean sweep from seeming certain."""
    padded = np.append(values, [lowest, 1.0])
    weights = np.append(np.ones(len(values)), [padding, padding])
    centre = float(np.average(padded, weights=weights))
    margin = Z * math.sqrt(np.average((padded - centre) ** 2, weights=weights) / weights.sum())
    value = float(values.mean())
    return Estimate(value, min(centre - margin, value), max(centre + margin, value))
