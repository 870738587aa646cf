"""What a network marks in a diagram: arrows, pictures, blocks of text and their frames."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import onnxruntime
from PIL import Image
from scipy import ndimage
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from scipy.special import expit

from worlds.readers.diagrams import WEIGHTS
from worlds.readers.diagrams.arrows import CELL, ORIENTATIONS, End, Trace, traces_of
from worlds.readers.runtime import session

SIDE, MULTIPLE = 768, 32  # the network sees the longer side at this length, and both as multiples of that
# Its outputs: logits, then the directions of heads and tails, and then offsets in units of `REACH` pixels. These lead
# from a picture or a text to its own middle, and from a name or an arrow's end to the middle of its organism.
SHAFTS = slice(ORIENTATIONS)
HEADS, TAILS, PICTURES, TEXTS, FRAMES, PHOTO, LOGITS = range(ORIENTATIONS, ORIENTATIONS + 7)
HEAD_WAYS, TAIL_WAYS, MIDDLES, ANCHORS, HEAD_ANCHORS, TAIL_ANCHORS = (
    slice(start, start + 2) for start in range(LOGITS, LOGITS + 12, 2)
)
OUTPUTS, REACH = TAIL_ANCHORS.stop, 32
FAINTEST_HEAD, FAINTEST_TAIL, MOST_ENDS = 0.04, 0.015, 150
HIDDEN_TAIL = 0.03  # the strength of a tail that may lie under another arrow's head
PHOTOGRAPHIC = 0.25  # of the cells: much of a photo may be plain sky
SHOWN, MOST_BLOBS = 0.4, 150
SMALLEST_CORE, SMALLEST_BLOB = 4, 8  # cells
JUMP, SAME_MIDDLE = 7, 20  # pixels


@dataclass(frozen=True)
class Blob:
    """One picture, or one block of text."""

    points: np.ndarray  # the middles of its cells, in pixels
    strength: float
    anchor: np.ndarray  # where the network would put the middle of the organism that a text names


@dataclass(frozen=True)
class Marks:
    heads: list[End]
    tails: list[End]
    traces: list[Trace]
    pictures: list[Blob]
    texts: list[Blob]
    frames: np.ndarray  # cells within a box or card that holds a label
    photographic: bool  # its background is a photo


def resized(image: Image.Image) -> Image.Image:
    width, height = (max(round(side * SIDE / max(image.size) / MULTIPLE), 1) * MULTIPLE for side in image.size)
    return image.resize((width, height), Image.Resampling.LANCZOS, reducing_gap=3)


@cache
def _network() -> onnxruntime.InferenceSession:
    return session(WEIGHTS / "marks.onnx")


def find_marks(image: Image.Image) -> Marks:
    """`image` has been `resized`."""
    pixels = np.asarray(image, np.float32)
    outputs = _network().run(None, {"pixels": pixels.transpose(2, 0, 1)[None]})[0][0]
    chances, places = expit(outputs[:LOGITS]), CELL * (np.indices(outputs.shape[1:])[::-1] + 0.5)
    middles, anchors, head_anchors, tail_anchors = (
        places + REACH * outputs[offsets] for offsets in (MIDDLES, ANCHORS, HEAD_ANCHORS, TAIL_ANCHORS)
    )
    heads = _ends(chances[HEADS], outputs[HEAD_WAYS], head_anchors, FAINTEST_HEAD)
    tails = _ends(chances[TAILS], outputs[TAIL_WAYS], tail_anchors, FAINTEST_TAIL)
    tails += [End(head.place, -head.direction, HIDDEN_TAIL, head.anchor) for head in heads if head.strength > 0.5]
    return Marks(
        heads,
        tails,
        traces_of(chances[SHAFTS], heads, tails, pixels) if heads and tails else [],
        _blobs(chances[PICTURES], middles, anchors),
        _blobs(chances[TEXTS], middles, anchors),
        ndimage.binary_fill_holes(chances[FRAMES] > 0.5),
        bool(chances[PHOTO].mean() > PHOTOGRAPHIC),
    )


def _ends(heat: np.ndarray, ways: np.ndarray, anchors: np.ndarray, faintest: float) -> list[End]:
    rows, columns = np.nonzero((heat >= faintest) & (heat == ndimage.maximum_filter(heat, 3)))
    return [
        End(CELL * np.add((x, y), 0.5), ways[:, y, x] / (np.hypot(*ways[:, y, x]) + 1e-6), heat[y, x], anchors[:, y, x])
        for x, y in np.column_stack([columns, rows])[np.argsort(-heat[rows, columns])[:MOST_ENDS]]
    ]


def _blobs(chances: np.ndarray, middles: np.ndarray, anchors: np.ndarray) -> list[Blob]:
    """Where things touch, the middle that cells point to jumps. Parts with one middle are one thing."""
    shown = chances > SHOWN
    jumps = np.linalg.norm(np.gradient(middles, axis=(1, 2)), axis=1).max(0)
    cores, count = ndimage.label(shown & (jumps < JUMP))
    cores[np.bincount(cores.ravel())[cores] < SMALLEST_CORE] = 0
    if not len(numbers := np.unique(cores[cores > 0])):
        return []
    votes = np.transpose([ndimage.mean(axis, cores, numbers) for axis in middles])
    things = np.full(count + 1, -1)
    things[numbers] = connected_components(cdist(votes, votes) < SAME_MIDDLE)[1]
    distances, nearest = ndimage.distance_transform_edt(cores == 0, return_indices=True)
    parts = ndimage.value_indices(np.where(shown & (distances < 6), things[cores[tuple(nearest)]], -1), ignore_value=-1)
    return [
        Blob(CELL * (np.column_stack([x, y]) + 0.5), chances[y, x].mean(), np.median(anchors[:, y, x], axis=1))
        for y, x in sorted(parts.values(), key=lambda cells: -len(cells[0]))[:MOST_BLOBS]
        if len(x) >= SMALLEST_BLOB
    ]
