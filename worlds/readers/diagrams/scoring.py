"""The small networks that choose among rivals: what an arrow joins, and whose a picture is."""

from functools import cache

import numpy as np

from worlds.readers.diagrams import WEIGHTS
from worlds.weights import Array, Weights, load_weights, relu

FAR = 250  # pixels
ROUNDS = 8


def squashed(pixels: np.ndarray | list[float]) -> np.ndarray:
    """Lengths as features."""
    return np.arcsinh(np.clip(pixels, -FAR, FAR) / 10)


@cache
def scorer(name: str) -> Weights:
    """That of "links" or "owners"."""
    return load_weights(WEIGHTS / f"{name}.safetensors")


def scores(weights: Weights, features: Array) -> Array:
    """Log odds against none of the rivals."""
    hidden = relu(features @ weights["input"] + weights["input.bias"])
    hidden = relu(hidden @ weights["hidden"] + weights["hidden.bias"])
    return (hidden @ weights["output"] + weights["output.bias"]).clip(-25, 15)


def matched(main: Array, extra: Array) -> Array:
    """For each picture (row), the probability of each label, by belief propagation.

    A label has at most one main picture and any number of extra pieces. Both arguments are odds against no label.
    """
    offers, rest = main, 1 + extra.sum(-1)[..., None]
    for _ in range(ROUNDS):
        claims = main / (rest + offers.sum(-1)[..., None] - offers)
        offers = main / (1 + claims.sum(-2)[..., None, :] - claims)
    return (offers + extra) / (rest + offers.sum(-1)[..., None])
