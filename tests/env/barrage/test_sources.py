import json

import pytest

from danmaku_env.barrage import FAMILY_SETS, Attack, Level
from danmaku_env.barrage.generator.markup import VANISH, absolute, aim, fire, wait
from tests.env.barrage.helpers import stand, started
from tests.env.bulletml.helpers import document

# Only the bullet's own bullet flies at the player.
RELAY = document(fire(absolute(0), 0.1, wait(5) + fire(aim(), 3) + VANISH) + wait(50))


def test_a_bullet_that_a_bullet_fired_has_its_family_though_the_emitter_has_moved_on():
    slow_shards = Attack("split/1", numbers={"pace": 0.4, "delay": 1, "period": 300})
    level = Level([[slow_shards, Attack("fan", numbers={"speed": 0})]], rank=0)
    game = started([0], levels=level)
    assert (game.view().hit_log(0), game.view().sources_met(0)) == ([], {})
    view = stand(game, 500).view()
    [hit] = json.loads(json.dumps(view.hit_log(0)))
    assert (hit["source"], hit["frame"], view.title(0)) == ("split", game.frames[0], "fan")
    assert (hit["x"], hit["y"]) == (view.player.x[0], view.player.y[0])
    assert max(abs(hit["source_x"] - hit["x"]), abs(hit["source_y"] - hit["y"])) <= 7.5
    assert view.sources_met(0) == {"fan": 1, "split": 1}


@pytest.mark.parametrize(
    ("keywords", "name"),
    [
        ({"patterns": {"a.xml": document(fire(aim(), 0) + wait(9)), "b.xml": RELAY}}, "b.xml"),
        ({"levels": Level(bulletml=RELAY, name="mine.xml")}, "mine.xml"),
        ({"levels": Level([[Attack("sentry")]])}, "sentry"),
    ],
)
def test_a_file_or_the_sentry_is_a_source(keywords, name):
    view = stand(started([1], **keywords), 300).view()
    assert view.hit_log(0)[0]["source"] == name and view.sources_met(0)[name] >= 1


def test_every_family_is_told_apart():
    families = FAMILY_SETS["all"]
    levels = [Level(Level.generate(0, 3, families=each).emitters[1:]) for each in families]
    view = stand(started(list(range(len(levels))), levels=levels), 1200).view()
    assert [view.hit_log(match)[0]["source"] for match in range(len(levels))] == list(families)
    assert view.tints.max() < 8


def test_an_emitters_body_counts_as_its_attack():
    level = Level([[Attack("sentry", numbers={"speed": 0})], [Attack("ring", y=448)]], entry_frames=[0, 60])
    view = stand(started([0], levels=level), 100).view()
    assert view.hit_log(0)[0]["source"] == "ring" and view.sources_met(0) == {"sentry": 1, "ring": 1}
