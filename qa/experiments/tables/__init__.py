"""Measurements on DAQUAR, NYU-Depth and generated questions."""
