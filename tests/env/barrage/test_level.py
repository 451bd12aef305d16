import dataclasses
import json
import pickle

import numpy as np
import pytest

from danmaku_cli.main import run
from danmaku_env import DanmakuError
from danmaku_env.barrage import Attack, Level, save_level
from danmaku_env.barrage.level import MAX_BYTES
from danmaku_env.barrage.preview import BulletMLPreview
from danmaku_env.recording import Recording, verify
from danmaku_env.shooter.kinds import DIFFICULTIES
from tests.env.barrage.helpers import RING, stand, started
from tests.env.bulletml.helpers import RandomPattern
from tests.env.recording.helpers import STORED


def played(game, frames=1200):
    return [stand(game, 100).checksum() for _ in range(frames // 100)]


def episode(level, frames=1200):
    return played(started([99], True, levels=[level], max_frames=frames), frames)


def bullets(levels):
    game = stand(started(list(range(len(levels))), True, levels=levels), 1200)
    return game.statistics()["bullet_frames"] / 1200


@pytest.fixture
def pattern(tmp_path):
    (tmp_path / "mine.xml").write_text(RandomPattern(2).text())
    return tmp_path / "mine.xml"


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_a_generated_level_plays_as_its_number_does_even_past_the_usual_end(difficulty):
    keywords = {"difficulty": difficulty, "split": "test", "families": "all"}
    expected = played(started([5], True, max_frames=1600, **keywords), 1600)
    level = Level.generate(5, **keywords)
    assert episode(level, 1600) == episode(dataclasses.replace(level), 1600) == expected


def test_the_listed_attacks_are_those_that_are_played():
    level = Level.generate(8, "lunatic")
    scripted = level.with_attack(10, 0, x=0)  # an emitter that never enters
    assert scripted != level and episode(scripted) == episode(level)
    assert episode(level.with_attack(1, 0, x=0)) != episode(level)


def test_it_is_a_small_immutable_value():
    level = Level.generate(3)
    assert level == Level.generate(3) != Level.generate(3, "hard") == dataclasses.replace(level, pressure=2)
    for each in (level, level.mutated(0)):
        assert {each: 1}[pickle.loads(pickle.dumps(each))] and len(pickle.dumps(each)) < 7000
    with pytest.raises(dataclasses.FrozenInstanceError):
        level.pressure = 2
    with pytest.raises(TypeError):
        level.emitters[1][0].numbers["speed"] = 9


def test_a_level_made_by_hand_fires_what_it_says():
    ring = Attack("ring", x=20, y=100, numbers={"count": 10, "period": 200})
    level = Level([[ring], [ring]], rank=0, entry_frames=[0, 50])
    game = stand(started([0], True, levels=level), 31)
    view = game.view()
    assert (view.bullets.count[0], view.enemies.count[0], view.enemies.x[0, 0]) == (10, 1, 20)
    assert stand(game, 50).view().enemies.count[0] == 2
    assert len(level.with_attack(0, 0, program="fan/1", count=3).emitters[0][0].numbers) == 6


@pytest.mark.parametrize("sentries", [0, 1])
@pytest.mark.parametrize(("count", "pressure"), [(7, 1), (10, 1), (11, 1.01), (11, -1)])
def test_every_emitter_of_a_hand_built_level_enters(count, pressure, sentries, tmp_path):
    emitters = [[Attack("sentry")]] * sentries + [[Attack("fan", x=each)] * 5 for each in range(count)]
    level = Level(emitters, pressure)
    level.save(tmp_path / "level.json")
    game = started([0, 1, 2], True, levels=[level, level.as_dict(), tmp_path / "level.json"])
    assert stand(game, 1001).view().enemies.count.tolist() == [len(emitters)] * 3
    assert [game.level_of(match) for match in range(3)] == [level] * 3


def test_a_recording_of_a_level_that_is_now_mended_or_refused_still_verifies():
    game = verify(Recording.load(STORED / "recordings" / "barrage-hand-built-v0.dmk"))
    level = game.level_of(0)
    assert (len(level.emitters), game.view().enemies.count[0], game.frames[0]) == (9, 2, 700)
    assert level.emitters[0][0].numbers["count"] == -5


@pytest.mark.parametrize(
    "changes", [{"families": "held-out", "split": "test"}, {"split": "test"}, {"number": 4}], ids=str
)
def test_replacing_what_the_generator_goes_by_draws_the_level_again_unless_it_was_edited(changes):
    level = Level.generate(3)
    assert dataclasses.replace(level, **changes) == Level.generate(**{"number": 3} | changes)
    for edited in (level.mutated(0), level.with_attack(1, 0, x=0)):
        with pytest.raises(DanmakuError, match="would stay as they are"):
            dataclasses.replace(edited, **changes)


def test_emitters_that_are_given_are_kept_and_their_families_are_named():
    level, other = Level.generate(3), Level.generate(4, families="weave")
    mixed = dataclasses.replace(level, emitters=other.emitters)
    assert mixed.emitters == other.emitters and mixed.families == (*level.families, "weave")
    with pytest.raises(DanmakuError, match="its families cannot change"):
        dataclasses.replace(Level([[Attack("ring")]]), families="held-out")


@pytest.mark.parametrize("numbers", [{"count": -5}, {"count": 0}, {"period": 0.5}, {"delay": -1}], ids=str)
def test_a_number_that_cannot_mean_what_it_says_is_refused(numbers):
    with pytest.raises(DanmakuError, match=f"{next(iter(numbers))} must be a number from"):
        Level.generate(3).with_attack(1, 0, program="split", **numbers)


def test_ids_are_those_of_earlier_versions():
    assert Level.generate(3).id == 760651151815109849


def test_more_pressure_means_more_bullets_between_and_beyond_the_names():
    pressures = [-1, -0.5, 0, 0.5, 1, 1.5, 2, 3, 4, 5]
    counts = bullets([Level.generate(number, each) for each in pressures for number in range(4)])
    assert (np.diff(counts.reshape(len(pressures), -1).mean(axis=1)) > 0).all()


def test_a_mutation_is_repeatable_and_small():
    parents = [Level.generate(number) for number in range(12)]
    children = [parent.mutated(seed) for seed, parent in enumerate(parents)]
    assert children[0] == parents[0].mutated(0) != parents[0].mutated(1)
    for parent, child in zip(parents, children, strict=True):
        assert np.count_nonzero(np.array(parent.emitters) != np.array(child.emitters)) == 1
    changes = np.abs(bullets(children) / bullets(parents) - 1)
    assert changes.min() > 0 and changes.mean() < 0.05


def test_a_long_line_of_mutations_stays_valid(pattern):
    for level in (Level.generate(1), Level.from_bulletml(pattern)):
        for seed in range(300):
            level = level.mutated(seed)
        assert Level.from_dict(json.loads(json.dumps(level.as_dict()))) == level


@pytest.mark.parametrize("name", ["level.json", "level.xml", "level.BulletML", "level"])
def test_a_saved_level_gives_the_same_episode_back(name, tmp_path, pattern):
    edited = dataclasses.replace(Level.generate(3, 2.5).mutated(1), name="a --> b")
    for level in (Level.generate(3), edited, Level.from_bulletml(pattern, rank=0.9)):
        level.save(tmp_path / name, overwrite=True)
        loaded = Level.load(tmp_path / name)
        assert loaded == level and episode(loaded, 300) == episode(level, 300)


def test_saving_loses_no_file_of_the_users(tmp_path, pattern):
    text = pattern.read_text()
    for save in (Level.generate(3).save, lambda path: save_level(path, 3)):
        with pytest.raises(DanmakuError, match="exists"):
            save(pattern)
        with pytest.raises(DanmakuError, match="another format's suffix"):
            save(tmp_path / "level.dmk")
    assert pattern.read_text() == text
    save_level(tmp_path / "ours.xml", 3)
    save_level(tmp_path / "ours.xml", 4)
    assert Level.load(tmp_path / "ours.xml") == Level.generate(4)


def test_an_export_that_was_edited_plays_as_it_now_stands(tmp_path):
    path = tmp_path / "level.xml"
    Level.generate(3).save(path)
    (tmp_path / "wide.xml").write_text(path.read_text().replace("UTF-8", "UTF-16"), "utf-16")
    assert Level.load(tmp_path / "wide.xml") == Level.generate(3)
    path.write_text(path.read_text().replace("<wait>60<", "<wait>50<"))
    assert "<wait>50<" in Level.load(path).bulletml


def test_bulletml_that_a_release_saved_still_opens():
    level = Level.load(STORED / "patterns" / "level-3.xml")
    assert stand(started([0], True, levels=level), 200).view().bullets.count[0] > 20


def test_a_stored_level_file_still_plays_the_same():
    assert episode(Level.load(STORED / "patterns" / "level-1.json"), 400)[-1] == 2826557694


def test_a_level_from_bulletml_is_what_the_preview_shows(pattern):
    preview, game = (
        BulletMLPreview(pattern, 0.8),
        started([7], True, levels=Level.from_bulletml(pattern, 0.8)),
    )
    for _ in range(300):
        preview.advance()
    view = stand(game, 300).view()
    assert game.checksum() == preview.game.checksum() and view.bullets.count[0] > 0
    assert (view.enemies.count[0], view.pattern_rank[0], view.title(0)) == (1, 0.8, "mine.xml")


def test_the_command_saves_a_level_that_the_keyword_takes(tmp_path, capsys):
    path = str(tmp_path / "7.json")
    assert run(["level", "7", "--difficulty", "2.5", "--out", path]) == 0
    assert "Saved test level 7 on pressure 2.5" in capsys.readouterr().out
    assert episode(path, 200) == episode(Level.generate(7, 2.5, "test"), 200)


def changed(**changes):
    return json.dumps(Level.generate(3).as_dict() | changes)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (changed()[:-9], "not valid JSON"),
        ("[" * 10**5, "not valid JSON"),
        (" " * (MAX_BYTES + 1), "larger than the limit"),
        ('{"format": 1, "episodes": []}', "not a level"),
        (changed()[:-1] + ', "pressure": 3}', "'pressure' is given twice"),
        (
            changed(emitters=[[{"program": "ring", "x": 0, "y": 1}]]).replace('"y"', '"x"'),
            "'x' is given twice",
        ),
        (
            changed(emitters=[[{"program": "ring", "numbers": {"count": -5}}]]),
            "count must be a number from 1",
        ),
        (changed(format=2), "upgrade"),
        (changed(presure=2), "did you mean 'pressure'"),
        (changed(pressure=float("nan")), "from -1 to 5"),
        (changed(emitters=[[{"program": "ring"}]] * 13), "1 to 12"),
        (changed(emitters=[[]]), r"emitters\[0\] must be a list"),
        (changed(emitters=[[{"program": "fan"}, {"x": 0}]]), r"\[0\]\[1\]: unknown program"),
        (changed(emitters=[[{"program": "ring", "numbers": {"sped": 1}}]]), "did you mean 'speed'"),
        (changed(emitters=[[{"program": "ring", "y": 1e9}]]), "y must be a number"),
        (changed(emitters=[[{"program": "bulletml"}]]), "without BulletML"),
        (changed(emitters=[[{"program": "ring"}]], bulletml=RING), "with BulletML"),
        (changed(entry_frames=[5, 0]), "rising order"),
        (changed(entry_frames=[0] * 12), "1 to 11"),
        (changed(bulletml="<bulletml/>"), "nothing would run"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_damaged_file_is_refused_with_its_cause(content, message, tmp_path):
    (tmp_path / "bad.json").write_text(content)
    with pytest.raises(DanmakuError, match=rf"bad\.json.*{message}"):
        Level.load(tmp_path / "bad.json")
