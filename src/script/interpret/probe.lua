-- The `cell` whose every question goes to the host.
local core, spans, methods = ...
local params, misuse, refuse_argument = core.params, core.misuse, core.refuse_argument
local check_state, type, next, rawget = core.check_state, type, next, rawget

-- The host's function, for the length of one call.
local ask

local probe = {}
for _, method in ipairs(methods) do
  probe[method] = function(self, ...)
    if self ~= probe then misuse("cell", method) end
    if method == "count" then
      check_state("cell", method, ...)
    elseif method == "random" and ... ~= nil then
      refuse_argument(method)
    end
    return ask(method, ...)
  end
end

-- Each span is a run of neighbours along a row: dy, and the first and last dx.
local function neighbors_for(object)
  return function(self, extra)
    if self ~= object then misuse("cell", "neighbors") end
    if extra ~= nil then refuse_argument("neighbors") end
    local index, dy, dx, last = 0, 0, 0, 0
    return function()
      if dx == last then
        local span = spans[index + 1]
        if not span then return end
        index, dy, dx, last = index + 1, span[1], span[2] - 1, span[3]
      end
      dx = dx + 1
      return dx, dy
    end
  end
end
probe.neighbors = neighbors_for(probe)
core.seal("cell", probe, function(_, field) return ask(field) end)

-- What a result that is `{ state = 1 }` or `{}` stands for. The host refuses any other table.
local function state_in(result, cell)
  if type(result) ~= "table" or core.sealed[result] then return result end
  for key, value in next, result do
    if key ~= "state" or type(value) == "table" then return result end
  end
  local state = rawget(result, "state")
  if state == nil then return cell.state end
  return state
end

local function run(rule, host_ask, is_plain)
  ask = host_ask
  if is_plain then return state_in(rule(probe, params), probe) end
  return rule(probe, params)
end

return run, neighbors_for, state_in
