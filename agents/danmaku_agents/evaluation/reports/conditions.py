"""The conditions under which figures were measured, and what a reader must know before trusting them."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from danmaku_agents.evaluation.reports.training import limits_text
from danmaku_agents.evaluation.results import Results
from danmaku_agents.evaluation.settings import Settings, complete_keywords, content_digest
from danmaku_env.barrage import Level
from danmaku_env.games import describe

_ALWAYS_NAMED = {"difficulty": "", "map": "map "}  # each with what goes before its value
_OWN_CONTENT = ("map", "patterns", "levels")  # a user's own is held whole
_OF_NUMBERED_LEVELS = ("difficulty", "families", "split", "patterns")
_MOST_NAMED = 8  # levels
_DIGEST_LENGTH = 6  # hex digits


def conditions_of(settings: Settings) -> str:
    """The game, the split, every keyword that is not at its default, the opponent and the seeds."""
    unused = () if settings.has_numbered_levels else _OF_NUMBERED_LEVELS
    keywords = {keyword: value for keyword, value in settings.keywords.items() if keyword not in unused}
    seeds = settings.seeds
    named = {keyword: keywords[keyword] for keyword in _ALWAYS_NAMED if keyword in keywords}
    defaults = complete_keywords(settings.env, named)  # Pursuit's follow from its map
    parts = [settings.env.capitalize()]
    parts += (_ALWAYS_NAMED[keyword] + _text(keyword, value) for keyword, value in named.items())
    for keyword, value in keywords.items():
        if keyword == "rules":
            parts += (f"rules.{name}={figure:.12g}" for name, figure in value.items())
        elif value != defaults.get(keyword) or keyword == "split":
            parts.append(f"{keyword}={_text(keyword, value)}")
    if (
        len(settings.whole_levels) == 1
    ):  # its title has the split and the difficulty, which the keywords do not set
        parts.append(Level.from_dict(settings.whole_levels[0], played_before=True).title)
    game = describe(settings.env)
    if settings.kind == "bench" and (settings.opponent or game.is_duel):
        parts.append(f"against {settings.opponent or game.built_in_player}")
    return ", ".join([*parts, f"seeds {seeds[0]} to {seeds[-1]}" if len(seeds) > 1 else f"seed {seeds[0]}"])


def _text(keyword: str, value: Any) -> str:
    if isinstance(value, str):
        return value
    if keyword == "levels" and len(value) <= _MOST_NAMED and all(isinstance(each, int) for each in value):
        return json.dumps(value, separators=(",", ":"))
    if keyword in _OWN_CONTENT:
        return f"custom-{content_digest(value)[:_DIGEST_LENGTH]}"
    return json.dumps(value, separators=(",", ":"))


def caveats_of(results: Results) -> list[str]:
    return [*_of_agents(results), *_of_levels(results), *_of_patterns(results)]


def _of_agents(results: Results) -> Iterator[str]:
    entrants, limits = results.entrants, limits_text(results.settings.keywords)
    if any(len(runs) > 1 for runs in entrants.values()):
        yield "A group's intervals add the spread between its runs."
    if single := [name for name, runs in entrants.items() if len(runs) == 1 and results.trainings_of(runs)]:
        yield f"Intervals leave out the spread between training runs for {', '.join(single)}."
    for agent, training in results.training.items():
        if training.limits is not None and (own := limits_text(training.limits)) != limits:
            yield f"{agent} trained under {own or 'no limits'}, and plays here under {limits or 'none'}."
    for agent in results.unrepeatable:
        yield f"{agent} does not repeat itself: another run gives other figures, and a change may go unseen."


def _of_levels(results: Results) -> Iterator[str]:
    settings = results.settings
    distinct = len(settings.keywords.get("levels", ())) or settings.keywords.get("num_levels", 0)
    if 0 < distinct < settings.episodes:
        repeats = f"The {settings.episodes:,} episodes repeat {distinct:,} level{'s' * (distinct > 1)}"
        yield f"{repeats}, so the intervals are too narrow."
    if any(level["split"] == "train" and not level["bulletml"] for level in settings.whole_levels):
        yield "There are training levels (split=train) among these."
    if settings.keywords.get("split") == "train" and not settings.whole_levels:
        seen = Counter(
            row.agent
            for row in results.episodes
            if (training := results.training.get(row.agent))
            and "train" in (training.splits or ["train"])
            and training.has_seen(int(row.statistics["level"]))
        )
        for agent, count in seen.items():
            share = f"{count:,} of its {settings.episodes:,} episodes"
            yield f"{agent} played {share} on levels that it trained on."
        yield "These are training levels (split=train)."


def _of_patterns(results: Results) -> Iterator[str]:
    if results.left_out:  # reading the folder has named each
        yield f"{len(results.left_out):,} BulletML file(s) could not be played and are left out."
    # Full pools are a rule of the games, and matter only to one who wrote the patterns or the levels.
    tasks = [task for task, each in results.plan.items() if each.has_own_patterns or each.whole_levels]
    counts = [row.statistics.get("dropped", 0) for row in results.episodes if row.task in tasks]
    if any(counts):
        yield (
            f"In {sum(map(bool, counts)):,} of {len(counts):,} episodes the game dropped bullets or commands "
            f"that it could not carry out, {sum(counts):,.0f} in all, so a pattern may have been cut short."
        )
