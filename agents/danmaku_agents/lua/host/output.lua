-- What a script asks for during a frame.
local env, settings = ...

local KEYS = { 0x01, 0x02, 0x04, 0x10, 0x20, 0x40, 0x80 }

local word, wants_snapshot, snapshots = 0, false, 0

local function has(number, key)
  return number % (2 * key) >= key
end

function env.sendKeys(keys)
  keys = math.modf(tonumber(keys) or error("sendKeys takes a number, not " .. type(keys), 0))
  for _, key in ipairs(KEYS) do
    if has(keys, key) and not has(word, key) then word = word + key end
  end
end

function env.saveSnapshot()
  if not wants_snapshot and snapshots < settings.limits.snapshots then
    wants_snapshot, snapshots = true, snapshots + 1
  end
end

-- The frame's key word, and whether to save a snapshot. The next frame starts from neither.
return function()
  local sent, wanted = word, wants_snapshot
  word, wants_snapshot = 0, false
  return sent, wanted
end
