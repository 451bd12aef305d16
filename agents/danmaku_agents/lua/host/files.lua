-- dofile, loadfile and io.
-- Python decides which names are allowed (folder.py), and holds the files (open_files.py).
local env, settings, limits = ...
local allowed, reply = settings.limits, settings.reply

local MAX_NAME = 255  -- bytes, as on most file systems

local function ask(question, ...)
  -- The error may be a Python exception, which the script must never hold.
  local ok, exception = pcall(settings.ask, question, ...)
  if not ok then
    reply[3] = exception
    limits.halt("could not look up a file")
  end
  local answer = reply[1]
  reply[1] = nil
  if answer then return answer end
  return nil, reply[2], reply[4]
end

local function name_problem(name)
  if type(name) ~= "string" then error("a file name must be a string, not " .. type(name), 0) end
  return #name > MAX_NAME and "a file name is too long"
end

local function compile(question, name)
  local source, problem = nil, name_problem(name)
  if not problem then source, problem = ask(question, name) end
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

-- A script's files are userdata, as in Lua. One that it drops without closing frees its slot too.
local files = setmetatable({}, { __mode = "k" })  -- by userdata
local slots = setmetatable({}, { __mode = "v" })  -- the userdata of each open file
local written_names, written_files, written_bytes = {}, 0, 0
local methods = {}
local prototype = newproxy(true)
getmetatable(prototype).__index = methods
getmetatable(prototype).__tostring = function() return "file" end

local function opened(stand_in)
  local file = files[stand_in]
  if not file then error("a file method needs its file: write file:method(), with a colon", 0) end
  if not file.slot then error("attempt to use a closed file", 0) end
  return file.slot, file.is_text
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

local function free_slot()
  for _ = 1, 2 do
    for slot = 1, allowed.open_files do
      if not slots[slot] then return slot end
    end
    collectgarbage()  -- scripts leave the closing of files to the collector
  end
  limits.halt("kept more than the limit of " .. allowed.open_files .. " files open")
end

function env.io.open(name, mode)
  mode = mode or "r"
  if type(mode) ~= "string" or #mode > 3 or not strings.find(mode, "^[rwa][+bt]*$") then
    error("io.open takes a mode such as r, w, a, r+ or wb", 0)
  end
  local too_long = name_problem(name)
  if too_long then return nil, too_long end
  local access, slot = strings.sub(mode, 1, 1) .. (strings.match(mode, "%+") or ""), free_slot()
  if access ~= "r" then count_name(name) end
  local ok, problem, code = ask("open", slot, name, access)
  if not ok then return nil, code and name .. ": " .. problem or problem, code end
  local stand_in = newproxy(prototype)
  files[stand_in], slots[slot] = { slot = slot, is_text = not strings.find(mode, "b") }, stand_in
  return stand_in
end

function env.io.type(value)
  return files[value] and (files[value].slot and "file" or "closed file")
end

function methods:write(...)
  local slot, parts = opened(self), { ... }
  for index = 1, select("#", ...) do
    local kind = type(parts[index])
    if kind ~= "string" and kind ~= "number" then error("write takes strings and numbers, not " .. kind, 0) end
    count_bytes(#tostring(parts[index]))
  end
  return ask("write", slot, table.concat(parts))
end

local function read_one(slot, is_text, format)
  local what = type(format) == "string" and strings.match(format, "^%*([lna])")
  if type(format) == "number" then what = format >= 0 and format or math.huge end
  if not what then error("read takes *l, *n, *a or a number of bytes", 0) end
  local text, problem, code = ask("read", slot, what)
  if not text then return nil, problem, code end
  if #text >= allowed.memory_bytes then error("not enough memory", 0) end
  if what == "n" then return tonumber(text) end
  if not is_text then return text end
  -- In text mode, Windows reads CRLF as LF.
  return (strings.gsub(text, what == "l" and "\r$" or "\r(\n)", what == "l" and "" or "%1"))
end

function methods:read(...)
  local slot, is_text = opened(self)
  local values, count = { ... }, select("#", ...)
  if count == 0 then values, count = { "*l" }, 1 end
  for index = 1, count do
    local value, problem, code = read_one(slot, is_text, values[index])
    if problem then return nil, problem, code end
    values[index] = value
    if not value then return unpack(values, 1, index) end
  end
  return unpack(values, 1, count)
end

function methods:lines()
  opened(self)
  return function() return methods.read(self) end
end

function methods:seek(whence, offset)
  local slot = opened(self)
  whence, offset = whence or "cur", tonumber(offset or 0)
  if not (offset and (whence == "set" or whence == "cur" or whence == "end")) then
    error("seek takes set, cur or end, and a number", 0)
  end
  local position, problem, code = ask("seek", slot, whence, offset)
  if not position then return nil, problem, code end
  count_bytes(math.max(0, position - ask("seek", slot, "end", 0)))  -- a write out there would fill the gap
  return ask("seek", slot, "set", position)
end

function methods:close()
  local slot = opened(self)
  files[self].slot, slots[slot] = nil, nil
  return ask("close", slot)
end

function methods:flush()
  return opened(self) and true
end

methods.setvbuf = methods.flush  -- every write is flushed, so there is no buffer to choose

return function() return compile("main", settings.file_name) end
