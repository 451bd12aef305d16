from pathlib import Path

import matplotlib
import pytest

from danmaku_env.display.drawing import fonts, lettering
from danmaku_env.display.drawing.painter import pixels_of

USUAL = lettering._USUAL_FONT
DEJAVU = Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf")  # has Georgian, which pygame's lacks


@pytest.fixture(autouse=True)
def only_dejavu_is_installed(monkeypatch, tmp_path):
    (tmp_path / "damaged.ttf").write_text("no font")
    monkeypatch.setattr(fonts, "_installed_fonts", lambda: [tmp_path / "damaged.ttf", DEJAVU])
    monkeypatch.setattr(fonts, "_lacking", [])
    fonts._best_font.cache_clear()
    yield
    fonts._best_font.cache_clear()


def test_the_usual_font_is_kept_while_it_has_the_letters():
    assert fonts.font_for("Zoë · Жанна…\n", USUAL) == USUAL


def test_an_installed_font_draws_the_letters_that_the_usual_one_lacks(caplog):
    assert fonts.font_for("ნინო 2", USUAL) == DEJAVU
    first, second = (pixels_of(lettering.lettered(name, 20, (9, 9, 9), 200)).shape for name in ("იი", "ღღ"))
    assert first != second  # as two boxes and two boxes would not
    assert not caplog.text


def test_letters_that_no_font_has_are_reported_once(caplog):
    assert fonts.font_for("霊夢", USUAL) == USUAL
    assert fonts.font_for("魔理沙 ნინო", USUAL) == DEJAVU
    assert len(caplog.records) == 1
    assert "No installed font can draw 霊夢" in caplog.text
