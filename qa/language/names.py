"""Words for what a situation or a user's program names: they need no lexicon and no training."""

import re
from collections.abc import Iterator

from qa.language.forms import Attribute, Kind, Relation
from qa.language.lexicon import Meaning, meaning_of
from qa.language.questions import ATTRIBUTE
from qa.language.readings import Vocabulary
from qa.language.words import inflections, words
from worlds.nouns import plural


def spaced(name: str) -> str:
    return " ".join(words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))


def attribute_cues(name: str, phrase: str) -> Iterator[tuple[str, Meaning]]:
    for wording in (phrase, plural(phrase)):
        for said in (wording, f"what {wording}", f"which {wording}"):
            cues = ["color", f"{ATTRIBUTE}{name}", *["list"] * (wording != phrase)]
            yield from ((said, Meaning("cue", cue)) for cue in cues)


def own_meanings(vocabulary: Vocabulary) -> Iterator[tuple[str, Meaning]]:
    """The parser takes each as it would a colour, a noun or a relation that it knows."""
    named = vocabulary.entities is not None
    others = [(name, value) for name, value in vocabulary.attributes if name != "color"]
    for name, value in others:
        yield spaced(value), meaning_of(Attribute((value,), name))
    for name in dict(others):
        yield from attribute_cues(name, spaced(name))
    for name in (name for name, arity in vocabulary.predicates if arity == 1):
        yield from ((wording, meaning_of(Kind((name,)))) for wording in (spaced(name), plural(spaced(name))))
        yield spaced(name), Meaning("condition", Kind((name,)), "is" if named else "color")
    for name in (*vocabulary.relations, *(name for name, arity in vocabulary.predicates if arity == 2)):
        verb, _, rest = spaced(name).partition(" ")
        like = "eats eats" if named else "restsOn"
        for form in inflections(verb):
            yield f"{form} {rest}".strip(), Meaning("relation", Relation(name), like)
            yield f"{form} {rest} by".replace("  ", " "), Meaning("relation", Relation(name, True), like)
