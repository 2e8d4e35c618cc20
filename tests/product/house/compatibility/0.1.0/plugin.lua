-- Uses every field of a plugin, and every source of randomness.
return {
  name = "Embers",
  states = 3,
  neighborhood = "von_neumann",
  range = 1,
  colors = { "black", "green", "#ff8000" },
  params = { growth = { 0.05, min = 0, max = 0.1 }, spark = 0.002 },

  rule = function(cell, params)
    if cell.state == 0 then return cell:chance(params.growth) and 1 or 0 end
    if cell.state == 2 then return 0 end
    return (cell:count(2) > 0 or cell:chance(params.spark)) and 2 or 1
  end,

  seed = function(grid)
    grid:randomize(0.4)
    grid:fill(2, 2, 3, 2, 0)
    grid:place("bo$2bo$3o!", 10, 5, { rotate = 90, flip = true })
  end,

  every = 10,
  on_generation = function(grid)
    grid:set(math.random(0, grid.width - 1), math.random(0, grid.height - 1), 2)
    grid:record("burning", grid:count(2))
  end,
  on_finish = function(grid) print(grid.population) end,
}
