"""The terminal, Markdown, a notebook, the CSV, the chart and the JSON give the same figures."""

import csv
import json
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import lxml.html
import numpy as np
import pytest
from matplotlib.axes import Axes

from danmaku_agents.evaluation import load_results
from danmaku_agents.evaluation.standard import protocol
from danmaku_cli.main import run
from tests.agents.evaluation.helpers import no_processes_fixture  # noqa: F401

GROUP = ["--group", "pair=random,idle"]
SHORT_DUEL = ["--episodes", "3", "--set", "max_frames=900"]
COMMANDS = {
    "barrage": ["bench", "ppo-barrage", *GROUP, "--episodes", "3", "--baseline", "pair", "--details"],
    "blitz": [
        "bench",
        "ppo-versus",
        *GROUP,
        "--env",
        "blitz",
        *SHORT_DUEL,
        "--baseline",
        "pair",
        "--details",
    ],
    "league": ["league", "ppo-versus", *GROUP, "--env", "blitz", *SHORT_DUEL, "--details"],
    "suite": ["suite", "ppo-barrage", *GROUP, "--baseline", "pair"],
    "duel": ["suite", "ppo-versus", *GROUP, "--baseline", "pair", "--duel"],
}
# The CSV's column for a heading of a table or a chart, where it is not the heading itself.
COLUMNS = {
    "mean frames": "frames",
    "iqm frames": "frames_iqm",
    "share of frames": "survived",
    "episodes cleared": "cleared",
    "levels cleared": "cleared",
    "hits taken": "hits",
    "timed out": "timeouts",
    "key changes a second": "key_changes",
    "us per decision": "decision_microseconds",
    "cartpole steps": "decision_cartpole_steps",
    "invulnerable frames": "invulnerable",
    "hits with a bomb in hand": "hits_with_bomb",
    "helped by": "help",
    "test data seen": "test_data",
    "bradley-terry rating": "rating",
    "mean": "frames",
}


def column_of(heading, row):
    heading = re.split(r" \(|:", heading.lower())[0]
    return next(
        each for each in (COLUMNS.get(heading), *(heading.replace(" ", gap) for gap in "_-")) if each in row
    )


def entrant(label):
    return re.sub(r"^\d+\. | \(\d+ runs\)$", "", label)


def assert_shows(cell, row, *columns):
    """Each number of the cell is the CSV's, rounded."""
    numbers = re.findall(r"(?:(?<!\d)[-+])?[\d,]*\d\.?\d*%?", cell)
    assert 0 < len(numbers) <= len(columns)
    for number, column in zip(numbers, columns, strict=False):
        decimals = len(number.strip("%").partition(".")[2])
        exact = float(row[column]) * (100 if "%" in number else 1)
        assert float(number.strip("%").replace(",", "")) == pytest.approx(exact, abs=0.5001 / 10**decimals)


def assert_table_agrees(title, headings, lines, rows):
    for label, *cells in lines:
        for heading, cell in ((each, cell) for each, cell in zip(headings[1:], cells, strict=True) if cell):
            if title.startswith("Hits by source"):
                assert_shows(cell, rows[entrant(heading)], f"hits by {label}", f"met {label}")
                continue
            row = rows[entrant(label)]
            if title.startswith("Wins-draws-losses"):
                other = entrant(lines[int(heading) - 1][0])
                assert_shows(cell, row, *(f"{word} against {other}" for word in ("wins", "draws", "losses")))
                continue
            suffix = {"Difference from": "_difference", "Wins against ea": "_wins"}.get(title[:15], "")
            column = column_of(heading, row) + suffix
            if column in ("help", "test_data"):
                assert cell == row[column]
            else:
                assert_shows(cell, row, column, f"{column}_low", f"{column}_high")


