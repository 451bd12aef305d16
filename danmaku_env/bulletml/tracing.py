"""Running a file alone, to see where its bullets go or to compare with another interpreter."""

import os
import sys
import warnings

import numpy as np

from danmaku_env.bulletml.assembler import assemble
from danmaku_env.bulletml.code import Code
from danmaku_env.bulletml.document import read_document
from danmaku_env.bulletml.machine import clear_parameters, run_frame, start_program, stop_emitter
from danmaku_env.bulletml.state import Machine, roomy
from danmaku_env.compiler.jit import entry_point
from danmaku_env.compiler.records import Rows, new_records
from danmaku_env.core.arrays import Floats
from danmaku_env.core.errors import check_integer, check_number

TARGET = (24.0, 160.0)
MAX_BULLETS = 2000
MAX_FRAMES = 36_000

_EVERYWHERE = (sys.float_info.max, 0.0, sys.float_info.max)


def trace(path: str | os.PathLike[str], frames: int, rank: float, rand: float) -> list[Floats]:
    """The bullets' x and y after each frame, as an (n, 2) array in order of birth. y points down.

    The emitter starts at (0, 0) and aims at (24, 160), at the file's own scale. `$rand` always gives `rand`.
    Nothing is removed for leaving a field, and nothing starts again. The list ends early, before the first
    frame with more than 2,000 bullets.
    """
    frames = check_integer("frames", frames, 0, MAX_FRAMES)
    machines = new_records(roomy(Machine), 1)
    machine = machines[0]
    machine.pattern_rank, machine.fixed_rand = (
        check_number("rank", rank, 0, 1),
        check_number("rand", rand, 0, 1),
    )
    machine.scale, machine.emitter_count = 1.0, 1
    machine.target_x, machine.target_y = TARGET
    code = assemble([read_document(path)])
    positions, dropped = [], 0
    for _ in range(frames):
        _advance(machines, code)
        pool = machine.bullets
        if pool.count > MAX_BULLETS:
            break
        order = np.argsort(pool.id[: pool.count])
        positions.append(np.stack([pool.x[order], pool.y[order]], axis=1))
        dropped = machine.dropped
    if dropped:
        message = f"{path}: {dropped:,} dropped: it floods, loops without waiting, or divides by zero"
        warnings.warn(message, stacklevel=2)
    return positions


@entry_point
def _advance(machines: Rows[Machine], code: Code) -> None:
    machine = machines[0]
    if machine.frame == 0:
        stop_emitter(machine, 0)
        clear_parameters(machine)
        start_program(machine, code, 0, 0)
    run_frame(machine, code, _EVERYWHERE)
