"""Pixels to a scene to sampled worlds. Knows nothing of language or Prolog."""

import os

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # ONNX Runtime reports to its maker unless told before it loads
