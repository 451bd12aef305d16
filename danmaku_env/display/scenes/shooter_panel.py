"""What stands beside and under a shooter field: the seat's figures, its gauge, and the legend."""

from typing import Any

import numpy as np
from pygame import Surface

from danmaku_env.display.drawing import palette, sprites, widgets
from danmaku_env.display.drawing.painter import CENTRE, Box, Painter, Style
from danmaku_env.display.drawing.palette import Colour, mix
from danmaku_env.display.drawing.render_state import Emitter, RenderState
from danmaku_env.display.drawing.widgets import KEY_PAD_WIDTH, LABEL, draw_figure, draw_pips, draw_row
from danmaku_env.display.scenes.shooter_objects import bullet_sprite
from danmaku_env.games import describe
from danmaku_env.shooter.kinds import CHARACTER_NAMES, FULL_GAUGE, GAUGE_PER_LEVEL, MAX_LEVEL, BulletKind

PANEL = Box(0, 0, 152, 480)

_SEAT_HEIGHT = 190  # of the top part, which seldom changes
_LIFE_PIPS = 10


def draw_panel(painter: Painter, field: Any, state: RenderState) -> None:
    seat, player, view = field.seat, field.player.rows[state.match], state.view
    rounds = (int(player.round_wins), view.rounds_to_win) if describe(view.game).is_duel else None
    life = int(player.life), int(player.next_damage), view.full_life
    draw_card(painter)
    top, name = PANEL._replace(height=_SEAT_HEIGHT), state.players[seat]
    painter.keep(top, _draw_seat, seat, name, int(player.character), life, rounds)
    painter = inside(painter)
    if rounds is None:
        draw_figure(painter, (0, 152), "SCORE", f"{player.score:,}")
    gold, ink = (palette.GOLD, palette.TEXT) if player.combo else (palette.DIM, palette.DIM)
    draw_figure(painter, (0, 206), "COMBO", str(player.combo), gold)
    draw_figure(painter, (0, 256), "SPELL POINTS", f"{player.spell_points:,}", ink)
    counts = {"BULLETS": field.bullets.count[state.match], "RANK": player.rank, "CARD": player.card_level}
    for row, (label, count) in enumerate(counts.items()):
        draw_row(painter, 322 + 22 * row, label, str(count))
    draw_keys(painter, state, seat, int(player.keys), palette.SEATS[seat])


def draw_pattern_panel(painter: Painter, state: RenderState, emitter: Emitter) -> None:
    draw_card(painter)
    painter = inside(painter)
    widgets.draw_name(painter, "PATTERN", state.players[0], palette.VIOLET)
    draw_figure(painter, (0, 80), "LEVEL", f"{emitter.level:g} / {MAX_LEVEL}")
    draw_figure(painter, (0, 140), "EMITTER", f"{emitter.x:.0f}, {emitter.y:.0f}")
    draw_figure(painter, (0, 200), "BULLETS", str(state.view.bullets.count[state.match]))
    draw_keys(painter, state, 0, state.keys[0], palette.VIOLET)


def draw_card(painter: Painter) -> None:
    painter.box(palette.CARD, PANEL, 8)


def inside(painter: Painter) -> Painter:
    """A painter for a panel's content, which is as wide as the key pad."""
    return painter.at(((PANEL.width - KEY_PAD_WIDTH) / 2, 0))


def draw_keys(painter: Painter, state: RenderState, seat: int, word: int, colour: Colour) -> None:
    painter.text("KEYS", (0, 410), LABEL)
    widgets.draw_key_pad(painter.at((0, 423)), state, seat, word, colour)


def _draw_seat(
    painter: Painter,
    seat: int,
    name: str,
    character: int,
    life: tuple[int, int, int],
    rounds: tuple[int, int] | None,
) -> None:
    draw_card(painter)
    painter = inside(painter)
    widgets.draw_name(painter, f"SEAT {seat + 1}", name, palette.SEATS[seat])
    painter.stamp(sprites.ship(palette.CHARACTERS[character]), (10, 69), 26)
    painter.text(CHARACTER_NAMES[character], (28, 69), Style(13))
    _draw_life(painter.at((0, 106)), *life)
    if rounds is not None:
        _draw_rounds(painter.at((0, 152)), *rounds)


