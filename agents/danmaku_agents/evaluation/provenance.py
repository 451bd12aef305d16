"""What a policy's own file says of its training."""

import tempfile
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from danmaku_agents import policies
from danmaku_agents.evaluation.workers.agent_files import Source
from danmaku_agents.loading.agent_spec import AgentSpec
from danmaku_agents.loading.catalogue import SHIPPED_POLICIES
from danmaku_agents.policies.file import PolicyFile, read_policy


@dataclass(frozen=True)
class Training:
    """None stands for what does not apply, or what the file does not say."""

    game: str
    track: str  # features, entities or pixels
    frames: int | None = None  # played up to this checkpoint
    budget: int | None = None  # the frames that its run was limited to
    levels: int | None = None  # 0 is unlimited
    families: str | list[str] | None = None
    patterns: str | None = None
    teacher: str | None = None
    started_from: str | None = None  # the policy whose weights it began with
    start_level: int = 0

    def has_seen(self, level: int) -> bool:
        """Whether a training level is one of its fixed set. An unlimited run meets hardly any twice."""
        return self.start_level <= level < self.start_level + (self.levels or 0)


def training_of(source: Source) -> Training | None:
    """None for all but the policies that `danmaku train` wrote."""
    if source.name in SHIPPED_POLICIES:
        return training_in(read_policy(Path(policies.__path__[0], "shipped", f"{source.name}.safetensors")))
    if source.built_in or source.code_root is not None:
        return None
    with tempfile.TemporaryDirectory(prefix="danmaku-") as scratch:
        path = Path(AgentSpec.parse(source.unpack(Path(scratch))).name)
        file = next(path.glob("*.safetensors")) if path.is_dir() else path
        return training_in(read_policy(file)) if file.suffix.lower() == ".safetensors" else None


def training_in(policy: PolicyFile) -> Training:
    design, origin = policy.design, policy.origin
    # Older files have no `training`.
    facts: dict[str, Any] = origin.get("training") or {
        "frames": origin["steps"] * design.frame_skip if "steps" in origin else None,
        "teacher": origin.get("settings", {}).get("imitate"),
    }
    start_level = origin.get("settings", {}).get("set", {}).get("start_level", 0)
    facts = {"game": design.game, "track": design.obs_type, "start_level": start_level} | facts
    return Training(**{each.name: facts.get(each.name) for each in fields(Training)})  # type: ignore[arg-type]
