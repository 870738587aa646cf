"""Writes what is believed of each variable back into a scene or web."""

from typing import Any

from worlds.foodweb import FoodWeb, Link
from worlds.records import Situation
from worlds.sampling import Variable, arrow_name
from worlds.scene import Scene, Segment


def with_variables(situation: Scene | FoodWeb, variables: list[Variable]) -> Situation:
    posteriors: dict[tuple, dict[Any, float]] = {}
    for variable in variables:
        chances = zip(variable.outcomes, variable.probabilities.tolist(), strict=True)
        posteriors.setdefault(variable.stem, {}).update({outcome: min(p, 1) for outcome, p in chances if outcome and p})

    def links(number: int, arrow: tuple[Link, ...]) -> list[Link]:
        if (believed := posteriors.get(("chosen", arrow_name(number)))) is None:
            return list(arrow)
        by_meaning = {("eats", link.eater, link.eaten): link for link in arrow}
        return [by_meaning[meaning].model_copy(update={"probability": p}) for meaning, p in believed.items()]

    def segment(old: Segment) -> Segment:
        attributes = {name: posteriors["attribute", old.id, name] for name in old.all_attributes}
        new = old.believed(posteriors["class", old.id], attributes)
        return new.model_copy(update={"copies": posteriors.get(("copies", old.id), {})})

    if isinstance(situation, FoodWeb):
        return situation.replace(arrows=[links(*numbered) for numbered in enumerate(situation.arrows)])
    relations = [
        r.model_copy(update={"probability": posteriors["relation", r.name, r.source].get(r.target, 0.0)})
        for r in situation.relations
    ]
    segments = list(map(segment, situation.segments))
    return situation.replace(segments=segments, relations=relations, room=posteriors["room",])
