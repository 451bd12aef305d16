"""The sprites. A bullet's solid part fills half of its sprite; the rest is glow. Pointed ones point up."""

from functools import cache

from pygame import Surface

from danmaku_env.display.drawing.palette import GOLD, NIGHT, WHITE, Colour, mix
from danmaku_env.display.drawing.sprite_canvas import Sketch


def _light(colour: Colour) -> Colour:
    return mix(colour, WHITE, 0.7)


def _dark(colour: Colour) -> Colour:
    return mix(colour, NIGHT, 0.55)


@cache
def dot(colour: Colour) -> Surface:
    return Sketch(colour).disc(colour, 1.0).surface


@cache
def ball(colour: Colour) -> Surface:
    return Sketch(colour).glow(0.9).disc(colour, 0.5).disc(WHITE, 0.32).surface


@cache
def grain(colour: Colour) -> Surface:
    return Sketch(colour).glow(0.9, stretch=1.5).oval(colour, 0.34, 0.66).oval(WHITE, 0.18, 0.46).surface


@cache
def bubble(colour: Colour) -> Surface:
    sketch = Sketch(colour).glow(0.95).disc(colour, 0.54).disc(_dark(colour), 0.36, opacity=0.85)
    return sketch.ring(WHITE, 0.48, 0.07).disc(_light(colour), 0.13).surface


@cache
def block(colour: Colour) -> Surface:
    """A grown pellet. Its hit box is a square, and the dark middle lets smaller bullets show over it."""
    sketch = Sketch(colour).glow(0.5).square(_light(colour), 0.5).square(colour, 0.46)
    return sketch.square(_dark(colour), 0.38, 0.8).star(colour, 4, 0.2, 0.08).surface


@cache
def diamond(colour: Colour) -> Surface:
    return Sketch(colour).glow(0.9).star(colour, 4, 0.72, 0.42).star(WHITE, 4, 0.42, 0.22).surface


@cache
def star(colour: Colour) -> Surface:
    return Sketch(colour).glow(0.9).star(colour, 5, 0.74, 0.42).star(WHITE, 5, 0.42, 0.22).surface


@cache
def dart(colour: Colour) -> Surface:
    sketch = Sketch(colour).glow(0.9, stretch=1.2)
    sketch.mirrored(colour, [(0, -0.76), (0.36, -0.1), (0.46, 0.56), (0, 0.36)])
    return sketch.mirrored(WHITE, [(0, -0.44), (0.17, -0.04), (0.22, 0.26), (0, 0.16)]).surface


@cache
def sparkle(colour: Colour) -> Surface:
    return Sketch(colour).glow(0.5).star(_light(colour), 4, 0.95, 0.16).surface


@cache
def streak(colour: Colour) -> Surface:
    return Sketch(colour).glow(0.9, stretch=3.5).oval(WHITE, 0.045, 0.75).surface


@cache
def shard(colour: Colour) -> Surface:
    sketch = Sketch(colour).glow(0.7, stretch=2.8)
    sketch.mirrored(colour, [(0, -0.85), (0.17, 0.45), (0, 0.85)])
    return sketch.shape(WHITE, [(0, -0.8), (0.1, 0.42), (0, 0.7)]).surface


@cache
def blade(colour: Colour) -> Surface:
    sketch = Sketch(colour).glow(0.8).ring(colour, 0.52, 0.06)
    sketch.mirrored(WHITE, [(0, -0.85), (0.16, -0.2), (0.1, 0.25), (0, 0.25)])
    guard = [(0, 0.22), (0.3, 0.22), (0.3, 0.34), (0.07, 0.36), (0.07, 0.7), (0, 0.7)]
    return sketch.mirrored(_light(colour), guard).surface


@cache
def whirl(colour: Colour) -> Surface:
    return Sketch(colour).glow(0.8).star(colour, 6, 0.72, 0.36).disc(WHITE, 0.28).disc(colour, 0.14).surface


@cache
def orb(colour: Colour) -> Surface:
    sketch = Sketch(colour).glow(0.9).disc(WHITE, 0.52).disc(colour, 0.47)
    return sketch.star(_light(colour), 3, 0.44, 0.14).disc(_dark(colour), 0.1).surface


@cache
def cloud(colour: Colour) -> Surface:
    return Sketch(colour).haze([0, 0.6, 0.94, 1], [0.34, 0.28, 0.18, 0]).surface


@cache
def spotlight(colour: Colour) -> Surface:
    """A veil with a small hole in its middle."""
    return Sketch(colour).haze([0, 0.05, 0.13], [0, 0, 0.55]).surface


@cache
def shockwave(colour: Colour) -> Surface:
    return Sketch(colour).haze([0, 0.6, 0.86, 0.95, 0.975, 1], [0, 0.04, 0.16, 0.45, 1, 0]).surface


