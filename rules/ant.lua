-- Langton's ant turns right on a dark cell and left on a light one, flips it, and steps on. After
-- about 10,000 steps of disorder it builds a highway.
local NO_ANT = 0
local HEADINGS = { { 0, -1 }, { 1, 0 }, { 0, 1 }, { -1, 0 } }

---@type Plugin
return {
  name = "Langton's ant",
  update = "rows",
  states = 2,
  -- `next_step` keeps an ant that moves ahead of the sweep from moving twice in a generation.
  fields = { heading = { NO_ANT, type = "int", max = 4 }, next_step = { 0, type = "int" } },

  color = function(cell)
    if cell.heading ~= NO_ANT then return 1, 0.2, 0.2 end
    return 0.08 + 0.85 * cell.state, 0.08 + 0.82 * cell.state, 0.12 + 0.7 * cell.state
  end,

  rule = function(cell)
    if cell.heading == NO_ANT or cell.next_step > cell.generation then return end
    local heading = (cell.heading - 2 * cell.state) % 4 + 1
    local ahead = HEADINGS[heading]
    cell:set(0, 0, { state = 1 - cell.state, heading = NO_ANT })
    cell:set(ahead[1], ahead[2], { heading = heading, next_step = cell.generation + 1 })
  end,

  seed = function(grid) grid:set(grid.width // 2, grid.height // 2, { state = 0, heading = 1 }) end,
}
