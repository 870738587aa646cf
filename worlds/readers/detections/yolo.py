"""YOLO's text: on each line a class, a box or a polygon in fractions, and perhaps a confidence and a track."""

import numpy as np

from worlds.readers.detections.annotations import Annotation, Sheet, reading
from worlds.readers.detections.shapes import around, polygon, rectangle

KEYPOINTS = 17  # of a person, each as x, y and visibility


def read_yolo(text: str, name: str) -> Sheet:
    rows = {number: line.split() for number, line in enumerate(text.splitlines(), 1) if line.strip()}
    ends = [cells[-1] for cells in rows.values()]
    tracked = all(len(cells) > 5 for cells in rows.values()) and all(map(str.isdigit, ends))
    tracked &= not {*ends} <= {"0", "1"} or all(len(cells) == 7 for cells in rows.values())
    annotations = []
    for number, (label, *cells) in rows.items():
        with reading(f"{name}, line {number}"):
            extras = {"track_id": int(cells.pop())} if tracked else {}
            annotations.append(_annotation(label, cells, extras))
    return Sheet(annotations, fractions=True)


def _annotation(label: str, cells: list[str], extras: dict[str, int]) -> Annotation:
    try:
        kind, values = int(label.removesuffix(".0")), np.array(cells, float)
    except ValueError:
        kind, values = 0, np.zeros(0)
    if len(values) < 4:
        raise ValueError("expected YOLO's class id, then a centre, width and height or the points of a polygon")
    if _is_pose(values):
        values = np.delete(values, np.s_[4 : 4 + 3 * KEYPOINTS])
    score = values[-1] if len(values) % 2 else 1.0
    if not (np.abs(values - 0.5) < 1).all() or not 0 <= score <= 1:
        raise ValueError("YOLO's positions are fractions of the picture, and its confidence is from 0 to 1")
    if len(values) > 5:
        return Annotation(kind, [polygon(values)], around(polygon(values)), float(score), extras=extras)
    centre, half = values[:2], values[2:4] / 2
    return Annotation(kind, box=rectangle(*centre - half, *centre + half), score=float(score), extras=extras)


def _is_pose(values: np.ndarray) -> bool:
    """A polygon may have as many numbers, but then they are not points that fill a box."""
    if len(values) - 3 * KEYPOINTS not in (4, 5):
        return False
    keypoints = values[4 : 4 + 3 * KEYPOINTS].reshape(-1, 3)
    seen = keypoints[keypoints[:, 2] >= 0.5, :2]
    centre, size = values[:2], values[2:4]
    return bool((np.abs(seen - centre) <= 0.6 * size).all() and np.abs(centre - size).max() > 0.02)
