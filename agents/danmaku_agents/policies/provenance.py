"""How a policy was trained, as far as its own file can tell."""

import dataclasses
import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from danmaku_agents.networks import retired
from danmaku_agents.networks.design import Design
from danmaku_agents.policies.file import PolicyFile
from danmaku_env.core.own_functions import ObsType
from danmaku_env.games import describe, describe_stored
from danmaku_env.shooter.limits import Limits

OWN = "own"
# The attributes that `train` gives its model.
PROGRESS = "danmaku_progress"
RUN = "danmaku_run"  # its `training`, and the `start_time` of its call of learn()

# By network and observation type: what it is handed besides the look-ahead that `features` holds.
HAND_MADE_INPUTS = {("moves", "entities"): "built-in collision test"} | retired.HAND_MADE_INPUTS
PENALTIES = ("caution", "thrift", "centring")  # parameters of earlier releases
# The hand-coded teachers that a file of the first formats may name.
_FIRST_BASELINES = (
    "idle random tapper charger dodger wide-dodger reflex attacker cpu sentry chaser axis-chaser "
    "wall-follower steering influence tactician planner"
)
_AND = " + "


@dataclass(frozen=True)
class Training:
    """It covers ancestors and teachers too. None is unknown, and "" or [] is known to be none."""

    game: str | None = None
    track: str | None = None  # features, entities, pixels, or own for a user's function
    frames: int | None = None  # played up to this checkpoint
    budget: int | None = None  # the frames that its run was limited to, if it was
    levels: int | None = None  # generated ones; 0 is unlimited
    start_level: int = 0
    families: str | list[str] | None = None
    splits: list[str] | None = None  # of the generated levels
    patterns: str | None = None  # the name of the files that it trained on, if any
    pattern_digests: list[str] | None = None  # one for each BulletML file
    teacher: str | None = None  # if it had one
    started_from: str | None = None  # the policy whose weights it began with, if any
    prior: str | None = None  # weights that were set by hand
    shaping: str | None = None  # departures from the env's default reward
    hand_made_input: str | None = None
    complete: bool | None = None  # unless it is true, it may have seen more levels and files than are listed
    limits: dict[str, int] | None = None  # the action_delay and action_hold of its last training
    task: str | None = None  # the game and the keywords that set its difficulty, as a text

    def has_seen(self, level: int) -> bool:
        """Whether a training level is one of its fixed set. An unlimited run meets hardly any twice."""
        return self.start_level <= level < self.start_level + (self.levels or 0)

    def with_design(self, design: Design) -> "Training":
        """With what a policy's design shows, which files from earlier releases leave out of their origin."""
        built_in = HAND_MADE_INPUTS.get((design.network, design.obs_type), self.hand_made_input)
        built_in = _joined(built_in, "attack rule's inputs") if design.attack_rule else built_in
        return dataclasses.replace(self, hand_made_input=built_in, limits=dataclasses.asdict(design.limits))

    def after(self, parent: "Training") -> "Training":
        """The training of a policy that began with the weights of `parent`."""
        return dataclasses.replace(
            self._with_levels_of(parent),
            frames=None if self.frames is None or parent.frames is None else self.frames + parent.frames,
            budget=None,
            teacher=_joined(parent.teacher, self.teacher),
            prior=parent.prior,
            shaping=_joined(parent.shaping, self.shaping) or (None if parent.shaping is None else ""),
        )

    def taught_by(self, name: str, teacher: "Training | None") -> "Training":
        """A teacher passes on what it has seen. A hand-coded one, given as None, has seen nothing."""
        return dataclasses.replace(self._with_levels_of(teacher) if teacher else self, teacher=name)

    def _with_levels_of(self, other: "Training") -> "Training":
        """The levels become the shortest range that covers both."""
        ranges = [(each.start_level, each.levels) for each in (self, other) if each.levels is not None]
        start = min((first for first, _ in ranges), default=0)
        count = max((first + count - start for first, count in ranges), default=None)
        families = _union(other.families, self.families)
        return dataclasses.replace(
            self,
            start_level=start,
            levels=count if all(each for _, each in ranges) else 0,
            families=families[0] if len(families) == 1 else families,
            splits=_union(other.splits, self.splits),
            patterns=_joined(other.patterns, self.patterns),
            pattern_digests=_union(other.pattern_digests, self.pattern_digests),
            complete=bool(self.complete and other.complete),
        )


def _union(*groups: str | list[str] | None) -> list[str]:
    names = ([group] if isinstance(group, str) else group or [] for group in groups)
    return list(dict.fromkeys(name for group in names for name in group))


def _joined(*texts: str | None) -> str | None:
    return _AND.join(_union(*(text.split(_AND) for text in texts if text))) or None


def track_of(obs_type: ObsType) -> str:
    return OWN if callable(obs_type) else obs_type.removeprefix("centred_")


