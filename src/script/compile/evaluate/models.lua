-- What the compiler takes the functions of the sandbox to mean. It reads these and never runs them.
-- A global here is a function of library.rs, or another model, whatever the script has changed.
-- luacheck: ignore 111 112 113 121 122 131 142 143

function assert(...)
  local holds, problem = ...
  if holds then return ... end
  if select("#", ...) < 2 then fail() end
  error(problem, 0)
end

function xpcall(f, handler, ...)
  local function finished(ok, ...)
    if ok then return true, ... end
    local is_handled, problem = pcall(handler, (...))
    if not is_handled then give_up("has a message handler that can fail") end
    return false, problem
  end
  return finished(pcall(f, ...))
end

function metamethod(value, event)
  local metatable = metatable_of(value)
  return metatable and rawget(metatable, event)
end

function getmetatable(value)
  local shown = metamethod(value, "__metatable")
  if shown ~= nil then return shown end
  return metatable_of(value)
end

function setmetatable(t, metatable)
  if is_cell(metatable) then give_up("uses the cell as a metatable") end
  if metatable ~= nil and (rawget(metatable, "__gc") ~= nil or rawget(metatable, "__close") ~= nil) then
    fail()
  end
  if metatable ~= nil and rawget(metatable, "__mode") ~= nil then give_up("makes a weak table") end
  if metamethod(t, "__metatable") ~= nil then fail() end
  return set_metatable(t, metatable)
end

function tostring(...)
  local value = ...
  if type(value) == "table" or type(value) == "function" then give_up("turns an object into text") end
  return as_text(...)
end

function ipairs(...)
  if select("#", ...) == 0 then fail() end
  return next_item, (...), 0
end

function next_item(t, index)
  index = whole(index) + 1
  local value = t[index]
  if value == nil then return nil end
  return index, value
end

function check_table(t)
  if type(t) ~= "table" or is_cell(t) then fail() end
end

-- All cells go through the same keys together, and sit out those that their own table lacks.
function pairs(t)
  check_table(t)
  local custom = metamethod(t, "__pairs")
  if custom then
    local iterator, state, first = custom(t)
    return iterator, state, first
  end
  local keys, at, last = keys_of(t), 0, nil
  return function(_, previous)
    if not rawequal(previous, last) then give_up("calls the iterator of `pairs` itself") end
    at = at + 1
    if at > #keys then
      last = keys
      return
    end
    local key = keys[at]
    local value = rawget(t, key)
    if value == nil then key = skip() end
    last = key
    return key, value
  end, t, nil
end

function rank(key)
  local kind = type(key)
  if kind == "table" or kind == "function" then give_up("walks a table whose keys are tables") end
  return kind == "number" and 1 or kind == "string" and 2 or key and 4 or 3
end

function next(t, after)
  check_table(t)
  local keys = keys_of(t)
  for at = 1, #keys do
    local value = rawget(t, keys[at])
    if value ~= nil then
      local key = not_skipped(keys[at])
      if after == nil or rank(after) < rank(key) then return key, value end
      if rank(after) == rank(key) and rank(key) < 3 and after < key then return key, value end
    end
  end
  return nil
end

function neighbors()
  local at = 0
  return function()
    at = at + 1
    return nth_offset(at)
  end
end

function math.max(...)
  local most = ...
  if select("#", ...) == 0 then fail() end
  for at = 2, select("#", ...) do
    local other = select(at, ...)
    if most < other then most = other end
  end
  return most
end

function math.min(...)
  local least = ...
  if select("#", ...) == 0 then fail() end
  for at = 2, select("#", ...) do
    local other = select(at, ...)
    if other < least then least = other end
  end
  return least
end

function math.fmod(a, b)
  if math.type(a) ~= "integer" or math.type(b) ~= "integer" then return math.remainder(a, b) end
  local rest = a % b
  if rest ~= 0 and (a < 0) ~= (b < 0) then return rest - b end
  return rest
end

function math.modf(x)
  if math.type(number(x)) == "integer" then return x, 0.0 end
  local part = x < 0 and math.ceil(x) or math.floor(x)
  return part, x == part and 0.0 or x - part
end

function math.deg(x)
  return number(x) * (180.0 / 3.141592653589793)
end

function math.rad(x)
  return number(x) * (3.141592653589793 / 180.0)
end

function math.ult(a, b)
  return whole(a) ~ 1 << 63 < whole(b) ~ 1 << 63
end

function table.pack(...)
  return { n = select("#", ...), ... }
end

function table.unpack(t, first, last)
  if last == nil then last = #t end
  if first == nil then first = 1 end
  first, last = whole(first), whole(last)
  if first <= last then return t[first], table.unpack(t, first + 1, last) end
end

function table.move(from, first, last, at, to)
  check_table(from)
  to = written(to or from, "table.move")
  check_table(to)
  first, last, at = whole(first), whole(last), whole(at)
  if at > last or at <= first or from ~= to then
    for step = 0, last - first do to[at + step] = from[first + step] end
  else
    for step = last - first, 0, -1 do to[at + step] = from[first + step] end
  end
  return to
end

function position_in(position, last)
  position = math.tointeger(position)
  if not position or position < 1 or position > last then fail() end
  return position
end

function table.insert(t, ...)
  check_table(written(t, "table.insert"))
  local size, given = #t, select("#", ...)
  if given == 1 then
    t[size + 1] = ...
    return
  end
  if given ~= 2 then fail() end
  local position, value = position_in((...), size + 1), select(2, ...)
  if metatable_of(t) then give_up("inserts into a table that has a metatable") end
  -- Growing the list first keeps it one.
  t[size + 1] = value
  for at = 1, size + 1 do
    if at >= position then t[at], value = value, t[at] end
  end
end

function table.remove(t, position)
  check_table(written(t, "table.remove"))
  local size = #t
  position = position or size
  if position ~= size then position = position_in(position, size + 1) end
  local value = t[position]
  if position > size then
    t[position] = nil
  else
    for at = 1, size - 1 do
      if at >= position then t[at] = t[at + 1] end
    end
    t[size] = nil
  end
  return value
end

function ascending(a, b)
  return a < b
end

-- The sandbox's merge sort, so that even an order that is none gives the same result.
function table.sort(t, less)
  check_table(written(t, "table.sort"))
  if not less and sorted_ints(t) then return end
  less = less or ascending
  local count, from = #t, {}
  for at = 1, count do from[at] = t[at] end
  local width = 1
  while width < count do
    local to = {}
    for start = 1, count, 2 * width do
      local middle, stop = math.min(start + width, count + 1), math.min(start + 2 * width, count + 1)
      local left, right = start, start + width
      for at = start, stop - 1 do
        if left == middle or (right < stop and less(from[right], from[left])) then
          to[at], right = from[right], right + 1
        else
          to[at], left = from[left], left + 1
        end
      end
    end
    from, width = to, 2 * width
  end
  for at = 1, count do t[at] = from[at] end
end

function table.concat(t, separator, first, last)
  check_table(t)
  if separator == nil then separator = "" end
  first, last = whole(first or 1), whole(last or #t)
  local text = ""
  for at = first, last do
    local item = t[at]
    if type(item) ~= "string" and type(item) ~= "number" then fail() end
    text = text .. item .. (at < last and separator or "")
  end
  return text
end
