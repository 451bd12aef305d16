from pathlib import Path

import pytest

from danmaku_agents import controller
from danmaku_agents.loading.agent_spec import AgentSpec
from danmaku_agents.loading.sources import source_of
from danmaku_env import DanmakuError


@pytest.mark.parametrize(
    ("agent", "name", "values"),
    [
        ("dodger", "dodger", {}),
        ("mine:Agent", "mine:Agent", {}),
        ("runs/lr=0.1,seed=2/a.zip:frame_skip=4", "runs/lr=0.1,seed=2/a.zip", {"frame_skip": 4}),
        (r"C:\a.zip:vec_normalize=D:\b c.pkl", r"C:\a.zip", {"vec_normalize": r"D:\b c.pkl"}),
        (
            "mine:load:a=x=1.pt:b=true:c=[1,2]:d='7'",
            "mine:load",
            {"a": "x=1.pt", "b": True, "c": [1, 2], "d": "7"},
        ),
        ("mine:load:a=~/b.pt", "mine:load", {"a": str(Path.home()) + "/b.pt"}),
    ],
)
def test_arguments_follow_colons(agent, name, values):
    spec = AgentSpec.parse(agent)
    assert (spec.name, spec.values(), str(spec)) == (name, values, agent)


def test_a_path_that_exists_is_taken_whole_and_arguments_that_are_paths_are_its_files(tmp_path):
    folder = tmp_path / "ppo:seed=1"
    folder.mkdir()
    assert AgentSpec.parse(f"{folder}:a=1") == AgentSpec(str(folder), {"a": "1"})
    assert source_of(f"mine:load:a={tmp_path}:b=text:c=:d=1").argument_paths() == {"a": tmp_path}


@pytest.mark.parametrize(
    ("agent", "cause"),
    [
        ("dodger:horizon=9", "dodger takes no arguments"),
        ("ppo-versus:frame_skip=2", "argument of ppo-versus 'frame_skip'"),
        ("a.lua:x=1", "a.lua takes no arguments"),
        ("a.safetensors:frame_skip=2", "choose from deterministic"),
        ("a.zip:frame_skip=2:frame_skip=3", "frame_skip is given twice"),
        ("a.zip,frame_skip=2", "written AGENT:KEY=VALUE"),
    ],
)
def test_arguments_that_would_do_nothing_are_refused(agent, cause):
    with pytest.raises(DanmakuError, match=cause):
        controller(agent)
