"""Reads a diagram's labels with RapidOCR."""

import re
import threading
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from PIL import Image
from scipy.sparse.csgraph import connected_components

from worlds.foodweb import organism_name
from worlds.readers.runtime import thread_count

LEAST_SCORE = 0.7
LINE_GAP = 0.35  # the lines of one label are at most this far apart, in line heights
WORD_GAP = 0.9  # and its words this far

_reading = threading.Lock()  # the reader keeps state between its stages


@dataclass(frozen=True)
class Label:
    name: str
    box: np.ndarray  # left, top, right and bottom, in pixels
    score: float = 1.0


def gaps(points: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """The distance from each point to each box."""
    outside = np.maximum(boxes[:, :2] - points[:, None], points[:, None] - boxes[:, 2:])
    return np.linalg.norm(outside.clip(0), axis=2)


@cache
def _reader() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.log_level": "error",
            "Global.use_cls": False,
            "Det.limit_side_len": 32,  # the picture is taken at the size that we give it
            "Det.thresh": 0.08,  # text among arrows is found only faintly; what is no text then fails to be read
            "Det.box_thresh": 0.15,
            "Det.use_dilation": False,
            "Det.mean": [0.485, 0.456, 0.406],
            "Det.std": [0.229, 0.224, 0.225],
            "EngineConfig.onnxruntime.intra_op_num_threads": thread_count() or -1,
        }
    )


def read_lines(image: Image.Image, scale: float = 1) -> list[Label]:
    """Boxes are divided by `scale`."""
    with _reading:
        found = _reader()(image, return_word_box=True)
    lines = zip(found.txts, found.boxes, found.word_results, found.scores, strict=True) if found.txts else ()
    return [
        Label(_cleaned(text), np.array([*corners.min(0), *corners.max(0)]) / scale, score)
        for line, outline, words, score in lines
        for text, corners in _parted(line, outline, words)
        if score >= LEAST_SCORE and any(map(str.isalpha, text))
    ]


def _parted(line: str, outline: np.ndarray, words: Sequence[tuple[str, float, Any]]) -> list[tuple[str, np.ndarray]]:
    """Labels that stand in a row may be found as one line. Each comes with the corners of its words."""
    texts, corners = np.array([word[0] for word in words]), np.array([word[2] for word in words]).reshape(-1, 4, 2)
    spaces = corners[1:, :, 0].min(1) - corners[:-1, :, 0].max(1)
    if not len(cuts := 1 + np.flatnonzero(spaces > WORD_GAP * np.ptp(outline[:, 1]))):
        return [(line, outline)]
    return [(" ".join(texts[rows]), corners[rows].reshape(-1, 2)) for rows in np.split(np.arange(len(words)), cuts)]


def labels_of(lines: list[Label]) -> list[Label]:
    """Of lines that were read more than once, the surest and fullest reading counts."""
    kept: list[Label] = []
    for line in sorted(lines, key=lambda line: -line.score - 0.003 * len(line.name)):
        kept += [line] * all(_shares(np.array([line.box, other.box]))[0, 1].clip(0).prod() < 0.5 for other in kept)
    words = [line for line in kept if len(line.name) > 1]  # an arrow or a leaf is often read as one letter
    return _stacked(words if 3 * len(words) >= len(kept) else kept) if kept else []


def _shares(boxes: np.ndarray) -> np.ndarray:
    """How far each two boxes overlap along each axis, as a share of the smaller. A gap is negative."""
    sizes = boxes[:, 2:] - boxes[:, :2]
    overlap = np.minimum(boxes[:, None, 2:], boxes[:, 2:]) - np.maximum(boxes[:, None, :2], boxes[:, :2])
    return overlap / np.minimum(sizes[:, None], sizes)


def _cleaned(text: str) -> str:
    """An arrow that touches a word is read as an accent on it, or a mark beside it."""
    bare = "".join(letter for letter in unicodedata.normalize("NFD", text) if not unicodedata.combining(letter))
    return re.sub(r"^[^\w(]+|[^\w)]+$", "", unicodedata.normalize("NFC", bare).replace("_", " "))


def _paired(text: str) -> str:
    return text if text.count("(") == text.count(")") else re.sub("[()]", "", text)


def _stacked(lines: list[Label]) -> list[Label]:
    """Joins lines that stand one right under another."""
    lines = sorted(lines, key=lambda line: line.box[1])
    boxes = np.array([line.box for line in lines])
    shares = _shares(boxes)
    count, groups = connected_components((shares[..., 0] > 0.6) & (shares[..., 1] > -LINE_GAP))
    return [
        Label(
            organism_name(_paired(" ".join(lines[row].name for row in rows))),
            np.array([*boxes[rows, :2].min(0), *boxes[rows, 2:].max(0)]),
        )
        for rows in (np.flatnonzero(groups == group) for group in range(count))
    ]
