"""What a report says of how its agents were trained."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict
from typing import Any

from danmaku_agents.evaluation.disclosure import NONE, UNKNOWN
from danmaku_agents.policies.provenance import Training
from danmaku_env.games import describe
from danmaku_env.shooter.limits import NO_LIMITS

_NOT_IN_CSV = ("pattern_digests", "complete")
# Results have frames, and a suite has a task named patterns.
_CSV_NAMES = {"frames": "trained_frames", "patterns": "trained_patterns"}


def limits_text(keywords: Mapping[str, Any] | None) -> str:
    """The human limits that these keywords set."""
    given = {name: (keywords or {}).get(name, none) for name, none in vars(NO_LIMITS).items()}
    return ", ".join(f"{name}={value}" for name, value in given.items() if value != getattr(NO_LIMITS, name))


def each_value(values: Iterable[object]) -> str:
    """Where the runs of a group differ, a cell has each of their values."""
    texts = (
        "+".join(value) if isinstance(value, list) else str(value) for value in values if value is not None
    )
    return " / ".join(dict.fromkeys(texts))


def csv_facts(trainings: list[Training]) -> dict[str, str]:
    runs = [asdict(each) | {"limits": each.limits and limits_text(each.limits)} for each in trainings]
    facts = (fact for fact in (*runs, {})[0] if fact not in _NOT_IN_CSV)
    return {_CSV_NAMES.get(fact, fact): each_value(run[fact] for run in runs) for fact in facts}


def _millions(frames: int | None, otherwise: str) -> str:
    if frames is None:
        return otherwise
    if frames < 1e5:
        return f"{frames:,}"
    return f"{frames / 1e6:,.3g}M" if frames < 1e8 else f"{frames / 1e6:,.0f}M"


def _levels(training: Training) -> str:
    if training.game and not describe(training.game).has_levels:
        return ""
    if training.levels is None:
        return NONE if training.complete else UNKNOWN
    return f"{training.levels:,}" if training.levels else "unlimited"


def _fact(fact: str | None) -> str:
    return UNKNOWN if fact is None else fact or NONE


def _departures(training: Training) -> str:
    """From what the suite's protocols let a run see."""
    families = each_value([training.families])
    found = {
        f"families={families}": families not in ("", "train"),
        "split=test": "test" in (training.splits or ()),
        f"patterns={training.patterns}": training.patterns not in (None, "train"),
        f"began from {training.started_from}": training.started_from is not None,
    }
    return ", ".join(text for text, applies in found.items() if applies)


TRAINING_COLUMNS: dict[str, Callable[[Training], str]] = {
    "trained on": lambda each: each.task or _fact(each.game),
    "track": lambda each: "user's own" if each.track == "own" else _fact(each.track),
    "budget": lambda each: _millions(each.budget, NONE if each.complete else UNKNOWN),
    "frames": lambda each: _millions(each.frames, UNKNOWN),
    "levels": _levels,
    "teacher": lambda each: each.teacher or (UNKNOWN if each.prior is None else NONE),
    "prior": lambda each: _fact(each.prior),
    "shaping": lambda each: _fact(each.shaping),
    "also": _departures,
}
