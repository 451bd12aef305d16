"""docs/tutorial.md, followed from top to bottom, with smaller budgets."""

import re
import shlex
import sys

from danmaku_agents.evaluation.standard import protocol
from danmaku_cli.main import run
from tests.agents.evaluation.helpers import no_processes_fixture  # noqa: F401
from tests.processes import ROOT

PAGE = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
*LOOKS, AGENT = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
SMALLER = {
    "bench": "--episodes 4 --jobs 1",
    "train": "--steps 512 --param n_envs=16 --param validation_episodes=2",
    "suite": "--jobs 1",
    "watch": "--set max_frames=12",
}


def test_the_snippets_print_what_the_page_shows(capsys):
    names = {}
    for snippet in LOOKS:
        exec(snippet, names)
        assert f"{snippet}```\n\n```text\n{capsys.readouterr().out}```" in PAGE


def test_the_commands_run_in_order(tmp_path, monkeypatch, capsys, no_processes):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setattr(protocol, "EPISODES", 2)
    monkeypatch.setattr(protocol, "TASKS", {"lunatic": protocol.TASKS["lunatic"]})
    (tmp_path / "my_agent.py").write_text(AGENT)
    commands = re.findall(r"^danmaku (?!play)(\w+) (.*)", PAGE, re.MULTILINE)
    assert [name for name, _ in commands] == ["bench", "train", "bench", "suite", "watch"]
    try:
        for name, arguments in commands:
            assert run([name, *shlex.split(f"{arguments} {SMALLER[name]}")]) == 0
    finally:
        sys.modules.pop("my_agent", None)
    assert capsys.readouterr().out.count("my_agent:dodge") >= 2
    assert (tmp_path / "suite.png").exists() and list(tmp_path.glob("*.gif"))
