"""Trains the scores of whose a picture is, and of what an arrowhead means."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from worlds.readers.diagrams.scoring import matched, scores
from worlds.training.diagrams.samples import Choice

HIDDEN, STEPS = 48, 1500


def _surprise(chances: Tensor, right: Tensor) -> Tensor:
    """At the right rivals, or at none where none is right."""
    return -torch.where(right.any(-1), (chances * right).sum(-1), 1 - chances.sum(-1)).clip(1e-7).log()


def _owner_loss(weights: dict[str, Tensor], choices: Sequence[Choice]) -> Tensor:
    losses = []
    for features, right in (map(torch.as_tensor, choice) for choice in choices):
        chances = matched(*scores(weights, features).double().exp().unbind(-1))
        losses.append(_surprise(chances, right > 0)[right[:, 0] >= 0])
    return torch.cat(losses).mean()


def _link_loss(weights: dict[str, Tensor], choices: Sequence[Choice]) -> Tensor:
    sizes = [len(right) for _, right in choices]
    features, right = (torch.as_tensor(np.concatenate(part)) for part in zip(*choices, strict=True))
    odds, right = (pad_sequence(list(x.split(sizes)), True) for x in (scores(weights, features).double().exp(), right))
    return _surprise(odds[..., 0] / (1 + odds.sum(1)), right).mean()


def _trained(choices: Sequence[Choice], outputs: int, batch: int, loss: Callable[..., Tensor]) -> dict[str, np.ndarray]:
    torch.manual_seed(0)
    shapes = {"input": (choices[0][0].shape[-1], HIDDEN), "hidden": (HIDDEN, HIDDEN), "output": (HIDDEN, outputs)}
    weights = {name: torch.randn(shape) / shape[0] ** 0.5 for name, shape in shapes.items()}
    weights |= {f"{name}.bias": torch.zeros(shape[1]) for name, shape in shapes.items()}
    optimiser = torch.optim.AdamW([weight.requires_grad_() for weight in weights.values()], weight_decay=0.2)
    rates = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.008, STEPS)
    for rows in torch.randint(len(choices), (STEPS, batch)).tolist():
        optimiser.zero_grad()
        loss(weights, [choices[row] for row in rows]).backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1)
        optimiser.step()
        rates.step()
    return {name: weight.detach().numpy() for name, weight in weights.items()}


def train_owners(choices: Sequence[Choice]) -> dict[str, np.ndarray]:
    return _trained(choices, 2, 6, _owner_loss)


def train_links(choices: Sequence[Choice]) -> dict[str, np.ndarray]:
    return _trained(choices, 1, 96, _link_loss)
