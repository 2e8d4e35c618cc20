-- `next` and `pairs`, which give keys in the same order in every run.
local _, core = ...
local globals, spend, serials, listeners = core.globals, core.spend, core.serials, core.listeners
local check_table, next, type, rawget = core.check_table, next, type, rawget

-- Numbers, strings, booleans, then tables as they were made.
local RANKS = { number = 1, string = 2, boolean = 3, table = 4 }
-- Up to this many keys are searched each time that the first is wanted.
local FEW = 32

local function key_before(a, b)
  local kind, other = type(a), type(b)
  if kind ~= other then return (RANKS[kind] or 5) < (RANKS[other] or 5) end
  if kind == "number" or kind == "string" then return a < b end
  if kind == "boolean" then return b and not a end
  if not (serials[a] or serials[b]) then
    error("functions as keys have no repeatable order: keep them in a list", 0)
  end
  return math.abs(serials[a] or 0) < math.abs(serials[b] or 0)
end

local function has_a_place(key)
  return (RANKS[type(key)] or 5) < RANKS.table or serials[key] ~= nil
end

local function sorted_keys(t)
  local keys, count, is_list = {}, 0, true
  for key in next, t do
    count = count + 1
    keys[count], is_list = key, is_list and key == count
  end
  spend(count)
  return is_list and keys or core.merge_sort(keys, count, key_before)
end

local function push(heap, key)
  local at = #heap + 1
  while at > 1 and key_before(key, heap[at // 2]) do heap[at], at = heap[at // 2], at // 2 end
  heap[at] = key
end

local function pop(heap)
  local size, at = #heap - 1, 1
  local key = heap[size + 1]
  heap[size + 1] = nil
  while 2 * at <= size do
    local child = 2 * at
    if child < size and key_before(heap[child + 1], heap[child]) then child = child + 1 end
    if not key_before(heap[child], key) then break end
    heap[at], at = heap[child], child
  end
  if size > 0 then heap[at] = key end
  spend(20)
end

-- A large table whose first key is wanted again and again, as a set of jobs is, keeps its keys in
-- a heap for as long as it has a listener. A key that has gone stays there until it comes up.
local heaps, glances = setmetatable({}, { __mode = "k" }), setmetatable({}, { __mode = "k" })

local function note_glance(t)
  core.look_closely(t)
  glances[t] = (glances[t] or 0) + 1
  if glances[t] < 3 or not serials[t] then return end
  for key in next, t do
    if not has_a_place(key) then return end
  end
  local heap = sorted_keys(t)
  local writes_left = 8 * #heap
  heaps[t], listeners[t] = heap, function(key)
    writes_left = writes_left - 1
    if writes_left < 0 or not has_a_place(key) then
      heaps[t], listeners[t] = nil, nil
    elseif rawget(t, key) ~= nil then
      push(heap, type(key) == "number" and math.tointeger(key) or key)
    end
  end
end

local function note_walk(t)
  glances[t], heaps[t], listeners[t] = nil, nil, nil
end

local function first_key(t)
  local heap = listeners[t] and heaps[t]
  if heap then
    while heap[1] ~= nil and rawget(t, heap[1]) == nil do pop(heap) end
    if heap[1] ~= nil then return heap[1] end
  end
  local first, count = nil, 0
  for key in next, t do
    count = count + 1
    if first == nil or key_before(key, first) then first = key end
  end
  spend(count)
  if count > FEW then note_glance(t) end
  return first
end

-- For each table that `next` is walking, the key that follows each key.
local successors = setmetatable({}, { __mode = "k" })

function globals.next(t, key)
  check_table(t, "next")
  if key == nil then
    successors[t], key = nil, first_key(t)
  else
    local after = successors[t]
    if not (after and after[key] ~= nil) then
      local previous = key
      after = {}
      for _, other in ipairs(sorted_keys(t)) do
        if other ~= key and key_before(key, other) then after[previous], previous = other, other end
      end
      successors[t] = after
      note_walk(t)
    end
    repeat key = after[key] until key == nil or rawget(t, key) ~= nil
  end
  if key == nil then return nil end
  return key, rawget(t, key)
end

function globals.pairs(t)
  check_table(t, "pairs")
  if core.metamethod(t, "__pairs") then return pairs(t) end
  local is_partial = listeners[t] ~= nil
  local keys, at = is_partial and { first_key(t) } or sorted_keys(t), 0
  if #keys > FEW then note_glance(t) end
  return function(_, previous)
    -- Only a loop that goes straight through can use the place that it has reached.
    if previous ~= keys[at] then return globals.next(t, previous) end
    if at == 1 and glances[t] then note_walk(t) end
    if at == 1 and is_partial then
      is_partial = false
      for _, key in ipairs(sorted_keys(t)) do
        if key ~= previous and key_before(previous, key) then keys[#keys + 1] = key end
      end
    end
    for index = at + 1, #keys do
      local value = rawget(t, keys[index])
      if value ~= nil then
        at = index
        return keys[index], value
      end
    end
  end, t, nil
end
