"""The envs under other people's tools."""

import gymnasium
import numpy as np
import pygame
import pytest
import torch
from gymnasium.envs.registration import EnvSpec

from danmaku_agents import controller
from danmaku_env import DanmakuError, make_game
from danmaku_env.core.keys import LEFT, SHOT, SLOW
from danmaku_env.games import ENV_IDS
from tests.env.envs.helpers import PURSUIT, SHORT, SURVIVAL, VERSUS, assert_same, play


@pytest.fixture(params=ENV_IDS.values())
def env_id(request):
    return request.param


def test_numpy_to_torch_gets_past_an_ending(env_id):
    pytest.importorskip("array_api_compat")
    env = gymnasium.wrappers.vector.NumpyToTorch(gymnasium.make_vec(env_id, 2, **SHORT[env_id]))
    env.reset(seed=0)
    infos = [env.step(torch.zeros(2, dtype=torch.int64))[4] for _ in range(35)]
    assert any(info["outcome"].any() for info in infos)
    assert infos[-1]["seed"].tolist() == env.unwrapped.game.seeds.tolist()


def test_a_reset_as_minari_makes_it_is_taken(env_id):
    """Its DataCollector needs JAX, which is too large for a test."""
    env = gymnasium.make(env_id)
    env.reset(options={"minari_autoseed": False})
    first = env.reset(seed=2**64 - 1)
    assert_same(env.reset(seed=2**64 - 1), first)
    assert_same(env.reset(seed=first[1]["seed"]), first)
    assert env.reset(seed=2**63)[1]["seed"] >= 2**62
    with pytest.raises(DanmakuError, match="a seed must be"):
        env.reset(seed=2**64)


@pytest.mark.parametrize("frame_skip", [1, 4])
def test_ten_torchrl_steps_play_ten_times_the_frame_skip(env_id, frame_skip):
    keywords = {"map": "maze"} if env_id == PURSUIT else {}
    env = pytest.importorskip("torchrl.envs").GymEnv(env_id, frame_skip=frame_skip, **keywords)
    env.set_seed(0)
    assert len(env.rollout(10)) == 10
    assert env.unwrapped.game.frames[0] == 10 * frame_skip


def test_both_spellings_of_frame_skip_are_refused_together():
    with pytest.raises(DanmakuError, match="frame_skip is given too"):
        gymnasium.make(SURVIVAL, frame_skip=2, frameskip=2)


def test_gymnasiums_play_sends_the_keys_that_are_held(monkeypatch):
    monkeypatch.setattr("matplotlib.use", lambda backend: None)  # importing play asks for Tk
    monkeypatch.setattr(pygame, "quit", lambda: None)  # other tests keep fonts
    from gymnasium.utils.play import play

    presses = [
        pygame.event.Event(pygame.KEYDOWN, key=key) for key in (pygame.K_LEFT, pygame.K_z, pygame.K_LSHIFT)
    ]
    events, actions = iter([*presses, pygame.event.Event(pygame.QUIT)]), []

    def after_step(before, after, action, *rest):
        actions.append(action)
        pygame.event.post(next(events))

    play(gymnasium.make(SURVIVAL, render_mode="rgb_array"), callback=after_step)
    assert actions == [0, LEFT, LEFT | SHOT, LEFT | SHOT | SLOW]


@pytest.mark.parametrize(
    ("env_id", "seats"),
    [
        (VERSUS, {"opponent": "random"}),
        ("Danmaku/Versus-v1", {"opponent": "ppo-versus"}),
        (PURSUIT, {"opponent": "random", "sweeper": "chaser"}),
    ],
)
def test_an_opponent_by_name_plays_and_its_spec_is_json(env_id, seats):
    made = gymnasium.make(env_id, **{seat: controller(name) for seat, name in seats.items()})
    named = gymnasium.make(EnvSpec.from_json(gymnasium.make(env_id, **seats).spec.to_json()))
    assert [each.name for each in named.unwrapped.task.lineup.controllers[1:]] == list(seats.values())
    made.reset(seed=0), named.reset(seed=0)
    assert_same(play(named, np.zeros(20, dtype=int)), play(made, np.zeros(20, dtype=int)))


def test_a_wrong_opponent_is_named():
    with pytest.raises(DanmakuError, match="did you mean 'attacker'"):
        gymnasium.make(VERSUS, opponent="atacker")
    with pytest.raises(DanmakuError, match="not pursuit"):
        gymnasium.make(PURSUIT, opponent="attacker")


def test_the_settings_of_a_stored_file_cannot_name_code_to_run():
    with pytest.raises(DanmakuError, match="opponent must be"):
        make_game("versus", opponent="danmaku_agents.trivial:Idle")
