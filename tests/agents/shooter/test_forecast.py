import numpy as np
import pytest

from danmaku_agents.shooter.forecast import (
    Forecast,
    Tracks,
    bend_courses,
    centre_at,
    foresee,
    gap_from_centre,
)
from danmaku_env.compiler.records import new_records
from danmaku_env.core.shapes import body_touches
from tests.agents.shooter.helpers import Screen, circle, laser, rect


def forecast_of(hazard):
    screen, forecast = Screen([hazard]), new_records(Forecast, 1)[0]
    rows = screen.hazards().rows[0]
    foresee(forecast, screen.player.rows[0], rows)
    return forecast, rows


@pytest.mark.parametrize("hazard", [rect(5, 7, 20.0), circle(5, 7, 18.0), laser(5, 7, 0.7)])
def test_the_outline_covers_the_hit_shape_closely(hazard):
    forecast, (body,) = forecast_of(hazard)
    centre_x, centre_y = centre_at(forecast, 0, 0.0)
    points = np.random.default_rng(0).uniform(-30, 40, (1000, 2))
    gaps = np.array([gap_from_centre(forecast, 0, x - centre_x, y - centre_y) for x, y in points])
    touching = np.array([body_touches(body, x - body.x, y - body.y, 3.0, 3.0) for x, y in points])
    assert gaps[touching].max() <= 0.0
    assert gaps[~touching].min() > -2.0


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        ({"id": 7, "vy": 1.4}, 1.4 + 1.5 + 1.6),
        ({"id": 7, "vy": -1.0}, -3.0),  # a bounce
        ({"id": 7 + 512, "vy": 1.4}, 3 * 1.4),  # another object
    ],
)
def test_a_hazard_keeps_the_acceleration_that_it_has_shown(now, expected):
    tracks = new_records(Tracks, 1)[0]
    bend_courses(*forecast_of(rect(0, 0, id=7, vy=1.0)), tracks, 10, 0)
    forecast, rows = forecast_of(rect(0, 0, **now))
    bend_courses(forecast, rows, tracks, 14, 0)
    assert centre_at(forecast, 0, 3.0) == pytest.approx((0.0, expected))
