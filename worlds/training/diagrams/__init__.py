"""Trains the diagram reader on diagrams that are rendered from real layouts."""
