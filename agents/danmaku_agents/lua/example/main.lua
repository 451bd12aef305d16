-- The built-in `attacker` as a script: it dodges, and fires C2 whenever it can.
local dodge = dofile("dodger.lua")
local fire = dofile("charger.lua")

function main()
  local side = game_sides[player_side]
  sendKeys(dodge(side))
  sendKeys(fire(side.player))
end
