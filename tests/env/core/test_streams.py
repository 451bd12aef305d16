import numpy as np
from scipy import stats

from danmaku_env.compiler.records import new_records
from danmaku_env.core.streams import (
    FIRST_DERIVED_SEED,
    MAX_SEED,
    Stream,
    below,
    derive_seeds,
    seed_stream,
    uniform,
)


def stream(seed, purpose=0):
    row = new_records(Stream, 1)[0]
    seed_stream(row, seed, purpose)
    return row


def test_draws_are_uniform_along_a_stream_and_across_seeds():
    one = stream(5)
    assert stats.kstest([uniform(one, 0, 1) for _ in range(4000)], "uniform").pvalue > 0.01
    assert stats.kstest([uniform(stream(seed), 0, 1) for seed in range(4000)], "uniform").pvalue > 0.01


def test_every_bit_of_the_seed_and_the_purpose_matter():
    starts = [(0, 0), (0, 1), (MAX_SEED, 0), *((1 << bit, 0) for bit in range(63))]
    assert len({below(stream(*start), 2**30) for start in starts}) == len(starts)


def test_derived_seeds_never_meet_small_ones():
    seeds = np.concatenate([derive_seeds(np.arange(500), purpose) for purpose in ("a", "b")])
    assert seeds.min() >= FIRST_DERIVED_SEED
    assert len(set(seeds.tolist())) == 1000
