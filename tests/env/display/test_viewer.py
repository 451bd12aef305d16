"""The real window, driven by posted events."""

import os

import pygame
import pytest

from danmaku_agents.evaluation import play_episodes
from danmaku_env.barrage.preview import BulletMLPreview
from danmaku_env.core.keys import BOMB, RIGHT, SHOT, UP
from danmaku_env.display.drawing.painter import pixels_of
from danmaku_env.display.playback.abreast import Abreast
from danmaku_env.display.playback.comparison import Comparison
from danmaku_env.display.playback.pattern_show import PatternShow
from danmaku_env.display.playback.session import Session
from danmaku_env.display.window.viewer import Viewer
from danmaku_env.duel.preview import PatternPreview
from tests.env.display.helpers import bulletml_ring
from tests.env.recording.helpers import PATTERNS, short_lineup


@pytest.fixture(autouse=True)
def close_window():
    yield
    pygame.display.quit()


def open_game(game, agents=("idle",), seats=(0,), rivals=(), **keywords):
    session = Session(short_lineup(game, agents, **keywords), 0)
    for seat in seats:
        session.hand_over(seat)
    if seats:
        session.comparison = Comparison(
            game, seats, rivals, lambda name: short_lineup(game, [name], **keywords)
        )
    return Viewer(session)


def post(kind, **attributes):
    pygame.event.post(pygame.event.Event(kind, **attributes))


def tap(viewer, *keys, frames=0):
    for key in keys:
        post(pygame.KEYDOWN, key=key)
        post(pygame.KEYUP, key=key)
    wait(viewer, frames)


def hold(viewer, key, frames):
    post(pygame.KEYDOWN, key=key)
    wait(viewer, frames)
    post(pygame.KEYUP, key=key)


def wait(viewer, frames):
    """A frame a tick, so that the result does not depend on the machine's speed."""
    for _ in range(frames):
        viewer.tick(1 / viewer.show.game.frames_per_second)
    viewer.tick(0)


def player(viewer):
    return viewer.show.game.view(0).player.rows[0]


def picture():
    return pixels_of(pygame.display.get_surface()).tobytes()


def test_move_charge_hand_over_and_close():
    viewer = open_game("versus", ["tapper"])
    hold(viewer, pygame.K_LEFT, 10)
    assert player(viewer).x == -10 * player(viewer).speed_fast
    hold(viewer, pygame.K_z, 20)
    assert player(viewer).charge > 0
    tap(viewer, pygame.K_TAB, frames=4)
    recording = viewer.show.recording()
    assert recording.players[-1] == (30, ("tapper", "cpu"))
    assert recording.keys[30:, 0].tolist() == [SHOT, 0, SHOT, 0]
    post(pygame.QUIT)
    viewer.run()
    assert not pygame.display.get_init()


def test_two_people_share_the_keyboard_and_a_brief_tap_counts():
    viewer = open_game("versus", seats=(0, 1))
    tap(viewer, pygame.K_UP, pygame.K_x, pygame.K_d, pygame.K_f, frames=2)
    assert viewer.show.recording().keys.tolist() == [[UP | BOMB, RIGHT | SHOT], [0, 0]]


def test_pause_step_speed_and_rewind():
    viewer = open_game("survival", seats=())
    wait(viewer, 10)
    tap(viewer, pygame.K_SPACE, frames=3)
    assert viewer.show.frame == 10
    tap(viewer, pygame.K_PERIOD, pygame.K_PERIOD, pygame.K_COMMA)
    assert viewer.show.frame == 11
    hold(viewer, pygame.K_r, 2)
    assert (viewer.show.frame, viewer.show.length) == (5, 12)
    tap(viewer, pygame.K_SPACE, pygame.K_MINUS, frames=8)
    assert viewer.show.frame == 9


@pytest.mark.parametrize(("game", "agent"), [("barrage", "reflex"), ("pursuit", "tactician")])
def test_overlays_come_and_go(game, agent):
    viewer = open_game(game, [agent], seats=())
    tap(viewer, pygame.K_SPACE)
    plain = picture()
    for key in (pygame.K_b, pygame.K_e, pygame.K_o, pygame.K_h):
        tap(viewer, key)
        assert picture() != plain
        tap(viewer, key)
        assert picture() == plain


def test_zoom_pan_and_back():
    viewer = open_game("survival", seats=())
    wait(viewer, 0)
    plain = picture()
    post(pygame.MOUSEWHEEL, y=30)
    wait(viewer, 0)
    zoomed = picture()
    post(pygame.MOUSEMOTION, pos=(300, 300), rel=(-900, -3000), buttons=(1, 0, 0))
    wait(viewer, 0)
    assert len({plain, zoomed, picture()}) == 3
    tap(viewer, pygame.K_0)
    assert picture() == plain


