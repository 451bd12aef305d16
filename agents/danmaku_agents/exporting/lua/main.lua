-- From scores to keys. An action's code is a key word, plus 256 times a fire mode.
local TAP, CHARGE, DROP_BOMB, C1 = 1, 2, 3, 4  -- fire modes; those from C1 on last until their release
local frame, frames, word, fire_mode, wanted = 0, {}, 0, 0, 0

local function best_code(scores)
  local code, before = 0, 0
  for _, options in ipairs(POLICY.choices) do
    local best = 1
    for option = 2, #options do
      if scores[before + option] > scores[before + best] then best = option end
    end
    code, before = code + options[best], before + #options
  end
  return code
end

local function decide(seen)
  table.remove(frames, 1)
  while #frames < POLICY.frame_stack do frames[#frames + 1] = seen end
  local inputs = {}
  for _, each in ipairs(frames) do append(inputs, each) end
  local code = best_code(scores_of(inputs))
  local chosen = floor(code / 256)
  word = code % 256
  if fire_mode < C1 or chosen == DROP_BOMB then fire_mode = chosen end
end

-- The keys on their way go on charging. Where that could add a level, the release aims at the level's middle.
local function timed_charge(player)
  local speed, delay = player.chargeSpeed, keyboard.delay
  if speed * (delay + 1) <= 100 then return player.currentCharge end
  for age = 0, delay - 1 do
    if not has(keyboard.sent(age), SHOT) then return 0 end
  end
  return player.currentCharge + max(speed * delay - 50, 0)
end

-- Charging taps for as long as the gauge is short of its level.
local function fire(player, last)
  if fire_mode == DROP_BOMB then return has(last, BOMB) and 0 or BOMB end
  if fire_mode >= CHARGE then
    local goal = fire_mode == CHARGE and 200 or 100 * (fire_mode - C1 + 1)
    local can_pay = player.currentChargeMax >= goal
    if can_pay and timed_charge(player) < goal then return SHOT end
    if fire_mode >= C1 then fire_mode = TAP end
    if can_pay then return 0 end
  end
  return (fire_mode == 0 or has(last, SHOT)) and 0 or SHOT
end

function main()
  local seen = observe()
  if seen then
    if frame % POLICY.frame_skip == 0 then decide(seen) end
    frame, wanted = frame + 1, word + fire(game_sides[player_side].player, keyboard.sent(0))
    keyboard.note(wanted)
  end
  sendKeys(wanted)
end
