-- The HPP lattice gas. Particles fly along the diagonals, and two that meet head on leave at right
-- angles. A dense box of them sends a wave through the thinner gas. Press B to unmix it again.
local PARTICLE, WALL = 1, 2

---@type Plugin
return {
  name = "Lattice gas",
  update = "blocks",
  states = 3,
  colors = { "#0b132b", "#6fffe9", "#ee6c4d" },
  params = { density = { 0.15, min = 0, max = 1 } }, -- outside the box, from the next restart

  rule = function(block)
    local nw, ne, sw, se = block.nw, block.ne, block.sw, block.se
    -- A particle that stays where it is leaves the way it came.
    if math.max(nw, ne, sw, se) == WALL then return nw, ne, sw, se end
    if nw == se and ne == sw then return ne, nw, se, sw end
    return se, sw, ne, nw
  end,

  seed = function(grid)
    grid:map(function(cell, params)
      local x, y = cell.x / cell.width, cell.y / cell.height
      if cell.x == cell.width * 2 // 3 and math.abs(y - 0.5) > 0.08 then return WALL end
      local is_in_the_box = math.max(math.abs(x - 0.35), math.abs(y - 0.5)) < 0.15
      return (is_in_the_box or cell:chance(params.density)) and PARTICLE or 0
    end)
  end,
}
