"""Prioritised level replay (Jiang, Grefenstette and Rocktäschel, 2021) for stable-baselines3's PPO.

It trains on 1,000 levels of mixed difficulty, and is judged on levels that it never saw.
"""

import argparse

import numpy as np
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback

from danmaku_agents.evaluation import play_episodes
from danmaku_agents.sb3 import DanmakuPolicy, ppo_settings
from danmaku_env.barrage import Level
from danmaku_env.sb3 import make_vec_env

TEMPERATURE = 0.3  # lower favours the best-scoring levels more
STALENESS = 0.3  # the share of replays that go by how long ago a level was played


class LevelReplay(BaseCallback):
    """`choose` is for the env's `levels`. A level's score is the mean |advantage| of its last episode."""

    def __init__(self, levels: list[Level], num_envs: int, seed: int) -> None:
        super().__init__()
        self.levels, self.index_of = levels, {level.id: index for index, level in enumerate(levels)}
        self.rng, self.episodes = np.random.default_rng(seed), 0
        self.scores = np.full(len(levels), np.nan)  # until an episode of it has ended
        self.last_played = np.zeros(len(levels))
        self.sums, self.steps = np.zeros(num_envs), np.zeros(num_envs)  # of the episodes under way
        self.endings: list[dict[int, int]] = []  # for each step of the rollout: level ids by env

    def choose(self, count: int) -> list[Level]:
        self.episodes += count
        is_new = np.isnan(self.scores)
        chances = is_new / len(self.levels)  # so replay grows with the share of levels seen
        if len(seen := np.flatnonzero(~is_new)):
            by_rank = (1.0 + np.argsort(np.argsort(-self.scores[seen]))) ** (-1 / TEMPERATURE)
            by_age = self.episodes - self.last_played[seen]
            replay = (1 - STALENESS) * by_rank / by_rank.sum() + STALENESS * by_age / by_age.sum()
            chances[seen] = replay * len(seen) / len(self.levels)
        chosen = self.rng.choice(len(self.levels), count, p=chances)
        self.last_played[chosen] = self.episodes
        return [self.levels[index] for index in chosen]

    def _on_step(self) -> bool:
        infos, ended = self.locals["infos"], np.flatnonzero(self.locals["dones"])
        self.endings.append({env: infos[env]["level_id"] for env in ended})
        return True

    def _on_rollout_end(self) -> None:
        for advantages, endings in zip(self.locals["rollout_buffer"].advantages, self.endings, strict=True):
            self.sums += np.abs(advantages)
            self.steps += 1
            for env, level_id in endings.items():
                self.scores[self.index_of[level_id]] = self.sums[env] / self.steps[env]
                self.sums[env] = self.steps[env] = 0
        self.endings.clear()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--uniform", action="store_true", help="draw the same levels uniformly instead")
    parser.add_argument("--steps", type=int, default=1_500_000)
    parser.add_argument("--episodes", type=int, default=512, help="unseen levels to be judged on")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()

    levels = [Level.generate(number, difficulty=number % 4) for number in range(1000)]
    replay = None if given.uniform else LevelReplay(levels, 256, given.seed)
    envs = make_vec_env(
        "Danmaku/Barrage-v0",
        256,
        levels=levels if replay is None else replay.choose,
        action_type="moves",
        step_infos=False,
    )
    model = PPO(DanmakuPolicy, envs, seed=given.seed, **ppo_settings(envs)).learn(given.steps, replay)

    unseen = [Level.generate(number, difficulty=number % 4, split="test") for number in range(given.episodes)]
    episodes = play_episodes("barrage", model, range(len(unseen)), keywords={"levels": unseen})
    print(f"{np.mean([episode.frames for episode in episodes]):.0f} frames on unseen levels")


if __name__ == "__main__":
    main()
