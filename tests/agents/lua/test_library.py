import pytest

from tests.agents.lua.helpers import play, play_file, run_once, write_script

GLOBALS = """
    assert error ipairs next pairs pcall select tonumber tostring type unpack xpcall _VERSION _G danmaku_game
    coroutine math table string os io dofile loadfile sendKeys hitTest saveSnapshot
    game_sides player_side difficulty round HitType ItemType ChargeType CharacterType ExAttackType main
"""


@pytest.mark.parametrize(
    ("table", "names"),
    [
        ("_G", GLOBALS),
        ("os", "clock date difftime time"),
        ("io", "open type"),
        ("coroutine", "create resume running status wrap yield"),
    ],
    ids=["globals", "os", "io", "coroutine"],
)
def test_exactly_the_listed_names_exist(tmp_path, table, names):
    run_once(tmp_path, f"for name in pairs({table}) do io.open('names.txt', 'a'):write(name, ' ') end")
    assert sorted((tmp_path / "names.txt").read_text().split()) == sorted(names.split())


def test_nothing_in_reach_is_a_python_object_and_dump_is_gone(tmp_path):
    body = """
        local seen = {}
        local function walk(value)
          assert(type(value) ~= 'userdata')
          if type(value) == 'table' and not seen[value] then
            seen[value] = true
            for key, each in pairs(value) do walk(key) walk(each) end
          end
        end
        walk(_G)
        assert(string.dump == nil and ('').dump == nil and _VERSION == 'Lua 5.1')
    """
    run_once(tmp_path, body)


@pytest.mark.parametrize(
    ("calls", "word"),
    [
        ("", 0),
        ("sendKeys(2^7)", 0x80),
        ("sendKeys(0x41) sendKeys(0x05) sendKeys(0)", 0x45),
        ("sendKeys(0x108 + 0x20)", 0x20),
        ("sendKeys(3.9)", 3),
        ("sendKeys('16') sendKeys(' 0x40 ')", 0x50),
        ("sendKeys(-1)", 0xF7),
        ("sendKeys(0/0) sendKeys(1/0) sendKeys(2^80)", 0),
    ],
)
def test_a_frames_keys_are_ored_and_unknown_bits_dropped(tmp_path, calls, word):
    source = f"sendKeys(2) function main() if not done then done = true {calls} end end"
    assert play(tmp_path, source, frames=2) == [word, 0]


def test_a_script_may_replace_every_built_in(tmp_path):
    source = """
        local send, test, open, draw, globals = sendKeys, hitTest, io.open, math.random, _G
        local pairs, include = pairs, dofile
        for _, library in pairs({string, math, table, os, io, coroutine, HitType, globals}) do
          for name in pairs(library) do library[name] = false end
        end
        function print() end
        function debug() while true do end end
        function round() return 1 end
        function main()
          local player = game_sides[player_side].player
          open('log.txt', 'a'):write(draw(1), include('part.lua'))
          if test(player.hitBodyRect, player.hitBodyForItem) then send(round()) end
        end
    """
    write_script(tmp_path, "return 2", "part.lua")
    assert play(tmp_path, source, frames=2) == [1, 1]
    assert (tmp_path / "log.txt").read_text() == "1212"


def test_additions_to_string_are_methods_and_old_names_work(tmp_path):
    body = """
        function string.twice(text) return text .. text end
        local function count(...) return arg.n end
        assert(('a'):twice() == 'aa' and table.getn({1}) == 1 and math.mod(5, 3) == 2 and count(1, 2) == 2)
    """
    run_once(tmp_path, body)


@pytest.mark.parametrize("seeding", ["", "math.randomseed(os.time())"])
def test_random_follows_the_seed_whatever_the_batch(tmp_path, seeding):
    path = write_script(tmp_path, seeding + " function main() sendKeys(math.random(0, 255)) end")
    together = play_file(path, 20, seeds=[0, 1, 2**62])
    assert together == [play_file(path, 20, seeds=[seed])[0] for seed in [0, 1, 2**62]]
    assert len({tuple(keys) for keys in together}) == 3


def test_random_is_even_and_takes_luas_arguments(tmp_path):
    body = """
        local counts, sum = {0, 0, 0}, 0
        for _ = 1, 3000 do
          local face, fraction = math.random(3), math.random()
          assert(0 <= fraction and fraction < 1)
          counts[face], sum = counts[face] + 1, sum + fraction
        end
        assert(math.min(unpack(counts)) > 900 and math.abs(sum - 1500) < 60)
        assert(math.random(-2, -2) == -2 and not pcall(math.random, 0) and not pcall(math.random, {}))
        math.randomseed(7)
        local first = math.random()
        math.randomseed(7)
        assert(math.random() == first)
    """
    run_once(tmp_path, body)


def test_the_clock_follows_the_frames(tmp_path):
    source = """
        local start = os.time()
        function main() sendKeys(os.difftime(os.time(), start) + 16 * math.floor(os.clock() * 2)) end
    """
    assert play(tmp_path, source, frames=61) == [0] * 30 + [16] * 30 + [33]


def test_dates_are_utc_and_waiting_for_the_clock_ends(tmp_path):
    body = """
        assert(os.date('%Y-%m-%d %H', 951782400) == '2000-02-29 00' and os.date('!%Y', 0) == '1970')
        assert(os.time(os.date('*t')) == os.time() and os.date() == os.date('%c', os.time()))
        for time = 0, 4.2e9, 1234567 do assert(os.time(os.date('*t', time)) == time) end
        assert(os.time({year = 1969, month = 13, day = 1}) == 12 * 3600)
        local deadline = os.clock() + 0.001
        while os.clock() < deadline do end
    """
    run_once(tmp_path, body)


def test_the_constants_are_numbered_as_in_the_interface(tmp_path):
    body = """
        assert(HitType.Rect == 0 and HitType.RotatableRect == 2 and ItemType.Score == 3)
        assert(ChargeType.Charge == 1 and CharacterType.Aya == 10 and CharacterType.Lunasa == 15)
        assert(ExAttackType.Mystia_Ex == 9 and ExAttackType.Aya == 15 and ExAttackType.Eiki == 19)
    """
    run_once(tmp_path, body)
