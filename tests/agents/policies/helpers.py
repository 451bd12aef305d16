import numpy as np

from danmaku_env import Lineup, make_game


def assert_plays_as_in(env, predict, maker, keywords, frame_skip=1, steps=30):
    """Step an env by `predict` beside a game that the Controller plays, past the end of an episode."""
    observations, games = env.reset(), env.unwrapped.game
    count, starts = env.num_envs, np.ones(env.num_envs, dtype=bool)
    lineup = Lineup(make_game(games.name, count, **keywords), [maker()])
    words, episodes = set(), 0
    for _ in range(steps):
        lineup.reset(np.flatnonzero(starts), games.seeds[starts])
        lineup.controllers[0].explain(lineup.game.view(), 0)
        observations, _, starts, _ = env.step(predict(observations, starts))
        for _ in range(frame_skip):
            lineup.game.advance(lineup.keys())
        assert lineup.game.playing.tolist() == (~starts).tolist()
        assert lineup.game.applied_keys[~starts].tolist() == games.applied_keys[~starts].tolist()
        words |= set(games.applied_keys[~starts, 0].tolist())
        episodes += starts.any()
    assert episodes and len(words) > 1
    return lineup
