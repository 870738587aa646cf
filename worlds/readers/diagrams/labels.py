"""Reads a diagram's labels with RapidOCR."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from PIL import Image
from scipy.sparse.csgraph import connected_components

from worlds.foodweb import organism_name
from worlds.readers.diagrams.marks import Marks
from worlds.readers.diagrams.species import is_caption, is_species
from worlds.readers.runtime import thread_count

LEAST_SCORE = 0.7
LINE_GAP = 0.35  # the lines of one label are at most this far apart, in line heights
WORD_GAP = 0.9  # and its words this far
ZOOMS = (1, 1.75)  # at which the text is read

_reading = threading.Lock()  # the reader keeps state between its stages


@dataclass(frozen=True)
class Label:
    name: str
    box: np.ndarray  # left, top, right and bottom, in pixels


@dataclass(frozen=True)
class _Line:
    text: str
    box: np.ndarray
    score: float
    block: int  # which of the network's texts it lies in, or -1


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


def read_labels(image: Image.Image, size: tuple[int, int], marks: Marks) -> list[Label]:
    """Boxes are as in a picture of that size, in which the marks were found."""
    lines = [line for zoom in ZOOMS for line in _lines(image, size, zoom, marks)]
    kept: list[_Line] = []
    for line in sorted(lines, key=lambda line: -line.score - 0.003 * len(line.text)):  # the surest and fullest counts
        kept += [line] * all(_shares(np.array([line.box, other.box]))[0, 1].clip(0).prod() < 0.5 for other in kept)
    kept = [line for line in kept if line.block >= 0 or len(line.text) > 2]  # a leaf is often read as a letter
    return _stacked(kept) if kept else []


def _found(image: Image.Image, size: tuple[int, int], zoom: float) -> Any:
    with _reading:
        return _reader()(image.resize((round(zoom * size[0]), round(zoom * size[1]))), return_word_box=True)


def _block(box: np.ndarray, marks: Marks) -> int:
    overlaps = [0.5, *((gaps(text.points, box[None]) == 0).sum() for text in marks.texts)]
    return int(np.argmax(overlaps)) - 1


def _lines(image: Image.Image, size: tuple[int, int], zoom: float, marks: Marks) -> Iterator[_Line]:
    """Labels that stand in a row may be found as one line, which is then parted."""
    found = _found(image, size, zoom)
    lines = zip(found.txts, found.boxes, found.word_results, found.scores, strict=True) if found.txts else ()
    for text, outline, words, score in lines:
        corners = np.array([word[2] for word in words]).reshape(-1, 4, 2) / zoom
        boxes = np.hstack([corners.min(1), corners.max(1)])
        blocks = np.array([_block(box, marks) for box in boxes])
        spaces = (boxes[1:, 0] - boxes[:-1, 2]) / (np.ptp(outline[:, 1]) / zoom)
        apart = (blocks[1:] != blocks[:-1]) & (spaces > WORD_GAP / 2)
        parts = [(text, outline / zoom)]
        if len(cuts := 1 + np.flatnonzero(apart | (spaces > WORD_GAP))):
            rows = np.split(np.arange(len(words)), cuts)
            parts = [(" ".join(words[n][0] for n in some), corners[some].reshape(-1, 2)) for some in rows]
        for part, points in parts:
            box = np.array([*points.min(0), *points.max(0)])
            if score >= LEAST_SCORE and any(map(str.isalpha, part)):
                yield _Line(_cleaned(part), box, score, _block(box, marks))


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


def _stacked(lines: list[_Line]) -> list[Label]:
    """Joins lines that stand one right under another, unless the network parts them or only one is a caption."""
    lines = sorted(lines, key=lambda line: line.box[1])
    boxes, blocks = np.array([line.box for line in lines]), np.array([line.block for line in lines])
    shares, captions = _shares(boxes), np.array([is_caption(line.text) for line in lines])
    species = np.array([is_species(line.text) for line in lines])
    together = (blocks[:, None] == blocks) & (blocks >= 0)
    parted = ~together & species & species[:, None] & (shares[..., 1] < 0)
    close = (shares[..., 0] > 0.6) & (shares[..., 1] > -LINE_GAP)
    joined = (close & ~parted | together & (shares[..., 0] > 0.3) & (shares[..., 1] > -1)) & (
        captions[:, None] == captions
    )
    count, groups = connected_components(joined)
    return [
        Label(
            _name(" ".join(lines[row].text for row in rows)),
            np.array([*boxes[rows, :2].min(0), *boxes[rows, 2:].max(0)]),
        )
        for rows in (np.flatnonzero(groups == group) for group in range(count))
    ]


def _name(text: str) -> str:
    """Without a caption that is set off from it, as in “Frog (consumer)” or “Producer: grass”."""
    parts = re.split(r"[():]| [-–—] ", text)
    names = [part for part in parts if not is_caption(part)]
    return organism_name(" ".join(names) if len(names) < len(parts) and "".join(names).strip() else _paired(text))
