import signal

import gymnasium as gym
import numpy as np
import pytest
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback, CheckpointCallback

from danmaku_agents import controller, make, train
from danmaku_agents.loading.sources import source_of
from danmaku_env import DanmakuError
from danmaku_env.barrage import Level
from tests.agents.training.helpers import record, small_request


@pytest.fixture(autouse=True)
def _no_pictures(monkeypatch):
    monkeypatch.setattr("danmaku_agents.training.run.draw_curve", lambda *_: None)


def small(out, **arguments):
    return train(out=out, verbose=False, **small_request("barrage") | arguments)


class Watcher(BaseCallback):
    def __init__(self, last_step=None):
        super().__init__()
        self.last_step, self.events = last_step, []

    def _on_training_start(self):
        self.events.append("start")

    def _on_rollout_end(self):
        self.events.append(self.model.num_timesteps)

    def _on_training_end(self):
        self.events.append("end")

    def _on_step(self):
        assert "frames" in self.locals["infos"][0]
        return self.n_calls != self.last_step


@pytest.mark.parametrize("budget", [{"steps": 96}, {"minutes": 0.002}, {"steps": 96, "imitate": "reflex"}])
def test_a_callback_sees_one_training_and_every_step(tmp_path, budget):
    run = small(tmp_path, callback=(watcher := Watcher()), **budget)
    steps = record(tmp_path)["progress"]["steps"]
    assert run.finished and watcher.events == ["start", *range(32, steps + 1, 32), "end"]
    assert 4 * watcher.n_calls == steps == run.model.num_timesteps


def test_a_run_that_a_callback_ends_is_an_agent_and_resumes_within_its_budget(tmp_path, capsys):
    run = small(tmp_path, frames=128, frame_skip=np.int64(1), callback=Watcher(last_step=11))
    assert not run.finished and capsys.readouterr() == ("", "")
    env = gym.make("Danmaku/Barrage-v0")
    assert env.action_space.contains(make(run, env).predict(env.reset(seed=0)[0])[0])
    assert train(out=run, resume=True).finished and record(tmp_path)["progress"]["steps"] == 108


def test_a_saved_model_states_its_run_until_it_trains_elsewhere(tmp_path):
    run = small(tmp_path / "run", steps=64, families="all", callback=CheckpointCallback(12, tmp_path))
    for path in (tmp_path / "rl_model_48_steps.zip", run.path / "checkpoint.zip"):
        training = source_of(path).training()
        assert (training.families, training.complete) == ("all", path.name == "checkpoint.zip")
        controller(path, "barrage")
    env = gym.make(
        "Danmaku/Barrage-v0",
        frame_skip=4,
        action_type=record(run.path)["settings"]["set"].get("action_type", "keys"),
    )
    PPO.load(run.path / "checkpoint.zip", env, n_steps=16).learn(16).save(tmp_path / "later.zip")
    later = source_of(tmp_path / "later.zip").training()
    assert (later.families, later.complete) == ("all", False)
    with pytest.raises(DanmakuError, match=":frame_skip=N"):
        controller(tmp_path / "later.zip", "barrage")


def test_ctrl_c_reaches_the_caller_after_a_checkpoint(tmp_path):
    def interrupt(local_names, _):
        if local_names["self"].num_timesteps == 4:
            signal.raise_signal(signal.SIGINT)
        return True

    with pytest.raises(KeyboardInterrupt):
        small(tmp_path, steps=128, callback=interrupt)
    assert record(tmp_path)["progress"]["steps"] == 32


def low(view):
    return view.player.y / 448


def high(view):
    return -low(view)


def test_a_reward_function_is_paid_recorded_as_shaping_and_needed_again_to_resume(tmp_path):
    run = small(tmp_path, steps=32, reward={"alive": 0, "frames": low})
    run.model.env.reset()
    assert run.model.env.step(np.zeros(4, int))[1] == pytest.approx([384 / 448] * 4)
    assert "frames=function low" in source_of(run).training().shaping
    with pytest.raises(DanmakuError, match=r"go on with train.*reward={'frames': low}"):
        train(out=run, resume=True, steps=64)
    with pytest.raises(DanmakuError, match=r"cannot change set\.reward\.frames"):
        train(out=run, resume=True, steps=64, reward={"frames": high})
    assert train(out=run, resume=True, steps=64, reward={"frames": low}).model.num_timesteps == 64


@pytest.mark.parametrize(
    "make_levels", [lambda: range(5, 65), lambda: list(map(Level.generate, range(5, 65)))]
)
def test_levels_are_taken_as_the_env_takes_them(tmp_path, make_levels):
    levels = make_levels()
    small(tmp_path, steps=32, levels=levels)
    assert len(record(tmp_path)["settings"]["set"]["levels"]) == 60
    assert train(out=tmp_path, resume=True, steps=64, levels=levels).finished


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"gamma": 0.9}, "gamma is the learner's parameter"),
        ({"dificulty": "hard"}, "did you mean 'difficulty'"),
        ({"callback": Watcher}, "callback must be"),
        ({"imitate": Watcher()}, "imitate: a run stores only"),
        ({"obs_type": lambda view: view.observe()}, "cannot hold a function as obs_type"),
        ({"levels": lambda seed: 3}, "levels: a run stores only"),
        ({"reward": {"wrong": lambda view: 1 / 0}}, "'wrong' raised ZeroDivisionError"),
        ({"set": "hard"}, "set must map names"),
    ],
)
def test_bad_arguments_are_named_and_nothing_is_written(tmp_path, arguments, cause):
    with pytest.raises(DanmakuError, match=cause):
        small(tmp_path / "run", **arguments)
    assert not (tmp_path / "run").exists()
