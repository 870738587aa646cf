"""What is plainly true of a scene whose labels are certain. None means that people could disagree."""

from collections.abc import Iterable

import numpy as np

from qa.vocabulary import built_in
from worlds.readers.perception.geometry import gaps
from worlds.scene import Scene

Verdict = bool | None
PROMINENT = 0.01  # of the photo
SURFACES = ("wall", "floor", "ceiling")
HOLLOW = ("shelves", "bookshelf", "sink", "bathtub", "basket", "crib", "drying_rack")
CONVERSES = {"right": "left", "behind": "front"}


def some(verdicts: Iterable[Verdict]) -> Verdict:
    found = set(verdicts)
    return True if True in found else None if None in found else False


def _plain(yes: bool, no: bool) -> Verdict:
    return True if yes else False if no else None


class Oracle:
    """Objects go by their numbers in the scene."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.views = scene, scene.views
        self.photographed = scene.grid is not None
        self.room = next(iter(scene.room))
        self.names = [next(iter(segment.classes)) for segment in scene.segments]
        self.colors = [next(iter(segment.colors)) for segment in scene.segments]
        self.boxes = np.array([(s.box.x, s.box.y, s.box.z) for s in scene.segments])
        self.apart = np.linalg.norm(gaps(self.boxes).clip(0), axis=-1)
        self.things = [number for number, name in enumerate(self.names) if name not in SURFACES]

    def is_prominent(self, number: int) -> bool:
        return not self.photographed or self.views[number].area >= PROMINENT

    def of_kind(self, kind: str) -> list[int]:
        classes = (kind, *built_in().kinds.get(kind, ()))
        return [number for number, name in enumerate(self.names) if name in classes]

    def exists(self, kind: str) -> Verdict:
        return some(self.is_prominent(number) or None for number in self.of_kind(kind))

    def measure(self, name: str, number: int) -> float:
        """On a scale where a difference of 1 is plain to see."""
        sides, view = self.boxes[number, :, 1] - self.boxes[number, :, 0] + 0.01, self.views[number]
        return {
            "size": np.log(view.area * np.sort(sides)[1:].prod()) / 1.2,
            "height": np.log(sides[1]) / 0.3,
            "depth": self.boxes[number, 2, 2] / 0.5,
            "rightness": view.x[2] / 0.08,
            "elevation": -self.boxes[number, 1, 2] / 0.3,
        }[name]

    def related(self, relation: str, a: int, b: int) -> Verdict:
        if a == b:
            return False
        if relation in CONVERSES:
            return self.related(CONVERSES[relation], b, a)
        (xa, ya, za), (xb, yb, zb), apart = self.boxes[a], self.boxes[b], self.apart[a, b]
        in_footprint = xb[0] <= xa[2] <= xb[1] and zb[0] <= za[2] <= zb[1]
        match relation:
            case "left":
                first, second = self.views[a].x, self.views[b].x
                return _plain(first[2] < min(second[0], second[2] - 0.05), first[2] > second[2] + 0.1)
            case "front":
                return _plain(za[2] < zb[0] and za[2] < zb[2] - 0.5, za[2] > zb[2] + 0.5)
            case "near":
                return _plain(apart < 0.2 and self.related("on", a, b) is not True, apart > 0.9)
            case "above":
                column = xb[0] <= xa[2] <= xb[1] or xa[0] <= xb[2] <= xa[1]
                aside = min(xa[1], xb[1]) < max(xa[0], xb[0]) - 1
                return _plain(
                    ya[1] < yb[0] + 0.05 and column and apart < 1 and abs(za[2] - zb[2]) < 0.9,
                    ya[2] > yb[2] + 0.2 or aside,
                )
            case "under":
                sheltered = self.names[b] in ("table", "desk") and in_footprint and ya[0] > yb[0] + 0.15
                return sheltered or self.related("above", b, a)
            case "in":
                return _plain(self.names[b] in HOLLOW and in_footprint and yb[0] <= ya[2] <= yb[1], apart > 0.05)
            case _:
                return self._on(a, b, in_footprint)

    def _on(self, a: int, b: int, in_footprint: bool) -> Verdict:
        ya, yb, apart = self.boxes[a, 1], self.boxes[b, 1], self.apart[a, b]
        if not self.photographed:
            hangs = self.names[b] == "wall" and apart < 0.02 and ya[1] < yb[1] - 0.8 and np.ptp(self.boxes[a, 2]) < 0.1
            return bool(hangs or (in_footprint and abs(ya[1] - yb[0]) < 0.02))
        view, other = self.views[a], self.scene.segments[b].id
        if self.names[b] == "wall":
            supported = view.touches.get(other, 0) > 0.7
        else:
            raised = self.names[b] == "floor" or (ya[1] < yb[1] - 0.1 and view.area < self.views[b].area)
            supported = view.base.get(other, 0) > 0.5 and in_footprint and raised and apart < 0.1
        return _plain(supported, apart > 0.25 or (ya[2] > yb[2] + 0.2 and self.names[b] != "wall"))

    def stands(self, relation: str, a: int, kind: str) -> Verdict:
        """Whether an object bears a relation to some object of a kind. A small object settles nothing."""
        verdicts = (
            (self.related(relation, a, b), self.is_prominent(a) and self.is_prominent(b)) for b in self.of_kind(kind)
        )
        return some(None if verdict and not prominent else verdict for verdict, prominent in verdicts)
