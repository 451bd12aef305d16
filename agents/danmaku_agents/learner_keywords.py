"""The env keywords that concern a learner, and so do nothing where agents play."""

import logging
from collections.abc import Mapping
from typing import Any

LEARNER_KEYWORDS = (
    "action_type",
    "frame_skip",
    "frame_stack",
    "obs_type",
    "repeat_action_probability",
    "reward",
)


def note_learner_keywords(keywords: Mapping[str, Any]) -> None:
    unused = [keyword for keyword in LEARNER_KEYWORDS if keyword in keywords]
    if unused:
        logging.getLogger(__name__).warning(
            "No effect here: %s. Agents send a key word every frame, and a policy keeps its own settings.",
            ", ".join(unused),
        )
