"""Prints digests of some play, for comparing ways of running the same source."""

import hashlib
import json
import sys

import gymnasium

import danmaku_env
from tests.env.shooter.helpers import wandering_keys

BUSY = {
    "life": 60,
    "first_visit_frame": 600,
    "start_gauge": 400,
    "ex_cost_factor": 0.2,
    "director_boss_frames": 900,
}


def digest(game, frames):
    keywords = {
        "difficulty": "lunatic",
        "patterns": "all",
        "character": "random",
        "opponent_character": "random",
    }
    keywords |= {"action_delay": 3, "action_hold": 2} if game == "versus" else {}
    env = gymnasium.make(danmaku_env.ENV_IDS[game], rules=BUSY, repeat_action_probability=0.1, **keywords)
    env.reset(seed=3)
    played, everything = env.unwrapped.game, hashlib.sha256()
    for frame, keys in enumerate(wandering_keys(3, frames)):
        observation, reward, *_ = env.step(keys)
        everything.update(observation.tobytes() + repr(reward).encode())
        if frame % 100 == 99:
            everything.update(played.snapshot().states[0])
            view = played.view()
            for image in (view.observe("grid"), view.observe("pixels"), *view.observe("entities").values()):
                everything.update(image.tobytes())
    return everything.hexdigest(), {name: values.item() for name, values in played.statistics().items()}


if __name__ == "__main__":
    print(json.dumps(digest(sys.argv[1], int(sys.argv[2]))))
