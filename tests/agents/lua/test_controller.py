import codecs
import copy
import pickle
import sys

import numpy as np
import pytest

import danmaku_agents
from danmaku_agents.lua import EXAMPLE, script_maker
from danmaku_env import DanmakuError, make_game
from tests.agents.lua.helpers import keys_of, play, play_file, started, write_script

COUNTER = "count = 0\nfunction main() count = count + 1 sendKeys(count) end"


def test_each_match_has_a_fresh_state_and_a_reset_loads_it_again(tmp_path):
    controller = script_maker(write_script(tmp_path, COUNTER), "survival")()
    lineup = started(make_game("survival", 2), [controller], [0, 1])
    assert keys_of(lineup, 2) == [[1, 2], [1, 2]]
    lineup.reset(np.array([1]), np.array([5]))
    assert keys_of(lineup, 2) == [[3, 4], [1, 2]]


def test_a_match_that_has_ended_is_not_asked(tmp_path):
    controller = script_maker(write_script(tmp_path, COUNTER), "survival")()
    lineup = started(make_game("survival", 1, max_frames=2), [controller], [0])
    assert keys_of(lineup, 4) == [[1, 2, 0, 0]]


def test_the_maker_can_be_pickled_and_outlives_a_change_of_folder(tmp_path, monkeypatch):
    write_script(tmp_path / "ai", COUNTER)
    monkeypatch.chdir(tmp_path)
    maker = pickle.loads(pickle.dumps(danmaku_agents.controller("ai/main.lua", "survival")))
    monkeypatch.chdir(tmp_path / "ai")
    assert keys_of(started(make_game("survival"), [maker()], [0]), 2) == [[1, 2]]


@pytest.mark.parametrize("duplicate", [copy.deepcopy, pickle.dumps])
def test_the_controller_cannot_be_copied(duplicate):
    with pytest.raises(TypeError, match=r"main\.lua cannot be copied"):
        duplicate(script_maker(EXAMPLE, "versus")())


def test_a_rewind_loads_the_script_again(tmp_path):
    lineup = started(
        make_game("survival"), [script_maker(write_script(tmp_path, COUNTER), "survival")()], [0]
    )
    keys_of(lineup, 3)
    lineup.restore_controllers(lineup.copy_controllers())
    assert keys_of(lineup, 2) == [[1, 2]]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (b"\nfunction main(", r"ai.main\.lua:2: .* expected near '<eof>'"),
        (b"\x1bLuaQ", r"ai.main\.lua: compiled Lua is not loaded"),
        (codecs.BOM_UTF8 + b"\x1bLuaQ", "compiled Lua is not loaded"),
        (b"\x1b[32mx = 1", "colour codes"),
        (COUNTER.encode("utf-16"), "cannot read UTF-16"),
        (b" " * (4 * 2**20 + 1), r"ai.main\.lua: larger than the limit of 4,194,304 bytes"),
    ],
    ids=["syntax", "bytecode", "marked bytecode", "colours", "utf-16", "too large"],
)
def test_a_bad_file_is_refused_before_any_match(tmp_path, source, message):
    with pytest.raises(DanmakuError, match=message):
        script_maker(write_script(tmp_path / "ai", source), "versus")


def test_a_missing_file_a_wrong_game_and_a_missing_extra_are_named(tmp_path, monkeypatch):
    with pytest.raises(DanmakuError, match=r"gone\.lua: No such file"):
        script_maker(tmp_path / "gone.lua", "versus")
    with pytest.raises(DanmakuError, match=r"plays survival, versus.*, not pursuit"):
        script_maker(EXAMPLE, "pursuit")
    monkeypatch.setitem(sys.modules, "lupa.lua51", None)
    with pytest.raises(DanmakuError, match="needs the lua extra"):
        script_maker(EXAMPLE, "versus")


def test_checking_a_script_does_not_run_it(tmp_path):
    script_maker(write_script(tmp_path, "io.open('log.txt', 'w')"), "versus")
    assert not (tmp_path / "log.txt").exists()


@pytest.mark.parametrize(
    ("encoding", "newline", "first_line"),
    [
        ("shift_jis", "\r\n", "-- 弾を避ける表"),
        ("utf-8-sig", "\r\n", "-- 弾を避ける"),
        ("utf-8-sig", "\n", "#!/usr/bin/lua"),
        ("utf-8", "\r", "-- 弾"),
    ],
)
def test_files_run_as_people_save_them(tmp_path, encoding, newline, first_line):
    def save(name, *lines):
        return write_script(tmp_path, newline.join([first_line, *lines]).encode(encoding), name)

    save("part.lua", "return '霊夢'")
    main = save("私の AI (2).lua", "name = dofile('part.lua')", "function main() sendKeys(#name) end")
    assert play_file(main) == [[4 if encoding == "shift_jis" else 6]]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("local x = nil + 1", "main.lua:4: attempt to perform arithmetic on a nil value"),
        ("error('plain', 0)", "main.lua:4: plain"),
        ("error({})", "main.lua:4: error raised with a table value"),
        ("error('a\\nb\\27[2J\\200')", r"main.lua:4: a b [2J\xc8"),
        ("sendKeys('up')", "main.lua:4: sendKeys takes a number, not string"),
        ("hitTest({type = 0}, 1)", "main.lua:4: hitTest takes two tables, not table and number"),
        ("return hitTest({type = 3}, {})", "main.lua:2: hitTest needs a HitType as type, not 3"),
        ("dofile('part.lua')", "part.lua:2: from the part"),
        ("dofile('broken.lua')", "broken.lua:1: unexpected symbol near '='"),
        ("dofile('gone.lua')", "main.lua:4: gone.lua: No such file or directory"),
        ("coroutine.wrap(loadfile('part.lua'))()", "part.lua:2: from the part"),
        ("coroutine.yield()", "main.lua:4: attempt to yield from outside a coroutine"),
        ("local function f() f() end f()", "main.lua:4: stack overflow"),
    ],
)
def test_an_error_gives_its_file_line_and_frame(tmp_path, body, message):
    write_script(tmp_path, "\r\nerror('from the part')", "part.lua")
    write_script(tmp_path, "= 1", "broken.lua")
    source = f"frame = -1\nfunction main() frame = frame + 1\nif frame == 2 then\n{body}\nend end"
    with pytest.raises(DanmakuError) as caught:
        play(tmp_path, source, frames=3)
    assert str(caught.value) == f"main.lua failed: {message} (frame 2)"


def test_a_script_without_main_is_told_so(tmp_path):
    with pytest.raises(DanmakuError, match=r"main\.lua: the script defines no global function main"):
        play(tmp_path, "local function main() end")


def test_a_failed_script_stays_failed_until_its_match_is_reset(tmp_path):
    source = "function main() if not tried then tried = true error('once') end end"
    lineup = started(make_game("survival"), [script_maker(write_script(tmp_path, source), "survival")()], [0])
    for _ in range(2):
        with pytest.raises(DanmakuError, match="once"):
            lineup.keys()
