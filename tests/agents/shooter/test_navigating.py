"""What each navigating agent does on screens built by hand."""

import numpy as np
import pytest

from danmaku_agents.shooter.chaser import Chaser
from danmaku_agents.shooter.dodger import WideDodger
from danmaku_agents.shooter.influence import Influence
from danmaku_agents.shooter.planner import Planner
from danmaku_agents.shooter.sentry import Sentry
from danmaku_agents.shooter.steering import Steering
from danmaku_agents.shooter.tactician import Tactician
from danmaku_env.core.keys import BOMB, DOWN, LEFT, RIGHT, SHOT, SLOW
from danmaku_env.shooter.kinds import EnemyKind
from tests.agents.shooter.helpers import Screen, circle, first_key, fly, laser, rect, started, wall_with_gap

DODGING = [Steering, Influence, Tactician, Planner]
SEARCHING = [Tactician, Planner]
ENGULFED = [rect(0, 384, 200.0)]


@pytest.mark.parametrize("agent", [Chaser, *DODGING])
def test_it_goes_under_an_enemy(agent):
    _, (x, y) = fly(agent(), 90, enemies=[rect(-80, 100, 16.0)], x=60, y=420)
    assert (x, y) == pytest.approx((-80, 384), abs=8)


@pytest.mark.parametrize("agent", [Chaser, Influence, Planner])
def test_it_fetches_an_item(agent):
    _, end = fly(agent(), 90, items=[rect(70, 320)])
    assert end == pytest.approx((70, 320), abs=8)


@pytest.mark.parametrize("agent", DODGING)
@pytest.mark.parametrize("hazard", [rect(0, 300, 8.0, vy=3), circle(-80, 384, 12.0, vx=3)])
def test_it_gets_out_of_the_way(agent, hazard):
    assert fly(agent(), 50, [hazard])[0] == 0


def test_chaser_does_not_dodge():
    assert fly(Chaser(), 50, [rect(0, 300, 8.0, vy=3)])[0] > 0


def test_chaser_takes_one_axis_at_a_time_at_random():
    chaser, screen = started(Chaser()), Screen(items=[rect(-90, 420)])
    assert {chaser.keys(screen)[0] & 0xF0 for _ in range(20)} == {LEFT, DOWN}


@pytest.mark.parametrize("agent", SEARCHING)
def test_a_search_finds_the_gap_that_a_straight_look_misses(agent):
    wall = wall_with_gap(-72, y=230.0)
    assert fly(WideDodger(), 60, wall)[0] > 0
    assert fly(agent(), 60, wall)[0] == 0


@pytest.mark.parametrize("agent", SEARCHING)
def test_a_search_allows_for_acceleration(agent):
    assert fly(agent(), 50, [rect(0, 260, 100.0, vy=-1.0, ay=0.24)])[0] == 0


@pytest.mark.parametrize("agent", SEARCHING)
@pytest.mark.parametrize("angle", [np.pi / 2, 1.3])
def test_a_search_crosses_a_warning_line_but_not_a_laser(agent, angle):
    x = -30 - 384 / np.tan(angle)
    enemies = [rect(-90, 100, 16.0)]
    touches, (end, _) = fly(agent(), 40, [laser(x, 0, angle)], enemies)
    assert touches == 0
    assert end > -30
    assert fly(agent(), 40, [laser(x, 0, angle, hittable=False, left=60)], enemies)[1][0] < -70


@pytest.mark.parametrize("agent", SEARCHING)
def test_a_search_leaves_a_warning_line_in_time(agent):
    assert abs(fly(agent(), 10, [laser(0, 0, np.pi / 2, hittable=False, left=10)])[1][0]) > 6.5


@pytest.mark.parametrize("agent", SEARCHING)
def test_a_search_knows_that_mist_slows_it(agent):
    assert fly(agent(), 50, [rect(0, 230, 50.0, vy=4)], speed_factor=0.4)[0] == 0


