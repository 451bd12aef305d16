import pytest


@pytest.fixture(autouse=True)
def _no_pictures(request, monkeypatch):
    """Drawing the curve is most of a small run's time, so only one test does."""
    if "curve" not in request.node.name:
        monkeypatch.setattr("danmaku_agents.training.run.draw_curve", lambda *_: None)
