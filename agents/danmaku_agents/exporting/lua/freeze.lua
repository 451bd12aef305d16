-- In the original a C2, C3 or C4 freezes play for a while, and the host may go on calling main().
local is_frozen
do
  local FREEZE_FRAMES = 31
  local last_places, was_in_motion, frames_frozen = nil, false, 0

  -- A number that changes when anything moves or charges, and whether any object says that it is moving.
  local function survey()
    local places, in_motion = 0, false
    for _, side in ipairs(game_sides) do
      local player = side.player
      places = places * 1.1 + player.x + player.y * math.pi + player.life + player.currentCharge - player.currentChargeMax / 3
      for _, group in ipairs({ side.bullets, side.enemies, side.exAttacks, side.items }) do
        for i = 1, #group do
          local object = group[i]
          places = places + sqrt(i) * (object.x + object.y * math.pi + 1)
          in_motion = in_motion or object.enabled and (object.vx ~= 0 or object.vy ~= 0)
        end
      end
    end
    return places, in_motion
  end

  -- A field on which nothing has a speed looks the same in play, unless a ring has just opened.
  function is_frozen(has_ring)
    local places, in_motion = survey()
    local after_attack = has_ring and not danmaku_game and frames_frozen < FREEZE_FRAMES
    local frozen = places == last_places and (in_motion and was_in_motion or after_attack)
    last_places, was_in_motion, frames_frozen = places, in_motion, has_ring and frames_frozen + flag(frozen) or 0
    return frozen
  end
end