def test_an_untouched_window_closes_after_the_end_and_a_touched_one_stays():
    for touched in (False, True):
        viewer = open_game("survival", seats=(), max_frames=1)
        tap(viewer, *[pygame.K_b] * touched, frames=1)
        viewer.tick(6.0)
        assert viewer.is_open == touched


def click_cell(viewer, cell):
    width, height = pygame.display.get_surface().get_size()
    pixels = ((x, y) for x in range(0, width, 10) for y in range(0, height, 10))
    pixel = next(pixel for pixel in pixels if viewer.scene.cell_at(viewer.painter, pixel) == cell)
    post(pygame.MOUSEBUTTONDOWN, button=1, pos=pixel)
    post(pygame.MOUSEBUTTONUP, button=1, pos=pixel)
    wait(viewer, 6)


def unit_cell(viewer, unit):
    units = viewer.show.game.view(0).units[0]
    return units.x[unit], units.y[unit]


def test_pursuit_waits_for_a_click_on_a_lit_cell():
    viewer = open_game("pursuit", map="e#....\n.....p\n", move_points=4)
    click_cell(viewer, (4, 0))
    assert viewer.show.frame == 0
    click_cell(viewer, (2, 0))
    assert (unit_cell(viewer, 0), viewer.show.frame) == ((2, 0), 4)


@pytest.mark.parametrize("seat", [1, 2])
def test_a_person_moves_the_prey_or_the_sweeper(seat):
    viewer = open_game("pursuit", seats=(seat,), map="e.......\n...p...s\n")
    tap(viewer, pygame.K_SPACE, frames=5)
    x, y = unit_cell(viewer, seat)
    tap(viewer, pygame.K_UP, frames=5)
    assert unit_cell(viewer, seat) == (x, y - 1)


def test_a_pattern_follows_its_file_and_its_emitter_the_arrows(tmp_path):
    path = tmp_path / "mine.toml"

    def write(text, stamp):
        path.write_text(text)
        os.utime(path, (stamp, stamp))

    write(PATTERNS.format(name="ring", count=5), 1)
    viewer = Viewer(PatternShow(PatternPreview, str(path), 1))
    hold(viewer, pygame.K_RIGHT, 3)
    assert viewer.show.render_states()[0].emitter.x == 9
    assert viewer.show.render_states()[0].view.bullets.count[0] == 5
    tap(viewer, pygame.K_COMMA)
    assert viewer.show.render_states()[0].emitter.x == 6
    write("[[pattern", 2)
    tap(viewer, pygame.K_SPACE, frames=1)
    assert "not valid TOML" in viewer.show.problem
    assert viewer.show.render_states()[0].view.bullets.count[0] == 5
    write(PATTERNS.format(name="ring", count=7), 3)
    wait(viewer, 3)
    assert (viewer.show.problem, viewer.show.render_states()[0].view.bullets.count[0]) == ("", 7)


def test_bulletml_follows_its_folder_and_its_rank_the_keys(tmp_path):
    (tmp_path / "a.xml").write_text(bulletml_ring(3))
    (tmp_path / "b.xml").write_text(bulletml_ring("10 * $rank"))
    viewer = Viewer(PatternShow(BulletMLPreview, str(tmp_path), 0.5))

    def volley(*keys):
        tap(viewer, *keys)
        for _ in range(40):
            viewer.show.step({0: 0})
        return viewer.show.render_states()[0].view.bullets.count[0]

    assert [volley(), volley(pygame.K_n), volley(pygame.K_l, pygame.K_l)] == [3, 5, 7]
    (tmp_path / "b.xml").write_text("<bulletml>")
    assert volley() == 7
    assert "b.xml" in viewer.show.problem
    (tmp_path / "b.xml").write_text(bulletml_ring("20 * $rank"))
    assert (volley(), viewer.show.problem) == (14, "")


@pytest.mark.parametrize(
    ("load", "name", "text"),
    [
        (PatternPreview, "a.toml", PATTERNS.format(name="a", count=5)),
        (BulletMLPreview, "a.xml", bulletml_ring(5)),
    ],
    ids=["toml", "bulletml"],
)
def test_a_preview_rewinds_exactly(load, name, text, tmp_path):
    (tmp_path / name).write_text(text)
    show, checksums = PatternShow(load, str(tmp_path / name), 1), []
    for frame in range(200):
        checksums.append(show.game.checksum())
        show.step({0: RIGHT if frame % 8 == 0 else 0})
    assert show.render_states()[0].emitter.x == 75
    for frame in (130, 70, 5, 199):
        show.seek(frame)
        assert show.game.checksum() == checksums[frame]


