import json
import pickle

import gymnasium
import pytest

from danmaku_env import DanmakuError, make_game
from danmaku_env.barrage import FAMILY_SETS
from danmaku_env.barrage.pattern_files import MAX_FILES
from danmaku_env.core.streams import MAX_SEED
from tests.env.barrage.helpers import RING, checksums, stand, started
from tests.platforms import needs_symbolic_links


def levels(seeds, **keywords):
    return started(seeds, **keywords).statistics()["level"].tolist()


def test_the_seed_picks_a_level_as_in_procgen():
    assert levels([0, 7, 12]) == [0, 7, 12]
    assert levels([0, 7, 12], start_level=100, num_levels=5) == [100, 102, 102]
    assert min(levels([MAX_SEED, MAX_SEED - 1], start_level=2**62)) >= 2**62


def test_a_level_depends_on_its_number_alone():
    first, second, third = checksums([0, 7, 12], start_level=100, num_levels=5)
    assert first != second == third == checksums([102])[0]


def test_the_test_split_has_levels_of_its_own():
    seeds = list(range(20))
    assert len({*checksums(seeds), *checksums(seeds, split="test")}) == 40


def test_held_out_families_appear_only_when_asked_for():
    def seen(**keywords):
        view = started(list(range(150)), **keywords).view()
        return {view.title(match) for match in range(150)}

    assert seen() == set(FAMILY_SETS["train"])
    assert seen(families="held-out") == set(FAMILY_SETS["held-out"])
    assert seen(families=["wall", "weave"]) == seen(families="weave, wall") == {"wall", "weave"}


def test_info_names_the_level():
    env = gymnasium.make("Danmaku/Barrage-v0", start_level=40, num_levels=1)
    _, info = env.reset()
    assert (info["level"], info["dropped"], info["bullets"]) == (40, 0, 0)


@needs_symbolic_links
def test_a_folder_is_searched_to_any_depth_and_the_settings_hold_its_files(tmp_path, caplog):
    for name in ("b.xml", "deep/er/A.XML", "deep/z.BulletML", "notes.txt", "._b.xml", ".trash/c.xml"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(RING if name[0] in "bd" else "not a pattern")
    (tmp_path / "deep" / "circle").symlink_to(tmp_path)
    game = started([0, 1, 3], patterns=tmp_path)
    assert game.pattern_names == ["b.xml", "deep/er/A.XML", "deep/z.BulletML"]
    assert "._b.xml, .trash, notes.txt" in caplog.text
    assert game.statistics()["level"].tolist() == [0, 1, 0]
    expected, settings = checksums([4, 5], patterns=str(tmp_path)), json.loads(json.dumps(game.settings()))
    (tmp_path / "b.xml").unlink()
    assert checksums([4, 5], **settings) == expected
    copy = pickle.loads(pickle.dumps(game))
    assert stand(copy, 90).checksum(1) == stand(game, 90).checksum(1)


def test_an_edited_file_is_read_again(tmp_path):
    path = tmp_path / "mine.xml"
    path.write_text(RING)
    before = checksums([0], patterns=path)
    path.write_text(RING.replace("45", "44"))
    assert checksums([0], patterns=path) != before


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"families": "rign"}, "did you mean 'ring'"),
        ({"families": []}, "one name or a list"),
        ({"num_levels": -1}, "num_levels must be a whole number"),
        ({"split": "valid"}, "unknown split"),
        ({"patterns": "no/such.xml"}, "such.xml: No such file"),
        ({"patterns": 3}, "a BulletML file or a folder"),
        ({"patterns": {}}, "holds no .xml file"),
        ({"patterns": {str(n): RING for n in range(MAX_FILES + 1)}}, "limit of 1,000 files"),
        ({"patterns": {"ring": RING}, "num_levels": 5}, "num_levels is for generated levels"),
        ({"rules": {"life": 3}}, "not barrage"),
    ],
)
def test_bad_keywords_are_refused(keywords, message):
    with pytest.raises(DanmakuError, match=message):
        make_game("barrage", **keywords)


def test_another_game_says_whose_keyword_levels_is():
    with pytest.raises(DanmakuError, match="'levels' is for barrage, not survival"):
        make_game("survival", levels=[1])
