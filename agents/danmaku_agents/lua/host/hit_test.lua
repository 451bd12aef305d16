-- hitTest. It does the arithmetic of danmaku_env/core/shapes.py in the same order, so the two agree exactly.
local env = ...
local type, cos, sin, floor = type, math.cos, math.sin, math.floor

local RECT, CIRCLE, LASER = env.HitType.Rect, env.HitType.Circle, env.HitType.RotatableRect
local TYPES = {}  -- Lua takes "1" wherever it takes 1
for _, number in pairs(env.HitType) do TYPES[number], TYPES[tostring(number)] = number, number end
local STEPS = 65536

local function laser_touches(laser, rect)
  local angle, length = laser.angle or 0, laser.width or 0
  local along_x, along_y = floor(cos(angle) * STEPS + 0.5) / STEPS, floor(sin(angle) * STEPS + 0.5) / STEPS
  local dx, dy = (rect.x or 0) - (laser.x or 0), (rect.y or 0) - (laser.y or 0)
  local along, across = dx * along_x + dy * along_y - length * 0.5, dy * along_x - dx * along_y
  local reach_along = (length + (rect.width or 0)) * 0.5
  local reach_across = ((laser.height or 0) + (rect.height or 0)) * 0.5
  return along <= reach_along and -along <= reach_along and across <= reach_across and -across <= reach_across
end

-- Scripts call this thousands of times a frame, so the common pairs call nothing further.
function env.hitTest(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then
    error("hitTest takes two tables, not " .. type(a) .. " and " .. type(b), 0)
  end
  local a_type, b_type = TYPES[a.type or RECT], TYPES[b.type or RECT]
  if a_type == RECT and b_type == RECT then
    local dx, reach_x = (a.x or 0) - (b.x or 0), ((a.width or 0) + (b.width or 0)) * 0.5
    if dx > reach_x or -dx > reach_x then return false end
    local dy, reach_y = (a.y or 0) - (b.y or 0), ((a.height or 0) + (b.height or 0)) * 0.5
    return dx <= reach_x and dy <= reach_y and -dy <= reach_y
  elseif a_type == CIRCLE and b_type == CIRCLE then
    local dx, dy, radii = (a.x or 0) - (b.x or 0), (a.y or 0) - (b.y or 0), (a.radius or 0) + (b.radius or 0)
    return dx * dx + dy * dy <= radii * radii
  elseif a_type == LASER and b_type == RECT then
    return laser_touches(a, b)
  elseif a_type == RECT and b_type == LASER then
    return laser_touches(b, a)
  elseif a_type and b_type then
    return false
  end
  error("hitTest needs a HitType as each type, not " .. tostring(a.type) .. " and " .. tostring(b.type), 0)
end
