import pytest

from danmaku_agents.evaluation import play_episodes
from danmaku_cli import showing
from danmaku_cli.main import run
from danmaku_env.recording import Recording, verify
from tests.env.display.helpers import script_window


@pytest.mark.parametrize(
    ("arguments", "players"),
    [
        (["--agent", "idle"], ("human", "cpu")),
        (["--agent", "idle", "--opponent", "human"], ("human", "human 2")),
        (["--agent", "idle", "--seat", "2", "--opponent", "tapper"], ("tapper", "human")),
        (["--agent", "ppo-barrage"], ("human",)),
        (["--env", "pursuit", "--seat", "prey"], ("tactician", "human", "built-in")),
    ],
)
def test_closing_the_window_saves_the_recording(arguments, players, tmp_path, monkeypatch):
    script_window(monkeypatch, ["period"])
    assert run(["play", *arguments, "--record", str(tmp_path / "a.dmk")]) == 0
    recording = Recording.load(tmp_path / "a.dmk")
    assert recording.players == ((0, players),)
    assert verify(recording).frames[0] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "play needs a display"),
        (["--seat", "3"], "unknown --seat"),
        (["--env", "pursuit", "--map", "open", "--seat", "sweeper"], "this map has no sweeper"),
    ],
)
def test_bad_input_is_named(arguments, message, capsys):
    assert run(["play", *arguments]) == 2
    assert message in capsys.readouterr().err


def test_every_episode_of_a_sitting_is_saved_and_no_other_file_replaced(tmp_path, monkeypatch, capsys):
    (tmp_path / "a-2.dmk").write_text("mine")
    script_window(monkeypatch, ["period", "t", "period", "period", "n", "n", "period", "t"])
    assert run(["play", "--env", "barrage", "--agent", "idle", "--record", str(tmp_path / "a.dmk")]) == 0
    saved = [Recording.load(tmp_path / name) for name in ("a.dmk", "a-3.dmk", "a-4.dmk")]
    assert [(each.seed, each.frames) for each in saved] == [(0, 1), (0, 2), (2, 1)]
    assert len(list(tmp_path.iterdir())) == 4 and (tmp_path / "a-2.dmk").read_text() == "mine"
    assert "human in barrage, test level 2 on normal: stopped" in capsys.readouterr().out


def test_closing_prints_the_sittings_mean_beside_the_agents(monkeypatch, capsys):
    def play_twice(session):
        for aid in ("", "slow motion"):
            session.restart(1)
            session.note_aid(aid)
            while not session.ended:
                session.step({0: 0})

    monkeypatch.setattr(showing, "has_display", lambda: True)
    monkeypatch.setattr(showing, "open_viewer", play_twice)
    assert run(["play", "--env=barrage", "--agent=idle", "--set=max_frames=240"]) == 0
    heading, *rows = capsys.readouterr().out.splitlines()[-5:]
    assert heading.endswith("mean of 1:")
    for row, agent in zip(rows, ("idle", "reflex", "ppo-barrage", "planner"), strict=True):
        [episode] = play_episodes("barrage", agent, [1], keywords={"max_frames": 240})
        assert row.split() == [agent.replace("idle", "human"), f"{episode.frames / 60:.1f}", "s"]
