-- The move network: one small MLP scores each of the 17 moves, beside a summary of the whole scene.
local scores_of
do
  local MOVES, HORIZONS = #GAME.move_keys, #GAME.horizon_samples
  local HALF_X, HALF_Y = GAME.half_width, GAME.height / 2

  local function blocked(velocity, place, room)
    return velocity * place > 0 and abs(velocity) * (1 - min(room, 1)) or 0
  end

  -- What each move knows of itself, and how near the walls are.
  local function own_inputs(seen)
    local player, keys, by_move = seen.player, seen.keys, {}
    local x, y = player.x + keys[1] * NETWORK.keys_scale / HALF_X, player.y + keys[2] * NETWORK.keys_scale / HALF_Y
    local room_x = max(GAME.max_x - abs(x) * HALF_X, 0) / NETWORK.wall_range
    local room_y = max(GAME.max_y - HALF_Y - abs(y) * HALF_Y, 0) / NETWORK.wall_range
    for move, word in ipairs(GAME.move_keys) do
      local across, down, slow = HEADING_X[word], HEADING_Y[word], flag(has(word, SLOW))
      local speed = 2 * (slow == 1 and player.speed_slow or player.speed_fast)
      local vx, vy = across * speed, down * speed
      local goes_on = max(1 - 2 * (abs(across - keys[5]) + abs(down - keys[6]) + abs(slow - keys[7])), 0)
      by_move[move] = {
        vx * x, vy * y, blocked(vx, x, room_x) + blocked(vy, y, room_y), vy, goes_on,
        flag(word == 0), slow, flag(across * down ~= 0),
      }
    end
    return by_move, { 1 / (1 + room_x), 1 / (1 + room_y) }
  end

  local function encode(frames)
    local by_move, context = own_inputs(frames[#frames])
    for move, inputs in ipairs(by_move) do
      local hits = {}
      for _, seen in ipairs(frames) do
        for i = (move - 1) * HORIZONS + 1, move * HORIZONS do
          inputs[#inputs + 1], hits[#hits + 1] = 2 * seen.clearance[i], 2 * floor(seen.clearance[i])
        end
      end
      append(inputs, hits)
    end
    for _, seen in ipairs(frames) do
      for i = 1, #GAME.fields.player do context[#context + 1] = seen[i] end
      for i = #GAME.fields.player + MOVES * HORIZONS + 1, #seen do context[#context + 1] = seen[i] end
      append(context, seen.keys)
    end
    return by_move, context
  end

  local function weighted_sum(rows, weights)
    local sums = {}
    for j = 1, #rows[1] do
      local sum = 0
      for i = 1, MOVES do sum = sum + rows[i][j] * (weights and weights[i] or 1 / MOVES) end
      sums[j] = sum
    end
    return sums
  end

  function scores_of(frames)
    local by_move, context = encode(frames)
    local first = {}
    for move = 1, MOVES do first[move] = relu(add_layer({}, "first", by_move[move])) end
    local summary = relu(add_layer({}, "summary", append(weighted_sum(first), context)))
    local back, scores = add_layer({}, "back", summary), add_layer({}, "head", through_body(summary))
    table.remove(scores, 1)  -- the value
    for move = 1, MOVES do
      local second = add_layer(append({}, back), "second", first[move])
      relu(add_layer(second, "beside", weighted_sum(first, NETWORK.neighbours[move])))
      local score = add_layer(add_layer({}, "score", second), "shortcut", by_move[move])[1]
      scores[move] = NETWORK.score_gain * score + NETWORK.head_gain * scores[move]
    end
    return scores
  end
end
