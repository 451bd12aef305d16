import dataclasses

import numpy as np
import pytest

from danmaku_env import Reasoning, make_game
from danmaku_env.core.task import rows_of
from danmaku_env.display.drawing.painter import Painter, new_surface, pixels_of
from danmaku_env.display.drawing.palette import TINTS
from danmaku_env.display.drawing.render_state import PEOPLE, RenderState
from danmaku_env.display.playback.session import Session
from danmaku_env.display.scenes.choice import draw_frame, render, scene_for
from danmaku_env.shooter.kinds import CHARACTER_NAMES
from tests.env.display.helpers import bulletml_ring
from tests.env.recording.helpers import short_lineup


def drawn(state, size=(480, 270), zoom=1.0):
    scene, surface = scene_for(state), new_surface(size)
    scene.camera.zoom_at(scene.camera.arena.centre, zoom)
    scene.draw(surface, state)
    return pixels_of(surface)


def first_state(game, **keywords):
    return Session(short_lineup(game, **keywords), 0).render_states()[0]


@pytest.mark.parametrize("character", CHARACTER_NAMES)
def test_every_stage_of_a_busy_match_can_be_drawn(character):
    keywords = {"character": character, "opponent_character": character, "difficulty": "lunatic"}
    lineup = short_lineup("versus", [], max_frames=3000, **keywords)
    lineup.reset(np.arange(1), np.arange(1))
    pictures = []
    while lineup.game.playing[0]:
        lineup.game.advance(lineup.keys())
        if lineup.game.frames[0] % 150 == 0 or not lineup.game.playing[0]:
            state = dataclasses.replace(RenderState.of(lineup.game, "ab"), hit_boxes=len(pictures) % 3 == 0)
            pictures.append(drawn(state, zoom=8 if len(pictures) % 5 == 0 else 1).tobytes())
    assert len(set(pictures)) == len(pictures) > 5


def test_a_bullet_is_drawn_where_it_is():
    session = Session(short_lineup("survival", ["idle"], difficulty="lunatic", max_frames=2000), 0)
    while session.game.view(0).bullets.count[0] < 30:
        session.step({})
    pixels, bullets = pixels_of(draw_frame(session.game, scale=2)), session.game.view(0).bullets
    inside = (abs(bullets.x[0]) < 140) & (abs(bullets.y[0] - 224) < 220)
    centres = pixels[
        (2 * (44 + bullets.y[0, inside])).astype(int), (2 * (324 + bullets.x[0, inside])).astype(int)
    ]
    assert (centres.max(axis=1) > 200).mean() > 0.9


@pytest.mark.parametrize("level", [0, 2**63 - 3])
def test_barrages_bullets_have_their_colours_in_any_match_of_a_batch(level):
    game = make_game("barrage", 2, start_level=level, difficulty="lunatic")
    game.reset(np.arange(2), np.arange(2))
    for _ in range(58):
        game.advance(np.zeros((2, 1), dtype=int))
    for match in range(2):
        state = RenderState.of(game, ["idle"], match)
        view, field = state.view, drawn(state, (1296, 1080))[88:984, 360:936].astype(int)
        nearest = np.abs(field[::2, ::2, None] - TINTS).sum(axis=-1).min(axis=(0, 1))
        tints = set(view.tints[match, view.bullets.live[match]])
        assert tints and tints <= set(np.flatnonzero(nearest < 12))


def test_a_long_file_name_stays_inside_its_panel():
    names = ("a.xml", "folder/" * 30 + "W" * 200 + ".xml")
    plain, named = (
        drawn(first_state("barrage", patterns={name: bulletml_ring(3)}), (648, 540)) for name in names
    )
    rows, columns = np.nonzero((plain != named)[44:].any(axis=-1))  # below the header
    assert 480 < columns.min() < columns.max() < 632 and rows.max() < 380 - 44


@pytest.mark.parametrize("game", ["survival", "pursuit"])
@pytest.mark.parametrize(
    "reasoning",
    [
        Reasoning(note="thinking"),
        Reasoning(risks={0: 0.0, 0x40: np.inf, 0x84: np.nan}),
        Reasoning(probabilities={0: 0.9, 0x10: 0.1, 0x20: np.nan}),
        Reasoning(cells=np.array([[1.0, np.nan], [-np.inf, 2.0]])),
        Reasoning(path=np.array([[1.0, 1.0], [3.0, 300.0], [np.nan, 1e300]])),
        Reasoning(forces={"seek": (1.0, 0.0), "avoid": (0.0, -50.0), "none": (0.0, 0.0)}),
    ],
)
def test_each_kind_of_reasoning_shows(game, reasoning):
    state = first_state(game)
    assert not np.array_equal(drawn(dataclasses.replace(state, reasonings={0: reasoning})), drawn(state))


