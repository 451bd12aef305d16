"""What holds whatever keys are pressed."""

import copy
from typing import get_type_hints

import gymnasium
import numpy as np
import pytest

from danmaku_agents import controller
from danmaku_env import ENV_IDS, Outcome, make_game
from danmaku_env.core.keys import BUILT_IN
from danmaku_env.duel.figures import FIGURES, Figures
from danmaku_env.shooter.kinds import BulletKind
from tests.env.shooter.helpers import wandering_keys

VARIED = {"difficulty": "lunatic", "patterns": "all", "character": "random", "opponent_character": "random"}
# Figures under which every pool overflows.
FLOOD = {
    **dict.fromkeys(("fairy_spacing_frames", "chain_pause_frames", "reload_frames", "first_fairy_frame"), 1),
    **dict.fromkeys(("boss_attack_frames", "least_boss_attack_frames", "director_card_frames"), 2),
    "life": 200,
    "start_gauge": 400,
    "start_card_level": 16,
    "shot_speed": 4,
    "pellet_cost": 0,
    "ex_cost_factor": 0.05,
    "first_visit_frame": 100,
    "least_visit_frames": 100,
}


def play_and_check(game, rules, frames=1200, envs=16):
    env = gymnasium.make_vec(ENV_IDS[game], envs, rules=rules, **VARIED)
    env.reset(seed=0)
    for frame, keys in enumerate(wandering_keys(1, frames, (envs,))):
        observations, rewards, *_ = env.step(keys)
        assert observations in env.observation_space
        assert np.isfinite(rewards).all()
        if frame % 25 == 0:
            check_fields(env.game)
    return env.game


def check_fields(game):
    ids = []
    for view in map(game.view, range(len(game.seats))):
        player, bullets = view.player, view.bullets
        assert ((player.charge >= 0) & (player.charge <= player.gauge) & (player.gauge <= 400)).all()
        assert ((np.abs(player.x) <= 136) & (player.y >= 16) & (player.y <= 432)).all()
        for kinds, cap in (([0, 1], 175), ([BulletKind.PATTERN], 360), ([BulletKind.LASER], 48)):
            assert (np.isin(bullets.kind, kinds) & bullets.live).sum(axis=1).max() <= cap
        assert view.enemies.count.max() <= 128
        assert np.isin(view.enemies.kind, [1, 2]).sum(axis=1).max() <= game.rules[0].max_spirits
        assert np.isfinite([view.hazards().rows[name] for name in ("x", "y", "vx", "vy")]).all()
        ids += [table.id for table in (bullets, view.enemies, view.ex_attacks, view.items)]
    ordered = np.sort(np.concatenate(ids, axis=1))
    assert not ((ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] != 0)).any()


@pytest.mark.parametrize("game", ["survival", "versus"])
@pytest.mark.parametrize("rules", [{}, FLOOD], ids=["default", "flood"])
def test_invariants(game, rules):
    played = play_and_check(game, rules)
    assert played.statistics()["dropped"].sum() > 0 or not rules
    for obs_type in ("entities", "grid", "pixels"):
        space = gymnasium.make_vec(ENV_IDS[game], 16, obs_type=obs_type).observation_space
        assert played.view().observe(obs_type) in space


@pytest.mark.parametrize("seed", range(12))
def test_invariants_hold_at_the_limits_of_the_figures(seed):
    random = np.random.default_rng(seed)
    free = [
        name for name in FIGURES if not name.endswith(("t_damage", "t_rank", "p_rank", "t_transit_frames"))
    ]
    rules = {}
    for name in random.choice(free, 25, replace=False).tolist():
        limit = FIGURES[name].low if random.random() < 0.6 else FIGURES[name].high
        rules[name] = get_type_hints(Figures)[name](limit)
    assert play_and_check(["survival", "versus"][seed % 2], rules, frames=500, envs=4).frames.max() > 0


def test_swapping_the_seats_swaps_everything():
    game = make_game("versus", 8, rounds_to_win=2, **VARIED)
    game.reset(np.arange(8), np.arange(8))
    swapped = copy.deepcopy(game)
    swapped.matches["fields"] = game.matches["fields"][:, ::-1]
    keys = wandering_keys(0, 7000, (8, 2))
    keys[:, :2, 1] = BUILT_IN
    for pressed in keys:
        game.advance(pressed)
        swapped.advance(pressed[:, ::-1])
    assert (swapped.matches["fields"] == game.matches["fields"][:, ::-1]).all()
    assert {Outcome.WIN, Outcome.LOSS} <= set(game.outcomes(0))
    assert swapped.outcomes(1).tolist() == game.outcomes(0).tolist()


def test_every_rule_fires_in_a_long_run_at_the_default_figures():
    game = make_game("versus", 64, character="random", opponent_character="random", rounds_to_win=3)
    game.reset(np.arange(64), np.arange(64))
    keys = wandering_keys(0, 12_000, (64, 2))
    keys[:, :, 1] = keys[:, :48, 0] = BUILT_IN
    keys[:1000, -1, 0] = 1  # holds shot until the charge fires itself
    pacifist = controller("wide-dodger")()  # leaves bosses alone
    pacifist.reset(np.arange(64), np.arange(64))
    shapes, ex_attacks = set(), set()
    for frame, pressed in enumerate(keys):
        pressed[:32, 0] = pacifist.keys(game.view())[:32]
        game.advance(pressed)
        if frame % 200 == 0:
            view = game.view()
            shapes |= set(view.hazards().shape_kind[view.hazards().hittable].tolist())
            ex_attacks |= set(view.ex_attacks.kind[view.ex_attacks.live].tolist())
    totals = {name: (values + game.statistics(1)[name]).sum() for name, values in game.statistics(0).items()}
    assert [name for name, total in totals.items() if total == 0] == []
    assert (len(shapes), len(ex_attacks)) == (3, 6)


def test_a_match_takes_at_most_160_kb():
    assert make_game("versus").matches.itemsize <= 160_000
