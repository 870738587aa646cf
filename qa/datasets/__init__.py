"""Fills the data folder from the official sources."""