@pytest.mark.parametrize("name", ["", "a\x00b\n\ud800🙂", "x" * 100_000])
def test_any_name_stays_inside_its_panel(name):
    state = first_state("survival")
    plain, named = drawn(state, (648, 540)), drawn(dataclasses.replace(state, players=[name]), (648, 540))
    assert np.array_equal(named[:, 168:], plain[:, 168:])
    assert not np.array_equal(named, plain)


@pytest.mark.parametrize("size", [(1, 1), (30, 900), (900, 30)])
@pytest.mark.parametrize("game", ["versus", "pursuit"])
def test_any_window_size_is_drawn(game, size):
    assert drawn(first_state(game), size).shape == (size[1], size[0], 3)


def test_a_large_map_zooms_in_to_its_cells():
    state = first_state("pursuit", map="\n".join(["e" + "." * 510 + "p", *["." * 511 + "#"] * 511]))
    assert not np.array_equal(drawn(state), drawn(state, zoom=1000))


@pytest.mark.parametrize("zoom", [1, 3])
def test_parts_that_are_kept_look_as_if_drawn_afresh(zoom, monkeypatch):
    def afresh(painter, box, draw, *arguments):
        draw(painter, *arguments)

    size = (977, 551)  # puts nothing on half a pixel, which may round either way
    session = Session(short_lineup("versus"), 0)
    drawn(session.render_states()[0], size)
    for _ in range(300):
        session.step({})
    kept = drawn(session.render_states()[0], size, zoom)
    monkeypatch.setattr(Painter, "keep", afresh)
    assert np.array_equal(kept, drawn(session.render_states()[0], size, zoom))


@pytest.mark.parametrize("game", ["barrage", "blitz"])
def test_the_last_frame_marks_what_hit_and_names_it(game, monkeypatch):
    session = Session(short_lineup(game, ["idle"], max_frames=5000), 0)
    while not session.ended:
        session.step({})
    [state], hit = session.render_states(), session.game.view(0).hit_log(0)[-1]
    size = scene_for(state).size()
    marked, plain = (drawn(each, size) for each in (state, dataclasses.replace(state, hits={})))
    x, y = round(324 + hit["source_x"]), round(44 + hit["source_y"])
    assert (marked != plain)[y - 14 : y + 14, x - 14 : x + 14].any()
    assert f"hit by {hit['source']}" in texts(state, monkeypatch)


def texts(state, monkeypatch):
    written = []
    monkeypatch.setattr(Painter, "keep", lambda painter, box, draw, *arguments: draw(painter, *arguments))
    monkeypatch.setattr(Painter, "text", lambda painter, text, *_: written.append(text) or 0)
    drawn(state)
    return written


def test_limits_the_value_the_pressure_and_the_second_persons_keys_are_shown(monkeypatch):
    state = first_state("blitz", action_delay=6, action_hold=4)
    state = dataclasses.replace(
        state, players=PEOPLE, reasonings={0: Reasoning(value=0.25)}, legends={"Z": "Y"}
    )
    shown = {"human limits: delay 6, hold 4", "0.250", "PRESSURE", *"YXFGQWASD"}
    assert shown <= set(texts(state, monkeypatch))
    assert not (shown - {"X"}) & set(texts(first_state("versus"), monkeypatch))


@pytest.mark.parametrize("scale", [0.5, 1.5])
def test_names_that_differ_only_in_the_middle_look_different(scale):
    state, name = first_state("barrage"), "ppo-barrage-entities"
    names = [name, *(f"{name[:index]}X{name[index + 1 :]}" for index in range(6, 14))]
    pictures = {
        pixels_of(render(dataclasses.replace(state, players=[each]), scale=scale)).tobytes() for each in names
    }
    assert len(pictures) == len(names)


@pytest.mark.parametrize("obs_type", ["features", "entities", "grid", "pixels", "own"])
def test_an_observation_is_drawn_alone_or_as_the_latest_of_a_stack(obs_type):
    session, seen = Session(short_lineup("barrage", ["idle"]), 0), []
    for _ in range(2):
        for _ in range(30):
            session.step({})
        view = session.game.view(0)
        own = {"place": view.observe()[:, :9], "count": view.bullets.count}
        seen.append(rows_of(own if obs_type == "own" else view.observe(obs_type), np.arange(1)))
    [state] = session.render_states()
    stacked = (
        {key: np.concatenate([each[key] for each in seen]) for key in seen[0]}
        if isinstance(seen[0], dict)
        else np.concatenate(seen)
    )
    first, second, stack = (
        drawn(dataclasses.replace(state, observations={0: (obs_type, each)})).tobytes()
        for each in (rows_of(seen[0], 0), rows_of(seen[1], 0), stacked)
    )
    assert first != second and (stack == second) == (obs_type in ("features", "entities"))
