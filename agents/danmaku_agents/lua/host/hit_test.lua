-- hitTest. It does the arithmetic of danmaku_env/core/shapes.py in the same order, so the two agree exactly.
-- Fields are read as Lua's C API reads them: a numeric string is its number, and any other non-number is 0.
local env = ...
local type, tonumber, cos, sin, floor, modf = type, tonumber, math.cos, math.sin, math.floor, math.modf

local RECT, CIRCLE, LASER = env.HitType.Rect, env.HitType.Circle, env.HitType.RotatableRect
local TYPES = { [RECT] = RECT, [CIRCLE] = CIRCLE, [LASER] = LASER }
local STEPS = 65536

local function number(value)
  return tonumber(value) or 0
end

local function type_of(body)
  return TYPES[modf(number(body.type))] or error("hitTest needs a HitType as type, not " .. body.type, 0)
end

local function laser_touches(laser, rect)
  local angle, length = number(laser.angle), number(laser.width)
  local along_x, along_y = floor(cos(angle) * STEPS + 0.5) / STEPS, floor(sin(angle) * STEPS + 0.5) / STEPS
  local dx, dy = number(rect.x) - number(laser.x), number(rect.y) - number(laser.y)
  local along, across = dx * along_x + dy * along_y - length * 0.5, dy * along_x - dx * along_y
  local reach_along = (length + number(rect.width)) * 0.5
  local reach_across = (number(laser.height) + number(rect.height)) * 0.5
  return along <= reach_along and -along <= reach_along and across <= reach_across and -across <= reach_across
end

-- Scripts call this thousands of times a frame, so the common pairs call no Lua function.
function env.hitTest(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then
    error("hitTest takes two tables, not " .. type(a) .. " and " .. type(b), 0)
  end
  local a_type, b_type = TYPES[a.type] or type_of(a), TYPES[b.type] or type_of(b)
  if a_type ~= b_type then
    if a_type == LASER and b_type == RECT then return laser_touches(a, b) end
    return a_type == RECT and b_type == LASER and laser_touches(b, a)
  end
  local dx = (tonumber(a.x) or 0) - (tonumber(b.x) or 0)
  if a_type == RECT then
    local reach_x = ((tonumber(a.width) or 0) + (tonumber(b.width) or 0)) * 0.5
    if dx > reach_x or -dx > reach_x then return false end
    local dy = (tonumber(a.y) or 0) - (tonumber(b.y) or 0)
    local reach_y = ((tonumber(a.height) or 0) + (tonumber(b.height) or 0)) * 0.5
    return dx <= reach_x and dy <= reach_y and -dy <= reach_y
  end
  local dy = (tonumber(a.y) or 0) - (tonumber(b.y) or 0)
  local radii = (tonumber(a.radius) or 0) + (tonumber(b.radius) or 0)
  return a_type == CIRCLE and dx * dx + dy * dy <= radii * radii
end
