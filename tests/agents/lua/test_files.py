import os
from pathlib import Path

import pytest
from lupa.lua51 import LuaRuntime

from danmaku_agents.lua import script_maker
from danmaku_agents.lua.script import LIMITS
from danmaku_env import DanmakuError
from tests.agents.lua.helpers import play, run_once, write_script
from tests.platforms import needs_posix, needs_symbolic_links

OUTSIDE = "return 'outside'"


@pytest.fixture
def folder(tmp_path):
    """A script's folder, with a file beside it that must stay as it is."""
    outside = write_script(tmp_path, OUTSIDE, "outside.lua")
    write_script(tmp_path / "ai" / "sub", OUTSIDE, "inner.lua")
    yield tmp_path / "ai"
    assert outside.read_text() == OUTSIDE
    assert sorted(file.name for file in tmp_path.iterdir()) == ["ai", "outside.lua"]


def refused(name, reason):
    return f"""
        for _, mode in ipairs({{'r', 'w', 'a', 'r+'}}) do
          local file, problem = io.open({name}, mode)
          assert(file == nil and problem:find('{reason}'), problem)
        end
        assert(loadfile({name}) == nil and not pcall(dofile, {name}))
    """


def test_a_log_is_kept_even_if_it_is_never_closed(folder):
    source = """
        log = io.open('my-log_1.txt', 'w')
        function main() log:write('life ', game_sides[1].player.life, '\\n') end
    """
    play(folder, source, frames=2)
    assert (folder / "my-log_1.txt").read_text() == "life 10\n" * 2


def test_a_log_may_be_opened_every_frame_and_left_to_the_collector(folder):
    play(folder, "function main() io.open('log.txt', 'a'):write('x') end", frames=50)
    assert (folder / "log.txt").read_text() == "x" * 50


def test_files_work_as_in_lua_on_windows(folder):
    (folder / "data.txt").write_bytes(b"one\r\n2 three\r\nfour\r\n")
    write_script(folder, "return ..., 7", "part.lua")
    run_once(
        folder,
        r"""
        local file = io.open('Data.TXT', 'rt')
        assert(io.type(file) == 'file' and type(file) == 'userdata' and io.type({}) == nil)
        local line, number, rest = file:read('*l', '*n', '*a')
        assert(line == 'one' and number == 2 and rest == ' three\nfour\n' and file:read() == nil)
        assert(file:seek('set') == 0)
        local lines = {}
        for each in file:lines() do lines[#lines + 1] = each end
        assert(table.concat(lines, '|') == 'one|2 three|four')
        assert(file:write('x') == nil and file:setvbuf('no'))
        assert(file:close() and io.type(file) == 'closed file' and not pcall(file.read, file))
        assert(io.open('data.txt', 'rb'):read(5) == 'one\r\n')
        assert(select(2, io.open('gone.txt')) == 'gone.txt: No such file or directory')
        assert(not pcall(io.open, 'data.txt', 'x') and not pcall(dofile))
        assert(select(2, dofile('Part.lua')) == 7 and loadfile('part.lua')(3) == 3)
        """,
    )


FILE_CALLS = r"""
    local seen = {}
    local function note(...)
      for index = 1, select('#', ...) do seen[#seen + 1] = tostring((select(index, ...))) end
      seen[#seen + 1] = '|'
    end
    local file = io.open(NAME, 'w+b')
    note(file:write(1.5, ' -2e1\n 0x10 .5x\n', '\nlast'), file:seek(), file:seek('set'))
    note(file:read('*n', '*n', '*n', '*n', '*n', '*l'))
    note(file:read(0), file:read(1), file:read('*line'), file:read(), file:read(9), file:read(0))
    note(file:read('*a'), file:read('*l'))
    note(file:seek('end', -4), file:write('L'), file:seek('cur', '-1'), file:read('*a'), file:flush())
    note(file:seek('set', -1))
    note(pcall(file.write, file, {}), pcall(file.read, file, 'x'), (pcall(file.seek, file, 'top')))
    note(file:close())
    file = io.open(NAME, 'ab')
    note(file:seek('set'), file:write('!'), file:read(1))
    note(io.open(NAME, 'rb'):write('x'))
    file:close()
    note(io.open(NAME, 'rb'):read('*a'))
"""


