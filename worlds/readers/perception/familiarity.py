"""Whether a picture is anything like the rooms that perception was trained on."""

from functools import cache

import numpy as np
from PIL import Image

from worlds.readers.perception import WEIGHTS
from worlds.weights import load_weights

PAPER = 0.55  # the share of one flat colour at which a picture is a drawing or a page
LEAST_LIKENESS = 0.48
ROOM_SHARE = 0.25  # of the patches, which must be that like some patch of a room


def is_drawing(photo: Image.Image) -> bool:
    """Needs no network. Plain margins do not count, so a photo on a page is still a photo."""
    pixels = np.asarray(photo.resize((160, 160), Image.Resampling.NEAREST)).astype(int)
    codes = pixels @ (1 << 16, 1 << 8, 1)
    values, counts = np.unique(codes, return_counts=True)
    paper = (abs(pixels - pixels[codes == values[counts.argmax()]][0]) <= 1).all(2)
    inside = paper[~paper.all(1)][:, ~paper.all(0)]
    return not inside.size or inside.mean() > PAPER


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


@cache
def _prototypes() -> np.ndarray:
    return load_weights(WEIGHTS / "familiar.safetensors")["patches"]


def is_familiar(tokens: np.ndarray) -> bool:
    likeness = (unit(tokens[1:, : tokens.shape[1] // 2]) @ _prototypes().T).max(1)
    return bool(np.quantile(likeness, 1 - ROOM_SHARE) >= LEAST_LIKENESS)
