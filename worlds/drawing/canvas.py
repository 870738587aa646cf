"""A drawing surface with smooth edges, and the project's colours."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from zlib import crc32

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from worlds.errors import InputError
from worlds.photos import encoded
from worlds.storage import StrPath, replacing

FINE = 2
PAPER, INK, FAINT, ACCENT = "#fbfaf7", "#1f2933", "#c5ccd3", "#d9480f"
PALETTE = ("#1c7ed6", "#2f9e44", "#9c36b5", "#e8890c", "#0c8599", "#c2255c", "#5f3dc4", "#66a80f", "#846358")
FONTS = ("DejaVuSans.ttf", "Arial Unicode.ttf", "Arial.ttf", "arial.ttf")  # Pillow's own has only basic Latin


def color_of(name: str) -> str:
    return PALETTE[crc32(name.encode()) % len(PALETTE)]


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    for name in FONTS:
        try:
            return ImageFont.truetype(name, size * FINE)
        except OSError:
            continue
    return ImageFont.load_default(size * FINE)


class Canvas:
    def __init__(self, size: Sequence[float], background: Image.Image | None = None) -> None:
        self.size = np.array(size, int)
        fine = (FINE * int(size[0]), FINE * int(size[1]))
        self._image = background.resize(fine) if background else Image.new("RGB", fine, PAPER)
        self._pen = ImageDraw.Draw(self._image, "RGBA")

    def polygon(self, points: np.ndarray, fill: str) -> None:
        self._pen.polygon((FINE * points).ravel().tolist(), fill)

    def line(self, points: np.ndarray, color: str, width: float) -> None:
        self._pen.line((FINE * points).ravel().tolist(), color, round(FINE * width), joint="curve")

    def box(self, corners: Sequence[float] | np.ndarray, fill: str, edge: str | None = None) -> None:
        self._pen.rounded_rectangle((FINE * np.array(corners)).tolist(), 4 * FINE, fill, edge, FINE)

    def text(self, place: Sequence[float], text: str, color: str = INK, size: int = 14, anchor: str = "lm") -> None:
        self._pen.text((FINE * place[0], FINE * place[1]), " ".join(text.split()), color, _font(size), anchor)

    def extent(self, text: str, size: int) -> np.ndarray:
        """Half the width and height of a tag."""
        return np.array([_font(size).getlength(" ".join(text.split())) / FINE / 2 + 6, 0.6 * size + 3])

    def tag(
        self, centre: np.ndarray, text: str, fill: str, color: str = "white", size: int = 13, edge: str | None = None
    ) -> None:
        half = self.extent(text, size)
        centre = centre.clip(half, self.size - half)
        self.box([*(centre - half), *(centre + half)], fill, edge)
        self.text(centre.tolist(), text, color, size, "mm")

    @property
    def image(self) -> Image.Image:
        return self._image.reduce(FINE)


def side_by_side(images: Sequence[Image.Image], columns: int, gap: int = 8) -> Image.Image:
    rows = [images[at : at + columns] for at in range(0, len(images), columns)]
    width = max(sum(image.width + gap for image in row) for row in rows) - gap
    height = max(image.height for image in images) + gap
    sheet = Image.new("RGB", (width, height * len(rows) - gap), PAPER)
    for number, row in enumerate(rows):
        for at, image in enumerate(row):
            sheet.paste(image, (sum(before.width + gap for before in row[:at]), number * height))
    return sheet


def save_picture(image: Image.Image, path: StrPath) -> None:
    format = Image.registered_extensions().get(Path(path).suffix.lower())
    if format not in ("PNG", "JPEG", "WEBP", "PDF", "TIFF", "BMP", "GIF"):
        raise InputError(f"Cannot write {path}: end its name with .png, .jpg, .webp or .pdf.")
    with replacing(path) as scratch:
        scratch.write_bytes(encoded(image, format))
