-- Takes the least risky of five moves, if the player and every nearby hazard keep going straight.
local HORIZON = 5  -- frames
local ENLARGEMENT = 10
local EX_LASER_WARNING = 60  -- frames
local MAX_X, MIN_Y, MAX_Y = 136, 16, 432
local MOVES = {
  { keys = 0x00, x = 0, y = 0 },
  { keys = 0x80, x = 1, y = 0 },
  { keys = 0x40, x = -1, y = 0 },
  { keys = 0x20, x = 0, y = 1 },
  { keys = 0x10, x = 0, y = -1 },
}

local function clamp(value, low, high)
  return math.max(low, math.min(high, value))
end

local function enlarged(body)
  return {
    type = body.type, x = body.x, y = body.y,
    width = body.width * ENLARGEMENT, height = body.height * ENLARGEMENT, radius = body.radius * ENLARGEMENT,
  }
end

-- An EX laser is in `bullets` from its warning on, and starts at its emitter in `exAttacks`.
local function is_ex_laser(bullet, side)
  for _, attack in ipairs(side.exAttacks) do
    local at_its_start = attack.x == bullet.x and attack.y == bullet.y
    if at_its_start and attack.type == ExAttackType.Marisa then return true end
  end
end

local laser_ages = {}  -- by id, in frames

local function nearby_hazards(side)
  local rect, circle = enlarged(side.player.hitBodyRect), enlarged(side.player.hitBodyCircle)
  local hazards, ages = {}, {}
  for _, group in ipairs({ side.enemies, side.bullets, side.exAttacks }) do
    for _, object in ipairs(group) do
      local body = object.hitBody  -- nil for an EX attack that cannot hit
      local harmless = not body or object.type == ExAttackType.Medicine  -- a mist only slows
      if body and body.type == HitType.RotatableRect and is_ex_laser(object, side) then
        ages[object.id] = (laser_ages[object.id] or 0) + 1
        harmless = ages[object.id] <= EX_LASER_WARNING
      end
      if not harmless and hitTest(body, body.type == HitType.Circle and circle or rect) then
        hazards[#hazards + 1] = object
      end
    end
  end
  laser_ages = ages
  return hazards
end

-- This moves the hit bodies themselves, which is harmless: they are set again before the next frame.
local function risk_of(move, player, hazards)
  local risk = 0
  for frame = 1, HORIZON do
    local x = clamp(player.x + frame * (move.x * player.speedFast), -MAX_X, MAX_X)
    local y = clamp(player.y + frame * (move.y * player.speedFast), MIN_Y, MAX_Y)
    for _, hazard in ipairs(hazards) do
      local body = hazard.hitBody
      local own = body.type == HitType.Circle and player.hitBodyCircle or player.hitBodyRect
      own.x, own.y = x, y
      body.x, body.y = hazard.x + frame * hazard.vx, hazard.y + frame * hazard.vy
      if hitTest(body, own) then risk = risk + 0.5 ^ frame end
    end
  end
  return risk
end

return function(side)
  local hazards = nearby_hazards(side)
  local best, lowest = nil, math.huge
  for _, move in ipairs(MOVES) do
    local risk = risk_of(move, side.player, hazards)
    if risk < lowest then best, lowest = move, risk end
  end
  return best.keys
end
