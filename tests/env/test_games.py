import gymnasium
import pytest

from danmaku_env import ENV_IDS, DanmakuError, make_game, parallel_env
from danmaku_env.games import describe, describe_stored
from danmaku_env.sb3 import make_vec_env


def test_a_name_and_its_id_are_one_game():
    for name, env_id in ENV_IDS.items():
        assert describe(name) is describe(env_id) is describe_stored(env_id) is describe_stored(name)
        assert make_game(env_id).name == name
    assert parallel_env().metadata["name"] == "danmaku_versus_v1"


@pytest.mark.parametrize("game", ["Survival", "Versus", "Pursuit"])
def test_a_deleted_id_names_its_successor_and_opens_as_that_in_a_file(game):
    old, new = f"Danmaku/{game}-v0", f"Danmaku/{game}-v1"
    assert describe_stored(old).id == new
    with pytest.raises(DanmakuError, match=new):
        make_vec_env(old)
    with pytest.raises(gymnasium.error.DeprecatedEnv, match=new), pytest.warns(DeprecationWarning):
        gymnasium.make(old)


@pytest.mark.parametrize(
    ("stored", "message"),
    [("Danmaku/Barrage-v1", "upgrade"), ("chess", "unknown game"), ([], "unknown game")],
)
def test_a_file_of_another_version_is_not_taken_for_this_one(stored, message):
    with pytest.raises(DanmakuError, match=message):
        describe_stored(stored)
