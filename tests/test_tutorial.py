"""The tutorial's notebook, run from top to bottom with smaller budgets."""

import ast
import json
import shlex
import sys
from pathlib import Path

from danmaku_agents.evaluation.standard import protocol
from danmaku_cli.main import run
from scripts.tools import make_notebook
from tests.agents.evaluation.helpers import no_processes_fixture  # noqa: F401

PAGE = make_notebook.PAGE.read_text(encoding="utf-8")
NOTEBOOK = make_notebook.NOTEBOOK.read_text(encoding="utf-8")
SMALLER = {
    "bench": "--episodes 4 --jobs 1",
    "train": "--steps 512 --param n_envs=16 --param validation_episodes=2",
    "suite": "--jobs 1",
    "watch": "--set max_frames=12",
}


def test_the_notebook_is_made_from_the_page():
    assert make_notebook.notebook_of(PAGE) == NOTEBOOK, "run scripts/tools/make_notebook.py"


def run_cell(source, names, capsys):
    """As Jupyter would. Gives what it printed, and the value of its last line."""
    first, _, rest = source.partition("\n")
    if first.startswith("%%writefile "):
        Path(first.split()[1]).write_text(rest)
    elif first.startswith("!danmaku "):
        arguments = shlex.split(source)[1:]
        assert run([*arguments, *SMALLER[arguments[0]].split()]) == 0
        return capsys.readouterr().out, None
    elif not rest.startswith("%env "):
        *body, last = ast.parse(source).body
        exec(ast.unparse(body), names)
        value = eval(ast.unparse(last), names)
        if printed := capsys.readouterr().out:
            assert f"{source}\n```\n\n```text\n{printed}```" in PAGE
        return printed, value
    return "", None


def test_the_cells_run_in_order_and_print_what_the_page_shows(tmp_path, monkeypatch, capsys, no_processes):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setattr(protocol, "EPISODES", 2)
    monkeypatch.setattr(protocol, "TASKS", {"lunatic": protocol.TASKS["lunatic"]})
    cells = ["".join(cell["source"]) for cell in json.loads(NOTEBOOK)["cells"] if cell["cell_type"] == "code"]
    names = {}
    try:
        printed, values = zip(*(run_cell(cell, names, capsys) for cell in cells), strict=True)
    finally:
        sys.modules.pop("my_agent", None)
    assert all(printed[1:3]) and sum("my_agent:dodge" in each for each in printed) == 2
    assert (tmp_path / "suite.png").exists() and list(tmp_path.glob("*.gif"))
    recording, level, results = values[-3:]
    assert "<video" in recording._repr_html_() and level._repr_png_().startswith(b"\x89PNG")
    assert "<table" in results._repr_html_()
