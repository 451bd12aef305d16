import sys

import pytest

from danmaku_cli import demo
from danmaku_cli.main import run


def test_the_demo_trains_benchmarks_and_saves_a_gif(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "runs" / "demo-1").mkdir(parents=True)
    monkeypatch.setattr(demo, "_BASELINES", ["idle"])
    assert run(["demo", "--minutes", "0.02", "--episodes", "2"]) == 0
    output = capsys.readouterr().out
    assert "\nruns/demo-2 " in output
    [gif] = tmp_path.glob("*.gif")
    assert gif.name in output


@pytest.mark.parametrize("missing", ["stable_baselines3", "tensorboard"])
def test_without_the_train_extra_it_uses_the_shipped_policy(missing, monkeypatch, capsys):
    calls = []
    monkeypatch.setitem(sys.modules, missing, None)
    monkeypatch.setattr(demo.bench, "command", lambda agents, episodes: calls.append(agents[-1]))
    monkeypatch.setattr(demo.watch, "command", calls.append)
    assert run(["demo"]) == 0
    assert calls == ["ppo-survival", "ppo-survival"]
    assert "needs the train extra" in capsys.readouterr().out
