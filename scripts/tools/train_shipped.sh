#!/usr/bin/env bash
# The commands behind docs/policies.md, which take about three hours on one core.
# Each policy is runs/NAME/best.safetensors. Another machine gives a similar policy, not the same one.
set -euo pipefail

# train NAME [FLAG...] [-- PARAMETER=VALUE...]
train() {
    local flags=(--out "runs/$1")
    shift
    while (($#)) && [[ $1 != -- ]]; do flags+=("$1") && shift; done
    for parameter in "${@:2}"; do flags+=(--param "$parameter"); done
    "$(dirname "$0")/../run.sh" train "${flags[@]}"
}
keep_last=(validations=1 validation_episodes=1 'baselines=[]')

# The learning curves: the default settings on each track.
for seed in 0 1 2; do
    for track in features entities centred_pixels; do
        train "$track-$seed" --env barrage --frames 20000000 --set obs_type="$track" --seed "$seed"
    done
done

egocentric=(network=egocentric reflex=0.5 caution=0.015 n_envs=512 gamma=0.985 gae_lambda=0.85)
shaped=(--env barrage --set 'reward={alive=0,hit=-2}')
train ten-0 "${shaped[@]}" --minutes 10 -- "${egocentric[@]}" learning_rate=0.002 batch_size=2048
train ppo-barrage "${shaped[@]}" --difficulty hard --minutes 15 --start-from runs/ten-0 \
    -- "${egocentric[@]}" learning_rate=0.0007 batch_size=4096 validations=3 validation_episodes=512

# A long frame skip learns the long look-aheads soon, and skip 1 then learns to use narrow gaps.
train entities-first --env barrage --frames 20000000 --set obs_type=entities --set frame_skip=4 \
    -- "${keep_last[@]}" gamma=0.95 ent_coef=0.01
train entities-middle --env barrage --frames 10000000 --start-from runs/entities-first --set frame_skip=1 \
    -- "${keep_last[@]}" n_envs=1024 batch_size=2048 learning_rate=0.002 ent_coef=0.01 gamma=0.985 gae_lambda=0.92
train ppo-barrage-entities --env barrage --frames 20000000 --start-from runs/entities-middle \
    -- "${keep_last[@]}" n_envs=1024 batch_size=4096 learning_rate=0.0012 ent_coef=0.008 gamma=0.99 gae_lambda=0.95

train ppo-barrage-pixels "${shaped[@]}" --frames 20000000 --set obs_type=centred_pixels --set frame_skip=3 \
    -- network=egocentric n_envs=256 learning_rate=0.002 gae_lambda=0.75 ent_coef=0.003

train ppo-barrage-human --env barrage --frames 30000000 --difficulty hard \
    --set action_delay=6 --set action_hold=4 --set frame_skip=2 -- gamma=0.975 ent_coef=0.015 batch_size=2048

# Only late in Survival is the player trapped often enough to learn when to bomb.
train ppo-survival --env survival --steps 2000000 --start-from runs/features-0 --imitate planner \
    --set frame_skip=1 --set 'start_frame=[9000,15000]' --set 'rules={start_gauge=300}' \
    -- "${keep_last[@]}" imitate_moves=false imitation_share=1 n_envs=128

# Few and small steps, since longer self-play unlearns the bombs.
train ppo-versus --env versus --steps 500000 --start-from runs/ppo-survival --opponent self --difficulty lunatic \
    --set action_delay=1 --set 'rules={start_rank=20,start_card_level=16,start_gauge=300}' \
    -- "${keep_last[@]}" learning_rate=0.0001 vf_coef=0.02 caution=0.02 centring=0 thrift=0 gae_lambda=0.9 \
    n_steps=64 batch_size=4096

train ppo-pursuit --env pursuit
