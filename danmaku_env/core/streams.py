"""Random streams in 32-bit integer arithmetic, so that they are the same everywhere, compiled or not."""

import hashlib

import numpy as np

from danmaku_env.compiler.jit import compiled
from danmaku_env.compiler.records import Record
from danmaku_env.core.arrays import Ints

MAX_SEED = 2**63 - 1
# Seeds that we derive are this or more, so they never meet the small seeds that people evaluate on.
FIRST_DERIVED_SEED = 2**62

_MASK = 0xFFFFFFFF


class Stream(Record):
    """The n-th draw is a hash of n under a 64-bit key."""

    low_key: int
    high_key: int
    draws: int


@compiled
def _scramble(value: int) -> int:
    # Multipliers stay below 2**31, so that no product overflows an int64.
    value = ((value ^ (value >> 16)) * 0x21F0AAAD) & _MASK
    value = ((value ^ (value >> 15)) * 0x735A2D97) & _MASK
    return value ^ (value >> 15)


@compiled
def seed_stream(stream: Stream, seed: int, purpose: int) -> None:
    """Start a stream. One seed gives unrelated streams for different purposes."""
    stream.low_key = _scramble((seed & _MASK) ^ _scramble(purpose + 1))
    stream.high_key = _scramble((seed >> 32) ^ _scramble((stream.low_key + purpose + 1) & _MASK))
    stream.draws = 0


@compiled
def _draw(stream: Stream) -> int:
    stream.draws += 1
    return _scramble(_scramble((stream.draws + stream.low_key) & _MASK) ^ stream.high_key)


@compiled
def below(stream: Stream, limit: int) -> int:
    """A whole number from 0 to `limit` - 1. The limit is under 2**31."""
    return (_draw(stream) * limit) >> 32


@compiled
def uniform(stream: Stream, low: float, high: float) -> float:
    return low + (high - low) * (_draw(stream) / 4294967296.0)


def derive_seeds(seeds: Ints, purpose: str) -> Ints:
    """One new seed for each given one, unrelated to it and to those derived for other purposes."""
    digests = (hashlib.sha256(f"{purpose} {seed}".encode()).digest() for seed in seeds.tolist())
    derived = [FIRST_DERIVED_SEED + int.from_bytes(digest[:8]) % FIRST_DERIVED_SEED for digest in digests]
    return np.array(derived, dtype=np.int64)


def fresh_seeds(count: int) -> Ints:
    """Seeds from the operating system's entropy."""
    return np.random.default_rng().integers(FIRST_DERIVED_SEED, MAX_SEED, count)
