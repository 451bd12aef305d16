#!/usr/bin/env bash
# The commands behind docs/policies.md, which take about two hours on one core.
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
train generic --env barrage --frames 5000000 --set obs_type=entities \
    -- network=generic n_envs=256 n_steps=16 batch_size=256 n_epochs=1 learning_rate=0.002 ent_coef=0.003

# A frame skip of 1 lets it use narrower gaps.
train ppo-barrage-entities --env barrage --frames 21000000 --start-from runs/entities-0 --set frame_skip=1 \
    -- validations=6 'baselines=[]' n_envs=1024 batch_size=2048 learning_rate=0.0015 gamma=0.99 gae_lambda=0.93

# The teacher is release 2.0's ppo-barrage. That release's script has the commands for it and for ppo-barrage-pixels,
# whose networks are retired.
teacher=(--env barrage --imitate tests/stored/policies/egocentric-features.safetensors)
train taught "${teacher[@]}" --frames 3000000 --difficulty hard \
    -- "${keep_last[@]}" imitation_share=1 move_width=32 learning_rate=0.004 gamma=0.98 gae_lambda=0.8
train ppo-barrage "${teacher[@]}" --frames 7000000 --start-from runs/taught -- "${keep_last[@]}" imitation_share=1

train ppo-barrage-human --env barrage --frames 30000000 --difficulty hard \
    --set action_delay=6 --set action_hold=4 --set frame_skip=2 -- gamma=0.975 ent_coef=0.015 batch_size=2048 \
    n_epochs=1 learning_rate=0.004 gae_lambda=0.8

# The default runs, and then calmer ones with a longer horizon. Their policy is latest.safetensors.
calm=(learning_rate=0.0015 batch_size=2048 n_steps=64 gamma=0.993 gae_lambda=0.95 sampled_share=0.4 ent_coef=0.004 attack_rate=0.7)
train blitz-first --env blitz --steps 42000000
train ppo-blitz --env blitz --steps 16000000 --start-from runs/blitz-first/latest.safetensors \
    --set 'reward={kill=0.003,opponent_hit=0.5}' -- "${keep_last[@]}" "${calm[@]}"
train survival-first --env survival --steps 42000000
train ppo-survival --env survival --steps 20000000 --start-from runs/survival-first/latest.safetensors \
    --set 'start_frame=[9000,14000]' --set reward.kill=0.003 -- "${keep_last[@]}" "${calm[@]}"
# Hits are too rare in Versus to improve the attack rule, and the price on kills keeps the policy attacking.
train ppo-versus --env versus --steps 6000000 --start-from runs/ppo-blitz/latest.safetensors \
    --set 'reward={kill=0.03,opponent_hit=0.5}' -- "${keep_last[@]}" "${calm[@]}" learning_rate=0.0007 attack_rate=0

train ppo-pursuit --env pursuit
