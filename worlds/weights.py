"""Trained weights on disk: arrays and JSON notes in a safetensors file, which runs no code on loading."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from worlds.errors import InputError
from worlds.storage import StrPath, replacing

Array = Any  # a NumPy array when answering, a PyTorch tensor when training
Weights = Mapping[str, Array]


def save_weights(path: StrPath, arrays: Mapping[str, np.ndarray], notes: dict[str, Any]) -> None:
    contiguous = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    with replacing(path) as scratch:
        scratch.write_bytes(save(contiguous, {"notes": json.dumps(notes)}))


def load_weights(path: StrPath) -> dict[str, np.ndarray]:
    with _opened(path) as file:
        arrays = {name: file.get_tensor(name).astype(np.float32) for name in file.keys()}  # noqa: SIM118
    if any(np.isnan(array).any() for array in arrays.values()):
        raise InputError(f"{path} is damaged: some of its weights are not numbers.")
    return arrays


def load_notes(path: StrPath) -> dict[str, Any]:
    with _opened(path) as file:
        return json.loads(file.metadata()["notes"])


@contextmanager
def _opened(path: StrPath) -> Iterator[Any]:
    try:
        with safe_open(path, "numpy") as file:
            yield file
    except FileNotFoundError:
        raise InputError(f"Cannot read {path}: No such file or directory.") from None
    except OSError, SafetensorError, KeyError, TypeError, ValueError:
        raise InputError(f"{path} is not a multiworld-qa model file.") from None


def relu(values: Array) -> Array:
    return values.clip(0, None)
