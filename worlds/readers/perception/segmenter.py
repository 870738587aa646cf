"""The built-in segmenter: puts the networks, the regions and the posteriors together into a scene."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from PIL import Image
from scipy.special import softmax

from worlds.colors import COLORS
from worlds.depth import Distances
from worlds.readers.perception import WEIGHTS
from worlds.readers.perception.colors import color_features, color_posteriors
from worlds.readers.perception.familiarity import is_drawing, is_familiar
from worlds.readers.perception.geometry import Camera, level_points
from worlds.readers.perception.grouping import candidate_pairs, grouped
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

    def regions(self, dense: Dense, camera: Camera, depth: Distances | None = None) -> Regions:
        pieces = pieces_of(dense, camera)
        regions = grouped(self.weights, pieces, candidate_pairs(pieces, dense))
        if depth is None:
            return regions
        return Regions(regions.cells, level_points(depth.on_grid(dense.depth, trusted=True), camera, dense.down))

    def posteriors(self, regions: Regions, dense: Dense) -> tuple[np.ndarray, np.ndarray]:
        """Each region's class, and how many objects it holds."""
        seen = appearance(regions, dense)
        classes, counts = naming_logits(self.weights, hidden_layer(self.weights, seen), seen.geometry)
        return softmax(classes / self.weights["name.temperature"], axis=1), softmax(counts, axis=1)

    def scene(self, photo: Image.Image, dense: Dense, regions: Regions) -> Scene:
        classes, counts = self.posteriors(regions, dense)
        classes = classes[:, :-1] * (1 - counts[:, :1])
        copies = counts[:, 2:] / counts[:, 1:].sum(1, keepdims=True)
        kept = (classes * (classes >= FAINTEST)).sum(1) >= LEAST_MASS
        segments = []
        if kept.any():
            regions = regions.joined(np.where(kept, kept.cumsum() - 1, -1))
            colors = color_posteriors(color_features(photo, regions))
            segments = [
                Segment(
                    **layout,
                    classes=posterior(self.classes, named),
                    colors=posterior(COLORS, color),
                    copies=posterior(range(2, 2 + len(several)), several, FAINTEST_COPY),
                )
                for layout, named, color, several in zip(
                    regions.layout(), classes[kept], colors, copies[kept], strict=True
                )
            ]
        room = softmax(room_features(dense) @ self.weights["room.output"] + self.weights["room.prior"])
        return Scene(
            room=posterior(self.rooms, room),
            segments=tuple(segments),
            grid=dense.edges.shape,
            recall=self.recall,
            naming="nyu",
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


def segment(photo: Image.Image, depth: Distances | None = None, camera: Camera | None = None) -> Scene:
    """Perceive an RGB photo. What is no room is not furnished."""
    if is_drawing(photo) or not is_familiar(tokens := backbone_tokens(photo)):
        return Scene(segments=(), unfamiliar=True)
    dense = dense_outputs(photo, tokens)
    return shipped().scene(photo, dense, shipped().regions(dense, camera or Camera.usual(photo.size), depth))
