"""Real school diagrams, from their pixels."""

import re
from collections.abc import Mapping

from qa.api import ask, query
from qa.evaluation.statistics import wilson
from qa.evaluation.tables import table
from worlds.foodweb import FoodWeb
from worlds.readers.sources import perceive
from worlds.training.diagrams import ai2d, real

SURE, WORLDS = 0.9, 4096


def _link_chances(web: FoodWeb, worlds: int = WORLDS) -> dict[tuple[str, str], float]:
    """As Prolog has them. A name must be read exactly, but for its spaces and hyphens."""
    return {
        (re.sub("[ -]", "", found.bindings["A"]), re.sub("[ -]", "", found.bindings["B"])): found.probability
        for found in query(web, "eats(A, B)", worlds=worlds)
    }


def _row(webs: Mapping[str, FoodWeb], truths: Mapping[str, FoodWeb], worlds: int = WORLDS) -> list[str]:
    drawn = {(name, pair) for name, truth in truths.items() for pair in _link_chances(truth)}
    found = {(name, pair): p for name, web in webs.items() for pair, p in _link_chances(web, worlds).items()}
    believed, sure = {link for link, p in found.items() if p > 0.5}, {link for link, p in found.items() if p >= SURE}
    answers = [
        ask(webs[each.diagram], each.text, options=each.options, worlds=worlds).value == each.options[each.answer]
        for each in ai2d.questions("scienceqa")
        if each.diagram in webs
    ]
    return [
        f"{2 * len(believed & drawn) / (len(believed) + len(drawn)):.3f}",
        f"{len(sure - drawn)} of {len(sure)}",
        f"{sum(answers)} of {len(answers)} ({wilson(answers)}%)",
    ]


def diagram_table(half: str) -> str:
    diagrams = real.diagrams(half)
    truths = {each.picture.name: each.web for each in diagrams}
    webs = {each.picture.name: perceive(each.picture, domain="foodwebs") for each in diagrams}
    rows = [
        ["best single world", *_row(webs, truths, worlds=1)],
        ["independent worlds", *_row({name: web.replace(detected=False) for name, web in webs.items()}, truths)],
        ["P³", *_row(webs, truths)],
        ["the true links", *_row(truths, truths)],
    ]
    size = f"{len(diagrams)} diagrams, {sum(len(truth.links) for truth in truths.values())} links"
    return table([size, "F1 on links", f"wrong at {SURE} or more", "ScienceQA's questions"], rows)
