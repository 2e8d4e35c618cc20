-- Nagel and Schreckenberg's traffic on a ring road. Time runs down the picture. Drivers who dawdle
-- start jams out of nothing, and these travel backwards.
local ROAD, TOP_SPEED = 0, 5 -- a car's state is 1 more than its speed

local function choose_speed(cell, params)
  if cell.state == ROAD then return ROAD end
  local gap = 0
  while gap < TOP_SPEED and cell:at(gap + 1) == ROAD do gap = gap + 1 end
  local speed = math.min(cell.state, gap)
  if speed > 0 and cell:chance(params.dawdling) then speed = speed - 1 end
  return speed + 1
end

local function drive(cell)
  for speed = 0, TOP_SPEED do
    if cell:at(-speed) == speed + 1 then return speed + 1 end
  end
  return ROAD
end

---@type Plugin
return {
  name = "Traffic",
  dimensions = 1,
  states = TOP_SPEED + 2,
  range = TOP_SPEED,
  colors = { "#14141c", "#ff3b30", "#ff9500", "#ffd60a", "#c7e05a", "#6fcf97", "#56ccf2" },
  params = {
    dawdling = { 0.25, min = 0, max = 1 },
    density = { 0.18, min = 0.01, max = 0.9 }, -- from the next restart
  },
  rule = { choose_speed, drive },

  seed = function(grid, params) grid:randomize(params.density) end,

  on_generation = function(grid) grid:record("flow", (grid:sum() - grid.population) / grid.width) end,
}
