-- Charges to C2 when the gauge can pay for it, and taps for normal shots in between.
local SHOT = 0x01
local C2 = 200

local tap = coroutine.wrap(function()
  while true do
    coroutine.yield(SHOT)
    coroutine.yield(0)
  end
end)

return function(player)
  if player.currentChargeMax > C2 and player.currentCharge < C2 then return SHOT end
  return tap()
end
