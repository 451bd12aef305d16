"""BulletML by walking its tree, with nothing in common with the product, to compare the product with."""

import math
import re
from xml.etree import ElementTree

TARGET = (24, 160)


class Thing:
    def __init__(self, x, y, direction, speed):
        self.x, self.y, self.gone, self.threads = x, y, False, []
        self.now = {"direction": direction, "speed": speed, "x": 0.0, "y": 0.0}


class Thread:
    def __init__(self, world, thing, actions, parameters):
        self.world, self.thing, self.clock, self.changes, self.last = world, thing, world.frame + 1, {}, {}
        self.waited = False
        self.steps = self.live(actions, parameters)

    def act(self):
        for name, (start, term, first, last) in list(self.changes.items()):
            done = (self.world.frame - start) / term
            self.thing.now[name] = last if done >= 1 else first + (last - first) * done
            if done >= 1:
                del self.changes[name]
        if self.clock <= self.world.frame:
            next(self.steps, None)

    def live(self, actions, parameters):
        for action in actions:
            yield from self.run(action, parameters)
            if not self.waited:
                yield

    def value(self, node, parameters):
        names = {"rank": self.world.rank, "rand": self.world.rand}
        names |= {str(n): parameters[n - 1] if n <= len(parameters) else 1 for n in range(1, 10)}
        return eval(re.sub(r"\$(\w+)", lambda name: f"({names[name[1]]!r})", node.text))

    def resolve(self, node, parameters):
        if not node.tag.endswith("Ref"):
            return node, parameters
        found = self.world.root.find(f"{node.tag[:-3]}[@label='{node.get('label')}']")
        return found, [self.value(each, parameters) for each in node]

    def aim(self):
        return math.degrees(math.atan2(TARGET[0] - self.thing.x, self.thing.y - TARGET[1]))

    def direction(self, node, parameters):
        value, kind = self.value(node, parameters), node.get("type", "aim")
        if kind == "sequence" and "direction" not in self.last:
            value, kind = 0, "aim"
        start = {
            "aim": self.aim(),
            "absolute": -90 * self.world.horizontal,
            "relative": self.thing.now["direction"],
        }
        return (value + start.get(kind, self.last.get("direction"))) % 360

    def speed(self, node, parameters):
        value, kind = self.value(node, parameters), node.get("type")
        if kind == "sequence":
            return self.last["speed"] + value if "speed" in self.last else 1
        return value + self.thing.now["speed"] * (kind == "relative")

    def change(self, name, kind, value, term):
        first = self.thing.now[name]
        last = {"sequence": first + value * term, "relative": first + value}.get(kind, value)
        self.changes[name] = (self.clock, max(term, 1), first, last)
        return last

    def run(self, node, parameters):
        self.waited = False
        node, parameters = self.resolve(node, parameters)
        if node.tag == "action":
            for child in node:
                yield from self.run(child, parameters)
        elif node.tag == "repeat":
            for _ in range(max(int(self.value(node[0], parameters)), 1)):
                for child in node[1:]:
                    yield from self.run(child, parameters)
        elif node.tag == "wait":
            self.clock += max(int(self.value(node, parameters)), 0)
            if self.clock > self.world.frame:
                yield
                self.waited = True
        elif node.tag == "vanish":
            self.thing.gone = True
        elif node.tag == "fire":
            self.fire(node, parameters)
        else:
            self.begin_change(node, parameters, int(self.value(node.find("term"), parameters)))

    def begin_change(self, node, parameters, term):
        for part in node[:-1]:
            kind, value = part.get("type"), self.value(part, parameters)
            if part.tag == "direction" and kind != "sequence":
                turn = self.direction(part, parameters) - self.thing.now["direction"]
                kind, value = "relative", min(turn - math.copysign(360, turn), turn, key=abs)
            names = (
                {"horizontal": "y", "vertical": "x"}
                if self.world.horizontal
                else {"horizontal": "x", "vertical": "y"}
            )
            sign = -1 if self.world.horizontal and part.tag == "horizontal" else 1
            last = self.change(names.get(part.tag, part.tag), kind, sign * value, term)
            if part.tag == "speed" and kind != "sequence":
                self.last["speed"] = last

    def fire(self, node, parameters):
        bullet, own = self.resolve(node[-1], parameters)
        course = {}
        for holder, scope in ((node, parameters), (bullet, own)):
            for name in ("direction", "speed"):
                for part in holder.findall(name):
                    course[name] = self.last[name] = getattr(self, name)(part, scope)
        self.last |= {"direction": self.aim(), "speed": 1} | course
        child = Thing(self.thing.x, self.thing.y, self.last["direction"], self.last["speed"])
        child.threads = [
            Thread(self.world, child, bullet.findall("action") + bullet.findall("actionRef"), own)
        ]
        self.world.things.append(child)


class World:
    def __init__(self, text, rank, rand):
        self.root, self.rank, self.rand, self.frame = ElementTree.fromstring(text), rank, rand, 0
        self.horizontal = self.root.get("type") == "horizontal"
        self.emitter = Thing(0.0, 0.0, 180.0, 0.0)
        tops = [each for each in self.root.findall("action") if each.get("label").startswith("top")]
        self.emitter.threads = [Thread(self, self.emitter, [top], []) for top in tops]
        self.things = [self.emitter]

    def step(self):
        self.frame += 1
        for thing in self.things[:]:
            for thread in thing.threads:
                thread.act()
            now, angle = thing.now, math.radians(thing.now["direction"])
            thing.x += math.sin(angle) * now["speed"] + now["x"]
            thing.y += -math.cos(angle) * now["speed"] + now["y"]
        self.things = [thing for thing in self.things if not thing.gone]
        return [(thing.x, thing.y) for thing in self.things if thing is not self.emitter]
