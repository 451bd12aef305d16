"""States built by hand. The rules run uncompiled on them, as the plain functions that they are."""

import numpy as np

from danmaku_env import make_game
from danmaku_env.compiler.records import new_records
from danmaku_env.duel.rules.bullets import spawn_bullet
from danmaku_env.duel.rules.enemies import spawn_enemy
from danmaku_env.duel.rules.hits import what_touches
from danmaku_env.duel.rules.match import step_field, step_match
from danmaku_env.duel.rules.rounds import start_match
from danmaku_env.duel.sources import NO_SOURCE
from danmaku_env.duel.state import Parcel
from danmaku_env.shooter.figures import NEVER
from danmaku_env.shooter.kinds import BulletKind, EnemyKind

QUIET = {"first_fairy_frame": NEVER, "first_visit_frame": NEVER, "first_attack_frame": NEVER}


class Scene:
    """A match in which nothing enters by itself."""

    def __init__(self, game="versus", seed=0, rules=None, **keywords):
        self.game = make_game(game, rules=QUIET | (rules or {}), **keywords)
        self.match, self.rules = self.game.matches[0], self.game.rules[0]
        start_match(self.match, self.rules, seed)
        self.field, self.other = self.match.fields
        self.player, self.tally = self.field.player, self.field.tally
        self.bullets, self.enemies = self.field.bullets, self.field.enemies

    def run(self, frames=1, keys=0):
        """Step the first field alone, so that what it sends stays in transit."""
        for _ in range(frames):
            step_field(self.field, self.rules, keys)

    def run_match(self, frames=1, keys=(0, 0)):
        for _ in range(frames):
            step_match(self.match, self.rules, keys)

    def bullet(self, x, y, kind=BulletKind.PELLET, side=4.0, vx=0.0, vy=0.0):
        slot = spawn_bullet(self.field, (0, kind.value, side), (x, y), 0.0, 1.0)
        if slot >= 0:
            self.bullets.vx[slot], self.bullets.vy[slot] = vx, vy
        return slot

    def enemy(self, x, y, kind=EnemyKind.FAIRY, grade=0):
        self.field.spirits += kind in (EnemyKind.SPIRIT, EnemyKind.ACTIVE_SPIRIT)
        return spawn_enemy(self.field, self.rules, kind.value, grade, (x, y))

    def kill(self, kind=EnemyKind.FAIRY, grade=0, x=100.0, y=100.0):
        self.enemies.hit_points[self.enemy(x, y, kind, grade)] = 0
        self.run()

    def is_touched(self):
        return what_touches(self.field, self.rules)[0] != NO_SOURCE

    def sent(self, kind):
        rows = live_rows(self.field.sent)
        return rows[rows["kind"] == kind]

    def speeds(self):
        return np.hypot(live(self.bullets, "vx"), live(self.bullets, "vy"))

    def headings(self):
        return np.degrees(np.arctan2(live(self.bullets, "vy"), live(self.bullets, "vx")))


def live(pool, column):
    return pool[column][: pool.count]


def live_rows(pool):
    return pool.rows[: pool.count]


def parcel(x=0.0, y=64.0, kind=0, detail=0):
    row = new_records(Parcel, 1)[0]
    row.x, row.y, row.kind, row.detail = x, y, int(kind), detail
    return row


def one_pattern(**emitter):
    return {"pattern": [{"name": "only", "emitter": [emitter]}]}


def wandering_keys(seed, frames, shape=()):
    """Random key words, each held for a while, so that charges ripen and the player gets about."""
    random = np.random.default_rng(seed)
    words = random.integers(256, size=(frames, *shape))
    words &= np.where(random.random(words.shape) < 0.9, 0xFD, 0xFF)
    changes = random.random(words.shape) < 0.03
    index = np.maximum.accumulate(np.where(changes, np.arange(frames).reshape(-1, *[1] * len(shape)), 0))
    return np.take_along_axis(words, index, axis=0)
