"""The VecNormalize statistics that a model must play under.

A .zip does not say whether it had any. It does hold the last observation that the model saw, which shows it.
"""

import os
import pickle
import re
from pathlib import Path

import numpy as np
from stable_baselines3.common.vec_env import VecNormalize

from danmaku_agents.models.notes import Attributes, first_note
from danmaku_agents.models.wrappers import OWN_WRAPPERS, WHOLE, Statistics, parts_of
from danmaku_agents.policies.file import SIZE_LIMIT
from danmaku_agents.policies.provenance import OWN
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.files import read_bytes
from danmaku_env.pursuit.observation import FEATURE_NAMES as GRID_FEATURES
from danmaku_env.shooter.features import FEATURE_NAMES as SHOOTER_FEATURES
from danmaku_env.shooter.limits import Limits, keys_vector_length

# The features that are always 0 or 1.
_FLAG = re.compile(r"present$|^wall\[|^player\.(can_bomb|shot_held|bomb_held|safe|knocked_back|ring)$")
_PLAYER_FEATURES = tuple(name for name in SHOOTER_FEATURES if name.startswith("player."))
_NOT_OF_THE_NAME = re.compile(r"vec_?norm(ali[sz]e)?|[\W_]")


def saw_raw_observations(model: Attributes) -> bool | None:
    """None if the model does not show it, which is so before training and after loading with an env."""
    spaces, note = parts_of(model["observation_space"]), first_note(model)
    if note.get("obs_type") == OWN:
        return None
    if WHOLE in spaces and len(spaces[WHOLE].shape or ()) > 2 and spaces[WHOLE].dtype != np.uint8:
        return False  # a scaled picture
    if model.get("_last_obs") is None:
        would_show = model["num_timesteps"] and {"gae_lambda", "_last_original_obs"} <= model.keys()
        return True if would_show and not had_vec_normalize(model) else None
    keys = ("",) * keys_vector_length(Limits.from_keywords(note))
    vectors = {WHOLE: (SHOOTER_FEATURES + keys, GRID_FEATURES), "player": (_PLAYER_FEATURES,)}
    for name, values in parts_of(model["_last_obs"]).items():
        flags = [values] if name.endswith("_mask") else []
        for features in vectors.get(name, ()):
            if values.dtype.kind == "f" and values.shape[-1] % len(features) == 0:
                flags.append(
                    values.reshape(-1, len(features))[:, [bool(_FLAG.search(each)) for each in features]]
                )
        is_in_bounds = ((values >= spaces[name].low) & (values <= spaces[name].high)).all()
        if not is_in_bounds or (flags and not any(np.isin(each, (0, 1)).all() for each in flags)):
            return False
    return True


def had_vec_normalize(model: Attributes) -> bool:
    """With or without norm_obs. Only on-policy algorithms show it."""
    return "gae_lambda" in model and model.get("_last_original_obs") is not None


def read_statistics(file: Path) -> Statistics:
    content = read_bytes(file, SIZE_LIMIT)
    try:
        statistics = Statistics(content)
    except Exception as error:
        raise DanmakuError(f"{file}: not a file that VecNormalize.save() wrote, or a damaged one") from error
    if not isinstance(statistics.wrapper, VecNormalize):
        raise DanmakuError(f"{file}: not a file that VecNormalize.save() wrote")
    return statistics


def statistics_beside(path: Path, model: Attributes) -> Path | None:
    """The file that is named after the model, or else was saved with it, if it needs one."""
    if saw_raw_observations(model):
        return None
    files = sorted(filter(_holds_statistics, [*path.parent.glob("*"), *path.with_suffix("").glob("*")]))
    named = [file for file in files if _own_name(file.relative_to(path.parent)) == _own_name(Path(path.name))]
    if len(named) == 1:
        return named[0]
    return next(
        (file for file in named or files if _saved_together(read_statistics(file).wrapper, model)), None
    )


def _holds_statistics(file: Path) -> bool:
    """A pickle begins with its class's name, so others need not be run to be told apart."""
    if not (file.suffix.lower() in (".pkl", ".pickle", "") and file.is_file() and os.access(file, os.R_OK)):
        return False
    with file.open("rb") as stream:
        start = stream.read(256)
    return start.startswith(pickle.PROTO) and b"VecNormalize" in start


def _own_name(file: Path) -> str:
    """Equal for a_5_steps.zip and a_vecnormalize_5_steps.pkl, and for a.zip and a/vecnormalize.pkl."""
    return _NOT_OF_THE_NAME.sub("", str(file.with_suffix("")).lower())


def _saved_together(statistics: VecNormalize, model: Attributes) -> bool:
    """Then their last observations agree, however they were stacked or transposed afterwards."""
    if model.get("_last_obs") is None or not hasattr(statistics, "old_obs"):
        return False
    seen, normalised = parts_of(model["_last_obs"]), parts_of(statistics.normalize_obs(statistics.old_obs))
    return all(name in seen and np.isin(values, seen[name]).all() for name, values in normalised.items())


def checked(name: str, model: Attributes, statistics: Statistics | None, origin: str) -> Statistics | None:
    """These statistics if they change observations. They must be what the model's last one shows."""
    raw = saw_raw_observations(model)
    if statistics is None:
        if raw is False or (raw is None and had_vec_normalize(model)):
            raise DanmakuError(
                f"{name} was trained on changed observations, as under VecNormalize, and no statistics "
                f"at hand are surely its own; add :vec_normalize=FILE to a .zip's name, or load the model "
                f"with its VecNormalize ({OWN_WRAPPERS})"
            )
        return None
    if raw == statistics.wrapper.norm_obs:
        seen = "raw" if raw else "changed"
        raise DanmakuError(f"{name} was trained on {seen} observations, but {origin} has norm_obs={raw}")
    return statistics if statistics.wrapper.norm_obs else None
