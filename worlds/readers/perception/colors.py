"""Posteriors over the 11 basic colours: prototypes in CIELAB, corrected by a learned linear model."""

from functools import cache

import numpy as np
from PIL import Image, ImageColor
from scipy.special import softmax
from skimage.color import rgb2lab

from worlds.colors import COLORS
from worlds.readers.perception import WEIGHTS
from worlds.readers.perception.regions import Regions
from worlds.weights import load_weights

PROTOTYPES = {  # as surfaces look indoors, lit and shaded
    "black": "050505 161616 262626 15151f 1f1816",
    "blue": "1c3fa8 3d7fd0 8ab8e0 1c2850 3a5578 6080a8 2090b0 101c78",
    "brown": "6b4226 3e2616 9a6b3f 55301f b8925f 80604a 5a4a38 c0a888",
    "gray": "808080 555555 a0a0a0 6a7078 78706a",
    "green": "209030 1c4a24 80c050 607838 90b890 2a7060 a0b040",
    "orange": "f08020 d06018 f8a040 e85820",
    "pink": "f090b0 e05090 f0b8c8 c87890 d03078",
    "purple": "7030a0 482060 a080c8 803878 604880",
    "red": "d01820 901018 601018 b83038 e04038",
    "white": "ffffff e4e4e4 c8c8c8 e8e0d0 d0d8e0 d8ccd0",
    "yellow": "f0e020 d8b820 f0e080 b8a030",
}
SPREAD = 7.0  # of a prototype, in CIELAB units
LIGHTNESS_WEIGHT = 0.7  # shading changes lightness more than hue


@cache
def _prototypes() -> tuple[np.ndarray, np.ndarray]:
    named = [(color, code) for color in COLORS for code in PROTOTYPES[color].split()]
    lab = rgb2lab(np.array([ImageColor.getrgb(f"#{code}") for _, code in named], np.uint8))
    return lab, np.array([[color == other for other in COLORS] for color, _ in named], np.float32)


def _named(lab: np.ndarray) -> np.ndarray:
    """Each cell's share in each colour."""
    centres, colors = _prototypes()
    scale = np.array([LIGHTNESS_WEIGHT, 1, 1]) / SPREAD
    cells, centres = (lab * scale).astype(np.float32), (centres * scale).astype(np.float32)
    return softmax(cells @ centres.T - (centres**2).sum(1) / 2, axis=-1) @ colors


def color_features(photo: Image.Image, regions: Regions) -> np.ndarray:
    """For each region: the colours' shares as photographed and under white light, then CIELAB statistics."""
    rgb = np.asarray(photo.resize(regions.cells.shape[::-1], Image.Resampling.BOX)) / 255
    light = np.mean(rgb**5, axis=(0, 1)) ** 0.2 + 1e-3
    tint = (light / light.mean()).clip(0.8, 1.25)  # a stronger cast is the colour of things, not of the light
    exposure = np.clip(0.9 / (np.percentile(rgb.max(-1), 95) + 1e-3), 1, 1.6)
    plain, balanced = rgb2lab(rgb), rgb2lab((rgb / tint * exposure).clip(0, 1))
    lightness, chroma = balanced[..., :1], np.linalg.norm(balanced[..., 1:], axis=-1, keepdims=True)
    names = _named(balanced)
    shares = regions.means(np.dstack([_named(plain), names, names * np.minimum(chroma / 25, 2)]))
    statistics = np.dstack(
        [
            (lightness - 50) / 50,
            (lightness - lightness.mean()) / 50,
            balanced[..., 1:] / 25,
            chroma / 25,
            plain[..., 1:] / 25,
        ]
    )
    return np.hstack([np.sqrt(shares), regions.means(statistics)])


def prototype_logits(features: np.ndarray) -> np.ndarray:
    return np.log(features[:, len(COLORS) : 2 * len(COLORS)] ** 2 + 0.01)


def color_posteriors(features: np.ndarray, correction: np.ndarray | None = None) -> np.ndarray:
    """`correction` is the learned model, with its bias as the last row. The default is the shipped one."""
    correction = _shipped() if correction is None else correction
    return softmax(prototype_logits(features) + features @ correction[:-1] + correction[-1], axis=1)


@cache
def _shipped() -> np.ndarray:
    return load_weights(WEIGHTS / "colors.safetensors")["correction"]
