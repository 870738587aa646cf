"""Finds the phrases of a question and everything that each could mean."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from qa.language.forms import Anything, Color, Extreme, Kind, Quantity, Region, Relation, Room, Things
from qa.language.patterns import expansions, plural
from qa.language.words import END, START, corrected, words
from qa.vocabulary import built_in, kinds_of
from worlds.scene import Scene

Phrase = tuple[str, ...]
Named = Kind | Color | Room
Category = type[Kind] | type[Color] | type[Room]


class Meaning(NamedTuple):
    category: str  # of the grammar; or "filler", or "cue"
    value: Any = None
    predicate: str = ""  # its name in features, the same for all nouns


FILLER = Meaning("filler")
UNKNOWN = Meaning("things", Things((Anything(),)), "unknown")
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
    traces: tuple[Relation, ...]

    @cached_property
    def known(self) -> dict[str, bool]:
        """Each word of any phrase, and whether it is a function word."""
        functional = {word for phrase, meanings in self.entries.items() if not _named(meanings[0]) for word in phrase}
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

    def read(self, text: str, taught: Mapping[str, str] | None = None) -> Sentence:
        line = (START, *self.normalised(text, taught), END)
        mentions: list[Mention] = []
        cues, unknown, article = set(), [], ""
        for start, end, meanings in self._phrases(line):
            phrase = " ".join(line[start:end])
            article = next((_ARTICLES[word] for word in reversed(line[start:end]) if word in _ARTICLES), article)
            if not meanings:
                unknown.append(phrase)
                meanings = (UNKNOWN, FILLER)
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
            end, meanings = self._longest_at(line, start)
            if line[start] in _SHADES and any(m.predicate == "color" for m in self._longest_at(line, start + 1)[1]):
                end, meanings = start + 1, ()  # "light blue" has no light in it
            yield start, end, meanings
            start = end

    def _longest_at(self, line: Phrase, start: int) -> tuple[int, tuple[Meaning, ...]]:
        for end in range(min(start + self._longest, len(line)), start, -1):
            phrase = line[start:end]
            if meanings := self.entries.get((*phrase, ">", *line[end : end + 1])) or self.entries.get(phrase):
                return end, meanings
        number = line[start].isdecimal() and len(line[start]) < 7
        return start + 1, (Meaning("number", int(line[start]), "number"),) if number else ()

    def name_of(self, text: str) -> str | None:
        """The class, colour, room or number that a phrase names."""
        line = tuple(word for word in self.normalised(text) if word not in _ARTICLES)
        for meaning in self.entries.get(line, ()):
            if meaning.category == "number":
                return str(meaning.value)
            if named := _named(meaning):
                return named.names[0]
        return None


def _with_article(meaning: Meaning, article: str) -> Meaning:
    if meaning.category != "things":
        return meaning
    return meaning._replace(value=replace(meaning.value, article=article))


def _meaning(named: Named) -> Meaning:
    if isinstance(named, Kind):
        return Meaning("things", Things((named,)), "noun")
    return Meaning("room", named, "room") if isinstance(named, Room) else Meaning("condition", named, "color")


def _named(meaning: Meaning) -> Named | None:
    if meaning.predicate == "noun":
        return meaning.value.conditions[0]
    return meaning.value if meaning.predicate in ("color", "room") else None


def _wordings(category: Category, phrase: str) -> Iterable[str]:
    if category is Color:
        return (phrase, *(f"{phrase} {ending}" for ending in expansions("[in] (color|colour)|colored|coloured")))
    return (phrase, plural(phrase))


def _relation(key: str) -> Relation:
    predicate, _, label = key.partition(" ")
    return Relation(predicate.lstrip("~"), predicate.startswith("~"), label.replace("_", " "))


@cache
def source() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("rooms.toml").read_text(encoding="utf-8"))


def _function_words() -> Iterator[tuple[str, Meaning]]:
    sections = {
        "idioms": lambda key: _meaning(Kind((key,))),
        "anything": lambda key: Meaning("things", Things((Anything(key),)), key),
        "relations": lambda key: Meaning("relation", _relation(key), key.split()[0]),
        "regions": lambda key: Meaning("condition", Region(*key.split()), key.split()[0]),
        "superlatives": lambda key: Meaning("superlative", Extreme(*key.split()), key),
        "connectives": lambda key: Meaning(key, None, key),
        "comparisons": lambda key: Meaning("comparison", key, key),
        "numbers": lambda key: Meaning("number", int(key), "number"),
        "quantities": lambda key: Meaning("quantity", Quantity(key.split()[0], int(key.split()[1])), "quantity"),
        "cues": lambda key: Meaning("cue", key),
    }
    for section, meaning in sections.items():
        for key, pattern in source()[section].items():
            yield from ((phrase, meaning(key)) for phrase in expansions(pattern))
    yield from ((phrase, FILLER) for phrase in expansions(source()["filler"]))


@cache
def base_lexicon() -> Lexicon:
    entries: dict[Phrase, list[Meaning]] = defaultdict(list)
    for category, section, names in (
        (Kind, "nouns", [*built_in().classes, *built_in().kinds]),
        (Color, "colors", built_in().colors),
        (Room, "rooms", built_in().rooms),
    ):
        own = [(written, name) for name in names for written in (name.replace("_", " "), name.replace("_", ""))]
        synonyms = [(phrase, name) for name, pattern in source()[section].items() for phrase in expansions(pattern)]
        pairs = own + synonyms
        inflected = [(wording, name) for phrase, name in pairs for wording in list(_wordings(category, phrase))[1:]]
        for phrase, name in dict(pairs + inflected[::-1] + synonyms).items():  # so "books" is the plural of "book"
            entries[tuple(phrase.split())].append(_meaning(category((name,))))
    for phrase, meaning in _function_words():
        entries[tuple(phrase.split())].append(meaning)
    traces = tuple(map(_relation, source()["traces"]))
    return Lexicon({phrase: tuple(meanings) for phrase, meanings in entries.items()}, source()["rewrites"], traces)


def lexicon_for(scene: Scene) -> Lexicon:
    """The lexicon, with the scene's own names for classes, colours and rooms."""
    classes = {*scene.recall, *scene.class_names}
    return lexicon_with(classes, scene.color_names, set(scene.room))


