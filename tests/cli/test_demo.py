import functools
import sys
from pathlib import Path

import pytest

from danmaku_agents.training import presets
from danmaku_cli import demo
from danmaku_cli.main import run


def test_the_demo_trains_benchmarks_and_saves_a_gif(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "runs" / "demo-1").mkdir(parents=True)
    monkeypatch.setattr(demo, "_BASELINES", ["idle"])
    monkeypatch.setitem(presets._GAMES, "barrage", {"validation_episodes": 2, "n_envs": 16})
    monkeypatch.setattr(
        demo.watch, "command", functools.partial(demo.watch.command, assignments=["max_frames=30"])
    )
    assert run(["demo", "--env", "barrage", "--minutes", "0.002", "--episodes", "2"]) == 0
    output = capsys.readouterr().out
    assert f"\n{Path('runs', 'demo-2')} " in output
    [gif] = tmp_path.glob("*.gif")
    assert gif.name in output


@pytest.mark.parametrize("missing", ["stable_baselines3", "tensorboard"])
def test_without_the_train_extra_it_uses_the_shipped_policy(missing, monkeypatch, capsys):
    calls = []
    monkeypatch.setitem(sys.modules, missing, None)
    monkeypatch.setattr(demo.bench, "command", lambda agents, **_: calls.append(agents[-1]))
    monkeypatch.setattr(demo.watch, "command", lambda agent, env: calls.extend(agent))
    assert run(["demo"]) == 0
    assert calls == ["ppo-survival", "ppo-survival"]
    assert "needs the train extra" in capsys.readouterr().out
