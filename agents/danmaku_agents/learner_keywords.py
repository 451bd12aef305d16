"""The env keywords that only say how a learner meets the game, and so do nothing where agents play."""

import logging
from collections.abc import Mapping
from typing import Any

LEARNER_KEYWORDS = ("action_type", "frame_skip", "frame_stack", "obs_type", "reward")


def without_learner_keywords(keywords: Mapping[str, Any]) -> dict[str, Any]:
    if unused := [keyword for keyword in LEARNER_KEYWORDS if keyword in keywords]:
        logging.getLogger(__name__).warning(
            "No effect here: %s. Agents send a key word every frame, and a policy keeps its own settings.",
            ", ".join(unused),
        )
    return {keyword: value for keyword, value in keywords.items() if keyword not in unused}
