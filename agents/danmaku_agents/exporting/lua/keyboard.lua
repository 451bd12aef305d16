-- Which keys are in effect, and which on their way. No host says how late it applies keys or how long it
-- holds a move, so the script tries each delay and hold against the player's actual movement.
local keyboard = { delay = POLICY.action_delay }
do
  local LARGEST_MISS = 4  -- px that one frame can count against a guess
  local frame, guesses = 0, {}
  for _, hold in ipairs(POLICY.holds) do
    local guess = { hold = hold, hold_left = 0, sent = {}, misses = {} }
    for delay = 0, GAME.max_delay do guess.misses[delay] = 0 end
    guesses[#guesses + 1] = guess
  end
  keyboard.guess = guesses[1]

  -- The word that was sent this many frames before the last one, as the hold let it through.
  function keyboard.sent(age) return keyboard.guess.sent[frame - age] or 0 end

  function keyboard.note(wanted)
    frame = frame + 1
    for _, guess in ipairs(guesses) do
      local word, last = wanted, guess.sent[frame - 1] or 0
      if MOVE_OF[word] ~= MOVE_OF[last] then
        if guess.hold_left > 0 then word = word % SLOW + last - last % SLOW else guess.hold_left = guess.hold end
      end
      guess.hold_left = max(guess.hold_left - 1, 0)
      guess.sent[frame], guess.sent[frame - GAME.max_delay - 1] = word, nil
    end
  end

  -- The player has just gone from `before` to `player`. Among equally good guesses the last one stays.
  function keyboard.learn(before, player, speeds)
    local miss_of = {}
    for _, guess in ipairs(guesses) do
      for delay = 0, GAME.max_delay do
        local word = guess.sent[frame - delay] or 0
        if not miss_of[word] then
          local x, y = moved(before.x, before.y, word, speeds, 1)
          miss_of[word] = min(abs(x - player.x) + abs(y - player.y), LARGEST_MISS)
        end
        guess.misses[delay] = guess.misses[delay] + miss_of[word]
      end
    end
    for _, guess in ipairs(guesses) do
      for delay = 0, GAME.max_delay do
        if guess.misses[delay] < keyboard.guess.misses[keyboard.delay] - 0.5 then
          keyboard.guess, keyboard.delay = guess, delay
        end
      end
    end
  end
end
