"""The log-likelihood of answers, as answering sums it, for any weights and scores of choices."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from qa.answering.options import SLIP
from qa.logic.beam import Option
from qa.training.derivations import Case, Derivation

NOISE = 1e-3  # the chance of an answer that no reading explains, which keeps such answers from pulling hard


class OverFeatures(nn.Module):
    """Makes a scorer of choices from a network that maps a vector of these features to one number."""

    def __init__(self, names: Sequence[str], network: nn.Module) -> None:
        super().__init__()
        self.names, self.network = list(names), network
        self._last: tuple[Sequence[Option], Tensor] = (), torch.empty(0)

    def forward(self, options: Sequence[Option]) -> Tensor:
        if options is not self._last[0]:  # training passes the same options at every step
            self._last = options, torch.tensor([[o.features.get(name, 0.0) for name in self.names] for o in options])
        return self.network(self._last[1].to(next(self.parameters()).dtype)).reshape(-1)


class _Product(torch.autograd.Function):
    """A constant sparse matrix times a vector."""

    @staticmethod
    def forward(context, matrix: sparse.csr_array, vector: Tensor) -> Tensor:  # type: ignore[no-untyped-def]
        context.matrix = matrix
        return torch.from_numpy(matrix @ vector.detach().numpy())

    @staticmethod
    def backward(context, gradient: Tensor) -> tuple[None, Tensor]:  # type: ignore[no-untyped-def]
        return None, torch.from_numpy(context.matrix.T @ gradient.numpy())


def _matrix(rows: Iterable[Mapping], columns: Mapping) -> sparse.csr_array:
    indices, amounts, ends = [], [], [0]
    for row in rows:
        kept = [key for key in row if key in columns]
        indices += [columns[key] for key in kept]
        amounts += [row[key] for key in kept]
        ends.append(len(indices))
    return sparse.csr_array((np.array(amounts, float), np.array(indices, int), ends), (len(ends) - 1, len(columns)))


def _numbered(keys: Iterable) -> dict:
    return {key: number for number, key in enumerate(keys)}


def _joined(arrays: Iterable[np.ndarray]) -> Tensor:
    return torch.from_numpy(np.concatenate(list(arrays)))


def _owners(sizes: Iterable[int]) -> Tensor:
    return torch.repeat_interleave(torch.tensor(list(sizes)))


def _sums(values: Tensor, owners: Tensor, count: int) -> Tensor:
    return values.new_zeros(count).index_add(0, owners, values)


def _softmax(scores: Tensor, owners: Tensor, count: int) -> Tensor:
    """Within each owner."""
    tops = scores.new_zeros(count).scatter_reduce(0, owners, scores.detach(), "amax", include_self=False)
    return (odds := (scores - tops[owners]).exp()) / _sums(odds, owners, count)[owners]


class _Salience:
    """The score of every candidate. Its three factors are far smaller than their product."""

    def __init__(self, derivations: Sequence[Derivation], columns: Mapping[str, int]) -> None:
        hinted = [each.hints for each in derivations if each.hints]
        features = [hints.features() for hints in hinted]
        worth = _matrix((dict.fromkeys(names, 1) for each in features for names in each.values()), columns)
        topics = [_matrix(hints.of_topics, _numbered(each)) for hints, each in zip(hinted, features, strict=True)]
        shares = [sparse.csr_array(each.hints.topics if each.hints else (len(each.holds), 0)) for each in derivations]
        self._factors = [worth, *(sparse.block_diag(blocks, "csr") for blocks in (topics, shares))] if hinted else []
        self._count = sum(len(each.holds) for each in derivations)

    def __call__(self, weights: Tensor) -> Tensor:
        for factor in self._factors:
            weights = _Product.apply(factor, weights)
        return weights if self._factors else weights.new_zeros(self._count)


class Likelihood:
    """An entry is a candidate in a group of worlds, which is in a derivation, which is of a case."""

    def __init__(
        self, cases: Mapping[Case, Sequence[Derivation]], features: Sequence[str], choice_features: Sequence[str]
    ) -> None:
        derivations, columns = [each for found in cases.values() for each in found], _numbered(features)
        self._weight = torch.tensor([case.weight for case in cases])
        self._offered = torch.tensor([len(case.options or ()) for case in cases])
        self._case = _owners(map(len, cases.values()))
        self._features = _matrix((each.features for each in derivations), columns)

        executions: dict[tuple[Option, ...], int] = {}
        made = (each.executions[at].options for each in derivations for at in each.execution.tolist())
        self._execution = torch.tensor([executions.setdefault(options, len(executions)) for options in made])
        self._derivation = _owners(len(each.shares) for each in derivations)
        self._shares = _joined(each.shares for each in derivations).log()
        self.options = tuple(dict.fromkeys(option for options in executions for option in options))
        self._made = _matrix((dict.fromkeys(options, 1) for options in executions), _numbered(self.options))
        self._choice_features = _matrix((option.features for option in self.options), _numbered(choice_features))
        self._priors = torch.tensor([option.log_prior for option in self.options], dtype=torch.float64)

        starts = np.cumsum([(0, 0), *(each.holds.shape for each in derivations)], axis=0)
        self._candidate, self._group = _joined(
            np.argwhere(d.holds) + at for d, at in zip(derivations, starts, strict=False)
        ).T
        self._right = _joined(each.right[each.holds] for each in derivations)
        self._salience = _Salience(derivations, columns)

    def __call__(self, weights: Tensor, choice_weights: Tensor, scorer: nn.Module | None = None) -> Tensor:
        options = self._priors + _Product.apply(self._choice_features, choice_weights)
        if scorer and self.options:
            options = options + scorer(self.options).double()
        count = len(self._weight)
        readings = _softmax(_Product.apply(self._features, weights), self._case, count)
        scores = _Product.apply(self._made, options)[self._execution] + self._shares
        groups = readings[self._derivation] * _softmax(scores, self._derivation, len(readings))
        entries = groups[self._group] * _softmax(self._salience(weights)[self._candidate], self._group, len(groups))
        right, answered = (
            _sums(p, self._case[self._derivation[self._group]], count) for p in (entries * self._right, entries)
        )
        chances = torch.where(
            self._offered > 0, (right + SLIP) / (answered + SLIP * self._offered.clamp(1)), right + NOISE
        )
        return (self._weight * chances.log()).sum()
