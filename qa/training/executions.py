"""The log-likelihood of P³, as a function of the parser's weights and of the scores of choices.

Each *entry* is one answer under one reading in one execution. A case's likelihood is the weight of its right entries
over that of all its entries.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from qa.answering.candidates import swayed
from qa.logic.beam import Execution, Option


@dataclass(frozen=True)
class Row:
    """One answer under one reading."""

    features: Mapping[str, float]
    executions: Sequence[Execution]
    shares: np.ndarray  # of each execution, in which it is the answer
    right: np.ndarray  # the same, where that is also right
    hints: Mapping[str, float] = field(default_factory=dict)
    is_option: bool = False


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


def _matrix(rows: Sequence[Mapping], columns: Mapping) -> sparse.csr_array:
    kept = [[(columns[key], amount) for key, amount in row.items() if key in columns] for row in rows]
    indices, amounts = ([pair[part] for row in kept for pair in row] for part in (0, 1))
    parts = np.array(amounts, float), np.array(indices, int), np.cumsum([0, *map(len, kept)])
    return sparse.csr_array(parts, (len(rows), len(columns)))


class Likelihood:
    """`cases` must each have some right entry."""

    def __init__(self, cases: Sequence[Sequence[Row]], features: Sequence[str], choice_features: Sequence[str]) -> None:
        rows = [(number, row) for number, case in enumerate(cases) for row in case]
        executions: dict[tuple[Option, ...], int] = {}
        entries = []
        for number, (case, row) in enumerate(rows):
            for at in np.flatnonzero(row.shares).tolist():
                execution = executions.setdefault(row.executions[at].options, len(executions))
                entries.append((case, number, execution, row.shares[at], row.right[at]))
        self.options = tuple(dict.fromkeys(option for made in executions for option in made))
        self._cases = len(cases)
        self._case, self._row, self._execution = torch.tensor([entry[:3] for entry in entries]).T
        self._shares, self._right = torch.tensor([entry[3:] for entry in entries], dtype=torch.float64).log().T
        self._features = _matrix([row.features for _, row in rows], _numbered(features))
        self._hints = _matrix([row.hints for _, row in rows], _numbered(features))
        self._is_option = torch.tensor([row.is_option for _, row in rows])
        self._made = _matrix([dict.fromkeys(made, 1) for made in executions], _numbered(self.options))
        self._choice_features = _matrix([option.features for option in self.options], _numbered(choice_features))
        self._priors = torch.tensor([option.log_prior for option in self.options], dtype=torch.float64)

    def __call__(self, weights: Tensor, choice_weights: Tensor, scorer: nn.Module | None = None) -> Tensor:
        options = self._priors + _Product.apply(self._choice_features, choice_weights)
        if scorer and self.options:
            options = options + scorer(self.options).double()
        rows = _Product.apply(self._features, weights) + swayed(
            _Product.apply(self._hints, weights), self._is_option, torch
        )
        scores = rows[self._row] + _Product.apply(self._made, options)[self._execution]
        return (self._log_sums(scores + self._right) - self._log_sums(scores + self._shares)).sum()

    def _log_sums(self, scores: Tensor) -> Tensor:
        zeros = scores.new_zeros(self._cases)
        tops = zeros.scatter_reduce(0, self._case, scores.detach(), "amax", include_self=False)
        return tops + zeros.index_add(0, self._case, (scores - tops[self._case]).exp()).log()


def _numbered(keys: Sequence) -> dict:
    return {key: number for number, key in enumerate(keys)}
