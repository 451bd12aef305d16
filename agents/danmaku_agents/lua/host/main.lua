-- Builds a script's globals, and returns the functions that Python calls.
-- The host keeps the real globals, so nothing that a script replaces reaches it. The exception is `string`,
-- which the script must share for s:method() to find its additions: the host uses the copy `strings`.
local settings = ...

local function copy(source)
  local result = {}
  for name, value in pairs(source) do result[name] = value end
  return result
end

strings = copy(string)
string.dump = nil
python, io = nil, nil

local env = { _VERSION = _VERSION, string = string, math = copy(math), table = copy(table), os = {}, io = {} }
env._G, env.danmaku_game = env, settings.game
for name in strings.gmatch("assert error ipairs next pairs select tonumber tostring type unpack", "%a+") do
  env[name] = _G[name]
end

local function include(name, ...)
  return assert(loadstring(settings.sources[name], "=[host]"))(env, settings, ...)
end

local limits = include("limits")
local compile_main = include("files", limits)
local set_frame = include("clock", limits)
local take_output = include("output")
local fill_tables = include("tables", include("constants"))
include("random")
include("hit_test")

local function load_script()
  assert(compile_main())()
end

local function call_main()
  if type(env.main) ~= "function" then error("the script defines no global function main()", 0) end
  limits.enter(env.main)
  env.main()
end

local host = { describe_failure = limits.describe_failure }

function host.check()
  local _, problem = compile_main()
  if problem == "not enough memory" then return settings.file_name .. ": too large to compile" end
  return problem
end

function host.fill(numbers)
  set_frame(numbers[1])
  fill_tables(numbers)
end

-- These two give what the script asked for, or nil if the script failed.
function host.load()
  if limits.run(load_script) then return take_output() end
end

function host.play()
  if limits.run(call_main) then return take_output() end
end

return host
