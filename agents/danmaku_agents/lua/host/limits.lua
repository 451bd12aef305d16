-- Runs script code within its limits, and says where it failed.
-- Once a limit is reached the script is halted: whatever catches errors throws that one on.
local env, settings = ...
local allowed = settings.limits
local create, resume = coroutine.create, coroutine.resume
local running, status = coroutine.running, coroutine.status
local getinfo, sethook, real_time = debug.getinfo, debug.sethook, os.time

local TICK = 1000  -- instructions between calls of the hook
local NO_MEMORY = "not enough memory"  -- Lua's own message
local MEMORY_REASON = "used more than the limit of " .. allowed.memory_bytes / 2^20 .. " MiB of memory"
local MAX_LEVELS = 200  -- of a stack, searched for a line of the script

local limits = {}
local root  -- the coroutine that stands in for Lua's main thread, so that its stack outlives an error
local entry  -- the script's main function
local spent, started, last_second = 0, 0, 0
local halt_reason, halt_place, halt_thread
local last_error

local function place_in(thread)
  for level = 0, MAX_LEVELS do
    local info = getinfo(thread, level, "Sl")
    if not info then return nil end
    if info.currentline > 0 and info.source ~= "=[host]" then
      return strings.sub(info.source, 2) .. ":" .. info.currentline
    end
  end
end

function limits.halt(reason)
  if not halt_reason then
    halt_reason = reason
    halt_place = place_in(running())
  end
  error(halt_reason, 0)
end

local function tick()
  spent = spent + TICK
  if halt_reason or spent > allowed.instructions then
    limits.halt("ran past the limit of " .. allowed.instructions / 1e6 .. " million instructions a frame")
  end
  -- A loop round a slow library call spends few instructions. os.clock is slow, so ask it once a second.
  local second = real_time()
  if second ~= last_second then
    last_second = second
    if os.clock() - started > allowed.seconds then
      limits.halt("ran past the limit of " .. allowed.seconds .. " seconds a frame")
    end
  end
end

local function note_memory_error(thread, problem)
  if problem == NO_MEMORY and not halt_reason then halt_reason, halt_thread = MEMORY_REASON, thread end
end

local function caught(thread, ok, ...)
  if not ok then
    note_memory_error(thread, (...))
    tick()  -- on a full stack the error may be the hook's own, which then counted nothing
  end
  return ok, ...
end

function env.pcall(...)
  return caught(running(), pcall(...))
end

local function handled(handler, ok, ...)
  if ok then return ok, ... end
  local _, result = env.pcall(handler, (...))
  return false, result
end

-- Lua's xpcall may call the handler with the hook off. Without `debug`, calling it later looks the same.
function env.xpcall(body, handler)
  return handled(handler, env.pcall(body))
end

local function hooked(body)
  local thread = create(body)
  sethook(thread, tick, "", TICK)
  return thread
end

local function resumed(thread, ...)
  if status(thread) == "dead" then sethook(thread) end  -- or Lua keeps an entry for it for ever
  return caught(thread, ...)
end

local function unwrapped(ok, ...)
  if not ok then error((...), 0) end
  return ...
end

local function new_coroutine(body)
  tick()  -- each coroutine counts from zero, and a short one never reaches the hook
  return hooked(body)
end

local function resume_coroutine(thread, ...)
  return resumed(thread, resume(thread, ...))
end

env.coroutine = {
  create = new_coroutine, resume = resume_coroutine, status = status, yield = coroutine.yield,
}

function env.coroutine.wrap(body)
  local thread = new_coroutine(body)
  return function(...) return unwrapped(resume_coroutine(thread, ...)) end
end

function env.coroutine.running()
  if running() ~= root then return running() end
  return nil
end

function limits.spent()
  return spent
end

function limits.enter(main)
  entry = main
end

local function run_as_root(body)
  spent, started = 0, os.clock()
  root = hooked(body)
  local ok, problem = resume(root)
  sethook(root)
  if not ok then error(problem, 0) end
  if status(root) ~= "dead" then error("attempt to yield from outside a coroutine", 0) end
end

-- Whether `body` ran to its end. Memory may be full, so nothing is allocated outside the pcall.
function limits.run(body)
  local ok
  ok, last_error = pcall(run_as_root, body)
  note_memory_error(root, last_error)
  return ok and not halt_reason
end

local function place_of_failure()
  local place = halt_place or halt_thread and place_in(halt_thread) or root and place_in(root)
  if place then return place end
  -- A tail call leaves no trace on the stack.
  local info = entry and getinfo(entry, "S")
  if info and info.linedefined > 0 and info.source ~= "=[host]" then
    return strings.sub(info.source, 2) .. ":" .. info.linedefined
  end
  return settings.file_name
end

function limits.describe_failure()
  local problem = halt_reason or last_error
  if type(problem) ~= "string" and type(problem) ~= "number" then
    problem = "error raised with a " .. type(problem) .. " value"
  end
  problem = strings.gsub(strings.sub(problem, 1, 1000), "%[host%]:%d+: ", "")
  if strings.find(problem, "^[^:]+%.%w+:%d+: ") then return problem end
  return place_of_failure() .. ": " .. problem
end

return limits
