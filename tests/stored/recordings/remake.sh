#!/usr/bin/env bash
# Makes the stored recordings again. They hold the rules still: once a version of the rules is released,
# its recordings stay, and a change of rules needs a new version with recordings of its own.
set -euo pipefail
cd "$(dirname "$0")"
watch() { ../../../.venv/bin/danmaku watch --headless --overwrite "$@"; }

watch attacker --env survival --difficulty lunatic --set patterns=all --set max_frames=4000 --record survival-v0.dmk
watch attacker --env versus --difficulty lunatic --set character=knife --set opponent_character=laser \
    --set rounds_to_win=2 --set max_frames=5000 --record versus-v0.dmk
watch attacker --env blitz --opponent reflex --set character=mist --record blitz-v0.dmk
watch tactician --env pursuit --map skirmish --record pursuit-v0.dmk
watch reflex --env barrage --difficulty hard --set families=all --record barrage-v0.dmk
watch reflex --env barrage --set patterns=../patterns/petals.xml --record barrage-patterns-v0.dmk
