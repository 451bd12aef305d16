import numpy as np
import pytest

from danmaku_env import DanmakuError, make_game
from danmaku_env.barrage import Level
from danmaku_env.barrage.generator.markup import VANISH, absolute, aim, change_speed, fire, repeat, turn, wait
from danmaku_env.recording import Recording, verify
from tests.env.barrage.helpers import RING, checksums, stand, started
from tests.env.bulletml.helpers import document
from tests.env.recording.helpers import STORED
from tests.platforms import needs_symbolic_links

SILENT = {
    "idle": document(wait(30)),
    "late": document(wait(5000) + fire(aim(), 1)),
    "gone first": document(VANISH + wait(1) + fire(aim(), 1)),
    "duds": document(fire(aim(), 1, VANISH) + wait(5)),
}


@needs_symbolic_links
def test_a_folder_plays_without_its_bad_files_and_names_each_once(tmp_path, caplog):
    files = {"good": RING, "typo": document("\n<wiat>1</wiat>"), "huge": " " * (2**20 + 1), **SILENT}
    for name, text in files.items():
        (tmp_path / f"{name}.xml").write_text(text)
    (tmp_path / "lost.xml").symlink_to("nowhere")
    game = started([0, 1], patterns=tmp_path)
    assert game.pattern_names == list(game.settings()["patterns"]) == ["good.xml"]
    assert checksums([3], patterns=tmp_path) == checksums([3], patterns={"good": RING})
    reasons = game.left_out
    assert reasons["typo.xml"].startswith("line 2: <wiat> cannot stand")
    assert reasons["huge.xml"].startswith("larger") and reasons["lost.xml"].startswith("No such file")
    assert all(reasons[f"{name}.xml"].startswith("it fires no bullet") for name in SILENT)
    assert [caplog.text.count(str(tmp_path / name)) for name in reasons] == [1] * 7


def test_a_single_bad_file_and_a_folder_with_nothing_playable_are_refused(tmp_path):
    for name, text in SILENT.items():
        (tmp_path / f"{name}.xml").write_text(text)
    with pytest.raises(DanmakuError, match="none of its 4 files can be played"):
        make_game("barrage", patterns=tmp_path)
    for load in (Level.from_bulletml, lambda path: make_game("barrage", patterns=path)):
        with pytest.raises(DanmakuError, match=r"idle\.xml: it fires no bullet"):
            load(tmp_path / "idle.xml")


@pytest.mark.parametrize("direction", [0, 90, 180, 270])
def test_an_emitter_that_would_leave_before_it_fires_is_held_at_the_edge(direction):
    leave = turn(absolute(direction)) + change_speed(6) + wait(40)
    game = started([0], True, patterns={"leaves": document(leave + repeat(100, fire(aim(), 1), wait(2)))})
    assert stand(game, 120).view().bullets.count[0] > 20
    assert np.abs(game.view().enemies.x).max() <= 144


def test_a_recording_made_before_that_rule_and_with_files_now_left_out_still_verifies():
    recording = Recording.load(STORED / "recordings" / "barrage-leaving-v0.dmk")
    assert len(verify(recording).pattern_names) == 3 and recording.frames > 200


@pytest.mark.parametrize("game", ["barrage", "survival"])
@pytest.mark.parametrize(
    "text", ["x" * 5000, "a/" * 1500, RING * 20, "a\0b"], ids=["long", "deep", "text", "zero"]
)
def test_a_string_that_is_no_path_gets_a_short_message(game, text):
    with pytest.raises(DanmakuError) as error:
        make_game(game, patterns=text)
    assert len(str(error.value)) < 200


def test_text_is_not_decoded_again_by_the_encoding_that_it_declares():
    text = f'<?xml version="1.0" encoding="UTF-16"?><!-- 弾 -->{RING}'
    assert checksums([0], patterns={"a": text}) == checksums([0], patterns={"a": RING})
    assert Level(bulletml=text) == Level(bulletml=RING)
