"""docs/agents.md, run as it is written."""

import re
import shlex
import sys
from pathlib import Path

import pytest

from danmaku_agents import controller, make
from danmaku_agents.loading.catalogue import BASELINES
from danmaku_agents.shooter import Masked
from danmaku_agents.shooter.sentry import Sentry
from danmaku_cli.main import run
from danmaku_env.compiler.records import dtype_of
from danmaku_env.core.keys import SHOT
from danmaku_env.shooter.observe.screen_rows import ObjectRow, PlayerRow
from danmaku_env.shooter.view import ShooterView
from tests.agents.shooter.helpers import play

PAGE = (Path(__file__).parents[3] / "docs" / "agents.md").read_text(encoding="utf-8")
*USAGE, OWN_AGENT = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


def test_the_examples_run():
    names = {}
    for example in USAGE:
        exec(example, names)
    assert names["info"]["frames"] == 600
    names["env"].reset(seed=0)
    assert make(Masked(controller("tapper")(), off=SHOT), names["env"]).predict()[0] == 0


def test_the_guides_agent_is_sentry():
    names = {}
    exec(OWN_AGENT, names)
    keys = play(names["Sentry"](), range(4), 1500)
    assert keys.any()
    assert (keys == play(Sentry(), range(4), 1500)).all()


def test_the_guides_agent_runs_from_its_folder(tmp_path, monkeypatch, capsys):
    (tmp_path / "my_agent.py").write_text(OWN_AGENT)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    command = re.search(r"`danmaku (bench my_agent.*?)`", PAGE)[1]
    try:
        assert run([*shlex.split(command), "--set", "max_frames=200"]) == 0
    finally:
        sys.modules.pop("my_agent", None)
    assert "my_agent:Sentry" in capsys.readouterr().out


@pytest.mark.parametrize(
    "names",
    [
        BASELINES,
        [name for name in dir(ShooterView) if not name.startswith("_")],
        dtype_of(ObjectRow).names,
        dtype_of(PlayerRow).names,
    ],
)
def test_nothing_is_left_out(names):
    assert [name for name in names if not re.search(rf"`{name}[`(]", PAGE)] == []
