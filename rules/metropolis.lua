-- The Ising magnet by the Metropolis method: a spin picked at random flips if that saves energy, and
-- otherwise by chance. Below a temperature of 2.269 one direction wins.

---@type Plugin
return {
  name = "Metropolis Ising",
  update = "random",
  neighborhood = "von_neumann",
  colors = { "#22223b", "#f2e9e4" },
  params = { temperature = { 2.0, min = 0.5, max = 4 } },

  rule = function(cell, params)
    local cost = 4 * (cell:count(cell.state) - 2)
    local flips = cost <= 0 or cell:chance(math.exp(-cost / params.temperature))
    return flips and 1 - cell.state or cell.state
  end,

  seed = function(grid) grid:randomize(0.5) end,

  every = 10,
  on_generation = function(grid) grid:record("magnetisation", 2 * grid:mean() - 1) end,
}
