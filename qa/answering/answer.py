"""From a question and a scene's worlds to an answer."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from rapidfuzz import fuzz, process

from qa.answering import calibration
from qa.answering.inference import Outcome, contenders, outcomes, reading_weights, summed, with_guesses
from qa.answering.model import Model
from qa.answering.readings import Objection, Reader, Status
from qa.language.forms import NONE, And, Choose, Count, Identify, Locate, Or, Things, Whether
from qa.language.goals import question_goal
from qa.language.lexicon import Lexicon, Sentence, lexicon_for
from qa.language.parser import Parse, parse
from qa.language.words import words
from qa.vocabulary import visible_names
from worlds.errors import InputError
from worlds.sampling import recent_worlds
from worlds.scene import Scene, Segment

MAX_CHARACTERS = 1000
MAX_PHRASES = 24
FAINTEST = 5e-4  # less likely answers are left out of the distribution


@dataclass(frozen=True)
class Answer:
    status: Status
    value: str | None = None
    probability: float = 0.0
    distribution: dict[str, float] = field(default_factory=dict)
    query: str | None = None
    objects: list[Segment] = field(default_factory=list)
    reason: str | None = None
    note: str | None = None  # what to bear in mind about an answer

    def __str__(self) -> str:
        return f"{self.value} ({self.probability:.2f})" if self.status == "answered" else f"{self.reason}"

    def to_dict(self) -> dict[str, Any]:
        unmasked = {"view": {"mask", "touches", "base"}}
        objects = [
            s.model_dump(mode="json", by_alias=True, exclude_defaults=True, exclude=unmasked) for s in self.objects
        ]
        return vars(self) | {"objects": objects}


@dataclass(frozen=True)
class Working:
    """An answer before calibration, with what calibration and evaluation need to know of it."""

    answer: Answer
    asks: str = ""
    clues: list[float] = field(default_factory=list)


@lru_cache(maxsize=4)
def reader_for(scene: Scene, worlds: int, seed: int, paper: bool) -> tuple[Reader, Lexicon]:
    return Reader(recent_worlds(scene, worlds, seed), paper=paper), lexicon_for(scene)


def answer_question(
    question: str, reader: Reader, lexicon: Lexicon, model: Model, options: Sequence[str] | None = None
) -> Answer:
    working = worked_out(question, reader, lexicon, model)
    answer, distribution = working.answer, working.answer.distribution
    if options is not None:
        return _among_options(answer, options, lexicon)
    if distribution and reader.dialect.loose and working.asks in model.calibration:
        distribution = calibration.calibrated(distribution, model.calibration[working.asks], working.clues)
    shown = {value: p for rank, (value, p) in enumerate(distribution.items()) if p >= FAINTEST or not rank}
    return replace(answer, distribution=shown, probability=shown.get(answer.value or "", 0.0))


def check_question(question: str) -> None:
    if not isinstance(question, str):
        raise InputError(f"The question must be text, not {type(question).__name__}.")
    if len(question) > MAX_CHARACTERS:
        raise InputError(f"The question has {len(question):,} characters; the limit is {MAX_CHARACTERS:,}.")
    if not any(character.isalnum() for character in question):
        raise InputError("The question is empty.")


def best_parses(
    question: str, lexicon: Lexicon, model: Model, scene: Scene
) -> tuple[Sentence, list[Parse], Objection | None]:
    """The parses, best first, and what was not understood. Close words are suggested from the scene's."""
    sentence = lexicon.read(question, model.taught)
    too_long = len(sentence.mentions) > MAX_PHRASES
    parses = [] if too_long else parse(sentence, lexicon.traces, model.parser)
    if sentence.unknown:
        names = [name.replace("_", " ") for name in visible_names(scene)]
        close = [name for name, _, _ in process.extract(sentence.unknown[-1], names, scorer=fuzz.ratio, limit=3)]
        reason = f"I do not know {_quoted(sentence.unknown)}. The closest words that I know: {', '.join(close)}."
    elif too_long:
        reason = f"I can follow at most {MAX_PHRASES} phrases in a question."
    elif not parses:
        reason = "I cannot tell what this asks about the picture."
    elif parses[0].dropped:
        reason = f"I cannot fit {_quoted(parses[0].dropped)} into the question; try other words."
    else:
        return sentence, parses, None
    return sentence, parses, Objection("not_understood", reason)


