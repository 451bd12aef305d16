"""The README's example and then docs/own-learner.md, run from top to bottom with smaller budgets."""

import re

import numpy as np
import pytest

from danmaku_agents.evaluation.standard import protocol
from tests.agents.evaluation.helpers import no_processes_fixture  # noqa: F401
from tests.processes import ROOT

README, PAGE = (
    re.findall(r"```python\n(.*?)```", (ROOT / name).read_text(encoding="utf-8"), re.DOTALL)
    for name in ("README.md", "docs/own-learner.md")
)
SMALLER = {
    "2_000_000": "1",
    '", 256,': '", 8,',
    "**ppo_settings(env)": '**ppo_settings(env) | {"n_steps": 8, "batch_size": 64}',
    "batch_size=512": "batch_size=256, n_epochs=1",
    '"survival", ': '"survival", keywords={"max_frames": 20}, ',
    "range(3)": "range(2)",
    "range(120)": "range(2)",
    '"SameStep"': '"SameStep", max_frames=40',
    "episodes=200": "episodes=2, workers=1",
    "model})": "model}, workers=1)",
    "range(100)": "range(2)",
    '-v0", action_type="moves")': '-v0", action_type="moves", max_frames=30)',
}


@pytest.mark.filterwarnings("ignore::UserWarning:minari")  # which asks for an author and a link
def test_the_examples_run_in_order(tmp_path, monkeypatch, capsys, no_processes):
    minari = pytest.importorskip("minari")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    monkeypatch.setattr(protocol, "EPISODES", 2)
    monkeypatch.setattr(protocol, "TASKS", {"lunatic": protocol.TASKS["lunatic"]})
    program, names = "\n".join([README[0], *PAGE]), {}
    for size, smaller in SMALLER.items():
        assert size in program
        program = program.replace(size, smaller)
    exec(program, names)
    printed = capsys.readouterr().out.splitlines()
    assert -1 < float(printed[0]) < 1 and printed[-1] == "60 (31, 133)"
    assert any(line.startswith("mine") and "own" in line.split() for line in printed)
    assert all(weights.isfinite().all() for weights in names["network"].parameters())

    dataset = minari.load_dataset("danmaku/planner-v0")
    env, episode = dataset.recover_environment(), dataset[1]
    replayed = [env.reset(seed=1)[0], *(env.step(action)[0] for action in episode.actions)]
    assert np.array_equal(replayed, episode.observations)
