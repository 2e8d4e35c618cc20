-- The heat equation in a plate with insulated edges: hot spots spread, and no heat is lost.

---@type Plugin
return {
  name = "Heat",
  neighborhood = "von_neumann",
  edge = "mirror",
  fields = { heat = 0 },
  colormap = "inferno",
  params = { diffusivity = { 0.2, min = 0, max = 0.25 } }, -- above 0.25 the steps are unstable

  rule = function(cell, params)
    return { heat = cell.heat + params.diffusivity * (cell:sum("heat") - 4 * cell.heat) }
  end,

  seed = function(grid)
    local side = math.min(grid.width, grid.height) // 8 + 1
    for _ = 1, 16 do
      local x, y = math.random(0, grid.width - side), math.random(0, grid.height - side)
      grid:fill(x, y, side, side, { heat = 0.5 + math.random() })
    end
  end,

  every = 20,
  on_generation = function(grid) grid:record { total = grid:sum("heat"), hottest = grid:max("heat") } end,
}
