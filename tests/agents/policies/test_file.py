import dataclasses
import json
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

from danmaku_agents.policies.file import read_policy
from danmaku_env import DanmakuError

RELEASED = Path(__file__).parents[2] / "stored" / "run" / "best.safetensors"


def header_of(path):
    with safetensors.safe_open(path, framework="numpy") as file:
        return json.loads(file.metadata()["danmaku_policy"])


def written(folder, **design):
    policy, path = read_policy(RELEASED), folder / "policy.safetensors"
    dataclasses.replace(policy, design=dataclasses.replace(policy.design, **design)).write(path)
    return path


def edit_header(path, header):
    tensors = safetensors.numpy.load(path.read_bytes())
    path.write_bytes(safetensors.numpy.save(tensors, {"danmaku_policy": json.dumps(header)}))


def test_a_file_without_a_digest_opens_and_stacks_nothing():
    assert "digest" not in header_of(RELEASED)
    assert read_policy(RELEASED).design.frame_stack == 1


def test_a_policy_is_for_one_version_of_its_env(tmp_path):
    assert (
        header_of(written(tmp_path))["env_id"] == read_policy(RELEASED).design.env_id == "Danmaku/Pursuit-v1"
    )
    with pytest.raises(DanmakuError, match=r"policy\.safetensors: made for 'Danmaku/Pursuit-v9'"):
        read_policy(written(tmp_path, env_id="Danmaku/Pursuit-v9"))


def test_zeroed_weights_are_refused(tmp_path):
    path = written(tmp_path)
    content = path.read_bytes()
    path.write_bytes(content[:-1024] + bytes(512) + content[-512:])
    with pytest.raises(DanmakuError, match=r"policy\.safetensors: damaged"):
        read_policy(path)


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"frame_skip": 7}, "damaged"), ({"digest": None}, "damaged"), ({"gaze": 1}, "'gaze' needs a newer")],
)
def test_a_changed_design_is_refused(tmp_path, change, cause):
    path = written(tmp_path, frame_stack=2)
    edit_header(path, header_of(path) | change)
    with pytest.raises(DanmakuError, match=cause):
        read_policy(path)


def test_a_transposed_tensor_comes_back_the_same(tmp_path):
    weights = np.arange(6, dtype=np.float32).reshape(2, 3).T
    dataclasses.replace(read_policy(RELEASED), tensors={"w": weights}).write(tmp_path / "p.safetensors")
    assert np.array_equal(read_policy(tmp_path / "p.safetensors").tensors["w"], weights)
