"""What the JSON in a stable-baselines3 .zip shows of the envs that the model trained in."""

import io
import json
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from danmaku_agents.policies.file import SIZE_LIMIT
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.files import read_bytes
from danmaku_env.envs.usage import note_in

# The attributes that `danmaku train` gives its model.
PROGRESS = "danmaku_progress"
RUN = "danmaku_run"  # its `training`, and the `start_time` of its call of learn()

_PLAIN_NETWORKS = ("stable_baselines3.", "sb3_contrib.", "danmaku_agents.")


def was_stepped(note: dict[str, Any], steps: float, since: int) -> bool:
    if "stints" not in note:
        return False
    in_all = (note["earlier_steps"] + note["stints"][-1][0], max(last for _, last in note["stints"]))
    return any(count == steps and last >= since for count, last in (*note["stints"], in_all))


def not_a_model(name: str, error: Exception) -> DanmakuError:
    return DanmakuError(
        f"{name}: not a stable-baselines3 model that can be loaded here ({type(error).__name__}: {error})"
    )


def saved_json(name: str, content: bytes) -> str:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return archive.read("data").decode()
    except Exception as error:
        raise not_a_model(name, error) from error


@dataclass(frozen=True)
class ZipRecord:
    first_env: dict[str, Any]  # the note of the env that it was made with, if that was one of ours
    # The frame_skip and obs_type of its last training. It is empty unless the file proves them.
    last_env: dict[str, Any]
    stated: dict[str, Any]  # its frame_skip, if its user set `model.frame_skip`
    steps: int
    steps_each: float  # of each of its envs
    run_training: dict[str, Any] | None  # if it comes from `danmaku train`
    has_own_network: bool

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls.parse(str(path), read_bytes(path, SIZE_LIMIT))

    @classmethod
    def parse(cls, name: str, content: bytes) -> Self:
        text = saved_json(name, content)
        try:
            return cls._of(json.loads(text))
        except (AttributeError, ArithmeticError, LookupError, TypeError, ValueError, RecursionError) as error:
            raise not_a_model(name, error) from error

    @classmethod
    def _of(cls, saved: dict[str, Any]) -> Self:
        note, run = note_in(saved["action_space"]), saved.get(RUN, {})
        steps, began, keywords = saved["num_timesteps"], saved.get("start_time"), saved["policy_kwargs"]
        stated = {"frame_skip": saved["frame_skip"]} if "frame_skip" in saved else {}
        steps_each = steps / (saved.get("n_envs") or 1)
        if run:
            is_proved = run["start_time"] == began
        elif PROGRESS in saved:  # a checkpoint of run format 1 or 2, whose `frame_skip` no user set
            note, stated = {"id": keywords["design"]["game"], **keywords["design"]}, {}
            is_proved = saved[PROGRESS]["steps"] == steps and saved.get("_last_obs") is None
        else:
            is_proved = not began or was_stepped(note, steps_each, began)  # or it has never trained
        last_env: dict[str, Any] = {
            name: note[name] for name in ("frame_skip", "obs_type") if is_proved and name in note
        }
        is_plain = saved["policy_class"].get("__module__", "").startswith(_PLAIN_NETWORKS)
        has_own_network = "features_extractor_class" in keywords or not is_plain
        return cls(note, last_env, stated, steps, steps_each, run.get("training"), has_own_network)
