"""The docs say what is so: their code runs, their links lead somewhere, and their names exist."""

import importlib
import re
import tomllib

import pytest

from danmaku_env.duel.patterns.toml_format import FRAME_KEYS, NUMBER_KEYS, SCALED_KEYS, load_patterns
from danmaku_env.shooter.features import FEATURE_NAMES
from tests.processes import ROOT, python

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", text(page), re.DOTALL)


@pytest.mark.parametrize("page", ["docs/environments.md", "docs/barrage.md"])
def test_python_snippets_run_as_written(page, tmp_path):
    assert python("-c", "\n".join(blocks(page, "python")), cwd=tmp_path).stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text(page)):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", text(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_the_public_names_exist_and_every_export_is_listed():
    rows = re.findall(r"^\| `(danmaku_[\w.]+)` \| (`.*) \|$", text("docs/architecture.md"), re.MULTILINE)
    assert len(rows) > 8
    for name, cell in rows:
        module, listed = importlib.import_module(name), set(re.findall(r"`(\w+)`", cell))
        assert all(hasattr(module, each) for each in listed)
        assert set(getattr(module, "__all__", ())) <= listed


def test_the_table_of_features_has_the_right_indices():
    page = text("docs/environments.md")
    assert f"vector of {len(FEATURE_NAMES)} numbers" in page
    table = page[page.index("### features") : page.index("### entities")]
    rows = re.findall(r"^\| ([\d, ]+) \| (.*?) \|", table, re.MULTILINE)
    names = [name for _, cell in rows for name in re.findall(r"`(?:player\.)?(\w+)`", cell)]
    indices = [int(index) for cell, _ in rows for index in cell.split(",")]
    assert [f"player.{name}" for name in names] == [FEATURE_NAMES[index] for index in indices]
    starts = [FEATURE_NAMES[int(start)] for start in re.findall(r"^\| (\d+) to ", table, re.MULTILINE)]
    assert starts == ["clearance[0]", "enemy[0].present", "pickup.present", "opponent.x"]


def test_the_pattern_example_loads_and_every_key_is_described():
    assert load_patterns(tomllib.loads(blocks("docs/file-formats.md", "toml")[0]))[0].name == "bloom"
    for key in (*SCALED_KEYS, *NUMBER_KEYS, *FRAME_KEYS):
        assert f"`{key}`" in text("docs/file-formats.md")
