"""The strongest hand-coded agent: a beam search moves it, and what the search finds times its fire."""

import math

import numpy as np

from danmaku_agents.per_match import Remembering, memory_for
from danmaku_agents.shooter.aiming import NONE, best_firing_spot, nearest
from danmaku_agents.shooter.beam import NO_HIT, Beam, Legs, Route, legs_for, search
from danmaku_agents.shooter.forecast import Forecast, Tracks, bend_courses, foresee
from danmaku_agents.shooter.gunners import C2_CHARGE
from danmaku_agents.shooter.scene import Scene, Sight, scene_of, sight_of
from danmaku_agents.shooter.timing import least_frames, next_beat, players_ahead, stale
from danmaku_env.compiler.jit import compiled, entry_point
from danmaku_env.compiler.records import Record, Rows, new_records
from danmaku_env.core.actions import Attack
from danmaku_env.core.arrays import Array, Bools, Ints, KeyWords
from danmaku_env.core.controller import Reasoning
from danmaku_env.core.keys import BOMB, MOVE_KEYS, SHOT, SLOW
from danmaku_env.shooter.kinds import FULL_GAUGE, EnemyKind
from danmaku_env.shooter.observe.screen_rows import ObjectRow, PlayerRow
from danmaku_env.shooter.view import ShooterView

_REPLAN = 4  # frames, unless a hit is near
_ALARM = 10  # frames; with a hit this near on the best line, it searches every frame
_MARGIN = 160.0  # px around the player from which hazards are read
_ITEM_LINE = 240.0  # y; it leaves higher items to fall, since bullets appear up there
_SPIRIT_RANGE = 96.0  # px from the zone's centre
_SPARE_GAUGE = 300.0  # a C2 fired from here leaves enough for a bomb
_LATE_C2 = 290.0  # a C2 that is held until here is in hand for longer, should no line survive


class _Plan(Record):
    made: int  # the frame
    expires: int
    route: Route
    spirit_near: bool
    gauge: float  # at which it starts to charge
    charge: float  # at which it lets go
    tracks: Tracks


class _Scratch(Record):
    forecast: Forecast
    beam: Beam


class Planner(Remembering):
    record = _Plan

    def keys(self, view: ShooterView) -> KeyWords:
        plans, frames = memory_for(view, self._memory), view.frames
        legs = legs_for(least_frames(view))
        due = stale(view, plans)
        if due.any():
            _replan(
                scene_of(view, legs.ends[-1], _MARGIN), legs, frames, due, new_records(_Scratch, 1), plans
            )
            _choose_attacks(view, due, plans)
        keys = np.zeros(len(plans), dtype=np.uint8)
        _press(players_ahead(view), legs.ends, frames, view.playing, plans, keys)
        return keys

    def attacks(self, view: ShooterView) -> Ints:
        """The Attack that its last keys aim at, for a learner to imitate. Short of gauge, a charge taps."""
        plans = memory_for(view, self._memory)
        doomed = plans["route"]["hit_frame"] <= legs_for(least_frames(view)).ends[0]
        charges = np.where(plans["charge"] < FULL_GAUGE, Attack.C2, Attack.C4)
        saves = (view.player.gauge < plans["gauge"]) & (plans["charge"] < plans["gauge"])
        bombs = doomed & (view.player.gauge >= C2_CHARGE)
        return np.select([bombs, saves], [Attack.BOMB, Attack.TAP], charges)

    def explain(self, view: ShooterView, match: int) -> Reasoning:
        plan = self._memory[match]
        if plan.expires == 0:
            return Reasoning()
        route, horizon = plan.route, legs_for(least_frames(view)).ends[-1]
        costs = zip(MOVE_KEYS.tolist(), route.costs.tolist(), strict=True)
        return Reasoning(
            note=f"clear for {horizon} frames" if route.hit_frame == NO_HIT else "no line survives",
            risks={key: cost for key, cost in costs if cost < math.inf},
            path=np.stack([route.x, route.y], axis=1),
        )


def _choose_attacks(view: ShooterView, due: Bools, plans: Array) -> None:
    if view.game == "versus":
        # In a long round, a boss and cards together crowd a field far more than either does alone.
        has_boss = (view.opponent.enemies.kind[due] == EnemyKind.BOSS.value).any(axis=1)
        plans["gauge"][due] = plans["charge"][due] = np.where(has_boss, C2_CHARGE, FULL_GAUGE)
    else:
        is_late = view.game == "blitz" and view.action_delay + view.frame_skip <= 2  # or it would become a C3
        plans["gauge"], plans["charge"] = _SPARE_GAUGE, _LATE_C2 if is_late else C2_CHARGE


@entry_point
def _replan(
    scene: Scene, legs: Legs, frames: Ints, due: Bools, scratch: Rows[_Scratch], plans: Rows[_Plan]
) -> None:
    forecast, beam = scratch[0].forecast, scratch[0].beam
    for match in range(len(plans)):
        if due[match]:
            plan, player, sight = plans[match], scene.players[match], sight_of(scene, match)
            hazards, enemies, _ = sight
            foresee(forecast, player, hazards)
            bend_courses(forecast, hazards, plan.tracks, frames[match], scene.delay)
            search(beam, forecast, legs, player, _goal(player, sight), plan.route)
            plan.spirit_near = _spirit_near(player, enemies)
            plan.made = frames[match]
            plan.expires = next_beat(plan.made, _REPLAN if plan.route.hit_frame > _ALARM else 1)


@compiled
def _goal(player: PlayerRow, sight: Sight) -> tuple[float, float]:
    _, enemies, items = sight
    item = nearest(player, items)
    if item != NONE:
        return items[item].x, max(items[item].y, _ITEM_LINE)
    return best_firing_spot(player, enemies)


@compiled
def _spirit_near(player: PlayerRow, enemies: Rows[ObjectRow]) -> bool:
    for slot in range(len(enemies)):
        dx, dy = enemies[slot].x - player.zone_x, enemies[slot].y - player.zone_y
        if enemies[slot].kind == EnemyKind.SPIRIT and dx * dx + dy * dy <= _SPIRIT_RANGE * _SPIRIT_RANGE:
            return True
    return False


@entry_point
def _press(
    players: Rows[PlayerRow], ends: Ints, frames: Ints, playing: Bools, plans: Rows[_Plan], keys: KeyWords
) -> None:
    for match in range(len(plans)):
        if playing[match]:
            plan = plans[match]
            doomed = plan.route.hit_frame <= ends[0]
            keys[match] = _move(plan, ends, frames[match] - plan.made) | _fire(plan, players[match], doomed)


@compiled
def _move(plan: _Plan, ends: Ints, elapsed: int) -> int:
    leg = 0
    while ends[leg] <= elapsed:
        leg += 1
    key = int(MOVE_KEYS[plan.route.moves[leg]])
    return SLOW if key == 0 and plan.spirit_near else key


@compiled
def _fire(plan: _Plan, player: PlayerRow, doomed: bool) -> int:
    """When no line survives, a charge that is ready saves the player for less gauge than a bomb does."""
    if player.charge >= C2_CHARGE:
        return SHOT if player.charge < min(plan.charge, player.gauge) and not doomed else 0
    if doomed and player.gauge >= C2_CHARGE and not player.keys & BOMB:
        return BOMB
    if player.gauge >= plan.gauge:
        return SHOT
    return 0 if player.keys & SHOT else SHOT
