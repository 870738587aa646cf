"""Runs the backbone and the dense head through ONNX Runtime."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import onnxruntime
from PIL import Image
from scipy.special import expit

from worlds.readers.perception import WEIGHTS, backbone
from worlds.readers.perception.geometry import cell_centres
from worlds.readers.runtime import session


@dataclass(frozen=True)
class Dense:
    """What the networks see in a photo."""

    whole: np.ndarray  # the class token
    patches: np.ndarray  # (rows, columns, features)
    edges: np.ndarray  # each cell's probability of lying on an object's outline
    depth: np.ndarray  # metres
    down: np.ndarray  # the direction of gravity


def backbone_tokens(photo: Image.Image) -> np.ndarray:
    pixels = backbone.normalised(backbone.resized(photo, backbone.PATCH))
    return backbone.NETWORK.run(pixels[None])[0][0]


def head_inputs(photo: Image.Image) -> dict[str, np.ndarray]:
    places = cell_centres(backbone.patch_grid(photo.size)[::-1]).transpose(2, 0, 1).astype(np.float32)
    pixels = backbone.normalised(backbone.resized(photo, 2 * backbone.CELLS_PER_PATCH))
    return {"pixels": pixels[None], "places": places[None]}


def dense_outputs(photo: Image.Image, tokens: np.ndarray) -> Dense:
    tokens = tokens.astype(np.float32, copy=False)
    edges, log_depth, down = _head().run(None, {"tokens": tokens[None], **head_inputs(photo)})
    last_layer = tokens[:, : tokens.shape[1] // 2]
    patches = last_layer[1:].reshape(*backbone.patch_grid(photo.size)[::-1], -1)
    return Dense(last_layer[0], patches, expit(edges[0]), np.exp(log_depth[0]), down[0])


@cache
def _head() -> onnxruntime.InferenceSession:
    return session(WEIGHTS / "dense.onnx")
