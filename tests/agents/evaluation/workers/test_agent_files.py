import sys
from pathlib import Path

import pytest

from danmaku_agents.evaluation.workers import agent_files
from danmaku_agents.evaluation.workers.jobs import share_out
from danmaku_agents.loading.agent_spec import AgentSpec
from danmaku_env import DanmakuError


def carried(agent):
    return agent_files.pin(agent, Path.cwd(), carry=True).source


def fingerprint(agent):
    return agent_files.pin(agent, Path.cwd()).fingerprint


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts = {
        "mine.py": "import os, numpy\nfrom parts.aim import x",
        "parts/aim.py": "",
        "parts/table.csv": "1",
        "unrelated.py": "",
        "ai/main.lua": "dofile('more.lua')",
        "ai/more.lua": "",
        "ai/log.txt": "",
        "run/best.safetensors": "best",
        "run/latest.safetensors": "latest",
        "run/checkpoint.zip": "",
    }
    for name, text in texts.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    Path("ai/outside.txt").symlink_to(tmp_path / "unrelated.py")


@pytest.mark.parametrize(
    ("agent", "names"),
    [
        ("dodger", []),
        ("numpy:ndarray", []),
        ("mine:Agent", ["mine.py", "parts/aim.py", "parts/table.csv"]),
        ("ai/main.lua", ["log.txt", "main.lua", "more.lua"]),
        ("numpy:load:file=ai/log.txt:n=3", [".arguments/file/log.txt"]),
        ("numpy:load:folder=parts", [".arguments/folder/parts/aim.py", ".arguments/folder/parts/table.csv"]),
        ("run", ["best.safetensors"]),
        ("run/latest.safetensors", ["latest.safetensors"]),
    ],
)
def test_what_travels(agent, names):
    assert sorted(carried(agent).files) == names


def test_an_unpacked_agent_is_named_by_its_copy(tmp_path):
    script = Path(carried("ai/main.lua").unpack(tmp_path / "far"))
    assert script.is_relative_to(tmp_path / "far") and script.read_text() == "dofile('more.lua')"
    assert Path(carried("run").unpack(tmp_path / "far"), "best.safetensors").read_text() == "best"


def test_an_argument_is_named_by_its_copy_and_counts_in_the_fingerprint(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    agent = "mine:load:weights=ai/log.txt:n=3"
    before, spec = fingerprint(agent), AgentSpec.parse(carried(agent).unpack(tmp_path / "far"))
    Path("ai/log.txt").write_text("trained")
    assert (spec.name, spec.arguments["n"]) == ("mine:load", "3")
    assert Path(spec.arguments["weights"]).read_text() == "" and fingerprint(agent) != before


def test_fingerprints_are_those_that_stored_results_hold():
    assert [fingerprint(agent) for agent in ("idle", "run", "ai/main.lua", "mine:Agent")] == [
        "e3b0c44298fc1c14",
        "2394794acae38987",
        "e4603677f0996a9c",
        "6d212dc0da9e97bc",
    ]


def test_a_folder_over_the_limit_is_refused():
    with Path("ai/huge.bin").open("wb") as file:
        file.truncate(agent_files.MAX_CARRIED_BYTES + 1)
    with pytest.raises(DanmakuError, match="64 MiB"):
        carried("ai/main.lua")


def test_a_scripts_fingerprint_follows_its_code_and_not_its_log():
    before = fingerprint("ai/main.lua")
    Path("ai/log.txt").write_text("played")
    assert fingerprint("ai/main.lua") == before
    Path("ai/more.lua").write_text("x = 1")
    assert fingerprint("ai/main.lua") != before


@pytest.mark.parametrize(
    ("agents", "episodes", "workers", "sizes"),
    [
        (3, 20, 2, [20] * 3),
        (1, 20, 2, [10] * 2),
        (2, 64, 2, [32] * 4),
        (1, 600, 2, [150] * 4),
        (1, 2, 8, [1, 1]),
    ],
)
def test_work_is_cut_no_smaller_than_the_workers_need(agents, episodes, workers, sizes):
    missing = {(str(agent), None): list(range(episodes)) for agent in range(agents)}
    shares = share_out(missing, workers)
    assert [len(seeds) for _, seeds in shares] == sizes
    assert [seed for pairing, seeds in shares if pairing[0] == "0" for seed in seeds] == list(range(episodes))
