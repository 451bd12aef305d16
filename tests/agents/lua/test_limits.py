import pytest

from danmaku_agents.lua.folder import Folder
from danmaku_agents.lua.script import LIMITS
from danmaku_env import DanmakuError
from tests.agents.lua.helpers import play, run_once
from tests.platforms import needs_posix

SPIN = "local function spin() while true do end end "
HOARD = "local function hoard() local t = {} while true do t[#t + 1] = ('x'):rep(1000) .. #t end end "


@pytest.fixture
def low_limits(monkeypatch):
    monkeypatch.setitem(LIMITS, "instructions", 2_000_000)
    monkeypatch.setitem(LIMITS, "memory_bytes", 4 * 2**20)


def test_an_endless_loop_ends_at_the_stated_limit(tmp_path):
    with pytest.raises(DanmakuError, match=r"main\.lua:2: ran past the limit of 100 million .* \(frame 0\)"):
        play(tmp_path, "function main()\nwhile true do end\nend")


@pytest.mark.usefixtures("low_limits")
@pytest.mark.parametrize(
    "body",
    [
        "spin()",
        "pcall(spin)",
        "while true do pcall(spin) end",
        "while true do xpcall(spin, spin) end",
        "xpcall(error, spin)",
        "coroutine.wrap(spin)()",
        "while true do coroutine.resume(coroutine.create(spin)) end",
        "local step = coroutine.wrap(function() while true do coroutine.yield() end end) repeat until step()",
        "local function f(n) if n > 0 then for i = 1, 9 do coroutine.wrap(f)(n - 1) end end end f(20)",
        "local function f() while true do xpcall(spin, spin) end end "
        "local function deep() if not pcall(deep) then f() end end deep()",
        "table.sort({1, 2, 3}, spin)",
        "string.gsub('a', '.', spin)",
        "local function f() return f() end f()",
    ],
)
@pytest.mark.parametrize("place", ["function main() {} end", "{} function main() end"], ids=["main", "load"])
def test_no_endless_loop_outlives_the_limit(tmp_path, body, place):
    with pytest.raises(DanmakuError, match=r"main\.lua:1: ran past the limit of 2 million instructions"):
        play(tmp_path, SPIN + place.replace("{}", body))


def test_a_loop_round_a_slow_library_call_ends_by_the_clock(tmp_path, monkeypatch):
    monkeypatch.setitem(LIMITS, "seconds", 0.01)
    with pytest.raises(DanmakuError, match=r"ran past the limit of 0\.01 seconds"):
        play(tmp_path, "text = ('x'):rep(1e5) function main() while true do text:upper() end end")


@pytest.mark.usefixtures("low_limits")
def test_each_frame_has_its_own_budget(tmp_path):
    work = "for i = 1, 1.5e6 do end"
    assert play(tmp_path, f"{work} function main() {work} sendKeys(1) end", frames=3) == [1, 1, 1]


def test_runaway_memory_ends_at_the_stated_limit(tmp_path):
    with pytest.raises(DanmakuError, match=r"main\.lua:2: used more than the limit of 64 MiB"):
        play(tmp_path, "function main() local s = 'x'\nwhile true do s = s .. s end\nend")


@pytest.mark.usefixtures("low_limits")
@pytest.mark.parametrize(
    "body",
    [
        "hoard()",
        "pcall(hoard)",
        "xpcall(hoard, tostring)",
        "coroutine.resume(coroutine.create(hoard))",
        "pcall(coroutine.wrap(hoard))",
        "pcall(function() while true do kept = {kept} end end)",
        "for i = 1, 5000 do kept = {kept} end",
        pytest.param(
            "while true do kept = {kept, loadfile('main.lua')} end",
            marks=needs_posix("way, under Wine, to open files so fast that memory runs out before time"),
        ),
        "f = io.open('a.txt', 'w+b') f:seek('set', 5e6) f:write(1) f:seek('set') pcall(f.read, f, '*a')",
    ],
)
def test_a_memory_error_cannot_be_swallowed(tmp_path, body):
    with pytest.raises(DanmakuError, match=r"main\.lua:1: used more than the limit of 4 MiB"):
        play(tmp_path, f"{HOARD} function main() {body} end", frames=100)


@pytest.mark.usefixtures("low_limits")
def test_garbage_is_collected_within_the_limit(tmp_path):
    source = "function main() for i = 1, 200 do coroutine.wrap(function() return {} end)() end end"
    assert play(tmp_path, source, frames=200) == [0] * 200


def test_pcall_xpcall_and_coroutines_work_as_in_lua(tmp_path):
    run_once(
        tmp_path,
        """
        assert(select('#', pcall(function() return nil, nil end)) == 3)
        assert(select(2, pcall(error, game_sides)) == game_sides)
        assert(select(2, xpcall(function() error('a', 0) end, function(e) return e .. 'b' end)) == 'ab')
        assert(select(3, xpcall(function() return 1, 2 end, error)) == 2)
        assert(coroutine.running() == nil)
        local thread
        thread = coroutine.create(function(a)
          assert(coroutine.running() == thread)
          coroutine.yield(a, nil)
        end)
        assert(select('#', coroutine.resume(thread, 1)) == 3 and coroutine.status(thread) == 'suspended')
        assert(coroutine.resume(thread) and not coroutine.resume(thread))
        assert(not pcall(coroutine.wrap(function() error('inside') end)))
        """,
    )


def test_an_interrupt_reaches_the_user_and_not_the_script(tmp_path, monkeypatch):
    def interrupt(folder, name):
        raise KeyboardInterrupt

    monkeypatch.setattr(Folder, "data_path", interrupt)
    with pytest.raises(KeyboardInterrupt):
        play(tmp_path, "function main() pcall(io.open, 'a.txt') while true do end end")
