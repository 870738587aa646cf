"""Readings of a question, executed over the worlds of a scene, scored and summed into an answer."""
