"""Makes the best answer's probability the chance that it is right, given how often perception and parsing err."""

import numpy as np
from scipy.special import expit, logit


def evidence(top: float, support: float, declined: bool) -> list[float]:
    """What the calibration looks at: the model's probability, the weight of the worlds that give it, and the status."""
    sure, supported = logit(np.clip([top, support], 1e-3, 1 - 1e-3)).tolist()
    return [1.0, sure, np.arcsinh(sure), supported, float(declined), declined * np.arcsinh(sure)]


def calibrated(distribution: dict[str, float], weights: list[float], clues: list[float]) -> dict[str, float]:
    """The order stays. What the best answer loses goes to none of the answers, unless it was yes or no."""
    (best, top), *others = distribution.items()
    chance = float(expit(np.dot(weights, clues)))
    if best in ("yes", "no"):
        return {best: max(chance, 0.5), "no" if best == "yes" else "yes": min(1 - chance, 0.5)}
    scale = min(chance / top, (1 - chance) / max(1 - top, 1e-9))
    return {best: chance} | {answer: probability * scale for answer, probability in others}
