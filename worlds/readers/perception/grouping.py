"""Which pieces of a photo are parts of one object."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from worlds.readers.perception.geometry import gaps
from worlds.readers.perception.networks import Dense
from worlds.readers.perception.regions import Regions, agglomerate, borders
from worlds.weights import Array, Weights, relu

LEAST_LIKENESS = 0.35  # pieces that neither touch nor look this much alike are never one object


@dataclass(frozen=True)
class Pairs:
    """The looks of each piece, and the pairs of pieces that are worth judging."""

    looks: Array
    first: Array
    second: Array
    geometry: Array


def candidate_pairs(pieces: Regions, dense: Dense) -> Pairs:
    looks = pieces.means(dense.patches)
    directions = looks / np.linalg.norm(looks, axis=1, keepdims=True)
    likeness = directions @ directions.T
    lengths, strengths = borders(pieces.cells, dense.edges)
    first, second = np.nonzero(np.triu((likeness > LEAST_LIKENESS) | (lengths > 0), 1))
    ends = np.stack([first, second])
    boxes = np.concatenate([pieces.boxes, 4 * pieces.frames], axis=1)
    pair_boxes = boxes[ends]
    geometry = np.column_stack(
        [
            3 * likeness[first, second],
            3 * strengths[first, second],
            np.log1p(lengths[first, second]) / 2,
            np.sort(pieces.contact[ends, ends[::-1]], axis=0).T * 3,
            np.log(np.sort(pieces.sizes[ends], axis=0)).T / 2 - 2,
            np.tanh(3 * gaps(boxes)[first, second]),
            np.log(0.05 + pair_boxes[..., 1].max(0) - pair_boxes[..., 0].min(0)),
            np.log(0.05 + np.ptp(pair_boxes[..., 2], axis=0)),
            np.log(0.05 + (pair_boxes[..., 1] - pair_boxes[..., 0]).min(0)),
        ]
    )
    return Pairs(looks, first, second, geometry.astype(np.float32))


def same_object_logits(weights: Weights, pairs: Pairs) -> Array:
    looks = pairs.looks @ weights["pair.looks"]
    first, second = looks[pairs.first], looks[pairs.second]
    hidden = relu(
        pairs.geometry @ weights["pair.geometry"]
        + (first + second) @ weights["pair.sum"]
        + abs(first - second) @ weights["pair.difference"]
        + weights["pair.bias"]
    )
    return relu(hidden @ weights["pair.hidden"]) @ weights["pair.output"]


def grouped(weights: Weights, pieces: Regions, pairs: Pairs) -> Regions:
    together = np.zeros((len(pieces), len(pieces)))
    together[pairs.first, pairs.second] = expit(same_object_logits(weights, pairs))
    return pieces.joined(agglomerate(together + together.T, pieces.sizes))
