"""The log-likelihood of the answers to one scene's questions, as a function of all the weights."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from qa.answering import scorer
from qa.answering.batch import Batch, Index, laid_out
from qa.answering.features import SceneTable
from qa.answering.inference import subsets
from qa.training.grounding import Grounded

LONGEST_ANSWER = 8
STRAY = 1e-4  # the chance of an answer that no reading explains, which keeps such answers from pulling hard
PART_CREDIT = 0.1  # for one item of an answer that has several, which still shows where to look
WORD_DROPOUT = 0.2


@dataclass(frozen=True)
class Problem:
    """Readings come in three runs: picks, plain ones, and rivals that were not run."""

    batch: Batch
    features: Tensor  # the parser's, of all readings end to end
    offsets: Tensor
    owner: Tensor  # question × reading, true where it belongs
    presence: Tensor
    relaxation: Tensor
    right_single: Tensor  # pick × name
    right_lists: list[tuple[Tensor, Tensor]]  # for each length: picks, and the names that each should list
    right_plain: Tensor  # plain reading × value
    importance: Tensor


def _tensors(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return torch.from_numpy(value)
    if isinstance(value, list | tuple):
        return type(value)(map(_tensors, value))
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{f.name: _tensors(getattr(value, f.name)) for f in fields(value)})
    return value


def problem(
    table: SceneTable, grounded: Sequence[Grounded], index: Index, features: Mapping[str, int], generated_weight: float
) -> Problem:
    batch = laid_out(table, [(each.clues, each.readings) for each in grounded], index)
    readings = [(number, reading) for number, each in enumerate(grounded) for reading in each.readings]
    picks, plain = ([pair for pair in readings if bool(pair[1].node) == picked] for picked in (True, False))
    parses = [(number, reading.parse) for number, reading in picks + plain]
    parses += [(number, rival) for number, each in enumerate(grounded) for rival in each.rivals]
    rows = [[features[name] for name in parse.features if name in features] for _, parse in parses]

    columns = {name: column for column, name in enumerate(table.names)}
    right_single, lists = np.zeros(batch.picks.allowed.shape), defaultdict(list)
    for row, (number, _) in enumerate(picks):
        example = grounded[number].example
        names = sorted(columns[item] for item in example.answer if item in columns)
        right_single[row, names] = (
            1 if example.any_of or len(example.answer) == 1 else PART_CREDIT * (not example.generated)
        )
        if not example.any_of and len(names) == len(example.answer) <= LONGEST_ANSWER:
            lists[len(names)].append((row, names))
    right_plain = np.zeros(batch.plain.weight.shape)
    for row, (number, reading) in enumerate(plain):
        right_plain[row, : len(reading.values or ())] = [
            grounded[number].example.accepts(v) for v in reading.values or ()
        ]
    return _tensors(
        Problem(
            batch,
            torch.tensor([feature for row in rows for feature in row], dtype=torch.int32),
            torch.tensor(np.cumsum([0, *map(len, rows[:-1])]), dtype=torch.int32),
            torch.arange(len(grounded))[:, None] == torch.tensor([number for number, _ in parses]),
            torch.tensor([reading.presence for _, reading in picks + plain], dtype=torch.float64),
            torch.tensor([reading.relaxation for _, reading in picks + plain]),
            torch.from_numpy(right_single),
            [
                (torch.tensor([row for row, _ in same]), torch.tensor([names for _, names in same]))
                for same in lists.values()
            ],
            torch.from_numpy(right_plain),
            torch.tensor([generated_weight if each.example.generated else 1.0 for each in grounded]),
        )
    )


def _chances(weights: Mapping[str, Tensor], task: Problem) -> Tensor:
    """Each reading's probability of giving the right answer."""
    bags = task.batch.bags * (torch.rand(task.batch.bags.shape) > WORD_DROPOUT) / (1 - WORD_DROPOUT)
    batch = replace(task.batch, bags=bags)
    questions = scorer.question_vectors(weights, batch, torch)
    chances = [(scorer.score_plain(weights, batch, questions, torch) * task.right_plain).sum(1)]
    if len(task.right_single):
        scores = scorer.score_picks(weights, batch, questions, torch)
        picked = (1 - scores.listing) * (scores.single * task.right_single).sum(1)
        for rows, names in task.right_lists:
            listed = scorer.set_probabilities(scores, rows, names, torch.from_numpy(subsets(names.shape[1])), torch)
            picked = picked.index_add(0, rows, scores.listing[rows] * listed)
        chances.insert(0, picked)
    return torch.cat(chances)


def loss(parser: Tensor, weights: Mapping[str, Tensor] | None, task: Problem) -> Tensor:
    """With no scorer's weights, the paper's equation 2. The words alone say what type of answer is wanted."""
    scores = functional.embedding_bag(task.features, parser, task.offsets, mode="sum")[:, 0].double()
    run, owner = len(task.presence), task.owner
    right_type = scores.masked_fill(~owner, -torch.inf).softmax(1)[:, :run].sum(1)
    if weights is None:
        chances, scores = (task.batch.plain.weight * task.right_plain).sum(1), scores[:run]
    else:
        chances = _chances(weights, task)
        scores = scores[:run] + scorer.reading_scores(weights, task.presence, task.relaxation, torch)
    likelihood = scores.masked_fill(~owner[:, :run], -torch.inf).softmax(1) @ chances
    return -(task.importance * (torch.log(likelihood + STRAY) + torch.log(right_type + scorer.TINY))).sum()
