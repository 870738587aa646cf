"""The door to language: from English to readings, in any domain."""

import re
import tomllib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby
from typing import Any

import numpy as np
from rapidfuzz import fuzz, process

from qa.language.claims import asks_which_holds, claimed, is_a_claim
from qa.language.english import described, paraphrased
from qa.language.entities import EntityLexicon, entity_lexicon, is_a_stranger
from qa.language.forms import (
    And,
    Anything,
    Attribute,
    Choose,
    Every,
    Extreme,
    Identify,
    Kind,
    Name,
    Question,
    Relate,
    Things,
    Whether,
    Which,
    is_about,
    rewritten,
    walk,
)
from qa.language.goals import Dialect, goal_of, statement_goal, things_goal
from qa.language.grammar import is_asked, is_bare
from qa.language.lexicon import Lexicon, Meaning, Sentence
from qa.language.mentions import mentions_of
from qa.language.options import Members, offers_of
from qa.language.parser import BEAM, Parse, parse
from qa.language.patterns import expansions
from qa.language.readings import ANSWER, Goal, Interpretation, Objection, Offer, Reading, Vocabulary, quoted
from qa.language.rooms import picture_lexicon, source
from qa.language.words import could_be_a_name
from qa.logic.terms import atom
from worlds.errors import InputError

