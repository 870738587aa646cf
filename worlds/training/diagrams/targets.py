"""What the network should mark in a poster."""

import numpy as np
from scipy.spatial import KDTree

from worlds.readers.diagrams import marks
from worlds.readers.diagrams.arrows import CELL, ORIENTATIONS
from worlds.training.diagrams.posters import Poster

# After the network's outputs come the weights of its errors in `MIDDLES` and in `ANCHORS`.
MIDDLE_WEIGHTS, ANCHOR_WEIGHTS, CHANNELS = range(marks.OUTPUTS, marks.OUTPUTS + 3)


def targets(poster: Poster) -> np.ndarray:
    owners = poster.owners.ravel()
    cells = CELL * (np.indices(poster.owners.shape)[::-1].reshape(2, -1) + 0.5)
    wanted = np.zeros((CHANNELS, len(owners)), np.float32)
    wanted[marks.FRAMES], wanted[marks.PHOTO] = poster.frames.ravel(), poster.photographic

    def point(channels: slice, where: np.ndarray, place: np.ndarray) -> None:
        wanted[channels, where] = (place[:, None] - cells[:, where]) / marks.REACH

    def mark(kind: int, where: np.ndarray, middle: np.ndarray) -> None:
        """Small things count for more in each cell."""
        wanted[marks.PICTURES, where], wanted[kind, where] = 0, 1
        wanted[MIDDLE_WEIGHTS, where] = min(1, 10 / np.sqrt(where.sum() + 1))
        point(marks.MIDDLES, where, middle)

    anchors = {}
    for organism in np.unique(owners[owners >= 0]).tolist():
        anchors[organism] = cells[:, owners == organism].mean(1)
        mark(marks.PICTURES, owners == organism, anchors[organism])
    for label, organism in zip(poster.labels, poster.named, strict=True):
        middle = (label.box[:2] + label.box[2:]) / 2
        mark(marks.TEXTS, inside := (abs(cells.T - middle) < label.box[2:] - middle + 1).all(1), middle)
        wanted[ANCHOR_WEIGHTS, inside] = wanted[MIDDLE_WEIGHTS, inside] * (organism >= 0)
        point(marks.ANCHORS, inside, anchors.setdefault(organism, middle))
    for stroke in poster.strokes:
        points = stroke.points
        along = np.gradient(points, axis=0)
        along /= np.linalg.norm(along, axis=1, keepdims=True) + 1e-6
        boxed = np.flatnonzero(((points.min(0) - 3 * CELL < cells.T) & (points.max(0) + 3 * CELL > cells.T)).all(1))
        distance, nearest = KDTree(points).query(cells.T[boxed], distance_upper_bound=3 * CELL)
        boxed, distance, nearest = (each[np.isfinite(distance)] for each in (boxed, distance, nearest))
        turn = np.arctan2(*along[nearest].T[::-1]) * ORIENTATIONS / np.pi - np.arange(ORIENTATIONS)[:, None]
        turn = abs((turn + ORIENTATIONS / 2) % ORIENTATIONS - ORIENTATIONS / 2)
        shaft = (2.5 - 2 * turn).clip(0, 1) * (2.7 - 2 * distance / CELL).clip(0, 1)
        wanted[marks.SHAFTS, boxed] = np.maximum(wanted[marks.SHAFTS, boxed], shaft)
        for end, organism, heats, ways, offsets in (
            (-1, stroke.eater, marks.HEADS, marks.HEAD_WAYS, marks.HEAD_ANCHORS),
            (0, stroke.eaten, marks.TAILS, marks.TAIL_WAYS, marks.TAIL_ANCHORS),
        ):
            heat = (1.2 * np.exp(-(((cells.T[boxed] - points[end]) / CELL) ** 2).sum(1) / 2)).clip(0, 1)
            hotter = heat > wanted[heats, boxed]
            wanted[heats, boxed[hotter]], wanted[ways, boxed[hotter]] = heat[hotter], along[end][:, None]
            point(offsets, boxed[hotter], anchors[organism])
    return wanted.astype(np.float16).reshape(-1, *poster.owners.shape)
