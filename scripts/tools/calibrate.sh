#!/usr/bin/env bash
# Makes the calibration figures of README.md, in about 30 minutes of processor time.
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
bench --env versus attacker {,$control:masked:agent=}{tactician,planner}
bench --env versus planner --opponent attacker
for agent in tactician planner; do
    bench --env versus $agent --opponent $control:masked:agent=$agent
done

blitz() { bench --env blitz --set max_frames=7200 "$@"; }
for opponent in planner tactician $control:{masked:shot=true,tapping}:agent=planner; do
    blitz planner --opponent $opponent
done
blitz tactician --opponent reflex
blitz reflex --opponent attacker
blitz --opponent tactician $control:firing_c1:agent={dodger,reflex} $control:reflex_at:{x=136:y=432,x=-136:y=16,x=0:y=16}
