"""Makes one object of each detection, out of the regions that lie in its box."""

from dataclasses import dataclass

import numpy as np

from worlds.readers.perception.detector import Detections, overlaps
from worlds.readers.perception.geometry import cell_centres
from worlds.readers.perception.regions import Regions

LIKELY, FAINTEST = 0.5, 0.05  # of a detection that takes regions from others; of the best class of one that is kept
WITHIN = 0.75  # the share of a region that must lie in a box
FILLED = 0.25  # the share of a box that its regions must cover, or else it gets an ellipse
SAME_PLACE = 0.5  # the overlap at which a region is the detected thing, whatever it was called
ALIKE = 0.15  # the probability of the detected class, at which a region is part of it
FINER_IN_ROOMS = ("table", "television", "oven", "plant", "book", "vase")  # a desk, a monitor and a stove are not these

type Posterior = dict[str, float]


@dataclass(frozen=True)
class Thing:
    mask: np.ndarray
    classes: Posterior
    copies: dict[int, float]
    faint: bool = False  # it lies over other things without hiding them


def instances(regions: Regions, named: list[Thing], found: Detections, classes: list[str]) -> list[Thing]:
    """`named` has a thing for each region of a room, and is empty for any other photo."""
    posteriors = found.posteriors * ~(np.isin(classes, FINER_IN_ROOMS) & bool(named))
    kept = np.flatnonzero(posteriors.max(1) >= FAINTEST)
    places, frames = cell_centres(regions.cells.shape), regions.frames[..., :2].transpose(0, 2, 1).reshape(-1, 4)
    free, things = np.ones(len(regions), bool), []
    for number in sorted(
        kept, key=lambda n: np.prod(found.boxes[n, 2:] - found.boxes[n, :2])
    ):  # small things lie in front
        box, chances = found.boxes[number], posteriors[number]
        offsets = abs(places - (box[:2] + box[2:]) / 2) / (
            (box[2:] - box[:2]) / 2 + 0.5 / np.array(places.shape[1::-1])
        )
        inside, name = offsets.max(2) <= 1, classes[chances.argmax()]
        parts = np.bincount(regions.cells[inside], minlength=len(regions)) >= WITHIN * regions.sizes
        if named:
            alike = np.array([thing.classes.get(name, 0) >= ALIKE for thing in named])
            if chances.sum() < LIKELY and alike[regions.cells[inside]].mean() > FILLED:
                continue  # the segmenter has it already
            same = overlaps(box[None], frames)[0] >= SAME_PLACE
            parts = (parts & (alike | [not thing.classes for thing in named])) | (same & (parts | alike))
        mask = (parts & free)[regions.cells]
        if chances.sum() >= LIKELY:
            free &= ~parts
        if mask.sum() < FILLED * inside.sum():
            mask |= (offsets**2).sum(2) <= max(1, (offsets**2).sum(2).min())
        things.append(Thing(mask, dict(zip(classes, chances.tolist(), strict=True)), {}, chances.sum() < LIKELY))

    left = [thing for thing, is_free in zip(named, free, strict=False) if is_free and thing.classes]
    return [*left, *reversed(things)]
