"""What a policy's player does in every frame, compiled, since NumPy's calls are slow for a few matches."""

from typing import Any

from danmaku_env.compiler.jit import entry_point
from danmaku_env.core.arrays import Bools, Ints, KeyWords
from danmaku_env.core.keys import KEY_WORDS
from danmaku_env.shooter.controls import fire_mode_chosen, timed_charge, work_keys


@entry_point
def find_due(frames: Ints, playing: Bools, frame_skip: int, decisions: Ints, due: Ints) -> int:
    """Count the matches that need a decision, list them in `due`, and give each its decision's number."""
    count = 0
    for match in range(len(playing)):
        decision = frames[match] // frame_skip + 1
        # Without a skip every call is a decision: Pursuit's other seats are asked several times in a step.
        if playing[match] and (frame_skip == 1 or decision != decisions[match]):
            decisions[match], due[count] = decision, match
            count += 1
    return count


@entry_point
def press_codes(codes: Ints, fire_modes: Ints, players: Any, pending: KeyWords, keys: KeyWords) -> None:
    """Turn each match's code into this frame's key word, as an env does."""
    for match in range(len(keys)):
        code, player = codes[match], players[match]
        charge = timed_charge(player.charge, player.charge_speed, pending[match], 1)
        keys[match], fire_mode = work_keys(code, fire_mode_chosen(code, fire_modes[match]), player, charge)
        codes[match], fire_modes[match] = code % KEY_WORDS + KEY_WORDS * fire_mode, fire_mode
