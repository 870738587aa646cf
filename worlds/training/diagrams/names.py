"""Embeds the names that a picture with no label may be given."""

import re
from itertools import batched
from pathlib import Path

import numpy as np

from worlds.readers.diagrams.likeness import NAMES, embed_names
from worlds.weights import save_weights

LIFELESS = ("dot", "circle", "square", "triangle", "arrow", "line", "word", "logo", "rock", "cloud", "car", "building")


def save_names() -> None:
    names = re.split(r", |\n", Path(__file__).with_name("organisms.txt").read_text("utf-8").strip())
    embeddings = np.vstack([embed_names(list(some)) for some in batched([*names, *LIFELESS], 32, strict=False)])
    save_weights(NAMES, {"embeddings": embeddings.astype(np.float16)}, {"names": names})
