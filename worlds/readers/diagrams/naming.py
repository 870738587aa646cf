"""The organism that each figure of a diagram stands for."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from worlds.readers.diagrams import likeness, siglip
from worlds.readers.diagrams.figures import Figures
from worlds.readers.diagrams.links import ArrowMeanings

SETTLED = 0.97  # a picture is not looked at if its place makes one label this likely, and no other is about as close
ABOUT_AS_CLOSE = 16  # pixels
IN_USE, RIVAL = 0.15, 0.005
UNLABELLED, RECOGNISED = 0.5, 0.6
MOST_LOOKS = 30


@dataclass(frozen=True)
class Organisms:
    names: list[str]
    boxes: np.ndarray
    chances: np.ndarray  # for each figure, the probability that it stands for each of them, and under that name


def organisms_of(image: Image.Image, figures: Figures, owners: np.ndarray, readings: list[ArrowMeanings]) -> Organisms:
    """SigLIP looks at the pictures that arrows meet and whose label is in doubt, or missing."""
    count, names = len(figures.labels), [label.name for label in figures.labels]
    species, captions = figures.words[:count].T
    close = (figures.apart < figures.apart.min(1, initial=np.inf, keepdims=True) + ABOUT_AS_CLOSE) & species & ~captions
    unsettled = (owners[count:, ~captions].max(1, initial=0) < SETTLED) | (close.sum(1) > 1)
    doubtful = count + np.flatnonzero(unsettled & (_uses(readings, len(owners))[count:] > IN_USE))[:MOST_LOOKS]
    if not len(doubtful):
        return Organisms(names, figures.boxes[:count], owners)
    pictures = (figures.marks.pictures[number - count] for number in doubtful)
    looks = siglip.embed_pictures([likeness.cut_out(image, each.points, figures.boxes[:count]) for each in pictures])
    offered = (owners[doubtful] > RIVAL) | close[doubtful - count]
    if len(rivals := np.flatnonzero(offered.any(0) & species & ~captions)):
        ratios = np.ones((len(owners) - count, count))
        ratios[np.ix_(doubtful - count, rivals)] = likeness.likelihood_ratios(looks, [names[n] for n in rivals])
        owners = figures.owners(ratios)
    boxes, columns, unnamed = list(figures.boxes[:count]), [owners], 0
    for number, look in zip(doubtful, looks, strict=True):
        name, chance = likeness.likeliest_name(look)
        if chance < RECOGNISED or name in names:
            name, chance = "", 1.0
        elif owners[number, ~captions].sum() < 1 - UNLABELLED:
            owners[number, captions] = 0  # “frog” says more than “secondary consumer”
        if (unlabelled := 1 - owners[number].sum()) > UNLABELLED:
            unnamed += not name
            names.append(name or f"picture {unnamed}")
            boxes.append(figures.boxes[number])
            columns.append(unlabelled * chance * (np.arange(len(owners)) == number))
    return Organisms(names, np.array(boxes), np.column_stack(columns))


def _uses(readings: list[ArrowMeanings], figures: int) -> np.ndarray:
    """The expected number of arrows that meet each figure."""
    uses = np.zeros(figures)
    for each in readings:
        np.add.at(uses, np.array(each.pairs), each.chances[:, None])
    return uses
