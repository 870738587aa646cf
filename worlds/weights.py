"""Trained weights on disk: arrays and JSON notes in a safetensors file, which runs no code on loading."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from zlib import crc32

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from worlds.errors import InputError
from worlds.storage import StrPath, replacing

CHECKSUM = "crc32"  # a note, which older files lack

Array = Any  # a NumPy array when answering, a PyTorch tensor when training
Weights = Mapping[str, Array]


def save_weights(path: StrPath, arrays: Mapping[str, np.ndarray], notes: dict[str, Any]) -> None:
    contiguous = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    with replacing(path) as scratch:
        scratch.write_bytes(save(contiguous, {"notes": json.dumps(notes | {CHECKSUM: _checksum(contiguous)})}))


def load_weights(path: StrPath) -> dict[str, np.ndarray]:
    with _opened(path) as file:
        stored = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        written = json.loads((file.metadata() or {}).get("notes", "{}")).get(CHECKSUM)
    if written is not None and written != _checksum(stored):
        raise InputError(f"{path} is damaged: its weights are not those that were saved.")
    arrays = {name: array.astype(np.float32) for name, array in stored.items()}
    if not all(np.isfinite(array).all() for array in arrays.values()):
        raise InputError(f"{path} is damaged: some of its weights are not numbers.")
    return arrays


def load_notes(path: StrPath) -> dict[str, Any]:
    with _opened(path) as file:
        return {key: note for key, note in json.loads(file.metadata()["notes"]).items() if key != CHECKSUM}


def _checksum(arrays: Mapping[str, np.ndarray]) -> int:
    return crc32(b"".join(arrays[name].tobytes() for name in sorted(arrays)))


@contextmanager
def _opened(path: StrPath) -> Iterator[Any]:
    try:
        with safe_open(path, "numpy") as file:
            yield file
    except FileNotFoundError:
        raise InputError(f"Cannot read {path}: No such file or directory.") from None
    except OSError, SafetensorError, AttributeError, KeyError, TypeError, ValueError:
        raise InputError(f"{path} is not a multiworld-qa model file.") from None


def relu(values: Array) -> Array:
    return values.clip(0, None)
