#!/usr/bin/env bash
# Makes the calibration figures of README.md, in about 20 minutes of processor time.
# Arguments go to every `danmaku bench`, for example: --jobs 1, or --set rules.boss_frames=900.
set -euo pipefail
cd "$(dirname "$0")/../.."
extra=("$@")
bench() { scripts/run.sh bench --episodes 200 --details "$@" ${extra[@]+"${extra[@]}"}; }
control=scripts.tools.control_agents

bench dodger idle random $control:{top,bottom}_{left,right}
for difficulty in easy hard lunatic; do
    bench dodger --difficulty $difficulty
done
bench --env versus attacker --difficulty lunatic
bench --env versus attacker --opponent attacker
bench --env versus attacker {,$control:masked_}{tactician,planner}
bench --env versus planner --opponent attacker
for agent in tactician planner; do
    bench --env versus $agent --opponent $control:masked_$agent
done