def training_on(game: str, obs_type: str, levels: Mapping[str, Any] | None) -> Training:
    """What follows from the env alone. `levels` is from `levels_of`, or None in a game that has none."""
    levels = levels or {}
    families = levels.get("families", [])
    is_generated = "split" in levels and not levels.get("chosen")
    return Training(
        game=game,
        track=track_of(obs_type),
        levels=levels["num_levels"] if is_generated else None,
        start_level=levels["start_level"] if is_generated else 0,
        families=_union(families, chosen) if (chosen := levels.get("chosen_families")) else families,
        splits=_union(levels.get("split"), levels.get("chosen_splits")),
        pattern_digests=levels.get("pattern_digests", []),
        hand_made_input="look-ahead" if obs_type == "features" and describe(game).is_shooter else "",
        complete=not levels.get("chosen"),
    )


def training_of_run(
    design: Design, levels: Mapping[str, Any] | None, keywords: Mapping[str, Any]
) -> Training:
    """Of a run from scratch with these env keywords, but for its frames."""
    return dataclasses.replace(
        training_on(design.game, design.obs_type, levels),
        patterns=_name_of(keywords.get("patterns")),
        prior="",
        shaping=_reweighted(keywords.get("reward")) or "",
    ).with_design(design)


def _name_of(patterns: object) -> str | None:
    return patterns if isinstance(patterns, str | None) else "its own"


def _reweighted(reward: Mapping[str, Any] | None) -> str | None:
    """A term of the user's own has a text that names its function in place of a weight."""
    terms = (reward or {}).items()
    return _joined(
        *(f"{term}={each if isinstance(each, str) else format(each, 'g')}" for term, each in terms)
    )


def stored_training(stored: Mapping[str, Any]) -> Training:
    return Training(
        **{each.name: stored[each.name] for each in dataclasses.fields(Training) if each.name in stored}
    )


def training_in(policy: PolicyFile) -> Training:
    design, origin = policy.design, policy.origin
    try:
        if "complete" in origin.get("training", {}):
            training = stored_training(origin["training"]).with_design(design)
        else:
            training = _from_first_formats(design, origin)
        difficulty = origin.get("settings", {}).get("set", {}).get("difficulty")
        task = f"{design.game}, difficulty={difficulty}" if difficulty else design.game
        return dataclasses.replace(training, task=training.task or task)
    except (AttributeError, KeyError, TypeError, ValueError):  # the origin is optional, and has no digest
        unknown = Training(design.game, track_of(design.obs_type), complete=False, task=design.game)
        return unknown.with_design(design)


def _from_first_formats(design: Design, origin: Mapping[str, Any]) -> Training:
    """Their settings tell the rest, but not which files they saw, nor what helped a parent or a teacher."""
    settings, stated = origin["settings"], origin.get("training", {})
    keywords, parent = settings["set"], settings.get("start_from")
    teacher = stated.get("teacher", settings.get("imitate"))
    has_files = bool(describe(design.game).has_levels and keywords.get("patterns"))
    generated = {
        "split": "train",
        "families": stated.get("families"),
        "start_level": stated.get("start_level", keywords.get("start_level", 0)),
        "num_levels": stated.get("levels"),
    }
    only_files = has_files and not parent
    levels = None if stated.get("levels") is None or only_files else generated
    own, param = training_of_run(design, levels, keywords), settings["param"]
    has_habits = retired.has_firing_habits(design) and describe(design.game).has_weapons
    prior = _joined("reflex's weights" * bool(param.get("reflex")), "firing habits" * has_habits)
    unknown_files = has_files or bool(parent and stated.get("patterns"))
    return dataclasses.replace(
        own,
        frames=stated.get("frames", origin["steps"] * design.frame_skip),
        budget=stated.get("budget"),
        patterns=_name_of(stated.get("patterns", own.patterns)),
        pattern_digests=None if unknown_files else [],
        teacher=teacher,
        started_from=parent,
        prior=None if parent else prior or "",
        shaping=_joined(own.shaping, *filter(param.get, PENALTIES)) or (None if parent else ""),
        complete=not unknown_files
        and all(name in _FIRST_BASELINES.split() for name in _union(teacher and teacher.split(_AND))),
    )


def training_under(note: Mapping[str, Any]) -> Training:
    """What a model is known to have met in the env that wrote this note."""
    obs_type = note.get("builds_on") or note["obs_type"]
    training = training_on(describe_stored(note["id"]).name, obs_type, note.get("levels"))
    count = len(training.pattern_digests or ())
    return dataclasses.replace(
        training,
        track=track_of(note["obs_type"]),
        patterns=f"{count:,} BulletML file{'s' * (count > 1)}" if count else note.get("patterns"),
        shaping=_reweighted(note.get("reward")),
        limits=dataclasses.asdict(Limits.from_keywords(note)),
    )


def in_doubt(stages: Sequence[Training]) -> Training:
    """Of a model that went through these stages and perhaps others, so that nothing is known to be absent."""
    known = functools.reduce(lambda parent, stage: stage.after(parent), stages) if stages else Training()
    return dataclasses.replace(
        known,
        frames=None,
        budget=None,
        prior=known.prior or None,
        shaping=known.shaping or None,
        hand_made_input=known.hand_made_input or None,
        complete=False,
    )
