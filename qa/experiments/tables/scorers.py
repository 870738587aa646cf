"""Log-linear against neural scores of choices, on recovering real food webs from simulated noisy detections."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch
from scipy.special import softmax
from torch import nn

from qa.answering.model import Model, open_model
from qa.domains import FOODWEBS
from qa.evaluation.tables import table
from qa.experiments.generation.webs import generate
from qa.experiments.recipes.foodwebs import labelled, true_webs
from qa.experiments.tables.foodwebs import believed, f1
from qa.parallel import in_parallel
from qa.training.executions import OverFeatures
from qa.training.programs import Case, Plan, train
from worlds.foodweb import FoodWeb, Link

NOISE, EDGE = 1.3, 2.0  # the spread of a detection's log odds, and the true meaning's lead
FALSE_ARROWS = 0.25
QUESTIONS, TEST_DRAWS = 8, 3
PLAN = Plan(rounds=5, parses=2, width=8, margin=8, decay=100, choice_decay=10, new_words=False)


def noisy(web: FoodWeb, seed: int) -> FoodWeb:
    """Each arrow may be taken the wrong way round, to a wrong organism, or for nothing; and some are made up."""
    random = np.random.default_rng(seed)
    made_up = [
        tuple(random.choice(web.names, 2, replace=False).tolist()) for _ in range(round(FALSE_ARROWS * len(web.arrows)))
    ]
    arrows = []
    for number, (eater, eaten) in enumerate([*web.links, *made_up]):
        other = random.choice([name for name in web.names if name not in (eater, eaten)]).item()
        pairs = [(eater, eaten), (eaten, eater), [(other, eaten), (eater, other)][random.integers(2)]]
        lead = EDGE * np.eye(4)[0 if number < len(web.arrows) else 3]
        chances = (0.999 * softmax(lead + NOISE * random.standard_normal(4))).tolist()
        links = [Link(eater=a, eaten=b, probability=p) for (a, b), p in zip(pairs, chances, strict=False)]
        arrows.append(sorted(links, key=lambda link: -link.probability))
    return web.replace(arrows=sorted(arrows, key=lambda arrow: -arrow[0].probability), detected=True)


def _webs(split: str) -> list[FoodWeb]:
    return [web for web in true_webs(split) if len(web.names) >= 4 and len(web.arrows) <= 25]


def _recovered(model: Model, split: str, independent: bool = False) -> str:
    pairs = [
        (
            believed(noisy(web, seed).replace(detected=not independent), 16 + 1000 * independent, model=model),
            believed(web),
        )
        for seed, web in enumerate(_webs(split) * TEST_DRAWS, start=1000)
    ]
    return f"{f1(pairs):.3f}"


def _trained(job: tuple[str, bool, str]) -> str:
    scorer, with_labels, split = job
    cases: list[Case] = []
    for seed, truth in enumerate(_webs("train")):
        web = noisy(truth, seed)
        asked = generate(truth, 0 if with_labels else QUESTIONS, seed, multiple_choice=0)
        cases += [labelled(web, set(truth.links))] if with_labels else [Case(web, g.question, g.answer) for g in asked]
    shipped = open_model(None, FOODWEBS)
    assert isinstance(shipped.choices, dict)
    torch.manual_seed(0)
    network = nn.Sequential(nn.Linear(len(shipped.choices), 16), nn.Tanh(), nn.Linear(16, 1))
    module = OverFeatures(list(shipped.choices), network) if scorer == "neural" else None
    return _recovered(train(FOODWEBS, cases, scorer=module, start=replace(shipped, choices={}), plan=PLAN), split)


def scorer_sections(split: str = "test") -> Iterator[tuple[str, str]]:
    jobs = [(scorer, with_labels, split) for scorer in ("log-linear", "neural") for with_labels in (False, True)]
    scores = list(in_parallel(_trained, jobs, "Training scorers", seconds_each=30))
    alone = _recovered(Model(domain=FOODWEBS.name), split, independent=True)
    rows = [["independent worlds, untrained", alone, alone], ["log-linear", *scores[:2]], ["neural", *scores[2:]]]
    yield (
        "Scorers of choices, on simulated detections",
        table(["F1 on arrows", "from answers", "from labelled webs"], rows),
    )
