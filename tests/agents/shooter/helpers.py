"""Screens built by hand, and the play loop."""

import zlib

import numpy as np

from danmaku_agents import controller
from danmaku_env.compiler.records import new_records
from danmaku_env.core.keys import HEADING_X, HEADING_Y, SLOW
from danmaku_env.core.lineup import Lineup
from danmaku_env.core.shapes import Shape, body_touches
from danmaku_env.games import make_game
from danmaku_env.shooter.observe.screen_rows import ObjectRow, PlayerRow
from danmaku_env.shooter.view import Columns, Objects

PLAYER = {
    "x": 0.0,
    "y": 384.0,
    "zone_y": 384.0,
    "speed_fast": 4.0,
    "speed_slow": 2.0,
    "speed_factor": 1.0,
    "hit_side": 3.0,
    "hit_radius": 3.0,
    "pickup_side": 32.0,
    "life": 10,
    "gauge": 100.0,
    "charge_speed": 4.0,
}


def rect(x, y, side=4.0, **fields):
    return {
        "shape_kind": Shape.RECT,
        "x": x,
        "y": y,
        "width": side,
        "height": side,
        "hittable": True,
        **fields,
    }


def circle(x, y, radius, **fields):
    return {"shape_kind": Shape.CIRCLE, "x": x, "y": y, "radius": radius, "hittable": True, **fields}


def laser(x, y, angle, **fields):
    return {**rect(x, y), "shape_kind": Shape.LASER, "width": 600.0, "height": 10.0, "angle": angle, **fields}


def _table(objects):
    rows = new_records(ObjectRow, (1, len(objects)))
    for slot, fields in enumerate(objects):
        for name, value in fields.items():
            rows[name][0, slot] = value
    return Objects(rows, np.array([len(objects)]))


class Screen:
    """A view of one match that shows just what it is given."""

    game = "survival"
    frame_skip, action_delay, action_hold = 1, 0, 1

    def __init__(self, bullets=(), enemies=(), items=(), frame=0, **player):
        rows = new_records(PlayerRow, 1)
        for name, value in {**PLAYER, **player}.items():
            rows[name] = value
        self.player = Columns(rows)
        self.enemies = _table(enemies)
        self.items = _table(items)
        self.ex_attacks = _table([])
        self.playing = np.array([True])
        self.frames = np.array([frame])
        self._hazards = _table([*enemies, *bullets])

    def hazards(self, frames=0.0, margin=1e6):
        return self._hazards


def started(agent, num_matches=1):
    agent.reset(np.arange(num_matches), np.arange(num_matches))
    return agent


def first_key(agent, screen):
    return int(started(agent).keys(screen)[0])


def fly(agent, frames, bullets=(), enemies=(), items=(), **player):
    """Let an agent move among bullets that keep their acceleration. Gives its touches and where it ends."""
    bullets = [{"id": slot + 1, "vx": 0.0, "vy": 0.0, **each} for slot, each in enumerate(bullets)]
    pulls = [each.pop("ay", 0.0) for each in bullets]
    player, touches = {**PLAYER, **player}, 0
    started(agent)
    for frame in range(frames):
        key = agent.keys(Screen(bullets, enemies, items, frame, **player))[0]
        speed = player["speed_slow" if key & SLOW else "speed_fast"] * player["speed_factor"]
        player["x"] = min(max(player["x"] + HEADING_X[key] * speed, -136), 136)
        player["y"] = min(max(player["y"] + HEADING_Y[key] * speed, 16), 432)
        for bullet, pull in zip(bullets, pulls, strict=True):
            bullet["left"] = max(bullet.get("left", 0) - 1, 0)
            bullet["hittable"] = bullet["left"] == 0
            bullet["vy"] += pull
            bullet["x"] += bullet["vx"]
            bullet["y"] += bullet["vy"]
        for body in _table(bullets).rows[0]:
            touches += body_touches(body, player["x"] - body.x, player["y"] - body.y, 3.0, 3.0)
    return touches, (player["x"], player["y"])


def wall_with_gap(gap_x, y=300.0):
    """A falling row of bullets, too fast to run from, with one way through."""
    return [rect(x, y, 12.0, vy=5.0) for x in range(-144, 145, 12) if abs(x - gap_x) > 12]


def started_lineup(agent, seeds, game="survival", **keywords):
    lineup = Lineup(make_game(game, len(seeds), **keywords), [agent])
    lineup.reset(np.arange(len(seeds)), np.array(seeds))
    return lineup


def advance(lineup, frames):
    """The first seat's key words, as frames by matches; 0 once a match has ended."""
    sent = []
    for _ in range(frames):
        keys = lineup.keys()
        sent.append(keys[:, 0] * lineup.game.playing)
        lineup.game.advance(keys)
    return np.array(sent)


def play(agent, seeds, frames, **keywords):
    return advance(started_lineup(agent, seeds, **keywords), frames)


def digest_of_keys(names):
    """What these agents weigh and press in a few frames among bullets of every shape."""
    bullets = [*wall_with_gap(-24, y=340.0), circle(30, 400, 9.0, vx=-2.0), laser(-150, 0, 1.3)]
    seen = []
    for name in names:
        agent = controller(name)()
        seen.append(np.hstack(fly(agent, 6, bullets, [rect(40, 300, 16.0)])).tolist())
        seen.append(agent.explain(Screen(bullets[-2:]), 0).risks)
    return str(zlib.crc32(repr(seen).encode()))
