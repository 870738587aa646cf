"""Diagrams to food webs: from their pixels, from AI2D's annotations, or from a list of who eats whom."""

from pathlib import Path

WEIGHTS = Path(__file__).with_name("weights")
