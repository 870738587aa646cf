"""What the network marks in posters that it has not seen, beside the truth. The later stages learn from these."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from worlds.foodweb import FoodWeb
from worlds.readers.diagrams.arrows import CELL, End
from worlds.readers.diagrams.figures import Figures
from worlds.readers.diagrams.labels import Label
from worlds.readers.diagrams.links import readings_of
from worlds.readers.diagrams.marks import Blob, Marks, find_marks
from worlds.readers.diagrams.naming import Organisms
from worlds.readers.diagrams.reading import web_of
from worlds.readers.diagrams.species import is_caption
from worlds.training.diagrams.posters import Poster, poster

SCORER_SEEDS, WEB_SEEDS = range(10**9, 10**9 + 600), range(2 * 10**9, 2 * 10**9 + 200)
SAME_HEAD = 12  # pixels
MADE_UP = 0.15  # of the posters have names that are no species

type Choice = tuple[np.ndarray, np.ndarray]  # the features of rivals, and whether each is right


def roughened(poster: Poster, marks: Marks, seed: int) -> tuple[Figures, list[int]]:
    """Its figures, and the organism of each. True labels stand in for OCR.

    The network errs more in real diagrams than in posters, so some of its anchors are moved and pictures lost.
    """
    random = np.random.default_rng(seed)
    stray, lost, made_up = random.choice((0, 0.1, 0.2, 0.4)), random.choice((0, 0, 0, 0.1)), random.random() < MADE_UP

    def moved[T: (End, Blob)](each: T) -> T:
        return replace(each, anchor=each.anchor + random.normal(0, 60 if random.random() < stray else 5, 2))

    levels = random.choice((0, 0.1, 0.3)) * (not any(is_caption(label.name) for label in poster.labels))

    def read(label: Label) -> Label:
        name = label.name[::-1] if made_up and not is_caption(label.name) else label.name
        name = "decomposers" if random.random() < levels else name
        return Label(name, label.box + random.uniform(-2, 3, 4) * (-1, -1, 1, 1))

    def shown(picture: Blob) -> int:
        counts = np.bincount(1 + poster.owners[tuple((picture.points // CELL).astype(int).T[::-1])], minlength=2)
        return int(counts[1:].argmax()) if counts[1:].max() > 0.3 * len(picture.points) else -1

    pictures = [picture for picture in marks.pictures if random.random() >= lost]
    heads, tails = [moved(head) for head in marks.heads], [moved(tail) for tail in marks.tails]
    texts = [moved(text) for text in marks.texts]
    kept = [number for number, label in enumerate(poster.labels) if any(map(str.isalpha, label.name))]
    labels = [read(poster.labels[number]) for number in kept]
    figures = Figures(labels, replace(marks, heads=heads, tails=tails, pictures=pictures, texts=texts))
    return figures, [poster.named[number] for number in kept] + list(map(shown, pictures))


def owner_choices(figures: Figures, organisms: list[int]) -> Iterator[Choice]:
    labels, pictures = np.split(np.array(organisms), [len(figures.labels)])
    if len(labels) and (pictures >= 0).any():  # no arrow ends at scenery, so whose it is does not matter
        yield figures.pairings, np.where(pictures[:, None] < 0, -1, pictures[:, None] == labels)


def link_choices(poster: Poster, figures: Figures, organisms: list[int]) -> Iterator[Choice]:
    """The scores of owners must have been trained."""
    for readings in readings_of(figures, figures.owners()):
        near = (s for s in poster.strokes if np.hypot(*(s.points[-1] - readings.head.place)) < SAME_HEAD)
        drawn = {(stroke.eater, stroke.eaten) for stroke in near}
        yield readings.features, np.array([(organisms[a], organisms[b]) in drawn for a, b in readings.pairs])


def sample(seed: int) -> tuple[Poster, Figures, list[int]]:
    drawn = poster(seed)
    return drawn, *roughened(drawn, find_marks(drawn.image), seed)


def detected_web(seed: int) -> tuple[FoodWeb, set[tuple[str, str]]]:
    """And the true (eater, eaten) of its links."""
    drawn, figures, organisms = sample(seed)
    names, owners = [label.name for label in figures.labels], figures.owners()
    web = web_of(readings_of(figures, owners), Organisms(names, figures.boxes[: len(names)], owners), drawn.image.size)
    named = dict(zip(organisms, names, strict=False))
    return web, {(named.get(stroke.eater, ""), named.get(stroke.eaten, "")) for stroke in drawn.strokes}
