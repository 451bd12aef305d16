#!/usr/bin/env bash
# The commands that made the shipped policies, in about 100 minutes. Each is runs/NAME/best.safetensors.
# A budget in minutes depends on the machine, so it gives a similar policy, not the same one.
set -euo pipefail
train() { "$(dirname "$0")/run.sh" train --out "runs/$1" "${@:2}"; }

train ten-0 --env barrage --minutes 10 --seed 0
train ppo-barrage --env barrage --difficulty hard --minutes 15 --start-from runs/ten-0 \
    --param learning_rate=0.0007 --param batch_size=4096 --param ent_coef=0.002 \
    --param 'baselines=[]' --param validations=3 --param validation_episodes=512
train ppo-barrage-entities --env barrage --set obs_type=entities --frames 20000000
train ppo-barrage-pixels --env barrage --set obs_type=centred_pixels --frames 20000000

# Few and small steps, so that the dodging which Barrage taught is kept.
gently=(--start-from runs/ten-0 --param learning_rate=0.0003 --param 'baselines=[]')
train ppo-survival-v1 --env survival --steps 5000000 "${gently[@]}" \
    --set 'start_frame=[0,14000]' --param validations=4
train ppo-versus-v1 --env versus --steps 4000000 "${gently[@]}" \
    --self-play --opponent tactician --set 'rules={start_rank=20,start_card_level=16}' --set max_frames=8000 \
    --param validations=1 --param validation_episodes=1

train ppo-survival --env survival --seed 2 --set reward.kill=0.003
train ppo-versus --env versus --self-play --minutes 15 --set reward.kill=0.003
train ppo-pursuit --env pursuit
