import re
import runpy
import sys

import numpy as np

from danmaku_env.barrage import Level
from tests.processes import ROOT


def test_level_replay_trains_and_favours_the_levels_that_score_highest(monkeypatch, capsys):
    example = runpy.run_path(str(ROOT / "examples" / "level_replay.py"))
    made, kind = [], example["LevelReplay"]
    monkeypatch.setattr(kind, "_on_training_end", lambda self: made.append(self))
    monkeypatch.setattr(sys, "argv", ["level_replay.py", "--steps", "32768", "--episodes", "4"])
    example["main"]()
    assert re.search(r"\d+ frames on unseen levels", capsys.readouterr().out)
    assert (made[0].scores > 0).sum() > 20

    levels = [Level.generate(number) for number in range(10)]
    replay = kind(levels, 1, seed=0)
    replay.scores[:] = np.arange(10)
    chosen = replay.choose(200)
    assert chosen.count(levels[9]) > 100 and len(set(chosen)) == 10
