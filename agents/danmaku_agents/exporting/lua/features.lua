-- The `features` observation, as the flat list that the env gives.
local observe
do
  local WIDTH, HEIGHT = GAME.half_width, GAME.height
  local SCALE = { speed = 8, bullets = 360, safe_frames = 128, rank = 22, combo = 128, spell_points = 5e5, level = 16 }
  local own, other, speeds

  local function speeds_of(side)
    local player, factor = side.player, 1
    own.fast, own.slow = max(own.fast or 0, player.speedFast), max(own.slow or 0, player.speedSlow)
    for _, attack in ipairs(side.exAttacks) do
      local body = attack.type == ExAttackType.Medicine and attack.hitBody
      if body and (body.x - player.x) ^ 2 + (body.y - player.y) ^ 2 <= body.radius ^ 2 then factor = GAME.mist end
    end
    return { fast = own.fast * factor, slow = own.slow * factor }
  end

  local function bullet_share(side)
    local count, bullets = 0, side.bullets
    for i = 1, #bullets do
      local body = bullets[i].hitBody
      if body and body.type ~= HitType.RotatableRect then count = count + 1 end
    end
    return unit(count / SCALE.bullets)
  end

  local function shared_features(side, unseen)
    local player = side.player
    return {
      x = player.x / WIDTH, y = player.y / (HEIGHT / 2) - 1, life = player.life / own.full_life,
      gauge = player.currentChargeMax / 400, charge = player.currentCharge / 400,
      safe = flag(unseen.safe > 0), bullets = bullet_share(side),
    }
  end

  local function player_features(side, word, rules)
    local player, out = side.player, shared_features(side, own)
    out.heading_x, out.heading_y = HEADING_X[word], HEADING_Y[word]
    out.shot_held, out.bomb_held = flag(has(word, SHOT)), flag(has(word, BOMB))
    out.next_damage, out.can_bomb = unit(own.damage / own.full_life), flag(player.currentChargeMax >= 200)
    out.hold, out.safe_frames = unit(own.held / rules.charge_delay_frames), unit(own.safe / SCALE.safe_frames)
    out.knocked_back, out.ring = flag(own.knockback > 0), flag(own.ring > 0)
    out.zone = unit(own.zone / (GAME.zone_radii[player.character + 1] or GAME.zone_radii[1]))
    out.speed_fast, out.speed_slow = speeds.fast / SCALE.speed, speeds.slow / SCALE.speed
    out.charge_speed, out.combo = player.chargeSpeed / SCALE.speed, unit(player.combo / SCALE.combo)
    out.spell_points, out.rank = unit(player.spellPoint / SCALE.spell_points), own.rank / SCALE.rank
    if rules.barrage_ranks then
      local first, last = unpack(rules.barrage_ranks)
      out.rank = floor((first + (last - first) * min(own.frame / rules.barrage_frames, 1)) * SCALE.rank) / SCALE.rank
    end
    out.incoming = rules.usual_incoming
    return out
  end

  local function opponent_features(side, rules)
    -- A game for one has a second side too, but a policy that trained in one has never seen it.
    local out = {}
    if POLICY.is_duel and rules.is_duel then
      out = shared_features(side, other)
      for _, enemy in ipairs(side.enemies) do
        if enemy.isBoss then out.boss = 1 end
      end
    end
    out.card_level = side.player.cardAttackLevel / SCALE.level
    return out
  end

  local function nearest(objects, player, count)
    local found = {}
    for _, object in ipairs(objects) do
      if object.enabled and not object.isPseudoEnemy then
        local dx, dy = object.x - player.x, object.y - player.y
        local at, distance = #found + 1, dx * dx + dy * dy
        while at > 1 and found[at - 1].distance > distance do at = at - 1 end
        if at <= count then
          table.insert(found, at, {
            distance = distance, present = 1, dx = unit(dx / WIDTH), dy = unit(dy / HEIGHT),
            vx = unit(object.vx / SCALE.speed), vy = unit(object.vy / SCALE.speed),
            spirit = flag(object.isSpirit), large = flag(object.isBoss or object.isLily),
          })
          found[count + 1] = nil
        end
      end
    end
    return found
  end

  local function follow(side, other_side, rules)
    if own then
      if own.knockback == 0 then keyboard.learn(own.before, side.player, speeds) end
      advance_unseen(own, side.player, keyboard.sent(keyboard.delay), rules)
      advance_unseen(other, other_side.player, 0, rules)
    else
      own, other = new_unseen(side.player, rules), new_unseen(other_side.player, rules)
    end
    remember(own, side.player)
    remember(other, other_side.player)
    speeds = speeds_of(side)
  end

  -- Call it on every frame, since it keeps count. It gives nothing while play is frozen.
  function observe()
    if is_frozen(own and own.ring + other.ring > 0) then return end
    local side, other_side = game_sides[player_side], game_sides[3 - player_side]
    local by_difficulty = GAME.rules[danmaku_game] or GAME.rules.versus  -- the original names no game
    local player, rules = side.player, by_difficulty[min(difficulty + 1, #by_difficulty)]
    follow(side, other_side, rules)
    local x, y, delay = player.x, player.y, keyboard.delay
    for ahead = 1, delay do
      if own.knockback < ahead then x, y = moved(x, y, keyboard.sent(delay - ahead), speeds, 1) end
    end
    local seen, enemies = {}, nearest(side.enemies, player, GAME.enemies)
    local function put(values, names)
      for _, name in ipairs(names) do seen[#seen + 1] = values and values[name] or 0 end
    end
    put(player_features(side, keyboard.sent(delay), rules), GAME.fields.player)
    append(seen, clearances(side, x, y, delay, speeds))
    for place = 1, GAME.enemies do put(enemies[place], GAME.fields.enemy) end
    put(nearest(side.items, player, 1)[1], GAME.fields.pickup)
    put(opponent_features(other_side, rules), GAME.fields.opponent)
    if POLICY.reads_keys then
      append(seen, { unit((x - player.x) / WIDTH), unit((y - player.y) / WIDTH) })
      append(seen, { keyboard.guess.hold_left / keyboard.guess.hold, delay / GAME.max_delay })
      for age = 0, POLICY.action_delay do
        local word = keyboard.sent(min(age, delay))
        append(seen, { HEADING_X[word], HEADING_Y[word] })
        append(seen, { flag(has(word, SLOW)), flag(has(word, SHOT)), flag(has(word, BOMB)) })
      end
    end
    return seen
  end
end
