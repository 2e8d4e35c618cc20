-- Margolus's Critters. Gliders crawl out of any disorder, yet nothing is ever forgotten: press B, and
-- it runs back to its start. Every generation inverts the board, so the config shows every other one.

---@type Plugin
return {
  name = "Critters",
  update = "blocks",

  rule = function(block)
    local nw, ne, sw, se = block.nw, block.ne, block.sw, block.se
    local alive = nw + ne + sw + se
    if alive == 2 then return nw, ne, sw, se end
    if alive == 3 then return 1 - se, 1 - sw, 1 - ne, 1 - nw end
    return 1 - nw, 1 - ne, 1 - sw, 1 - se
  end,

  seed = function(grid)
    grid:randomize(0.5, grid.width * 3 // 8, grid.height * 3 // 8, grid.width // 4, grid.height // 4)
  end,
}
