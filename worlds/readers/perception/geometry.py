"""From depth and a direction of gravity to level points and boxes in metres."""

from dataclasses import dataclass
from typing import Self

import numpy as np

USUAL_FOCAL_LENGTH = 0.81  # of the long side: a 63° field of view, close to that of most phones


@dataclass(frozen=True)
class Camera:
    """Pinhole intrinsics, as fractions of the photo's width and height."""

    fx: float
    fy: float
    cx: float = 0.5
    cy: float = 0.5

    @classmethod
    def from_pixels(cls, fx: float, fy: float, cx: float, cy: float, size: tuple[int, int]) -> Self:
        width, height = size
        return cls(fx / width, fy / height, cx / width, cy / height)

    @classmethod
    def usual(cls, size: tuple[int, int]) -> Self:
        focal = USUAL_FOCAL_LENGTH * max(size)
        return cls(focal / size[0], focal / size[1])


def cell_centres(shape: tuple[int, ...]) -> np.ndarray:
    """The (x, y) of each cell of a grid, as fractions of the photo."""
    rows, columns = np.indices(shape) + 0.5
    return np.stack([columns / shape[1], rows / shape[0]], axis=-1)


def level_points(depth: np.ndarray, camera: Camera, down: np.ndarray) -> np.ndarray:
    """Each cell's point, by the smallest rotation that makes `down` the y axis."""
    rays = (cell_centres(depth.shape) - (camera.cx, camera.cy)) / (camera.fx, camera.fy)
    points = np.dstack([rays * depth[..., None], depth])
    down = down / np.linalg.norm(down)
    turn = np.outer((0, 1, 0), down) - np.outer(down, (0, 1, 0))
    return points @ (np.eye(3) + turn + turn @ turn / (1 + down[1])).T


def extents(regions: np.ndarray, values: np.ndarray, trim: float = 0.0) -> np.ndarray:
    """[min, max, mean] of each channel of `values` over each region, as (region, channel, 3).

    Regions are numbered from 0 without gaps; negative cells belong to none.
    """
    inside = regions >= 0
    owners, values = regions[inside], values[inside]
    sizes = np.bincount(owners)
    starts, cut = np.cumsum(sizes) - sizes, (sizes * trim).astype(int)
    channels = []
    for channel in values.T:
        ordered = channel[np.argsort(owners * (np.ptp(channel) + 1.0) + channel)]
        low, high = ordered[starts + cut], ordered[starts + sizes - 1 - cut]
        channels.append([low, high, np.clip(np.bincount(owners, channel) / sizes, low, high)])
    return np.transpose(channels, (2, 0, 1))


def gaps(boxes: np.ndarray) -> np.ndarray:
    """The gap between each two boxes along each axis, negative where they overlap."""
    low, high = boxes[..., 0], boxes[..., 1]
    return np.maximum(low[:, None] - high[None], low[None] - high[:, None])
