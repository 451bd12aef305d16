import errno
import subprocess
import sys

import pytest

from danmaku_env import DanmakuError
from danmaku_env.core.files import locked, replacing, writing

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
