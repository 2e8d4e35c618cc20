-- Dewdney's Wa-Tor. Fish swim and breed. Sharks eat fish, breed, and starve. Each creature carries
-- its age and its energy with it, and the two populations rise and fall in turn.
local SEA, FISH, SHARK = 0, 1, 2
local SIDES = { { 0, -1 }, { 1, 0 }, { 0, 1 }, { -1, 0 } }
local NOBODY = { state = SEA, age = 0, energy = 0 }

-- A side that holds `state`, looking round from a random one.
local function find(cell, state)
  local first = math.floor(cell:random() * 4)
  for turn = 0, 3 do
    local side = SIDES[(first + turn) % 4 + 1]
    if cell:at(side[1], side[2]) == state then return side end
  end
end

---@type Plugin
return {
  name = "Wa-Tor",
  update = "random",
  states = 3,
  neighborhood = "von_neumann",
  colors = { "#03045e", "#90e0ef", "#ff595e" },
  fields = { age = { 0, type = "int", max = 12 }, energy = { 0, type = "int", max = 6 } },
  params = {
    fish_breed = { 4, min = 1, max = 20 }, -- the age at which a move leaves a child behind
    sharks_breed = { 10, min = 1, max = 30 },
    meal = { 4, min = 1, max = 12 }, -- the turns that a shark lasts on one fish
  },

  rule = function(cell, params)
    local kind = cell.state
    if kind == SEA then return end
    local prey = kind == SHARK and find(cell, FISH)
    local age, energy = cell.age + 1, (prey or kind == FISH) and params.meal or cell.energy - 1
    if energy <= 0 then return NOBODY end
    local side = prey or find(cell, SEA)
    if not side then return { age = age, energy = energy } end
    local breeds = age >= (kind == FISH and params.fish_breed or params.sharks_breed)
    cell:set(side[1], side[2], { state = kind, age = breeds and 0 or age, energy = energy })
    return breeds and { age = 0, energy = energy } or NOBODY
  end,

  seed = function(grid)
    grid:map(function(cell, params)
      local luck = cell:random()
      if luck > 0.3 then return NOBODY end
      return { state = luck < 0.02 and SHARK or FISH, age = cell:random() * 4 // 1, energy = params.meal }
    end)
  end,

  on_generation = function(grid) grid:record { fish = grid:count(FISH), sharks = grid:count(SHARK) } end,
}
