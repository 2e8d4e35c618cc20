-- Diffusion-limited aggregation. Particles wander until they touch the crystal, and freeze. Its tips
-- catch the most, so it branches. The colour says when a particle froze.
local EMPTY, FREE, FROZEN = 0, 1, 2
local SIDES = { { 0, -1 }, { 1, 0 }, { 0, 1 }, { -1, 0 } }

---@type Plugin
return {
  name = "Diffusion-limited aggregation",
  update = "random",
  states = 3,
  neighborhood = "von_neumann",
  fields = { frozen_at = { 0, type = "int", max = 5000 } },
  params = {
    stickiness = { 1.0, min = 0.01, max = 1 },
    density = { 0.2, min = 0.01, max = 0.5 }, -- from the next restart
  },

  color = function(cell)
    if cell.state ~= FROZEN then return 0.12 * cell.state, 0.14 * cell.state, 0.06 + 0.2 * cell.state end
    local phase = math.sqrt(cell.frozen_at) / 12
    return 0.7 + 0.3 * math.cos(phase), 0.65 + 0.35 * math.sin(phase), 0.65 - 0.35 * math.cos(phase)
  end,

  rule = function(cell, params)
    if cell.state ~= FREE then return end
    if cell:count(FROZEN) > 0 and cell:chance(params.stickiness) then
      return { state = FROZEN, frozen_at = cell.generation }
    end
    local side = SIDES[math.floor(cell:random() * 4) + 1]
    if cell:at(side[1], side[2]) == EMPTY then cell:swap(side[1], side[2]) end
  end,

  seed = function(grid, params)
    grid:randomize(params.density)
    grid:set(grid.width // 2, grid.height // 2, FROZEN)
  end,
}
