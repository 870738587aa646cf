"""Draws a real layout in a random style, and keeps what is where."""

import io
import textwrap
from dataclasses import dataclass
from functools import cache
from itertools import permutations
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont
from scipy.spatial.distance import cdist

from worlds.foodweb import organism_name
from worlds.readers.diagrams.arrows import SIDE
from worlds.readers.diagrams.labels import Label, gaps
from worlds.training.diagrams import ai2d, artwork
from worlds.training.diagrams.artwork import Colour, colour

FINE = 2  # drawn this much larger, for smooth edges
MARKER_SEEDS, LINK_SEEDS, WEB_SEEDS = range(3000), range(3000, 4000), range(4000, 4200)  # each stage learns on new ones
CAPTIONS = ("0.75", "10%", "1", "24", "(3)", "eats", "eaten by", "energy")
FONTS = (
    "DejaVuSans",
    "DejaVuSans-Bold",
    "DejaVuSans-Oblique",
    "DejaVuSerif",
    "DejaVuSerif-Bold",
    "DejaVuSansMono",
    "STIXGeneral",
    "STIXGeneralBol",
    "cmss10",
    "cmss10",
    "cmr10",
)


@dataclass(frozen=True)
class Stroke:
    eaten: str
    eater: str
    points: np.ndarray  # from the tail to the middle of the head


@dataclass(frozen=True)
class Rendering:
    image: Image.Image
    labels: list[Label]
    pictures: Image.Image  # their mask
    strokes: list[Stroke]

    @property
    def links(self) -> set[tuple[str, str]]:
        return {(stroke.eater, stroke.eaten) for stroke in self.strokes}


@cache
def _layouts(split: str) -> list[tuple[list[str], np.ndarray, list[tuple[int, int]]]]:
    """Names, places from 0 to 1, and links, of the diagrams that have some."""
    layouts = []
    for annotation in ai2d.annotations(split).values():
        nodes, links = annotation.graph()
        links = [(a, b) for a, b in links if a != b]
        keys = list(dict.fromkeys(key for link in links for key in link))
        if len(links) >= 3 and len(keys) <= 24:
            places = np.array([nodes[key].points.mean(0) for key in keys])
            places = (places - (places.min(0) + places.max(0)) / 2) / np.maximum(np.ptp(places, axis=0), 200) + 0.5
            numbered = [(keys.index(a), keys.index(b)) for a, b in links]
            layouts.append(([nodes[key].name for key in keys], places, numbered))
    return layouts


def rendered(split: str, seed: int, *, cluttered: bool = False) -> Rendering:
    """Clutter is for training: more arrows, merged heads, sharper bends, tapers, captions, cards, fewer pixels."""
    random = Random(f"{split} {seed}")
    names, places, links = _layouts(split)[seed % len(_layouts(split))]
    pool = ai2d.organism_names(split)
    spare = iter(random.sample(sorted(set(pool) - set(names)), len(names)))
    names = [name if name in pool and name not in names[:at] else next(spare) for at, name in enumerate(names)]
    return _Canvas(random, cluttered).diagram(names, 1 - places if random.random() < 0.25 else places, links)


def _spread(places: np.ndarray, size: np.ndarray, apart: float) -> np.ndarray:
    """Pushes things apart until there is room for an arrow between them."""
    margin = np.array([0.42, 0.36]) * apart
    places = margin + places * (size - 2 * margin)
    for _ in range(30):
        offsets, distances = places[:, None] - places, cdist(places, places)[..., None] + 1e-6
        places = places + 0.3 * (offsets / distances * (apart - distances).clip(0)).sum(1)
        places = places.clip(margin, size - margin)
    return places


