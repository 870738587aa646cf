"""Runs the backbone and the dense head through ONNX Runtime."""

import threading
from dataclasses import dataclass
from functools import cache

import numpy as np
import onnxruntime
from PIL import Image
from safetensors import SafetensorError
from safetensors.numpy import load_file
from scipy.special import expit

from worlds.readers.perception import WEIGHTS, backbone
from worlds.readers.perception.geometry import cell_centres
from worlds.readers.runtime import session

_loading = threading.Lock()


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
    with _loading:  # two threads must not each load a copy
        network, _ = _backbone()
    return network.run(None, {"pixels": pixels[None]})[0][0]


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
def _backbone() -> tuple[onnxruntime.InferenceSession, dict[str, onnxruntime.OrtValue]]:
    """The session, and the weights that must outlive it."""
    try:
        arrays = load_file(backbone.weights_file())
    except SafetensorError:  # the download has been damaged since
        arrays = load_file(backbone.weights_file(again=True))
    del arrays["embeddings.mask_token"]
    weights = {name: onnxruntime.OrtValue.ortvalue_from_numpy(array) for name, array in arrays.items()}
    return session(WEIGHTS / "backbone.onnx", weights), weights


@cache
def _head() -> onnxruntime.InferenceSession:
    return session(WEIGHTS / "dense.onnx")
