"""Networks in ONNX Runtime."""

import os
from collections.abc import Mapping
from pathlib import Path

import onnxruntime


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
