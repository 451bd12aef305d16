from pathlib import Path

import pytest

from danmaku_agents.loading.source import MAX_CARRIED_BYTES
from danmaku_agents.loading.sources import source_of
from danmaku_env import DanmakuError
from tests.platforms import needs_symbolic_links


def carried(agent):
    return source_of(agent).packed(MAX_CARRIED_BYTES)


def fingerprint(agent):
    return source_of(agent).fingerprint()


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
        Path(name).write_bytes(text.encode())


@needs_symbolic_links
def test_a_link_out_of_a_scripts_folder_does_not_travel(tmp_path):
    Path("ai/outside.txt").symlink_to(tmp_path / "unrelated.py")
    assert "outside.txt" not in carried("ai/main.lua").files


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
    script = carried("ai/main.lua").unpack(tmp_path / "far").path
    assert script.is_relative_to(tmp_path / "far") and script.read_text() == "dofile('more.lua')"
    assert carried("run").unpack(tmp_path / "far").path.read_text() == "best"


def test_an_argument_is_named_by_its_copy_and_counts_in_the_fingerprint(tmp_path):
    agent = "mine:load:weights=ai/log.txt:n=3"
    before, copy = fingerprint(agent), carried(agent).unpack(tmp_path / "far")
    Path("ai/log.txt").write_text("trained")
    assert (copy.target, copy.values["n"]) == ("mine:load", 3)
    assert Path(copy.values["weights"]).read_text() == "" and fingerprint(agent) != before


def test_fingerprints_are_those_that_stored_results_hold():
    assert [fingerprint(agent) for agent in ("idle", "run", "ai/main.lua", "mine:Agent")] == [
        "e3b0c44298fc1c14",
        "2394794acae38987",
        "e4603677f0996a9c",
        "6d212dc0da9e97bc",
    ]


def test_a_folder_over_the_limit_is_refused():
    with Path("ai/huge.bin").open("wb") as file:
        file.truncate(MAX_CARRIED_BYTES + 1)
    with pytest.raises(DanmakuError, match="64 MiB"):
        carried("ai/main.lua")


def test_a_scripts_fingerprint_follows_its_code_and_not_its_log():
    before = fingerprint("ai/main.lua")
    Path("ai/log.txt").write_text("played")
    assert fingerprint("ai/main.lua") == before
    Path("ai/more.lua").write_text("x = 1")
    assert fingerprint("ai/main.lua") != before
