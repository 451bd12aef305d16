"""Runs small enough for a test."""

import json
from pathlib import Path

from danmaku_agents.training.learner import Learner
from danmaku_agents.training.request import resolve
from danmaku_agents.training.settings import overlaid
from danmaku_cli.main import run

STORED_RUN = Path(__file__).parents[2] / "stored" / "run"


def stored_policy(name):
    """Policies that earlier releases shipped, one for each kind of network that they had."""
    return STORED_RUN.with_name("policies") / f"{name}.safetensors"


_SMALL = {"n_envs": 4, "hidden": [8], "validations": 2, "validation_episodes": 2, "baselines": []}
_BY_ALGORITHM = {
    "ppo": {"n_steps": 8, "batch_size": 16},
    "a2c": {},
    "dqn": {"batch_size": 16, "buffer_size": 512, "learning_starts": 16},
}


def small_request(env="survival", algorithm="ppo"):
    keywords = {"max_steps": 30} if env == "pursuit" else {"max_frames": 60}
    return {"env": env, "algorithm": algorithm, "set": keywords, "param": _SMALL | _BY_ALGORITHM[algorithm]}


def small_learner(env="survival", algorithm="ppo", **request):
    return Learner(resolve(overlaid(small_request(env, algorithm), request)))


def train(out, *flags, env="survival", algorithm="ppo", steps=128):
    """Run `danmaku train` and give its exit status. Later flags win."""
    request = small_request(env, algorithm)
    arguments = ["train", "--out", str(out), "--env", env, "--algorithm", algorithm]
    arguments += ["--steps", str(steps)] if steps else []
    for group in ("set", "param"):
        for key, value in request[group].items():
            arguments += [f"--{group}", f"{key}={value}"]
    return run([*arguments, *flags])


def record(folder):
    return json.loads((folder / "run.json").read_text())


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def on_update(monkeypatch, number, act):
    """Call `act` before that update, and give the list that gathers each update's share of the budget."""
    shares, schedule = [], Learner.schedule

    def watched(learner, spent):
        shares.append(spent)
        if len(shares) == number:
            act()
        schedule(learner, spent)

    monkeypatch.setattr(Learner, "schedule", watched)
    return shares
