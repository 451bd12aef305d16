import json

import pytest

from tests.env.shooter.exactness import digest
from tests.processes import python


@pytest.mark.parametrize(("game", "frames"), [("survival", 3000), ("versus", 2500)])
def test_plain_numpy_gives_the_same_bits(game, frames):
    expected, totals = digest(game, frames)
    plain = python("-m", "tests.env.shooter.exactness", game, frames, NUMBA_DISABLE_JIT="1")
    assert json.loads(plain.stdout) == [expected, totals]
    assert min(totals["hits"], totals["sent_card"], totals["ring_clears"]) > 0
    assert totals["c1"] + totals["c2"] + totals["c3"] + totals["c4"] > totals["bombs"]


def test_no_index_is_out_of_bounds(tmp_path):
    code = "from tests.env.duel import test_properties as p; p.play_and_check('versus', p.FLOOD)"
    result = python("-c", code, NUMBA_BOUNDSCHECK="1", NUMBA_OPT="0", NUMBA_CACHE_DIR=str(tmp_path))
    assert "compiling" in result.stderr