def figures_from_json(stored, runs):
    episodes = [row for row in stored["episodes"] if row["agent"] in runs]
    outcomes = Counter(row["outcome"] for row in episodes)
    figures = {
        "key_changes": 60
        * sum(row["key_changes"] for row in episodes)
        / sum(row["frames"] for row in episodes)
    }
    figures |= Counter(f"hits by {hit['source']}" for row in episodes for hit in row["hit_log"])
    figures |= sum(
        (Counter({f"met {key}": met for key, met in row["sources_met"].items()}) for row in episodes),
        Counter(),
    )
    assert sum(len(row["hit_log"]) for row in episodes) == sum(row["statistics"]["hits"] for row in episodes)
    if stored.get("settings", {}).get("kind") == "league":
        others = Counter(row["outcome"] for row in stored["episodes"] if row["opponent"] in runs)
        return figures | {
            "wins": outcomes["win"] + others["loss"],
            "losses": outcomes["loss"] + others["win"],
        }
    if "scores" not in stored:
        return figures | {
            "frames": np.mean([row["frames"] for row in episodes]),
            "timeouts": outcomes["timeout"] / len(episodes),
        }
    name = "pair" if len(runs) > 1 else runs[0]
    estimates = {key: stored["scores"][name][key] for key in ("iqm", "cleared", "wins")} | {
        "score": stored["scores"][name]
    }
    estimates |= {task: each["results"][name]["score"] for task, each in stored["tasks"].items()}
    ends = {"": "value", "_low": "low", "_high": "high"}
    return figures | {key + end: each[ends[end]] for key, each in estimates.items() if each for end in ends}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_form_gives_the_same_figures(command, tmp_path, monkeypatch, capsys, no_processes):
    monkeypatch.chdir(tmp_path)
    duel = protocol.DUEL_TASKS["held-out-attacker"]
    monkeypatch.setattr(protocol, "TASKS", {"lunatic": protocol.TASKS["lunatic"]})
    monkeypatch.setattr(
        protocol,
        "DUEL_TASKS",
        {"held-out-attacker": replace(duel, keywords=duel.keywords | {"max_frames": 900})},
    )
    monkeypatch.setattr(protocol, "EPISODES", 3)
    monkeypatch.setattr(protocol, "DUEL_EPISODES", 2)
    drawn, errorbar = [], Axes.errorbar

    def note_and_draw(axes, values, lines, xerr, **look):
        drawn.extend((axes.get_title("left"), *each) for each in zip(lines, values, *xerr, strict=True))
        return errorbar(axes, values, lines, xerr=xerr, **look)

    monkeypatch.setattr(Axes, "errorbar", note_and_draw)
    files = ["--out", "r.json", "--csv", "r.csv", "--markdown", "r.md", "--chart", "r.svg"]
    assert run([*COMMANDS[command], "--jobs", "1", *files]) == 0
    rows = {row["agent"]: row for row in csv.DictReader(Path("r.csv").read_text().splitlines())}
    terminal = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]

    tables = re.findall(r"^(.*)\n\n((?:\|.*\n)+)", Path("r.md").read_text().replace("\\", ""), re.MULTILINE)
    assert len(tables) >= 3
    for title, text in tables:
        headings, _, *lines = ([cell.strip() for cell in line[1:-1].split("|")] for line in text.splitlines())
        assert all(" ".join(filter(None, line)) in terminal for line in lines)
        if not title.startswith("Training"):
            assert_table_agrees(title, headings, lines, rows)

    assert len(drawn) >= len(rows)
    for title, line, value, below, above in drawn:
        row = list(rows.values())[line]
        column = ("score" if title.startswith("Score") else column_of(title, row)) + "_difference" * (
            ":" in title.partition("(")[0]
        )
        stated = [float(row[column + end]) for end in ("", "_low", "_high")]
        assert [value, value - below, value + above] == pytest.approx(stated, abs=1e-5)

    stored = json.loads(Path("r.json").read_text())
    for name, row in rows.items():
        expected = figures_from_json(stored, ["random", "idle"] if name == "pair" else [name])
        assert {column: float(row[column]) for column in expected} == pytest.approx(expected, abs=1e-5)
    [(policy, training)] = stored["training"].items()
    assert int(rows[policy]["trained_frames"]) == training["frames"]

    page = lxml.html.fromstring(load_results("r.json")._repr_html_())
    assert all(
        " ".join(filter(None, line.itertext())) in terminal for line in page.xpath("//table[1]/tbody/tr")
    )
