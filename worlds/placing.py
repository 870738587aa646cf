"""Where in a scene something lies, going by its rectangle in the picture."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from worlds.errors import InputError

if TYPE_CHECKING:
    from worlds.scene import Scene

DISTANCE, FIELD = 3.0, 1.2  # metres, and the picture's width over that, where no segment tells


def _checked(box: Sequence[float]) -> np.ndarray:
    """Its corners, as rows."""
    try:
        corners = np.asarray(box, float).reshape(2, 2)
        if (corners[0] < corners[1]).all() and corners.min() >= 0 and corners.max() <= 1:
            return corners
    except TypeError, ValueError:
        pass
    raise InputError("A box is left, top, right and bottom, in fractions of the picture from 0 to 1.")


def cells_in(grid: tuple[int, int], box: Sequence[float]) -> np.ndarray:
    corners = _checked(box) * grid[::-1]
    (left, top), (right, bottom) = np.floor(corners[0]).astype(int), np.ceil(corners[1]).astype(int)
    (cells := np.zeros(grid, bool))[top:bottom, left:right] = True
    return cells


def placed(scene: Scene, box: Sequence[float]) -> dict[str, Any]:
    """A segment's `box`, and its `view` if the others have one. It is as far away as what it was taken for part of."""
    corners, viewed = _checked(box), all(segment.view for segment in scene.segments)
    seen = np.array([(view.x, view.y) for view in scene.views]).reshape(-1, 2, 3)
    lying = np.array([(s.box.x, s.box.y, s.box.z) for s in scene.segments]).reshape(-1, 3, 3)
    overlaps = (np.minimum(seen[..., 1], corners[1]) - np.maximum(seen[..., 0], corners[0])).clip(0).prod(1)
    likeness = overlaps / (np.ptp(seen, axis=2).prod(1) + 1e-6) + 1e-9
    depth = np.average(lying[:, 2, 2], weights=likeness) if scene.segments else DISTANCE
    scales, own_scale = (
        (lying[:, 2, 2:].clip(0.1), depth) if viewed else (1, 1)
    )  # boxes alone are seen without perspective

    spans, view = {}, {}
    for axis, name in enumerate("xy"):
        line = (
            np.polyfit(seen[:, axis].ravel(), (lying[:, axis] / scales).ravel(), 1)
            if seen.size
            else (FIELD, -FIELD / 2)
        )
        low, high = np.sort(np.polyval(line, corners[:, axis]) * own_scale).tolist()
        spans[name], view[name] = (low, high, (low + high) / 2), (*corners[:, axis].tolist(), corners[:, axis].mean())
    half = min(high - low for low, high, _ in spans.values()) / 2
    found = {"box": spans | {"z": (depth - half, depth + half, depth)}}
    return found | {"view": view | {"area": np.ptp(corners, axis=0).prod()} | _borders(scene, box)} if viewed else found


def _borders(scene: Scene, box: Sequence[float]) -> dict[str, dict[str, float]]:
    if not (scene.grid and all(view.mask for view in scene.views)):
        return {}
    inside = np.pad(cells_in(scene.grid, box), 1)
    above, below, left, right = (
        np.roll(inside, step, axis)[1:-1, 1:-1] > inside[1:-1, 1:-1] for axis in (0, 1) for step in (-1, 1)
    )
    masks = {segment.id: scene.mask(segment) for segment in scene.segments}
    return {
        name: {other: mask[edge].mean() for other, mask in masks.items() if mask[edge].any()}
        for name, edge in (("touches", above | below | left | right), ("base", below))
    }
