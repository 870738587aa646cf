"""A diagram's pixels to a food web whose arrows are uncertain."""

from collections import defaultdict

import numpy as np
from PIL import Image

from worlds.foodweb import MAX_ORGANISMS, FoodWeb, Link, Organism
from worlds.readers.diagrams.figures import Figures
from worlds.readers.diagrams.labels import read_labels
from worlds.readers.diagrams.links import ArrowMeanings, readings_of
from worlds.readers.diagrams.marks import find_marks, resized
from worlds.readers.diagrams.naming import Organisms, organisms_of

FAINTEST, SURE = 0.01, 0.9
LEAST_SPECIES = 2  # labels that a web needs when it is drawn on a photo


def web_of(readings: list[ArrowMeanings], organisms: Organisms, size: tuple[int, int]) -> FoodWeb:
    """The surest arrows come first. A label that no arrow may touch, such as a title, is no organism."""
    arrows, names = [], organisms.names
    for each in readings:
        eaters, foods = organisms.chances[np.transpose(each.pairs)]
        joint = eaters.T @ (each.chances[:, None] * foods)
        chances: dict[tuple[str, str], float] = defaultdict(float)
        for eater, eaten in np.argwhere(joint >= FAINTEST):
            chances[names[eater], names[eaten]] += joint[eater, eaten]
        likely = sorted(((p, pair) for pair, p in chances.items() if pair[0] != pair[1]), reverse=True)
        arrows.append([Link(eater=eater, eaten=eaten, probability=int(999 * p) / 1000) for p, (eater, eaten) in likely])
    arrows = sorted(filter(None, arrows), key=lambda arrow: -arrow[0].probability)
    linked = {name for arrow in arrows for link in arrow for name in (link.eater, link.eaten)}
    boxes = {name: (box / (size * 2)).round(4).tolist() for name, box in zip(names, organisms.boxes, strict=True)}
    found = [Organism(id=name, box=box) for name, box in boxes.items() if name in linked or not arrows]
    return FoodWeb.from_dict({"organisms": found, "arrows": arrows, "detected": True})


def read_diagram(image: Image.Image) -> FoodWeb:
    """A photo gives a web with nothing in it, whatever signs and lines it shows, unless a web is drawn on it."""
    marks = find_marks(small := resized(image))
    figures = Figures(read_labels(image, small.size, marks)[:MAX_ORGANISMS], marks)
    readings = readings_of(figures, owners := figures.owners())
    drawn = not marks.photographic and (len(figures.labels) > 1 or any(r.chances.sum() > SURE for r in readings))
    if not drawn and figures.words[:, 0].sum() < LEAST_SPECIES:
        return FoodWeb(organisms=(), detected=True)
    return web_of(readings, organisms_of(small, figures, owners, readings), small.size)
