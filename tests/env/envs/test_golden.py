import json

import gymnasium
import pytest

from danmaku_env.games import ENV_IDS
from tests.env.envs.golden import path_of, trajectory


@pytest.mark.parametrize("env_id", ENV_IDS.values())
def test_a_released_id_plays_as_it_always_has(env_id):
    for case in json.loads(path_of(env_id).read_text()):
        digests = trajectory(env_id, case["keywords"], len(case["digests"]), case.get("info", True))
        assert digests == case["digests"], f"{case['keywords']}: a change like this needs a new -vN"


def test_no_released_id_has_gone():
    stored = {f"Danmaku/{path.stem}" for path in path_of("any").parent.glob("*.json")}
    assert stored == {name for name in gymnasium.registry if name.startswith("Danmaku/")}
