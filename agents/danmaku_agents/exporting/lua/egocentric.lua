-- The egocentric network: an MLP over numbers that are laid out by direction around the player.
-- It mirrors policies/inputs.py.
local scores_of
do
  local WIDTH, HEIGHT = GAME.half_width, GAME.height
  local WALL_RANGE, START_RANGE, AIM_RANGE, START_Y, SPEED_SCALE, SHOT_SPEED = 48, 32, 16, 384, 8, 16
  local CHARGE_EDGES = { 0.001, 0.249, 0.499, 0.749, 0.999 }
  local SPARE_GAUGE = POLICY.is_duel and { 0.9875, 0.525 } or { 0.75, 0.75 }  -- without a boss, and with one

  local function add_vector(inputs, x, y)
    for move = 2, 9 do
      local word = GAME.move_keys[move]
      inputs[#inputs + 1] = HEADING_X[word] * x + HEADING_Y[word] * y
    end
  end

  local function add_clearances(inputs, seen)
    local moves, horizons, hittable = #GAME.move_keys, #GAME.horizon_samples, 1 - seen.player.safe
    local hits, best, mean, trapped, worst = {}, {}, {}, {}, 0
    for i, value in ipairs(seen.clearance) do
      local horizon, rounded = (i - 1) % horizons + 1, floor(value * 1024 + 0.5) / 1024
      worst = max(horizon > 1 and worst or 0, rounded)
      inputs[#inputs + 1], hits[i] = rounded, flag(worst >= 1) * hittable
      best[horizon], mean[horizon] = min(best[horizon] or 1, worst), (mean[horizon] or 0) + worst / moves
      trapped[horizon] = flag(best[horizon] >= 1) * hittable
    end
    append(append(append(append(inputs, hits), best), mean), trapped)
  end

  local function add_place(inputs, own)
    local x, y, range = own.x * WIDTH, (own.y + 1) * HEIGHT / 2, WALL_RANGE
    local from_start = sqrt(x * x + (y - START_Y) ^ 2) + START_RANGE
    add_vector(inputs, -x / from_start, (START_Y - y) / from_start)
    add_vector(inputs, 0, 0.5)
    add_vector(inputs, (x - clamp(x, range - GAME.max_x, GAME.max_x - range)) / range,
      (y - clamp(y, GAME.min_y + range, GAME.max_y - range)) / range)
    add_vector(inputs, own.heading_x, own.heading_y)
    append(inputs, { own.x, abs(own.x), (y - START_Y) / (HEIGHT / 2) })
  end

  local function add_weapons(inputs, seen)
    local own, stages, stage = seen.player, #CHARGE_EDGES + 2, 1
    for _, edge in ipairs(CHARGE_EDGES) do stage = stage + flag(edge < own.charge) end
    local can_spare = own.gauge >= SPARE_GAUGE[1 + seen.opponent.boss] or own.charge * own.can_bomb > 0
    stage = own.shot_held * stage + stages * flag(can_spare)
    for each = 0, 2 * stages - 1 do inputs[#inputs + 1] = flag(each == stage) end
    for i = 5, #GAME.fields.player do inputs[#inputs + 1] = seen[i] end  -- all but the place and the heading
  end

  local function add_targets(inputs, seen)
    local aims, spirits = {}, 0
    for _, enemy in ipairs(seen.enemies) do
      local kind = enemy.large == 1 and "large" or enemy.spirit == 0 and "fairy"
      local lead = enemy.dx * WIDTH - enemy.vx * enemy.dy * HEIGHT * SPEED_SCALE / SHOT_SPEED
      if kind and enemy.dy < 0 then aims[kind] = aims[kind] or lead / (abs(lead) + AIM_RANGE) end
      spirits = spirits + enemy.spirit
    end
    for _, kind in ipairs({ "fairy", "large" }) do
      add_vector(inputs, aims[kind] or 0, 0)
      append(inputs, { flag(aims[kind]), abs(aims[kind] or 0) })
    end
    local x, y = seen.pickup.dx * WIDTH, seen.pickup.dy * HEIGHT
    local distance = sqrt(x * x + y * y) + START_RANGE
    add_vector(inputs, x / distance, y / distance)
    append(inputs, { seen.pickup.present, spirits / GAME.enemies, #seen.enemies / GAME.enemies })
  end

  function scores_of(frames)
    local inputs = {}
    for i = #frames, 1, -1 do
      local seen = frames[i]
      add_clearances(inputs, seen)
      add_place(inputs, seen.player)
      for _, name in ipairs(POLICY.is_duel and GAME.fields.opponent or {}) do
        inputs[#inputs + 1] = seen.opponent[name]
      end
      if POLICY.has_weapons then
        add_weapons(inputs, seen)
        add_targets(inputs, seen)
      end
    end
    return add_layer(add_layer({}, "shortcut", inputs), "head", through_body(inputs))
  end
end
