-- The wave equation. Waves from the left pass two slits in a wall, and interfere behind it. Draw
-- more walls with the mouse.
local WALL = 1
local BEACH = 30 -- the cells along each side in which waves die, so that none comes back

local function damping(cell)
  local from_edge = math.min(cell.x, cell.y, cell.width - 1 - cell.x, cell.height - 1 - cell.y)
  return 0.2 * (math.max(0, BEACH - from_edge) / BEACH) ^ 2
end

---@type Plugin
return {
  name = "Double slit",
  states = 2,
  neighborhood = "von_neumann",
  topology = "plane",
  dims = { 480, 320 },
  fields = { level = { 0, min = -1, max = 1 }, rise = { 0, min = -0.2, max = 0.2 } },
  params = {
    speed = { 0.5, min = 0.1, max = 0.7 }, -- cells a generation; above 0.707 the steps are unstable
    wavelength = { 14, min = 6, max = 40 },
    spacing = { 56, min = 20, max = 160 }, -- between the slits, from the next restart
  },

  color = function(cell)
    if cell.state == WALL then return 1, 1, 1 end
    local crest, trough = math.max(0, cell.level), math.max(0, -cell.level)
    return 0.05 + 2.4 * crest, 0.05 + 1.2 * crest + 1.2 * trough, 0.12 + 2.4 * trough
  end,

  rule = function(cell, params)
    if cell.state == WALL then return { level = 0, rise = 0 } end
    local pull = params.speed ^ 2 * (cell:sum("level") - 4 * cell.level)
    if cell.x == BEACH then
      local frequency = 2 * math.pi * params.speed / params.wavelength
      pull = pull + frequency * params.speed * math.sin(frequency * cell.generation)
    end
    local rise = (cell.rise + pull) * (1 - damping(cell))
    return { level = cell.level + rise, rise = rise }
  end,

  seed = function(grid)
    grid:map(function(cell, params)
      local from_slit = math.abs(math.abs(cell.y - (cell.height - 1) / 2) - params.spacing / 2)
      return cell.x // 2 == cell.width // 8 and from_slit > 5
    end)
  end,
}
