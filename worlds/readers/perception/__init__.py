"""A photo to a scene: segments with posteriors and boxes."""

from pathlib import Path

WEIGHTS = Path(__file__).with_name("weights")


def with_better_recall(first: dict[str, float], second: dict[str, float]) -> dict[str, float]:
    """Of two ways to find things, used together."""
    return first | {name: max(share, first.get(name, 0)) for name, share in second.items()}
