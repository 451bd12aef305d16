"""Which env a model last trained in, from the notes that our envs leave in what stable-baselines3 saves."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from gymnasium.wrappers import DtypeObservation, FlattenObservation, ReshapeObservation, StickyAction
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv, VecEnv, VecEnvWrapper

from danmaku_agents.policies.provenance import OWN, PROGRESS, RUN
from danmaku_env.envs.usage import KEY, note_in

Note: TypeAlias = dict[str, Any]
Attributes: TypeAlias = Mapping[str, Any]  # a model's

_MEASURED = "danmaku_frames_a_step"
_HARMLESS = {
    gymnasium.ObservationWrapper: (ReshapeObservation, FlattenObservation, DtypeObservation),
    gymnasium.ActionWrapper: (StickyAction,),
}


def first_note(model: Attributes) -> Note:
    """Of the env that it was made with. The checkpoints of the first run formats have only their design."""
    design = model["policy_kwargs"].get("design", {}) if PROGRESS in model else {}
    return note_in({KEY: design}) | note_in(vars(model["action_space"]))


def last_note(model: Attributes) -> Note:
    """Of the env that it last trained in, step for step. It is empty if that is in doubt."""
    first, began = first_note(model), model["start_time"]
    if not began or is_checkpoint(model) or model.get(RUN, {}).get("start_time") == began:
        return first
    # Our VecEnv signs the `dones` of each step, which on-policy models keep, and each episode's record.
    records = [
        *(model.get("ep_info_buffer") or ()),
        np.asarray(model.get("_last_episode_starts")).dtype.metadata,
    ]
    for signature in (record[KEY] for record in reversed(records) if record and KEY in record):
        steps, last = signature["stint"]
        if last >= began:  # it has taken more steps than the model only behind a wrapper that repeats actions
            return dict(signature["note"]) if steps <= _steps_each(model) else {}
    return first if _counted_its_steps(first, model) else {}


def is_checkpoint(model: Attributes) -> bool:
    """Whether it is just as `train` saved it, which leaves out the last observation."""
    return PROGRESS in model and "_last_obs" not in model


def live_note(model: Attributes, env: VecEnv) -> Note:
    """Of the env that a model has now, with the frame skip of any wrappers, or without one if in doubt."""
    *wrappers, inner = _layers(env)
    is_plain = all(type(each).__module__.startswith("stable_baselines3.") for each in wrappers)
    is_separate = isinstance(inner, DummyVecEnv | SubprocVecEnv)
    note = note_in(vars(inner.get_attr("action_space", 0)[0] if is_separate else env.action_space))
    is_native = type(inner).__module__.startswith("danmaku_env.")
    if not note or (is_native and is_plain) or _counted_its_steps(note, model):
        return note
    if is_native and model["start_time"] and last_note(model) == note:
        return note
    skip = _frames_a_step(env, model)
    return note | {"frame_skip": skip} if skip else {key: note[key] for key in note.keys() - {"frame_skip"}}


def open_env(live: Any) -> VecEnv | None:
    """A model's env, unless its worker processes have been closed."""
    env: VecEnv | None = live.get_env()
    return None if getattr(_layers(env)[-1], "closed", False) else env


def has_own_wrappers(env: VecEnv) -> bool:
    """Whether a Gymnasium wrapper changes what its observations or its actions mean."""
    return isinstance(_layers(env)[-1], DummyVecEnv | SubprocVecEnv) and any(
        any(env.env_is_wrapped(kind)) and not any(env.env_is_wrapped(harmless))  # type: ignore[arg-type]
        for kind, harmless in _HARMLESS.items()
    )


def own_observation(env: VecEnv) -> Any:
    """The function that an env has as its obs_type."""
    inner = _layers(env)[-1]
    if isinstance(inner, VecEnv):
        return inner.get_attr("own_observation", 0)[0].fn
    first = getattr(inner, "vec_envs", [inner])[0]  # SuperSuit's, whose worker processes cannot be asked
    return first.par_env.unwrapped.obs_type if hasattr(first, "par_env") else OWN


def _layers(env: Any) -> list[Any]:
    return [env, *_layers(env.venv)] if isinstance(env, VecEnvWrapper) else [env]


def _steps_each(model: Attributes) -> float:
    return float(model["num_timesteps"] / (model.get("n_envs") or 1))


def _counted_its_steps(note: Note, model: Attributes) -> bool:
    """Whether this env took just the model's steps, the last of them in its last call of `learn()`."""
    if "stints" not in note or not model["start_time"]:
        return False
    stints = note["stints"]
    in_all = (note["earlier_steps"] + stints[-1][0], max(last for _, last in stints))
    return _steps_each(model) in [count for count, last in (*stints, in_all) if last >= model["start_time"]]


def _frames_a_step(env: VecEnv, model: Attributes) -> int:
    """Measured once, by two steps of the env itself, or 0 if its infos do not tell."""
    if _MEASURED not in vars(env):
        is_waiting = model.get("_last_obs") is None  # for the reset that learn() begins with
        if is_waiting:
            env.reset()
        actions = np.zeros((env.num_envs, *(env.action_space.shape or ())), env.action_space.dtype)
        before, after = ([info.get("frames", 0) for info in env.step(actions.copy())[3]] for _ in range(2))
        # An episode that ended on the first step is one step old after the second.
        vars(env)[_MEASURED] = int(np.where(np.less(before, after), np.subtract(after, before), after).max())
        if is_waiting and model.get("seed") is not None:
            env.seed(model["seed"])
    return int(vars(env)[_MEASURED])
