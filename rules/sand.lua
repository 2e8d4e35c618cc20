-- Falling sand, water and walls. Draw with 1, 2 and 3. The rule moves things only within a 2x2
-- block, so no grain is ever lost.
local AIR, SAND, WATER, WALL = 0, 1, 2, 3
local WEIGHT = { [AIR] = 0, [WATER] = 1, [SAND] = 2 }

local function sinks(upper, lower)
  return upper ~= WALL and lower ~= WALL and WEIGHT[upper] > WEIGHT[lower]
end

local function flows(left, right) return left + right == WATER and left ~= SAND end

---@type Plugin
return {
  name = "Falling sand",
  update = "blocks",
  states = 4,
  edge = WALL,
  colors = { "#101820", "#e9c46a", "#3a86ff", "#8d99ae" },
  params = {
    gravity = { 0.9, min = 0, max = 1 },
    slip = { 0.6, min = 0, max = 1 }, -- how readily a grain rolls off another
  },

  rule = function(block, params)
    local nw, ne, sw, se = block.nw, block.ne, block.sw, block.se
    local falls, slips = block:chance(params.gravity), block:chance(params.slip)
    if sinks(nw, sw) or sinks(ne, se) then
      if falls and sinks(nw, sw) then nw, sw = sw, nw end
      if falls and sinks(ne, se) then ne, se = se, ne end
    elseif slips and sinks(nw, se) and ne ~= WALL then
      nw, se = se, nw
    elseif slips and sinks(ne, sw) and nw ~= WALL then
      ne, sw = sw, ne
    elseif falls then
      if flows(nw, ne) then nw, ne = ne, nw end
      if flows(sw, se) then sw, se = se, sw end
    end
    return nw, ne, sw, se
  end,

  -- Sand and water over two funnels.
  seed = function(grid)
    grid:map(function(cell)
      local across, down = cell.x / cell.width, cell.y / cell.height
      local from_spout = math.abs(across % 0.5 - 0.25)
      if from_spout > 0.015 and math.abs(down - 0.6 + from_spout) < 0.012 then return WALL end
      if down < 0.3 and cell:chance(0.7) then return across < 0.5 and SAND or WATER end
      return AIR
    end)
  end,
}
