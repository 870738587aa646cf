"""Intervals, a paired test and calibration."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import binomtest

RESAMPLES = 2000
BINS = 10


def _resampled_means(scores: Sequence[float] | np.ndarray, groups: Sequence[str] | np.ndarray) -> np.ndarray:
    """Bootstrap means. Whole images are drawn, since questions about one image stand or fall together."""
    numbers = np.unique(groups, return_inverse=True)[1]
    totals, sizes = np.bincount(numbers, scores), np.bincount(numbers)
    drawn = np.random.default_rng(0).integers(len(sizes), size=(RESAMPLES, len(sizes)))
    return totals[drawn].sum(1) / sizes[drawn].sum(1)


def with_interval(scores: Sequence[float] | np.ndarray, groups: Sequence[str] | np.ndarray) -> str:
    """The mean in percent, and half the width of its 95% interval."""
    if not len(scores):
        return "-"
    low, high = np.percentile(_resampled_means(scores, groups), (2.5, 97.5))
    return f"{100 * np.mean(scores):.1f} ± {50 * (high - low):.1f}"


def paired_p_value(first: Sequence[float], second: Sequence[float], groups: Sequence[str]) -> float:
    """Two-sided permutation test, which swaps the two systems on whole images."""
    gains = np.bincount(np.unique(groups, return_inverse=True)[1], np.subtract(first, second, dtype=float))
    signs = np.random.default_rng(0).choice((-1, 1), size=(10 * RESAMPLES, len(gains)))
    return (1 + int(np.sum(abs(signs @ gains) >= abs(gains.sum()) - 1e-9))) / (1 + len(signs))


def reliability(confidences: Sequence[float], hits: Sequence[float]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Mean confidence, accuracy and size of each equal-width bin that is not empty."""
    bins = np.minimum(np.multiply(confidences, BINS).astype(int), BINS - 1)
    sizes = np.bincount(bins)
    used = sizes > 0
    return np.bincount(bins, confidences)[used] / sizes[used], np.bincount(bins, hits)[used] / sizes[used], sizes[used]


def calibration_error(confidences: Sequence[float], hits: Sequence[float]) -> float:
    confidence, accuracy, sizes = reliability(confidences, hits)
    return float(np.average(abs(confidence - accuracy), weights=sizes))


def wilson(scores: Sequence[float]) -> str:
    """Wilson's 95% interval in percent, for a few questions."""
    low, high = binomtest(round(sum(scores)), len(scores)).proportion_ci(method="wilson")
    return f"{100 * low:.0f} to {100 * high:.0f}"
