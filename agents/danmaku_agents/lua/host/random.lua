-- math.random for one match. Lua's own is C's rand(), which the whole process shares.
-- This is L'Ecuyer's combined generator, whose products are exact in Lua's numbers.
local env, settings = ...
local floor = math.floor

local MODULUS_A, MULTIPLIER_A = 2147483563, 40014
local MODULUS_B, MULTIPLIER_B = 2147483399, 40692
local WARM_UP = 8  -- draws, after which small seeds no longer give small numbers

local a, b

local function draw()
  a, b = a * MULTIPLIER_A % MODULUS_A, b * MULTIPLIER_B % MODULUS_B
  return (a - b) % (MODULUS_A - 1) / (MODULUS_A - 1)
end

local function whole(value, name)
  local number = tonumber(value) or error("math." .. name .. " takes a number, not " .. type(value), 0)
  return (math.modf(number))
end

function env.math.randomseed(seed)
  seed = whole(seed, "randomseed")
  if seed - seed ~= 0 then seed = 0 end  -- infinite, or not a number
  seed = math.fmod(seed, 2^52)
  a, b = seed % (MODULUS_A - 1) + 1, seed % (MODULUS_B - 1) + 1
  for _ = 1, WARM_UP do draw() end
end

function env.math.random(...)
  local count, low, high = select("#", ...), ...
  if count == 0 then return draw() end
  if count > 2 then error("wrong number of arguments to 'random'", 0) end
  if count == 1 then low, high = 1, low end
  low, high = whole(low, "random"), whole(high, "random")
  if low > high then error("bad argument to 'random' (interval is empty)", 0) end
  return low + floor(draw() * (high - low + 1))
end

env.math.randomseed(settings.seed)
