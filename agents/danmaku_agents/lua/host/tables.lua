-- Fills game_sides and the other globals from a frame's numbers, which screen.py lays out.
-- The host keeps its own references to every table, so a script may change or replace any of them.
local env, settings, reported = ...
local next, unpack = next, unpack

local ENEMY, PELLET = settings.kinds.enemy, settings.kinds.bullet.PELLET
local RECT, CIRCLE, SLOW_CHARGE = env.HitType.Rect, env.HitType.Circle, env.ChargeType.Slow
local HEADER_SIZE, PLAYER_SIZE, OBJECT_SIZE = 4, 18, 12

local describe = {}

function describe.enemies(enemy, kind)
  enemy.isSpirit = kind == ENEMY.SPIRIT or kind == ENEMY.ACTIVE_SPIRIT
  enemy.isActivatedSpirit = kind == ENEMY.ACTIVE_SPIRIT
  enemy.isBoss, enemy.isLily, enemy.isPseudoEnemy = kind == ENEMY.BOSS, kind == ENEMY.VISITOR, false
end

function describe.bullets(bullet, kind)
  bullet.isErasable = kind == PELLET
end

function describe.exAttacks(attack, kind, hittable)
  attack.type, attack.hittable = reported.ex_attack[kind], hittable == 1
  if hittable == 0 then attack.hitBody = nil end
end

function describe.items(item, kind)
  item.type = reported.item[kind]
end

-- An object keeps its tables for life, so what a script adds to them stays with that object.
local function fill_group(group, numbers, at)
  local list, known, describe_one, count = group.list, group.by_id, describe[group.name], numbers[at]
  local alive = {}
  for key in next, list do list[key] = nil end
  at = at + 1
  for index = 1, count do
    local id, kind, hittable, shape, x, y, vx, vy, width, height, radius, angle =
      unpack(numbers, at, at + OBJECT_SIZE - 1)
    local tables = known[id] or { {}, {} }
    local object, body = tables[1], tables[2]
    object.id, object.x, object.y, object.vx, object.vy = id, x, y, vx, vy
    object.enabled, object.hitBody = true, body
    body.type, body.x, body.y = shape, x, y
    body.width, body.height, body.radius, body.angle = width, height, radius, angle
    describe_one(object, kind, hittable)
    list[index], alive[id], at = object, tables, at + OBJECT_SIZE
  end
  group.by_id = alive
  return at
end

local function centred(body, player, shape, side)
  body.type, body.x, body.y = shape, player.x, player.y
  body.width, body.height, body.radius, body.angle = side, side, side / 2, 0
  return body
end

local function fill_side(own, numbers, at)
  local x, y, speed_fast, speed_slow, hit_side, hit_radius, pickup_side, gauge, charge, charge_speed,
    character, life, combo, spell_points, score, card_level, boss_level, round_wins =
    unpack(numbers, at, at + PLAYER_SIZE - 1)
  local side, player = own.side, own.player
  player.x, player.y, player.life, player.character = x, y, life, reported.character[character]
  player.speedFast, player.speedSlow = speed_fast, speed_slow
  player.currentCharge, player.currentChargeMax, player.chargeSpeed = charge, gauge, charge_speed
  player.cardAttackLevel, player.bossAttackLevel = card_level, boss_level
  player.spellPoint, player.combo = spell_points, combo
  player.hitBodyRect = centred(own.rect, player, RECT, hit_side)
  player.hitBodyCircle = centred(own.circle, player, CIRCLE, 2 * hit_radius)
  player.hitBodyForItem = centred(own.pickup, player, RECT, pickup_side)
  side.player, side.roundWin, side.score, side.chargeType = player, round_wins, score, SLOW_CHARGE
  at = at + PLAYER_SIZE
  for _, group in ipairs(own.groups) do
    side[group.name] = group.list
    at = fill_group(group, numbers, at)
  end
  return at
end

local function new_side()
  local groups = {}
  for index, name in ipairs({ "enemies", "bullets", "exAttacks", "items" }) do
    groups[index] = { name = name, list = {}, by_id = {} }
  end
  return { side = {}, player = {}, rect = {}, circle = {}, pickup = {}, groups = groups }
end

local game_sides, sides = {}, { new_side(), new_side() }

return function(numbers)
  local _, player_side, difficulty, round = unpack(numbers, 1, HEADER_SIZE)
  env.game_sides, env.player_side, env.difficulty = game_sides, player_side, difficulty
  -- Lua has no round(), so scripts define one.
  if type(env.round) ~= "function" then env.round = round end
  local at = HEADER_SIZE + 1
  for index, own in ipairs(sides) do
    game_sides[index] = own.side
    at = fill_side(own, numbers, at)
  end
end
