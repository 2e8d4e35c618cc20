-- The `grid` that hooks are given. The host does the work.
local core, methods = ...
local params, misuse = core.params, core.misuse
local check_state, select = core.check_state, select

-- The host's functions, for the length of one call.
local host, get, set

local grid = {}
-- Which argument is a state.
local state_places = { count = 1, fill = 5 }

for _, method in ipairs(methods) do
  local place = state_places[method]
  grid[method] = function(self, ...)
    if self ~= grid then misuse("grid", method) end
    if place and select("#", ...) >= place then check_state("grid", method, select(place, ...)) end
    return host(method, ...)
  end
end

function grid.get(self, x, y, field)
  if self ~= grid then misuse("grid", "get") end
  return get(x, y, field)
end

function grid.set(self, x, y, ...)
  if self ~= grid then misuse("grid", "set") end
  local state, extra = ...
  if state == nil or extra ~= nil then check_state("grid", "set", ...) end
  set(x, y, state)
end

core.seal("grid", grid, function(_, field) return host(field) end)

local function refuse()
  error("`grid` can be used only while a hook runs", 0)
end

local function run_hook(hook, ...)
  host, get, set = ...
  return (hook(grid, params))
end

local function close()
  host, get, set = refuse, refuse, refuse
end

return grid, run_hook, close
