-- What rewritten scripts call to report on themselves, and how the host calls them.
local native = ...
local type, error, xpcall, setmetatable, select = type, error, xpcall, setmetatable, select

-- Lua itself gives up on a longer chain of metatables.
local LONGEST_CHAIN = 2000

local core = {
  globals = {},
  params = {},
  -- Tables are numbered as they are made, which tells new from old and gives them an order. The
  -- number is negative if a write to the table needs a closer look.
  serials = setmetatable({}, { __mode = "k" }),
  -- What the host hands to a script for reading only, by name.
  sealed = {},
  -- For some tables, a function that must hear of each key that is written.
  listeners = setmetatable({}, { __mode = "k" }),
  -- What the script has set, which `__metatable` may hide from `getmetatable`.
  metatables = setmetatable({}, { __mode = "k" }),
}
local serials, sealed, listeners = core.serials, core.sealed, core.listeners
local globals, params, metatables = core.globals, core.params, core.metatables
local tables_made, made_before_call, calls, epoch = 0, 0, 0, 0
local probing, changed = false, false
-- What each rewritten file offers, the plugin's own first.
local files = {}

function core.new(t)
  tables_made = tables_made + 1
  serials[t] = tables_made
  return t
end

-- Called before anything that outlives the call, so that a probe is stopped with no trace left.
function core.check_no_probe(action, name)
  if probing then native.refuse(action, name) end
end

local function effect(action, name)
  if probing then native.refuse(action, name) end
  changed = true
end
core.effect = effect

function core.assign(name)
  effect("changes the variable", name)
end

function core.look_closely(t)
  serials[t] = serials[t] and -math.abs(serials[t])
end

function core.metamethod(value, name)
  local metatable = metatables[value]
  return metatable and rawget(metatable, name)
end

-- Announces a write to `t`, and to every table that it may pass the write on to.
local function announce(t, name)
  for _ = 1, LONGEST_CHAIN do
    if sealed[t] then error(string.format("`%s` is read-only", sealed[t]), 0) end
    -- The parameters are saved with an experiment, so they do not count as its own variables.
    if math.abs(serials[t] or 0) <= made_before_call and (probing or t ~= params) then
      effect("changes the table", name)
    end
    t = core.metamethod(t, "__newindex")
    if type(t) ~= "table" then return end
    listeners[t] = nil
  end
end

-- A script's assignment calls `write` before it computes its key and value. Where those matter,
-- it gets a stand-in, which acts at the moment of the write.
local TARGET, NAME = {}, {}
local STAND_IN = {
  __newindex = function(stand_in, key, value)
    local t = stand_in[TARGET]
    announce(t, stand_in[NAME])
    t[key] = value
    if listeners[t] then listeners[t](key) end
  end,
}

-- Returns what to write to. `origin` is for the message if `t` is no table, and `is_direct` says
-- that the write goes to `t` whatever is returned.
local function write(t, name, origin, is_direct)
  if (serials[t] or 0) > made_before_call and not probing then return t end
  if type(t) ~= "table" then
    error(string.format("attempt to index a %s value%s", type(t), origin), 0)
  end
  announce(t, name)
  if is_direct then
    listeners[t] = nil
  elseif probing or listeners[t] then
    return setmetatable({ [TARGET] = t, [NAME] = name }, STAND_IN)
  end
  return t
end

function core.write(t, name)
  return write(t, name, "", true)
end

function core.assign_global(environment, name)
  if environment ~= globals then return core.write(environment, name) end
  effect("changes the global variable", name)
end

local function power(base, exponent, base_origin, exponent_origin)
  local x, y = tonumber(base), tonumber(exponent)
  if x and y then return native.power(x, y) end
  if core.metamethod(base, "__pow") or core.metamethod(exponent, "__pow") then return base ^ exponent end
  local kind, origin = type(base), base_origin
  if x then kind, origin = type(exponent), exponent_origin end
  error(string.format("attempt to perform arithmetic on a %s value%s", kind, origin), 0)
end

-- The calls and trips round loops that the script has had fuel for, and the work done for it.
local steps, unmetered = 0, 0

local function refuel(line)
  local fuel = native.refuel(line, steps)
  steps = steps + fuel + 1
  return fuel
end

local function end_fuel()
  for at = 1, #files do
    local left = files[at].drain()
    if left > 0 then steps = steps - left end
  end
end

-- The exact number of steps since the last time.
function core.take_steps()
  end_fuel()
  local taken = steps
  steps = 0
  return taken
end

-- Counts work that is done outside the script's own loops.
function core.spend(amount)
  steps, unmetered = steps + amount, unmetered + amount
  if unmetered > 20000 then
    unmetered = 0
    end_fuel()
    native.refuel(nil, steps)
  end
end

-- A few steps can take long if they allocate much, so every collection ends the fuel.
local function watch_collections()
  setmetatable({}, {
    __gc = function()
      end_fuel()
      watch_collections()
    end,
  })
end

-- Returns the top level of a rewritten file.
function core.attach(chunk)
  local script, begin, drain, last_return_line, peek =
    chunk(refuel, core.new, write, core.assign, core.assign_global, power)
  files[#files + 1] = { begin = begin, drain = drain, last_return_line = last_return_line, peek = peek }
  begin(epoch)
  if #files == 1 then watch_collections() end
  return script
end

local function begin()
  for at = 1, #files do files[at].begin(epoch) end
end

function core.last_return_line()
  for _, file in ipairs(files) do
    if file.last_return_line() > 0 then return file.last_return_line() end
  end
  return 0
end

-- The outer variables of a function, whichever file defines it.
function core.upvalues(f, from)
  local file = files[from or 1]
  if not file then return f() end
  return file.peek(function() return core.upvalues(f, (from or 1) + 1) end)
end

local on_error = native.on_error
function core.call(is_probe, f, ...)
  calls = calls + 1
  epoch, made_before_call, probing = calls, tables_made, is_probe
  begin()
  return xpcall(f, on_error, ...)
end

-- For calls that the host makes in the middle of this one. Returns what takes this one up again.
function core.suspend()
  local own_epoch, own_tables, was_probing = epoch, made_before_call, probing
  return function()
    epoch, made_before_call, probing = own_epoch, own_tables, was_probing
    begin()
  end
end

-- Whether the script has changed a lasting variable since the last time.
function core.take_changes()
  local any = changed
  changed = false
  return any
end

function core.check_readable(t)
  if sealed[t] then error(string.format("`%s` is not a plain table: use its fields", sealed[t]), 0) end
end

-- The error for a method that was called with a dot.
function core.misuse(object, method)
  error(string.format("call it with a colon: `%s:%s(...)`", object, method), 0)
end

function core.refuse_argument(method) error(string.format("`cell:%s` takes no argument", method), 0) end

-- Checks the last arguments of a method that ends in a state, which may be left out but not nil.
function core.check_state(object, method, ...)
  local given = select("#", ...)
  if given > 1 then
    error(string.format("`%s:%s` takes one state, not %d", object, method, given), 0)
  elseif given == 1 and ... == nil then
    error(string.format("the state in `%s:%s` is nil: is its name defined?", object, method), 0)
  end
end

function core.seal(name, object, index)
  sealed[object] = name
  return setmetatable(object, { __index = index, __metatable = false })
end

return core
