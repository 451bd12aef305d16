import gzip

import numpy as np
import pytest

from danmaku_env import DanmakuError
from danmaku_env.games import GAMES
from danmaku_env.recording import Recording, verify
from danmaku_env.recording.format import MAX_BYTES
from tests.env.recording.helpers import BULLETML, PATTERNS, STORED, rewrite, short_recording

USERS_FILES = [
    ("survival", "patterns", PATTERNS.format(name="mine", count=9)),
    ("pursuit", "map", "e..#\n.#.p\n"),
    ("barrage", "patterns", BULLETML),
]


@pytest.fixture
def path(tmp_path):
    short_recording("pursuit").save(tmp_path / "game.dmk")
    return tmp_path / "game.dmk"


@pytest.mark.parametrize("name", [*GAMES, "barrage-patterns"])
def test_the_stored_recording_still_replays(name):
    recording = Recording.load(STORED / "recordings" / f"{name}-v0.dmk")
    assert recording.frames > 50
    assert recording.env_id == GAMES[name.removesuffix("-patterns")].id
    assert not verify(recording).playing[0]


@pytest.mark.parametrize("game", GAMES)
def test_a_saved_recording_is_small_and_reads_back(game, tmp_path):
    made = short_recording(game)
    made.save(tmp_path / "game.dmk")
    read = Recording.load(tmp_path / "game.dmk")
    assert np.array_equal(read.keys, made.keys)
    assert (read.seed, read.players, read.checksums) == (3, made.players, made.checksums)
    assert (tmp_path / "game.dmk").stat().st_size < 2000
    verify(read)


@pytest.mark.parametrize(("game", "keyword", "text"), USERS_FILES, ids=lambda value: value[:8])
def test_a_users_file_travels_inside_the_recording(game, keyword, text, tmp_path):
    source = tmp_path / "mine.txt"
    source.write_text(text)
    short_recording(game, **{keyword: str(source)}).save(tmp_path / "game.dmk")
    source.unlink()
    verify(Recording.load(tmp_path / "game.dmk"))


@pytest.mark.parametrize(("game", "keyword", "text"), USERS_FILES, ids=lambda value: value[:8])
def test_settings_may_not_name_a_file(game, keyword, text, tmp_path):
    (tmp_path / "other.txt").write_text(text)
    short_recording(game).save(tmp_path / "game.dmk")
    rewrite(tmp_path / "game.dmk", settings={keyword: str(tmp_path / "other.txt")})
    with pytest.raises(DanmakuError, match=f"must hold its own {keyword}"):
        Recording.load(tmp_path / "game.dmk")


def test_the_name_of_a_shooters_pattern_set_is_a_path_in_barrage(tmp_path):
    short_recording("barrage").save(tmp_path / "game.dmk")
    rewrite(tmp_path / "game.dmk", settings={"patterns": "train"})
    with pytest.raises(DanmakuError, match="must hold its own patterns"):
        Recording.load(tmp_path / "game.dmk")


def test_a_cut_at_any_byte_is_refused(path):
    content = path.read_bytes()
    for length in range(2, len(content)):
        path.write_bytes(content[:length])
        with pytest.raises(DanmakuError, match=r"game\.dmk: the recording is cut short"):
            Recording.load(path)


def test_an_altered_byte_is_refused(path):
    content = path.read_bytes()
    for index in range(10, len(content)):  # gzip's own header holds nothing of ours
        path.write_bytes(content[:index] + bytes([content[index] ^ 0x41]) + content[index + 1 :])
        with pytest.raises(DanmakuError, match=r"damaged|cut short"):
            Recording.load(path)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"", "not a danmaku recording"),
        (lambda: gzip.compress(b"[1]"), "not a danmaku recording"),
        (lambda: gzip.compress(b"[" * 100_000), "not a danmaku recording"),
        (lambda: bytes(MAX_BYTES + 1), "larger than the limit"),
        (lambda: gzip.compress(bytes(MAX_BYTES + 1), 1), "unpacks to more than the limit"),
    ],
)
def test_other_files_are_refused(path, make, message):
    path.write_bytes(make())
    with pytest.raises(DanmakuError, match=message):
        Recording.load(path)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": 3, "keys": None}, "format 3 is newer"),
        ({"env_id": "Danmaku/Pursuit-v7"}, "Pursuit-v7', which this version lacks"),
        ({"env_id": "chess"}, "unknown game"),
        ({"seed": -1}, "seed must be"),
        ({"settings": []}, "settings must"),
        ({"settings": {"colour": 1}}, "unknown Pursuit keyword"),
        ({"keys": []}, "a list for each seat"),
        ({"keys": [[1], [], []]}, "all of one length"),
        ({"keys": [[256], [0], [0]]}, "from -1 to 255"),
        ({"keys": [[1.5], [0], [0]]}, "from -1 to 255"),
        ({"players": [[0, ["one"]]]}, "a name for each seat"),
        ({"checksums": []}, "start at frame 0"),
        ({"checksums": [[0, 1]]}, "the last frame"),
        ({"checksums": [[[], 1]]}, "a frame in checksums"),
    ],
)
def test_a_bad_field_is_named(path, changes, message):
    rewrite(path, **changes)
    with pytest.raises(DanmakuError, match=message):
        Recording.load(path)
