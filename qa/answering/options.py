"""In which worlds each option of a multiple-choice question is right."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from qa.language.readings import ANYONE, Offer

SLIP = 0.004  # the weight that every option gets, since questions and diagrams have errors


def held(
    offers: Sequence[Offer], solutions: Mapping[Any, np.ndarray], count: int
) -> Iterator[tuple[Offer, tuple[Any, ...], np.ndarray]]:
    """Each option, its values, and the worlds in which it is right and no option that says more is."""

    def meant(part: tuple[Any, ...]) -> list[Any]:
        if isinstance(part[0], tuple) and part[0][1] == ANYONE:
            going = [value for value in solutions if value[0] == part[0][0]]
            return going * (2 * len(going) > len({name for _, name in solutions}))  # "they" are most of them
        return [value for value in part if value in solutions]

    def anywhere(masks: list[np.ndarray]) -> np.ndarray:
        return np.any([np.zeros(count, bool), *masks], axis=0)

    right = [
        np.all([np.full(count, bool(o.parts)), *(anywhere([solutions[v] for v in meant(p)]) for p in o.parts)], axis=0)
        for o in offers
    ]
    for offer, holds in zip(offers, right, strict=True):
        fuller = [other for o, other in zip(offers, right, strict=True) if set(o.parts) > set(offer.parts)]
        values = tuple(value for part in offer.parts for value in (meant(part) or part)[:1])
        if offer.kind in ("none", "nothing"):
            holds = ~anywhere(right if offer.kind == "none" else list(solutions.values()))
        yield offer, values, holds & ~anywhere(fuller)
