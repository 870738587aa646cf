"""Rebuilds the perception weights from NYU-Depth V2."""
