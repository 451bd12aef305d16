"""Adding and removing runners and bullets. Whatever finds no room is counted as dropped."""

from danmaku_env.bulletml.motions import clear_motion, move_motion
from danmaku_env.bulletml.stacks import end_commands, open_scope
from danmaku_env.bulletml.state import NEVER, NONE, UNSET, Machine
from danmaku_env.compiler.jit import compiled
from danmaku_env.compiler.records import wipe


@compiled
def add_runner(machine: Machine, command: int, emitter: int, bullet: int, parameters: int) -> int:
    """It first acts in the next frame, with the first operands as its parameters. Gives its slot, or NONE."""
    index = machine.runner_count
    if index == len(machine.runners):
        machine.dropped += 1
        return NONE
    runner = machine.runners[index]
    wipe(runner)
    if not open_scope(machine, runner, parameters):
        end_commands(machine, runner)
        machine.dropped += 1
        return NONE
    machine.runner_count += 1
    runner.command, runner.emitter, runner.bullet = command, emitter, bullet
    runner.last_direction = runner.last_speed = UNSET
    machine.wake_frames[index] = runner.clock = machine.frame + 1
    machine.emitters[emitter].running += int(bullet == NONE)
    return index


@compiled
def finish_runner(machine: Machine, index: int) -> None:
    """Its bullet flies on."""
    runner = machine.runners[index]
    end_commands(machine, runner)
    clear_motion(machine.motions, index)
    if runner.bullet == NONE:
        machine.emitters[runner.emitter].running -= 1
    else:
        machine.bullets.runner[runner.bullet] = NONE
    machine.wake_frames[index] = NEVER
    machine.finished_runners += 1


@compiled
def pack_runners(machine: Machine) -> None:
    """Close the gaps that finished runners left, once there are many or room is short. The order stays."""
    finished, count = machine.finished_runners, machine.runner_count
    if finished == 0 or (finished * 3 < count and count * 2 < len(machine.runners)):
        return
    kept = 0
    for index in range(count):
        if machine.wake_frames[index] == NEVER:
            continue
        if kept < index:
            machine.runners[kept] = machine.runners[index]
            machine.wake_frames[kept] = machine.wake_frames[index]
            move_motion(machine.motions, index, kept)
            if machine.runners[kept].bullet != NONE:
                machine.bullets.runner[machine.runners[kept].bullet] = kept
        kept += 1
    machine.runner_count, machine.finished_runners = kept, 0


@compiled
def remove_bullet(machine: Machine, slot: int) -> None:
    """The last bullet takes its place, so loops that remove run backwards."""
    pool = machine.bullets
    if pool.runner[slot] != NONE:
        finish_runner(machine, int(pool.runner[slot]))
    pool.count = last = pool.count - 1
    pool.x[slot], pool.y[slot] = pool.x[last], pool.y[last]
    pool.vx[slot], pool.vy[slot] = pool.vx[last], pool.vy[last]
    pool.id[slot], pool.tint[slot], pool.runner[slot] = pool.id[last], pool.tint[last], pool.runner[last]
    if pool.runner[slot] != NONE:
        machine.runners[pool.runner[slot]].bullet = slot
    pool.x[last] = pool.y[last] = pool.vx[last] = pool.vy[last] = pool.side[last] = 0.0
    pool.id[last] = pool.tint[last] = pool.runner[last] = pool.kind[last] = 0
