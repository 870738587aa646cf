"""Everyday objects in any photo, through DETR (Carion et al., 2020). Each of its queries is one object or none."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from PIL import Image
from scipy.special import log_softmax, softmax

from worlds.readers.perception import WEIGHTS, backbone
from worlds.readers.runtime import PublishedNetwork
from worlds.weights import load_notes, load_weights

NETWORK = PublishedNetwork(
    WEIGHTS / "detector.onnx", "facebook/detr-resnet-50", "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b"
)
SHORTER_SIDE, LONGER_SIDE = 480, 800  # it was trained at 480 to 800 by at most 1,333


@dataclass(frozen=True)
class Detector:
    columns: list[int]  # of the network's scores, that stand for a class
    classes: list[str]
    recall: dict[str, float]
    calibration: np.ndarray  # the weights of `evidence`


@dataclass(frozen=True)
class Detections:
    boxes: np.ndarray  # left, top, right and bottom, in fractions of the photo
    posteriors: np.ndarray  # over the detector's classes; what is missing from 1 is no object


@cache
def shipped() -> Detector:
    path = WEIGHTS / "detector.safetensors"
    return Detector(**load_notes(path), **load_weights(path))


def pixels_of(photo: Image.Image) -> np.ndarray:
    scale = min(SHORTER_SIDE / min(photo.size), LONGER_SIDE / max(photo.size))
    width, height = (max(32, int(scale * side + 1e-6)) for side in photo.size)
    return backbone.normalised(np.asarray(photo.resize((width, height), Image.Resampling.BILINEAR, reducing_gap=3)))[
        None
    ]


def queries(photo: Image.Image) -> np.ndarray:
    """A row for each: the centre and size of its box, then its scores, the last of which is for no object."""
    scores, boxes = NETWORK.run(pixels_of(photo))
    return np.hstack([boxes[0], scores[0]])


def corners(found: np.ndarray) -> np.ndarray:
    return np.hstack([found[:, :2] - found[:, 2:4] / 2, found[:, :2] + found[:, 2:4] / 2]).clip(0, 1)


def overlaps(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Intersection over union, of each with each."""
    sides = np.minimum(boxes[:, None, 2:], others[:, 2:]) - np.maximum(boxes[:, None, :2], others[:, :2])
    shared, (areas, theirs) = sides.clip(0).prod(2), ((each[:, 2:] - each[:, :2]).prod(1) for each in (boxes, others))
    return shared / (areas[:, None] + theirs - shared + 1e-9)


def evidence(found: np.ndarray, columns: list[int]) -> np.ndarray:
    """What tells whether a query is an object: its odds, how sure its class is, its size, and likelier ones like it."""
    logs = log_softmax(found[:, 4:], axis=1)
    named = logs[:, columns]
    odds = (np.logaddexp.reduce(named, axis=1) - logs[:, -1]).clip(-8, 8)
    rivalry = overlaps(corners(found), corners(found)) * (odds > odds[:, None]) * (odds > 0)
    alike = named.argmax(1) == named.argmax(1)[:, None]
    sureness, size = log_softmax(named, axis=1).max(1), np.log(found[:, 2:4].prod(1) + 1e-4)
    return np.stack([np.ones(len(odds)), odds, sureness, size, (rivalry * alike).max(1), rivalry.max(1) ** 4], axis=1)


def detections(found: np.ndarray, detector: Detector) -> Detections:
    real = 1 / (1 + np.exp(-evidence(found, detector.columns) @ detector.calibration))
    return Detections(corners(found), real[:, None] * softmax(found[:, 4:][:, detector.columns], axis=1))
