import gzip
import json
from pathlib import Path

from danmaku_agents import controller
from danmaku_env import Lineup, make_game
from danmaku_env.recording import record_episode

STORED = Path(__file__).parents[2] / "stored"
BULLETML = (STORED / "patterns" / "petals.xml").read_text()
PATTERNS = """
format = 1
[[pattern]]
name = "{name}"
[[pattern.emitter]]
kind = "ring"
count = {count}
volleys = 2
"""


def short_lineup(game, agents=("random",), matches=1, **keywords):
    limit = {"max_steps": 40} if game == "pursuit" else {"max_frames": 400}
    players = [controller(agent, game)() for agent in agents]
    return Lineup(make_game(game, matches, **limit | keywords), players)


def short_recording(game, seed=3, **keywords):
    return record_episode(short_lineup(game, **keywords), seed)


def rewrite(path, **changes):
    document = json.loads(gzip.decompress(path.read_bytes()))
    path.write_bytes(gzip.compress(json.dumps(document | changes).encode()))
