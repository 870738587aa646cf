"""The lexicon of rooms: its file, the classes of the built-in perception, and a scene's own names."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache, lru_cache

from qa.domains import ROOMS
from qa.language.context import with_antecedents, with_claim
from qa.language.forms import Color, Kind, Room
from qa.language.lexicon import (
    FILLER,
    Lexicon,
    Meaning,
    Named,
    Phrase,
    Sentence,
    Source,
    gathered,
    listed_meanings,
    meaning_of,
    named_by,
    relation,
    source_of,
)
from qa.language.patterns import expansions
from qa.language.questions import about_a_room
from qa.vocabulary import built_in, kinds_of
from worlds.nouns import plural
from worlds.scene import Scene

Category = type[Kind] | type[Color] | type[Room]


class RoomLexicon(Lexicon):
    def read(self, text: str, taught: Mapping[str, str] | None = None) -> Sentence:
        return with_claim(with_antecedents(super().read(text, taught)))


@cache
def source() -> Source:
    return source_of(ROOMS.lexicon)


def _wordings(category: Category, phrase: str) -> Iterable[str]:
    if category is Color:
        return (phrase, *(f"{phrase} {ending}" for ending in expansions("[in] (color|colour)|colored|coloured")))
    return (phrase, plural(phrase))


@cache
def base_lexicon() -> Lexicon:
    nouns = []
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
            nouns.append((phrase, meaning_of(category((name,)))))
    entries = gathered([*nouns, *listed_meanings(source())])
    return RoomLexicon(entries, source()["rewrites"], about_a_room, tuple(map(relation, source()["traces"])))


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
        phrase = " ".join(base.spelt_out(name))
        meanings = map(named_by, base.entries.get(tuple(phrase.split()), ()))
        ours = [named.names[0] for named in meanings if isinstance(named, category)]
        for broader in (kind for own_name in ours for kind in (own_name, *kinds_of(own_name))):
            also[category((broader,))].append(name)
        if phrase and phrase.replace(" ", "_") not in (*ours, *map(plural, ours)):
            for wording in dict.fromkeys(_wordings(category, phrase)):
                added[tuple(wording.split())].append(category((name,)))

    def widened(meaning: Meaning) -> Meaning:
        named = named_by(meaning)
        if named is None or named not in also:
            return meaning
        return meaning_of(type(named)(tuple(dict.fromkeys((*named.names, *also[named])))))

    entries = {phrase: tuple(map(widened, meanings)) for phrase, meanings in base.entries.items()}
    for said, own in added.items():
        category = type(own[0])
        others = [m for m in entries.get(said, ()) if type(named_by(m)) is not category and m != FILLER]
        entries[said] = (meaning_of(category(tuple(named.names[0] for named in own))), *others)
    return replace(base, entries=entries)