def test_a_person_is_waited_for_at_the_start_after_a_rewind_and_at_the_end():
    viewer = open_game("barrage", max_frames=20)
    wait(viewer, 3)
    assert viewer.show.frame == 0
    tap(viewer, pygame.K_LEFT, frames=10)
    hold(viewer, pygame.K_r, 2)
    wait(viewer, 3)
    assert (viewer.show.frame, viewer.show.length) == (4, 10)
    tap(viewer, pygame.K_SPACE, frames=16)
    viewer.tick(60)
    assert viewer.show.ended and viewer.is_open
    tap(viewer, pygame.K_n, frames=3)
    assert (viewer.show.frame, viewer.show.game.seeds[0]) == (0, 1)


@pytest.mark.parametrize(
    ("keys", "credit"),
    [
        ([], "human"),
        ([pygame.K_b], "human"),
        ([pygame.K_MINUS], "human  ·  not counted: slow motion"),
        ([pygame.K_PERIOD], "human  ·  not counted: single steps"),
        ([pygame.K_SPACE], "human  ·  not counted: a pause"),
        ([pygame.K_h], "human  ·  not counted: a pause"),
        ([pygame.K_COMMA], "human  ·  not counted: a rewind"),
        ([pygame.K_e], "human  ·  not counted: hints"),
        ([pygame.K_TAB], "human and idle  ·  not counted: a hand-over"),
    ],
)
def test_only_unaided_play_at_full_speed_counts(keys, credit):
    viewer = open_game("barrage", max_frames=6)
    tap(viewer, pygame.K_UP, frames=2)
    tap(viewer, *keys, frames=1)
    tap(viewer, *[pygame.K_SPACE] * viewer.transport.paused, *[pygame.K_h] * (pygame.K_h in keys), frames=8)
    assert viewer.show.render_states()[0].credits[0] == credit
    assert len(viewer.show.comparison.counted) == (credit == "human")


def test_a_person_sees_how_the_agents_did_on_the_same_levels():
    viewer = open_game("barrage", rivals=["idle", "random"], split="test")
    comparison = viewer.show.comparison
    for key in (pygame.K_t, pygame.K_n):
        tap(viewer, key)
        while not viewer.show.ended:
            viewer.show.step({0: 0})
    comparison.play_agents()
    idle, random = (
        [
            episode.frames / 60
            for episode in play_episodes("barrage", agent, [0, 1], keywords={"max_frames": 400})
        ]
        for agent in ("idle", "random")
    )
    assert viewer.show.render_states()[0].comparisons[0] == [
        ("", "this level", "mean of 2"),
        *(
            (name, f"{seconds[1]:.1f} s", f"{sum(seconds) / 2:.1f} s")
            for name, seconds in {"human": idle, "idle": idle, "random": random}.items()
        ),
    ]


def test_no_key_near_the_second_persons_touches_the_match():
    viewer = open_game("versus", seats=(0, 1))
    tap(viewer, pygame.K_w, frames=3)
    for key in b"\t1234qertyhbvcn":
        hold(viewer, key, 1)
    assert (viewer.show.frame, viewer.show.people) == (18, {0: 0, 1: 1})
    tap(viewer, pygame.K_F5)
    assert viewer.show.frame == 0


@pytest.mark.parametrize("letter", "ywя", ids=["qwertz", "azerty", "russian"])
def test_the_key_beside_shift_shoots_under_any_layout(letter):
    viewer = open_game("survival")
    for kind in (pygame.KEYDOWN, pygame.KEYUP):
        post(kind, key=ord(letter), scancode=pygame.KSCAN_Z)
        wait(viewer, 2)
    post(pygame.KEYDOWN, key=pygame.K_z, scancode=pygame.KSCAN_Y)
    wait(viewer, 1)
    assert viewer.show.recording().keys[:, 0].tolist() == [SHOT, SHOT, 0, 0, 0]


def test_agents_abreast_keep_in_step_and_play_on_while_a_run_trains():
    sessions = [Session(short_lineup("barrage", ["idle"], max_frames=frames), 4) for frames in (2, 5)]
    viewer = Viewer(Abreast(sessions), goes_on=lambda: True)
    wait(viewer, 6)
    assert [session.frame for session in sessions] == [2, 5]
    tap(viewer, pygame.K_COMMA, pygame.K_COMMA, pygame.K_COMMA, pygame.K_COMMA)
    assert [session.frame for session in sessions] == [1, 1]
    tap(viewer, pygame.K_END, pygame.K_SPACE)
    viewer.tick(6.0)
    assert viewer.is_open and [session.game.seeds[0] for session in sessions] == [5, 5]
