"""The trainer, for any domain: it learns words, the parser, hints and the scores of choices from answers.

Each round parses and searches with the weights so far, and then maximises the likelihood over all that was found.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import batched

import torch
from torch import nn
from tqdm import tqdm

from qa.answering.model import Model
from qa.answering.setting import Setting
from qa.answering.vocabulary import foreign_names
from qa.domains import Domain, domain_for
from qa.logic import engine
from qa.logic.beam import Option
from qa.parallel import in_parallel
from qa.training.derivations import Case, Derivation, Search, Trees, derivations
from qa.training.executions import Likelihood
from qa.training.induction import with_new_phrases
from worlds.errors import InputError
from worlds.scene import Scene
from worlds.storage import StrPath

__all__ = ["Case", "Plan", "Trees", "rounds", "train"]
BATCH = 100  # cases


@dataclass(frozen=True)
class Plan:
    rounds: int = 4
    parses: int = 16  # of each question, that are run
    worlds: int = 64
    width: int = 32  # of the beam of executions
    margin: float = 10.0
    decay: float = 0.1  # of the weights of the parser and of hints
    choice_decay: float = 0.1
    steps: int = 80
    fewest_uses: int = 1  # of a feature that gets a weight
    anchored: bool = True  # weights are drawn towards those of the starting model, and otherwise towards 0
    new_words: bool = True


def train(
    domain: StrPath | Domain | None,
    cases: Sequence[Case],
    *,
    scorer: nn.Module | None = None,
    start: Model | None = None,
    plan: Plan = Plan(),
    trees: Trees | None = None,
) -> Model:
    """`scorer` maps a sequence of `Option` to a tensor of their scores; without one, choices are log-linear.

    `trees` keeps what Prolog has found, for another training on the same situations.
    """
    *_, model = rounds(domain, cases, scorer=scorer, start=start, plan=plan, trees=trees)
    return model


def rounds(
    domain: StrPath | Domain | None,
    cases: Sequence[Case],
    *,
    scorer: nn.Module | None = None,
    start: Model | None = None,
    plan: Plan = Plan(),
    trees: Trees | None = None,
    resumed: Model | None = None,
) -> Iterator[Model]:
    """The model after each round of `train`. An interrupted training goes on from `resumed`."""
    if not cases:
        raise InputError("There is nothing to train on.")
    setting = Setting(cases[0].situation, domain_for(cases[0].situation, domain), plan.worlds)
    model = replace(resumed or start or Model(), domain=setting.domain.name)
    scenes = dict.fromkeys(case.situation for case in cases if isinstance(case.situation, Scene))
    model = replace(model, names=foreign_names((scene for scene in scenes if not scene.recall), model.names))
    model = replace(model, choices=partial(_scores, scorer)) if scorer else model
    anchor = start if start and plan.anchored else Model()
    scored = scorer or (setting.domain.prolog and engine.defines(setting.program, "feature/4"))
    choosing = scored or any(
        case.question is None or replace(setting, situation=case.situation).settles for case in cases
    )
    search = Search(plan.width, plan.margin, {} if trees is None else trees) if choosing else None
    torch.set_num_threads(1)  # the arrays are small
    for _ in tqdm(range(plan.rounds), "Rounds", delay=3, leave=False):
        model = with_new_phrases(cases, replace(setting, model=model)) if plan.new_words else model
        work, batches = (
            partial(_derived, replace(setting, model=model), plan.parses, search),
            list(batched(cases, BATCH, strict=False)),
        )
        results = in_parallel(work, batches, "Parsing", seconds_each=2, delay=3, here=bool(search))
        found = zip(cases, (each for batch in results for each in batch), strict=True)
        if not (explained := {case: each for case, each in found if each}):
            raise InputError("No question has a reading that gives its answer.")
        yield (model := _fitted(explained, model, anchor, scorer, plan))


def _derived(setting: Setting, parses: int, search: Search | None, cases: Sequence[Case]) -> list[list[Derivation]]:
    return [derivations(case, replace(setting, situation=case.situation), parses, search) for case in cases]


def _scores(scorer: nn.Module, options: Sequence[Option]) -> list[float]:
    with torch.no_grad():
        return scorer(options).tolist()


def _features(found: Sequence[Derivation]) -> set[str]:
    """Those that can tell the derivations or their candidates apart."""
    shared = set.intersection(*(set(each.features.items()) for each in found))
    hinted = (names for each in found if each.hints for names in each.hints.features().values())
    return {name for each in found for name, _ in each.features.items() - shared}.union(*hinted)


def _linear(model: Model) -> dict[str, float]:
    return {} if callable(model.choices) else model.choices


def _vector(weights: Mapping[str, float], names: Sequence[str]) -> torch.Tensor:
    return torch.tensor([weights.get(name, 0.0) for name in names], dtype=torch.float64)


def _fitted(
    cases: Mapping[Case, Sequence[Derivation]], start: Model, anchor: Model, scorer: nn.Module | None, plan: Plan
) -> Model:
    uses = Counter(name for found in cases.values() for name in _features(found))
    features = sorted({*start.weights, *(name for name, count in uses.items() if count >= plan.fewest_uses)})
    options = {option for found in cases.values() for each in found for e in each.executions for option in e.options}
    choice_features = (
        [] if scorer else sorted({*_linear(start), *(name for option in options for name in option.features)})
    )
    likelihood = Likelihood(cases, features, choice_features)
    weights, centre = (_vector(model.weights, features) for model in (start, anchor))
    choice_weights, choice_centre = (_vector(_linear(model), choice_features) for model in (start, anchor))
    layers = list(scorer.double().parameters()) if scorer else []
    optimiser = torch.optim.LBFGS(
        [weights.requires_grad_(), choice_weights.requires_grad_(), *layers],
        max_iter=plan.steps,
        history_size=10,
        line_search_fn="strong_wolfe",
    )

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        size = plan.decay * (weights - centre).square().sum()
        size = size + plan.choice_decay * sum(each.square().sum() for each in (choice_weights - choice_centre, *layers))
        (total := size / 2 - likelihood(weights, choice_weights, scorer)).backward()
        return total

    optimiser.step(loss)
    learned = {name: weight for name, weight in zip(features, weights.tolist(), strict=True) if abs(weight) > 0.01}
    choices = start.choices if scorer else dict(zip(choice_features, choice_weights.tolist(), strict=True))
    return replace(start, weights=learned, choices=choices)
