import pytest

from danmaku_env.bulletml import trace


@pytest.fixture
def run(tmp_path):
    def traced(content, frames=12, rank=0.5, rand=0.25):
        path = tmp_path / "mine.xml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return trace(path, frames, rank, rand)

    return traced
