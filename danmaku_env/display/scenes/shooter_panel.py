"""What stands beside and under a shooter field: the seat's figures, its gauge, and the legend."""

from typing import Any

from danmaku_env.display.drawing import sprites, widgets
from danmaku_env.display.drawing.moment import Emitter, Moment
from danmaku_env.display.drawing.painter import CENTRE, RIGHT, Box, Painter, Style
from danmaku_env.display.drawing.palette import (
    BLAST,
    BLUE,
    CARD,
    CHARACTERS,
    CYAN,
    DIM,
    GOLD,
    GREEN,
    NIGHT,
    RED,
    RULE,
    SEATS,
    TEXT,
    VIOLET,
    mix,
)
from danmaku_env.display.drawing.widgets import KEY_PAD_WIDTH, LABEL, draw_figure, draw_pips
from danmaku_env.display.scenes.shooter_objects import bullet_sprite
from danmaku_env.shooter.kinds import CHARACTER_NAMES, FULL_GAUGE, GAUGE_PER_LEVEL, MAX_LEVEL, BulletKind

PANEL = Box(0, 0, 152, 480)

_PADDING = (PANEL.width - KEY_PAD_WIDTH) / 2
_LIFE_PIPS = 10


def draw_panel(painter: Painter, field: Any, moment: Moment) -> None:
    seat, player = field.seat, field.player.rows[moment.match]
    painter.box(CARD, PANEL, 8)
    painter = painter.at((_PADDING, 0))
    painter.text(f"SEAT {seat + 1}", (0, 20), LABEL)
    painter.text(moment.players[seat], (0, 41), Style(19, SEATS[seat]), KEY_PAD_WIDTH)
    painter.stamp(sprites.ship(CHARACTERS[player.character]), (10, 69), 26)
    painter.text(CHARACTER_NAMES[player.character], (28, 69), Style(13))
    _draw_life(painter.at((0, 106)), player)
    if moment.view.game == "versus":
        _draw_rounds(painter.at((0, 152)), int(player.round_wins), moment.view.rounds_to_win)
    else:
        draw_figure(painter, (0, 152), "SCORE", f"{player.score:,}")
    draw_figure(painter, (0, 206), "COMBO", str(player.combo), GOLD if player.combo else DIM)
    draw_figure(painter, (0, 256), "SPELL POINTS", f"{player.spell_points:,}", TEXT if player.combo else DIM)
    counts = {"BULLETS": field.bullets.count[moment.match], "RANK": player.rank, "CARD": player.card_level}
    for row, (label, count) in enumerate(counts.items()):
        painter.text(label, (0, 322 + 22 * row), LABEL)
        painter.text(str(count), (KEY_PAD_WIDTH, 322 + 22 * row), Style(13, TEXT, RIGHT))
    painter.text("KEYS", (0, 410), LABEL)
    widgets.draw_key_pad(painter.at((0, 423)), int(player.keys), SEATS[seat])


def draw_pattern_panel(painter: Painter, moment: Moment, emitter: Emitter) -> None:
    painter.box(CARD, PANEL, 8)
    painter = painter.at((_PADDING, 0))
    draw_figure(painter, (0, 20), "PATTERN", moment.players[0], VIOLET)
    draw_figure(painter, (0, 80), "LEVEL", f"{emitter.level} / {MAX_LEVEL}")
    draw_figure(painter, (0, 140), "EMITTER", f"{emitter.x:.0f}, {emitter.y:.0f}")
    draw_figure(painter, (0, 200), "BULLETS", str(moment.view.bullets.count[moment.match]))
    painter.text("KEYS", (0, 410), LABEL)
    widgets.draw_key_pad(painter.at((0, 423)), moment.keys[0], VIOLET)


def _draw_life(painter: Painter, player: Any) -> None:
    """The pips that the next hit would take are darker."""
    life = int(player.life)
    colour = RED if life <= 1 else GREEN
    kept = max(life - int(player.next_damage), 1)
    painter.text("LIFE", (0, 0), LABEL)
    painter.text(str(life), (KEY_PAD_WIDTH, 0), Style(13, colour, RIGHT))
    at_stake = mix(colour, CARD, 0.4)
    pips = [
        colour if pip < min(kept, life) else at_stake if pip < life else RULE for pip in range(_LIFE_PIPS)
    ]
    draw_pips(painter, Box(0, 11, KEY_PAD_WIDTH + 2, 12), pips)


def _draw_rounds(painter: Painter, won: int, needed: int) -> None:
    painter.text("ROUNDS", (0, 0), LABEL)
    painter.text(f"{won} / {needed}", (KEY_PAD_WIDTH, 0), Style(13, TEXT, RIGHT))
    for index in range(min(needed, 7)):
        painter.stamp(
            sprites.diamond(GOLD) if index < won else sprites.dot(RULE),
            (7 + 18 * index, 19),
            22 if index < won else 10,
        )


def draw_gauge(painter: Painter, box: Box, player: Any, seat: int) -> None:
    """Four levels. The gauge fills them in the seat's colour, and the charge in gold over that."""
    levels = round(FULL_GAUGE / GAUGE_PER_LEVEL)
    step = (box.width + 3) / levels
    for level in range(levels):
        cell = Box(box.x + level * step, box.y, step - 3, box.height)
        gauge, charge = (min(value / GAUGE_PER_LEVEL - level, 1.0) for value in (player.gauge, player.charge))
        painter.box(CARD, cell, 4)
        tint = mix(SEATS[seat], NIGHT, 0.1 if gauge == 1 else 0.65)
        painter.box(tint, cell._replace(width=cell.width * gauge), 4)
        painter.box(mix(GOLD, TEXT, 0.5), cell._replace(width=cell.width * charge), 4)
        ink = NIGHT if gauge == 1 or charge > 0.5 else DIM
        painter.text(f"C{level + 1}", cell.centre, Style(11, ink, CENTRE))


def draw_legend(painter: Painter) -> None:
    entries = (
        (bullet_sprite(BulletKind.PELLET, 4), 13, "pellet"),
        (bullet_sprite(BulletKind.HEAVY, 8), 21, "heavy pellet"),
        (bullet_sprite(BulletKind.PATTERN, 8), 21, "pattern bullet"),
        (sprites.orb(RED), 34, "EX attack"),
        (sprites.fairy(GREEN, True), 28, "fairy"),
        (sprites.spirit(BLUE), 30, "spirit"),
        (sprites.spirit(GOLD), 30, "active spirit"),
        (sprites.boss(VIOLET), 34, "boss"),
        (sprites.eye(GOLD), 30, "visitor"),
        (sprites.token(CYAN), 26, "item"),
        (sprites.shockwave(BLAST), 26, "blast"),
        (sprites.shockwave(CYAN), 26, "clear ring"),
    )
    painter.box(CARD, PANEL, 8)
    painter.text("ON THE FIELD", (_PADDING, 20), LABEL)
    for row, (sprite, size, name) in enumerate(entries):
        painter.stamp(sprite, (_PADDING + 14, 54 + 36 * row), size)
        painter.text(name, (_PADDING + 38, 54 + 36 * row), Style(12, mix(DIM, TEXT, 0.5)))
