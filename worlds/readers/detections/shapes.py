"""Polygons and masks, and the cells of a grid that they cover."""

import base64
import io
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image
from pycocotools import mask as coco
from skimage import measure

from worlds.photos import MAX_PIXELS, Size

SPECK = 1e-4  # of the picture: a smaller area of a map is noise

type Polygon = np.ndarray  # (x, y) in pixels, a row for each point


@dataclass(frozen=True)
class Mask:
    """It is decoded when it is drawn, so that only one is ever held at full size."""

    size: Size
    pixels: Callable[[], np.ndarray]
    corner: tuple[float, float] | None = None  # of a patch; without one, it spans the picture


def polygon(coordinates: Any) -> Polygon:
    flat = np.ravel(np.asarray(coordinates, float))
    if not (np.abs(flat) <= MAX_PIXELS).all():
        raise ValueError("some of its positions are not numbers of pixels")
    return flat[: len(flat) // 2 * 2].reshape(-1, 2)


def rectangle(left: float, top: float, right: float, bottom: float, degrees: float = 0) -> Polygon:
    corners = polygon([left, top, right, top, right, bottom, left, bottom])
    return turned(corners, degrees, corners.mean(0))


def ellipse(x: float, y: float, across: float, down: float, degrees: float = 0) -> Polygon:
    angles = np.linspace(0, 2 * np.pi, 64, endpoint=False)
    return turned(np.stack([x + across * np.cos(angles), y + down * np.sin(angles)], 1), degrees, np.array([x, y]))


def around(points: Polygon) -> Polygon:
    return rectangle(*points.min(0), *points.max(0))


def turned(points: Polygon, degrees: float, pivot: np.ndarray) -> Polygon:
    """Clockwise, as the picture is seen."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return (points - pivot) @ np.array([[cos, sin], [-sin, cos]]) + pivot if degrees else points


def has_area(points: Polygon) -> bool:
    return len(points) > 2 and np.linalg.matrix_rank(points - points[0]) == 2


def run_mask(runs: Sequence[int] | str, size: Size, order: Any, corner: tuple[float, float] | None = None) -> Mask:
    """Of runs that start outside, along rows (order C) or down columns (order F)."""
    lengths, area = _unpacked(runs) if isinstance(runs, str) else runs, size[0] * size[1]
    if min(size) < 1 or area > MAX_PIXELS:
        raise ValueError(f"a mask cannot be {size[0]}×{size[1]} pixels; the limit is {MAX_PIXELS:,} in all")
    if min(lengths, default=0) < 0 or sum(lengths) != area:
        raise ValueError(f"the runs of its mask cover {sum(lengths):,} of {area:,} pixels")
    inside = np.arange(len(lengths)) % 2 == 1
    return Mask(size, lambda: np.repeat(inside, lengths).reshape(size[::-1], order=order), corner)


def _unpacked(text: str) -> list[int]:
    """COCO's packed runs. pycocotools does not give them out, and fills a mask that they fall short of with garbage."""
    runs: list[int] = []
    value = shift = 0
    for code in (byte - 48 for byte in text.encode()):
        value, shift = value | (code & 0x1F) << shift, shift + 5
        if not 0 <= code < 64 or shift > 35:
            raise ValueError("the runs of its mask are not in COCO's packing")
        if not code & 0x20:
            runs.append(value - (1 << shift if code & 0x10 else 0) + (runs[-2] if len(runs) > 2 else 0))
            value = shift = 0
    return runs


def picture_mask(picture: Any, corner: tuple[float, float] | None = None) -> Mask:
    """Of a PIL image, an array of truths or probabilities, or a PNG in base 64."""
    if isinstance(picture, str):
        try:
            picture = Image.open(io.BytesIO(base64.b64decode(picture)), formats=["PNG"]).convert("L")
        except OSError, ValueError, Image.DecompressionBombError:
            raise ValueError("its mask is text, but no PNG in base 64") from None
    values = np.asarray(picture.convert("L") if isinstance(picture, Image.Image) else picture)
    values = values[0] if values.ndim == 3 and len(values) == 1 else values
    if values.ndim != 2 or values.dtype.kind not in "biuf" or not values.size:
        raise ValueError(f"its mask must be height × width numbers, not of shape {values.shape}")
    return Mask(values.shape[::-1], lambda: values > max(values.max(), 1) / 2, corner)


def drawn(shape: Polygon | Mask, size: Size, grid: Size) -> np.ndarray:
    """The cells that a shape mostly covers, or the nearest where it is finer than the grid."""
    if isinstance(shape, Mask):
        picture = Image.fromarray(shape.pixels())
        if shape.corner:
            left, top = (-round(each) for each in shape.corner)
            picture = picture.crop((left, top, left + size[0], top + size[1]))
        shares = np.asarray(picture.convert("F").resize(grid, Image.Resampling.BOX)) / 255
        return (shares > 0) & (shares >= np.minimum(0.5, shares.max()))
    points = np.clip(shape / size, -4, 5) * grid
    with warnings.catch_warnings(action="ignore"):
        cells = coco.decode(coco.frPyObjects([points.ravel().tolist()], grid[1], grid[0]))[..., 0] > 0
    if not cells.any():
        left, top = points.min(0).round().clip(0, np.subtract(grid, 1)).astype(int)
        right, bottom = points.max(0).round().astype(int)
        cells[top : max(bottom, top + 1), left : max(right, left + 1)] = True
    return cells


def connected_areas(mask: np.ndarray) -> Iterator[np.ndarray]:
    """Without specks, unless there is nothing else."""
    areas = measure.label(mask)
    sizes = np.bincount(areas.ravel())[1:]
    return (areas == number + 1 for number in np.flatnonzero(sizes >= np.minimum(SPECK * mask.size, sizes.max())))
