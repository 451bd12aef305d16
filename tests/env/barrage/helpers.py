"""Run as a program, this prints a digest of some play, for comparing ways of running the same source."""

import hashlib

import numpy as np

from danmaku_env import make_game
from danmaku_env.barrage.generator.markup import aim, element, fire, repeat, sequence, turn, wait
from tests.env.bulletml.helpers import RandomPattern, document

RING = document(repeat(8, fire(sequence(45), 1)) + wait(20))
_DEEPER = '<actionRef label="deeper"><param>$1+1</param></actionRef>'
FLOODS = {
    "bullets": document(repeat(1100, fire(sequence(1), 1))),
    "runners": document(repeat(500, fire(sequence(1), 1, turn(aim(), 50)))),
    "stacks": document(fire(aim(), 1) + _DEEPER, element("action", _DEEPER, wait(1), label="deeper")),
}


def started(seeds, unhittable=False, **keywords):
    game = make_game("barrage", len(seeds), **keywords)
    game.reset(np.arange(len(seeds)), np.array(seeds))
    if unhittable:
        game.matches["fields"]["player"]["safe_frames"] = 10**6
    return game


def stand(game, frames):
    for _ in range(frames):
        game.advance(np.zeros((game.num_matches, 1), dtype=int))
    return game


def checksums(seeds, **keywords):
    game = stand(started(seeds, True, **keywords), 100)
    return [game.checksum(match) for match in range(len(seeds))]


def digest():
    files = FLOODS | {f"random{seed}": RandomPattern(seed).text() for seed in range(3)}
    everything = hashlib.sha256()
    for seeds, frames, keywords in (
        ([5, 6], 250, {"families": "all", "difficulty": "hard", "action_delay": 6, "action_hold": 4}),
        (range(len(files)), 50, {"patterns": files}),
    ):
        game = stand(started(list(seeds), True, **keywords), frames)
        everything.update(game.matches.view(np.uint8).tobytes() + game.view().observe().tobytes())
        everything.update(game.view().observe("entities")["bullets"].tobytes())
    return everything.hexdigest()


if __name__ == "__main__":
    print(digest())
