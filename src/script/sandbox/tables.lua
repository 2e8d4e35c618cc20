-- Table functions that give the same order in every run, and that the budget can stop.
local _, core = ...
local write, spend = core.write, core.spend
local library, type, tointeger = core.globals.table, type, math.tointeger

local MOST_ELEMENTS = 1 << 25

local function check_table(t, name)
  if type(t) ~= "table" then
    error(string.format("bad argument #1 to '%s' (table expected, got %s)", name, type(t)), 0)
  end
  core.check_readable(t)
end

local function check_span(first, last, name)
  local count = (tonumber(last) or 0) + 1.0 - (tonumber(first) or 0)
  if count > MOST_ELEMENTS then
    error(string.format("'%s' is limited to %d elements", name, MOST_ELEMENTS), 0)
  end
  spend(math.max(count, 0))
end

-- Stable, so that equal elements keep their order.
local function merge_sort(from, count, less)
  local to, width = {}, 1
  while width < count do
    for start = 1, count, 2 * width do
      local middle, stop = math.min(start + width, count + 1), math.min(start + 2 * width, count + 1)
      local left, right = start, middle
      for at = start, stop - 1 do
        if at & 4095 == 0 then spend(4096) end
        if left == middle or (right < stop and less(from[right], from[left])) then
          to[at], right = from[right], right + 1
        else
          to[at], left = from[left], left + 1
        end
      end
    end
    from, to, width = to, from, 2 * width
    spend(count)
  end
  return from
end

local function ascending(a, b) return a < b end

function library.sort(t, less)
  check_table(t, "sort")
  local count = #write(t, "table.sort")
  check_span(1, count, "sort")
  table.move(merge_sort(table.move(t, 1, count, 1, {}), count, less or ascending), 1, count, 1, t)
end

function library.move(from, first, last, at, to)
  check_table(from, "move")
  check_span(first, last, "move")
  return table.move(from, first, last, at, write(to or from, "table.move"))
end

function library.concat(t, separator, first, last)
  check_table(t, "concat")
  first, last = first or 1, last or #t
  check_span(first, last, "concat")
  return table.concat(t, separator, first, last)
end

local function check_position(position, last, name)
  position = tointeger(position)
  if position and position >= 1 and position <= last then return position end
  error(string.format("bad argument #2 to '%s' (position out of bounds)", name), 0)
end

function library.insert(t, ...)
  check_table(t, "insert")
  local size, arguments = #write(t, "table.insert"), select("#", ...)
  if arguments == 1 then
    t[size + 1] = ...
  elseif arguments == 2 then
    local position, value = check_position(..., size + 1, "insert"), select(2, ...)
    library.move(t, position, size, position + 1)[position] = value
  else
    error("wrong number of arguments to 'insert'", 0)
  end
end

function library.remove(t, position)
  check_table(t, "remove")
  local size = #write(t, "table.remove")
  position = position or size
  if position ~= size then position = check_position(position, size + 1, "remove") end
  local value = t[position]
  if position < size then library.move(t, position + 1, size, position) end
  t[math.max(position, size)] = nil
  return value
end

function library.pack(...)
  return core.new(table.pack(...))
end

core.check_table, core.merge_sort = check_table, merge_sort
