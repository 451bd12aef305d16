import gc
import os

import pytest

os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
# Tests run side by side; a thread pool in each would only fight over the cores.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_collection_finish():
    """Otherwise the collector walks all of torch again and again, above all while numba compiles."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True, scope="session")
def _compile_notice_given():
    """It is printed once a process, and would land in the output of whichever test compiles first."""
    from danmaku_env.compiler.cache import announce_compiling

    announce_compiling()
