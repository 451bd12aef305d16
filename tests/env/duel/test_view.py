import json

import numpy as np
import pytest

from danmaku_env import make_game
from danmaku_env.duel.rules.bullets import land_pellet
from danmaku_env.duel.rules.casts import cast_pattern
from danmaku_env.duel.rules.ex_attacks import land_ex_attack
from danmaku_env.shooter.kinds import Character, EnemyKind, ParcelKind
from tests.env.shooter.helpers import Scene, one_pattern, parcel, wandering_keys


def sources_of(scene):
    view = scene.game.view()
    return [hit["source"] for hit in view.hit_log(0)], view.sources_met(0)


def test_a_hit_is_logged_as_things_stood_before_it():
    scene = Scene()
    scene.player.gauge = 250
    scene.run_match(4)
    scene.bullet(1, 382)
    scene.run_match()
    place = {"x": 0, "y": 384, "source_x": 1, "source_y": 382}
    assert scene.game.view().hit_log(0) == [
        {"frame": 5, "source": "pellet", "gauge": 250, "could_bomb": True} | place
    ]
    assert scene.game.view(1).hit_log(0) == []
    assert scene.game.statistics()["hits_with_bomb"].tolist() == [1]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("heavy pellet", lambda s: land_pellet(s.field, s.rules, parcel(0, 384, ParcelKind.HEAVY))),
        ("fairy", lambda s: s.enemy(0, 384)),
        ("spirit", lambda s: s.enemy(0, 384, EnemyKind.SPIRIT)),
        ("boss", lambda s: s.enemy(0, 384, EnemyKind.BOSS)),
        ("gale EX", lambda s: land_ex_attack(s.field, Character.GALE.value, parcel(0, 380))),
    ],
)
def test_a_hazard_is_named_by_its_kind(source, cause):
    scene = Scene()
    cause(scene)
    scene.run()
    assert sources_of(scene) == ([source], {source: 1})


@pytest.mark.parametrize("emitter", [{"kind": "fan"}, {"kind": "fan", "erasable": True}, {"kind": "laser"}])
def test_what_a_pattern_fires_is_named_after_it(emitter):
    scene = Scene(patterns=one_pattern(count=1, volleys=1, aim=True, **emitter))
    cast_pattern(scene.field, scene.rules, 0, 1, (0.0, 350.0), False)
    scene.run(90)
    assert sources_of(scene) == (["only"], {"only": 1})


@pytest.mark.parametrize(
    ("name", "keywords"), [("survival", {"start_frame": 5000}), ("blitz", {"rounds_to_win": 2})]
)
def test_the_log_follows_the_episode_through_rounds_and_a_late_start(name, keywords):
    game = make_game(name, character="random", opponent_character="random", **keywords)
    for seed in range(2):
        game.reset(np.array([0]), np.array([seed]))
        frames = []
        for keys in wandering_keys(seed, 6000, (1, len(game.seats))):
            if game.playing[0]:
                game.advance(keys)
                frames += [game.frames[0]] * (game.matches[0].fields[0].tally.hits - len(frames))
        log = json.loads(json.dumps(game.view().hit_log(0)))
        assert len(frames) >= 3 and [hit["frame"] for hit in log] == frames
        assert {hit["source"] for hit in log} <= set(game.view().sources_met(0))


def test_hits_beyond_the_log_are_still_counted():
    scene = Scene(rules={"life": 10_000})
    scene.field.hit_log.count = len(scene.field.hit_log.rows)
    scene.bullet(0, 384)
    scene.run()
    assert (len(scene.game.view().hit_log(0)), scene.tally.hits) == (128, 1)
