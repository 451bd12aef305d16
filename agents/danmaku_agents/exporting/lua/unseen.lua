-- What the policy reads and the host does not tell, worked out from what changes by danmaku-env's rules.
-- There is one of these records for each side.
local function start_round(unseen, rules)
  unseen.frame, unseen.damage, unseen.safe = 0, rules.least_damage, rules.start_safe_frames or 0
  unseen.knockback, unseen.ring, unseen.held, unseen.zone = 0, 0, 0, 0
end

local function new_unseen(player, rules)
  local unseen = { full_life = player.life, rank = rules.start_rank, rounds = round }
  start_round(unseen, rules)
  return unseen
end

local function note_attack(unseen, before, player, rules)
  local bombed = before.gauge >= 200 and player.currentChargeMax < 100
  local level = floor((bombed and before.gauge or player.currentCharge == 0 and before.charge or 0) / 100)
  if level > 1 then unseen.ring = rules["c" .. min(level, 4) .. "_ring_frames"] end
  if level > 0 then unseen.safe = max(unseen.safe, unseen.ring, rules.charge_safe_frames) end
end

local function note_hit(unseen, rules)
  unseen.damage = max(unseen.damage - (unseen.damage > rules.heavy_damage and 2 or 1), rules.least_damage)
  unseen.knockback, unseen.ring = rules.knockback_frames, rules.hit_ring_frames
  unseen.safe = rules.knockback_frames + rules.hit_safe_frames
end

-- After a frame in which `word` was in effect.
local function advance_unseen(unseen, player, word, rules)
  local before = unseen.before
  if unseen.knockback > 0 then word = 0 end
  unseen.frame, unseen.held = unseen.frame + 1, has(word, SHOT) and unseen.held + 1 or 0
  if rules.barrage_ranks then
    unseen.safe, unseen.held = max(unseen.safe - 1, 0), 0
    return
  end
  unseen.zone = has(word, SLOW) and unseen.zone + rules.zone_growth or 0
  if unseen.frame % rules.rank_frames == 0 then unseen.rank = min(unseen.rank + 1, rules.top_rank) end
  if unseen.frame % rules.damage_frames == 0 then unseen.damage = min(unseen.damage + 1, rules.most_damage) end
  note_attack(unseen, before, player, rules)
  for _, clock in ipairs({ "safe", "knockback", "ring" }) do unseen[clock] = max(unseen[clock] - 1, 0) end
  if player.life < before.life then note_hit(unseen, rules) end
  if round ~= unseen.rounds then
    unseen.rounds, unseen.rank = round, max(unseen.rank - rules.round_rank_drop, rules.start_rank)
    start_round(unseen, rules)
  end
end

local function remember(unseen, player)
  unseen.before = {
    x = player.x, y = player.y, life = player.life, gauge = player.currentChargeMax, charge = player.currentCharge,
  }
end
