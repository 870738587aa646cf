"""Trains the scores of what an arrowhead means."""

from collections.abc import Sequence

import numpy as np
import torch

from worlds.readers.diagrams.arrows import find_marks
from worlds.readers.diagrams.labels import Label
from worlds.readers.diagrams.reading import ArrowMeanings, reading_scores, readings_of
from worlds.training.diagrams.rendering import Rendering

HIDDEN, STEPS = 32, 1200
SAME_HEAD = 9  # pixels


def detections(rendering: Rendering, seed: int) -> tuple[list[Label], list[ArrowMeanings]]:
    """With the true labels in place of OCR, their boxes about as loose as its own."""
    random = np.random.default_rng(seed)
    labels = [Label(label.name, label.box + random.uniform(-1, 4, 4) * (-1, -1, 1, 1)) for label in rendering.labels]
    return labels, readings_of(find_marks(rendering.image), labels)


def right_readings(rendering: Rendering, labels: Sequence[Label], readings: ArrowMeanings) -> list[bool]:
    drawn = {
        (s.eater, s.eaten) for s in rendering.strokes if np.hypot(*(s.points[-1] - readings.head.place)) < SAME_HEAD
    }
    return [(labels[eater].name, labels[eaten].name) in drawn for eater, eaten in readings.pairs]


def train_links(examples: Sequence[tuple[np.ndarray, list[bool]]]) -> dict[str, np.ndarray]:
    """`examples` pairs the features of one head's readings with whether each is right."""
    torch.manual_seed(0)
    features, right, real = (
        torch.nn.utils.rnn.pad_sequence([torch.as_tensor(part) for part in parts], batch_first=True)
        for parts in zip(*((rows, marks, [True] * len(marks)) for rows, marks in examples), strict=True)
    )
    right, real = torch.cat([right, ~right.any(1, keepdim=True)], 1), torch.nn.functional.pad(real, (0, 1), value=True)
    shapes = {"input": (features.shape[2], HIDDEN), "hidden": (HIDDEN, HIDDEN), "output": (HIDDEN,)}
    weights = {name: torch.randn(shape) / shape[0] ** 0.5 for name, shape in shapes.items()}
    weights |= {f"{name}.bias": torch.zeros(shape[1:] or 1) for name, shape in shapes.items()}
    optimiser = torch.optim.AdamW([weight.requires_grad_() for weight in weights.values()], weight_decay=0.1)
    rates = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.02, STEPS)
    for rows in torch.randint(len(features), (STEPS, 256)):
        scores = torch.nn.functional.pad(reading_scores(weights, features[rows]), (0, 1))
        total, good = (scores.masked_fill(~mask[rows], -torch.inf).logsumexp(1) for mask in (real, right))
        optimiser.zero_grad()
        (total - good).mean().backward()
        optimiser.step()
        rates.step()
    return {name: weight.detach().numpy() for name, weight in weights.items()}
