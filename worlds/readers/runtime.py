"""Networks in ONNX Runtime."""

import os
import threading
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnxruntime
from safetensors import SafetensorError
from safetensors.numpy import load_file

from worlds.readers.hub import model_file


def thread_count() -> int:
    """What a worker process is allowed; 0 leaves it to the runtime."""
    return int(os.environ.get("OMP_NUM_THREADS") or 0)


def session(graph: Path, weights: Mapping[str, onnxruntime.OrtValue] | None = None) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = thread_count()
    options.log_severity_level = 3
    options.add_session_config_entry("session.force_spinning_stop", "1")  # leave the cores to what comes next
    if weights:
        options.add_external_initializers(list(weights), list(weights.values()))
    return onnxruntime.InferenceSession(graph.read_bytes(), options, ["CPUExecutionProvider"])


class PublishedNetwork:
    """A graph that ships, over weights that are downloaded on first use."""

    def __init__(self, graph: Path, repository: str, revision: str) -> None:
        self.graph, self.repository, self.revision = graph, repository, revision
        self._loading = threading.Lock()  # two threads must not each load a copy
        self._session: onnxruntime.InferenceSession | None = None

    def weights_file(self, *, again: bool = False) -> str:
        return model_file(self.repository, "model.safetensors", self.revision, again=again)

    def run(self, pixels: np.ndarray) -> list[np.ndarray]:
        with self._loading:
            self._session = self._session or self._loaded()
        return self._session.run(None, {"pixels": pixels})

    def _loaded(self) -> onnxruntime.InferenceSession:
        try:
            arrays = load_file(self.weights_file())
        except SafetensorError:  # the download has been damaged since
            arrays = load_file(self.weights_file(again=True))
        graph = self.graph.read_bytes()
        used = {name: array for name, array in arrays.items() if name.encode() in graph}
        self._weights = {name: onnxruntime.OrtValue.ortvalue_from_numpy(array) for name, array in used.items()}
        return session(self.graph, self._weights)  # which they must outlive
