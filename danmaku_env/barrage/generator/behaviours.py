"""What a bullet does once it is fired, and how an emitter moves while it fires."""

from dataclasses import dataclass

from danmaku_env.barrage.generator.markup import (
    VANISH,
    Part,
    absolute,
    accelerate,
    aim,
    change_speed,
    fire,
    real,
    relative,
    repeat,
    sequence,
    signed,
    turn,
    wait,
    whole,
)
from danmaku_env.barrage.state import ATTACK_FRAMES


@dataclass(frozen=True)
class Behaviour(Part):
    share: float = 1.0  # of a shape's bullets that it keeps, since each of these weighs more


_DELAY = whole(20, 55)
_PACE = real(0.7, 1.7, 1.5)

STRAIGHT = Behaviour()
BURST = Behaviour(
    wait("{delay}")
    + fire(relative("180/{shards}"), "{pace}")
    + repeat("{shards}-1", fire(sequence("360/{shards}"), "{pace}"))
    + VANISH,
    {"delay": _DELAY, "shards": whole(4, 9), "pace": real(0.55, 1.2, 1.4)},
    share=0.25,
)
FORK = Behaviour(
    wait("{delay}") + fire(aim("-{fork}"), "{pace}") + repeat(2, fire(sequence("{fork}"), "{pace}")) + VANISH,
    {"delay": _DELAY, "fork": real(8, 35), "pace": _PACE},
    share=0.25,
)
CURVE = Behaviour(turn(sequence("{bend}"), "{term}"), {"bend": signed(0.5, 1.6), "term": whole(25, 65)})
HOOK = Behaviour(
    wait("{delay}") + turn(relative("{bend}"), "{term}"),
    {"delay": whole(12, 40), "bend": signed(30, 100), "term": whole(1, 24)},
)
REAIM = Behaviour(
    change_speed(0, "{delay}")
    + wait("{delay}+12")
    + turn(aim("($rand*2-1)*{scatter}"))
    + change_speed("{pace}", 20),
    {"delay": _DELAY, "scatter": real(0, 35), "pace": real(1.0, 2.0, 1.5)},
    share=0.5,
)
SPEED_UP = Behaviour(
    change_speed(0.3, 15) + wait("{delay}") + change_speed("{pace}", "{term}"),
    {"delay": _DELAY, "pace": real(1.8, 3.4, 1.4), "term": whole(30, 110)},
    share=0.8,
)
BRAKE = Behaviour(
    change_speed(relative("{kick}")) + wait(4) + change_speed("{pace}", "{term}"),
    {"kick": real(1.0, 2.5), "pace": real(0.45, 1.0, 1.4), "term": whole(20, 50)},
    share=0.8,
)
FALL = Behaviour(
    accelerate("{wind}", "{pull}", "{term}"),
    {"wind": signed(0, 0.5), "pull": real(0.8, 1.9, 1.3), "term": whole(50, 100)},
    share=0.7,
)
TURRET = Behaviour(
    change_speed(0.25, 40) + wait(20) + repeat("{rounds}", wait("{reload}"), fire(aim(), "{pace}")) + VANISH,
    {"rounds": whole(3, 7), "reload": whole(6, 24), "pace": _PACE},
    share=0.13,
)
COMET = Behaviour(
    repeat("{rounds}", wait("{reload}"), *(fire(relative(f"{sign}{{fork}}"), "{pace}") for sign in "+-")),
    {"rounds": whole(3, 7), "reload": whole(10, 22), "fork": real(25, 130), "pace": real(0.5, 1.1, 1.4)},
    share=0.12,
)
WEAVE = Behaviour(
    turn(relative("-{bend}/2"))
    + wait(1)
    + repeat(4, *(turn(relative(f"{sign}{{bend}}"), "{term}") + wait("{term}") for sign in "+-")),
    {"bend": signed(50, 110), "term": whole(14, 30)},
    share=0.55,
)
HOME = Behaviour(
    repeat("{rounds}", wait(12), turn(aim(), "{term}")),
    {"rounds": whole(5, 11), "term": whole(24, 50)},
    share=0.35,
)
RETURN = Behaviour(
    change_speed(1.5, 10) + wait("{delay}") + change_speed("-{pace}", 60) + turn(relative("{bend}"), 60),
    {"delay": whole(62, 84), "pace": real(0.5, 1.1, 1.4), "bend": signed(10, 50)},
    share=0.7,
)
LAY_MINES = Behaviour(
    repeat(
        "{rounds}", wait("{reload}"), fire(relative("$rand*360"), 0, wait(45) + change_speed("{pace}", 25))
    ),
    {"pace": real(0.6, 1.3, 1.4), "rounds": whole(4, 9), "reload": whole(10, 20)},
    share=0.13,
)

STILL = Part()
ORBIT = Part(change_speed(0.45) + turn(sequence("{orbit}"), ATTACK_FRAMES), {"orbit": signed(1.8, 3.6)})
STRAFE = Part(
    turn(absolute(90)) + change_speed("{stride}") + wait(1) + change_speed("-{stride}", ATTACK_FRAMES),
    {"stride": signed(0.25, 0.45)},
)
