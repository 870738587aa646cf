"""The built-in segmenter: puts the networks, the regions and the posteriors together into a scene."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from PIL import Image
from scipy.special import softmax

from worlds.colors import COLORS
from worlds.depth import Distances
from worlds.readers.perception import WEIGHTS, detector, with_better_recall
from worlds.readers.perception.colors import color_features, color_posteriors
from worlds.readers.perception.familiarity import is_drawing, is_familiar
from worlds.readers.perception.geometry import Camera, level_points
from worlds.readers.perception.grouping import candidate_pairs, grouped
from worlds.readers.perception.instances import Thing, instances
from worlds.readers.perception.naming import appearance, hidden_layer, naming_logits, room_features
from worlds.readers.perception.networks import Dense, backbone_tokens, dense_outputs
from worlds.readers.perception.regions import Regions, cut_along
from worlds.scene import Scene, Segment
from worlds.weights import Weights, load_notes, load_weights, save_weights

FAINTEST = 0.01  # a less likely outcome counts as "none of these"
FAINTEST_COPY = 0.03
LEAST_MASS = 0.15  # a region this unlikely to be an object of a known class is no segment


@dataclass(frozen=True)
class Segmenter:
    weights: Weights
    classes: list[str]
    rooms: list[str]
    recall: dict[str, float]

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(load_weights(path), **load_notes(path))

    def save(self, path: Path) -> None:
        halved = {name: array.astype(np.float16) for name, array in self.weights.items()}
        save_weights(path, halved, {"classes": self.classes, "rooms": self.rooms, "recall": self.recall})

    def regions(self, dense: Dense, camera: Camera) -> Regions:
        pieces = pieces_of(dense, camera)
        return grouped(self.weights, pieces, candidate_pairs(pieces, dense))

    def posteriors(self, regions: Regions, dense: Dense) -> tuple[np.ndarray, np.ndarray]:
        """Each region's class, and how many objects it holds."""
        seen = appearance(regions, dense)
        classes, counts = naming_logits(self.weights, hidden_layer(self.weights, seen), seen.geometry)
        return softmax(classes / self.weights["name.temperature"], axis=1), softmax(counts, axis=1)

    def things(self, regions: Regions, dense: Dense) -> list[Thing]:
        """One for each region, with no class if it is unlikely to be an object."""
        classes, counts = self.posteriors(regions, dense)
        classes = classes[:, :-1] * (1 - counts[:, :1])
        classes *= (classes * (classes >= FAINTEST)).sum(1, keepdims=True) >= LEAST_MASS
        copies = counts[:, 2:] / counts[:, 1:].sum(1, keepdims=True)
        return [
            Thing(
                regions.cells == number,
                posterior(self.classes, named),
                posterior(range(2, 2 + len(several)), several, FAINTEST_COPY),
            )
            for number, (named, several) in enumerate(zip(classes, copies, strict=True))
        ]

    def room(self, dense: Dense) -> dict[str, float]:
        return posterior(
            self.rooms, softmax(room_features(dense) @ self.weights["room.output"] + self.weights["room.prior"])
        )


def pieces_of(dense: Dense, camera: Camera) -> Regions:
    return Regions(cut_along(dense.edges), level_points(dense.depth, camera, dense.down))


def posterior(outcomes: Sequence[Any], probabilities: np.ndarray, faintest: float = FAINTEST) -> dict[Any, float]:
    """Likeliest first, rounded down to three places so that the sum stays within 1."""
    likely = np.flatnonzero(probabilities >= faintest)
    return {outcomes[i]: int(1000 * probabilities[i]) / 1000 for i in likely[np.argsort(-probabilities[likely])]}


@cache
def shipped() -> Segmenter:
    return Segmenter.load(WEIGHTS / "segments.safetensors")


def _segments(photo: Image.Image, things: list[Thing], points: np.ndarray) -> Iterator[Segment]:
    """Later things lie in front of earlier ones. Each keeps a cell of its own, however hidden it is."""
    things, cells = sorted(things, key=lambda thing: thing.faint), np.full(points.shape[:2], -1)
    for faint in (False, True):
        layer = [(number, thing) for number, thing in enumerate(things) if thing.faint == faint]
        if not layer:
            continue
        for number, thing in layer:
            cells[thing.mask] = number
        for number, thing in enumerate(things[: layer[-1][0] + 1]):
            if not (cells == number).any():
                to_spare = np.bincount(cells.ravel() + 1)[cells + 1] > 1
                cells.flat[(to_spare * (1 + thing.mask)).argmax()] = number
        regions = Regions(cells.copy(), points)
        layouts, colors = regions.layout(), color_posteriors(color_features(photo, regions))
        for number, thing in layer:
            classes = posterior(list(thing.classes), np.array(list(thing.classes.values())))
            yield Segment(
                **layouts[number], classes=classes, colors=posterior(COLORS, colors[number]), copies=thing.copies
            )


def segment(photo: Image.Image, depth: Distances | None = None, camera: Camera | None = None) -> Scene:
    """Perceive an RGB photo. What is no room is not furnished: it has the detector's objects alone."""
    if is_drawing(photo):
        return Scene(segments=(), unfamiliar=True)
    dense, camera = dense_outputs(photo, tokens := backbone_tokens(photo)), camera or Camera.usual(photo.size)
    regions, indoors, known = shipped().regions(dense, camera), is_familiar(tokens), detector.shipped()
    points = level_points(depth.on_grid(dense.depth, trusted=indoors), camera, dense.down) if depth else regions.points
    found = detector.detections(detector.queries(photo), known)
    things = instances(regions, shipped().things(regions, dense) if indoors else [], found, known.classes)
    scene = Scene(segments=tuple(_segments(photo, things, points)), grid=dense.edges.shape, recall=known.recall)
    if not indoors:
        return scene
    recall = with_better_recall(shipped().recall, known.recall)
    return scene.replace(room=shipped().room(dense), recall=recall, naming="nyu")
