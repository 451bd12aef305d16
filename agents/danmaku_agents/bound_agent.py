"""Agents bound to an env, so that they can stand wherever a stable-baselines3 model does."""

from typing import Any

import gymnasium
import numpy as np

from danmaku_agents.loading.objects import is_made
from danmaku_agents.loading.registry import AnyAgent, maker_of
from danmaku_env.core.arrays import Array, KeyWords
from danmaku_env.core.controller import ControllerMaker
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.keys import BOMB, SHOT
from danmaku_env.core.lineup import ask, seat_seeds
from danmaku_env.envs.base import TaskEnv
from danmaku_env.envs.single import DanmakuEnv
from danmaku_env.games import describe


class _Seats:
    """A Controller in each seat that an env leaves to its learner. It notices when a match starts anew."""

    def __init__(self, env: TaskEnv, maker: ControllerMaker, frame_skip: int) -> None:
        self.action_type = env.task.action_type
        self._game = env.game
        self._players = [maker() for _ in range(env.task.learners)]
        self._frame_skip = frame_skip
        self._seeds = np.full(env.game.num_matches, -1)

    def keys(self) -> KeyWords:
        game, by_seat = self._game, []
        started = np.flatnonzero((game.frames == 0) | (game.seeds != self._seeds))
        self._seeds = game.seeds
        for seat, player in enumerate(self._players):
            if len(started):
                player.reset(started, seat_seeds(self._seeds[started], seat))
            by_seat.append(ask(player, self._view(seat), game.num_matches))
        keys = np.stack(by_seat, axis=1).reshape(-1)
        # Without weapons, so that labels for imitation hold no idle key.
        return keys if describe(game.name).has_weapons else keys & ~np.uint8(SHOT | BOMB)

    def attacks(self) -> Array | None:
        players: list[Any] = [getattr(each, "inner", each) for each in self._players]
        if not hasattr(players[0], "attacks"):
            return None
        return np.stack([each.attacks(self._view(seat)) for seat, each in enumerate(players)], axis=1).ravel()

    def _view(self, seat: int) -> Any:
        view: Any = self._game.view(seat)
        view.frame_skip = self._frame_skip
        return view


class BoundAgent:
    """Reads the env's screen, not the observation, and answers once per `predict`."""

    def __init__(self, seats: list[_Seats], batched: bool) -> None:
        self._seats = seats
        self._batched = batched
        self.action_type = seats[0].action_type

    def keys(self) -> KeyWords:
        """The key word that it sends in each env. This counts as a `predict`."""
        return np.concatenate([each.keys() for each in self._seats])

    def attacks(self) -> Array | None:
        """The Attack that each of its last keys is a part of, if the agent can tell, as `planner` can."""
        found: list[Any] = [each.attacks() for each in self._seats]
        return None if found[0] is None else np.concatenate(found)

    def predict(
        self,
        observation: Any = None,
        state: Any = None,
        episode_start: Any = None,
        deterministic: bool = False,
    ) -> tuple[Array, None]:
        actions = self.action_type.from_keys(self.keys())
        # evaluate_policy puts a single env into a VecEnv of its own, and always passes episode_start.
        batched = self._batched or np.ndim(episode_start) == 1
        return (actions if batched else actions[0]), None


def _wrappers_skip(env: Any) -> int:
    """The steps that Gymnasium's MaxAndSkipObservation and stable-baselines3's MaxAndSkipEnv make of one."""
    return vars(env).get("_skip", 1) * _wrappers_skip(env.env) if isinstance(env, gymnasium.Wrapper) else 1


def make(agent: AnyAgent, env: Any) -> BoundAgent:
    """Bind an AGENT, a Controller or its class to a single, vector or stable-baselines3 env."""
    bound = bind(agent, env)
    bound.action_type.from_keys(np.zeros(0, dtype=np.uint8))  # refuses factored and attacks
    return bound


def bind(agent: AnyAgent, env: Any) -> BoundAgent:
    """As `make`, under any action type: whoever asks only for `keys()` needs no actions."""
    inner = getattr(env, "unwrapped", env)
    if hasattr(inner, "possible_agents"):
        raise DanmakuError("an agent cannot be bound to a PettingZoo env; use Versus-v1 with opponent=AGENT")
    inner = getattr(inner, "vector_env", inner)
    wrapped = getattr(inner, "envs", [env])
    envs = [getattr(each, "unwrapped", each) for each in getattr(inner, "envs", [inner])]
    if not all(isinstance(each, TaskEnv) for each in envs):
        raise DanmakuError(f"an agent needs a danmaku env in this process, not {type(inner).__name__}")
    if is_made(agent) and envs[0].task.learners > 1:
        raise DanmakuError("one Controller cannot play both seats; give its class")
    if is_made(agent) and len(envs) > 1:
        raise DanmakuError("one Controller cannot play several separate envs; use a native vector env")
    maker = maker_of(agent, envs[0].game.name)
    seats = [
        _Seats(each, maker, each.frame_skip * _wrappers_skip(outer))
        for each, outer in zip(envs, wrapped, strict=True)
    ]
    return BoundAgent(seats, batched=not isinstance(inner, DanmakuEnv))