def lexicon_with(classes: set[str], colors: set[str], rooms: set[str]) -> Lexicon:
    foreign: list[tuple[Category, str]] = [
        *((Kind, name) for name in sorted(classes - {*built_in().classes})),
        *((Color, name) for name in sorted(colors - {*built_in().colors})),
        *((Room, name) for name in sorted(rooms - {*built_in().rooms})),
    ]
    return _extended(tuple(foreign)) if foreign else base_lexicon()  # type: ignore[arg-type]


@lru_cache(maxsize=16)
def _extended(foreign: tuple[tuple[Category, str], ...]) -> Lexicon:
    base = base_lexicon()
    also: dict[Named, list[str]] = defaultdict(list)  # a scene's "couch" is a sofa, and so furniture
    added: dict[Phrase, list[Named]] = defaultdict(list)
    for category, name in foreign:
        phrase = " ".join(word for written in words(name) for word in base.rewrites.get(written, written).split())
        meanings = map(_named, base.entries.get(tuple(phrase.split()), ()))
        ours = [named.names[0] for named in meanings if isinstance(named, category)]
        for broader in (kind for own_name in ours for kind in (own_name, *kinds_of(own_name))):
            also[category((broader,))].append(name)
        if phrase and phrase.replace(" ", "_") not in ours:
            for wording in dict.fromkeys(_wordings(category, phrase)):
                added[tuple(wording.split())].append(category((name,)))

    def widened(meaning: Meaning) -> Meaning:
        named = _named(meaning)
        if named is None or named not in also:
            return meaning
        return _meaning(type(named)(tuple(dict.fromkeys((*named.names, *also[named])))))

    entries = {phrase: tuple(map(widened, meanings)) for phrase, meanings in base.entries.items()}
    for said, own in added.items():
        category = type(own[0])
        others = [m for m in entries.get(said, ()) if type(_named(m)) is not category and m != FILLER]
        entries[said] = (_meaning(category(tuple(named.names[0] for named in own))), *others)
    return Lexicon(entries, base.rewrites, base.traces)