MAX_PHRASES = 24
MOST_READINGS = 6
MARGIN, MARGIN_AMONG_OPTIONS = 2.5, 5.0  # a parse whose score is further than this below the best is no reading
_DESCRIPTION = re.compile(r"\s*(?:[Nn]o[,.] )?(.+?) (?:is|are|'s)( not|n't)? (.+?)\.?\s*")
Weights = Mapping[str, float]
Taught = Mapping[str, str]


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
        if not self.dialect.named:
            members = self._classes_of
        unknown = tuple(" ".join(run) for new, run in groupby(sentence.words, sentence.unknown.__contains__) if new)
        unknown = tuple(sentence.unknown) if self.dialect.named else unknown
        best = parses[0].question if parses else None
        why = "why" in sentence.cues and isinstance(best, Whether)
        empty = why or (isinstance(best, Which) and (is_bare if options else is_asked)(best.things))
        suited = [
            p for p in parses if options and any(offer.parts for offer in offers_of(options, p.asks, self.lexicon))
        ]
        if options and isinstance(lexicon := self.lexicon, EntityLexicon):
            about_it = isinstance(best, Whether | Identify | Relate) and any(is_a_claim(o, lexicon) for o in options)
            claiming = asks_which_holds(sentence) or (best and (empty or about_it or not suited))
            if claiming and (claims := claimed(options, sentence, best, lexicon, weights)):
                objection = None if asks_which_holds(sentence) and not sentence.unknown else objection
                return Interpretation((self._among_claims(options, claims),), objection, unknown)
        parses = [] if empty else suited or parses
        if count:
            firsts = {each.asks: each for each in reversed(parses)}  # so that a kind out of favour can win it back
            parses = [each for rank, each in enumerate(parses) if rank < count or firsts[each.asks] is each]
        else:
            parses = _contenders(parses, among_options=bool(options) and self.dialect.named)
        if not parses:
            objection = objection or Objection("not_understood", "I cannot tell what this asks.")
        elif not self.dialect.named:
            objection = objection or self._circular(parses[0].question)
        readings = [self._reading(each, sentence, options, members) for each in parses]
        return Interpretation(tuple({r.goal.query: r for r in reversed(readings)}.values())[::-1], objection, unknown)

    def of_each(self, text: str, weights: Weights, taught: Taught, *, describing: bool) -> tuple[str, Interpretation]:
        """What a question about a collection wants of its members ("which", "count" or ""), and what it asks of each.

        Nothing is presupposed: a photo with no table has no cups on it. If `describing`, the text states something.
        """
        own = replace(self, dialect=replace(self.dialect, presupposing=False))
        wants, line = of_each_photo(" ".join(self.lexicon.normalised(text, taught)))
        sentence, parses, objection = own._parsed(line, weights, taught)
        if objection and wants and not (whole := own._parsed(text, weights, taught))[2]:  # "pictures above a bed"
            wants, (sentence, parses, objection) = "", whole
        parses = [each for each in parses if each.asks == "whether" or not (wants or describing)]
        return wants, Interpretation(tuple(own._reading(each, sentence) for each in parses[:1]), objection)

    def statement(
        self, text: str, weights: Weights, taught: Taught, ids: Sequence[str], referent: Callable[[str, str], str]
    ) -> Interpretation:
        """Evidence, which may speak of objects by their `ids`. `referent` finds the one that a phrase means."""
        named = {self.lexicon.spelt_out(name): name for name in ids if name.casefold() in text.casefold()}
        entries = {phrase: (Meaning("things", Things((Name((name,)),)), "noun"),) for phrase, name in named.items()}
        own = replace(self, lexicon=replace(self.lexicon, entries=entries | self.lexicon.entries)) if named else self
        if ids and (goal := self._about_objects(text, weights, taught, ids, referent)):
            return Interpretation((Reading("whether", Goal(goal, statement=goal), text),))
        sentence, parses, objection = own._parsed(text, weights, taught)
        claims = [each for each in parses if isinstance(each.question, Whether) and not each.dropped]
        return Interpretation(tuple(own._reading(each, sentence) for each in claims[:1]), objection)

    def name_of(self, text: str) -> str | None:
        """The class, value or number that a phrase names."""
        return self.lexicon.name_of(text)

    def stand_ins(self) -> list[str]:
        """A phrase for each meaning that a new word could have, but for the names of the vocabulary."""
        phrases: dict[tuple, str] = {}
        for phrase, meanings in sorted(self.lexicon.entries.items(), key=lambda entry: (len(entry[1]), len(entry[0]))):
            category, value, predicate = meanings[0]
            usable = all(map(str.isalpha, phrase)) and (
                self.dialect.named or predicate not in ("noun", "color", "room")
            )
            if usable and category in (
                "relation",
                "superlative",
                "condition",
                "things",
                "direction",
                "not",
                "and",
                "or",
            ):
                phrases.setdefault((category, repr(value)), " ".join(phrase))
        return [*phrases.values(), "how many", "what", *["color", "where"] * (not self.dialect.named)]

    def _classes_of(self, kind: str) -> tuple[str, ...]:
        return tuple(name for name, broader in self.vocabulary.kinds if broader == kind)

    def _parsed(
        self, text: str, weights: Weights, taught: Taught, beam: int = BEAM
    ) -> tuple[Sentence, list[Parse], Objection | None]:
        """The parses, best first, and any reason to decline. With unknown words, the parses are only guesses."""

        def parses_of(sentence: Sentence) -> list[Parse]:
            return [] if len(sentence.mentions) > MAX_PHRASES else parse(sentence, self.lexicon, weights, beam)

        parses = parses_of(sentence := self.lexicon.read(text, taught))
        objection = _misreading(sentence, parses)
        if not sentence.unknown:
            return sentence, parses, objection
        reason = f"I do not know {quoted(sentence.unknown)}."
        if not isinstance(self.lexicon, EntityLexicon):
            names = [name.replace("_", " ") for name in self.vocabulary.classes]
            close = [name for name, _, _ in process.extract(sentence.unknown[-1], names, scorer=fuzz.ratio, limit=3)]
            return (
                sentence,
                parses,
                Objection("not_understood", f"{reason} The closest words that I know: {', '.join(close)}."),
            )
        nouns = {m.start for m in sentence.mentions if m.meanings[0].predicate == "noun"}
        absent = {m.text: m.end in nouns for m in sentence.mentions if is_a_stranger(m)}
        if objection or not all(could_be_a_name(name.split()[-1], before_a_noun=b) for name, b in absent.items()):
            objection = Objection("not_understood", reason)
        else:
            objection = Objection("not_seen", f"Nothing here is called {quoted(list(absent))}.")
        guessed = self.lexicon.read(text, taught, guessing=True)
        return guessed, parses_of(guessed), objection

    def _reading(
        self, found: Parse, sentence: Sentence, options: Sequence[str] | None = None, members: Members = _nobody
    ) -> Reading:
        question, offers = found.question, None
        if options:
            offers = tuple(offers_of(options, found.asks, self.lexicon, members, guessing=bool(sentence.unknown)))
            question = _among(question, offers)
        several = any(len(offer.parts) > 1 or offer.kind == "all" or self.dialect.named for offer in offers or ())
        goal = goal_of(question, self.dialect, listing="list" in sentence.cues or several)
        mentions = mentions_of(question, sentence, self.dialect, members)
        return Reading(found.asks, goal, paraphrased(question), found.score, Counter(found.features), mentions, offers)

    def _among_claims(self, options: Sequence[str], claims: Mapping[str, Any]) -> Reading:
        question = Choose(tuple(claims.items()), "")
        sides = (
            f"{statement_goal(claim, self.dialect)}, {ANSWER} = {atom(option)}" for option, claim in claims.items()
        )
        goal = replace(goal_of(question, self.dialect), query=f"({' ; '.join(sides)})")
        offers = (
            Offer(option, ((option,),)) if option in claims else Offer(option, kind="opaque") for option in options
        )
        return Reading("claim", goal, paraphrased(question), offers=tuple(offers))

    def _circular(self, question: Question) -> Objection | None:
        """ "What does the television show?" must not be read as "What is the television?"."""
        if isinstance(question, Identify) and question.attribute == "class":
            kinds = [condition for condition in question.things.conditions if not isinstance(condition, Anything)]
            name = kinds[0].names[0] if len(kinds) == 1 and isinstance(kinds[0], Kind) else None
            if name and name not in self.dialect.unary and sum(kind == name for _, kind in self.vocabulary.kinds) < 2:
                return Objection(
                    "not_understood", f"I cannot tell what this asks about the {described(question.things)}."
                )
        return None

    def _about_objects(
        self, text: str, weights: Weights, taught: Taught, ids: Sequence[str], referent: Callable[[str, str], str]
    ) -> str | None:
        """ "s4 is a desk", "s4 and s5 are not red"; or "the table is a desk", which speaks of what looks like one."""

        def claim(text: str) -> Any:
            _, parses, objection = self._parsed(text, weights, taught)
            return next(
                (p.question.statement for p in parses if isinstance(p.question, Whether) and not objection), None
            )

        if not (match := _DESCRIPTION.fullmatch(text)):
            return None
        subject, denial, description = match.groups()
        described_as = claim(f"the thing is{' not' * bool(denial)} {description}")
        said = [c for c in getattr(described_as, "conditions", ()) if not isinstance(c, Anything)]
        if not said or not all(is_about(condition, (Kind, Attribute)) for condition in said):
            return None
        folded = {name.casefold(): name for name in ids}
        meant = [folded.get(word, "") for word in re.split(r"\s*(?:,|\band\b)[\s,]*", subject.casefold()) if word]
        if not all(meant):
            if not any(isinstance(node, Kind) for node in walk(tuple(said))) or not subject.casefold().startswith(
                "the "
            ):
                return None
            things = claim(f"there is {subject}")
            meant = [referent(subject, things_goal(things, self.dialect) if isinstance(things, Things) else "fail")]
        return statement_goal(And(tuple(Things((Name((each,)), *said)) for each in meant)), self.dialect)


