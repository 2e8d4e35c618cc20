-- Bert Chan's Lenia: Life with a smooth neighbourhood, smooth states and small steps of time. A cell
-- grows when the ring around it holds about `mu`, and otherwise fades.
local R = 13

local function bell(x, middle, width) return math.exp(-((x - middle) / width) ^ 2 / 2) end

local function ring(dx, dy)
  local r = math.sqrt(dx * dx + dy * dy) / R
  return r < 1 and (4 * r * (1 - r)) ^ 4 or 0
end

---@type Plugin
return {
  name = "Lenia",
  fields = { a = 0 },
  colormap = "turbo",
  kernels = { ring = { range = R, weight = ring, normalize = true } },
  params = {
    mu = { 0.15, min = 0.1, max = 0.3 },
    sigma = { 0.016, min = 0.01, max = 0.05 }, -- how far from `mu` a cell still grows
    dt = { 0.1, min = 0.01, max = 0.5 },
    -- The egg that the creature grows from. `rulelab sweep lenia --vary` on these finds others.
    size = { 8.5, min = 3, max = 10 },
    width = { 2.5, min = 1, max = 5 },
    mass = { 0.6, min = 0.1, max = 1 },
    lean = { 0.4, min = 0, max = 1 },
  },

  rule = function(cell, params)
    local growth = 2 * bell(cell:convolve("ring", "a"), params.mu, params.sigma) - 1
    return { a = math.max(0, math.min(1, cell.a + params.dt * growth)) }
  end,

  -- A ring that is heavier on one side.
  seed = function(grid)
    grid:map(function(cell, params)
      local x, y = cell.x - cell.width // 2, cell.y - cell.height // 2
      local r = math.sqrt(x * x + y * y)
      local side = 1 + params.lean * (0.8 * x + 0.6 * y) / math.max(r, 1)
      return { a = r < 2 * R and params.mass * side * bell(r, params.size, params.width) or 0 }
    end)
  end,
}