def _draw_life(painter: Painter, life: int, next_damage: int, full: int) -> None:
    """The pips that the next hit would take are darker."""
    colour = palette.RED if life <= 1 else palette.GREEN
    kept = max(life - next_damage, 1)
    draw_row(painter, 0, "LIFE", str(life), colour)
    at_stake = mix(colour, palette.CARD, 0.4)
    pips = [colour] * min(kept, life) + [at_stake] * (life - kept) + [palette.RULE] * (full - life)
    draw_pips(painter, Box(0, 11, KEY_PAD_WIDTH + 2, 12), pips[:_LIFE_PIPS])


def _draw_rounds(painter: Painter, won: int, needed: int) -> None:
    draw_row(painter, 0, "ROUNDS", f"{won} / {needed}")
    for index in range(min(needed, 7)):
        sprite, size = (sprites.diamond(palette.GOLD), 22) if index < won else (sprites.dot(palette.RULE), 10)
        painter.stamp(sprite, (7 + 18 * index, 19), size)


def draw_gauge(painter: Painter, box: Box, player: Any, seat: int) -> None:
    """Four levels. The gauge fills them in the seat's colour, and the charge in gold over that."""
    levels = round(FULL_GAUGE / GAUGE_PER_LEVEL)
    step = (box.width + 3) / levels
    values = np.array([player.gauge, player.charge]) / GAUGE_PER_LEVEL
    for level, (gauge, charge) in enumerate(np.clip(values - np.arange(levels)[:, None], 0, 1).tolist()):
        cell = Box(box.x + level * step, box.y, step - 3, box.height)
        painter.keep(cell, _draw_gauge_cell, cell, f"C{level + 1}", gauge, charge, palette.SEATS[seat])


def _draw_gauge_cell(
    painter: Painter, cell: Box, label: str, gauge: float, charge: float, colour: Colour
) -> None:
    painter.box(palette.CARD, cell, 4)
    fill = mix(colour, palette.NIGHT, 0.1 if gauge == 1 else 0.65)
    painter.box(fill, cell._replace(width=cell.width * gauge), 4)
    painter.box(mix(palette.GOLD, palette.TEXT, 0.5), cell._replace(width=cell.width * charge), 4)
    ink = palette.NIGHT if gauge == 1 or charge > 0.5 else palette.DIM
    painter.text(label, cell.centre, Style(11, ink, CENTRE))


def draw_legend(painter: Painter) -> None:
    entries = (
        (bullet_sprite(BulletKind.PELLET, 4), 13, "pellet"),
        (bullet_sprite(BulletKind.HEAVY, 8), 21, "heavy pellet"),
        (bullet_sprite(BulletKind.PATTERN, 8), 21, "pattern bullet"),
        (sprites.orb(palette.RED), 34, "EX attack"),
        (sprites.fairy(palette.GREEN, True), 28, "fairy"),
        (sprites.spirit(palette.BLUE), 30, "spirit"),
        (sprites.spirit(palette.GOLD), 30, "active spirit"),
        (sprites.boss(palette.VIOLET), 34, "boss"),
        (sprites.eye(palette.GOLD), 30, "visitor"),
        (sprites.token(palette.CYAN), 26, "item"),
        (sprites.shockwave(palette.BLAST), 26, "blast"),
        (sprites.shockwave(palette.CYAN), 26, "clear ring"),
    )
    draw_card(painter)
    painter = inside(painter)
    painter.text("ON THE FIELD", (0, 20), LABEL)
    for row, entry in enumerate(entries):
        draw_legend_row(painter, 54 + 36 * row, *entry)


def draw_legend_row(painter: Painter, y: float, sprite: Surface, size: float, name: str) -> None:
    painter.stamp(sprite, (14, y), size)
    painter.text(name, (38, y), Style(12, mix(palette.DIM, palette.TEXT, 0.5)))
