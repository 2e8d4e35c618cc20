-- Gray-Scott reaction and diffusion: v feeds on u, and both spread. Two numbers choose the pattern.
--
--   pattern   feed     kill
--   spots     0.030    0.062
--   worms     0.046    0.065
--   coral     0.055    0.062

local function laplacian(cell, field) return cell:sum(field) - 4 * cell[field] end

---@type Plugin
return {
  name = "Gray-Scott",
  neighborhood = "von_neumann",
  fields = { u = 1, v = { 0, min = 0, max = 0.4 } },
  show = "v",
  colormap = "magma",
  params = {
    feed = { 0.055, min = 0.01, max = 0.09 }, -- how fast u is topped up
    kill = { 0.062, min = 0.045, max = 0.07 }, -- how much faster v is drained
  },

  rule = function(cell, params)
    local reaction = cell.u * cell.v * cell.v
    return {
      u = cell.u + 0.2 * laplacian(cell, "u") - reaction + params.feed * (1 - cell.u),
      v = cell.v + 0.1 * laplacian(cell, "v") + reaction - (params.feed + params.kill) * cell.v,
    }
  end,

  seed = function(grid)
    for _ = 0, grid.width * grid.height // 4000 do
      local width = math.min(grid.width, math.random(6, 10))
      local height = math.min(grid.height, math.random(6, 10))
      local x, y = math.random(0, grid.width - width), math.random(0, grid.height - height)
      grid:fill(x, y, width, height, { u = 0.5, v = 0.25 })
    end
  end,
}
