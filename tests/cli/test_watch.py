import gzip
import os
import shutil
import signal
import sys

import imageio_ffmpeg
import pytest
from PIL import Image, ImageSequence

from danmaku_agents.evaluation import play_episodes
from danmaku_agents.loading.catalogue import policy_path
from danmaku_cli import showing
from danmaku_cli.main import run
from danmaku_env.core.files import locked
from danmaku_env.recording import Recording, verify
from tests.env.display.helpers import bulletml_ring, script_window
from tests.env.recording.helpers import short_recording
from tests.platforms import needs_posix

SHORT = ["watch", "idle", "--set", "max_frames=30"]


class Interrupted:
    def reset(self, matches, seeds):
        pass

    def keys(self, view):
        if view.frames[0] == 25:
            raise KeyboardInterrupt
        return [0x40]


class Signalled(Interrupted):
    number = signal.SIGTERM

    def keys(self, view):
        if view.frames[0] == 3:
            signal.raise_signal(self.number)
        return [0x40]


class Misreads(Interrupted):
    def keys(self, view):
        return view.player.lives


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def gif_seconds(path):
    with Image.open(path) as gif:
        return sum(picture.info["duration"] for picture in ImageSequence.Iterator(gif)) / 1000


def test_headless_prints_the_result_and_writes_what_is_asked(tmp_path, capsys):
    video = "a.mp4" if os.name == "nt" else "a:b.mp4"  # ffmpeg would take a: for a protocol
    assert run([*SHORT, "--headless", "--record", "new/a.dmk", "--video", video]) == 0
    assert (
        "idle in survival, seed 0: timeout after 30 frames (0.5 s), hits taken 0" in capsys.readouterr().out
    )
    assert verify(Recording.load("new/a.dmk")).frames[0] == 30
    reader = imageio_ffmpeg.read_frames(str(tmp_path / video))
    assert next(reader)["fps"] == 60
    assert sum(1 for _ in reader) == 31


