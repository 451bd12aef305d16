-- dofile, loadfile and io. Python decides which names are allowed (folder.py).
local env, settings, limits = ...
local allowed, reply = settings.limits, settings.reply

local MAX_NAME = 255  -- bytes, as on most file systems

local function ask(question, name)
  if type(name) ~= "string" then error("a file name must be a string, not " .. type(name), 0) end
  if #name > MAX_NAME then return nil, "a file name is too long" end
  -- The error may be a Python exception, which the script must never hold.
  local ok, exception = pcall(settings.ask, question, name)
  if not ok then
    reply[3] = exception
    limits.halt("could not look up a file")
  end
  local answer, refusal = reply[1], reply[2]
  reply[1] = nil
  return answer, refusal
end

local function compile(question, name)
  local source, problem = ask(question, name)
  if not source then return nil, problem end
  local chunk, syntax_error = loadstring(source, "@" .. name)
  if not chunk then return nil, syntax_error end
  return setfenv(chunk, env)
end

function env.loadfile(name)
  return compile("source", name)
end

function env.dofile(name)
  local chunk, problem = compile("source", name)
  if not chunk then error(problem, 0) end
  return chunk()
end

-- A script gets stand-ins for its files. A real one shows its metatable, whose __gc would run unhooked.
local files = setmetatable({}, { __mode = "k" })  -- by stand-in
local written_names, written_files, written_bytes = {}, 0, 0
local methods = {}
local prototype = newproxy(true)
getmetatable(prototype).__index = methods
getmetatable(prototype).__tostring = function() return "file" end

local function opened(stand_in)
  local file = files[stand_in]
  if not file then error("a file method needs its file: write file:method(), with a colon", 0) end
  if io.type(file.handle) ~= "file" then error("attempt to use a closed file", 0) end
  return file.handle, file.is_text
end

local function count_bytes(count)
  written_bytes = written_bytes + count
  if written_bytes > allowed.written_bytes then
    limits.halt(strings.format("wrote more than the limit of %g MiB a match", allowed.written_bytes / 2^20))
  end
end

local function count_name(name)
  if written_names[name] then return end
  written_names[name], written_files = true, written_files + 1
  if written_files > allowed.written_files then
    limits.halt("wrote to more than the limit of " .. allowed.written_files .. " files a match")
  end
end

local function at_open_limit()
  local count = 0
  for _, file in pairs(files) do
    if io.type(file.handle) == "file" then count = count + 1 end
  end
  return count >= allowed.open_files
end

local function make_room()
  if not at_open_limit() then return end
  -- Scripts leave the closing of files to the collector, which needs two passes for a weak table's values.
  collectgarbage()
  collectgarbage()
  if at_open_limit() then
    limits.halt("kept more than the limit of " .. allowed.open_files .. " files open")
  end
end

function env.io.open(name, mode)
  mode = mode or "r"
  if type(mode) ~= "string" or #mode > 3 or not strings.find(mode, "^[rwa][+bt]*$") then
    error("io.open takes a mode such as r, w, a, r+ or wb", 0)
  end
  local path, refusal = ask("path", name)
  if not path then return nil, refusal end
  local access = strings.gsub(mode, "[bt]", "")
  if access ~= "r" then count_name(name) end
  make_room()
  local handle, problem, code = io.open(path, access .. "b")
  if not handle then return nil, name .. strings.sub(problem, #path + 1), code end
  local stand_in = newproxy(prototype)
  files[stand_in] = { handle = handle, is_text = not strings.find(mode, "b") }
  return stand_in
end

function env.io.type(value)
  return files[value] and io.type(files[value].handle)
end

function methods:write(...)
  local handle, parts = opened(self), { ... }
  for index = 1, select("#", ...) do count_bytes(#tostring(parts[index])) end
  local ok, problem, code = handle:write(...)
  if not ok then return nil, problem, code end
  return handle:flush()  -- so that a log is whole when the script fails
end

-- In text mode, Windows reads CRLF as LF.
local function without_returns(value, format)
  if type(value) ~= "string" then return value end
  local is_line = type(format) == "string" and strings.sub(format, 1, 2) == "*l"
  return (strings.gsub(value, is_line and "\r$" or "\r(\n)", is_line and "" or "%1"))
end

function methods:read(...)
  local handle, is_text = opened(self)
  if not is_text then return handle:read(...) end
  local formats = select("#", ...) > 0 and { ... } or { "*l" }
  local values = { handle:read(unpack(formats)) }
  for index, format in ipairs(formats) do values[index] = without_returns(values[index], format) end
  return unpack(values, 1, math.max(#formats, table.maxn(values)))
end

function methods:lines()
  opened(self)
  return function() return methods.read(self) end
end

function methods:seek(...)
  local handle = opened(self)
  local position, problem, code = handle:seek(...)
  if not position then return nil, problem, code end
  local size = handle:seek("end")
  count_bytes(math.max(0, position - size))  -- a write out there would fill the gap
  return handle:seek("set", position)
end

function methods:close()
  return opened(self):close()
end

function methods:flush()
  return opened(self):flush()
end

methods.setvbuf = methods.flush  -- every write is flushed, so there is no buffer to choose

return function() return compile("main", settings.file_name) end
