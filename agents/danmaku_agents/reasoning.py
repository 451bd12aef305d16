"""Passing on the reasoning of a Controller that another one wraps."""

from typing import Any

from danmaku_env.core.controller import Controller, Explainer, Reasoning


def reasoning_of(controller: Controller, view: Any, match: int) -> Reasoning:
    """Empty for a Controller that does not explain itself."""
    return controller.explain(view, match) if isinstance(controller, Explainer) else Reasoning()
