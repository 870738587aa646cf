"""Trains the parser and the execution scorer together, from answers alone.

Each round parses with the weights so far, runs the parses through Prolog, and then follows the gradient.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from qa.answering import scorer
from qa.answering.batch import naming_symbols
from qa.answering.features import scene_table
from qa.answering.model import Model, numbered
from qa.answering.readings import Node
from qa.parallel import in_parallel
from qa.training.grounding import Grounded, Lesson, Search, ground
from qa.training.objective import Problem, loss, problem
from worlds.scene import Scene

Groundings = list[tuple[Scene, list[Grounded]]]
SCENES_PER_STEP = 4
FEWEST_USES = 3  # of a feature or symbol that gets a weight
TABLES = {
    "word": "word",
    "value": "value",
    "name": "name",
    "name.bias": "name",
    "naming.bias": "naming",
    "plain": "plain",
    "plain.bias": "plain",
}


@dataclass(frozen=True)
class Schedule:
    epochs: int
    scorers: int = 1  # none for the paper's model
    rate: float = 4e-3
    parser_rate: float = 0.15
    decay: float = 0.1
    table_rate: float = 0.15
    damping: float = 0.3  # keeps the rows of rare symbols from moving far
    table_decay: float = 0.02
    generated_weight: float = 0.3  # of a generated question about a perceived scene, against one that a person asked


def grounded(lessons: Sequence[Lesson], model: Model, search: Search) -> Groundings:
    results = in_parallel(
        partial(ground, model=model, search=search), lessons, "Parsing and executing", seconds_each=0.05, delay=0.5
    )
    return [(lesson.scene, found) for lesson, found in zip(lessons, results, strict=True) if found]


def _relations(node: Node) -> Iterator[str]:
    for relation, anchor in node.anchors:
        yield from (relation, *_relations(anchor))


def _symbols(groundings: Groundings, start: Model) -> tuple[dict[str, dict[str, int]], dict[str, int]]:
    """The scorer's index and the parser's features: those of the starting model, then the new ones."""
    uses: dict[str, Counter[str]] = {table: Counter() for table in (*TABLES.values(), "relation", "parser")}
    for scene, found in groundings:
        table = scene_table(scene)
        uses["value"].update(table.values)
        uses["name"].update(table.names)
        uses["naming"].update(naming_symbols(table))
        for each in found:
            parses = [*(reading.parse for reading in each.readings), *each.rivals]
            uses["parser"].update(dict.fromkeys((feature for parse in parses for feature in parse.features), 1))
            uses["word"].update(each.clues * (not each.example.generated))
            for reading in each.readings:
                uses["relation"].update(_relations(reading.node) if reading.node else ())
                uses["plain"].update(
                    str(v) for v in reading.values or () if isinstance(v, int) or v in ("neither", "equal")
                )
        uses["word"].update(
            dict.fromkeys((c for each in found for c in each.clues if " " not in c and "=" not in c), 1)
        )

    def kept(table: str, known: Iterable[str]) -> list[str]:
        return list(dict.fromkeys([*known, *(symbol for symbol, count in uses[table].items() if count >= FEWEST_USES)]))

    index = {table: numbered(kept(table, start.index.get(table, ()))) for table in uses if table != "parser"}
    return index, {feature: row for row, feature in enumerate(kept("parser", start.parser))}


def _spread(name: str, shape: tuple[int, ...]) -> float:
    """Of the random numbers that a weight starts from. Preferences among answers start at none."""
    if name.endswith("bias") or name in ("name", "plain"):
        return 0
    inputs = shape[-2] if len(shape) > 1 else shape[0]
    return 0.05 if name in TABLES else 0.7 / inputs**0.5


def _initial(index: dict[str, dict[str, int]], start: dict[str, np.ndarray]) -> dict[str, Tensor]:
    weights = {}
    for name, shape in scorer.shapes(index).items():
        weights[name] = _spread(name, shape) * torch.randn(shape, dtype=torch.float64)
        if name in start:
            weights[name][tuple(map(slice, start[name].shape))] = torch.from_numpy(start[name])
    return {name: weight.requires_grad_() for name, weight in weights.items()}


def _descend(parser: Tensor, weights: dict[str, Tensor] | None, problems: list[Problem], schedule: Schedule) -> None:
    steps = [step for _ in range(schedule.epochs) for step in torch.randperm(len(problems)).split(SCENES_PER_STEP)]
    optimisers: list[torch.optim.Optimizer] = [
        torch.optim.Adagrad([parser], schedule.parser_rate, weight_decay=1e-3, initial_accumulator_value=0.1)
    ]
    if weights:
        tables, layers = ([w for name, w in weights.items() if (name in TABLES) == listed] for listed in (True, False))
        optimisers += [
            torch.optim.AdamW(layers, schedule.rate, weight_decay=schedule.decay, fused=True),
            torch.optim.Adagrad(tables, schedule.table_rate, 0, schedule.table_decay, schedule.damping),
        ]
    for number, step in enumerate(tqdm(steps, "Learning", delay=0.5)):
        for index in step:
            loss(parser, weights, problems[index]).backward()
        if weights:
            torch.nn.utils.clip_grad_norm_(weights.values(), 30.0)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = optimiser.defaults["lr"] * min((number + 1) / 20, 1 - number / len(steps))
            optimiser.step()
            optimiser.zero_grad()


def fitted(groundings: Groundings, start: Model, schedule: Schedule) -> Model:
    """Each scorer trains with its own copy of the parser, and the copies are averaged."""
    torch.set_num_threads(1)  # the arrays are small
    index, features = _symbols(groundings, start)
    problems = []
    for scene, found in groundings:
        weight = schedule.generated_weight if scene.recall else 1.0
        problems.append(problem(scene_table(scene), found, index, features, weight))
    parsers, scorers = [], []
    for member in range(max(schedule.scorers, 1)):
        torch.manual_seed(member)
        parser = torch.tensor([[start.parser.get(feature, 0.0)] for feature in features], requires_grad=True)
        earlier = start.scorers[member] if member < len(start.scorers) else {}
        weights = _initial(index, earlier) if schedule.scorers else None
        _descend(parser, weights, problems, schedule)
        parsers.append(parser.detach().numpy()[:, 0])
        scorers += [{name: weight.detach().numpy() for name, weight in weights.items()}] if weights else []
    learned = {name: w for name, w in zip(features, np.mean(parsers, axis=0).tolist(), strict=True) if abs(w) > 0.01}
    return replace(start, parser=learned, scorers=scorers, index=index if scorers else {})
