"""The frozen image backbone: which one, and what it is fed."""

import numpy as np
from PIL import Image

from worlds.readers.perception import WEIGHTS
from worlds.readers.runtime import PublishedNetwork

NETWORK = PublishedNetwork(
    WEIGHTS / "backbone.onnx", "facebook/dinov2-base", "f9e44c814b77203eaa57a6bdbbd535f21ede1415"
)
PATCH = 14
PATCHES = 768  # 448×336 for a 4:3 photo
CELLS_PER_PATCH = 5  # the dense head's grid is this much finer than the patches


def patch_grid(size: tuple[int, int]) -> tuple[int, int]:
    """Columns and rows of about `PATCHES` patches, in the photo's proportions."""
    rows = int(np.clip(round((PATCHES * size[1] / size[0]) ** 0.5), 4, PATCHES // 4))
    return round(PATCHES / rows), rows


def resized(photo: Image.Image, pixels_per_patch: int) -> np.ndarray:
    columns, rows = patch_grid(photo.size)
    size = (columns * pixels_per_patch, rows * pixels_per_patch)
    return np.asarray(photo.resize(size, Image.Resampling.BICUBIC, reducing_gap=3))


def normalised(pixels: np.ndarray) -> np.ndarray:
    """RGB bytes as the networks take them: standardised, channels first."""
    scaled = (pixels / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)
    return np.ascontiguousarray(np.moveaxis(scaled, -1, -3), dtype=np.float32)
