-- Nowak and May's spatial prisoner's dilemma. Everyone plays their neighbours and themselves, and
-- then copies whoever near them earned most. One defector sets off a kaleidoscope.
local DEFECT, COOPERATE = 0, 1

local function play(cell, params)
  local friends = cell:count(COOPERATE) + cell.state
  return { payoff = cell.state == DEFECT and friends * params.temptation or friends }
end

local function imitate(cell)
  local best, move = cell.payoff, cell.state
  for dx, dy in cell:neighbors() do
    if cell:at(dx, dy, "payoff") > best then
      best, move = cell:at(dx, dy, "payoff"), cell:at(dx, dy)
    end
  end
  return { state = move, before = cell.state }
end

---@type Plugin
return {
  name = "Prisoner's dilemma",
  states = 2,
  fields = { payoff = { 0, max = 16 }, before = { COOPERATE, type = "int" } },
  params = { temptation = { 1.85, min = 1, max = 2.2 } }, -- what a defector gains from a cooperator
  rule = { play, imitate },

  -- Cooperators are blue and defectors red. Those who have just changed are green and yellow.
  color = function(cell)
    if cell.state == cell.before then return 0.85 - 0.75 * cell.state, 0.2, 0.15 + 0.55 * cell.state end
    return 1 - 0.8 * cell.state, 0.85, 0.3
  end,

  seed = function(grid)
    grid:fill(0, 0, grid.width, grid.height, COOPERATE)
    grid:set(grid.width // 2, grid.height // 2, DEFECT)
  end,

  on_generation = function(grid) grid:record("cooperating", grid:mean()) end,
}
