"""Checks the proofs that the suite's levels can be cleared: python scripts/tools/proofs.py [--search SECONDS]

With --search, the solver first gets that long for each level that has no valid proof yet.
The file is JSON in xz: by task and level, a letter for each frame, from "a" on in the order of MOVE_KEYS.
"""

import json
import lzma
import secrets
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from danmaku_agents import solve
from danmaku_agents.evaluation.standard import protocol
from danmaku_env import Outcome, make_game
from danmaku_env.barrage.game import RoomyBarrageGame
from danmaku_env.core.actions import MOVE_OF_KEYS
from danmaku_env.core.arrays import Bools, Ints
from danmaku_env.core.files import replacing
from danmaku_env.core.keys import MOVE_KEYS

PROOFS = Path(__file__).parents[2] / "proofs" / f"{protocol.NAME}.json.xz"
COUNTS = Path(protocol.__file__).with_name("proved.json")  # what the suite shows as its ceiling
FIRST_LETTER = ord("a")

Proofs = dict[str, dict[str, str]]


def verified(task: protocol.Task, proofs: dict[str, str]) -> dict[str, str]:
    """Those that clear their level as the suite plays it, and also with any bullets that it drops."""
    levels = np.array(
        [each for each in range(task.seed, task.seed + protocol.EPISODES) if str(each) in proofs]
    )
    game: Any = make_game(protocol.GAME, protocol.EPISODES, **task.keywords)
    holds = clears(game, levels, proofs)
    if len(doubtful := np.flatnonzero(game.overflows)):
        roomy = RoomyBarrageGame(game.setup, len(doubtful))
        holds[doubtful] &= clears(roomy, levels[doubtful], proofs) & (roomy.overflows == 0)
    return {str(level): proofs[str(level)] for level in levels[holds]}


def clears(game: Any, levels: Ints, proofs: dict[str, str]) -> Bools:
    keys = np.zeros((game.setup.max_frames, game.num_matches, 1), np.int64)
    for match, level in enumerate(levels):
        keys[:, match, 0] = MOVE_KEYS[np.frombuffer(proofs[str(level)].encode(), np.uint8) - FIRST_LETTER]
    game.reset(np.arange(len(levels)), levels)
    for words in keys:
        game.advance(words)
    return np.array(game.outcomes()[: len(levels)] == Outcome.TIMEOUT)


def search(proofs: Proofs, seconds: float) -> None:
    for name, task in protocol.TASKS.items():
        proofs[name] = verified(task, proofs.get(name, {}))
        save(proofs)
        for level in range(task.seed, task.seed + protocol.EPISODES):
            if str(level) in proofs[name]:
                continue
            if solution := solve(level, seconds=seconds, seed=secrets.randbits(32), **task.keywords):
                proofs[name][str(level)] = bytes(
                    (MOVE_OF_KEYS[solution.keys] + FIRST_LETTER).tolist()
                ).decode()
                save(proofs)
                print(f"{name}: found a proof for level {level}", flush=True)


def save(proofs: Proofs) -> None:
    with replacing(PROOFS) as draft:
        draft.write_bytes(lzma.compress(json.dumps(proofs, sort_keys=True).encode()))
    counts = {protocol.NAME: {name: len(proofs.get(name, ())) for name in protocol.TASKS}}
    COUNTS.write_text(json.dumps(counts) + "\n", encoding="utf-8")


def main(seconds: Annotated[float, typer.Option("--search", metavar="SECONDS")] = 0.0) -> None:
    proofs: Proofs = json.loads(lzma.decompress(PROOFS.read_bytes()))
    if seconds:
        search(proofs, seconds)
    claimed = json.loads(COUNTS.read_text(encoding="utf-8"))[protocol.NAME]
    counts = {name: len(verified(task, proofs.get(name, {}))) for name, task in protocol.TASKS.items()}
    for name, count in counts.items():
        wrong = "" if count == claimed[name] else f", BUT THE SUITE SHOWS {claimed[name]}"
        print(f"{name}: {count} of {protocol.EPISODES} levels proved{wrong}")
    print(f"In all: {sum(counts.values()) / (protocol.EPISODES * len(counts)):.1%}")
    raise typer.Exit(int(counts != claimed))


if __name__ == "__main__":
    typer.run(main)
