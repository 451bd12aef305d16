import math

import numpy as np

from danmaku_env.compiler.records import new_records
from danmaku_env.core.shapes import Body, Shape, body_touches, cos, sin
from tests.agents.lua.helpers import run_once, write_script

SIDE, RADIUS = 3.0, 3.0
CASES = 3000


def random_bodies(rng):
    bodies = new_records(Body, CASES)
    bodies["shape_kind"] = rng.integers(len(Shape), size=CASES)
    for name in ("x", "y", "width", "height", "radius"):
        bodies[name] = rng.integers(1, 400, CASES) / 4
    bodies["angle"] = rng.uniform(-math.pi, math.pi, CASES) * rng.integers(2, size=CASES)
    return bodies


def offset_near_the_edge(body, rng):
    """Where a player grazes the body, so that rounding and `touching counts` decide."""
    scale = 1 + rng.choice([0, 0, 1e-15, -1e-15, 1e-6, -1e-6, 0.3, -0.3])
    if body.shape_kind == Shape.CIRCLE:
        reach = (body.radius + RADIUS) * scale
        return reach * math.cos(body.angle), reach * math.sin(body.angle)
    edge = rng.permutation([rng.choice([-scale, scale]), rng.uniform(-1, 1)])
    along, across = edge * [(body.width + SIDE) / 2, (body.height + SIDE) / 2]
    if body.shape_kind == Shape.RECT:
        return along, across
    along += body.width / 2
    along_x, along_y = cos(body.angle), sin(body.angle)
    return along * along_x - across * along_y, along * along_y + across * along_x


def as_lua(**fields):
    return "{" + ", ".join(f"{name} = {float(value)!r}" for name, value in fields.items()) + "}"


def test_hit_test_agrees_with_the_games_shapes(tmp_path):
    rng = np.random.default_rng(0)
    cases, expected = [], []
    for body in random_bodies(rng):
        dx, dy = offset_near_the_edge(body, rng)
        x, y = body.x + dx, body.y + dy
        expected.append(bool(body_touches(body, x - body.x, y - body.y, SIDE, RADIUS)))
        sizes = {name: body[name] for name in ("x", "y", "width", "height", "radius", "angle")}
        own_type = body.shape_kind == Shape.CIRCLE
        player = as_lua(type=own_type, x=x, y=y, width=SIDE, height=SIDE, radius=RADIUS)
        cases.append(f"{{{as_lua(type=body.shape_kind, **sizes)}, {player}}}")
    write_script(tmp_path, f"return {{{', '.join(cases)}}}", "cases.lua")
    run_once(
        tmp_path,
        """
        local answers = {}
        for index, case in ipairs(dofile('cases.lua')) do
          assert(hitTest(case[1], case[2]) == hitTest(case[2], case[1]))
          answers[index] = tostring(hitTest(case[1], case[2]))
        end
        io.open('answers.txt', 'w'):write(table.concat(answers, ' '))
        """,
    )
    assert [answer == "true" for answer in (tmp_path / "answers.txt").read_text().split()] == expected
    assert 0.3 < np.mean(expected) < 0.8


def test_only_three_pairs_can_touch_and_missing_numbers_are_zero(tmp_path):
    body = """
        local touching = {['00'] = true, ['11'] = true, ['02'] = true, ['20'] = true}
        for a = 0, 2 do
          for b = 0, 2 do assert(hitTest({type = a}, {type = b}) == (touching[a .. b] or false)) end
        end
        assert(not hitTest({type = 0, x = 1}, {type = 0}))
        assert(not pcall(hitTest, {type = 3}, {type = 0}))
        assert(hitTest({width = 2, height = 2}, {x = 1, y = 1}) and not hitTest({width = 2}, {x = 2}))
        assert(hitTest({}, {type = 2}) and not hitTest({type = 1}, {}))
        assert(hitTest({type = '1', radius = '2'}, {type = 1, x = '2'}))
        assert(not pcall(hitTest, {type = 0}) and not pcall(hitTest, 'a', {type = 0}))
    """
    run_once(tmp_path, body)


def test_fields_are_read_as_luas_c_api_reads_them(tmp_path):
    body = """
        local read_as = {{'6', 6}, {' 0x6 ', 6}, {'.1e1', 1}, {'2.0', 2}, {'', 0}, {'6px', 0}, {'Circle', 0},
                         {true, 0}, {false, 0}, {{}, 0}, {main, 0}}
        local function answers(field, value)
          local all = ''
          for _, pair in ipairs({{0, 0}, {1, 1}, {2, 0}, {0, 2}}) do
            for x = -8, 8 do
              local a = {type = pair[1], x = 1, y = 1, width = 4, height = 2, radius = 2, angle = 1}
              local b = {type = pair[2], x = x, y = 3, width = 3, height = 3, radius = 1}
              a[field] = value
              all = all .. tostring(hitTest(a, b)) .. tostring(hitTest(b, a))
            end
          end
          return all
        end
        for field in ('type x y width height radius angle'):gmatch('%a+') do
          assert(answers(field, 0) ~= answers(field, 2))
          for _, case in ipairs(read_as) do
            assert(field == 'type' and case[2] == 6 or answers(field, case[1]) == answers(field, case[2]))
          end
        end
        assert(answers('type', 1.25) == answers('type', 1))
        local function noon(min) return os.time({year = '2001', month = 1, day = 1, hour = {}, min = min}) end
        assert(noon('-0.5') == noon(0) and noon('2') == noon(true) + 120)
    """
    run_once(tmp_path, body)
