import numpy as np
import pytest
import torch
from stable_baselines3 import A2C, DQN, PPO

from danmaku_agents import controller
from danmaku_agents.bound_agent import bind
from danmaku_agents.networks.distribution import plain_words
from danmaku_agents.policies.choices import choices_for
from danmaku_agents.policies.loading import chooser_of, player_of
from danmaku_agents.training import steps_per_second
from danmaku_agents.training.learner import Learner
from danmaku_agents.training.request import resolve
from danmaku_agents.training.validation import FIRST_VALIDATION_SEED, Validation
from danmaku_env import DanmakuError, Lineup, make_game
from danmaku_env.core.actions import MOVE_OF_KEYS, Attack
from danmaku_env.core.keys import BOMB, DOWN, LEFT, RIGHT, SHOT, SLOW, UP
from danmaku_env.core.streams import FIRST_DERIVED_SEED
from tests.agents.training.helpers import small_learner


def chances(learner, observation):
    weighing = chooser_of(learner.policy()).weigh(observation, np.arange(1))
    return dict(zip(weighing.codes.tolist(), weighing.chances[0], strict=True))


def test_ppo_learns_to_cross_a_room():
    settings = resolve({"env": "pursuit", "set": {"map": "wall"}, "param": {"n_envs": 64, "batch_size": 256}})
    learner, validation = Learner(settings), Validation(settings)
    assert validation.score(controller("chaser", "pursuit")) == 0
    learner.learn(15 * learner.steps_per_update)
    assert validation.score(lambda: player_of(learner.policy())) == 100


def test_samples_follow_the_stated_probabilities():
    learner = small_learner(set={"action_type": "keys"})
    torch.nn.init.normal_(learner.model.policy.network.head.bias)
    observation = learner.env.reset()[:1]
    stated = chances(learner, observation)
    actions, _, log_chances = learner.model.policy(torch.tensor(observation).expand(20_000, -1))
    assert log_chances.exp().tolist() == pytest.approx([stated[word] for word in actions.tolist()], rel=1e-3)
    shares = np.bincount(actions, minlength=256) / len(actions)
    assert shares[list(stated)] == pytest.approx(list(stated.values()), abs=0.01)


def test_every_key_word_has_a_plain_word_that_moves_alike():
    shooter, pursuit = (plain_words(*choices_for(game, "keys")) for game in ("survival", "pursuit"))
    assert shooter[LEFT | RIGHT | UP | SLOW | 0x08] == UP | SLOW
    assert shooter[SLOW | SHOT] == SHOT
    assert shooter[LEFT | SHOT | BOMB] == LEFT | BOMB
    assert pursuit[LEFT | DOWN | SHOT | BOMB] == LEFT | SHOT


@pytest.mark.parametrize(("anneal", "share"), [(True, 0.25), (False, 1)])
def test_the_rate_and_the_entropy_bonus_fall_with_the_budget_unless_told_not_to(anneal, share):
    learner = small_learner(param={"anneal": anneal, "learning_rate": 0.004, "ent_coef": 0.02})
    learner.learn(1, lambda: 0.75)
    assert learner.model.policy.optimizer.param_groups[0]["lr"] == pytest.approx(0.004 * share)
    assert learner.model.ent_coef == pytest.approx(0.02 * share)


@pytest.mark.parametrize(("algorithm", "stock"), [("ppo", PPO), ("a2c", A2C), ("dqn", DQN)])
def test_the_algorithm_is_the_stock_class_with_the_recorded_values(algorithm, stock):
    learner = small_learner(algorithm=algorithm)
    assert type(learner.model) is stock
    recorded = learner.settings.sb3_keywords
    recorded.pop("clip_range", None), recorded.pop("train_freq", None)  # it wraps these two
    assert {name: getattr(learner.model, name) for name in recorded} == recorded
    assert type(learner.model.policy.optimizer).__name__ == ("RMSprop" if stock is A2C else "Adam")


def test_the_entropy_is_that_of_the_whole_action():
    learner = small_learner(set={"obs_type": "entities"}, param={"evolve_attacks": False})
    observations, _ = learner.model.policy.obs_to_tensor(learner.env.reset())
    stated = chances(learner, {name: rows[:1].numpy() for name, rows in observations.items()})
    entropy = learner.model.policy.get_distribution(observations).entropy()[0].item()
    assert entropy == pytest.approx(-sum(chance * np.log(chance) for chance in stated.values()), abs=1e-4)


@pytest.mark.parametrize("algorithm", ["ppo", "a2c", "dqn"])
def test_a_checkpoint_restores_weights_optimiser_and_progress(tmp_path, algorithm):
    first, second = small_learner(algorithm=algorithm), small_learner(algorithm=algorithm)
    first.learn(first.steps_per_update)
    first.save(tmp_path / "checkpoint.zip", {"seconds": 7.0})
    assert second.restore(tmp_path / "checkpoint.zip") == {"seconds": 7.0}
    assert second.steps == first.steps > 0
    moments = [each.model.policy.optimizer.state_dict()["state"] for each in (first, second)]
    assert moments[0]
    torch.testing.assert_close(*moments, rtol=0, atol=0)
    torch.testing.assert_close(
        first.model.policy.state_dict(), second.model.policy.state_dict(), rtol=0, atol=0
    )


