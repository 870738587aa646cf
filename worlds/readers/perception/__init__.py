"""A photo to a scene: segments with posteriors and boxes."""

from pathlib import Path

WEIGHTS = Path(__file__).with_name("weights")