@needs_posix("C library that refuses to read a file that is open for writing")
def test_files_answer_as_luas_own_do(folder):
    own = LuaRuntime().execute(f"NAME = [[{folder / 'own.txt'}]] {FILE_CALLS} return table.concat(seen, ' ')")
    run_once(folder, f"NAME = 'a.txt' {FILE_CALLS} io.open('seen.txt', 'w'):write(table.concat(seen, ' '))")
    assert (folder / "seen.txt").read_text() == own


def test_python_opens_the_files_so_that_any_path_works_on_any_system(folder, monkeypatch):
    opened, path_open = [], Path.open
    monkeypatch.setattr(
        Path, "open", lambda path, *rest, **named: opened.append(path) or path_open(path, *rest, **named)
    )
    run_once(folder / "霊夢", "io.open('log.txt', 'w'):write('x')")
    assert folder / "霊夢" / "log.txt" in opened
    assert (folder / "霊夢" / "log.txt").read_bytes() == b"x"


@pytest.mark.parametrize(
    "name",
    ["../outside.lua", r"..\\outside.lua", "sub/inner.lua", "./main.lua", "..", "", "log", ".hidden",
     r"a.txt\n", r"main.lua\0.txt", "a.b.c", "log.old_1", "a b.txt", r"\200.txt"],
)  # fmt: skip
def test_only_bare_names_are_taken(folder, name):
    run_once(folder, refused(f"'{name}'", "bare name"))


def test_an_absolute_path_is_refused(folder):
    run_once(folder, refused(f"[[{folder.parent / 'outside.lua'}]]", "bare name"))


@needs_symbolic_links
@pytest.mark.parametrize("target", ["../outside.lua", "../new.lua", "sub/inner.lua"])
@pytest.mark.parametrize("name", ["link.lua", "LINK.lua"])
def test_a_link_does_not_lead_out(folder, name, target):
    (folder / "link.lua").symlink_to(target)
    run_once(folder, refused(f"'{name}'", "leads out"))


@needs_symbolic_links
def test_the_script_itself_is_no_link_out_but_its_folder_may_be_one(folder):
    (folder / "link.lua").symlink_to("../outside.lua")
    with pytest.raises(DanmakuError, match="leads out"):
        script_maker(folder / "link.lua", "versus")
    (folder / "shortcut").symlink_to("sub")
    run_once(folder / "shortcut", "assert(dofile('inner.lua'))")


def test_a_hard_link_cannot_be_opened(folder):
    (folder / "link.txt").hardlink_to(folder.parent / "outside.lua")
    run_once(folder, "assert(select(2, io.open('link.txt', 'w')):find('hard link'))")


@needs_posix("named pipes among its files")
def test_only_plain_files_are_opened(folder):
    os.mkfifo(folder / "pipe.txt")
    (folder / "loop.txt").symlink_to("loop.txt")
    run_once(folder, refused("'pipe.txt'", "not a plain file") + refused("'loop.txt'", "not a plain file"))


def test_bytecode_that_a_script_writes_is_not_loaded(folder):
    body = r"""
        io.open('made.lua', 'wb'):write('\27LuaQ')
        assert(select(2, loadfile('made.lua')):find('compiled Lua is not loaded'))
    """
    run_once(folder, body)


def test_a_file_does_not_show_its_metatable(folder):
    run_once(folder, "local file = io.open('main.lua') assert(file.__index == nil and file.__gc == nil)")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (
            "local f = io.open('a.txt', 'w') for i = 1, 9 do pcall(f.write, f, ('x'):rep(2e5)) end",
            "1 MiB",
        ),
        ("local f = io.open('a.txt', 'w') f:seek('set', 2^21) f:write('x')", "1 MiB"),
        ("for i = 1, 101 do io.open(i .. '.txt', 'w'):close() end", "100 files a match"),
        ("local kept = {} for i = 1, 17 do kept[i] = io.open('main.lua') end", "16 files open"),
    ],
)
def test_writing_ends_at_a_limit(folder, monkeypatch, body, message):
    monkeypatch.setitem(LIMITS, "written_bytes", 2**20)
    with pytest.raises(DanmakuError, match=f"main.lua:1: .* the limit of {message}"):
        run_once(folder, body)
    assert all(file.stat().st_size <= 2**20 for file in folder.glob("*.txt"))