@cache
def ship(colour: Colour) -> Surface:
    sketch = Sketch(colour).glow(0.4)
    sketch.mirrored(colour, [(0.05, -0.25), (0.66, 0.36), (0.62, 0.66), (0.3, 0.42), (0.05, 0.5)])
    sketch.mirrored(_light(colour), [(0.54, -0.12), (0.68, 0.34), (0.62, 0.68), (0.52, 0.3)])
    sketch.mirrored(WHITE, [(0, -0.82), (0.2, -0.15), (0.22, 0.36), (0, 0.56)])
    return sketch.mirrored(_dark(colour), [(0, -0.42), (0.1, -0.04), (0, 0.2)]).surface


@cache
def fairy(colour: Colour, wings_up: bool) -> Surface:
    lift = -0.2 if wings_up else 0.0
    sketch = Sketch(colour).glow(0.35)
    upper = [(0.08, 0), (0.4, -0.46 + lift), (0.92, -0.52 + lift), (0.74, -0.06 + lift / 2), (0.3, 0.12)]
    sketch.mirrored(_light(colour), upper, 0.75)
    sketch.mirrored(colour, [(0.1, 0.08), (0.68, 0.16 + lift / 2), (0.6, 0.5 + lift / 2), (0.3, 0.42)], 0.6)
    sketch.mirrored(colour, [(0, -0.2), (0.16, -0.12), (0.32, 0.5), (0, 0.68)])
    return sketch.disc(colour, 0.26, (0, -0.32)).disc(WHITE, 0.18, (0, -0.28)).surface


@cache
def spirit(colour: Colour) -> Surface:
    sketch = Sketch(colour).glow(0.7).disc(colour, 0.42, (0, 0.08))
    sketch.shape(colour, [(-0.41, 0), (-0.3, -0.55), (-0.12, -0.36), (0.1, -0.92), (0.24, -0.45), (0.41, 0)])
    sketch.disc(_light(colour), 0.3, (0, 0.12))
    return sketch.disc(NIGHT, 0.07, (-0.13, 0.08)).disc(NIGHT, 0.07, (0.13, 0.08)).surface


@cache
def boss(colour: Colour) -> Surface:
    sketch = Sketch(colour).glow(0.6)
    for tip in (-0.62, -0.2, 0.24):
        feather = [(0.1, -0.08), (0.55, tip - 0.1), (0.95 - abs(tip) / 4, tip), (0.5, tip + 0.2), (0.1, 0.12)]
        sketch.mirrored(mix(colour, WHITE, 0.25 - tip / 3), feather, 0.9)
    sketch.mirrored(_dark(colour), [(0, -0.24), (0.2, -0.16), (0.36, 0.56), (0, 0.8)])
    sketch.mirrored(WHITE, [(0, -0.1), (0.1, 0.14), (0, 0.58)]).disc(WHITE, 0.17, (0, -0.32))
    return sketch.mirrored(GOLD, [(0, -0.78), (0.08, -0.58), (0.22, -0.7), (0.17, -0.44), (0, -0.44)]).surface


@cache
def sigil(colour: Colour) -> Surface:
    sketch = Sketch(colour).star(colour, 6, 0.88, 0.52, 0.5).star(colour, 6, 0.82, 0.47, 0.08)
    return sketch.ring(colour, 0.98, 0.025).ring(_dark(colour), 0.9, 0.02).surface


@cache
def eye(colour: Colour) -> Surface:
    sketch = Sketch(colour).glow(0.6).star(colour, 10, 0.86, 0.52).disc(_dark(colour), 0.48)
    return sketch.oval(WHITE, 0.42, 0.26).disc(colour, 0.2).disc(NIGHT, 0.1).surface


@cache
def token(colour: Colour) -> Surface:
    """A white hexagon, unlike anything that hits."""
    return Sketch(colour).glow(0.9).star(colour, 3, 0.68, 0.68).star(WHITE, 3, 0.52, 0.52).surface


@cache
def card(colour: Colour) -> Surface:
    sketch = Sketch(colour).glow(0.8).mirrored(WHITE, [(0, -0.58), (0.4, -0.58), (0.4, 0.58), (0, 0.58)])
    sketch.mirrored(colour, [(0, -0.5), (0.32, -0.5), (0.32, 0.5), (0, 0.5)])
    return sketch.star(WHITE, 4, 0.32, 0.1).surface


@cache
def arrow(colour: Colour) -> Surface:
    return Sketch(colour).mirrored(colour, [(0, -0.8), (0.85, 0.6), (0, 0.6)]).surface


@cache
def hunter(colour: Colour) -> Surface:
    sketch = Sketch(colour).glow(0.7).disc(WHITE, 0.56).disc(colour, 0.49)
    return sketch.star(NIGHT, 4, 0.46, 0.15).disc(WHITE, 0.09).surface
