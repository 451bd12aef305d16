import numpy as np

from danmaku_agents.lua import script_maker
from danmaku_env import make_game
from danmaku_env.core.lineup import Lineup


def write_script(folder, source, name="main.lua"):
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / name
    path.write_bytes(source if isinstance(source, bytes) else source.encode())
    return path


def started(game, controllers, seeds):
    lineup = Lineup(game, controllers)
    lineup.reset(np.arange(len(seeds)), np.array(seeds))
    return lineup


def keys_of(lineup, frames):
    """The first seat's key words, as matches by frames."""
    sent = []
    for _ in range(frames):
        keys = lineup.keys()
        sent.append(keys[:, 0].copy())
        lineup.game.advance(keys)
    return np.transpose(sent).tolist()


def play_file(path, frames=1, seeds=(0,)):
    game = make_game("survival", len(seeds))
    return keys_of(started(game, [script_maker(path, "survival")()], seeds), frames)


def play(folder, source, frames=1):
    """The key words that a script sends in one match of Survival."""
    return play_file(write_script(folder, source), frames)[0]


def run_once(folder, body):
    """Run Lua statements as the body of main(), and make sure that they ran to the end."""
    assert play(folder, f"function main() {body}\nsendKeys(0x55) end") == [0x55]
