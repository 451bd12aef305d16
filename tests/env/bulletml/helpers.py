import random

import numpy as np

from danmaku_env.barrage.generator.markup import element


def document(top, *others, kind="vertical"):
    return element("bulletml", element("action", top, label="top"), *others, type=kind)


def headings(frames, born):
    """The direction and speed of each bullet that appeared in frame `born`, from its first move."""
    first = len(frames[born - 1]) if born else 0
    dx, dy = (frames[born + 1][first : len(frames[born])] - frames[born][first:]).T
    return np.round(np.stack([np.degrees(np.arctan2(dx, -dy)), np.hypot(dx, dy)], axis=1), 6).tolist()


class RandomPattern:
    """A valid document that uses the whole language. A label refers only to later ones, so all calls end."""

    def __init__(self, seed):
        self.rng = random.Random(seed)

    def text(self):
        tops = [
            element("action", self.commands(0, 0), label=f"top{n}") for n in range(self.rng.randint(1, 2))
        ]
        labelled = [
            element(tag, content(level + 1, 1), label=f"{tag}{level}")
            for level in range(3)
            for tag, content in (("action", self.commands), ("fire", self.fire), ("bullet", self.bullet))
        ]
        return element("bulletml", *tops, *labelled, type=self.rng.choice(["none", "horizontal"]))

    def number(self, low, high):
        value = f"{self.rng.uniform(low, high):.2f}"
        forms = ["{}", "{}+$rank", "({}-$rand)*0.9", "-(0-{})/1.1", "{}+$1/7", "{} - $2/9 - $3/11"]
        return self.rng.choice(forms).format(value)

    def typed(self, tag, low, high, *extra):
        kind = self.rng.choice(["absolute", "relative", "sequence", None, *extra])
        return element(tag, self.number(low, high), **({"type": kind} if kind else {}))

    def maybe(self, text):
        return text if self.rng.random() < 0.6 else ""

    def course(self):
        return self.maybe(self.typed("direction", -200, 400, "aim")) + self.maybe(self.typed("speed", -1, 2))

    def either(self, tag, content, level, depth):
        if level < 3 and self.rng.random() < 0.35:
            values = [element("param", self.number(0, 4)) for _ in range(self.rng.randint(0, 3))]
            return element(f"{tag}Ref", *values, label=f"{tag}{self.rng.randint(level, 2)}")
        return element(tag, content(level, depth + 1))

    def fire(self, level, depth):
        return self.course() + self.either("bullet", self.bullet, level, depth)

    def bullet(self, level, depth):
        count = self.rng.choice([0, 1, 1, 2]) if depth < 4 else 0
        return self.course() + "".join(
            self.either("action", self.commands, level, depth) for _ in range(count)
        )

    def commands(self, level, depth):
        return "".join(
            self.command(level, depth) for _ in range(self.rng.randint(0 if depth else 4, 6 - min(depth, 4)))
        )

    def command(self, level, depth):
        term, kind = element("term", self.number(0, 14)), self.rng.randrange(0 if depth < 5 else 5, 12)
        if kind < 3:
            return self.either("fire", self.fire, level, depth)
        if kind < 5:
            action = self.either("action", self.commands, level, depth + 1)
            return action if kind == 3 else element("repeat", element("times", self.number(0, 3)), action)
        if kind == 5:
            return element("changeDirection", self.typed("direction", -40, 200, "aim"), term)
        if kind == 6:
            return element("changeSpeed", self.typed("speed", -0.5, 1), term)
        if kind == 7:
            parts = (self.maybe(self.typed(tag, -0.3, 0.3)) for tag in ("horizontal", "vertical"))
            return element("accel", *parts, term)
        return "<vanish/>" if self.rng.random() < 0.08 else element("wait", self.number(-1, 7))
