-- The interface's constants. Returns what each of our kinds reports as.
local env, settings = ...
local kinds = settings.kinds

local function numbered(names)
  local numbers, count = {}, 0
  for name in strings.gmatch(names, "%S+") do numbers[name], count = count, count + 1 end
  return numbers
end

env.HitType = numbered("Rect Circle RotatableRect")
env.ItemType = numbered("G Bullet Ex Score")
env.ChargeType = numbered("Slow Charge")
env.CharacterType = numbered([[
  Reimu Marisa Sakuya Youmu Reisen Cirno Lyrica Mystia Tewi Yuuka Aya Medicine Komachi Eiki Merlin Lunasa]])
env.ExAttackType = numbered([[
  Reimu Marisa Sakuya Youmu Reisen Cirno Lyrica Merlin Lunasa Mystia_Ex Mystia_Charge2 Mystia_Charge3
  Mystia_Boss1 Mystia_Boss2 Tewi Aya Medicine Yuuka Komachi Eiki]])

local CHARACTERS = {
  ORB = "Reimu", LASER = "Marisa", KNIFE = "Sakuya", ICICLE = "Cirno", GALE = "Aya", MIST = "Medicine",
}
local ITEMS = { GAUGE = "G", VOLLEY = "Bullet", EX = "Ex", POINTS = "Score" }

local function translation(ours, names, theirs)
  local numbers = {}
  for kind, number in pairs(ours) do numbers[number] = assert(theirs[names[kind]]) end
  return numbers
end

return {
  character = translation(kinds.character, CHARACTERS, env.CharacterType),
  ex_attack = translation(kinds.character, CHARACTERS, env.ExAttackType),
  item = translation(kinds.item, ITEMS, env.ItemType),
}
