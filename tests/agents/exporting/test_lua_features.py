"""What an exported script works out from the host's tables is the policy's observation."""

import functools

import numpy as np
import pytest

from danmaku_agents.exporting.lua_script import script_text
from danmaku_agents.lua import script_maker
from danmaku_agents.policies.file import read_policy
from danmaku_env import make_game
from danmaku_env.core.keys import BOMB, LEFT, RIGHT
from danmaku_env.shooter.features import CLEARANCE, FEATURE_NAMES
from tests.agents.lua.helpers import started, write_script
from tests.agents.training.helpers import stored_policy

# It presses the keys of KEYS in place of the network's, and logs each observation and the delay it guesses.
LOGGER = """
local log, count = io.open("seen.txt", "w"), 0
function main()
  local seen = observe()
  if seen then
    count = count + 1
    wanted = KEYS(count)
    keyboard.note(wanted)
    log:write(table.concat(seen, " ", 1, COUNT), " ", keyboard.delay, "\\n")
  end
  sendKeys(wanted)
end
"""
SWAY_AND_BOMB = f"(n % 40 < 20 and {LEFT} or {RIGHT}) + (n % 300 == 100 and {BOMB} or 0)"
SHOWN = [index for index, name in enumerate(FEATURE_NAMES) if name != "player.incoming"]
NO_LASERS = {"character": "orb", "opponent_character": "orb"}


@functools.cache
def script():
    """Of a policy that trained with a delay of 1, which is then its first guess."""
    return script_text(read_policy(stored_policy("moves-attacks")), "main.lua")


def play(folder, name, frames, keys=SWAY_AND_BOMB, freezes=(), host="", **keywords):
    """The script's rows, and the env's. At each frame of `freezes` the script is called 31 more times."""
    logger = LOGGER.replace("COUNT", str(len(FEATURE_NAMES)))
    source = f"{host}\n{script()}\nlocal function KEYS(n) return {keys} end{logger}"
    game = make_game(name, **keywords)
    lineup, true = started(game, [script_maker(write_script(folder, source), name)()], [3]), []
    while game.playing[0] and len(true) < frames:
        for _ in range(1 + 31 * (len(true) in freezes)):
            pressed = lineup.keys()
        true.append(game.view().observe()[0, : len(FEATURE_NAMES)])
        game.advance(pressed)
    lineup.reset(np.arange(1), np.arange(1))  # which closes the log
    seen, true = np.loadtxt(folder / "seen.txt"), np.array(true)
    assert len(seen) == len(true)
    # The host does not show where a knock-back leads. The player is safe for another second after it.
    knocked_back = true[:, FEATURE_NAMES.index("player.knocked_back")] > 0
    seen[knocked_back, CLEARANCE] = true[knocked_back, CLEARANCE] = 0
    return seen, true


def wrong_features(seen, true):
    return {FEATURE_NAMES[i] for i in SHOWN if not np.allclose(seen[:, i], true[:, i], atol=1e-4)}


@pytest.mark.parametrize(
    ("name", "keywords"),
    [
        ("barrage", {"difficulty": "hard"}),
        ("survival", {"start_frame": 0, **NO_LASERS}),
        ("survival", {"start_frame": 0, "rules": {"life": 1}, **NO_LASERS}),
        ("versus", {"difficulty": "lunatic", "rules": {"life": 1}, **NO_LASERS}),
        ("blitz", NO_LASERS),
    ],
)
def test_each_game_has_its_own_rank_and_timers_whatever_its_lives(tmp_path, name, keywords):
    assert not wrong_features(*play(tmp_path, name, 500, action_delay=1, **keywords))


def test_the_original_counts_as_versus_with_one_life_too(tmp_path):
    keywords = {"difficulty": "lunatic", "rules": {"life": 1}, "action_delay": 1, **NO_LASERS}
    assert not wrong_features(*play(tmp_path, "versus", 300, host="danmaku_game = nil", **keywords))


@pytest.mark.parametrize(
    ("host", "freezes"), [("", (260, 402)), ("danmaku_game = nil", (101, 260))], ids=["busy", "empty"]
)
def test_timers_and_the_guess_at_the_delay_stand_still_in_a_freeze(tmp_path, host, freezes):
    """The first bomb goes off at frame 100, before the first fairy."""
    keywords = {"rules": {"start_gauge": 400}, "action_delay": 1, **NO_LASERS}
    seen, true = play(tmp_path, "versus", 450, host=host, freezes=freezes, **keywords)
    assert true[101, FEATURE_NAMES.index("player.ring")] == 1
    assert not wrong_features(seen, true)
    assert set(seen[:, -1]) == {1}


@pytest.mark.parametrize("warning", [0, 10, 200])
def test_a_laser_is_seen_before_it_fires_however_long_its_warning(tmp_path, warning):
    (tmp_path / "lasers.toml").write_text(f"""
        [[pattern]]
        name = "beam"
        [[pattern.emitter]]
        kind = "laser"
        warning = {warning}
    """)
    rules = {"first_attack_frame": 1, "director_card_frames": 100}
    keywords = {"patterns": str(tmp_path / "lasers.toml"), "rules": rules, "start_frame": 0, **NO_LASERS}
    seen, true = play(tmp_path, "survival", 400, action_delay=1, **keywords)
    assert (true[:, CLEARANCE] == 1).any() and (seen[:, CLEARANCE] >= true[:, CLEARANCE] - 1e-4).all()
