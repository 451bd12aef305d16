"""Golden trajectories. Run as a module, this writes those of ids that have none yet, and no others."""

import hashlib
import json
from pathlib import Path

import gymnasium
import numpy as np

from danmaku_env.games import ENV_IDS
from danmaku_env.shooter.kinds import DIFFICULTIES

FOLDER = Path(__file__).parents[2] / "stored" / "golden"
ENVS, CHUNK = 8, 100
_ADDED_INFO = ("level_id",)  # since the digests were written
_VARIED = {"character": "random", "opponent_character": "random", "patterns": "all", "frame_skip": 4}
_SHOOTER = [
    {},
    *({"difficulty": each, "rules": {"life": 150}, **_VARIED} for each in DIFFICULTIES),
    *({"obs_type": each, **_VARIED, "frame_skip": 40} for each in ("entities", "grid", "pixels")),
    {
        "action_type": "factored",
        "repeat_action_probability": 0.25,
        "reward": {"kill": 1, "gauge": 1},
        **_VARIED,
    },
]
CASES = {
    "survival": _SHOOTER,
    "versus": [*_SHOOTER, {"rounds_to_win": 2, **_VARIED}],
    "blitz": [
        {},
        *({"difficulty": each, "rules": {"life": 150}, **_VARIED, "frame_skip": 8} for each in DIFFICULTIES),
        {"rounds_to_win": 2, **_VARIED},
    ],
    "pursuit": [{"map": name} for name in ("open", "wall", "dead-end", "tag", "skirmish", "maze")],
    "barrage": [
        {},
        *({"difficulty": each, "families": "all", "frame_skip": 2} for each in ("easy", "hard", "lunatic")),
        {"split": "test", "families": "held-out", "frame_skip": 2},
        {"start_level": 7, "num_levels": 3, "action_type": "factored", "repeat_action_probability": 0.25},
        {"patterns": {"petals.xml": (FOLDER.parent / "patterns" / "petals.xml").read_text()}},
        *({"obs_type": each, "frame_skip": 8} for each in ("entities", "grid", "pixels", "centred_pixels")),
    ],
}


def path_of(env_id):
    return FOLDER / f"{env_id.removeprefix('Danmaku/')}.json"


def actions(step, space):
    """Made with a hash, since NumPy's random streams may change. Most last long enough to charge."""
    raw = [hashlib.sha256(f"{env} {step // (1 + 4 * env)}".encode()).digest()[:3] for env in range(ENVS)]
    values = np.array([list(each) for each in raw])
    return (
        values % space.nvec
        if hasattr(space, "nvec")
        else values[:, 0] & np.where(values[:, 1] < 32, 255, 253)
    )


def trajectory(env_id, keywords, chunks, with_info=True):
    """A digest of all observations, rewards, endings and numeric infos after each chunk of steps."""
    env = gymnasium.make_vec(env_id, ENVS, **keywords)
    env.reset(seed=0)
    digest, digests = hashlib.sha256(), []
    for step in range(chunks * CHUNK):
        observations, *rest, info = env.step(actions(step, env.single_action_space))
        if with_info:
            rest += [info[name] for name in sorted(info) if name[0] != "_" and name not in _ADDED_INFO]
        for array in [*(observations.values() if isinstance(observations, dict) else [observations]), *rest]:
            digest.update((array + 0).astype(array.dtype.newbyteorder("<")).tobytes())
        if step % CHUNK == CHUNK - 1:
            digests.append(digest.hexdigest()[:10])
    return digests


if __name__ == "__main__":
    for game, env_id in ENV_IDS.items():
        if not path_of(env_id).exists():
            cases = [
                {
                    "keywords": keywords,
                    "digests": trajectory(env_id, keywords, 2 if "obs_type" in keywords else 6),
                }
                for keywords in CASES[game]
            ]
            path_of(env_id).write_text("[\n" + ",\n".join(map(json.dumps, cases)) + "\n]\n")
