"""The figures of a diagram, which are its labels and its pictures, and the label that goes with each picture."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from worlds.readers.diagrams.arrows import CELL
from worlds.readers.diagrams.labels import Label, gaps
from worlds.readers.diagrams.marks import Marks
from worlds.readers.diagrams.scoring import FAR, matched, scorer, scores, squashed
from worlds.readers.diagrams.species import is_caption, is_species


def box_of(points: np.ndarray) -> np.ndarray:
    return np.ravel([points.min(0), points.max(0)])


def distances(these: list[np.ndarray], those: list[np.ndarray]) -> np.ndarray:
    """Between the nearest points of each two."""
    points, starts = np.vstack(these), np.cumsum([0, *map(len, these[:-1])])
    found = [np.minimum.reduceat(KDTree(other).query(points, distance_upper_bound=FAR)[0], starts) for other in those]
    return np.transpose(found).clip(0, FAR)


def _outline(points: np.ndarray) -> np.ndarray:
    """The points with a free neighbour, and a few of the rest."""
    crowded = KDTree(points).query(points, 5)[0][:, -1] <= CELL
    return points[~crowded | (points // CELL % 4 == 0).all(1)]


def _leads(lengths: np.ndarray, axis: int) -> np.ndarray:
    """By how much each is shorter than its best rival along an axis."""
    least, second, *_ = np.split(np.sort(np.insert(lengths, 0, FAR, axis), axis), [1, 2], axis)
    return np.where(lengths <= least, second, least) - lengths


@dataclass(frozen=True)
class Figures:
    """Its arrays have the labels first, and then the pictures."""

    labels: list[Label]
    marks: Marks

    @cached_property
    def boxes(self) -> np.ndarray:
        boxes = [label.box for label in self.labels] + [box_of(picture.points) for picture in self.marks.pictures]
        return np.reshape(boxes, (-1, 4))

    @cached_property
    def middles(self) -> np.ndarray:
        middles = [label.box.reshape(2, 2).mean(0) for label in self.labels]
        return np.reshape(middles + [picture.points.mean(0) for picture in self.marks.pictures], (-1, 2))

    @cached_property
    def anchors(self) -> np.ndarray:
        """Where the network would put the middle of each figure's organism."""
        anchors = self.middles.copy()
        for number, label in enumerate(self.labels if self.marks.texts else ()):
            overlaps = [(gaps(text.points, label.box[None]) == 0).sum() for text in self.marks.texts]
            if max(overlaps):
                anchors[number] = self.marks.texts[np.argmax(overlaps)].anchor
        return anchors

    @cached_property
    def words(self) -> np.ndarray:
        """For each figure, whether it names a species, and whether it is a caption."""
        kinds = [(is_species(label.name), is_caption(label.name)) for label in self.labels]
        return np.array(kinds + [(False, False)] * len(self.marks.pictures), bool).reshape(-1, 2)

    @cached_property
    def solitude(self) -> np.ndarray:
        """For a caption, how far it is to any name: one that stands alone, as “decomposers” may, is a name itself."""
        names = self.boxes[: len(self.labels)][~self.words[: len(self.labels), 1]]
        return self.words[:, 1] * gaps(self.middles, names).min(1, initial=FAR)

    @cached_property
    def points(self) -> list[np.ndarray]:
        """A label takes in the box or card that holds it, which it need not share with a caption."""
        count, points = len(self.labels), []
        for box in self.boxes[:count]:
            sides = (np.linspace(box[n], box[n + 2], 2 + int(box[n + 2] - box[n]) // (2 * CELL)) for n in (0, 1))
            points.append(np.reshape(np.meshgrid(*sides), (2, -1)).T)
        for rows, columns in ndimage.value_indices(ndimage.label(self.marks.frames)[0], ignore_value=0).values():
            frame = CELL * (np.column_stack([columns, rows]) + 0.5)
            held = np.flatnonzero(KDTree(frame).query(self.middles[:count])[0] < CELL)
            held = held if self.words[held, 1].all() else held[~self.words[held, 1]]
            frame = _outline(frame)
            for rank, label in enumerate(held):
                points[label] = np.vstack([points[label], frame[gaps(frame, self.boxes[held]).argmin(1) == rank]])
        return points + [_outline(picture.points) for picture in self.marks.pictures]

    @cached_property
    def touches(self) -> np.ndarray:
        """How near an arrow comes to each figure."""
        ends = [end.place for end in (*self.marks.heads, *self.marks.tails) if end.strength > 0.3]
        return distances(self.points, [np.reshape([(-FAR, -FAR), *ends], (-1, 2))])[:, 0]

    @cached_property
    def apart(self) -> np.ndarray:
        """From each picture to each label."""
        count = len(self.labels)
        if not (count and self.marks.pictures):
            return np.zeros((len(self.marks.pictures), count))
        return distances(self.points[count:], self.points[:count])

    @cached_property
    def pairings(self) -> np.ndarray:
        """The features of each picture with each label. There must be some of both."""
        labels, pictures = slice(len(self.labels)), slice(len(self.labels), None)
        offsets = self.middles[pictures, None] - self.middles[labels]
        ways = self.anchors[labels] - self.middles[labels]
        usual = (ways / (np.linalg.norm(ways, axis=1, keepdims=True) + 10)).mean(0)  # from labels to their pictures
        sides = offsets / (np.linalg.norm(offsets, axis=2, keepdims=True) + 1e-6)
        apart = self.apart
        between = distances(self.points[pictures], self.points[pictures]) + FAR * np.eye(len(apart))
        missed = np.linalg.norm(offsets - ways, axis=2)
        outlines, boxes = self.boxes[pictures, None], self.boxes[labels]
        sizes = np.log([len(picture.points) for picture in self.marks.pictures])[:, None]
        lengths = [
            *(each for cost in (apart, missed) for each in (cost, _leads(cost, 0), _leads(cost, 1))),
            np.maximum(outlines[..., :2] - boxes[:, 2:], boxes[:, :2] - outlines[..., 2:]).max(2),
            abs(offsets).min(2),
            np.linalg.norm(ways, axis=1),
            between[:, missed.argmin(0)],  # to the picture that the label points at
            between.min(1, keepdims=True),
            np.median(apart.min(1)),
            self.touches[pictures, None],
            self.touches[labels],
            self.solitude[labels],
        ]
        others = [
            sides[..., 1],
            sides @ usual,
            sizes - 5,
            sizes - np.median(sizes),
            np.array([[picture.strength] for picture in self.marks.pictures]),
            np.log(len(apart) / len(boxes)),
            *self.words[labels].T,
        ]
        return np.stack(np.broadcast_arrays(*map(squashed, lengths), *others), -1).astype(np.float32)

    def owners(self, likeness: np.ndarray | float = 1) -> np.ndarray:
        """For each figure, the probability of each label. The rest is that of an organism with no label.

        `likeness` is a likelihood ratio for each picture and label.
        """
        owners = np.eye(len(self.boxes), len(self.labels))
        if self.labels and self.marks.pictures:
            main, extra = np.exp(np.moveaxis(scores(scorer("owners"), self.pairings), -1, 0), dtype=float)
            owners[len(self.labels) :] = matched(main * likeness, extra * likeness)
        return owners