def test_training_seeds_meet_neither_each_other_nor_validation():
    seeds = []
    for seed in (0, 1, 2):
        env = small_learner(seed=seed).env
        env.reset()
        seeds += env.game.seeds.tolist()
    assert len(set(seeds)) == len(seeds)
    assert min(seeds) >= FIRST_DERIVED_SEED > 2 * FIRST_VALIDATION_SEED


def test_divergence_is_reported():
    learner = small_learner("barrage")
    learner.model.policy.network.head.bias.data[0] = float("nan")
    with pytest.raises(DanmakuError, match="diverged"):
        learner.learn(1)


def test_a_clone_agrees_with_its_teacher():
    learner = small_learner(
        "pursuit", set={"map": "open"}, param={"n_envs": 32, "hidden": [32]}, imitate="axis-chaser"
    )
    steps = 40 * learner.steps_per_update
    learner.learn(steps, lambda: 0.1 * learner.steps / steps)
    game = make_game("pursuit", map="open")
    lineup = Lineup(game, [controller("axis-chaser", "pursuit")()])
    lineup.reset(np.arange(1), np.arange(1))
    while game.playing.any():
        keys = lineup.keys()
        assert learner.model.predict(game.view().observe(), deterministic=True)[0] == keys[0, 0]
        game.advance(keys)


@pytest.mark.parametrize(
    ("asked", "seats_and_envs"),
    [({"self_play": True, "opponent": "dodger"}, [(2, 8), (1, 5), (1, 5)]), ({}, [(2, 18)])],
)
def test_self_play_takes_both_seats_beside_the_cpu_and_a_baseline(asked, seats_and_envs):
    env = small_learner("versus", param={"n_envs": 18, "evolve_attacks": False}, **asked).env
    assert [(part.vector_env.task.learners, part.num_envs) for part in env.parts] == seats_and_envs
    env.reset()
    env.step(np.resize([[MOVE_OF_KEYS[LEFT], 0], [MOVE_OF_KEYS[RIGHT], 0]], (18, 2)))
    assert env.parts[0].game.applied_keys[0].tolist() == [LEFT, RIGHT]


def test_attributes_and_methods_reach_every_env_whoever_its_opponent_is():
    env = small_learner("blitz", param={"n_envs": 8}, self_play=True, opponent="dodger").env
    assert len(env.get_attr("frame_skip")) == len(env.env_method("action_masks")) == 8
    env.set_attr("opponent", controller("idle", "blitz"), [6, 7])
    opponents = env.get_attr("opponent", [7, 0, 4])
    assert callable(opponents[0]) and opponents[1:] == ["self", "cpu"]


@pytest.mark.parametrize("obs_type", ["features", "entities"])
def test_the_rule_evolves_towards_the_attacks_that_pay(obs_type):
    def bombs(view):
        return view.player.keys & BOMB != 0

    keywords = {
        "obs_type": obs_type,
        "max_frames": 4,
        "start_frame": 0,
        "rules": {"start_gauge": 400},
        "reward": {"gauge": 0, "bombs": bombs},
    }
    learner = small_learner(set=keywords, param={"n_envs": 64, "batch_size": 512, "attack_steps": 8})
    learner.learn(6 * learner.steps_per_update)
    actions, _ = learner.model.predict(learner.env.reset())
    assert (actions[:, 1] == Attack.BOMB).all()


def test_under_attacks_a_teacher_s_keys_steer_the_moves_of_both_seats():
    learner = small_learner("versus", opponent="self", imitate="reflex")
    learner.schedule(0)
    env, teacher = learner.env, bind("reflex", learner.env.parts[0])
    env.reset()
    env.step(np.zeros((4, 2), dtype=np.int64))
    env.steer = None
    for _ in range(9):
        env.step(np.array([[1, 0], [2, 0]] * 2))
    learner.schedule(0)
    played = env.steer(np.full((4, 2), Attack.C3))
    assert played.tolist() == [[move, Attack.C3] for move in MOVE_OF_KEYS[teacher.keys()]]
    assert played[0, 0] != played[1, 0]


def test_planner_can_teach_its_attacks_alone():
    param = {"imitate_moves": False, "imitation_share": 1.0}
    learner = small_learner("versus", imitate="planner", param=param)
    torch.nn.init.normal_(learner.model.policy.network.shortcut.weight)
    observations = learner.env.reset()
    before = chooser_of(learner.policy()).network(observations)
    learner.learn(8 * learner.steps_per_update, lambda: 0.5)
    after = chooser_of(learner.policy()).network(observations)
    assert (after[:, 17:].argmax(axis=1) == Attack.C4).all()  # the other field has no boss yet
    assert np.allclose(after[:, :17], before[:, :17], atol=0.1) and np.ptp(before[:, :17]) > 5


def test_the_speed_probe_runs_and_leaves_torch_as_it_was():
    threads = torch.get_num_threads()
    assert steps_per_second("pursuit", updates=1) > 0
    assert torch.get_num_threads() == threads
