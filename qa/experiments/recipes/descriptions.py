"""Learns what the words of the Scene data set mean, from the features of objects and of pairs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch
from sklearn.decomposition import PCA
from sklearn.feature_extraction import DictVectorizer
from sklearn.preprocessing import StandardScaler
from spacy.lang.en.stop_words import STOP_WORDS
from torch import Tensor, nn

from qa.answering.model import Model
from qa.domains import DESCRIPTIONS, Domain
from qa.experiments.datasets.scene import Environment
from qa.language.interpreter import interpreter_for
from qa.language.readings import Vocabulary
from qa.language.seeds import seeds_of
from qa.language.sentence import read
from qa.language.words import parts_of_speech
from qa.logic.beam import Option
from qa.logic.terms import term
from qa.training.programs import Case, Plan, Trees, train
from worlds.facts import Facts
from worlds.nouns import singular

FEWEST_USES = 3  # of a word that gets a meaning
SHAPE, COLOUR, GEOMETRY = 2.0, 1.0, 3.0  # the typical length of each block of features
PLAN = Plan(
    rounds=2, parses=5, width=16, margin=7, decay=1.0, choice_decay=0.1, steps=60, anchored=False, new_words=False
)
SHORT = 7  # words in the descriptions that are learned from first


def situation(environment: Environment) -> Facts:
    return Facts(facts=tuple(("entity", name) for name in environment.objects))


def domain_for(training: Sequence[Environment]) -> tuple[Domain, list[str]]:
    """With the nouns and adjectives of the training descriptions in its lexicon; and those words."""
    base = interpreter_for(DESCRIPTIONS.lexicons, Vocabulary(())).lexicon
    uses = Counter(word for each in training for text, _ in each.descriptions for word in read(text, base).unknown)
    forms: dict[str, list[str]] = {}
    for word in sorted(filter(str.isalpha, uses), key=len):
        forms.setdefault(singular(word), []).append(word)
    common = {written[0]: written for written in forms.values() if sum(uses[word] for word in written) >= FEWEST_USES}
    sections = {"kinds": {}, "qualities": {}}  # type: dict[str, dict[str, list[str]]]
    for word, written in common.items():
        if word not in STOP_WORDS and (speech := parts_of_speech(word) - {"verb"}):
            sections["qualities" if "adj" in speech else "kinds"][word] = written
    lines = [
        f"[{name}]\n" + "".join(f'{word} = "{"|".join(w)}"\n' for word, w in table.items())
        for name, table in sections.items()
    ]
    return replace(DESCRIPTIONS, lexicons=(*DESCRIPTIONS.lexicons, "\n".join(lines))), [
        *sections["kinds"],
        *sections["qualities"],
    ]


def _vectors(training: Sequence[Environment], everything: Sequence[Environment]) -> dict[tuple[str, ...], np.ndarray]:
    """Of each object and pair, scaled as the training environments call for."""

    def block(rows: dict[tuple[str, ...], dict[str, float]], length: float, *steps: object) -> np.ndarray:
        known = {name for each in training for name in each.objects}
        seen = np.array([key[0] in known for key in rows])
        matrix = DictVectorizer(sparse=False).fit_transform(rows.values())
        for step in steps:
            matrix = step.fit(matrix[seen]).transform(matrix)  # type: ignore[attr-defined]
        return length * matrix / np.sqrt((matrix[seen] ** 2).sum(1).mean())

    objects: dict[tuple[str, ...], dict] = {(name,): f for each in everything for name, f in each.objects.items()}
    pairs: dict[tuple[str, ...], dict] = {pair: f for each in everything for pair, f in each.pairs.items()}
    shapes = {key: {name: x for name, x in f.items() if name.isdigit()} for key, f in objects.items()}
    colours = {key: _colour(f) for key, f in objects.items()}
    own = np.hstack([block(shapes, SHAPE, PCA()), block(colours, COLOUR, StandardScaler())])
    shared = block(pairs, GEOMETRY, StandardScaler())
    width = max(own.shape[1], shared.shape[1]) + 1
    padded = (np.pad(m, ((0, 0), (0, width - m.shape[1])), constant_values=0) for m in (own, shared))
    vectors = np.vstack(list(padded))
    vectors[:, -1] = 1
    return dict(zip([*objects, *pairs], vectors, strict=True))


def _colour(features: dict[str, float]) -> dict[str, float]:
    """The given statistics, and the hue that their means have."""
    given = {name: x for name, x in features.items() if "Color" in name}
    total = sum(given[f"meanColor{channel}"] for channel in "RGB")
    return given | {channel: given[f"meanColor{channel}"] / total for channel in "RGB"}


class WordMeanings(nn.Module):
    """A linear classifier for each word."""

    def __init__(self, words: Sequence[str], vectors: dict[tuple[str, ...], np.ndarray]) -> None:
        super().__init__()
        self.words, self.things = ({key: n for n, key in enumerate(keys)} for keys in (words, vectors))
        self.vectors = torch.tensor(np.array(list(vectors.values())))
        self.weights = nn.Parameter(self.vectors.new_zeros(len(self.words), self.vectors.shape[1]))
        self._last: tuple[Sequence[Option], Tensor] = (), torch.empty(0)

    def forward(self, options: Sequence[Option]) -> Tensor:
        if options is not self._last[0]:
            rows = [
                (self.words[o.choice[1]], self.things[o.choice[2:]], 1 if o.value == "true" else -1) for o in options
            ]
            self._last = options, torch.tensor(rows).T
        word, thing, sign = self._last[1]
        return nn.functional.logsigmoid(sign * (self.weights[word] * self.vectors[thing]).sum(1)) + np.log(2)


def _labels(environment: Environment, words: Sequence[str]) -> dict[tuple[str, ...], str]:
    return {
        ("holds", word, *thing): "true" if thing in environment.truths[label] else "false"
        for word in words
        for label, things in ((word, [(name,) for name in environment.objects]), (f"{word}-rel", environment.pairs))
        if label in environment.truths
        for thing in things
    }


def _cases(environment: Environment, words: Sequence[str], labelled: bool) -> Iterator[Case]:
    facts, labels = situation(environment), _labels(environment, words) if labelled else {}
    for text, denoted in environment.descriptions:
        yield Case(facts, text, ", ".join(denoted) or "nothing")
    for choice in labels:
        yield Case(facts, labels=labels, goal=f"choose({term(choice)}, [true, false], _)")


def trained(
    training: Sequence[Environment], everything: Sequence[Environment], labelled: bool, trees: Trees
) -> tuple[Domain, Model]:
    """`everything` supplies only the features of the objects that will be asked about."""
    domain, words = domain_for(training)
    words += list(seeds_of(domain.lexicons).source["verbs"])
    scorer = WordMeanings(words, _vectors(training, everything))
    cases = [case for each in training for case in _cases(each, words, labelled)]
    model = Model()
    for most in (1, SHORT, 100):
        some = [case for case in cases if len((case.question or "").split()) <= most]
        plan = PLAN if most > SHORT else replace(PLAN, rounds=1)
        model = train(domain, some, scorer=scorer, start=model, plan=plan, trees=trees)
    return domain, model
