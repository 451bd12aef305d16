"""A run's settings. The defaults are those of `danmaku train`, and presets.py has the other games'."""

import dataclasses
import functools
import reprlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from danmaku_agents.learner_keywords import LEARNER_KEYWORDS
from danmaku_env.core.errors import DanmakuError, check_integer, check_number
from danmaku_env.core.own_functions import function_name
from danmaku_env.games import GameDescription, describe, make_game

Table = dict[str, Any]

ALGORITHMS = ("ppo", "a2c", "dqn")
BUDGETS = ("minutes", "steps", "frames")
_MAX_LAYERS, _MAX_WIDTH = 8, 2048
_ON_POLICY = ("ppo", "a2c")


def _parameter(default: Any, low: float = 0, high: float = 1, sb3: tuple[str, ...] = ()) -> Any:
    """What `--param` sets. It goes as it is to the classes of the algorithms in `sb3`, or else is ours."""
    return field(default=default, metadata={"range": (low, high), "sb3": sb3})


@dataclass(frozen=True)
class Settings:
    env: str = "survival"
    algorithm: str = "ppo"
    minutes: float | None = 10.0
    steps: int | None = None
    frames: int | None = None
    seed: int = 0
    device: str = "cpu"
    opponent: str | None = None
    imitate: str | None = None
    self_play: bool = False
    start_from: str | None = None
    set: Table = field(default_factory=dict)  # env keywords

    n_envs: int = _parameter(1024, 1, 65_536)
    threads: int = _parameter(1, 0, 256)  # torch's; 0 leaves the count to it
    network: str = _parameter("moves")
    hidden: Sequence[int] = _parameter((64, 64))  # the widths of its layers
    move_width: int = _parameter(24, 1, 256)  # of the layers that the 17 moves share
    anneal: bool = _parameter(True)  # the rates and ent_coef fall to 0 in step with the budget
    sampled_share: float = _parameter(0.35)  # of a rollout, that PPO learns from; 0 takes every step
    evolve_attacks: bool = _parameter(True)  # or else the algorithm learns them along with the moves
    attack_rate: float = _parameter(1.3, 0, 100)  # the rule's step, in standard deviations of a perturbation
    attack_steps: int = _parameter(1024, 1, 10**6)  # for which an env keeps its perturbation
    imitation_share: float = _parameter(0.1)  # of the budget, with --imitate
    imitate_moves: bool = _parameter(True)  # or else the teacher gives the attacks, and the moves stay
    self_play_share: float = _parameter(1.0)  # of the envs; the cpu and the opponent halve the rest
    validations: int = _parameter(8, 1, 1000)  # besides the one before the first step
    validation_episodes: int = _parameter(128, 1, 10_000)
    validation_opponent: str = _parameter("")  # the game's own player, if it is empty
    baselines: Sequence[str] = _parameter(("reflex", "tactician"))  # the agents that are drawn into the curve

    learning_rate: float = _parameter(3e-3, sb3=ALGORITHMS)
    gamma: float = _parameter(0.994, sb3=ALGORITHMS)
    max_grad_norm: float = _parameter(0.5, 1e-6, 1e6, ALGORITHMS)
    n_steps: int = _parameter(64, 1, 65_536, ALGORITHMS)
    gae_lambda: float = _parameter(0.95, sb3=_ON_POLICY)
    ent_coef: float = _parameter(0.004, sb3=_ON_POLICY)
    vf_coef: float = _parameter(0.5, 0, 100, _ON_POLICY)
    batch_size: int = _parameter(2048, 2, 2**20, ("ppo", "dqn"))
    n_epochs: int = _parameter(2, 1, 100, ("ppo",))
    clip_range: float = _parameter(0.2, sb3=("ppo",))
    buffer_size: int = _parameter(250_000, 1, 10**9, ("dqn",))
    learning_starts: int = _parameter(10_000, 0, 10**9, ("dqn",))
    train_freq: int = _parameter(4, 1, 1000, ("dqn",))
    gradient_steps: int = _parameter(1, 1, 1000, ("dqn",))
    target_update_interval: int = _parameter(20_000, 1, 10**9, ("dqn",))
    exploration_fraction: float = _parameter(0.1, sb3=("dqn",))
    exploration_final_eps: float = _parameter(0.02, sb3=("dqn",))

    def __post_init__(self) -> None:
        for name, about in PARAMETERS.items():
            default, value = getattr(Settings, name), getattr(self, name)
            kind = type(default)
            if kind in (int, float):
                (check_integer if kind is int else check_number)(name, value, *about["range"])
            elif not isinstance(value, list | tuple if kind is tuple else kind):
                wanted = {bool: "true or false", str: "text"}.get(kind) or f"a list such as {list(default)}"
                raise DanmakuError(f"{name} must be {wanted}, not {reprlib.repr(value)}")
        check_integer("the number of widths in hidden", len(self.hidden), 1, _MAX_LAYERS)
        for width in self.hidden:
            check_integer("a width in hidden", width, 1, _MAX_WIDTH)
        if not all(isinstance(each, str) for each in self.baselines):
            raise DanmakuError('baselines must be a list of agents, such as ["dodger"]')

    @property
    def game(self) -> GameDescription:
        return describe(self.env)

    @property
    def obs_type(self) -> str:
        return str(self.set.get("obs_type", "features"))

    @property
    def action_type(self) -> str:
        return str(self.set.get("action_type", "keys"))

    @property
    def frame_skip(self) -> int:
        return int(self.set.get("frame_skip", 1))

    @property
    def frame_stack(self) -> int:
        return int(self.set.get("frame_stack", 1))

    @functools.cached_property
    def game_settings(self) -> Table:
        """With the content of any map or pattern file, read once, so that an edit cannot reach a run."""
        return dict(make_game(self.env, **self.set).settings())

    @property
    def keywords(self) -> Table:
        return self.set | self.game_settings

    @property
    def task(self) -> str:
        """The game and the keywords that decide how it plays, as logs, curves and reports name them."""
        named = ({"difficulty": self.game_settings["difficulty"]} if self.game.is_shooter else {}) | self.set
        shown = (
            f"{name}={value if isinstance(value, str) else reprlib.repr(value)}"
            for name, value in named.items()
            if name not in LEARNER_KEYWORDS
        )
        return ", ".join([self.env, *shown])

    @property
    def sb3_keywords(self) -> Table:
        return {name: getattr(self, name) for name in PARAMETERS if self.algorithm in PARAMETERS[name]["sb3"]}

    def as_table(self) -> Table:
        """As a training file would give them all."""
        table = {name: getattr(self, name) for name in FLAGS} | {"env_id": self.game.id}
        parameters = {name: getattr(self, name) for name in parameters_of(self.algorithm)}
        return with_functions_named(table) | {"param": parameters}


PARAMETERS = {each.name: each.metadata for each in dataclasses.fields(Settings) if each.metadata}
FLAGS = [each.name for each in dataclasses.fields(Settings) if each.name not in PARAMETERS]


def parameters_of(algorithm: str) -> list[str]:
    return [name for name, about in PARAMETERS.items() if algorithm in (about["sb3"] or ALGORITHMS)]


def reward_functions(keywords: Mapping[str, Any]) -> Table:
    reward = keywords.get("reward")
    return {term: each for term, each in reward.items() if callable(each)} if isinstance(reward, dict) else {}


def with_functions_named(table: Table) -> Table:
    """A record holds only the name of a reward's function."""
    functions = reward_functions(table.get("set", {}))
    names = {term: f"function {function_name(each)}" for term, each in functions.items()}
    return overlaid(table, {"set": {"reward": names}}) if names else table


def overlaid(base: Table, top: Table) -> Table:
    """`base` with the values of `top`. Tables merge, and a budget replaces either kind of budget."""
    return dict(_merged(base | (dict.fromkeys(BUDGETS) if top.keys() & BUDGETS else {}), top))


def _merged(base: Any, top: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(top, dict)):
        return top
    return base | {key: _merged(base.get(key), value) for key, value in top.items()}
