import json

import numpy as np

import danmaku_agents
from danmaku_agents.lua import script_maker
from danmaku_env import make_game
from danmaku_env.core.lineup import ask
from danmaku_env.shooter.kinds import CHARACTER_NAMES, BulletKind, EnemyKind
from tests.agents.lua.helpers import keys_of, started, write_script

CHARACTER_TYPES = [0, 1, 2, 5, 10, 11]
EX_ATTACK_TYPES = [0, 1, 2, 5, 15, 16]

# Writes what it sees as JSON, and then spoils every table.
REPORTER = """
    local function json(value)
      if type(value) == 'number' then return ('%.17g'):format(value) end
      if type(value) ~= 'table' then return tostring(value) end
      local parts = {}
      for key, each in pairs(value) do parts[#parts + 1] = ('"%s": %s'):format(key, json(each)) end
      return '{' .. table.concat(parts, ', ') .. '}'
    end
    local function spoil(value)
      for key, each in pairs(value) do
        if type(each) == 'table' then spoil(each) end
        value[key] = 'spoilt'
      end
    end
    function main()
      local seen = {sides = game_sides, side = player_side, difficulty = difficulty, round = round}
      io.open('seen.json', 'w'):write(json(seen))
      table.insert(game_sides[1].bullets, {})
      game_sides[2].items[7] = {}
      spoil(game_sides)
      game_sides, player_side, difficulty, round = nil
    end
"""


def body(shape, row, width=0, height=0, radius=0, angle=0):
    return {
        "type": shape,
        "x": row.x,
        "y": row.y,
        "width": width,
        "height": height,
        "radius": radius,
        "angle": angle,
    }


def expected_objects(objects, extra_fields):
    expected = {}
    for index, row in enumerate(objects.rows[0, : objects.count[0]], start=1):
        fields = {name: row[name] for name in ("id", "x", "y", "vx", "vy")}
        fields["hitBody"] = body(row.shape_kind, row, row.width, row.height, row.radius, row.angle)
        fields |= {"enabled": True, **extra_fields(row)}
        expected[str(index)] = {name: value for name, value in fields.items() if value is not None}
    return expected


def enemy_fields(row):
    return {
        "isSpirit": row.kind in (EnemyKind.SPIRIT, EnemyKind.ACTIVE_SPIRIT),
        "isActivatedSpirit": row.kind == EnemyKind.ACTIVE_SPIRIT,
        "isBoss": row.kind == EnemyKind.BOSS,
        "isLily": row.kind == EnemyKind.VISITOR,
        "isPseudoEnemy": False,
    }


def ex_attack_fields(row):
    fields = {"type": EX_ATTACK_TYPES[row.kind], "hittable": row.hittable}
    return fields if row.hittable else {**fields, "hitBody": None}


def expected_side(field):
    row = field.player.rows[0]
    player = {
        "x": row.x,
        "y": row.y,
        "life": row.life,
        "cardAttackLevel": row.card_level,
        "bossAttackLevel": row.boss_level,
        "currentCharge": row.charge,
        "currentChargeMax": row.gauge,
        "chargeSpeed": row.charge_speed,
        "spellPoint": row.spell_points,
        "combo": row.combo,
        "character": CHARACTER_TYPES[row.character],
        "speedFast": row.speed_fast,
        "speedSlow": row.speed_slow,
        "hitBodyRect": body(0, row, row.hit_side, row.hit_side),
        "hitBodyCircle": body(1, row, radius=row.hit_radius),
        "hitBodyForItem": body(0, row, row.pickup_side, row.pickup_side),
    }
    return {
        "player": player,
        "enemies": expected_objects(field.enemies, enemy_fields),
        "bullets": expected_objects(field.bullets, lambda row: {"isErasable": row.kind == BulletKind.PELLET}),
        "exAttacks": expected_objects(field.ex_attacks, ex_attack_fields),
        "items": expected_objects(field.items, lambda row: {"type": row.kind}),
        "roundWin": row.round_wins,
        "score": row.score,
        "chargeType": 0,
    }


def test_the_tables_show_the_game_whatever_was_written_into_them(tmp_path):
    maker = script_maker(write_script(tmp_path, REPORTER), "versus")
    groups_seen, rounds_seen = set(), set()
    for seed, character in enumerate(CHARACTER_NAMES):
        game = make_game("versus", character=character, difficulty="hard", rounds_to_win=2)
        lineup, script, seat = started(game, [], [seed]), maker(), seed % 2
        script.reset(np.array([0]), np.array([seed]))
        while game.playing[0]:
            if game.frames[0] % 500 < 2 or (game.frames[0] % 50 == 0 and game.view(0).items.count[0]):
                ask(script, game.view(seat), 1)
                sides = {str(side + 1): expected_side(game.view(side)) for side in range(2)}
                rounds = game.view(0).rounds_finished[0]
                seen = json.loads((tmp_path / "seen.json").read_text())
                assert seen == {"sides": sides, "side": seat + 1, "difficulty": 2, "round": rounds}
                groups_seen |= {name for name, value in sides["1"].items() if value}
                rounds_seen.add(rounds)
            game.advance(lineup.keys())
    assert groups_seen >= {"enemies", "bullets", "exAttacks", "items"}
    assert rounds_seen >= {0, 1}


def test_the_other_side_is_an_empty_field_in_survival(tmp_path):
    source = """
        function main()
          local own, other = game_sides[player_side], game_sides[2]
          assert(#other.enemies + #other.bullets + #other.exAttacks + #other.items == 0 and other.player.x)
          if #own.bullets > 0 then sendKeys(2^2) end
        end
    """
    script = script_maker(write_script(tmp_path, source), "survival")()
    assert 4 in keys_of(started(make_game("survival"), [script], [0]), 400)[0]


def test_tables_kept_from_loading_stay_current_and_added_fields_stay_with_their_object(tmp_path):
    source = """
        local side = game_sides[player_side]
        local player, bullets, last_x, known = side.player, side.bullets, 1, {}
        function main()
          assert(player.x < last_x or player.x == -136 or side.player.life < 10)
          last_x = player.x
          for _, bullet in pairs(bullets) do
            assert(bullet.mark == known[bullet.id])
            if bullet.mark then sendKeys(1) end
            bullet.mark, known[bullet.id] = bullet.id, bullet.id
          end
          sendKeys(0x40)
        end
    """
    script = script_maker(write_script(tmp_path, source), "survival")()
    assert 0x41 in keys_of(started(make_game("survival"), [script], [0]), 600)[0]


def test_no_write_reaches_the_game(tmp_path):
    checksums = []
    for agent in (write_script(tmp_path, REPORTER), "idle"):
        game = make_game("survival")
        keys_of(started(game, [danmaku_agents.controller(agent, "survival")()], [0]), 250)
        checksums.append(game.checksum())
    assert checksums[0] == checksums[1]
