"""Beam search for the logical forms of a sentence under a log-linear model.

The five templates of Liang et al. (2013) that the paper uses are `trigger` (a string triggers a predicate), `under` (a
string is under a relation), `trace` (a string is under a trace predicate), `link` (two predicates are linked by a
relation) and `child` (a predicate has a child). The rest look at a phrase's neighbours, and at the whole sentence.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from qa.language import grammar, interactions
from qa.language.forms import Kind, Question, Relation, Things
from qa.language.lexicon import Lexicon, Mention, Sentence
from qa.language.words import END

BEAM = 6  # derivations of each category kept for each span
DROP_COST = 3.0  # of ignoring a phrase that has a meaning, when nothing else gives a parse


class Derivation(NamedTuple):
    category: str
    form: Any
    head: str  # the predicate at its top
    start: int
    end: int
    features: tuple[str, ...]
    score: float
    dropped: tuple[str, ...] = ()


@dataclass(frozen=True)
class Parse:
    asks: str  # the kind of answer: what, color, count, whether, ...
    question: Question
    features: tuple[str, ...]
    score: float
    dropped: tuple[str, ...]  # phrases that this reading could not use


Cell = dict[str, list[Derivation]]


def parse(sentence: Sentence, lexicon: Lexicon, weights: Mapping[str, float], beam: int = BEAM) -> list[Parse]:
    """Readings of the sentence, best first. Only if none uses every meaningful phrase may some be dropped."""
    parses = _Chart(sentence, lexicon, weights, beam, dropping=False).parses()
    return parses or _Chart(sentence, lexicon, weights, max(beam // 2, 1), dropping=True).parses()


@cache
def _rules(traces: tuple[Relation, ...], named: bool) -> dict[tuple[str, ...], list[grammar.Rule]]:
    by_parts = defaultdict(list)
    trace = grammar.Rule("trace", ("things", "things"), "things", grammar.trace(traces))
    for rule in [*grammar.RULES, *interactions.RULES * named, trace]:
        by_parts[rule.parts].append(rule)
    return dict(by_parts)


def _size(form: Any) -> int:
    return len(form.conditions) if isinstance(form, Things) else 0


def _noun(form: Any) -> str:
    return form.conditions[0].names[0] if isinstance(form, Things) and isinstance(form.conditions[0], Kind) else ""


class _Chart:
    def __init__(
        self, sentence: Sentence, lexicon: Lexicon, weights: Mapping[str, float], beam: int, dropping: bool
    ) -> None:
        self.sentence, self.words, self.weights = sentence, (*sentence.words, END), weights
        self.rules, self.questions, self.dropping = _rules(lexicon.traces, lexicon.named), lexicon.questions, dropping
        self.beam = max(2, min(beam, beam * 6 // max(len(sentence.mentions), 1)))  # narrower for long sentences

    def parses(self) -> list[Parse]:
        mentions = self.sentence.mentions
        cells: dict[tuple[int, int], Cell] = {}
        for width in range(1, len(mentions) + 1):
            for first in range(len(mentions) - width + 1):
                cells[first, first + width] = self._pruned(self._span(cells, first, first + width))
        whole = [d for derivations in cells.get((0, len(mentions)), {}).values() for d in derivations]
        nothing: Derivation | None = Derivation("nothing", None, "nothing", 0, 0, (), 0)
        for mention in mentions:
            nothing = nothing and next(self._skipping(mention, [nothing]), None)
        best: dict[Question, Parse] = {}
        for found in sorted(self._questions([*whole, *filter(None, [nothing])]), key=lambda found: -found.score):
            best.setdefault(found.question, found)
        return list(best.values())

    def _score(self, features: Iterable[str]) -> float:
        return sum(self.weights.get(feature, 0.0) for feature in features)

    def _span(self, cells: dict[tuple[int, int], Cell], first: int, last: int) -> Iterator[Derivation]:
        mentions = self.sentence.mentions
        if last - first == 1:
            yield from self._lexical(mentions[first])
            return
        for mention, rest in ((mentions[first], cells[first + 1, last]), (mentions[last - 1], cells[first, last - 1])):
            yield from self._skipping(mention, [d for derivations in rest.values() for d in derivations])
        for middle in range(first + 1, last):
            for left_category, lefts in cells[first, middle].items():
                for right_category, rights in cells[middle, last].items():
                    for rule in self.rules.get((left_category, right_category), ()):
                        for rank, left in enumerate(lefts):
                            for right in rights[: max(1, self.beam // (rank + 1))]:  # the best of each come first
                                yield from self._combined(rule, left, right)

    def _context(self, name: str, start: int, end: int) -> tuple[str, ...]:
        return name, f"{name} after {self.words[start - 1]}", f"{name} before {self.words[end]}"

    def _lexical(self, mention: Mention) -> Iterator[Derivation]:
        for category, form, predicate in mention.meanings:
            features: tuple[str, ...] = ()
            if mention.optional or len(mention.meanings) > 1:
                features = self._context(f"trigger {mention.text} = {predicate}", mention.start, mention.end)
                features += self._context(f"predicate {predicate}", mention.start, mention.end)
            yield Derivation(category, form, predicate, mention.start, mention.end, features, self._score(features))

    def _skipping(self, mention: Mention, derivations: list[Derivation]) -> Iterator[Derivation]:
        dropped: tuple[str, ...] = ()
        if mention.optional:
            features = self._context(f"skip {mention.text}", mention.start, mention.end)
            features += self._context(f"skip <{mention.meanings[0].predicate}>", mention.start, mention.end)
            cost = self._score(features)
        elif self.dropping:
            features = (f"drop <{mention.meanings[0].category}>",)
            cost, dropped = self._score(features) - DROP_COST, (mention.text,)
        else:
            return
        for d in derivations:
            yield d._replace(features=d.features + features, score=d.score + cost, dropped=d.dropped + dropped)

    def _combined(self, rule: grammar.Rule, left: Derivation, right: Derivation) -> Iterator[Derivation]:
        between = self.words[left.end : right.start] or ("<nothing>",)
        head, child = (
            (right, left) if rule.result.endswith(right.category) and rule.result != left.category else (left, right)
        )
        for variant, form in rule.combine(left.form, right.form):
            name = f"{rule.name} {variant}"
            features = (
                *self._context(name, left.start, right.end),
                *(f"{'trace' if rule.name == 'trace' else 'under'} {name}: {word}" for word in between),
                f"link {left.head} / {name} / {right.head}",
                f"child {head.head} / {name}",
                f"child {name} / {child.head}",
                f"noun {_noun(left.form)} / {name} / {right.head}",
                f"noun {left.head} / {name} / {_noun(right.form)}",
                f"shape {name} {min(_size(head.form), 3)} {_size(child.form) > 1}",
            )
            yield Derivation(
                rule.result,
                form,
                head.head,
                left.start,
                right.end,
                left.features + right.features + features,
                left.score + right.score + self._score(features),
                left.dropped + right.dropped,
            )

    def _raised(self, child: Derivation) -> Iterator[Derivation]:
        for rule in self.rules.get((child.category,), ()):
            for _, form in rule.combine(child.form):
                features = (rule.name, f"child {rule.name} / {child.head}")
                parent = child._replace(
                    category=rule.result,
                    form=form,
                    features=child.features + features,
                    score=child.score + self._score(features),
                )
                yield parent
                yield from self._raised(parent)

    def _pruned(self, derivations: Iterable[Derivation]) -> Cell:
        best = self._best(derivations)
        return self._best([*(d for kept in best.values() for child in kept for d in (child, *self._raised(child)))])

    def _best(self, derivations: Iterable[Derivation]) -> Cell:
        cell: Cell = defaultdict(list)
        for derivation in sorted(derivations, key=lambda d: -d.score):
            kept = cell[derivation.category]
            if len(kept) < self.beam and all(derivation.form != other.form for other in kept):
                kept.append(derivation)
        return cell

    def _questions(self, derivations: list[Derivation]) -> Iterator[Parse]:
        outline = self.sentence.outline
        clues = [
            *outline,
            *map(" ".join, pairwise(outline)),
            f"cues {sorted(cue for cue in self.sentence.cues if ' ' not in cue)}",
        ]
        by_kind: dict[str, tuple[tuple[str, ...], float]] = {}
        for d in derivations:
            for asks, question in self.questions(d.category, d.form, self.sentence.cues):
                if asks not in by_kind:
                    shared = tuple(f"asks {asks}: {clue}" for clue in dict.fromkeys(clues))
                    by_kind[asks] = shared, self._score(shared)
                own = (
                    f"asks {asks} of {d.head}",
                    f"asks {asks} of {type(d.form).__name__} {getattr(d.form, 'article', '')}",
                )
                features, score = by_kind[asks]
                yield Parse(asks, question, d.features + own + features, d.score + self._score(own) + score, d.dropped)
