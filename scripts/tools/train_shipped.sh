#!/usr/bin/env bash
# The commands behind docs/policies.md, which take about three and a half hours on one core.
# Each policy is runs/NAME/latest.safetensors. Another machine gives a similar policy, not the same one.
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

for seed in 0 1 2; do
    train "entities-$seed" --env barrage --frames 20000000 --set obs_type=entities --seed "$seed"
done
train generic --env barrage --frames 20000000 --set obs_type=entities -- network=generic threads=1 n_envs=256 n_steps=32 \
    batch_size=512 sampled_share=0.15 learning_rate=0.004 ent_coef=0.003

train ppo-barrage-entities --env barrage --frames 50000000 --difficulty hard --start-from runs/entities-0/latest.safetensors \
    -- validations=5 'baselines=[]' learning_rate=0.0015 batch_size=2048 n_steps=64 gamma=0.995 gae_lambda=0.95 \
    sampled_share=0.3 n_epochs=1

# The teacher is release 2.0's ppo-barrage. That release's script has the commands for it and for ppo-barrage-pixels,
# whose networks are retired.
teacher=(--env barrage --imitate tests/stored/policies/egocentric-features.safetensors)
train taught "${teacher[@]}" --frames 3000000 --difficulty hard \
    -- "${keep_last[@]}" imitation_share=1 move_width=32 learning_rate=0.004 gamma=0.98 gae_lambda=0.8
train ppo-barrage "${teacher[@]}" --frames 7000000 --start-from runs/taught -- "${keep_last[@]}" imitation_share=1

train ppo-barrage-human --env barrage --frames 30000000 --difficulty hard \
    --set action_delay=6 --set action_hold=4 --set frame_skip=2 -- gamma=0.975 ent_coef=0.015 batch_size=2048 \
    n_epochs=1 learning_rate=0.004 gae_lambda=0.8

train blitz-10 --env blitz
train ppo-blitz --env blitz --minutes 30
train survival-10 --env survival
train survival-30 --env survival --minutes 30
train ppo-survival --env survival --steps 24000000 --start-from runs/ppo-barrage-entities/latest.safetensors \
    -- validations=4 'baselines=[]'

# A narrower network is a faster opponent. Hits are too rare in Versus to improve the attack rule, and the price on kills
# keeps the policy attacking.
train narrow --env blitz --steps 26000000 --imitate runs/ppo-blitz \
    -- move_width=16 imitation_share=0.5 learning_rate=0.002 validations=2 'baselines=[]'
train ppo-versus --env versus --steps 6000000 --start-from runs/narrow/latest.safetensors --set reward.kill=0.03 \
    -- "${keep_last[@]}" learning_rate=0.0007 attack_rate=0

train ppo-pursuit --env pursuit
