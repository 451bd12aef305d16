import json

import numpy as np
import pytest

import danmaku_agents
from danmaku_agents.lua import script_maker
from danmaku_env import make_game
from danmaku_env.core.lineup import ask
from danmaku_env.core.shapes import Shape
from danmaku_env.shooter.kinds import CHARACTER_NAMES, BulletKind, Character, EnemyKind, ParcelKind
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
    if shape == Shape.CIRCLE:
        width = height = 2 * radius
    else:
        radius = width / 2 if shape == Shape.RECT else 0
    sizes = {"width": width, "height": height, "radius": radius, "angle": angle}
    return {"type": shape, "x": row.x, "y": row.y, **sizes}


def live(objects):
    return list(objects.rows[0, : objects.count[0]])


def expected_object(row, extra_fields):
    fields = {name: row[name] for name in ("id", "x", "y", "vx", "vy")}
    fields["hitBody"] = body(row.shape_kind, row, row.width, row.height, row.radius, row.angle)
    return {
        name: value
        for name, value in (fields | {"enabled": True} | extra_fields).items()
        if value is not None
    }


def expected_objects(rows, extra_fields):
    oldest_first = enumerate(sorted(rows, key=lambda row: row.id), start=1)
    return {str(index): expected_object(row, extra_fields(row)) for index, row in oldest_first}


def enemy_fields(row):
    return {
        "isSpirit": row.kind in (EnemyKind.SPIRIT, EnemyKind.ACTIVE_SPIRIT),
        "isActivatedSpirit": row.kind == EnemyKind.ACTIVE_SPIRIT,
        "isBoss": row.kind == EnemyKind.BOSS,
        "isLily": row.kind == EnemyKind.VISITOR,
        "isPseudoEnemy": False,
    }


def expected_ex_attacks(field, sender):
    """By place, and without the ids, which are the host's own."""
    character, attacks = sender.player.character[0], []
    harmless = {"id": None, "type": EX_ATTACK_TYPES[character], "hittable": False, "hitBody": None}
    for row in live(field.ex_attacks):
        hittable = character == Character.MIST or (row.hittable and character != Character.LASER)
        hitting = {"id": None, "type": harmless["type"], "hittable": True}
        attacks.append(expected_object(row, hitting if hittable else harmless))
    for row in live(field.incoming):
        if row.kind == ParcelKind.EX and character != Character.KNIFE:
            attacks.append(expected_object(row, harmless | {"vx": 0, "vy": 0}))
    return sorted(attacks, key=place_of)


def place_of(attack):
    return attack["x"], attack["y"], attack["hittable"]


def expected_side(field, sender):
    lasers = [row for row in live(field.ex_attacks) if row.kind == Character.LASER]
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
        "enemies": expected_objects(live(field.enemies), enemy_fields),
        "bullets": expected_objects(
            live(field.bullets) + lasers, lambda row: {"isErasable": row.kind == BulletKind.PELLET}
        ),
        "exAttacks": expected_ex_attacks(field, sender),
        "items": expected_objects(live(field.items), lambda row: {"type": row.kind}),
        "roundWin": row.round_wins,
        "score": row.score,
        "chargeType": 0,
    }


def test_the_tables_show_the_game_whatever_was_written_into_them(tmp_path):
    maker = script_maker(write_script(tmp_path, REPORTER), "versus")
    groups_seen, rounds_seen = set(), set()
    for seed, character in enumerate(CHARACTER_NAMES):
        game = make_game("versus", character=character, difficulty="hard", rounds_to_win=1 + (seed == 0))
        lineup, script, seat = started(game, [], [seed]), maker(), seed % 2
        script.reset(np.array([0]), np.array([seed]))
        built_in = lineup.keys()
        while game.playing[0]:
            frame = game.frames[0]
            wants_items = frame % 50 == 0 and "items" not in groups_seen
            if frame % 500 < 2 or (wants_items and game.view(0).items.count[0]):
                ask(script, game.view(seat), 1)
                sides = {
                    str(side + 1): expected_side(game.view(side), game.view(1 - side)) for side in range(2)
                }
                rounds = game.view(0).rounds_finished[0]
                seen = json.loads((tmp_path / "seen.json").read_text())
                for side in seen["sides"].values():
                    attacks = [attack for attack in side["exAttacks"].values() if attack.pop("id")]
                    side["exAttacks"] = sorted(attacks, key=place_of)
                assert seen == {"sides": sides, "side": seat + 1, "difficulty": 2, "round": rounds}
                groups_seen |= {name for name, value in sides["1"].items() if value}
                rounds_seen.add(rounds)
            game.advance(built_in)
    assert groups_seen >= {"enemies", "bullets", "exAttacks", "items"}
    assert rounds_seen >= {0, 1}


# Checks what holds from frame to frame. Its keys say what it saw: a landing, a laser, a mist.
FOLLOWER = """
    local frame, born, last = 0, {}, {}
    function main()
      frame = frame + 1
      local now = {}
      for _, side in ipairs(game_sides) do
        for _, name in ipairs({'enemies', 'bullets', 'exAttacks', 'items'}) do
          for index, object in ipairs(side[name]) do
            local id = object.id
            assert(not now[id], 'an id twice')
            assert(last[id] or not born[id], 'an id again')
            now[id], born[id] = {object.x, object.y}, born[id] or frame
            assert(index == 1 or born[side[name][index - 1].id] <= born[id], 'not oldest first')
          end
        end
      end
      local side = game_sides[player_side]
      for _, attack in ipairs(side.exAttacks) do
        assert(attack.type == TYPE)
        local before, body = last[attack.id], attack.hitBody
        if not before then
          assert(not attack.hittable and not body)
        elseif frame - born[attack.id] >= 60 and (attack.x ~= before[1] or attack.y ~= before[2]) then
          if attack.type ~= ExAttackType.Sakuya then sendKeys(1) end
        end
        if body and attack.hittable and body.radius == 64 and body.width == 128 then sendKeys(4) end
        for _, bullet in ipairs(side.bullets) do
          if bullet.x == attack.x and bullet.y == attack.y and bullet.y == 448 then
            assert(bullet.hitBody.type == HitType.RotatableRect)
            assert(not attack.hittable and not bullet.isErasable)
            sendKeys(2)
          end
        end
      end
      last = now
    end
"""


@pytest.mark.parametrize(("character", "sights"), [("orb", 1), ("laser", 3), ("knife", 0), ("mist", 5)])
def test_an_ex_attack_keeps_its_id_from_its_sending_on_and_arrays_are_oldest_first(
    tmp_path, character, sights
):
    source = f"TYPE = {EX_ATTACK_TYPES[CHARACTER_NAMES.index(character)]} {FOLLOWER}"
    script = script_maker(write_script(tmp_path, source), "survival")()
    game = make_game("survival", opponent_character=character, difficulty="lunatic")
    started(game, [], [0])
    words = 0
    script.reset(np.array([0]), np.array([0]))
    while not game.view().ex_attacks.count[0] or game.frames[0] % 100:
        words |= ask(script, game.view(), 1)[0]
        game.advance(np.zeros((1, 1), dtype=int))
        assert game.playing[0]
    assert words == sights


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
