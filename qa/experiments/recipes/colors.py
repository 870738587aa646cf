"""Learns what people call colours from DAQUAR's colour answers and adjectives. NYU has no colour labels."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
from PIL import Image, ImageColor
from scipy.optimize import minimize

from qa.answering.setting import Setting
from qa.answering.vocabulary import interpreter_in
from qa.experiments.datasets import daquar
from qa.language.forms import UNKNOWN, Anything, Join, Kind, Things, Value
from qa.language.sentence import read
from qa.pairs import Pair, items
from qa.vocabulary import built_in
from worlds.colors import COLORS
from worlds.readers.perception.colors import PROTOTYPES, color_features, color_posteriors
from worlds.readers.perception.regions import Regions
from worlds.scene import Scene
from worlds.training import nyu
from worlds.training.classes import class_of
from worlds.training.labelled import labelled_objects, regions_of

SWATCH_SHEETS = 40
PENALTY = 0.3  # on leaving the prototypes


@dataclass(frozen=True)
class Sighting:
    """One of these labelled objects has one of these colours."""

    features: np.ndarray
    prior: np.ndarray
    colors: list[int]


def _claims(pair: Pair) -> Iterator[tuple[str, frozenset[str]]]:
    sentence = read(pair.question, interpreter_in(Setting(Scene(segments=()))).lexicon)
    meanings = (
        each[0].value
        for each in sentence.meanings()
        if each[0].category in ("things", "condition", "relation") and each[0].name != UNKNOWN
    )
    said = [m.conditions[0] if isinstance(m, Things) else m for m in meanings if not getattr(m, "asked", "")]
    said = [each for each in said if not isinstance(each, Join)]  # "the colour of"
    answer = items(pair.answer, True)
    if answer <= set(COLORS) and said and isinstance(said[0], Kind):
        yield said[0].names[0], answer
    for adjective, noun in pairwise(said):
        if isinstance(adjective, Value) and isinstance(noun, Kind):
            yield noun.names[0], frozenset(adjective.names)
        elif isinstance(adjective, Value) and isinstance(noun, Anything) and len(answer) == 1:
            yield class_of(*answer), frozenset(adjective.names)


def sightings() -> list[Sighting]:
    frames = {frame.name: frame for frame in nyu.frames("train")}

    @cache
    def objects(frame: nyu.Frame) -> tuple[list[str], np.ndarray, np.ndarray]:
        labelled = labelled_objects(frame)
        regions = regions_of(labelled.pixels, frame)
        photo = Image.open(frame.photo).convert("RGB")
        return list(map(class_of, labelled.names)), color_features(photo, regions), regions.sizes

    claims = {(pair.image, *claim): None for pair in daquar.pairs("full", "train") for claim in _claims(pair)}
    found = []
    for image, kind, colors in claims:
        names, features, sizes = objects(frames[image])
        exact = np.isin(names, [kind, *built_in().kinds.get(kind, ())])
        meant = exact if exact.any() else np.array([kind in built_in().other_names.get(name, ()) for name in names])
        if meant.any():
            prior = sizes[meant] ** 0.5 / (sizes[meant] ** 0.5).sum()
            found.append(Sighting(features[meant], prior, [COLORS.index(color) for color in colors]))
    return found


def swatches() -> list[Sighting]:
    """Patches of the prototypes among greys. NYU's colours are dull, and these hold the model steady on vivid ones."""
    random = np.random.default_rng(0)
    named = [
        (COLORS.index(color), ImageColor.getrgb(f"#{code}")) for color in COLORS for code in PROTOTYPES[color].split()
    ]
    regions = Regions(np.arange(16).reshape(4, 4), np.zeros((4, 4, 3)))
    found = []
    for _ in range(SWATCH_SHEETS):
        chosen = [named[number] for number in random.choice(len(named), 5)]
        greys = np.linspace(30, 240, 11)[:, None].repeat(3, axis=1)
        pixels = np.vstack([[rgb for _, rgb in chosen], greys]) + random.normal(0, 3, (16, 3))
        features = color_features(Image.fromarray(pixels.clip(0, 255).astype(np.uint8).reshape(4, 4, 3)), regions)
        found += [Sighting(features[n : n + 1], np.full(1, 1.0), [color]) for n, (color, _) in enumerate(chosen)]
    return found


def fit_correction(seen: list[Sighting], penalty: float = PENALTY) -> np.ndarray:
    seen = seen + swatches()
    features, prior = np.concatenate([s.features for s in seen]), np.concatenate([s.prior for s in seen])
    owner = np.repeat(np.arange(len(seen)), [len(s.prior) for s in seen])
    allowed = np.array([np.isin(range(len(COLORS)), s.colors) for s in seen])[owner]
    inputs = np.column_stack([features, np.ones(len(features))])

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        correction = flat.reshape(-1, len(COLORS))
        posteriors = color_posteriors(features, correction)
        joint = posteriors * allowed * prior[:, None]
        likelihood = np.bincount(owner, joint.sum(1)) + 0.01  # now and then the object meant has no label
        share = joint / likelihood[owner, None]
        gradient = inputs.T @ (posteriors * share.sum(1, keepdims=True) - share) + 2 * penalty * correction
        return -np.log(likelihood).sum() + penalty * flat @ flat, gradient.ravel()

    return minimize(loss, np.zeros(inputs.shape[1] * len(COLORS)), jac=True, method="L-BFGS-B").x.reshape(
        -1, len(COLORS)
    )
