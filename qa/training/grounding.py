"""Parses training questions with the weights so far, and runs the parses through Prolog."""

from collections.abc import Sequence
from dataclasses import dataclass

from qa.answering.features import wording
from qa.answering.inference import text, with_guesses
from qa.answering.model import Model
from qa.answering.readings import Reader, Reading
from qa.language.parser import Parse, parse
from qa.language.rooms import lexicon_for
from worlds.sampling import possible_worlds
from worlds.scene import Scene

WORLDS = 256
PAPER_WORLDS = 25


@dataclass(frozen=True)
class Example:
    question: str
    answer: frozenset[str]
    any_of: bool = False  # each item alone is a right answer
    generated: bool = False

    def accepts(self, value: object) -> bool:
        items = frozenset(text(value).split(", "))
        return items <= self.answer if self.any_of else items == self.answer


@dataclass(frozen=True)
class Lesson:
    """Questions about one scene."""

    scene: Scene
    examples: tuple[Example, ...]


@dataclass(frozen=True)
class Grounded:
    """`readings` are the parses that ask for the right type of answer; `rivals` are the rest, which are not run."""

    example: Example
    clues: list[str]
    readings: list[Reading]
    rivals: list[Parse]


@dataclass(frozen=True)
class Search:
    beam: int
    parses: int
    paper: bool = False


def _could_give(asks: str, answer: frozenset[str], colors: set[str]) -> bool:
    if answer <= {"yes", "no"}:
        return asks == "whether"
    if all(item.isdigit() for item in answer):
        return asks == "count"
    return asks in (("color", "choose") if answer <= colors else ("what", "choose", "where", "room"))


def ground(lesson: Lesson, model: Model, search: Search) -> list[Grounded]:
    scene = lesson.scene
    reader = Reader(possible_worlds(scene, PAPER_WORLDS if search.paper else WORLDS), paper=search.paper)
    lexicon, colors = lexicon_for(scene), scene.color_names
    grounded = []
    for example in lesson.examples:
        sentence = lexicon.read(example.question, model.taught)
        parses = parse(sentence, lexicon, model.parser, search.beam)
        fitting = [p for p in parses if _could_give(p.asks, example.answer, colors)]
        rivals = [p for p in parses if not _could_give(p.asks, example.answer, colors)]
        readings = [reader.reading(p) for p in _varied(fitting, search.parses)]
        if readings and not example.generated:
            readings = with_guesses(sentence, readings, reader, model)[0]
        if readings:
            grounded.append(Grounded(example, wording(sentence), readings, _varied(rivals, search.parses // 2)))
    return grounded


def _varied(parses: Sequence[Parse], count: int) -> list[Parse]:
    """The best parses, and the best of each other kind, so that a kind which is out of favour can win it back."""
    firsts = {parse.asks: parse for parse in reversed(parses)}
    return [parse for rank, parse in enumerate(parses) if rank < count or firsts[parse.asks] is parse]
