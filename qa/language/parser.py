"""Beam search for the logical forms of a sentence under a log-linear model.

The five templates of Liang et al. (2013) that the paper uses are `trigger` (a string triggers a predicate), `under` (a
string is under a relation), `trace` (a string is under a trace predicate), `link` (two predicates are linked by a
relation) and `child` (a predicate has a child). The rest look at a phrase's neighbours, and at the words passed over.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from heapq import nlargest
from itertools import pairwise
from typing import Any, NamedTuple

from qa.language.forms import Kind, Name, Question, Things
from qa.language.grammar import RULES, Joint, Rule
from qa.language.lexicon import Lexicon
from qa.language.morphology import lemma
from qa.language.questions import Cues, questions
from qa.language.seeds import PASSED
from qa.language.sentence import LOGIC, NAME, Mention, Sentence

BEAM = 6  # derivations of each category kept for each span
MARGIN = 11.0  # a derivation that is further than this below the best of its span and category is dropped
SHARPNESS = 2.5  # of the costs that hold before any training, in nats
PHRASE, SKIP, DROP = 0.05, 1.0, 5.0  # the costs of any phrase; of passing over one that may mean something; or must
WIDEST_GAP = 13.0  # in nats, between two phrases that combine
ROOTS = ("things", "statement", "condition", "outcome", "premise", "amount")  # the categories of a whole question
MOST_ROOTS = 150  # derivations that are tried as one
_FUNCTION_WORDS = frozenset(("what", "which", "who", "whom", "that"))


class Gap(NamedTuple):
    """The best way to pass over some words."""

    score: float = 0.0
    features: tuple[str, ...] = ()
    cues: frozenset[str] = frozenset()
    binding: frozenset[str] = frozenset()  # those of the cues that a reading must heed
    dropped: tuple[Mention, ...] = ()


class Derivation(NamedTuple):
    score: float
    category: str
    form: Any
    head: str  # the predicate at its top
    child: str  # and the one below that
    start: int
    end: int
    features: tuple[str, ...]  # its own, without those of its parts
    parts: tuple[Derivation | Gap | Mention, ...]


@dataclass(frozen=True)
class Parse:
    asks: str  # the kind of answer: what, color, count, whether, ...
    question: Question
    score: float
    features: tuple[str, ...]
    cues: frozenset[str]
    unknown: tuple[str, ...]  # phrases whose place is only held
    dropped: tuple[str, ...]  # phrases that mean something, but not in this reading


Cell = dict[str, list[Derivation]]


def parse(sentence: Sentence, lexicon: Lexicon, weights: Mapping[str, float], beam: int = BEAM) -> list[Parse]:
    """Readings of the sentence, best first. Only if none uses every meaningful phrase may some be dropped."""
    parses = _Chart(sentence, lexicon, weights, beam, dropping=False).parses()
    return parses or _Chart(sentence, lexicon, weights, 2, dropping=True).parses()


@cache
def _rules() -> dict[tuple[str, ...], list[Rule]]:
    """By their parts. The last two of three parts are first kept together, under both their names."""
    by_parts = defaultdict(list)
    for rule in RULES:
        by_parts[rule.parts[:1] + (" ".join(rule.parts[1:]),) * (len(rule.parts) > 1)].append(rule)
    return dict(by_parts)


@cache
def _tails() -> frozenset[tuple[str, ...]]:
    return frozenset(rule.parts[1:] for rule in RULES if len(rule.parts) == 3)


class _Chart:
    def __init__(
        self, sentence: Sentence, lexicon: Lexicon, weights: Mapping[str, float], beam: int, dropping: bool
    ) -> None:
        self.sentence, self.lexicon, self.weights, self.dropping = sentence, lexicon, weights, dropping
        self.meant = [m for m in sentence.mentions if m.meaning.category not in (*PASSED, "beyond")]
        self.lemmas = [*map(lemma, sentence.words), ""]
        self.masked = [*sentence.words, ""]
        for m in self.meant:
            if isinstance(things := m.meaning.value, Things) and isinstance(things.conditions[0], Name):
                self.masked[m.start : m.end] = [NAME] * (m.end - m.start)
        length = len({m.end for m in self.meant})
        self.beam = max(1 + (length < 22), min(beam, beam * 8 // max(length, 1)))  # narrower for long sentences
        self.skips = self._skips()
        self.gaps = {start: self._gaps_from(start) for start in {0, *(m.end for m in self.meant)}}
        self.joint = cache(self._joint)

    def _score(self, features: Iterable[str], cost: float) -> float:
        weight = self.weights.get
        return sum([weight(feature, 0.0) for feature in features]) - SHARPNESS * cost

    def _context(self, name: str, start: int, end: int) -> tuple[str, ...]:
        return name, f"{name} after {self.masked[start - 1]}", f"{name} before {self.masked[end]}"

    def _skips(self) -> dict[int, list[tuple[int, Gap]]]:
        """The ways to pass over a phrase, by where it starts."""
        spans: dict[tuple[int, int], list[Mention]] = defaultdict(list)
        for mention in self.sentence.mentions:
            spans[mention.start, mention.end].append(mention)
        skips, links = defaultdict(list), {m.start for m in self.meant if m.meaning.category == "relation"}
        for (start, end), here in spans.items():
            passed = [m for m in here if m.meaning.category in PASSED]
            meant = [m for m in here if m.meaning.category not in PASSED and not m.unknown]
            text = " ".join(self.masked[start:end])
            if self.dropping and start in links and all(m.meaning.category == "cue" for m in passed):
                passed = []  # a cue that no reading heeds would hide the word that does not fit
            if passed:
                features = self._context(f"skip {text}", start, end) if meant or passed[0].unknown else ()
                cues = frozenset(m.meaning.value for m in passed if m.meaning.category == "cue")
                binding = frozenset() if len(cues) < len(passed) else cues
                cost = PHRASE + min(m.meaning.cost for m in passed) + SKIP * bool(meant and end < len(self.masked) - 1)
                if text in _FUNCTION_WORDS and self._follows_a_noun(start):
                    cues, binding, cost = frozenset(), frozenset(), PHRASE + 0.3 * bool(meant) + (text == "what")
                dropped = tuple(m for m in passed[:1] if m.unknown and not self.lexicon.source.get("loose"))
                skips[start].append((end, Gap(self._score(features, cost), features, cues, binding, dropped)))
            elif self.dropping and meant and not LOGIC & {m.meaning.category for m in meant}:
                skips[start].append((end, Gap(self._score((), DROP), dropped=tuple(meant[:1]))))
        return skips

    def _follows_a_noun(self, at: int) -> bool:
        """As "which" does in "the state in which"."""
        ends = {m.end for m in self.meant if m.meaning.category == "things" and m.meaning.value.asked == ""}
        asked = any(m.start < at and getattr(m.meaning.value, "asked", "") for m in self.meant)
        return self.masked[at] != "what" and (at in ends or (asked and bool(ends & {at - 1, at - 2})))

    def _gaps_from(self, start: int) -> dict[int, Gap]:
        best = {start: Gap()}
        for at in range(start, len(self.sentence.words)):
            for end, skip in self.skips.get(at, ()) if at in best else ():
                so_far = best[at]
                if end not in best or so_far.score + skip.score > best[end].score:
                    best[end] = Gap(
                        so_far.score + skip.score,
                        so_far.features + skip.features,
                        so_far.cues | skip.cues,
                        so_far.binding | skip.binding,
                        so_far.dropped + skip.dropped,
                    )
        return best

    def _joint(self, start: int, left_end: int, right_start: int, end: int) -> Joint:
        words = (*self.sentence.words, "")
        between, before = frozenset(self.lemmas[left_end:right_start]), frozenset(self.lemmas[:right_start])
        return Joint(
            between,
            before,
            words[start - 1],
            words[left_end - 1],
            words[right_start],
            words[end - 1],
            words[end],
            self.lexicon,
        )

    def parses(self) -> list[Parse]:
        lexical = defaultdict(list)
        for mention in self.meant:
            lexical[mention.start, mention.end].append(mention)
        starts, ends = sorted({start for start, _ in lexical}), sorted({end for _, end in lexical})
        cells: dict[int, dict[int, Cell]] = {start: {} for start in starts}
        for end in ends:
            for start in reversed([start for start in starts if start < end]):
                found = [*self._lexical(lexical.get((start, end), [])), *self._span(cells, start, end)]
                if found:
                    cells[start][end] = self._pruned(found)
        best: dict[Question, Parse] = {}
        for each in sorted(self._whole(cells), key=lambda each: -each.score):
            best.setdefault(each.question, each)
        return list(best.values())

    def _lexical(self, mentions: list[Mention]) -> Iterator[Derivation]:
        for mention in mentions:
            start, end, (category, form, name, cost), _ = mention
            features: tuple[str, ...] = ()
            if len(mentions) > 1 or (len(self.sentence.mentions) > len(self.meant) and category != "things"):
                features = self._context(f"trigger {' '.join(self.masked[start:end])} = {name}", start, end)
            elif end - start > 1:
                features = (f"trigger {' '.join(self.masked[start:end])} = {name}",)
            common = isinstance(form, Things) and isinstance(form.conditions[0], Kind) and not self.lexicon.named
            score = self._score(features, cost + PHRASE + 1.5 * (end == len(self.sentence.words)))
            yield Derivation(score, category, form, "noun" if common else name, "", start, end, features, (mention,))

    def _span(self, cells: dict[int, dict[int, Cell]], start: int, end: int) -> Iterator[Derivation]:
        rules, tails = _rules(), _tails()
        for middle, left_cell in cells[start].items():
            for resumed, gap in self.gaps[middle].items():
                if gap.score < -WIDEST_GAP or not (right_cell := cells.get(resumed, {}).get(end)):
                    continue
                for left_category, lefts in left_cell.items():
                    for right_category, rights in right_cell.items():
                        if (left_category, right_category) in tails:
                            yield from (self._tail(left, gap, right) for left in lefts for right in rights)
                        for rule in rules.get((left_category, right_category), ()):
                            for rank, left in enumerate(lefts):
                                for right in rights[: max(1, self.beam // (rank + 1))]:  # the best of each come first
                                    yield from self._combined(rule, left, gap, right)

    def _tail(self, left: Derivation, gap: Gap, right: Derivation) -> Derivation:
        between = self.lemmas[left.end : right.start]
        pause = 2.0 * SHARPNESS * (("," in between) + ("be" in between and right.category == "things"))
        category, score = f"{left.category} {right.category}", left.score + gap.score + right.score - pause
        parts = left, gap, right
        return Derivation(score, category, (left.form, right.form), right.head, "", left.start, right.end, (), parts)

    def _combined(self, rule: Rule, left: Derivation, gap: Gap, right: Derivation) -> Iterator[Derivation]:
        at = self.joint(left.start, left.end, right.start, right.end)
        forms = right.form if len(rule.parts) == 3 else (right.form,)
        for variant, form, cost in rule.combine(at, left.form, *forms):
            name = f"{rule.name} {variant}"
            head, child = (right, left) if rule.head or variant.startswith(("asked", "'s")) else (left, right)
            template = "trace" if rule.name.startswith("trace") else "under"
            features = (
                *self._context(name, left.start, right.end),
                *(f"{template} {name}: {word}" for word in sorted(at.between) or ("<nothing>",)),
                f"link {left.head} / {name} / {right.head}",
                f"link {left.head} / {rule.result} / {right.head} / {right.child}",
                f"child {left.head} / {name}",
                f"child {name} / {right.head}",
            )
            score = left.score + gap.score + right.score + self._score(features, cost)
            parts = left, gap, right
            yield Derivation(score, rule.result, form, head.head, child.head, left.start, right.end, features, parts)

    def _raised(self, child: Derivation) -> Iterator[Derivation]:
        for rule in _rules().get((child.category,), ()):
            for variant, form, cost in rule.combine(self.joint(child.start, 0, child.start, child.end), child.form):
                features = (f"{rule.name} {variant}", f"child {rule.name} / {child.head}")
                score = child.score + self._score(features, cost)
                parent = child._replace(score=score, category=rule.result, form=form, features=features, parts=(child,))
                yield parent
                yield from self._raised(parent)

    def _pruned(self, derivations: list[Derivation]) -> Cell:
        best = self._best(derivations)
        return self._best([d for kept in best.values() for child in kept for d in (child, *self._raised(child))])

    def _best(self, derivations: list[Derivation]) -> Cell:
        cell: Cell = {}
        margin = MARGIN * max(1, self.beam / BEAM) ** 0.5
        for each in sorted(derivations, key=lambda d: -d.score):
            kept = cell.setdefault(each.category, [])
            if not kept or (len(kept) < self.beam and each.score > kept[0].score - margin):
                kept += [each] * all(each.form != other.form for other in kept)
        return cell

    def _whole(self, cells: dict[int, dict[int, Cell]]) -> Iterator[Parse]:
        last = len(self.sentence.words)
        if everything := self.gaps[0].get(last):
            yield from self._asking(Derivation(0, "nothing", None, "", "", 0, 0, (), ()), everything, Gap())
        spanning = [
            (derivation, opening, closing)
            for start, opening in self.gaps[0].items()
            for end, cell in cells.get(start, {}).items()
            if (closing := self.gaps[end].get(last))
            for category in ROOTS
            for derivation in cell.get(category, ())
        ]
        for parts in nlargest(MOST_ROOTS, spanning, key=lambda parts: sum(part.score for part in parts)):
            yield from self._asking(*parts)

    def _asking(self, derivation: Derivation, opening: Gap, closing: Gap) -> Iterator[Parse]:
        parts = [opening, *_leaves(derivation), closing]
        gaps = [part for part in parts if isinstance(part, Gap)]
        cues = Cues(
            self.sentence.cues.union(*(gap.cues for gap in gaps)),
            self.sentence.cues.union(*(gap.binding for gap in gaps)),
            opening.cues,
            closing.cues,
            self.sentence.words,
        )
        shared = tuple(feature for part in parts if not isinstance(part, Mention) for feature in part.features)
        used = [part for part in parts if isinstance(part, Mention)]
        dropped = [mention for gap in gaps for mention in gap.dropped]
        unknown = tuple(self.sentence.text(m) for m in sorted((*used, *dropped), key=lambda m: m.start) if m.unknown)
        left_out = tuple(self.sentence.text(m) for m in dropped if not m.unknown)
        outline = list(self.masked[:-1])
        for mention in sorted(used, key=lambda m: -m.start):
            if not getattr(mention.meaning.value, "asked", ""):
                outline[mention.start : mention.end] = [f"<{mention.meaning.category}>"]
        clues = dict.fromkeys((*outline, *map(" ".join, pairwise(outline)), f"of {derivation.head}"))
        for asks, question, cost in questions(derivation.category, derivation.form, cues, self.lexicon):
            own = tuple(f"asks {asks}: {clue}" for clue in clues)
            score = opening.score + derivation.score + closing.score + self._score(own, cost)
            yield Parse(asks, question, score, shared + own, cues.given, unknown, left_out)


def _leaves(derivation: Derivation) -> Iterator[Derivation | Gap | Mention]:
    """A derivation with all that it is made of."""
    yield derivation
    for part in derivation.parts:
        yield from _leaves(part) if isinstance(part, Derivation) else (part,)
