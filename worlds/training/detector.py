"""DETR in PyTorch, for export; and the calibration of its queries."""

from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image
from sklearn.linear_model import LogisticRegression
from torch import Tensor, nn
from tqdm import tqdm
from transformers import DetrForObjectDetection

from worlds.readers.perception import detector
from worlds.training import coco
from worlds.weights import save_weights

PHOTOS = 200
SAME_OBJECT = 0.3  # the overlap of a query with a true box: a count needs no more
PRIOR_PHOTOS = 4  # at the mean recall, which steady that of a rare class


class Detr(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.model = DetrForObjectDetection.from_pretrained(
            detector.NETWORK.repository, revision=detector.NETWORK.revision
        )

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        outputs = self.model(pixel_values=pixels)
        return outputs.logits, outputs.pred_boxes


def _matched(found: np.ndarray, photo: coco.Photo, names: dict[int, str]) -> np.ndarray:
    """Whether each query is an object. The likeliest takes a true one first."""
    columns, taken = list(names), set()
    named = np.array(list(names.values()))[found[:, 4:][:, columns].argmax(1)]
    fits = detector.overlaps(detector.corners(found), photo.boxes) * (named[:, None] == np.array(photo.classes, str))
    real = np.zeros(len(found), bool)
    for query in np.argsort(-detector.evidence(found, columns)[:, 1]):
        free = [
            number for number in np.argsort(-fits[query]) if fits[query, number] >= SAME_OBJECT and number not in taken
        ]
        real[query] = bool(free)
        taken.update(free[:1])
    return real


def save_calibration(path: Path) -> None:
    names, photos = coco.class_names(), [photo for photo in coco.photos("train")[:PHOTOS] if not photo.crowded]
    found = [detector.queries(Image.open(photo.path).convert("RGB")) for photo in tqdm(photos, "Detecting")]
    rows = np.vstack([detector.evidence(each, list(names)) for each in found])
    real = np.concatenate([_matched(each, photo, names) for each, photo in zip(found, photos, strict=True)])
    plausible = rows[:, 1] > -4
    weights = (
        LogisticRegression(alpha=0.1, fit_intercept=False, max_iter=500).fit(rows[plausible], real[plausible]).coef_[0]
    )

    fitted, present, told = (
        detector.Detector(list(names), list(names.values()), {}, weights),
        Counter[str](),
        Counter[str](),
    )
    for each, photo in zip(found, photos, strict=True):
        absent = (1 - detector.detections(each, fitted).posteriors).prod(0)
        present.update(set(photo.classes))
        told.update(
            name for name, chance in zip(fitted.classes, absent, strict=True) if chance < 0.5 and name in photo.classes
        )
    mean = told.total() / present.total()
    recall = {
        name: round((told[name] + PRIOR_PHOTOS * mean) / (present[name] + PRIOR_PHOTOS), 2) for name in fitted.classes
    }
    notes = {"columns": fitted.columns, "classes": fitted.classes, "recall": recall}
    save_weights(path, {"calibration": weights.astype(np.float32)}, notes)
