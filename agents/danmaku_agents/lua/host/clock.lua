-- os: a clock that follows the seed and the frame count, in UTC, so that results repeat on any machine.
local env, settings, limits = ...
local floor = math.floor

local START = 946684800 + settings.seed % 1e9  -- a second in the years 2000 to 2031
local INSTRUCTIONS_PER_SECOND = 1e8
local DAYS_TO_1970 = 719469  -- from the day before 1 March of the year 0

local game_seconds, last_clock = 0, 0

local function now()
  return START + floor(game_seconds)
end

-- It also moves within a frame, or a script that searches until its time is up would never stop.
function env.os.clock()
  last_clock = math.max(last_clock, game_seconds + limits.spent() / INSTRUCTIONS_PER_SECOND)
  return last_clock
end

local function field(date, name, default)
  local number = tonumber(date[name]) or default or error("field '" .. name .. "' missing in date table", 0)
  return (math.modf(number))
end

function env.os.time(date)
  if date == nil then return now() end
  if type(date) ~= "table" then error("os.time takes a table, not a " .. type(date), 0) end
  -- Years that start in March have their leap day last.
  local months = field(date, "year") * 12 + field(date, "month") - 3
  local year, month = floor(months / 12), months % 12
  local leap_days = floor(year / 4) - floor(year / 100) + floor(year / 400)
  local days = year * 365 + leap_days + floor((153 * month + 2) / 5) + field(date, "day") - DAYS_TO_1970
  return ((days * 24 + field(date, "hour", 12)) * 60 + field(date, "min", 0)) * 60 + field(date, "sec", 0)
end

function env.os.date(format, time)
  return os.date("!" .. strings.gsub(format or "%c", "^!", ""), time or now())
end

env.os.difftime = os.difftime

return function(frame) game_seconds = frame / settings.frames_per_second end