def test_tactician_without_a_way_out_stays_safe_longest():
    screen = Screen([rect(0, 100, 500.0, vy=4)])
    tactician = started(Tactician())
    assert tactician.keys(screen)[0] & DOWN
    assert 10 < 2 * (len(tactician.explain(screen, 0).path) - 1) <= 20  # the wall meets the bottom then


def test_tactician_draws_only_cells_that_stay_safe():
    screen, tactician = Screen([rect(40, 384, 32.0)]), started(Tactician())
    tactician.keys(screen)
    cells = tactician.explain(screen, 0).cells
    row = 384 // 4
    assert np.isnan(cells[row, (144 + 40) // 4])
    assert np.isnan(cells[0]).all()
    assert np.isfinite(cells[row, (144 - 40) // 4])


def test_influence_is_highest_at_the_firing_spot_and_lowest_at_a_hazard():
    cells = Influence().explain(Screen([rect(62, 202)], [rect(-78, 100, 1.0)]), 0).cells
    assert np.argwhere(cells == cells.max())[0].tolist() == [95, 16]
    assert cells[50, 51] < 0


def test_steering_weighs_its_goals_5_50_and_1():
    screen = Screen([rect(1, 374, vy=3)], [rect(100, 100, 16.0)])
    forces = started(Steering()).explain(screen, 0).forces
    sizes = {name: np.hypot(*force) for name, force in forces.items()}
    assert sizes == pytest.approx({"seek": 5, "avoid": 50, "flee": 1})
    assert forces["avoid"][0] < 0 < forces["seek"][0]


def test_steering_needs_time_to_turn_round():
    steering = started(Steering())
    for _ in range(5):
        steering.keys(Screen([rect(-1, 374, vy=3)]))
    turning = [steering.keys(Screen([rect(1, 374, vy=3)]))[0] & (LEFT | RIGHT) for _ in range(4)]
    assert turning[0] != LEFT == turning[-1]


def test_sentry_attacks_within_100_px():
    assert first_key(Sentry(), Screen(enemies=[rect(60, 304)])) == SHOT
    assert first_key(Sentry(), Screen(enemies=[rect(60, 303)])) == 0


def test_planner_bombs_only_when_no_line_survives():
    assert first_key(Planner(), Screen(ENGULFED, gauge=200)) & BOMB
    assert not first_key(Planner(), Screen(ENGULFED, gauge=200, safe_frames=30)) & BOMB
    assert not first_key(Planner(), Screen(wall_with_gap(0), gauge=200)) & BOMB


def test_planner_releases_a_charge_rather_than_bomb():
    assert first_key(Planner(), Screen(ENGULFED, gauge=300, charge=200, keys=SHOT)) & (SHOT | BOMB) == 0


@pytest.mark.parametrize(("kind", "holds"), [(EnemyKind.FAIRY, True), (EnemyKind.BOSS, False)])
def test_planner_charges_on_for_a_boss_unless_the_opponent_has_one(kind, holds):
    screen = Screen(gauge=400, charge=200, keys=SHOT)
    screen.game, screen.opponent = "versus", Screen(enemies=[rect(0, 100, kind=kind)])
    assert bool(first_key(Planner(), screen) & SHOT) == holds


def test_planner_keeps_a_bomb_in_hand_in_survival():
    assert not first_key(Planner(), Screen(gauge=299, keys=SHOT)) & SHOT
    assert first_key(Planner(), Screen(gauge=300, keys=SHOT)) & SHOT


def test_planner_prefers_a_chain_to_a_lone_fairy():
    chain = [rect(70, y, 16.0) for y in (60, 90, 120, 150)]
    assert fly(Planner(), 40, enemies=[rect(-30, 100, 16.0), *chain])[1][0] == pytest.approx(70, abs=8)


def test_planner_activates_a_spirit():
    assert first_key(Planner(), Screen(enemies=[rect(0, 320, 16.0, kind=EnemyKind.SPIRIT)])) & SLOW
    assert not first_key(Planner(), Screen(enemies=[rect(0, 320, 16.0)])) & SLOW
