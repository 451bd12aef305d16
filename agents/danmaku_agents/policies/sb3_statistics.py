"""Whether a stable-baselines3 model was trained under VecNormalize, and which statistics are its own.

The .zip does not say so. It does hold the last observation that the model saw, which shows it.
"""

import os
import pickle
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from danmaku_agents.policies.file import SIZE_LIMIT
from danmaku_agents.policies.sb3_record import not_a_model, saved_json
from danmaku_env.core.arrays import Array
from danmaku_env.core.errors import DanmakuError, require_extra
from danmaku_env.core.files import read_bytes
from danmaku_env.pursuit.observation import FEATURE_NAMES as GRID_FEATURES
from danmaku_env.shooter.features import FEATURE_NAMES as SHOOTER_FEATURES

if TYPE_CHECKING:
    from stable_baselines3.common.vec_env import VecNormalize

WHOLE = ""  # the name of the only part of an observation that is not a dict

# The features that are always 0 or 1.
_FLAG = re.compile(r"present$|^wall\[|^player\.(can_bomb|shot_held|bomb_held|safe|knocked_back|ring)$")
_PLAYER_FEATURES = tuple(name for name in SHOOTER_FEATURES if name.startswith("player."))
_VECTORS = {WHOLE: (SHOOTER_FEATURES, GRID_FEATURES), "player": (_PLAYER_FEATURES,)}
_NOT_OF_THE_NAME = re.compile(r"vec_?norm(ali[sz]e)?|[\W_]")
# Pickled functions, which playing does not need and another Python may not read.
_SCHEDULES = dict.fromkeys(("learning_rate", "lr_schedule", "clip_range", "clip_range_vf"))


def saved_attributes(name: str, content: bytes) -> dict[str, Any]:
    """A model's attributes but for its weights. This runs the code that is pickled in them."""
    save_util = require_extra("stable_baselines3.common.save_util", "train")
    text = saved_json(name, content)
    try:
        saved: dict[str, Any] = save_util.json_to_data(text, _SCHEDULES)
        if missing := {"policy_class", "observation_space", "action_space"} - saved.keys():
            raise KeyError(min(missing))
    except Exception as error:
        raise not_a_model(name, error) from error
    return saved


def parts_of(observation: Any) -> dict[str, Any]:
    """Of an observation or of its space."""
    return dict(observation.items()) if hasattr(observation, "keys") else {WHOLE: observation}


def saw_raw_observations(saved: dict[str, Any]) -> bool | None:
    """None if the model does not show it, which is so before training and after loading with an env."""
    spaces = parts_of(saved["observation_space"])
    whole = spaces.get(WHOLE)
    if whole is not None and len(whole.shape or ()) > 2 and whole.dtype != np.uint8:  # a scaled picture
        return False
    if saved.get("_last_obs") is not None:
        return all(
            _is_raw(name, values, spaces[name]) for name, values in parts_of(saved["_last_obs"]).items()
        )
    would_show = saved.get("num_timesteps") and {"gae_lambda", "_last_original_obs"} <= saved.keys()
    return True if would_show and not had_vec_normalize(saved) else None


def had_vec_normalize(saved: dict[str, Any]) -> bool:
    """With or without norm_obs. Only on-policy algorithms show it."""
    return "gae_lambda" in saved and saved.get("_last_original_obs") is not None


def _is_raw(name: str, values: Array, space: Any) -> bool:
    if not ((values >= space.low) & (values <= space.high)).all():
        return False
    candidates = [values] if name.endswith("_mask") else []
    for features in _VECTORS.get(name, ()):
        if values.dtype.kind == "f" and values.shape[-1] % len(features) == 0:
            is_flag = [bool(_FLAG.search(feature)) for feature in features]
            candidates.append(values.reshape(-1, len(features))[:, is_flag])
    return not candidates or any(np.isin(flags, (0, 1)).all() for flags in candidates)


def load_statistics(name: str, content: bytes) -> "VecNormalize":
    from stable_baselines3.common.vec_env import VecNormalize

    try:
        statistics = pickle.loads(content)
    except Exception as error:
        raise DanmakuError(f"{name}: not a file that VecNormalize.save() wrote, or a damaged one") from error
    if not isinstance(statistics, VecNormalize):
        raise DanmakuError(f"{name}: not a file that VecNormalize.save() wrote")
    return statistics


def statistics_beside(model: Path, saved: dict[str, Any] | None = None) -> Path | None:
    """The file that is named after the model, or else was saved with it, if it needs one."""
    files = list(_statistics_in(model.parent, model.with_suffix("")))
    if not files:
        return None
    saved = saved or saved_attributes(str(model), read_bytes(model, SIZE_LIMIT))
    if saw_raw_observations(saved):
        return None
    named = [
        file for file in files if _own_name(file.relative_to(model.parent)) == _own_name(Path(model.name))
    ]
    if len(named) == 1:
        return named[0]
    for file in named or files:
        if _saved_together(load_statistics(str(file), read_bytes(file, SIZE_LIMIT)), saved):
            return file
    return None


def _statistics_in(*folders: Path) -> Iterator[Path]:
    """A pickle begins with its class's name, so others need not be run to be told apart."""
    for file in sorted(file for folder in folders if folder.is_dir() for file in folder.iterdir()):
        if file.suffix.lower() in (".pkl", ".pickle", "") and file.is_file() and os.access(file, os.R_OK):
            with file.open("rb") as stream:
                start = stream.read(256)
            if start.startswith(pickle.PROTO) and b"VecNormalize" in start:
                yield file


def _own_name(file: Path) -> str:
    """Equal for a_5_steps.zip and a_vecnormalize_5_steps.pkl, and for a.zip and a/vecnormalize.pkl."""
    return _NOT_OF_THE_NAME.sub("", str(file.with_suffix("")).lower())


def _saved_together(statistics: "VecNormalize", saved: dict[str, Any]) -> bool:
    """Then their last observations agree, however they were stacked or transposed afterwards."""
    if saved.get("_last_obs") is None or not hasattr(statistics, "old_obs"):
        return False
    seen, normalised = parts_of(saved["_last_obs"]), parts_of(statistics.normalize_obs(statistics.old_obs))
    return all(name in seen and np.isin(values, seen[name]).all() for name, values in normalised.items())
