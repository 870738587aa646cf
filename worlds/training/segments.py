"""Trains the small networks that group pieces and name segments, with a copy that never saw each fold."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any

import numpy as np
import torch
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression
from torch import Tensor
from torch.nn import functional
from tqdm import tqdm

from worlds.readers.perception.grouping import Pairs, candidate_pairs, grouped, same_object_logits
from worlds.readers.perception.naming import (
    MOST_OBJECTS,
    Appearance,
    appearance,
    hidden_layer,
    naming_logits,
    room_features,
)
from worlds.readers.perception.networks import Dense, dense_outputs
from worlds.readers.perception.regions import Regions
from worlds.readers.perception.segmenter import Segmenter, pieces_of
from worlds.training.classes import PARTS, class_numbers, learned_classes
from worlds.training.labelled import SURFACES, labelled_objects
from worlds.training.networks import WIDTH, fast_precision
from worlds.training.views import View

PAIR_EPOCHS = 3
NAMING_EPOCHS = 10
UNCOUNTED = -100
FOUND = 0.25  # the probability from which a class that someone asks about counts as seen


def dense_of(view: View) -> Dense:
    return dense_outputs(view.photo(), view.tokens())


def _overlaps(regions: Regions, objects: np.ndarray, count: int) -> np.ndarray:
    """Cells shared by each region and each labelled object."""
    both = (regions.cells >= 0) & (objects >= 0)
    places = regions.cells[both] * count + objects[both]
    return np.bincount(places, minlength=len(regions) * count).reshape(-1, count)


def _fit(
    shapes: dict[str, tuple[int, ...]], batches: Sequence[Any], loss: Callable, title: str, decay: float
) -> dict[str, Any]:
    weights = {
        name: (torch.randn(shape) * 0.5 / shape[0] ** 0.5 * (not name.endswith(("bias", "prior")))).requires_grad_()
        for name, shape in shapes.items()
    }
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, total_steps=len(batches), pct_start=0.1)
    for batch in tqdm(batches, title, leave=False):
        optimiser.zero_grad()
        loss(weights, batch).backward()
        optimiser.step()
        schedule.step()
    return {name: weight.detach().numpy() for name, weight in weights.items()}


def _train_grouping(cut: list[tuple[View, Regions, Pairs]]) -> dict[str, np.ndarray]:
    examples = []
    for view, regions, pair in cut:
        labelled = labelled_objects(view.frame)
        shares = _overlaps(regions, view.on_grid(labelled.pixels), len(labelled.names)) / regions.sizes[:, None]
        first, second = shares[pair.first], shares[pair.second]
        known = first.sum(1) * second.sum(1)
        importance = known * np.minimum(regions.sizes[pair.first], regions.sizes[pair.second]) ** 0.5
        targets = np.stack([(first * second).sum(1) / (known + 1e-9), importance]).astype(np.float32)
        examples.append((Pairs(*map(torch.from_numpy, astuple(pair))), *torch.from_numpy(targets)))

    def loss(weights: dict[str, Tensor], example: tuple[Pairs, Tensor, Tensor]) -> Tensor:
        pair, same, importance = example
        logits = same_object_logits(weights, replace(pair, looks=functional.dropout(pair.looks, 0.15)))
        return functional.binary_cross_entropy_with_logits(logits, same, importance, reduction="sum") / 5000

    shapes = {
        "pair.looks": (WIDTH, 48),
        "pair.geometry": (cut[0][2].geometry.shape[1], 96),
        "pair.sum": (48, 96),
        "pair.difference": (48, 96),
        "pair.bias": (96,),
        "pair.hidden": (96, 32),
        "pair.output": (32,),
    }
    order = [examples[index] for _ in range(PAIR_EPOCHS) for index in torch.randperm(len(examples))]
    return _fit(shapes, order, loss, "Grouping", decay=0.05)


@dataclass(frozen=True)
class Named:
    """Regions with what the labels say of them, one row each."""

    looks: np.ndarray
    geometry: np.ndarray
    view: np.ndarray
    classes: np.ndarray
    count: np.ndarray
    importance: np.ndarray
    reportable: np.ndarray  # found by the segmenter in a frame as it is, so fit for calibration


def _named(view: View, number: int, found: Regions, dense: Dense) -> Iterator[Named]:
    """Examples from the regions that were found, and from the labelled objects themselves."""
    labelled = labelled_objects(view.frame)
    objects = view.on_grid(labelled.pixels)
    one_hot = np.eye(len(learned_classes()) + 1)[class_numbers(labelled.names)]
    present = np.bincount(objects[objects >= 0], minlength=len(labelled.names)) > 0
    exact = Regions(objects, found.points).joined(np.where(present, present.cumsum() - 1, -1))
    for regions in (found, exact) if present.any() else ():
        overlaps = _overlaps(regions, objects, len(labelled.names))
        shares = overlaps / regions.sizes[:, None]
        unlabelled = 1 - shares.sum(1)
        classes = shares**2 @ one_hot
        classes[:, -1] += (0.5 * unlabelled) ** 2  # unlabelled areas often hold things that we know
        classes /= classes.sum(1, keepdims=True)
        # An object counts for the region that holds most of it, if that region is of its class.
        alike = one_hot[:, classes.argmax(1)].T
        owners = (overlaps * alike).argmax(0)[(overlaps * alike).any(0)]
        count = np.bincount(owners, minlength=len(regions)).clip(0, MOST_OBJECTS)
        count[np.isin(classes.argmax(1), [learned_classes().index(name) for name in SURFACES])] = 1
        count[(unlabelled > 0.5) | (regions is exact)] = UNCOUNTED
        seen = appearance(regions, dense)
        importance = (1 - 0.7 * unlabelled) * regions.sizes**0.3 / 4
        yield Named(
            seen.looks.astype(np.float16),
            seen.geometry,
            np.full(len(regions), number),
            classes.astype(np.float16),
            count,
            importance.astype(np.float32),
            np.full(len(regions), regions is found and view.number == 0),
        )


def _train_naming(named: Named, rows: np.ndarray) -> dict[str, np.ndarray]:
    def loss(weights: dict[str, Tensor], batch: np.ndarray) -> Tensor:
        looks, geometry, _, classes, count, importance, _ = (torch.from_numpy(a[batch]) for a in vars(named).values())
        share = torch.rand(len(batch), 1) * 0.7 * (torch.rand(len(batch), 1) < 0.7)  # mixup, of most rows
        looks, geometry, classes = (a.float().lerp(a.float().roll(1, 0), share) for a in (looks, geometry, classes))
        with fast_precision():
            hidden = hidden_layer(weights, Appearance(_dropout(looks, 0.1), geometry))
            logits = naming_logits(weights, _dropout(hidden, 0.2), geometry)
        naming = functional.cross_entropy(logits[0].float(), classes, reduction="none", label_smoothing=0.01)
        counting = functional.cross_entropy(logits[1].float(), count, reduction="none", ignore_index=UNCOUNTED)
        return (importance * (naming + counting * (share[:, 0] == 0))).mean()

    width, measures, classes = 1280, named.geometry.shape[1], named.classes.shape[1]
    shapes = {
        "name.looks": (WIDTH, width),
        "name.geometry": (measures, width),
        "name.bias": (width,),
        "name.output": (width, classes),
        "name.prior": (classes,),
        "count.hidden": (width, 48),
        "count.geometry": (measures, 48),
        "count.output": (48, MOST_OBJECTS + 1),
        "count.prior": (MOST_OBJECTS + 1,),
    }
    batches = [
        batch
        for _ in range(NAMING_EPOCHS)
        for batch in np.array_split(rows[torch.randperm(len(rows))], len(rows) // 512)
    ]
    return _fit(shapes, batches, loss, "Naming", decay=1.0)


def _dropout(values: Tensor, rate: float) -> Tensor:
    """One mask for many rows: drawing random numbers would otherwise take longer than the network."""
    masks = (torch.rand(32, values.shape[1]) > rate) / (1 - rate)
    return values * masks[torch.arange(len(values)) % 32]


def _train_room(features: np.ndarray, rooms: np.ndarray, names: list[str]) -> dict[str, np.ndarray]:
    model = LogisticRegression(alpha=200, max_iter=500).fit(features, rooms)
    output, prior = np.zeros((features.shape[1], len(names))), np.full(len(names), -30.0)
    columns = [names.index(name) for name in model.classes_]
    output[:, columns], prior[columns] = model.coef_.T, model.intercept_
    return {"room.output": output, "room.prior": prior}


def _calibration(logits: np.ndarray, classes: np.ndarray, view: np.ndarray) -> tuple[float, dict[str, float]]:
    """From predictions on unseen scenes: the best temperature, and how often a class is found in a photo with one."""
    temperature = minimize_scalar(lambda t: -(classes * log_softmax(logits / t, axis=1)).sum(), bounds=(0.5, 3)).x
    absent = 1 - np.exp(log_softmax(logits / temperature, axis=1))
    starts = np.unique(view, return_index=True)[1]
    found, present = np.multiply.reduceat(absent, starts) < 1 - FOUND, np.maximum.reduceat(classes, starts) > 0.3
    recall = (found & present).sum(0) / (present.sum(0) + 1)
    measured = dict(zip(learned_classes(), recall.round(2).tolist(), strict=False))
    return temperature, measured | {name: 0.0 for name in PARTS if name in measured}


def train_segmenter(views: list[View]) -> Segmenter:
    """It is calibrated on each fold with classes that were learned without that fold."""
    torch.manual_seed(0)
    pieces, pairs = [], []
    for view in tqdm(views, "Cutting"):
        dense = dense_of(view)
        pieces.append(pieces_of(dense, view.camera()))
        pairs.append(candidate_pairs(pieces[-1], dense))
    grouping = _train_grouping(
        [found for found in zip(views, pieces, pairs, strict=True) if not found[0].frame.held_out]
    )

    parts: list[Named] = []
    whole = []
    for number, view in enumerate(tqdm(views, "Describing")):
        dense = dense_of(view)
        parts += _named(view, number, grouped(grouping, pieces[number], pairs[number]), dense)
        whole.append(room_features(dense))
    named = Named(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))
    features = np.stack(whole)
    folds, rooms = np.array([view.frame.fold for view in views]), np.array([view.frame.room for view in views])
    room_names = sorted(set(rooms.tolist()))

    def trained(chosen: np.ndarray) -> dict[str, np.ndarray]:
        naming = _train_naming(named, np.flatnonzero(chosen[named.view]))
        return grouping | naming | _train_room(features[chosen], rooms[chosen], room_names)

    without = {fold: trained(folds != fold) for fold in tqdm(sorted(set(folds.tolist())), "Folds")}
    logits = np.zeros(named.classes.shape, np.float32)
    for fold, weights in without.items():
        rows = named.reportable & (folds[named.view] == fold)
        seen = Appearance(named.looks[rows].astype(np.float32), named.geometry[rows])
        logits[rows] = naming_logits(weights, hidden_layer(weights, seen), seen.geometry)[0]
    rows = named.reportable
    temperature, recall = _calibration(logits[rows], named.classes[rows].astype(np.float32), named.view[rows])
    final = trained(folds >= 0) | {"name.temperature": np.array([temperature])}
    return Segmenter(final, learned_classes(), room_names, recall)
