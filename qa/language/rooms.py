"""The lexicon of rooms: its file, the classes of the built-in perception, and a scene's own names."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache, lru_cache

from qa.domains import ROOMS
from qa.language.context import with_antecedents, with_claim
from qa.language.forms import Attribute, Kind, Room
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
from qa.language.names import attribute_cues, own_meanings
from qa.language.patterns import expansions
from qa.language.questions import about_a_room
from qa.language.readings import Vocabulary
from qa.vocabulary import built_in, kinds_of
from worlds.nouns import plural

Category = type[Kind] | type[Attribute] | type[Room]


class RoomLexicon(Lexicon):
    def read(self, text: str, taught: Mapping[str, str] | None = None) -> Sentence:
        return with_claim(with_antecedents(super().read(text, taught)))


@cache
def source() -> Source:
    return source_of(*ROOMS.lexicons)


def _wordings(category: Category, phrase: str) -> Iterable[str]:
    if category is Attribute:
        return (phrase, *(f"{phrase} {ending}" for ending in expansions("[in] (color|colour)|colored|coloured")))
    return (phrase, plural(phrase))


@cache
def base_lexicon() -> Lexicon:
    nouns = []
    for category, section, names in (
        (Kind, "nouns", [*built_in().classes, *built_in().kinds]),
        (Attribute, "colors", built_in().colors),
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


def picture_lexicon(lexicons: tuple[str, ...], vocabulary: Vocabulary) -> Lexicon:
    """With the scene's own names, and the words of the user's predicates and lexicon."""
    colors = {value for name, value in vocabulary.attributes if name == "color"}
    foreign: list[tuple[Category, str]] = [
        *((Kind, name) for name in sorted({*vocabulary.classes} - {*built_in().classes})),
        *((Attribute, name) for name in sorted(colors - {*built_in().colors})),
        *((Room, name) for name in sorted({*vocabulary.rooms} - {*built_in().rooms})),
    ]
    lexicon = _extended(tuple(foreign)) if foreign else base_lexicon()  # type: ignore[arg-type]
    meanings = list(own_meanings(vocabulary))
    for own in map(tomllib.loads, lexicons[1:]):
        for name, pattern in own.pop("attributes", {}).items():
            meanings += [cue for phrase in expansions(pattern) for cue in attribute_cues(name, phrase)]
        for phrase, meaning in listed_meanings(own):
            like = "restsOn" if meaning.category == "relation" else "color" * isinstance(meaning.value, Kind)
            meanings.append((phrase, meaning._replace(predicate=like or meaning.predicate)))
    added = gathered((" ".join(lexicon.spelt_out(phrase)), meaning) for phrase, meaning in meanings if phrase)
    for key, own_senses in added.items():  # "metal" may be a class as well as a material
        if isinstance(own_senses[0].value, Attribute):
            added[key] += tuple(meaning for meaning in lexicon.entries.get(key, ()) if named_by(meaning))
    return replace(lexicon, entries=lexicon.entries | added) if added else lexicon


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
        return meaning_of(replace(named, names=tuple(dict.fromkeys((*named.names, *also[named])))))

    entries = {phrase: tuple(map(widened, meanings)) for phrase, meanings in base.entries.items()}
    for said, own in added.items():
        category = type(own[0])
        others = [m for m in entries.get(said, ()) if type(named_by(m)) is not category and m != FILLER]
        entries[said] = (meaning_of(category(tuple(named.names[0] for named in own))), *others)
    return replace(base, entries=entries)
