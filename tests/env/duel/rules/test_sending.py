import pytest

from danmaku_env.duel.rules.sending import return_pellet, send, send_card, spend_points
from danmaku_env.shooter.kinds import (
    CHARACTER_NAMES,
    ParcelKind,
)
from tests.env.shooter.helpers import Scene, live_rows


def test_points_buy_pellets_and_spirits_more_cheaply_by_rank():
    scene = Scene()
    scene.field.rank, scene.player.bullet_points, scene.player.spirit_points = 10, 250, 100
    spend_points(scene.field, scene.rules, (0, 0))
    assert (len(scene.sent(ParcelKind.PELLET)), scene.player.bullet_points) == (3, 10)
    assert (len(scene.sent(ParcelKind.SPIRIT)), scene.player.spirit_points) == (2, 10)


@pytest.mark.parametrize(
    ("character", "cost"), list(zip(CHARACTER_NAMES, (90, 90, 70, 20, 60, 90), strict=True))
)
def test_each_characters_ex_cost_at_rank_10(character, cost):
    scene = Scene(character=character)
    scene.field.rank, scene.player.ex_points = 10, cost + 1
    spend_points(scene.field, scene.rules, (0, 0))
    assert (len(scene.sent(ParcelKind.EX)), scene.player.ex_points) == (1, 1)


def test_transit_takes_60_to_160_frames_and_ends_in_the_top_128_px():
    scene = Scene()
    for _ in range(88):
        send(scene.field, scene.rules, ParcelKind.PELLET.value, 0, (0, 0))
    rows = live_rows(scene.field.sent)
    assert 60 <= rows["arrival_frame"].min() < 70 < 150 < rows["arrival_frame"].max() <= 160
    assert 0 <= rows["y"].min() < rows["y"].max() <= 128


def test_a_flood_of_pellets_cannot_crowd_out_a_card():
    scene = Scene()
    for _ in range(100):
        send(scene.field, scene.rules, ParcelKind.PELLET.value, 0, (0, 0))
    send_card(scene.field, scene.rules, 2)
    assert (len(scene.sent(ParcelKind.CARD)), scene.tally.dropped) == (1, 12)


@pytest.mark.parametrize(("returns", "share"), [(1, 0), (2, 0.2)])
def test_from_its_second_return_one_pellet_in_five_grows(returns, share):
    scene = Scene()
    for _ in range(500):
        scene.field.sent.count = 0
        return_pellet(scene.field, scene.rules, returns, (0, 0))
    assert scene.tally.sent[ParcelKind.HEAVY] / 500 == pytest.approx(share, abs=0.05 * bool(share))


def test_each_character_has_a_pattern_of_its_own_for_c2_and_for_c3():
    cards = []
    for character in CHARACTER_NAMES:
        scene = Scene(character=character)
        for level in (2, 3, 2):
            send_card(scene.field, scene.rules, level)
        c2, c3, c2_again = scene.sent(ParcelKind.CARD)["detail"]
        assert c2 == c2_again
        cards += [c2, c3]
    assert sorted(cards) == list(range(12))
