"""Made-up pictures and backgrounds for rendered diagrams."""

import colorsys
from functools import cache
from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from worlds.training import nyu

Colour = tuple[int, int, int]


def colour(random: Random, darkest: float = 0.1, lightest: float = 0.95) -> Colour:
    shade = colorsys.hls_to_rgb(random.random(), random.uniform(darkest, lightest), random.random() ** 0.5)
    red, green, blue = (round(255 * channel) for channel in shade)
    return red, green, blue


@cache
def _photos() -> list[Image.Image]:
    return [Image.open(frame.photo).crop((40, 45, 600, 470)) for frame in nyu.frames("train")[::6]]


def _texture(size: tuple[int, int], random: Random) -> Image.Image:
    side = random.randint(60, 400)
    left, top = random.randint(0, 560 - side), random.randint(0, 425 - side)
    photo = random.choice(_photos()).resize(size, box=(left, top, left + side, top + side))
    return Image.blend(photo, Image.new("RGB", size, colour(random)), random.uniform(0, 0.7))


def background(size: tuple[int, int], random: Random) -> tuple[Image.Image, bool]:
    """And whether it is dark."""
    kind = random.choices(("white", "tint", "gradient", "photo", "dark"), (60, 14, 10, 10, 6))[0]
    shades = {"white": (255, 255, 255), "dark": colour(random, 0, 0.2)}
    plain = Image.new("RGB", size, shades.get(kind) or colour(random, 0.75, 0.98))
    if kind == "gradient":
        other = Image.new("RGB", size, colour(random, 0.6, 0.95))
        return Image.composite(plain, other, Image.linear_gradient("L").resize(size)), False
    if kind == "photo":
        photo = _texture((size[0] // 4, size[1] // 4), random).filter(ImageFilter.GaussianBlur(random.uniform(0, 4)))
        return Image.blend(plain, photo.resize(size), random.uniform(0.2, 0.5)), False
    return plain, kind == "dark"


def picture(size: tuple[int, int], kind: str, random: Random) -> tuple[Image.Image, Image.Image]:
    """Something like a photo or a drawing of an organism, and its mask. `kind` is square, round or cut-out."""
    paint, mask = _texture(size, random), Image.new("L", size)
    if kind == "cut-out":
        _creature(paint, mask, random)
    else:
        shape = ImageDraw.Draw(mask)
        (shape.rectangle if kind == "square" else shape.ellipse)((0, 0, *size), 255)
    return paint, mask


def _creature(paint: Image.Image, mask: Image.Image, random: Random) -> None:
    """A body with legs, stems and fins: strokes and points that must not be taken for arrows."""
    size, shape, brush = np.array(paint.size), ImageDraw.Draw(mask), ImageDraw.Draw(paint)
    flat, ink = random.random() < 0.5, colour(random, 0, 0.4)

    def spot(spread: float) -> np.ndarray:
        return size * (0.5 + np.array([random.uniform(-spread, spread), random.uniform(-spread, spread)]))

    for _ in range(random.choice((0, 2, 4, 6, 12, 25))):
        root, tip = spot(0.2), spot(0.5)
        limb = [tuple(root), tuple((root + tip + spot(0.4)) / 3), tuple(tip)]
        width = random.randint(1, max(2, size.min() // 12))
        shape.line(limb, 255, width, joint="curve")
        brush.line(limb, ink if flat else None, width, joint="curve")
    for _ in range(random.randint(0, 4)):
        fin = [tuple(spot(0.25)), tuple(spot(0.25)), tuple(spot(0.5))]
        shape.polygon(fin, 255)
    for _ in range(random.randint(1, 7)):
        centre, radii = spot(0.25), size * (random.uniform(0.05, 0.27), random.uniform(0.05, 0.25))
        body = (*(centre - radii), *(centre + radii))
        shape.ellipse(body, 255)
        if flat:
            brush.ellipse(body, random.choice((None, "white", colour(random))), ink, random.randint(0, 3))
