-- The globals that a script sees: Lua's own, less whatever reaches outside or varies between runs.
local native, core = ...
local globals, write, effect = core.globals, core.write, core.effect

for name in ("assert error ipairs rawequal select tonumber type _VERSION"):gmatch("%S+") do
  globals[name] = _G[name]
end
for _, name in ipairs { "math", "string", "table", "utf8", "coroutine" } do
  globals[name] = {}
  for key, value in pairs(_G[name]) do globals[name][key] = value end
end
globals._G = globals
globals.string.dump = nil
globals.math.random, globals.math.randomseed = native.random, native.randomseed

-- These differ between C libraries, so rulelab has its own.
for name, own in pairs(native.math) do
  local standard = math[name]
  globals.math[name] = function(x, y)
    -- Lua's own function says what is wrong with the arguments.
    if type(x) ~= "number" or y ~= nil and type(y) ~= "number" then
      local ok, problem = pcall(standard, x, y)
      if not ok then error((string.gsub(problem, "to '[^']*'", "to '" .. name .. "'")), 0) end
      x, y = tonumber(x), tonumber(y)
    end
    return own(x, y)
  end
end

-- Objects are shown with a running number in place of their address.
local numbers, shown = setmetatable({}, { __mode = "k" }), 0
local has_address = { table = true, ["function"] = true, thread = true }
local function show(...)
  local value = ...
  if not has_address[type(value)] then return tostring(...) end
  if core.metamethod(value, "__tostring") then return tostring(value) end
  if not numbers[value] then
    effect("turns an object into text")
    shown = shown + 1
    numbers[value] = shown
  end
  return string.format("%s: 0x%08x", type(value), numbers[value])
end
globals.tostring, core.show = show, show

function globals.print(...)
  local parts = table.pack(...)
  for index = 1, parts.n do parts[index] = show(parts[index]) end
  native.print(table.concat(parts, "\t"))
end

local is_warning = false
function globals.warn(...)
  local message = table.concat({ ... })
  if select("#", ...) > 1 or string.sub(message, 1, 1) ~= "@" then
    if is_warning then native.print("Lua warning: " .. message) end
  elseif message == "@on" or message == "@off" then
    effect("calls", "warn")
    is_warning = message == "@on"
  end
end

function globals.setmetatable(t, metatable)
  if type(t) == "table" then write(t, "setmetatable") end
  local is_a_table = type(metatable) == "table"
  if is_a_table and (rawget(metatable, "__gc") ~= nil or rawget(metatable, "__close") ~= nil) then
    error("`__gc` and `__close` are not available to plugins", 0)
  end
  setmetatable(t, metatable)
  core.metatables[t] = metatable
  core.look_closely(t)
  return t
end

function globals.getmetatable(value)
  if core.sealed[value] or value == core.params then return nil end
  return getmetatable(value)
end

globals.rawlen = rawlen

function globals.rawget(t, key)
  core.check_readable(t)
  return rawget(t, key)
end

function globals.rawset(t, key, value)
  return rawset(write(t, "rawset"), key, value)
end

-- The host's errors become strings, and those that end the script cannot be caught.
local function caught(problem)
  native.refuel()
  return type(problem) == "userdata" and native.message(problem) or problem
end

local function finished(ok, ...)
  if ok then return true, ... end
  return false, caught((...))
end

function globals.pcall(...)
  return finished(pcall(...))
end

function globals.xpcall(f, handler, ...)
  return finished(xpcall(f, function(problem) return handler(caught(problem)) end, ...))
end

function globals.coroutine.resume(...)
  effect("uses a coroutine")
  return finished(coroutine.resume(...))
end

function globals.coroutine.close(...)
  effect("uses a coroutine")
  return finished(coroutine.close(...))
end

function globals.coroutine.wrap(f)
  local resume = coroutine.wrap(f)
  return function(...)
    effect("uses a coroutine")
    return resume(...)
  end
end