def test_with_no_display_the_ending_is_saved_as_a_gif(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(showing, "_PREVIEW_SECONDS", 0.25)
    (tmp_path / "survival-seed0.gif").write_text("mine")
    with locked("survival-seed0-2.gif"):
        assert run(SHORT) == 0
    assert f"Saved frames 15 to 30 as {tmp_path / 'survival-seed0-3.gif'}" in capsys.readouterr().out
    assert gif_seconds("survival-seed0-3.gif") == pytest.approx(0.3)
    assert (tmp_path / "survival-seed0.gif").read_text() == "mine"


def test_with_no_display_and_no_video_extra_the_result_still_comes(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    assert run(SHORT) == 0
    out, err = capsys.readouterr()
    assert "timeout after 30 frames" in out
    assert err.count("\n") == 1 and "video extra" in err
    assert run([*SHORT, "--video", "a.gif"]) == 2


def test_ctrl_c_still_saves_the_recording():
    assert run(["watch", f"{__name__}:Interrupted", "--headless", "--record", "a.dmk"]) == 130
    assert verify(Recording.load("a.dmk")).frames[0] == 25


@pytest.mark.parametrize("name", ["SIGTERM", pytest.param("SIGHUP", marks=needs_posix("SIGHUP"))])
@pytest.mark.parametrize("command", ["watch --headless", "watch", "play --agent", "replay old.dmk --agent"])
def test_a_signal_saves_what_was_played(command, name, monkeypatch, tmp_path):
    number = getattr(signal, name)
    short_recording("survival").save("old.dmk")
    script_window(monkeypatch, ["tab", *["period"] * 9])
    monkeypatch.setattr(Signalled, "number", number)
    handler = signal.getsignal(number)
    assert run([*command.split(), f"{__name__}:Signalled", "--record", "a.dmk"]) == 128 + number
    assert verify(Recording.load("a.dmk")).frames[0] == 3
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.dmk", "old.dmk"]
    assert signal.getsignal(number) == handler


@pytest.mark.parametrize("agent", ["idle", f"{__name__}:Signalled"], ids=["first", "second"])
def test_a_signal_while_saving_loses_nothing(agent, monkeypatch):
    save = Recording.save
    monkeypatch.setattr(Recording, "save", lambda *given: (signal.raise_signal(signal.SIGTERM), save(*given)))
    assert run(["watch", agent, *SHORT[2:], "--headless", "--record", "a.dmk"]) == 143
    assert Recording.load("a.dmk").frames >= 3


@needs_posix("SIGHUP")
def test_under_nohup_a_closed_terminal_stops_nothing(monkeypatch):
    monkeypatch.setattr(Signalled, "number", signal.SIGHUP)
    handler = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        assert run(["watch", f"{__name__}:Signalled", *SHORT[2:], "--headless"]) == 0
    finally:
        signal.signal(signal.SIGHUP, handler)


@pytest.mark.parametrize(
    ("flag", "name"), [("--record", "a.dmk"), ("--video", "a.mp4"), ("--video", "a.gif")]
)
@needs_posix("/dev/full")
def test_a_full_disk_is_reported_with_the_files_name(flag, name, tmp_path, capsys):
    (tmp_path / f".a.{os.getpid()}.draft{name[1:]}").symlink_to("/dev/full")
    assert run(["watch", "idle", "--set", "max_frames=2", "--headless", flag, name]) == 2
    error = capsys.readouterr().err
    assert error.startswith(f"danmaku: {name}: ") and error.endswith("No space left on device\n")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("command", [SHORT, ["play"], ["replay", "old.dmk"]])
@pytest.mark.parametrize(("flag", "name"), [("--record", "a.dmk"), ("--video", "a.mp4")])
def test_a_file_that_another_command_will_write_is_refused(command, flag, name, capsys):
    with locked(name):
        assert run([*command, flag, name]) == 2
    assert f"{name} is in use by another run" in capsys.readouterr().err


def test_a_pattern_can_be_tried_without_a_window(capsys):
    from danmaku_env.duel.patterns.toml_format import load_patterns

    name = load_patterns("train")[0].name
    assert run(["watch", "--pattern", name, "--level", "3", "--headless"]) == 0
    assert capsys.readouterr().out.startswith(f"{name} at level 3: at most ")


def test_a_bulletml_preview_reports_what_was_dropped(tmp_path, capsys):
    (tmp_path / "calm.XML").write_text(bulletml_ring("8 * $rank", speed=9))
    (tmp_path / "flood.xml").write_text(bulletml_ring(600, speed=0))
    assert run(["watch", "--pattern", "calm.XML", "--rank", "0.25", "--headless"]) == 0
    assert run(["watch", "--pattern", "flood.xml", "--headless"]) == 0
    calm, flood = capsys.readouterr().out.splitlines()
    assert calm == "calm.XML at rank 0.25: at most 2 bullets in 600 frames"
    assert flood.startswith("flood.xml at rank 0.5: at most ") and flood.endswith(" were dropped")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--pattern a.xml --level 3", "give its --rank"),
        ("--pattern ring --rank 1", "give this pattern a --level"),
        ("--pattern a.xml --rank nan", "rank must be a number from 0 to 1"),
        ("--pattern gone.xml", "gone.xml: No such file"),
        ("idle --env barrage --level 3", "--seed picks the level"),
    ],
)
def test_a_patterns_options_are_checked(arguments, message, tmp_path, capsys):
    (tmp_path / "a.xml").write_text(bulletml_ring(3))
    assert run(["watch", *arguments.split()]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give an AGENT"),
        (["dodgre"], "did you mean 'dodger'"),
        (["idle", "--opponent", "idle"], "add --env versus"),
        (["idle", "--video", "a.avi"], ".mp4 or .gif"),
        (["idle", "--video", "kept.dmk/a.gif"], "cannot write in"),
        (["idle", "--pattern", "ring"], "--pattern goes only with"),
    ],
)
def test_bad_input_is_one_line_and_loses_nothing(arguments, message, tmp_path, capsys):
    short_recording("survival").save("kept.dmk")
    kept = (tmp_path / "kept.dmk").read_bytes()
    assert run(["watch", *arguments, "--record", "kept.dmk", "--overwrite"]) == 2
    error = capsys.readouterr().err
    assert message in error and error.count("\n") == 1
    assert (tmp_path / "kept.dmk").read_bytes() == kept


@pytest.mark.parametrize("command", [SHORT, ["play"], ["replay", "a.dmk"]])
@pytest.mark.parametrize("content", [b"print(1)", gzip.compress(b"{}")], ids=["text", "gzip"])
def test_record_replaces_no_other_file_and_takes_no_folder(command, content, tmp_path, capsys):
    (tmp_path / "mine.dmk").write_bytes(content)
    assert run([*command, "--record", "mine.dmk"]) == run([*command, "--record", "tapes/"]) == 2
    first, second = capsys.readouterr().err.splitlines()
    assert "is not a recording" in first and "tapes/ names a folder" in second
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [content]


def test_a_recording_is_replaced_only_once_a_frame_is_played():
    short_recording("survival").save("a.dmk")
    assert run(["watch", f"{__name__}:Misreads", "--headless", "--record", "a.dmk", "--overwrite"]) == 2
    assert Recording.load("a.dmk").frames == 400
    assert run([*SHORT, "--headless", "--record", "a.dmk", "--overwrite"]) == 0
    assert Recording.load("a.dmk").frames == 30


