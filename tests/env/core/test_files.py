import errno
import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from danmaku_env import DanmakuError
from danmaku_env.core.files import (
    FileInUseError,
    catch_up,
    check_output,
    locked,
    read_bytes,
    replacing,
    shell_quoted,
    writing,
)

FULL = OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("is_folder", [False, True])
def test_a_second_writer_is_refused_by_name_and_nothing_is_left(tmp_path, is_folder):
    path = tmp_path / "new" / "out"
    with locked(path, is_folder=is_folder):
        for _ in range(2):  # being refused does not free it
            with (
                pytest.raises(DanmakuError, match="out is in use"),
                locked(path.parent / ".." / "new" / "out", is_folder=is_folder),
            ):
                pass
    assert list(tmp_path.iterdir()) == []


def test_a_killed_process_leaves_no_lock_held(tmp_path):
    path = tmp_path / "out.json"
    code = "import filelock, sys; lock = filelock.FileLock(sys.argv[1]); lock.acquire(); print(); input()"
    command = [sys.executable, "-uc", code, tmp_path / ".out.json.lock"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        with pytest.raises(DanmakuError, match="in use"), locked(path):
            pass
        holder.kill()
    with locked(path):
        path.write_text("kept")
    assert list(tmp_path.iterdir()) == [path]


def test_a_failed_write_names_the_file_and_keeps_the_old_one(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("old")
    with pytest.raises(OSError) as caught, writing(tmp_path), replacing(path) as draft:
        draft.write_text("half")
        raise FULL
    assert (caught.value.filename, caught.value.errno) == (str(path), errno.ENOSPC)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


def test_a_failed_write_is_found_behind_a_librarys_own_error(tmp_path):
    with (
        pytest.raises(OSError, match=r"No space left on device: .*model\.zip"),
        replacing(tmp_path / "model.zip"),
    ):
        try:
            raise FULL
        finally:
            raise RuntimeError("unexpected pos 64 vs 0")


def test_other_errors_pass_unchanged(tmp_path):
    with pytest.raises(KeyError), replacing(tmp_path / "out"):
        raise KeyError
    with pytest.raises(FileNotFoundError, match="input"), replacing(tmp_path / "out"):
        (tmp_path / "input").read_text()


@contextmanager
def held_open(path):
    """As by a viewer on Windows. Elsewhere an open file can be replaced, so the refusal is put in."""
    replace = os.replace

    def refusing(source, target):
        if os.fspath(target) == os.fspath(path):
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(source, target)

    with pytest.MonkeyPatch.context() as patch, path.open("rb"):
        if sys.platform != "win32":
            patch.setattr(os, "replace", refusing)
        patch.setattr("danmaku_env.core.files._RETRY_SECONDS", (0, 0))
        yield


def replace_text(path, text):
    with replacing(path) as draft:
        draft.write_text(text)


@pytest.mark.parametrize(
    ("finish", "last"), [(catch_up, "third"), (lambda path: replace_text(path, "fourth"), "fourth")]
)
def test_what_cannot_replace_an_open_file_waits_beside_it(tmp_path, finish, last):
    path = tmp_path / "out.csv"
    path.write_text("first")
    with held_open(path):
        for text in ("second", "third"):
            with pytest.raises(FileInUseError, match=r"open in another program.*out\.danmaku-new\.csv"):
                replace_text(path, text)
        with pytest.raises(FileInUseError):
            catch_up(path)
    assert sorted(file.read_text() for file in tmp_path.iterdir()) == ["first", "third"]
    finish(path)
    catch_up(path)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == last


@pytest.mark.parametrize(
    ("platform", "word", "typed"),
    [
        ("linux", "my run", "'my run'"),
        ("win32", r"runs\a-1", r"runs\a-1"),
        ("win32", r"C:\my runs\a", r'"C:\my runs\a"'),
        ("win32", "a&b", '"a&b"'),
    ],
)
def test_a_word_is_quoted_for_the_platforms_shell(monkeypatch, platform, word, typed):
    monkeypatch.setattr(sys, "platform", platform)
    assert shell_quoted(word) == typed


@pytest.mark.parametrize(
    "text", ["a" * 5000, "a/" * 2000, "<bulletml>\n" * 20], ids=["word", "path", "lines"]
)
def test_text_that_is_given_as_a_files_name_is_not_printed_whole(text):
    with pytest.raises(DanmakuError) as caught:
        read_bytes(text, 100)
    assert len(str(caught.value)) < 150


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has drives and forbidden letters")
@pytest.mark.parametrize("name", ["Q:/out.csv", "ab:c.csv", "what?.csv"])
def test_a_name_that_windows_cannot_write_is_refused_beforehand(name):
    with pytest.raises(DanmakuError, match=r"cannot write|on Windows"):
        check_output(name, ".csv")
