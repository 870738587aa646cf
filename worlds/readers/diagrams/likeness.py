"""What a picture looks like: which of the labels near it, or which common organism."""

from functools import cache

import numpy as np
from PIL import Image
from scipy import ndimage
from scipy.special import logsumexp, softmax

from worlds.readers.diagrams import WEIGHTS, siglip
from worlds.readers.diagrams.arrows import CELL
from worlds.weights import load_notes, load_weights

NAMES = WEIGHTS / "names.safetensors"
PROMPT = "an illustration of a {}"
SHARPNESS = 117  # SigLIP's own factor from cosines to logits
TRUST = 0.75  # that a picture looks like its label at all
MARGIN = 3  # cells that are kept around a picture


@cache
def _names() -> tuple[list[str], np.ndarray]:
    """Common organisms. Their embeddings are followed by those of things that are no organism."""
    return load_notes(NAMES)["names"], load_weights(NAMES)["embeddings"]


def embed_names(names: list[str]) -> np.ndarray:
    return siglip.embed_texts([PROMPT.format(name) for name in names])


def cut_out(image: Image.Image, points: np.ndarray, hidden: np.ndarray) -> Image.Image:
    """A picture alone on a white square. `hidden` is the boxes of the labels, which SigLIP would read."""
    cells = np.zeros((image.height // CELL, image.width // CELL), bool)
    cells[tuple((points // CELL).astype(int).T[::-1])] = True
    cells = ndimage.binary_fill_holes(ndimage.binary_dilation(cells, iterations=MARGIN))
    mask = Image.fromarray(cells).resize(image.size)
    left, top, right, bottom = mask.getbbox() or (0, 0, 1, 1)
    for box in hidden.round().astype(int).tolist():
        mask.paste(0, box)
    side = round(1.1 * max(right - left, bottom - top))
    square = Image.new("RGB", (side, side), "white")
    square.paste(image, ((side - left - right) // 2, (side - top - bottom) // 2), mask)
    return square


def likelihood_ratios(pictures: np.ndarray, names: list[str]) -> np.ndarray:
    """How much likelier each embedded picture is of each name than of some organism or other."""
    common = SHARPNESS * pictures @ _names()[1].T
    logits = SHARPNESS * pictures @ embed_names(names).T
    total = np.logaddexp(logsumexp(common, axis=1, keepdims=True), logits)
    return 1 - TRUST + TRUST * common.shape[1] * np.exp(logits - total)


def likeliest_name(picture: np.ndarray) -> tuple[str, float]:
    """Of an embedded picture, with its probability."""
    names, embeddings = _names()
    chances = softmax(SHARPNESS * embeddings @ picture)[: len(names)]
    return names[chances.argmax()], float(chances.max())
