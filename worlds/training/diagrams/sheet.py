"""A poster in the making: its layout, its background, and what stands behind its organisms."""

from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from worlds.readers.diagrams.arrows import CELL
from worlds.readers.diagrams.marks import MULTIPLE, SIDE
from worlds.training.diagrams import clipart
from worlds.training.diagrams.layouts import layout, spread
from worlds.training.diagrams.materials import FINE, Colour, colour, photo


class Sheet:
    """Lengths are in the finished picture's pixels, but for those given to `pen`, which are `FINE` times as many."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.layout = random.choices(("web", "tiers", "row", "ring"), (57, 23, 14, 6))[0]
        places, self.links = layout(self.layout, random)
        self.apart = SIDE / (len(places) - 0.15)  # the room that an organism has
        row = self.layout == "row"
        shape = np.array([SIDE, self.apart * random.uniform(1.1, 2.2) if row else SIDE * random.uniform(0.6, 1.02)])
        self.axis = int(self.chance(0.75))  # along which tiers follow one another
        places, shape = (places, shape) if self.axis else (places[:, ::-1], shape[::-1])
        self.size = (shape // MULTIPLE * MULTIPLE).astype(int)
        self.apart = self.apart if row else min(0.85 * (self.size.prod() / len(places)) ** 0.5, 0.32 * SIDE)
        self.places = spread(places, self.size, self.apart * (0.9 if self.layout == "tiers" else 1))
        self.ground = random.choices(("light", "dark", "scenery"), (64, 8, 8 if row else 30))[0]
        self.photographic = self.ground == "scenery" and self.chance(0.2)
        self.ink: Colour = (0, 0, 0) if self.ground == "light" else (255, 255, 255)
        self.image = self._background().resize(tuple(FINE * self.size), Image.Resampling.BILINEAR)
        self.pen = ImageDraw.Draw(self.image, "RGBA")
        self.cells = CELL * (np.moveaxis(np.indices(self.size[::-1] // CELL)[::-1], 0, -1) + 0.5)
        self._rules()

    def chance(self, chance: float) -> bool:
        return self.random.random() < chance

    def within(self, centre: np.ndarray, half: np.ndarray) -> np.ndarray:
        mask = np.zeros(self.cells.shape[:2], bool)
        (left, top), (right, bottom) = (np.array([centre - half, centre + half]) / CELL).round().clip(0).astype(int)
        mask[top:bottom, left:right] = True
        return mask

    def _background(self) -> Image.Image:
        random, size = self.random, tuple(self.size.tolist())
        if self.photographic:
            return photo(size, random).filter(ImageFilter.BoxBlur(random.choice((0, 0, 1, 3))))
        if self.ground == "scenery":
            return clipart.scenery(size, random)
        shades = (0.72, 0.98) if self.ground == "light" else (0, 0.25)
        image = Image.new(
            "RGB", size, "white" if self.ground == "light" and self.chance(0.6) else colour(random, *shades)
        )
        if self.chance(0.15):
            return Image.blend(image, clipart.scenery(size, random), random.uniform(0.15, 0.5))
        if self.chance(0.12):
            other = Image.new("RGB", size, colour(random, *shades))
            return Image.composite(image, other, Image.linear_gradient("L").resize(size))
        for top in range(0, size[1], random.randint(100, 250)) if self.chance(0.1) else ():
            image.paste(colour(random, *shades), (0, top, size[0], size[1]))
        return image

    def _rules(self) -> None:
        """Rings, borders, grids and dividing lines, which are no arrows."""
        random, size = self.random, FINE * self.size
        ink, width = random.choice((self.ink, self.ink, colour(random, 0.3, 0.9))), random.randint(1, 9)
        for _ in range(random.randint(1, 3) if self.chance(0.45 if self.ground == "scenery" else 0.2) else 0):
            centre, radius = size * (random.random(), random.random()), FINE * random.uniform(110, 260)
            if (kind := random.random()) < 0.45:
                fill = random.choice((None, (*colour(random), 150))) if self.ground == "scenery" else None
                self.pen.ellipse((*(centre - radius), *(centre + radius)), fill, ink, width)
            elif kind < 0.7:
                self.pen.line((0, centre[1], size[0], centre[1]), ink, width // 2 + 1)
            elif kind < 0.9:
                self.pen.rectangle((8, 8, *(size - 8)), None, ink, width)
            else:
                for at in range(0, size.max(), random.randint(40, 160)):
                    self.pen.line((0, at, size[0], at, size[0], 0, at, 0, at, size[1]), (*ink, 50), 2)
