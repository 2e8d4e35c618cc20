-- Stephan Rafler's SmoothLife. A disc plays the part of the cell, and the ring around it that of the
-- neighbours. Birth and survival are ranges of how full the ring is, with soft ends.
local OUTER = 12
local INNER = OUTER / 3

-- How much of a cell lies within `radius`.
local function disc(dx, dy, radius)
  return math.max(0, math.min(1, radius + 0.5 - math.sqrt(dx * dx + dy * dy)))
end

local function above(x, threshold, softness) return 1 / (1 + math.exp(4 * (threshold - x) / softness)) end

local function mix(from, to, share) return from + (to - from) * share end

---@type Plugin
return {
  name = "SmoothLife",
  fields = { a = 0 },
  colormap = "cividis",
  kernels = {
    body = { range = OUTER // 3, weight = function(dx, dy) return disc(dx, dy, INNER) end, normalize = true },
    ring = {
      range = OUTER,
      weight = function(dx, dy) return disc(dx, dy, OUTER) - disc(dx, dy, INNER) end,
      normalize = true,
    },
  },
  params = {
    birth_low = { 0.278, min = 0.2, max = 0.35 },
    birth_high = { 0.365, min = 0.3, max = 0.45 },
    survival_low = { 0.267, min = 0.2, max = 0.35 },
    survival_high = { 0.445, min = 0.35, max = 0.6 },
  },

  rule = function(cell, params)
    local alive, around = above(cell:convolve("body", "a"), 0.5, 0.147), cell:convolve("ring", "a")
    local low = mix(params.birth_low, params.survival_low, alive)
    local high = mix(params.birth_high, params.survival_high, alive)
    return { a = above(around, low, 0.028) * (1 - above(around, high, 0.028)) }
  end,

  seed = function(grid)
    local side = math.min(OUTER, grid.width, grid.height)
    for _ = 0, grid.width * grid.height // (3 * side * side) do
      grid:fill(math.random(0, grid.width - side), math.random(0, grid.height - side), side, side, { a = 1 })
    end
  end,
}
