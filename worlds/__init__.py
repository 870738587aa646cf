"""Pixels to a scene to sampled worlds. Knows nothing of language or Prolog."""
