-- For each move and horizon, how near a hazard comes if everything keeps going straight.
local clearances
do
  local SAMPLES, MOVES, FADE = GAME.samples, #GAME.move_keys, GAME.fade
  local LAST = SAMPLES[#SAMPLES]
  local lane_x, lane_y, gaps = {}, {}, {}  -- by sample, then move; places are relative to the player

  -- The hazard is a circle, or a box of these halves along the axis (along_x, along_y).
  local function narrow(x, y, vx, vy, radius, half_x, half_y, along_x, along_y, speed)
    local extent = FADE + (radius or along_y == 0 and max(half_x, half_y) or half_x + half_y)
    local far = extent + speed * LAST
    if abs(x) > far + abs(vx) * LAST or abs(y) > far + abs(vy) * LAST then return end
    for sample = 1, #SAMPLES do
      local frame = SAMPLES[sample]
      local at_x, at_y, reach = x + vx * frame, y + vy * frame, extent + speed * frame
      if at_x < reach and at_x > -reach and at_y < reach and at_y > -reach then
        for lane = (sample - 1) * MOVES + 1, sample * MOVES do
          local dx, dy, gap = at_x - lane_x[lane], at_y - lane_y[lane], nil
          if radius then
            gap = sqrt(dx * dx + dy * dy) - radius
          else
            if along_y ~= 0 then dx, dy = dx * along_x + dy * along_y, dy * along_x - dx * along_y end
            dx, dy = (dx < 0 and -dx or dx) - half_x, (dy < 0 and -dy or dy) - half_y
            gap = dx > dy and dx or dy
          end
          if gap < gaps[lane] then gaps[lane] = gap end
        end
      end
    end
  end

  -- The moves begin at x, y, in `lead` frames.
  function clearances(side, x, y, lead, speeds)
    for sample, frame in ipairs(SAMPLES) do
      for move, word in ipairs(GAME.move_keys) do
        local lane, to_x, to_y = (sample - 1) * MOVES + move, moved(x, y, word, speeds, frame)
        lane_x[lane], lane_y[lane], gaps[lane] = to_x - x, to_y - y, FADE
      end
    end
    local square, circle = side.player.hitBodyRect, side.player.hitBodyCircle
    for _, group in ipairs({ side.bullets, side.enemies, side.exAttacks }) do
      for i = 1, #group do
        local object = group[i]
        local body, vx, vy = object.hitBody, object.vx, object.vy
        local is_mist = group == side.exAttacks and object.type == ExAttackType.Medicine
        if body and object.enabled and not (is_mist or object.isPseudoEnemy or object.hittable == false) then
          local dx, dy, along_x, along_y = body.x + vx * lead - x, body.y + vy * lead - y, 1, 0
          if body.type == HitType.RotatableRect then  -- no host says how long a warning lasts, so it counts as a beam
            along_x, along_y = math.cos(body.angle), math.sin(body.angle)
            dx, dy = dx + along_x * body.width / 2, dy + along_y * body.width / 2
          end
          local radius = body.type == HitType.Circle and body.radius + circle.radius
          local half_x = not radius and (body.width + square.width) / 2
          local half_y = not radius and (body.height + square.height) / 2
          narrow(dx, dy, vx, vy, radius, half_x, half_y, along_x, along_y, speeds.fast)
        end
      end
    end
    local values = {}
    for move = 1, MOVES do
      local sample = 0
      for _, count in ipairs(GAME.horizon_samples) do
        local gap = FADE
        for _ = 1, count do gap, sample = min(gap, gaps[sample * MOVES + move]), sample + 1 end
        values[#values + 1] = gap <= 0 and 1 or (FADE - gap) * 0.5 / FADE
      end
    end
    return values
  end
end
