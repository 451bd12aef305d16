"""What a reader must know before trusting results on Barrage's levels."""

from collections import Counter
from collections.abc import Iterable

from danmaku_agents.evaluation.results import Results


def level_notes(results: Results) -> list[str]:
    settings = results.settings
    notes = []
    distinct = len(settings.keywords.get("levels", ())) or settings.keywords.get("num_levels", 0)
    if 0 < distinct < settings.episodes:
        repeats = f"The {settings.episodes:,} episodes repeat {distinct:,} level{'s' * (distinct > 1)}"
        notes.append(f"{repeats}, so the intervals are too narrow.")
    if any(level["split"] == "train" and not level["bulletml"] for level in settings.whole_levels):
        notes.append("There are training levels (split=train) among these.")
    if settings.keywords.get("split") == "train" and not settings.whole_levels:
        seen = Counter(
            row.agent
            for row in results.episodes
            if row.agent in results.training
            and "train" in (results.training[row.agent].splits or ["train"])
            and results.training[row.agent].has_seen(int(row.statistics["level"]))
        )
        notes += (
            f"{agent} played {count:,} of its {settings.episodes:,} episodes on levels that it trained on."
            for agent, count in seen.items()
        )
        notes.append("These are training levels (split=train).")
    return notes


def dropped_notes(tasks: Iterable[Results]) -> list[str]:
    counts = [row.statistics.get("dropped", 0) for results in tasks for row in results.episodes]
    episodes = f"{sum(map(bool, counts)):,} of {len(counts):,} episodes"
    note = f"In {episodes} the game dropped bullets or commands that it could not carry out"
    return [f"{note}, {sum(counts):,.0f} in all."] if any(counts) else []
