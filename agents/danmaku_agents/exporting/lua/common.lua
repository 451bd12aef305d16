-- Key words and moves. Lua 5.1 has no bit operators.
local abs, floor, max, min, sqrt = math.abs, math.floor, math.max, math.min, math.sqrt
local SHOT, BOMB, SLOW = 1, 2, 4

local function has(word, key) return floor(word / key) % 2 == 1 end
local function flag(condition) return condition and 1 or 0 end
local function clamp(value, low, high) return max(low, min(high, value)) end
local function unit(value) return clamp(value, -1, 1) end

local function append(list, values)
  for i = 1, #values do list[#list + 1] = values[i] end
  return list
end

-- By key word: its unit vector, and a number that is the same for words that make the same move.
local HEADING_X, HEADING_Y, MOVE_OF = {}, {}, {}
for word = 0, 255 do
  local x, y = flag(has(word, 0x80)) - flag(has(word, 0x40)), flag(has(word, 0x20)) - flag(has(word, 0x10))
  local length = max(sqrt(x * x + y * y), 1)
  HEADING_X[word], HEADING_Y[word] = x / length, y / length
  MOVE_OF[word] = (3 * x + y) * (has(word, SLOW) and 10 or 1)
end

local function moved(x, y, word, speeds, frames)
  local way = (has(word, SLOW) and speeds.slow or speeds.fast) * frames
  return clamp(x + HEADING_X[word] * way, -GAME.max_x, GAME.max_x),
    clamp(y + HEADING_Y[word] * way, GAME.min_y, GAME.max_y)
end
