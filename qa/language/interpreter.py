"""The door to language: from English to readings, in any domain."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby
from typing import Any

import numpy as np

from qa.language.claims import asks_which_holds, claimed, is_a_claim
from qa.language.english import English
from qa.language.forms import (
    And,
    Anything,
    Choose,
    Claim,
    Identify,
    Kind,
    Name,
    Not,
    Question,
    Relate,
    Room,
    Statement,
    Things,
    Value,
    Whether,
    Which,
    is_about,
    is_bare,
    is_named,
    rewritten,
    walk,
)
from qa.language.goals import goal_of, statement_goal, things_goal
from qa.language.lexicon import Lexicon
from qa.language.mentions import mentions_of
from qa.language.objections import MAX_PHRASES, objection_to, unsortable
from qa.language.options import Members, names_of, offers_of
from qa.language.parser import BEAM, Parse, parse
from qa.language.patterns import expansions
from qa.language.readings import ANSWER, Interpretation, Objection, Offer, Reading, Vocabulary
from qa.language.seeds import Seeds, seeds_of
from qa.language.sentence import Sentence, normalised, read
from qa.language.writer import Dialect
from qa.logic.terms import atom

MOST_READINGS = 6
MARGIN, MARGIN_AMONG_OPTIONS = 2.0, 5.0  # a parse whose score is further than this below the best is no reading
_PLURAL = re.compile(r"(?P<opening>how many|which|what) (?P<noun>(\w+ )??\w+s)\b")
type Weights = Mapping[str, float]
type Taught = Mapping[str, str]


def _nobody(_: str) -> tuple[str, ...]:
    return ()


@dataclass(frozen=True, eq=False)
class Interpreter:
    lexicon: Lexicon
    dialect: Dialect
    vocabulary: Vocabulary

    def interpret(
        self,
        question: str,
        weights: Weights,
        taught: Taught,
        *,
        options: Sequence[str] | None = None,
        members: Members = _nobody,
        count: int | None = None,
    ) -> Interpretation:
        """`members` gives the entities of a kind. For training, `count` asks for so many readings, however unlikely."""
        sentence, parses, objection = self._parsed(question, weights, taught, max(count or 0, BEAM))
        members = members if self.dialect.named else self._classes_of
        unknown = tuple(" ".join(run) for new, run in groupby(sentence.words, sentence.unknown.__contains__) if new)
        unknown = sentence.unknown if self.dialect.named else unknown
        best = parses[0].question if parses else None
        empty = (bool(parses) and "why" in parses[0].cues and isinstance(best, Whether)) or (
            isinstance(best, Which)
            and is_bare(best.things)
            and bool(options or (self.dialect.named and not best.things.plural))
        )
        fitting = {
            asks
            for asks in {p.asks for p in parses}
            if options and any(o.parts for o in offers_of(options, asks, self.lexicon))
        }
        if options and self.dialect.named:
            about_it = isinstance(best, Whether | Identify | Relate) and any(
                is_a_claim(o, self.lexicon) for o in options
            )
            claiming = asks_which_holds(sentence) or (best and (empty or about_it or not fitting))
            if claiming and (claims := claimed(options, sentence, best, self.lexicon, weights)):
                objection = None if asks_which_holds(sentence) and not sentence.unknown else objection
                return Interpretation((self._among_claims(options, claims),), objection, unknown)
        parses = [] if empty else [each for each in parses if each.asks in fitting] or parses
        if count:
            firsts = {each.asks: each for each in reversed(parses)}  # so that a kind out of favour can win it back
            parses = [each for rank, each in enumerate(parses) if rank < count or firsts[each.asks] is each]
        else:
            parses = _contenders(parses, among_options=bool(options) and self.dialect.named)
        objection = objection or objection_to(sentence, parses, self.lexicon)
        parses = [each for each in parses if objection or not (each.unknown or each.dropped)]
        readings: dict[str, Reading] = {}
        for each in parses:
            reading = self._reading(each, sentence, options, members)
            readings.setdefault(reading.goal.query, reading)
        return Interpretation(tuple(readings.values()), objection, unknown)

    def of_each(self, text: str, weights: Weights, taught: Taught, *, describing: bool) -> tuple[str, Interpretation]:
        """What a question wants of a collection ("which", "count", "any" or ""), and what it asks of each member.

        Nothing is presupposed: a photo with no table has no cups on it. If `describing`, the text states something.
        """
        own = replace(self, dialect=replace(self.dialect, presupposing=False))
        wants, line = of_each_photo(" ".join(normalised(text, self.lexicon, taught)[0]), self.lexicon.seeds)
        if not wants and (asked := _PLURAL.match(line)):  # "How many bedrooms…" speaks of photos
            _, named, unknown = own._parsed(asked["noun"], weights, taught)
            if not unknown and isinstance(getattr(named[0].question, "statement", None), Room):
                wants, line = "count" if asked["opening"] == "how many" else "which", line[asked.start("noun") :]
        sentence, parses, objection = own._parsed(line, weights, taught)
        if objection and wants and not (whole := own._parsed(text, weights, taught))[2]:  # "pictures above a bed"
            wants, (sentence, parses, objection) = "", whole
        parses = [each for each in parses if each.asks == "whether" or not (wants or describing)]
        objection = objection or (objection_to(sentence, parses, self.lexicon) if parses else None)
        readings = tuple(own._reading(each, sentence) for each in parses[:1])
        return wants, Interpretation(readings, objection or (unsortable(readings[0].mentions) if readings else None))

    def statement(
        self, text: str, weights: Weights, taught: Taught, ids: Sequence[str], referent: Callable[[str, str], str]
    ) -> Interpretation:
        """Evidence, which may speak of objects by their `ids`. `referent` finds the one that a phrase means."""
        said = tuple(name for name in ids if name.casefold() in text.casefold())
        own = replace(self, lexicon=replace(self.lexicon, ids=said)) if said else self
        sentence, parses, objection = own._parsed(text, weights, taught)
        for each in parses:
            if isinstance(each.question, Whether) and not (each.dropped or each.unknown):
                claim = each.question.statement
                if ids and not objection and isinstance(claim, Claim) and _renames(claim):
                    phrase = f"the {English(self.lexicon).things(claim.subject)}"
                    meant = referent(phrase, things_goal(claim.subject, self.dialect))
                    claim = Claim(Things((Name((meant,)),)), claim.predicate)
                return Interpretation((own._reading(replace(each, question=Whether(claim)), sentence),), objection)
        return Interpretation((), objection)

    def name_of(self, text: str) -> str | None:
        """The class, value or number that a phrase names."""
        return next(iter(names_of(text, self.lexicon)), None)

    def stand_ins(self) -> list[str]:
        """A phrase for each meaning that a new word could have, but for the names of the vocabulary."""
        return self.lexicon.stand_ins()

    def _classes_of(self, kind: str) -> tuple[str, ...]:
        return tuple(name for name, broader in self.vocabulary.kinds if broader == kind)

    def _parsed(
        self, text: str, weights: Weights, taught: Taught, beam: int = BEAM
    ) -> tuple[Sentence, list[Parse], Objection | None]:
        """The parses, best first, and any reason to decline. With unknown words, the parses are only guesses."""
        sentence = read(text, self.lexicon, taught)
        parses = [] if sentence.length > MAX_PHRASES else parse(sentence, self.lexicon, weights, beam)
        return sentence, parses, objection_to(sentence, parses, self.lexicon)

    def _reading(
        self, found: Parse, sentence: Sentence, options: Sequence[str] | None = None, members: Members = _nobody
    ) -> Reading:
        question, offers, english = found.question, None, English(self.lexicon)
        if options:
            offers = tuple(offers_of(options, found.asks, self.lexicon, members, guessing=bool(sentence.unknown)))
            question = _among(question, offers) if self.dialect.named else question
        several = any(len(offer.parts) > 1 or offer.kind == "all" for offer in offers or ())
        goal = goal_of(
            question, self.dialect, english.things, listing=several or bool(offers and found.asks == "direction")
        )
        taken = [f"“{said}” is {f'taken for “{meant}”' if meant else 'passed over'}." for said, meant in sentence.taken]
        paraphrase = " ".join([english.question(question), *taken])
        mentions = mentions_of(question, members, named=self.dialect.named)
        return Reading(found.asks, goal, paraphrase, found.score, Counter(found.features), mentions, offers)

    def _among_claims(self, options: Sequence[str], claims: Mapping[str, Statement]) -> Reading:
        question, english = Choose(tuple(claims.items()), ""), English(self.lexicon)
        sides = (
            f"{statement_goal(claim, self.dialect)}, {ANSWER} = {atom(option)}" for option, claim in claims.items()
        )
        goal = replace(goal_of(question, self.dialect, english.things), query=f"({' ; '.join(sides)})")
        offers = (
            Offer(option, ((option,),)) if option in claims else Offer(option, kind="opaque") for option in options
        )
        return Reading("claim", goal, english.question(question), offers=tuple(offers))


def _renames(claim: Claim) -> bool:
    """ "The table is a desk" speaks of what looks like a table."""
    subject, said = claim.subject, claim.predicate.part if isinstance(claim.predicate, Not) else claim.predicate
    single = subject.article == "the" and not (subject.quantity or is_named(subject))
    return single and is_about(said, (Kind, Value)) and any(isinstance(node, Kind) for node in walk(said))


def _contenders(parses: Sequence[Parse], *, among_options: bool) -> list[Parse]:
    """The best parses. Those that differ only in the order of their conditions count as one."""
    merged: dict[Question, Parse] = {}
    for each in parses:
        close = each.score >= parses[0].score - (MARGIN_AMONG_OPTIONS if among_options else MARGIN)
        if close and (among_options or each.asks == parses[0].asks):
            first = merged.get(key := rewritten(each.question, _unordered))
            merged[key] = replace(first, score=np.logaddexp(first.score, each.score).item()) if first else each
    return sorted(merged.values(), key=lambda each: -each.score)[:MOST_READINGS]


def _unordered(node: Any) -> Any:
    if not isinstance(node, Things):
        return node
    conditions = {part for c in node.conditions for part in (c.parts if isinstance(c, And) else (c,))}
    said = sorted((c for c in conditions if not isinstance(c, Anything)), key=repr)
    return replace(node, conditions=tuple(said), article="", plural=False)


def _among(question: Question, offers: Sequence[Offer]) -> Question:
    """ "Which of these is highest?" ranks the options alone."""
    names = tuple(dict.fromkeys(name for offer in offers for part in offer.parts for name in part))
    if isinstance(question, Which) and names and question.things.rank and question.things.rank.measure:
        return replace(question, things=question.things.having(Name(names)))
    return question


def of_each_photo(line: str, seeds: Seeds) -> tuple[str, str]:
    """What a question in plain lower-case words wants of the photos, and what it goes on to ask of each."""
    for wants, pattern in seeds.source.get("collections", {}).items():
        if match := _openings(pattern).match(line):
            return wants, line[match.end() :]
    return "", line


@lru_cache(maxsize=4)
def _openings(pattern: str) -> re.Pattern[str]:
    phrases = sorted(expansions(pattern), key=len, reverse=True)
    return re.compile(rf"({'|'.join(re.sub(r' > (\w+)$', r'(?= \1\\b)', phrase) for phrase in phrases)})\b")


@lru_cache(maxsize=16)
def interpreter_for(lexicons: tuple[str, ...], vocabulary: Vocabulary, paper: bool = False) -> Interpreter:
    lexicon = Lexicon(seeds_of(lexicons), vocabulary)
    dialect = Dialect(
        paper,
        lexicon.source.get("kind", "is_a"),
        lexicon.named,
        "called" * bool(vocabulary.bearers),
        lexicon.directions,
        vocabulary.photographed,
    )
    return Interpreter(lexicon, dialect, vocabulary)