def worked_out(question: str, reader: Reader, lexicon: Lexicon, model: Model) -> Working:
    sentence, parses, misreading = best_parses(question, lexicon, model, reader.scene)
    if misreading and not parses:
        return Working(Answer(misreading.status, reason=misreading.reason))
    readings, objection = with_guesses(sentence, [reader.reading(p) for p in contenders(parses)], reader, model)
    objection = misreading or objection
    found, weights = outcomes(sentence, readings, reader, model), reading_weights(readings, model)
    distribution = summed(found, weights)
    if not distribution:
        objection = objection or Objection("not_seen", "Nothing that I see answers this.")
        query = question_goal(parses[0].question, reader.dialect)
        return Working(Answer(objection.status, query=query, reason=objection.reason), parses[0].asks)

    value, top = next(iter(distribution.items()))
    source = max(zip(found, weights, strict=True), key=lambda pair: pair[1] * pair[0].answers.get(value, 0))[0]
    query = question_goal(source.reading.parse.question, reader.dialect)
    clues = calibration.evidence(top, _support(source, value, reader), objection is not None)
    if objection:
        answer = Answer(objection.status, distribution=distribution, query=query, reason=objection.reason)
    else:
        answer = Answer("answered", value, top, distribution, query, _objects(source, value, reader))
    return Working(answer, "whether" if value == "0" else parses[0].asks, clues)  # 0 is another way to say no


def _support(source: Outcome, value: str, reader: Reader) -> float:
    if source.reading.node is None:
        weights = {str(v): p for v, p in (source.reading.values or {}).items()}
        return 0.1 if source.reading.relaxation else weights.get(value, 0.0)
    number = source.segments[value.split(", ")[0] if value not in source.segments else value]
    return source.reading.node.segments[number] * max(reader.scene.segments[number].classes.values(), default=0)


def _quoted(phrases: Sequence[str]) -> str:
    return " or ".join(f"“{phrase}”" for phrase in dict.fromkeys(phrases))


def _objects(source: Outcome, value: str, reader: Reader) -> list[Segment]:
    """The segments that the answer names, counts, places or finds to be there."""
    segments, question = reader.scene.segments, source.reading.parse.question
    if source.segments:
        items = [value] if value in source.segments else value.split(", ")
        return [segments[number] for number in dict.fromkeys(source.segments[item] for item in items)]
    match question:
        case Count(things) | Locate(things) | Identify(_, things):
            subjects = [things]
        case Whether(statement) if value == "yes":
            subjects = _subjects(statement)
        case Choose(alternatives):
            subjects = _subjects(dict(alternatives).get(value))
        case _:
            subjects = []
    by_id = {name: segment for segment in segments for name in (segment.id, *segment.twins)}
    chosen: list[str] = []
    for things in subjects:
        found = reader.things(things).each
        ranked = sorted(found, key=lambda name: -found[name])
        likely = sum(p >= 0.5 for p in found.values()) or 1
        chosen += ranked[: int(value) if isinstance(question, Count) else 1 if isinstance(question, Locate) else likely]
    return [by_id[name].model_copy(update={"id": name}) for name in dict.fromkeys(chosen)]


def _subjects(statement: object) -> list[Things]:
    if isinstance(statement, And | Or):
        return [things for part in statement.parts for things in _subjects(part)]
    return [statement] if isinstance(statement, Things) and statement.quantity != NONE else []


def _among_options(answer: Answer, options: Sequence[str], lexicon: Lexicon) -> Answer:
    def meaning(option: str) -> frozenset[str]:
        return frozenset(lexicon.name_of(item) or " ".join(words(item)) for item in option.split(","))

    ours = [(meaning(value), probability) for value, probability in answer.distribution.items()]
    offered = {option: meaning(option) for option in options}
    chances = {option: sum(p for found, p in ours if found == meant) for option, meant in offered.items()}
    total = sum(chances.values())
    shares = {option: chance / total if total else 1 / len(chances) for option, chance in chances.items()}
    distribution = dict(sorted(shares.items(), key=lambda item: -item[1]))
    if answer.status != "answered" or not total:
        status = "not_seen" if answer.status == "answered" else answer.status
        reason = answer.reason or f"None of the options fits what I see; my own answer is “{answer.value}”."
        return Answer(status, distribution=distribution, query=answer.query, reason=reason)
    value, probability = next(iter(distribution.items()))
    objects = answer.objects if offered[value] == meaning(answer.value or "") else []
    return Answer("answered", value, probability, distribution, answer.query, objects)