def _misreading(sentence: Sentence, parses: Sequence[Parse]) -> Objection | None:
    """Why a sentence of known words was not understood, if it was not."""
    if len(sentence.mentions) > MAX_PHRASES:
        return Objection("not_understood", f"I can follow at most {MAX_PHRASES} phrases in a question.")
    if not parses:
        return Objection("not_understood", "I cannot tell what this asks.")
    if dropped := parses[0].dropped:
        return Objection("not_understood", f"I cannot fit {quoted(dropped)} into the question; try other words.")
    return None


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
    if not isinstance(node, Things) or isinstance(node.quantity, Every):
        return node
    conditions = {part for c in node.conditions for part in (c.parts if isinstance(c, And) else (c,))}
    return Things(tuple(sorted((c for c in conditions if not isinstance(c, Anything)), key=repr)), "", node.quantity)


def _among(question: Question, offers: Sequence[Offer]) -> Question:
    """ "Which of these is highest?" ranks the options alone."""
    names = tuple(dict.fromkeys(name for offer in offers for part in offer.parts for name in part))
    if not (isinstance(question, Which) and names and isinstance(extreme := question.things.conditions[0], Extreme)):
        return question
    ranked = replace(extreme, among=(Name(names), *extreme.among))
    return Which(replace(question.things, conditions=(ranked, *question.things.conditions[1:])))


@lru_cache(maxsize=1)
def _openings() -> dict[str, re.Pattern[str]]:
    def longest_first(pattern: str) -> str:
        phrases = sorted(expansions(pattern), key=len, reverse=True)
        return "|".join(re.sub(r" > (\w+)$", r"(?= \1\\b)", phrase) for phrase in phrases)

    return {wants: re.compile(rf"({longest_first(pattern)})\b") for wants, pattern in source()["collections"].items()}


def of_each_photo(line: str) -> tuple[str, str]:
    """What a question in plain lower-case words wants of the photos, and what it goes on to ask of each."""
    found = ((wants, match) for wants, opening in _openings().items() if (match := opening.match(line)))
    return next(((wants, line[match.end() :]) for wants, match in found), ("", line))


@lru_cache(maxsize=16)
def interpreter_for(lexicons: tuple[str, ...], vocabulary: Vocabulary, paper: bool = False) -> Interpreter:
    named = vocabulary.entities is not None
    try:
        lexicon = (entity_lexicon if named else picture_lexicon)(lexicons, vocabulary)
    except (tomllib.TOMLDecodeError, AttributeError, TypeError, ValueError) as error:
        raise InputError(f"The domain's lexicon is not valid: {error}.") from None
    dialect = Dialect(
        paper,
        getattr(lexicon, "source", {}).get("kind", "is_a"),
        named,
        vocabulary.photographed,
        attributes=frozenset(name for name, _ in vocabulary.attributes if name != "color"),
        relations=frozenset(vocabulary.relations),
        unary=frozenset(name for name, arity in vocabulary.predicates if arity == 1),
    )
    return Interpreter(lexicon, dialect, vocabulary)