class _Canvas:
    def __init__(self, random: Random, cluttered: bool) -> None:
        self.random, self.cluttered = random, cluttered
        shape = (1, random.uniform(0.6, 1))[:: random.choice((1, 1, -1))]
        self.size = FINE * (SIDE * np.array(shape) // 16 * 16).astype(int)
        self.image, dark = artwork.background(tuple(self.size), random)
        self.converging = self._clutter(0.25)  # arrows aim at one spot, and their heads may overlap
        self.pen, self.pictures = ImageDraw.Draw(self.image), Image.new("L", self.image.size)
        self.shades = (0.65, 1.0) if dark else (0.0, 0.55)
        self.ink: Colour = (255, 255, 255) if dark else (0, 0, 0)

    def _clutter(self, chance: float) -> bool:
        return self.cluttered and self.random.random() < chance

    def diagram(self, names: list[str], places: np.ndarray, links: list[tuple[int, int]]) -> Rendering:
        random = self.random
        apart = min(0.82 * (self.size.prod() / len(names)) ** 0.5, 0.3 * self.size.max())
        places = _spread(places + [[random.gauss(0, 0.015), random.gauss(0, 0.015)] for _ in names], self.size, apart)
        labels, bodies = self._organisms(names, places, apart)
        if self._clutter(0.45):
            linked = set(map(frozenset, links))
            unlinked = [(a, b) for a, b in permutations(range(len(names)), 2) if {a, b} not in linked]
            links = links + random.sample(unlinked, min(len(unlinked), len(names) // 2))
        paths = self._arrows(bodies, links)
        if self._clutter(0.2):
            labels += self._captions([path for path in paths.values() if _length(path) > 90 * FINE])
        image = self.image.reduce(FINE)
        if random.random() < 0.4:
            small = (np.array(image.size) * random.uniform(0.42 if self.cluttered else 0.6, 1)).astype(int).tolist()
            image = image.resize(small).resize(image.size).filter(ImageFilter.GaussianBlur(random.uniform(0, 0.5)))
        if random.random() < 0.4:
            image.save(compressed := io.BytesIO(), "JPEG", quality=random.randint(35, 90))
            image = Image.open(compressed).convert("RGB")
        strokes = [Stroke(names[a], names[b], path / FINE) for (a, b), path in paths.items()]
        return Rendering(image, labels, self.pictures.reduce(FINE), strokes)

    def _font(self, size: float) -> ImageFont.FreeTypeFont:
        from matplotlib import get_data_path

        return ImageFont.truetype(Path(get_data_path(), "fonts", "ttf", f"{self.random.choice(FONTS)}.ttf"), size)

    def _organisms(self, names: list[str], places: np.ndarray, apart: float) -> tuple[list[Label], np.ndarray]:
        """The labels, and for each organism the two rectangles at which arrows stop."""
        random = self.random
        kind = random.choices(("cut-out", "square", "round", ""), (50, 8, 7, 35))[0]
        frame = random.choice(("", "", "", "box") if kind else ("", "", "box", "box", "oval"))
        font = self._font(np.clip(apart * random.uniform(0.065, 0.11), 11 * FINE, 22 * FINE))
        case = random.choice((str.lower, str.lower, str.title, str.capitalize, str.upper))
        side, wrap = random.choice((1, 1, 1, -1, 0)), random.choice((9, 12, 16))
        ink = self.ink if random.random() < 0.8 else colour(random, *self.shades)
        fill = random.choice((None, colour(random, *((0.75, 1) if self.shades[0] == 0 else (0, 0.3)))))
        edge, rounding = random.randint(0 if fill else 2, 5), random.choice((0, 8, 20))
        labels, bodies, card = [], [], bool(kind) and self._clutter(0.2)
        for name, place in zip(names, places, strict=True):
            text = textwrap.fill(case(name), wrap, break_long_words=False)
            half = np.array(self.pen.textbbox((0, 0), text, font, "mm", align="center")[2:])
            picture = None
            if kind and random.random() < 0.95:
                radii = apart * np.array([random.uniform(0.13, 0.3), random.uniform(0.1, 0.22)])
                radii *= 1.35 if kind == "cut-out" else 1
                down = np.array([0, side or random.choice((1, -1))])
                if card:
                    reach = np.array([max(radii[0], half[0]) + 8, radii[1] + half[1] + 16])
                    border = np.array([*(place - reach), *(place + reach)])
                    self.pen.rounded_rectangle(border.tolist(), rounding, fill, ink, edge)
                    self.pictures.paste(255, tuple(border.astype(int).tolist()))
                picture = self._picture(place - down * half[1], radii, kind)
                rim = picture[3] if down[1] > 0 else picture[1]
                picture = border if card else picture
                place = np.array([place[0] + random.gauss(0, 10), rim + down[1] * (half[1] + random.uniform(2, 20))])
            place = place.clip(half + 4, self.size - half - 4)
            padded = half * (1.25 if frame == "oval" else 1) + (random.uniform(8, 20) if frame else 0)
            outline = (*(place - padded), *(place + padded))
            if frame:
                self.pen.rounded_rectangle(outline, 200 if frame == "oval" else rounding, fill, ink, edge)
            self.pen.text(tuple(place), text, ink, font, "mm", align="center")
            labels.append(Label(organism_name(name), np.array([*(place - half), *(place + half)]) / FINE))
            bodies.append([outline, outline if picture is None else picture])
        if random.random() < 0.25:
            title = random.choice(("Food Web", "A food chain", "Figure 3", "Energy flow"))
            box = self.pen.textbbox(corner := (random.uniform(10, 0.6 * self.size[0]), 6), title, font)
            if gaps(np.linspace(box[:2], box[2:], 9), np.reshape(bodies, (-1, 4))).min() > 40:
                self.pen.text(corner, title, ink, font)
                labels.append(Label(organism_name(title), np.array(box) / FINE))
        return labels, np.array(bodies)

    def _captions(self, paths: list[np.ndarray]) -> list[Label]:
        """Writes on some arrows. Only words count as labels, as in OCR."""
        random, labels = self.random, []
        font, offset = self._font(FINE * random.uniform(9, 14)), random.choice((0, 0, 10 * FINE))
        for path in random.sample(paths, round(len(paths) * random.uniform(0.3, 1))):
            text, place = random.choice(CAPTIONS), tuple(path[round(len(path) * random.uniform(0.35, 0.6))] - offset)
            self.pen.text(place, text, self.ink, font, "mm")
            labels += [Label(text, np.array(self.pen.textbbox(place, text, font, "mm")) / FINE)] * text[0].isalpha()
        return labels

    def _picture(self, centre: np.ndarray, radii: np.ndarray, kind: str) -> np.ndarray:
        paint, mask = artwork.picture(tuple((2 * radii).astype(int)), kind, self.random)
        corner = tuple((centre - radii).astype(int).tolist())
        self.image.paste(paint, corner, mask)
        self.pictures.paste(255, corner, mask)
        return np.array(mask.getbbox()) + corner * 2

    def _arrows(self, bodies: np.ndarray, links: list[tuple[int, int]]) -> dict[tuple[int, int], np.ndarray]:
        random = self.random
        width = FINE * random.choice((1, 1.5, 2, 2, 2.5, 3, 3, 4, 5, 6, 8, 11))
        length = max(random.uniform(7, 16) * FINE, width * random.uniform(1.8, 4.5 if width < 12 else 2.5))
        breadth = max(length * random.uniform(0.3, 0.6), width)
        head = random.choice(("solid", "solid", "notched", "open" if width <= 10 else "solid"))
        inks = random.choice(([self.ink], *([colour(random, *self.shades) for _ in range(n)] for n in (1, 6))))
        hollow = colour(random, 0.5, 1) if width >= 10 and random.random() < 0.3 else None
        bend, gap, dashed = random.choice((0, 0, 0.1, 0.25, 0.4)), random.uniform(0, 26), random.random() < 0.04
        bend = 0.7 if self._clutter(0.12) else bend
        taper = 0.85 if width >= 8 and not hollow and self._clutter(0.3) else 0
        paths: dict[tuple[int, int], np.ndarray] = {}
        for link in links:
            routes = [self._route(bodies, link, bend + 0.1 * (n > 3) * (n - 3), gap) for n in range(9)]
            if not (roomy := [route for route in routes if _length(route) > 1.3 * length + 8]):
                continue
            others = np.delete(bodies, link, axis=0).reshape(-1, 4)
            taken = () if self.converging else (path[at] for path in paths.values() for at in (0, -1))
            ends = np.array([(-99, -99), *taken])
            blocked = [
                (gaps(route, others) < width + 6).sum()
                + 8 * (cdist(route[[0, -1]], ends).min() < 1.6 * breadth)
                + 20 * ((route < 0) | (route > self.size)).any()
                for route in roomy
            ]
            route, ink = roomy[np.argmin(blocked)], random.choice(inks)
            paths[link] = self._arrow(route, ink, width, length, breadth, head, dashed, taper)
            if hollow:
                self._arrow(route[2:-3], hollow, width - 5, length - 7, breadth - 5, head, dashed)
        return paths

    def _route(self, bodies: np.ndarray, link: tuple[int, int], bend: float, gap: float) -> np.ndarray:
        """A curve from one organism to another, cut where it meets them."""
        random = self.random
        boxes = [bodies[end][random.randrange(2)] for end in link]
        start, end = (
            box[:2] + (box[2:] - box[:2]) * (random.uniform(0.1, 0.9), random.uniform(0.2, 0.8)) for box in boxes
        )
        end = bodies[link[1]][1].reshape(2, 2).mean(0) if self.converging else end
        across = (end - start)[::-1] * (1, -1) * random.uniform(-bend, bend)
        second = random.choice((1, 1, 1, random.uniform(-1, 1)))
        first, last = (2 * start + end) / 3 + across, (start + 2 * end) / 3 + second * across
        t = np.linspace(0, 1, max(8, int(np.linalg.norm(end - start) / 3)))[:, None]
        curve = (1 - t) ** 3 * start + 3 * t * (1 - t) * ((1 - t) * first + t * last) + t**3 * end
        leaving, arriving = (
            np.flatnonzero(gaps(curve, bodies[n]).min(1) <= gap * random.uniform(0.5, 1.5)) for n in link
        )
        return curve[leaving.max() : arriving.min()]

    def _arrow(
        self,
        route: np.ndarray,
        ink: Colour,
        width: float,
        length: float,
        breadth: float,
        head: str,
        dashed: bool,
        taper: float = 0,
    ) -> np.ndarray:
        tip, remaining = route[-1], np.linalg.norm(route - route[-1], axis=1)
        base = route[abs(remaining - length).argmin()]
        along = (tip - base) / (np.linalg.norm(tip - base) + 1e-6)
        left, right = (tip - length * along + sign * breadth * along[::-1] * (1, -1) for sign in (1, -1))
        shaft = route if head == "open" else route[remaining >= 0.6 * length]
        step, size = (8, 5) if dashed else (2, 5) if taper else (len(shaft), len(shaft))
        for at in range(0, len(shaft), step):
            thinned = width * (1 - taper * (1 - at / len(shaft)))
            self.pen.line(shaft[at : at + size].ravel().tolist(), ink, round(thinned), joint="curve")
        if head == "open":
            self.pen.line([*left, *tip, *right], ink, round(width), joint="curve")
        else:
            self.pen.polygon([*left, *tip, *right, *(tip - length * along * (0.7 if head == "notched" else 1))], ink)
        return route[remaining >= 0.5 * length]


def _length(route: np.ndarray) -> float:
    return float(np.linalg.norm(route[-1] - route[0])) if len(route) > 6 else 0
