"""Adding and removing runners and bullets. Whatever finds no room is counted as dropped."""

from danmaku_env.bulletml.motions import entries_for, move_motion
from danmaku_env.bulletml.stacks import end_commands, open_scope
from danmaku_env.bulletml.state import NEVER, NONE, UNSET, Machine
from danmaku_env.compiler.jit import compiled
from danmaku_env.compiler.records import move_slot


@compiled
def add_runner(machine: Machine, command: int, emitter: int, bullet: int, parameters: int) -> int:
    """It first acts in the next frame, with the first operands as its parameters. Gives its slot, or NONE."""
    runners = machine.runners
    index = runners.count
    if index == len(runners.rows):
        machine.dropped += 1
        return NONE
    runner = runners.rows[index]
    if not open_scope(machine, runner, parameters):
        end_commands(machine, runner)
        move_slot(runners, index, index)
        machine.dropped += 1
        return NONE
    runners.count += 1
    machine.motions.count = entries_for(runners.count)
    runner.command, runners.emitter[index], runners.bullet[index] = command, emitter, bullet
    runner.last_direction = runner.last_speed = UNSET
    runners.wake_frame[index] = runner.clock = machine.frame + 1
    machine.emitters[emitter].running += int(bullet == NONE)
    return index


@compiled
def finish_runner(machine: Machine, index: int) -> None:
    """Its bullet flies on."""
    runners = machine.runners
    end_commands(machine, runners.rows[index])
    move_motion(machine.motions, index, index)
    if runners.bullet[index] == NONE:
        machine.emitters[runners.emitter[index]].running -= 1
    else:
        machine.bullets.runner[runners.bullet[index]] = NONE
    runners.wake_frame[index] = NEVER
    runners.finished += 1


@compiled
def pack_runners(machine: Machine) -> None:
    """Close the gaps that finished runners left, once there are many or room is short. The order stays."""
    runners = machine.runners
    finished, count = runners.finished, runners.count
    if finished == 0 or (finished * 3 < count and count * 2 < len(runners.rows)):
        return
    kept = 0
    for index in range(count):
        if runners.wake_frame[index] == NEVER:
            move_slot(runners, index, index)
            continue
        if kept < index:
            move_slot(runners, index, kept)
            move_motion(machine.motions, index, kept)
            if runners.bullet[kept] != NONE:
                machine.bullets.runner[runners.bullet[kept]] = kept
        kept += 1
    runners.count, runners.finished, machine.motions.count = kept, 0, entries_for(kept)


@compiled
def remove_bullet(machine: Machine, slot: int) -> None:
    """The last bullet takes its place, so loops that remove run backwards."""
    pool = machine.bullets
    if pool.runner[slot] != NONE:
        finish_runner(machine, int(pool.runner[slot]))
    pool.count -= 1
    move_slot(pool, pool.count, slot)
    if slot < pool.count and pool.runner[slot] != NONE:
        machine.runners.bullet[pool.runner[slot]] = slot
