-- The generic network: an MLP, and beside it a scorer that the moves share.
local function scores_of(frames)
  local inputs, seen = {}, frames[#frames]
  for _, frame in ipairs(frames) do append(inputs, frame) end
  if not WEIGHTS["scorer.out"] then return add_layer({}, "head", through_body(inputs)) end

  local horizons, by_move = #GAME.horizon_samples, {}
  local least, trapped = {}, {}  -- over the moves, up to each horizon
  local scores = {}
  for move = 1, #GAME.move_keys do
    local own, sum, hits = {}, 0, 0
    scores[move] = 0
    for horizon = 1, horizons do
      own[horizon] = seen.clearance[(move - 1) * horizons + horizon]
      local hit = flag(own[horizon] >= 1) * (1 - seen.player.safe)
      sum, hits = sum + own[horizon], hits + hit
      least[horizon], trapped[horizon] = min(least[horizon] or sum, sum), min(trapped[horizon] or 1, hits)
      scores[move] = scores[move] + NETWORK.reflex_gain * hit * WEIGHTS["reflex.moves"][horizon]
    end
    by_move[move] = own
  end
  local context = through_body(append(inputs, least))
  local shared = add_layer({}, "scorer.context", context)
  for move, own in ipairs(by_move) do
    for i, value in ipairs(relu(add_layer(append({}, shared), "scorer.own", own))) do
      scores[move] = scores[move] + value * WEIGHTS["scorer.out"][i]
    end
  end
  local has_gauge, held, charge = unpack(WEIGHTS["habit.columns"])
  local stage = 1
  for _, edge in ipairs(WEIGHTS["habit.edges"]) do stage = stage + flag(edge < seen[charge + 1]) end
  local habit = WEIGHTS["habit.scores"][1 + flag(seen[has_gauge + 1] > 0)][1 + flag(seen[held + 1] > 0) * stage]
  for option, score in ipairs(habit) do
    for horizon = 1, horizons do
      score = score + NETWORK.reflex_gain * trapped[horizon] * WEIGHTS["reflex.fire"][horizon][option]
    end
    scores[#scores + 1] = score
  end
  return add_layer(scores, "head", context)
end
