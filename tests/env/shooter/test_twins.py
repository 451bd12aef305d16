"""Each vectorised pass and its compiled loop twin leave the same bits, on the states of random play."""

import numba
import numpy as np
import pytest

from danmaku_env import make_game
from danmaku_env.compiler.records import move_slot, new_records, wipe
from danmaku_env.core.shapes import cos, sin
from danmaku_env.duel import columns, pools
from danmaku_env.duel.observe import clearance as attacks
from danmaku_env.duel.observe.raster import paint_body
from danmaku_env.shooter import features, hits
from danmaku_env.shooter.observe import clearance, entities, raster
from tests.env.shooter.helpers import wandering_keys

f32 = np.float32
EXTENTS = new_records(raster.Extents, 1)[0]
SAMPLES = len(clearance.SAMPLES)
LENS = (-100.0, 150.0, 0.25, 0.2)


@pytest.fixture(scope="module")
def games():
    keywords = {
        "difficulty": "lunatic",
        "patterns": "all",
        "opponent_character": "random",
        "rules": {"life": 99},
    }
    game = make_game("versus", character="random", **keywords)
    found = []
    for seed in range(8):
        game.reset([0], [seed])
        for frame, keys in enumerate(wandering_keys(seed, 2000, (1, 2))):
            if frame % 250 == 0:
                found.append(game.snapshot())
            game.advance(keys)
    return game, found


def marked(pool, random):
    pool.gone[: pool.count] = random.random(pool.count) < random.choice([0.02, 0.5, 1.0])
    return pool


def wounded(enemies, random):
    enemies.hit_points[: enemies.count] -= random.integers(20, size=enemies.count)
    return enemies


def disc(random):
    return random.uniform(-144, 144), random.uniform(0, 448), random.uniform(0, 200)


def sight(random):
    samples, lead = int(random.choice([1, SAMPLES])), float(random.choice([0, 6]))
    return clearance.Sight(*disc(random)[:2], 3.0, 4.5, 12.0, samples, lead)


def placed(scratch, random):
    clearance.place_lanes(scratch, sight(random)._replace(samples=SAMPLES), 2.25)
    return scratch


def seen(scratch, pool, random):
    x, y, *rest = sight(random)
    chosen = clearance.Sight(np.clip(x, -136, 136), np.clip(y, 16, 432), *rest)
    clearance.place_lanes(scratch, chosen, 2.25)
    return scratch, pool, chosen


def gaps(scratch, random):
    scratch.gap = random.uniform(-4, 12, len(scratch.gap))
    return scratch


def course(random):
    return (*random.uniform(-60, 60, 2).astype(f32), *random.uniform(-5, 5, 3).astype(f32))


def body(field, random):
    attack = field.lasers.rows[0]
    attack.shape_kind = random.integers(3)
    attack.x, attack.y, attack.width = disc(random)
    attack.vx, attack.vy, attack.angle = random.uniform(-4, 4, 3)
    attack.angle = random.choice([attack.angle, 0.0, np.pi / 2, 2e-5])
    attack.along_x, attack.along_y = cos(attack.angle), sin(attack.angle)
    attack.height, attack.radius = random.uniform(4, 40, 2)
    return attack


def ranking(random):
    """Distances with ties, and some that differ in their last bits only."""
    memory, count = clearance.new_scratch()[0], int(random.choice([0, 5, 40, 129, 300, 1000]))
    memory.distances[:count] = random.integers(300, size=count) ** 2 + random.integers(3, size=count) / 1e6
    return memory, count, int(random.choice([4, 128]))


def canvas():
    return np.zeros((40, 48), dtype=np.uint8)


# Each makes its function's arguments from a field, the rules, scratch memory and a random generator.
CASES = {
    wipe: lambda f, r, s, g: (f.player,),
    move_slot: lambda f, r, s, g: (
        f.bullets,
        max(f.bullets.count - 1, 0),
        g.integers(max(f.bullets.count, 1)),
    ),
    pools.sweep: lambda f, r, s, g: (marked(f.bullets, g),),
    columns.fly: lambda f, r, s, g: (f.bullets, g.uniform(0, 16)),
    columns.steer: lambda f, r, s, g: (f.bullets, r, f.frame),
    columns.turn: lambda f, r, s, g: (f.enemies, f.frame),
    hits.first_touching: lambda f, r, s, g: (f.bullets, *disc(g)),
    columns.count_kind: lambda f, r, s, g: (f.bullets, g.integers(3)),
    columns.mark_inside: lambda f, r, s, g: (f.bullets, disc(g), g.integers(3)),
    columns.damage_inside: lambda f, r, s, g: (f.enemies, disc(g), 7, r.blast_shares),
    columns.land_shots: lambda f, r, s, g: (setattr(r, "shot_box_margin", 150.0) or f.shots, f.enemies, r),
    columns.mark_dead: lambda f, r, s, g: (wounded(f.enemies, g),),
    clearance.place_lanes: lambda f, r, s, g: (s, sight(g), 2.25),
    clearance.narrow_to_squares: lambda f, r, s, g: seen(s, f.bullets, g),
    attacks.narrow_to_circle: lambda f, r, s, g: (placed(s, g), SAMPLES, course(g), f32(21)),
    attacks.narrow_to_box: lambda f, r, s, g: (
        placed(s, g),
        SAMPLES,
        course(g),
        (f32(0.6), f32(0.8)),
        (f32(40), f32(5)),
    ),
    entities.rank: lambda f, r, s, g: ranking(g),
    features.write_clearance: lambda f, r, s, g: (np.zeros(68, f32), gaps(s, g)),
    features.rank_nearest: lambda f, r, s, g: (f, s),
    raster.paint_squares: lambda f, r, s, g: (canvas(), LENS, f.bullets, 4.0, 200, EXTENTS),
    paint_body: lambda f, r, s, g: (canvas(), LENS, body(f, g), 4.0, 200, EXTENTS),
}


def effects(function, make_arguments, games, seed):
    (game, snapshots), scratch = games, clearance.new_scratch()[0]
    game.matches.view(np.uint8)[:] = 0  # the last case may have written behind a pool's count
    game.restore(snapshots[seed])
    field = game.matches[0].fields[0]
    arguments = make_arguments(field, game.rules.copy()[0], scratch, np.random.default_rng(seed))
    result = function(*arguments)
    arrays = [each.tobytes() for each in arguments if isinstance(each, np.ndarray)]
    nearest = scratch.near[: min(4, field.enemies.count)].tolist() if len(arguments) == 2 else None
    if make_arguments is CASES[entities.rank]:
        nearest = arguments[0].near[:result].tolist()
    lanes = [] if arrays else [scratch[name].tobytes() for name in ("x", "y", "gap")]
    return result, game.matches.view(np.uint8).tobytes(), lanes, nearest, arrays


@pytest.mark.parametrize("vectorised", CASES, ids=lambda function: function.__name__)
def test_twins_agree(vectorised, games):
    loop = numba.njit(lambda *arguments: vectorised(*arguments))
    results = set()
    for seed in range(len(games[1])):
        expected = effects(vectorised, CASES[vectorised], games, seed)
        assert effects(loop, CASES[vectorised], games, seed) == expected
        if results <= {"0"} and expected != effects(lambda *arguments: None, CASES[vectorised], games, seed):
            results.add(repr(expected[0]))
    assert results - {"0"}, "no state gave this pass anything to do"
