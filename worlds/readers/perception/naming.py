"""What each region is, how many objects it holds, and what kind of room they are in."""

from dataclasses import dataclass

import numpy as np

from worlds.readers.perception.networks import Dense
from worlds.readers.perception.regions import Regions
from worlds.weights import Array, Weights, relu

MOST_OBJECTS = 5  # in one region


@dataclass(frozen=True)
class Appearance:
    """One row for each region."""

    looks: Array
    geometry: Array


def appearance(regions: Regions, dense: Dense) -> Appearance:
    boxes, frames = regions.boxes, regions.frames
    spans = frames[..., 1] - frames[..., 0]
    floor = np.percentile(regions.points[..., 1], 99)
    looks = regions.means(dense.patches)
    directions = looks / np.linalg.norm(looks, axis=1, keepdims=True)
    likeness = directions @ directions.T - np.eye(len(regions))
    larger = regions.sizes[None] > regions.sizes[:, None]
    geometry = np.column_stack(
        [
            np.log(regions.sizes) / 2 - 2.5,
            np.log(0.05 + boxes[..., 1] - boxes[..., 0]) + 1,
            np.log(spans) + 2,
            2 * regions.sizes / regions.cells.size / spans.prod(1) - 1,
            boxes[:, 1],
            floor - boxes[:, 1] - 1,
            np.log(boxes[:, 2, 2].clip(0.1)) - 1,
            4 * frames[..., 2] - 2,
            (frames[..., 0] < 0.03) | (frames[..., 1] > 0.97),
            5 * regions.means(dense.edges) - 1,
            3 * (likeness * larger).max(1) - 1.5,  # a fragment looks like a larger region, and often borders it
            3 * (likeness * larger * (regions.contact > 0)).max(1) - 1.5,
            3 * (likeness * larger * regions.contact).sum(1) - 1,
        ]
    )
    return Appearance(looks, geometry.astype(np.float32))


def hidden_layer(weights: Weights, seen: Appearance) -> Array:
    return relu(seen.looks @ weights["name.looks"] + seen.geometry @ weights["name.geometry"] + weights["name.bias"])


def naming_logits(weights: Weights, hidden: Array, geometry: Array) -> tuple[Array, Array]:
    """Over the classes and "none of these"; and over holding 0 (a mere fragment) to `MOST_OBJECTS` objects."""
    counting = relu(hidden @ weights["count.hidden"] + geometry @ weights["count.geometry"])
    return (
        hidden @ weights["name.output"] + weights["name.prior"],
        counting @ weights["count.output"] + weights["count.prior"],
    )


def room_features(dense: Dense) -> np.ndarray:
    return np.concatenate([dense.whole, dense.patches.mean((0, 1))])
