"""Writes what is believed of each variable back into a scene or web."""

from dataclasses import replace
from typing import Any, cast

import numpy as np

from worlds.foodweb import FoodWeb, Link
from worlds.records import Situation
from worlds.sampling import Variable, Worlds, arrow_name
from worlds.scene import Scene


def with_variables(situation: Scene | FoodWeb, variables: list[Variable]) -> Situation:
    posteriors: dict[tuple[str, Any], dict[Any, float]] = {
        (v.attribute, v.subject): {
            o: min(p, 1) for o, p in zip(v.outcomes, v.probabilities.tolist(), strict=True) if o and p
        }
        for v in variables
    }
    if isinstance(situation, FoodWeb):
        arrows = [
            [Link(eater=eater, eaten=eaten, probability=p) for (_, eater, eaten), p in posteriors[key].items()]
            if (key := ("chosen", arrow_name(number))) in posteriors
            else arrow
            for number, arrow in enumerate(situation.arrows)
        ]
        return situation.replace(arrows=arrows)
    fields = {"class": "classes", "color": "colors", "copies": "copies"}
    segments = [
        segment.model_copy(update={name: posteriors.get((key, segment.id), {}) for key, name in fields.items()})
        for segment in situation.segments
    ]
    return situation.replace(segments=segments, room=posteriors["room", ""])


def scene_of(worlds: Worlds) -> Scene:
    """Their scene, with each posterior as it is among them."""
    marginals = [
        replace(variable, probabilities=np.bincount(row, worlds.weights, len(variable.outcomes)))
        for variable, row in zip(worlds.variables, worlds.choices, strict=True)
    ]
    return cast(Scene, with_variables(cast(Scene, worlds.situation), marginals))
