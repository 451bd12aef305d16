"""What must stand beside an agent's figure: the help that it had, and the test data that it trained on."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from danmaku_agents.evaluation.settings import Settings
from danmaku_agents.policies.provenance import Training
from danmaku_env.barrage.generator.families import FAMILY_SETS
from danmaku_env.envs.usage import levels_of
from danmaku_env.games import describe

NONE, UNKNOWN = "none", "unknown"


def help_had(trainings: Iterable[Training]) -> str:
    """Anything besides the game's own reward and raw objects. It is empty for hand-coded agents."""
    return _joined(each for training in trainings for each in _help(training))


def seen_test_data(trainings: Iterable[Training], tasks: Collection[Settings]) -> str:
    """It is empty for hand-coded agents, and where the tasks hold nothing back from training."""
    return _joined(each for training in trainings for task in tasks for each in _test_data(training, task))


def is_seen(test_data: str) -> bool:
    return test_data not in ("", NONE, UNKNOWN)


def _joined(findings: Iterable[str]) -> str:
    distinct = dict.fromkeys(findings)
    known = [each for each in distinct if each not in (NONE, UNKNOWN)]
    if UNKNOWN in distinct:
        known.append(f"rest {UNKNOWN}" if known else UNKNOWN)
    return ", ".join(known or distinct)


def _help(training: Training) -> Iterator[str]:
    yield f"teacher {training.teacher}" if training.teacher else NONE
    named = [(training.prior, "prior"), (training.shaping, "shaping"), (training.hand_made_input, "")]
    yield from (UNKNOWN if fact is None else (word or fact) if fact else NONE for fact, word in named)


def _test_data(training: Training, settings: Settings) -> Iterator[str]:
    keywords, game = settings.keywords, describe(settings.env)
    if not game.has_levels:
        if keywords.get("patterns", "train") != "train":
            yield _attack_patterns(training, keywords["patterns"])
        return
    played = [keywords] * settings.has_numbered_levels + settings.whole_levels
    generated = [each for each in played if not (each.get("patterns") or each.get("bulletml"))]
    checks = {}
    if texts := [text for each in played for text in _bulletml_texts(each)]:
        digests = (levels_of({"patterns": {"": text}})["pattern_digests"][0] for text in texts)
        count = sum(digest in (training.pattern_digests or ()) for digest in digests)
        checks[f"{count:,} of these files"] = bool(count)
    if held_out := _families("held-out") & set().union(
        *(_families(each.get("families")) for each in generated)
    ):
        checks["held-out families"] = bool(held_out & _families(training.families))
    if any(each.get("split") == "test" for each in generated):
        checks["test levels"] = "test" in (training.splits or ())
    yield from (what if found else NONE if training.complete else UNKNOWN for what, found in checks.items())


def _bulletml_texts(level: Mapping[str, Any]) -> list[str]:
    return [level["bulletml"]] if level.get("bulletml") else list(level.get("patterns", {}).values())


def _families(named: str | list[str] | None) -> set[str]:
    names = named.split(",") if isinstance(named, str) else named or []
    return {family for name in map(str.strip, names) for family in FAMILY_SETS.get(name, (name,))}


def _attack_patterns(training: Training, played: object) -> str:
    """Of the charge games. A policy keeps only the name of a user's own set, so that proves nothing."""
    if (
        training.complete
        and training.game
        and not training.started_from
        and not describe(training.game).has_weapons
    ):
        return NONE
    trained = set((training.patterns or "train").split(" + "))
    if isinstance(played, str) and trained & {"test", "all"}:
        return "test patterns"
    return NONE if training.complete and trained <= {"train", "test", "all"} else UNKNOWN
