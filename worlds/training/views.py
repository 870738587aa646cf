"""Augmented views of the training frames, and their cached backbone features."""

import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageEnhance

from worlds.readers.perception import backbone
from worlds.readers.perception.geometry import Camera
from worlds.storage import cache_folder, replacing
from worlds.training import nyu
from worlds.training.networks import Backbone, fast_precision

VIEWS = 3  # the frame itself; mirrored without its white border; a closer, relit crop
FRAME_SIZE = (640, 480)
GRID_SIZE = (160, 120)


@dataclass(frozen=True)
class View:
    frame: nyu.Frame
    number: int

    def _random(self) -> np.random.Generator:
        return np.random.default_rng([zlib.crc32(self.frame.name.encode()), self.number])

    @property
    def mirrored(self) -> bool:
        return self.number == 1

    @property
    def window(self) -> tuple[float, float, float]:
        """Left, top and size of the crop, as fractions of the frame."""
        if self.number < 2:
            return (0.025, 0.025, 0.95) if self.mirrored else (0, 0, 1)
        size, left, top = self._random().uniform((0.55, 0, 0), (0.8, 1, 1))
        return 0.02 + left * (0.96 - size), 0.02 + top * (0.96 - size), size

    def _cropped(self, image: Image.Image, size: tuple[int, int], resample: Image.Resampling) -> Image.Image:
        left, top, side = self.window
        box = (left * image.width, top * image.height, (left + side) * image.width, (top + side) * image.height)
        image = image.resize(size, resample, box)
        return image.transpose(Image.Transpose.FLIP_LEFT_RIGHT) if self.mirrored else image

    def photo(self) -> Image.Image:
        photo = self._cropped(Image.open(self.frame.photo).convert("RGB"), FRAME_SIZE, Image.Resampling.BICUBIC)
        if self.number < 2:
            return photo
        brightness, saturation = self._random().uniform((0.85, 0.6), (1.5, 1.2))
        return ImageEnhance.Color(ImageEnhance.Brightness(photo).enhance(brightness)).enhance(saturation)

    def on_grid(self, values: np.ndarray) -> np.ndarray:
        """A map of the whole frame, as this view's grid sees it."""
        return np.asarray(self._cropped(Image.fromarray(values), GRID_SIZE, Image.Resampling.NEAREST))

    def camera(self) -> Camera:
        usual = Camera.usual(FRAME_SIZE)
        return Camera(usual.fx / self.window[2], usual.fy / self.window[2])

    def down(self) -> np.ndarray:
        return self.frame.down * (-1 if self.mirrored else 1, 1, 1)

    def tokens(self) -> np.ndarray:
        """The backbone's output, computed once."""
        path = self._features_file()
        if not path.exists():
            pixels = torch.from_numpy(backbone.normalised(backbone.resized(self.photo(), backbone.PATCH)))
            with torch.no_grad(), fast_precision():
                tokens = _backbone()(pixels[None])[0]
            with replacing(path) as scratch:
                np.save(scratch, tokens.half().numpy())
        return np.load(path)

    def _features_file(self) -> Path:
        return (
            cache_folder("training")
            / "features"
            / backbone.NETWORK.revision[:8]
            / f"{self.frame.name}-{self.number}.npy"
        )


def views(frames: list[nyu.Frame]) -> list[View]:
    return [View(frame, number) for frame in frames for number in range(VIEWS)]


@cache
def _backbone() -> Backbone:
    return Backbone().eval()
