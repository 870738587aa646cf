"""How well scenes match NYU's labels."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from qa.evaluation.statistics import calibration_error
from worlds.scene import Scene
from worlds.training import nyu
from worlds.training.classes import SAME_AS, class_of

CLASSES = 40


def _coarse_id(name: str) -> int:
    ids = nyu.coarse_ids()
    rare = next((rare for rare, common in SAME_AS.items() if common == name), "")
    return ids.get(name) or ids.get(rare, CLASSES)  # the last is for other things


def perception_scores(frames: Sequence[nyu.Frame], scenes: Sequence[Scene]) -> dict[str, float]:
    """Percentages. A pixel that is in no segment counts as wrong, and so does a segment that is mostly unlabelled."""
    coarse = np.zeros(max(nyu.class_names()) + 1, int)
    coarse[list(nyu.class_names())] = list(map(_coarse_id, nyu.class_names().values()))
    confusion = np.zeros((CLASSES + 1, CLASSES + 1))
    confidences, hits = [], []
    for frame, scene in zip(frames, scenes, strict=True):
        labels = frame.labels()
        small = np.asarray(Image.fromarray(labels).resize((scene.grid or (1, 1))[::-1], Image.Resampling.NEAREST))
        guessed = np.zeros(small.shape, np.uint8)
        for segment in sorted(scene.segments, key=lambda each: sum(each.classes.values())):  # the likeliest on top
            mask = scene.mask(segment)
            guessed[mask] = np.bincount(list(map(_coarse_id, segment.classes)), list(segment.classes.values())).argmax()
            best, probability = next(iter(segment.classes.items()))
            confidences.append(probability)
            hits.append(best == class_of(nyu.class_names().get(int(np.bincount(small[mask]).argmax()), "")))
        full = np.asarray(Image.fromarray(guessed).resize(labels.shape[::-1], Image.Resampling.NEAREST))
        confusion += np.bincount((coarse[labels] * len(confusion) + full).ravel(), minlength=confusion.size).reshape(
            confusion.shape
        )
    right, labelled = np.diag(confusion)[1:], confusion[1:]
    union = labelled.sum(1) + labelled.sum(0)[1:] - right
    return {
        "mIoU, 40 classes": 100 * float(np.mean(right[union > 0] / union[union > 0])),
        "pixel accuracy, 40 classes": 100 * right.sum() / labelled.sum(),
        "segment accuracy, fine classes": 100 * float(np.mean(hits)),
        "calibration error of a segment's class": 100 * calibration_error(confidences, hits),
        "room accuracy": 100
        * float(np.mean([next(iter(s.room)) == f.room for f, s in zip(frames, scenes, strict=True)])),
    }
