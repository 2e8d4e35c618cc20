-- The `cell` of a rule that has only states. It reads arrays that the host fills for a batch of
-- cells at a time.
local core, rule, state_count, listed_fields, counts_plainly, neighbors_for, state_in = ...
local params, misuse = core.params, core.misuse
local check_state, select = core.check_state, select

-- The host's functions, for the length of one call.
local column_for, draw

-- The place of the present cell in its batch, and the batch's arrays of answers.
local current, fields, counts, neighbors

local function column(...)
  local answers = column_for(...)
  if type(answers) == "string" then return { string.byte(answers, 1, -1) } end
  return answers
end

local function field_column(field)
  local answers = column(field)
  fields[field] = answers
  return answers
end

local cell = { state = 0, generation = 0, width = 0, height = 0 }
cell.neighbors = neighbors_for(cell)

function cell.count(self, state)
  if self ~= cell then misuse("cell", "count") end
  if state == nil then state = 1 end
  local answers = counts[state]
  if not answers then
    answers = column("count", state)
    counts[state] = answers
  end
  return answers[current]
end

-- Only `...` tells a nil from no argument, and it is slower, so it is used where one may be given.
if not counts_plainly then
  local count = cell.count
  function cell.count(self, ...)
    local state, extra = ...
    if extra ~= nil or state == nil and select("#", ...) > 0 then check_state("cell", "count", ...) end
    local answers = self == cell and counts[state or 1]
    if answers and state ~= false then return answers[current] end
    return count(self, state)
  end
end

function cell.sum(self, field)
  if self ~= cell then misuse("cell", "sum") end
  if field ~= nil then return column("sum", field)[current] end
  return (fields.sum or field_column("sum"))[current]
end

function cell.at(self, dx, dy)
  if self ~= cell then misuse("cell", "at") end
  local row = neighbors[dy]
  local answers = row and row[dx]
  if not answers then
    answers, row = column("at", dx, dy), row or {}
    neighbors[dy], row[dx] = row, answers
  end
  return answers[current]
end

function cell.chance(self, probability)
  if self ~= cell then misuse("cell", "chance") end
  return draw(current, true, probability)
end

function cell.random(self, extra)
  if self ~= cell then misuse("cell", "random") end
  if extra ~= nil then core.refuse_argument("random") end
  return draw(current, false)
end

-- The host says why these are not for this rule.
for _, method in ipairs { "convolve", "set", "swap" } do
  cell[method] = function(_, ...) return column(method, ...) end
end

core.seal("cell", cell, function(_, field) return (fields[field] or field_column(field))[current] end)

local as_state = { [false] = 0, [true] = 1 }
for state = 0, state_count - 1 do as_state[state] = state end
local next_states = {}

-- Returns the next states as a string, or what the rule returned in place of one, in a table.
local function run_batch(size, generation, width, height, host_column, host_draw)
  current, fields, counts, neighbors, column_for, draw = 1, {}, {}, {}, host_column, host_draw
  -- Locals are faster than the variables of an outer function.
  local this, step, settings, states, results = cell, rule, params, as_state, next_states
  local own_states, listed, listed_count = column("state"), {}, #listed_fields
  for index, field in ipairs(listed_fields) do listed[index] = column(field) end
  this.generation, this.width, this.height = generation, width, height
  for at = 1, size do
    current, this.state = at, own_states[at]
    -- Fields that the source mentions are cheaper to store than to look up on demand.
    if listed_count > 0 then
      for index = 1, listed_count do this[listed_fields[index]] = listed[index][at] end
    end
    local result = step(this, settings)
    local state = states[result]
    if not state then
      result = state_in(result, this)
      state = states[result]
      if not state then return { result } end
    end
    results[at] = state
  end
  return string.char(table.unpack(results, 1, size))
end

return run_batch, function() return current end
