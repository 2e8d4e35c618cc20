-- Lattice-Boltzmann flow past a cylinder, which sheds a street of vortices. Each cell holds how much
-- fluid moves in each of nine directions. The colour is the spin. Draw more obstacles with the mouse.
local SOLID = 1
local WIND = 0.1 -- in cells a generation

local directions, fields = {}, { ux = { WIND, min = -0.05, max = 0.2 }, uy = { 0, min = -0.1, max = 0.1 } }

-- The share of the fluid that moves along `way` once it has come to rest within itself.
local function equilibrium(way, ux, uy)
  local along = 3 * (way.dx * ux + way.dy * uy)
  return way.weight * (1 + along + 0.5 * along * along - 1.5 * (ux * ux + uy * uy))
end

for i = 1, 9 do
  local dx, dy = (i - 1) % 3 - 1, (i - 1) // 3 - 1
  local way = { dx = dx, dy = dy, name = "f" .. i, opposite = "f" .. 10 - i }
  way.weight = 4 / 9 / 4 ^ (dx * dx + dy * dy)
  -- Beyond the edge lie the first values, so the wind blows in from there.
  directions[i], fields[way.name] = way, { equilibrium(way, WIND, 0), max = 2 * way.weight }
end

---@type Plugin
return {
  name = "Flow past a cylinder",
  states = 2,
  topology = "plane",
  dims = { 480, 180 },
  fields = fields,
  params = { viscosity = { 0.015, min = 0.008, max = 0.1 } },

  color = function(cell)
    if cell.state == SOLID then return 0.6, 0.6, 0.6 end
    local curl = cell:at(1, 0, "uy") - cell:at(-1, 0, "uy") - cell:at(0, 1, "ux") + cell:at(0, -1, "ux")
    local spin = 50 * curl
    return 0.05 + math.max(0, spin), 0.05 + 0.5 * math.abs(spin), 0.1 + math.max(0, -spin)
  end,

  rule = function(cell, params)
    if cell.state == SOLID then return { ux = 0, uy = 0 } end
    local arriving, density, ux, uy = {}, 0, 0, 0
    for i, way in ipairs(directions) do
      -- What left for a solid cell bounces back.
      local is_blocked = cell:at(-way.dx, -way.dy) == SOLID
      arriving[i] = is_blocked and cell[way.opposite] or cell:at(-way.dx, -way.dy, way.name)
      density, ux, uy = density + arriving[i], ux + way.dx * arriving[i], uy + way.dy * arriving[i]
    end
    local after, relaxation = { ux = ux / density, uy = uy / density }, 1 / (3 * params.viscosity + 0.5)
    for i, way in ipairs(directions) do
      local settled = density * equilibrium(way, after.ux, after.uy)
      after[way.name] = arriving[i] + relaxation * (settled - arriving[i])
    end
    return after
  end,

  -- A little off the middle, so that the wake starts to swing soon.
  seed = function(grid)
    grid:map(function(cell)
      local x, y = cell.x - cell.width / 6, cell.y - 0.47 * cell.height
      return x * x + y * y < (cell.height / 14) ^ 2
    end)
  end,
}
