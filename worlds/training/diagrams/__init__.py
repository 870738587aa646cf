"""Trains the diagram reader on posters that are drawn from real layouts."""