@pytest.mark.parametrize("command", [SHORT, ["play"], ["replay", "old.dmk"]])
@pytest.mark.parametrize(("flag", "name"), [("--record", "old.dmk"), ("--video", "old.gif")])
def test_no_recording_or_video_is_replaced_unasked(command, flag, name, tmp_path, capsys):
    short_recording("survival").save(name)
    before = (tmp_path / name).read_bytes()
    assert run([*command, flag, name]) == 2
    assert f"would replace {name}" in capsys.readouterr().err
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_two_sittings_never_share_a_name(tmp_path, capsys):
    for name in ("me-2.dmk", "me-3.dmk", "me-2024.dmk"):
        short_recording("survival").save(name)
    assert run([*SHORT, "--headless", "--record", "me.dmk"]) == 2
    assert "would replace me-2.dmk, me-3.dmk;" in capsys.readouterr().err
    assert run([*SHORT, "--headless", "--record", "me.dmk", "--overwrite"]) == 0
    assert {path.name for path in tmp_path.iterdir()} == {"me.dmk", "me-2024.dmk"}


def test_an_agents_error_is_located_in_its_own_file(capsys):
    assert run(["watch", f"{__name__}:Misreads", "--headless"]) == 2
    line = Misreads.keys.__code__.co_firstlineno + 1
    assert capsys.readouterr().err.endswith(f"'lives'; did you mean 'life'? (test_watch.py, line {line})\n")


@pytest.mark.parametrize("command", [[*SHORT, "--headless"], ["play", "--agent", "idle"]])
def test_a_learners_keyword_gets_a_note(command, caplog):
    run([*command, "--set", "frame_skip=4"])
    assert "No effect here: frame_skip" in caplog.text


@pytest.mark.parametrize("keywords", [{}, {"split": "train"}, {"repeat_action_probability": 0.9}], ids=str)
def test_watch_shows_the_episode_that_a_benchmark_scores(keywords, capsys):
    [episode] = play_episodes("barrage", "reflex", [5], keywords=keywords)
    assignments = [f"--set={key}={value}" for key, value in keywords.items()]
    assert run(["watch", "reflex", "--env", "barrage", "--seed", "5", "--headless", *assignments]) == 0
    assert f"after {episode.frames:,} frames" in capsys.readouterr().out


def test_a_level_that_is_survived_reads_cleared(tmp_path, capsys):
    record = str(tmp_path / "a.dmk")
    assert (
        run(["watch", "idle", "--env=barrage", "--set=max_frames=30", "--headless", "--record", record]) == 0
    )
    assert run(["replay", record, "--verify"]) == 0
    assert capsys.readouterr().out.count("test level 0 on normal: cleared after 30 frames") == 2
    assert Recording.load(record).outcome == "timeout"


def test_agents_side_by_side_play_the_episodes_that_they_play_alone(capsys):
    command = ["watch", "idle", "random", "--env=barrage", "--seed=3", "--set=max_frames=9", "--headless"]
    assert run([*command, "--record", "a.dmk", "--video", "a.gif"]) == 0
    assert capsys.readouterr().out.count("in barrage, test level 3 on normal") == 2
    alone = short_recording("barrage", split="test", max_frames=9)
    assert Recording.load("a.dmk").players == ((0, ("idle",)),)
    assert Recording.load("a-2.dmk").keys.tolist() == alone.keys.tolist()
    with Image.open("a.gif") as gif:
        assert gif.size == (2 * 648, 540)


def test_each_episode_of_a_run_has_its_newest_weights(tmp_path, monkeypatch, capsys):
    (tmp_path / "run").mkdir()
    shutil.copy2(policy_path("ppo-barrage"), "run/best.safetensors")

    def train_and_go_on(show, goes_on):
        for seeds_on in (0, None):
            while not show.ended:
                show.step({})
            if seeds_on is not None:
                assert not goes_on()
                shutil.copy(policy_path("ppo-barrage-entities"), "run/latest.safetensors")
                assert goes_on()
                show.restart(seeds_on)

    monkeypatch.setattr(showing, "has_display", lambda: True)
    monkeypatch.setattr(showing, "open_viewer", train_and_go_on)
    assert run(["watch", "run", "--set=max_frames=40", "--record", "a.dmk"]) == 0
    assert "Taking up the newest weights" in capsys.readouterr().out
    for name, agent in {"a.dmk": "ppo-barrage", "a-2.dmk": "ppo-barrage-entities"}.items():
        alone = short_recording("barrage", 0, agents=[agent], split="test", max_frames=40)
        assert Recording.load(name).keys.tolist() == alone.keys.tolist()
    assert Recording.load("a-2.dmk").players_at(0)[0].startswith("run at ")


@pytest.mark.parametrize(
    ("arguments", "printed"),
    [
        ("ppo-barrage-human --set max_frames=1", "trained under action_delay="),
        ("idle ppo-barrage --set max_frames=1", "idle in barrage, test level 0"),
        ("ppo-pursuit --set max_steps=1", "ppo-pursuit in pursuit"),
        ("idle --opponent ppo-versus --set max_frames=1", "idle in versus"),
        ("ppo-barrage --env blitz --set max_frames=1", "ppo-barrage in blitz"),
    ],
)
def test_without_env_a_trained_agent_plays_its_own_game(arguments, printed, capsys):
    assert run(["watch", *arguments.split(), "--headless"]) == 0
    assert printed in capsys.readouterr().out
