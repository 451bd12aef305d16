import pytest

from danmaku_agents.loading.catalogue import BASELINES, SHIPPED_POLICIES
from danmaku_cli.main import run
from danmaku_cli.options import env_keywords
from danmaku_env import __version__
from danmaku_env.barrage.generator.families import FAMILIES
from danmaku_env.games import ENV_IDS


def test_help_names_every_command(capsys):
    assert run([]) == 0
    words = capsys.readouterr().out.split()
    assert {
        "demo",
        "train",
        "bench",
        "suite",
        "league",
        "watch",
        "play",
        "replay",
        "level",
        "speed",
        "list",
    } <= set(words)


def test_version(capsys):
    assert run(["--version"]) == 0
    assert capsys.readouterr().out.strip() == __version__


def test_list_names_what_is_built_in(capsys):
    assert run(["list"]) == 0
    words = capsys.readouterr().out.replace(",", " ").split()
    settings = {"ripples", "lattice", "maze", "gale", "centred_pixels", "held-out-hard"}
    assert {*BASELINES, *SHIPPED_POLICIES, *ENV_IDS.values(), *FAMILIES, *settings} <= set(words)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["bnech"], "bench"),
        (["bench", "--episodes", "many"], "--episodes"),
        (["bench", "idle", "--env", "verses"], "did you mean 'versus'"),
        (["bench", "idle", "--set", "difficulty"], "KEY=VALUE"),
        (["watch", "idle", "--set", "rules.lives=3"], "did you mean 'life'"),
        (["watch", "idle", "--set", "patterns=missing.toml"], "missing.toml: No such file"),
        (["watch", "idle", "--difficulty", "hard", "--set", "difficulty=easy"], "disagree"),
        (["bench", "--env", "pursuit", "--map", "open", "--set", "map=maze"], "disagree"),
        (["bench", "idle", "--map", "open"], "add --env pursuit"),
        (["bench", "--env", "pursuit", "--difficulty", "hard"], "choose a --map"),
        (["speed", "--only", "env"], "did you mean 'envs'"),
    ],
)
def test_bad_input_is_one_line_and_status_2(arguments, message, capsys):
    assert run(arguments) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert message in line


def test_set_reads_numbers_words_and_dotted_names():
    assignments = ["character=mist", "max_frames = 1_000", "reward.hit=-2.5", "rules.life=3"]
    expected = {"character": "mist", "max_frames": 1000, "reward": {"hit": -2.5}, "rules": {"life": 3}}
    assert env_keywords("survival", "hard", None, assignments) == {"difficulty": "hard", **expected}
