"""Finds the phrases of a question and everything that each could mean."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from qa.language.forms import Anything, Attribute, Bound, Extreme, Kind, Quantity, Region, Relation, Room, Things
from qa.language.patterns import expansions
from qa.language.questions import Questions
from qa.language.words import END, START, corrected, words
from worlds.nouns import plural

Phrase = tuple[str, ...]
Named = Kind | Attribute | Room
Source = dict[str, Any]


class Meaning(NamedTuple):
    category: str  # of the grammar; or "filler", or "cue"
    value: Any = None
    predicate: str = ""  # its name in features, the same for all nouns


FILLER = Meaning("filler")
UNKNOWN = Meaning("things", Things((Anything(),)), "unknown")
OTHER_SECTIONS = ("kinds", "links", "rewrites", "options", "nouns", "colors", "rooms", "collections")
_SHADES = ("light", "dark", "bright")
_ARTICLES = dict.fromkeys(("the", "this", "that", "these", "those", "my", "our", "your"), "the") | dict.fromkeys(
    ("a", "an", "any", "some", "no"), "a"
)


@dataclass(frozen=True)
class Mention:
    text: str
    start: int
    end: int
    meanings: tuple[Meaning, ...]
    optional: bool


@dataclass(frozen=True)
class Sentence:
    words: Phrase  # with the ends marked
    mentions: tuple[Mention, ...]
    cues: frozenset[str]
    unknown: tuple[str, ...]

    @cached_property
    def outline(self) -> Phrase:
        """The words, with each phrase that has one clear category replaced by it."""
        outline = list(self.words)
        for mention in reversed(self.mentions):
            if not mention.optional:
                outline[mention.start : mention.end] = [f"<{mention.meanings[0].predicate}>"]
        return tuple(outline)


@dataclass(frozen=True, eq=False)
class Lexicon:
    entries: dict[Phrase, tuple[Meaning, ...]]
    rewrites: dict[str, str]
    questions: Questions
    traces: tuple[Relation, ...] = ()
    named: ClassVar[bool] = False  # whether its entities have names

    @cached_property
    def known(self) -> dict[str, bool]:
        """Each word of any phrase, and whether it is a function word."""
        functional = {word for phrase, meanings in self.entries.items() if not named_by(meanings[0]) for word in phrase}
        return {word: word in functional for phrase in (*self.entries, self.rewrites) for word in phrase}

    @cached_property
    def _longest(self) -> int:
        return max(map(len, self.entries))

    def normalised(self, text: str, taught: Mapping[str, str] | None = None) -> Phrase:
        """`taught` gives the known words that a model has learned some new phrases to mean."""
        line = f" {' '.join(words(text))} "
        for phrase, meant in (taught or {}).items():
            line = line.replace(f" {phrase} ", f" {meant} ")
        mended = [word for written in line.split() for word in corrected(written, self.known)]
        return tuple(word for written in mended for word in self.rewrites.get(written, written).split())

    def spelt_out(self, text: str) -> Phrase:
        """The words of a name, with no spelling mended."""
        return tuple(word for written in words(text) for word in self.rewrites.get(written, written).split())

    def read(self, text: str, taught: Mapping[str, str] | None = None) -> Sentence:
        return self.sentence((START, *self.normalised(text, taught), END))

    def sentence(self, line: Phrase, strange: tuple[Meaning, ...] = (UNKNOWN, FILLER)) -> Sentence:
        """`strange` is what a word that is in no entry can mean."""
        mentions: list[Mention] = []
        cues, unknown, article = set(), [], ""
        for start, end, meanings in self._phrases(line):
            phrase = " ".join(line[start:end])
            article = next((_ARTICLES[word] for word in reversed(line[start:end]) if word in _ARTICLES), article)
            if not meanings:
                unknown.append(phrase)
                meanings = strange
            cues |= {meaning.value for meaning in meanings if meaning.category == "cue"}
            proper = tuple(_with_article(m, article) for m in meanings if m.category not in ("cue", "filler"))
            if proper:
                mentions.append(Mention(phrase, start, end, proper, optional=len(proper) < len(meanings)))
                article = "" if proper[0].category in ("things", "relation") else article
        return Sentence(line, tuple(mentions), frozenset(cues), tuple(unknown))

    def _phrases(self, line: Phrase) -> Iterator[tuple[int, int, tuple[Meaning, ...]]]:
        """The longest known phrase at each place, from left to right."""
        start = 0
        while start < len(line):
            end, meanings = self.longest_at(line, start)
            if line[start] in _SHADES and any(m.predicate == "color" for m in self.longest_at(line, start + 1)[1]):
                end, meanings = start + 1, ()  # "light blue" has no light in it
            yield start, end, meanings
            start = end

    def longest_at(self, line: Phrase, start: int) -> tuple[int, tuple[Meaning, ...]]:
        for end in range(min(start + self._longest, len(line)), start, -1):
            phrase = line[start:end]
            if meanings := self.entries.get((*phrase, ">", *line[end : end + 1])) or self.entries.get(phrase):
                return end, meanings
        number = line[start].isdecimal() and len(line[start]) < 7
        return start + 1, (Meaning("number", int(line[start]), "number"),) if number else ()

    def name_of(self, text: str) -> str | None:
        """The class, colour, room or number that a phrase names."""
        line = tuple(word for word in self.normalised(text) if word not in _ARTICLES)
        end, meanings = self.longest_at(line, 0) if line else (0, ())
        for meaning in meanings if end == len(line) else ():
            if meaning.category == "number":
                return str(meaning.value)
            if named := named_by(meaning):
                return named.names[0]
        return None


def _with_article(meaning: Meaning, article: str) -> Meaning:
    if meaning.category != "things":
        return meaning
    return meaning._replace(value=replace(meaning.value, article=article))


def meaning_of(named: Named) -> Meaning:
    if isinstance(named, Kind):
        return Meaning("things", Things((named,)), "noun")
    return Meaning("room", named, "room") if isinstance(named, Room) else Meaning("condition", named, "color")


def named_by(meaning: Meaning) -> Named | None:
    if meaning.predicate == "noun":
        return meaning.value.conditions[0]
    return meaning.value if meaning.predicate in ("color", "room") else None


def relation(key: str) -> Relation:
    predicate, _, label = key.partition(" ")
    return Relation(predicate.lstrip("~"), predicate.startswith("~"), label.replace("_", " "))


def source_of(*texts: str) -> Source:
    """Lexicon files, each adding to those before it and to the words that all domains share."""
    source = tomllib.loads(Path(__file__).with_name("english.toml").read_text("utf-8"))
    for own in map(tomllib.loads, texts):
        tables = {name: source.get(name, {}) | table for name, table in own.items() if isinstance(table, dict)}
        source |= own | tables | {"filler": "|".join(filter(None, (source["filler"], own.get("filler"))))}
    return source


def listed_meanings(source: Source) -> Iterator[tuple[str, Meaning]]:
    """Each phrase of a lexicon file with each of its meanings."""
    sections = {
        "idioms": lambda key: meaning_of(Kind((key,))),
        "anything": lambda key: Meaning("things", Things((Anything(key),)), key),
        "qualities": lambda key: Meaning("condition", Kind((key,)), "quality"),
        "relations": lambda key: Meaning("relation", relation(key), key.split()[0]),
        "verbs": lambda key: Meaning("relation", relation(key), key),
        "regions": lambda key: Meaning("condition", Region(key.split()[0], key.split()[-1]), key.split()[0]),
        "superlatives": lambda key: Meaning("superlative", Extreme(*key.split()), key),
        "directions": lambda key: Meaning("direction", key, key),
        "connectives": lambda key: Meaning(key, None, key),
        "comparisons": lambda key: Meaning("comparison", key, key),
        "bounds": lambda key: Meaning("comparison", Bound(key), key),
        "numbers": lambda key: Meaning("number", int(key), "number"),
        "quantities": lambda key: Meaning("quantity", Quantity(key.split()[0], int(key.split()[1])), "quantity"),
        "cues": lambda key: Meaning("cue", key),
        "attributes": lambda key: Meaning("cue", key),
    }
    if strange := {key for key, value in source.items() if isinstance(value, dict)} - {*sections, *OTHER_SECTIONS}:
        raise ValueError(f"[{min(strange)}] is not a section that a lexicon has")
    for key, pattern in source.get("kinds", {}).items():
        wordings = dict.fromkeys(form for phrase in expansions(pattern) for form in (phrase, plural(phrase)))
        yield from product(wordings, kind_meanings(key))
    for section, meaning in sections.items():
        for key, pattern in source.get(section, {}).items():
            yield from ((phrase, meaning(key)) for phrase in expansions(pattern))
    for category, links in source.get("links", {}).items():
        for key, pattern in links.items():
            yield from (
                (phrase, Meaning(category, relation(key), f"{category} {key}")) for phrase in expansions(pattern)
            )
    yield from ((phrase, FILLER) for phrase in expansions(source.get("filler", "")) if phrase)


def kind_meanings(name: str) -> tuple[Meaning, Meaning]:
    """As in "a predator", and as in "is a predator"."""
    return meaning_of(Kind((name,))), Meaning("condition", Kind((name,)), "is")


def gathered(meanings: Iterable[tuple[str, Meaning]]) -> dict[Phrase, tuple[Meaning, ...]]:
    entries: dict[Phrase, list[Meaning]] = defaultdict(list)
    for phrase, meaning in meanings:
        entries[tuple(phrase.split())].append(meaning)
    return {phrase: tuple(found) for phrase, found in entries.items()}
