-- Schelling's segregation. People who have too few neighbours of their own kind move to an empty
-- house anywhere. A mild wish is enough to part the town.
local EMPTY = 0

local function share_alike(cell)
  local neighbors = 8 - cell:count(EMPTY)
  return neighbors == 0 and 1 or cell:count(cell.state) / neighbors
end

---@type Plugin
return {
  name = "Schelling's segregation",
  update = "random",
  states = 3,
  colors = { "#1b1b1e", "#f4a259", "#5b8e7d" },
  params = {
    wish = { 0.55, min = 0, max = 1 }, -- the least share of neighbours who are alike
    vacant = { 0.1, min = 0.01, max = 0.5 }, -- from the next restart
  },

  rule = function(cell, params)
    if cell.state == EMPTY or share_alike(cell) >= params.wish then return end
    local dx, dy = cell:random() * cell.width // 1 - cell.x, cell:random() * cell.height // 1 - cell.y
    if cell:at(dx, dy) == EMPTY then cell:swap(dx, dy) end
  end,

  seed = function(grid)
    grid:map(function(cell, params)
      if cell:chance(params.vacant) then return EMPTY end
      return cell:chance(0.5) and 1 or 2
    end)
  end,

  every = 5,
  on_generation = function(grid)
    local total = grid:sum(function(cell) return cell.state == EMPTY and 0 or share_alike(cell) end)
    grid:record("alike", total / math.max(1, grid.population))
  end,
}
