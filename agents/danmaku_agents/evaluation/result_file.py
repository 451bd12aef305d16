"""The JSON file that benchmarks, leagues and suites share, and its earlier format."""

import json
import os
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from danmaku_agents.loading.catalogue import BASELINES
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.files import check_output, read_text, replacing

_Parsed = TypeVar("_Parsed")

FORMAT = 2
MAX_FILE_BYTES = 512 * 2**20


def write_result_file(path: str | os.PathLike[str], head: dict[str, Any], rows: Iterable[object]) -> None:
    """A row to a line, so that the file reads and compares well."""
    check_output(path, ".json")
    entries = ({"format": FORMAT} | head).items()
    parts = "".join(f"{json.dumps(key)}: {json.dumps(value)},\n" for key, value in entries)
    lines = ",\n".join(map(json.dumps, rows))
    with replacing(path) as draft:
        draft.write_text(f'{{\n{parts}"episodes": [\n{lines}\n]\n}}\n', encoding="utf-8")


def read_result_file(
    path: str | os.PathLike[str], parse: Callable[[dict[str, Any]], _Parsed], is_suite: bool
) -> _Parsed:
    text = read_text(path, MAX_FILE_BYTES)
    try:
        stored = json.loads(text)
        if stored["format"] > FORMAT:
            raise DanmakuError(f"result format {stored['format']} is newer than this danmaku-env; upgrade it")
        if ("settings" if is_suite else "protocol") in stored:
            raise DanmakuError(f"holds the results of {'a benchmark or a league' if is_suite else 'a suite'}")
        if stored["format"] == 1:
            _migrate_format_1(stored)
        return parse(stored)
    except DanmakuError as error:
        raise DanmakuError(f"{path}: {error}") from error
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise DanmakuError(f"{path}: not a result file, or a damaged one") from error


def _migrate_format_1(stored: dict[str, Any]) -> None:
    """It named the game without its version, and knew the training of fewer agents."""
    training = stored.setdefault("training", {})
    for head in stored["tasks"].values() if "tasks" in stored else [stored]:
        head["settings"]["env_id"] = head["settings"]["env"]
        head |= {"frame_skips": {}, "unrepeatable": [], "left_out": {}, "superseded": []}
        for agent in head["fingerprints"].keys() - BASELINES.keys():
            training.setdefault(agent, {})
