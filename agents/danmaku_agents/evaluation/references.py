"""Writing the reference values that ship with a protocol."""

import json
from pathlib import Path

from danmaku_agents.evaluation.results import Results
from danmaku_agents.evaluation.standard.protocol import ONE, ZERO
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.files import replacing

_CHECKED_EPISODES = 4  # of each task, kept with the reference values so that a test can play them again


def save_references(results: Results, path: Path) -> None:
    """What random and planner did in the results of a suite."""
    if failed := sorted(results.failures.keys() & {ZERO, ONE}):
        raise DanmakuError(f"{path} is not written, because {' and '.join(failed)} failed")
    tasks = {
        name: {
            agent: {
                "frames": frames,
                "first_keys_digests": [
                    row.keys_digest for row in task.episodes_of([agent])[:_CHECKED_EPISODES]
                ],
            }
            for agent, frames in task.reference._asdict().items()
        }
        for name, task in results.scored_tasks.items()
    }
    document = {"protocol": results.protocol, "episodes": results.settings.episodes, "tasks": tasks}
    with replacing(path) as draft:
        draft.write_text(json.dumps(document, indent=1) + "\n", encoding="utf-8")
