import pytest

from danmaku_env import DanmakuError, make_game
from danmaku_env.pursuit.layout import MAX_MAP_BYTES, MAX_SIDE, MAX_UNITS

CLEAN = "e.#\n.s.\n#.p\n"


def load(tmp_path, content):
    path = tmp_path / "map.txt"
    path.write_bytes(content.encode())
    return make_game("pursuit", map=path)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", " \t\n"),
        CLEAN.replace("\n", "\n  "),
        "\n \n" + CLEAN + "\n\n",
        CLEAN.rstrip(),
        CLEAN.upper(),
        CLEAN.replace(".", "*"),
    ],
)
def test_a_map_as_people_type_it_reads_as_a_clean_one_with_plain_rules(tmp_path, content):
    assert load(tmp_path, content).settings() == {
        "map": ["e.#", ".s.", "#.p"],
        "move_points": 1,
        "attack_range": 0,
        "hit_points": 1,
        "prey_hit_points": [1],
        "prey": "still",
        "max_steps": 36,
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\ne..\n.p\n", "line 3, column 3: this row has 2 cells, but the first has 3"),
        ("e.\n.p.\n", "line 2, column 3: this row has 3"),
        ("e.\n\n.p\n", "line 2, column 1: this row has 0"),
        ("e..\n  .xp\n", "line 2, column 4: unknown character 'x'"),
        ("e p\n", "line 1, column 2: unknown character ' '"),
        ("..\n.p\n", "line 2, column 2: the map ends without a hunter"),
        ("e.\n..\n", "line 2, column 2: the map ends without prey"),
        ("ep\n.E\n", "line 2, column 2: a second hunter"),
        (" \n", "line 1, column 1: the map is empty"),
        pytest.param("ep" + "." * (MAX_SIDE - 1), "line 1, column 1025: .* 1,024 columns", id="wide"),
        pytest.param("e\np\n" + ".\n" * (MAX_SIDE - 1), "line 1025, column 1: .* 1,024 rows", id="tall"),
        pytest.param("e" + "p" * MAX_UNITS, "line 1, column 257: .* 256 units", id="crowded"),
        pytest.param("." * (MAX_MAP_BYTES + 1), "larger than the limit", id="huge"),
    ],
)
def test_a_bad_map_is_refused_with_its_line_and_column(tmp_path, content, message):
    with pytest.raises(DanmakuError, match=f"map.txt.*{message}"):
        load(tmp_path, content)
