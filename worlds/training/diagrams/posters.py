"""Draws food webs as schools print them, and keeps what is where."""

import io
from dataclasses import dataclass
from random import Random

import numpy as np
from PIL import Image, ImageOps
from scipy import ndimage

from worlds.readers.diagrams.arrows import CELL
from worlds.readers.diagrams.labels import Label
from worlds.training.diagrams import clipart
from worlds.training.diagrams.connectors import SPACING, Style
from worlds.training.diagrams.lettering import Lettering
from worlds.training.diagrams.materials import FINE, colour, photo
from worlds.training.diagrams.routing import routes_of
from worlds.training.diagrams.sheet import Sheet

BARE_PHOTOS = 0.04  # of the posters are no diagram at all

type Pasting = tuple[Image.Image, tuple[int, int]]  # a picture and its corner


@dataclass(frozen=True)
class Stroke:
    eaten: int
    eater: int
    points: np.ndarray  # from the tail to the middle of the head


@dataclass(frozen=True)
class Poster:
    """Organisms go by their numbers, and -1 is none."""

    image: Image.Image
    labels: list[Label]
    named: list[int]  # the organism of each label
    owners: np.ndarray  # for each cell, the organism whose picture it shows
    frames: np.ndarray  # cells within a box or card that holds a label
    strokes: list[Stroke]
    photographic: bool  # its background is a photo


def poster(seed: int) -> Poster:
    random = Random(seed)
    sheet = Sheet(random)
    owners = np.full(sheet.cells.shape[:2], -1)
    if sheet.chance(BARE_PHOTOS):
        return Poster(
            _worn(photo(tuple(sheet.size.tolist()), random, 0.7), random), [], [], owners, owners > 0, [], True
        )
    weights = (85, 3, 8, 0, 4) if sheet.ground == "scenery" else (52, 50 if sheet.layout == "row" else 10, 5, 4, 25)
    kind = random.choices(("cut-out", "square", "round", "dot", ""), weights)[0]
    cards = sheet.chance({"square": 0.5, "cut-out": 0.1, "round": 0.1}.get(kind, 0))
    pictures, pastings = _pictures(sheet, kind, cards)
    for number, cells in enumerate(pictures):
        owners[cells] = number
    lettering = Lettering(sheet, kind, cards)
    for image, corner in pastings:
        sheet.image.paste(image, corner, image)
    labels = lettering.name_all(pictures)
    for image, corner in pastings * cards:
        sheet.image.paste(image, corner, image)
    strokes = _arrows(sheet, pictures, labels)
    lettering.annotate(owners >= 0, [stroke.points for stroke in strokes])
    image = _worn(sheet.image.reduce(FINE), random)
    return Poster(image, lettering.labels, lettering.named, owners, lettering.frames, strokes, sheet.photographic)


def _worn(image: Image.Image, random: Random) -> Image.Image:
    """As copying and the web leave it."""
    if random.random() < 0.07:
        image = ImageOps.grayscale(image).convert("RGB")
    if random.random() < 0.35:
        return image
    small = image.resize((np.array(image.size) * random.uniform(0.36, 0.95)).astype(int).tolist())
    if random.random() < 0.5:
        small.save(compressed := io.BytesIO(), "JPEG", quality=random.randint(40, 95))
        small = Image.open(compressed)
    return small.resize(image.size, Image.Resampling.LANCZOS)


def _pictures(sheet: Sheet, usual: str, cards: bool) -> tuple[list[np.ndarray], list[Pasting]]:
    """The cells of each organism's picture, and what to paste."""
    random = sheet.random
    style = random.choices(("plain", "painted", "inked", "line art", "solid"), (55, 15, 15, 12, 3))[0]
    style = style if sheet.ground == "light" else random.choice(("plain", "plain", "painted"))
    scale = random.uniform(0.4, 0.95) if usual == "cut-out" and not cards else random.uniform(0.32, 0.58)
    scale = random.uniform(0.5, 0.82) if sheet.layout == "row" else scale * (0.75 if sheet.layout == "tiers" else 1)
    lenses = random.choice((0, 0.15, 0.35)) * (sheet.ground == "scenery" and usual == "cut-out")
    masks, pastings, dot, missing = [], [], random.uniform(10, 28), random.choice((0, 0, 0, 0.05, 0.3)) * (not cards)
    for place in sheet.places:
        kind = "round" if sheet.chance(lenses) else usual
        sides = np.full(2, dot if kind == "dot" else scale * sheet.apart)
        if kind != usual:
            sides = np.full(2, random.uniform(45, 85))
            _lens_cone(sheet, place, sides[0] / 2)
        elif kind == "cut-out" and not cards:
            sides *= random.uniform(0.45, 1.35) * np.array([1, random.uniform(0.6, 1)])
        mask = Image.new("L", sheet.image.size)
        if kind and not sheet.chance(missing):
            image = clipart.picture(tuple((FINE * sides).astype(int).clip(24).tolist()), kind, style, random)
            left, top = (FINE * place - np.array(image.size) / 2).astype(int).tolist()
            mask.paste(image.getchannel("A"), (left, top))
            pastings.append((image, (left, top)))
        cells = np.asarray(mask.reduce(FINE * CELL)) > 30
        masks.append(ndimage.binary_fill_holes(cells | ndimage.binary_closing(cells, iterations=3)))
    return masks, pastings


def _lens_cone(sheet: Sheet, centre: np.ndarray, radius: float) -> None:
    """From a magnified picture to the spot that it shows."""
    angles = sheet.random.uniform(0, 2 * np.pi) + np.array([-1, 0, 1])
    reach = radius * np.array([1, sheet.random.uniform(1.6, 2.4), 1])
    corners = FINE * (centre + (reach * [np.cos(angles), np.sin(angles)]).T)
    sheet.pen.line(corners.ravel().tolist(), sheet.ink, width := sheet.random.randint(3, 8))
    sheet.pen.ellipse((*(corners[1] - 13), *(corners[1] + 13)), colour(sheet.random), sheet.ink, width)


def _arrows(sheet: Sheet, pictures: list[np.ndarray], labels: list[np.ndarray]) -> list[Stroke]:
    random = sheet.random
    block = sheet.chance(0.55 if sheet.layout == "row" else 0.2 * (len(sheet.links) < 14))
    style = Style.chosen(random, sheet.ground, block, sheet.apart * (0.11 if sheet.layout == "row" else 0.17))
    sheet.links = [link for link in sheet.links if all((pictures[node] | labels[node]).any() for node in link)]
    routes = routes_of(sheet, style, pictures, labels)
    if sheet.chance(0.06):  # a pale band under each
        band = (*colour(random, 0.6, 0.9), 120)
        for route in routes.values():
            sheet.pen.line((FINE * route[::3]).ravel().tolist(), band, round(FINE * (style.width + 16)))
    style.draw(sheet.pen, list(routes.values()), random)
    behind_tip = round(style.length / 2 / SPACING)
    return [Stroke(eaten, eater, route[:-behind_tip]) for (eaten, eater), route in routes.items()]
