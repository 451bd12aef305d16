import json
from pathlib import Path

import numpy as np
import pytest

from danmaku_env import DanmakuError, make_game
from danmaku_env.duel.patterns.toml_format import MAX_FILE_BYTES, load_patterns
from danmaku_env.duel.preview import PatternPreview
from danmaku_env.duel.rulebook import EmitterKind

STORED = Path(__file__).parents[3] / "stored" / "patterns" / "format-1.toml"
HEAD = '[[pattern]]\nname = "mine"\n[[pattern.emitter]]\n'


def test_the_test_patterns_are_of_other_families():
    train, test = load_patterns("train"), load_patterns("test")
    assert (len(train), len(test), len(load_patterns("all"))) == (12, 4, 16)
    assert {pattern.family for pattern in train}.isdisjoint(pattern.family for pattern in test)
    assert len({emitter["kind"] for pattern in train for emitter in pattern.emitters}) == len(EmitterKind)


def test_the_stored_sample_opens_whole():
    [bloom, gate] = load_patterns(STORED)
    assert (bloom.name, bloom.family, bloom.character, gate.character) == ("bloom", "flowers", "mist", None)
    assert [emitter["kind"] for emitter in bloom.emitters + gate.emitters] == ["spiral", "wall", "laser"]
    assert (bloom.emitters[0]["count"], bloom.emitters[0]["turn"], gate.emitters[1]["warning"]) == (
        [4, 9],
        0.5,
        40,
    )


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "  \n\n"),
    ],
)
def test_files_as_people_save_them_read_the_same(tmp_path, resave):
    path = tmp_path / "mine.toml"
    path.write_bytes(resave(STORED.read_text()).encode())
    assert load_patterns(path) == load_patterns(STORED)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + 'kind = "ring"\nsped = 2', "'mine', emitter 1: unknown key 'sped'; did you mean 'speed'"),
        (HEAD + 'kind = "Ring"', "did you mean 'ring'"),
        (HEAD + "count = 3", "needs the key 'kind'"),
        (HEAD + 'kind = "ring"\ncount = 5000', "count must be a number from 1 to 128"),
        (HEAD + 'kind = "ring"\nspeed = nan', "speed must be a number"),
        (HEAD + 'kind = "ring"\nspeed = "2"', "speed must be a number"),
        (HEAD + 'kind = "ring"\nspeed = [1, 2, 3]', "one number, or two"),
        (HEAD + 'kind = "ring"\naim = "yes"', "true or false"),
        (HEAD + "kind = ring", "not valid TOML.*line 4"),
        ((HEAD + 'kind = "ring"\n') * 2, "two patterns have the name 'mine'"),
        ('[pattern]\nname = "mine"', "double brackets"),
        ("", r"at least one \[\[pattern\]\]"),
        ('[[pattern]]\n[[emitter]]\nkind = "ring"', r"write \[\[pattern.emitter\]\]"),
        ("format = 2", "needs a newer"),
        pytest.param("[[pattern]]\n" * 65, "more than 64", id="too many"),
        pytest.param("#" * (MAX_FILE_BYTES + 1), "larger than the limit", id="too large"),
    ],
)
def test_a_bad_file_names_itself_and_the_cause(tmp_path, text, message):
    path = tmp_path / "mine.toml"
    path.write_text(text)
    with pytest.raises(DanmakuError, match=f"mine.toml: .*{message}"):
        make_game("survival", patterns=path)


BUSY = {"count": 8, "volleys": 3, "layers": 2, "turn": 1.0, "warning": 20}
CHANGES = {
    **dict.fromkeys(("x", "y", "angle", "spin", "spread", "width", "length", "size"), 20),
    **dict.fromkeys(("count", "volleys", "interval", "speed", "layers", "layer_step", "turn"), 4),
    **dict.fromkeys(("warning", "duration", "steer_frames"), 3),
    "start": 15,
    "gap": 200,
    "acceleration": 0.5,
    "erasable": True,
}


def shown(path, emitter):
    """What is on screen as the emitter fires."""
    path.write_text(HEAD + "".join(f"{key} = {json.dumps(value)}\n" for key, value in emitter.items()))
    preview, screens = PatternPreview(path), []
    for frame in range(1, 37):
        preview.advance()
        if frame % 12 == 0:
            screens.append((preview.game.checksum(), preview.game.view().bullets.hittable.sum()))
    return screens


@pytest.mark.parametrize(
    "base",
    [
        *({"kind": kind.name.lower(), **BUSY} for kind in EmitterKind),
        *({"kind": kind, "warning": 20} for kind in ("fan", "laser")),
    ],
    ids=str,
)
def test_exactly_the_keys_that_change_nothing_are_warned_of(base, tmp_path, caplog):
    before = shown(tmp_path / "base.toml", base)
    for key, value in CHANGES.items():
        caplog.clear()
        idle = shown(tmp_path / f"{key}.toml", base | {key: value}) == before
        assert (f": {key} does nothing" in caplog.text) == idle, key


def test_an_idle_key_is_named_once_and_the_file_still_loads(tmp_path, caplog):
    path = tmp_path / "mine.toml"
    path.write_text(HEAD + 'kind = "ring"\ngap = 48')
    make_game("survival", patterns=path)
    make_game("survival", **make_game("survival", patterns=path).settings())
    assert caplog.messages == [f"{path}: pattern 'mine', emitter 1: gap does nothing on a ring emitter"]


def test_settings_carry_a_users_patterns():
    game = make_game("versus", patterns=str(STORED))
    again = make_game("versus", **json.loads(json.dumps(game.settings())))
    assert again.rules.view(np.uint8).tobytes() == game.rules.view(np.uint8).tobytes()


def test_the_stage_repeats_a_single_volley_after_a_pause(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(HEAD + 'kind = "ring"\ncount = 5\nspeed = 0.3')
    stage, counts = PatternPreview(path), []
    for _ in range(100):
        stage.advance()
        counts.append(stage.game.view().bullets.count[0])
    assert (counts[0], counts[80], counts[99]) == (5, 5, 10)
