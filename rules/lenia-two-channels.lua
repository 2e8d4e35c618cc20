-- Lenia with two substances. Each grows by the ring around it, as in lenia.lua, and each counts some
-- of the other close by as its own. They crowd each other out, and draw each other along.
local R = 12

local function bell(x, middle, width) return math.exp(-((x - middle) / width) ^ 2 / 2) end

local function ring(radius)
  local function weight(dx, dy)
    local r = math.sqrt(dx * dx + dy * dy) / radius
    return r < 1 and bell(r, 0.5, 0.15) or 0
  end
  return { range = radius, weight = weight, normalize = true }
end

local function grown(cell, own, other, mu, params)
  local felt = cell:convolve("wide", own) + params.coupling * cell:convolve("close", other)
  local growth = 2 * bell(felt, mu, params.tolerance * mu) - 1
  return math.max(0, math.min(1, cell[own] + params.dt * growth))
end

---@type Plugin
return {
  name = "Lenia, two channels",
  fields = { a = 0, b = 0 },
  kernels = { wide = ring(R), close = ring(R // 2) },
  color = function(cell) return cell.a, 0.45 * cell.a + 0.7 * cell.b, cell.b end,
  params = {
    mu_a = { 0.2, min = 0.1, max = 0.4 },
    mu_b = { 0.28, min = 0.1, max = 0.4 },
    tolerance = { 0.14, min = 0.05, max = 0.3 }, -- as a share of mu
    coupling = { 0.15, min = -0.5, max = 0.5 },
    dt = { 0.15, min = 0.01, max = 0.5 },
  },

  rule = function(cell, params)
    return {
      a = grown(cell, "a", "b", params.mu_a, params),
      b = grown(cell, "b", "a", params.mu_b, params),
    }
  end,

  seed = function(grid)
    local side = math.min(R, grid.width, grid.height)
    for _ = 0, grid.width * grid.height // 300 do
      local x, y = math.random(0, grid.width - side), math.random(0, grid.height - side)
      grid:fill(x, y, side, side, { [math.random(2) == 1 and "a" or "b"] = math.random() })
    end
  end,
}
