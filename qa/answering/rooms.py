"""From a question and the worlds of a room to an answer."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import cast

from rapidfuzz import fuzz, process

from qa.answering import calibration
from qa.answering.answer import MAX_PHRASES, Answer, Objection, Reasoning, evenly_over, misreading, quoted, shown
from qa.answering.inference import Outcome, contenders, outcomes, reading_weights, summed, with_guesses
from qa.answering.model import Model
from qa.answering.readings import Reader
from qa.answering.room_options import among_options
from qa.answering.setting import Setting
from qa.language.forms import NONE, And, Choose, Count, Identify, Locate, Or, Question, Things, Whether
from qa.language.goals import Dialect, question_goal
from qa.language.lexicon import Lexicon, Sentence
from qa.language.parser import Parse, parse
from qa.language.rooms import lexicon_for
from qa.vocabulary import visible_names
from worlds.readers.sources import NO_OCR, can_read_diagrams
from worlds.sampling import Worlds
from worlds.scene import Scene, Segment


@dataclass(frozen=True)
class Working:
    """An answer before calibration, with what calibration and evaluation need to know of it."""

    answer: Answer
    asks: str = ""
    clues: list[float] = field(default_factory=list)
    readings: tuple[tuple[Question, float], ...] = ()


@lru_cache(maxsize=4)
def reader_for(worlds: Worlds, paper: bool, conditioned: bool = False) -> tuple[Reader, Lexicon]:
    reader = Reader(worlds, paper=paper, conditioned=conditioned)
    return reader, lexicon_for(reader.scene)


def answer_room(setting: Setting, question: str, options: tuple[str, ...] | None = None) -> Answer:
    model = setting.weights
    if cast(Scene, setting.situation).unfamiliar:
        reasoning = Reasoning(setting, question, options, Dialect())
        return Answer("not_seen", distribution=evenly_over(options), reason=no_room(), reasoning=reasoning)
    reader, lexicon = reader_for(setting.worlds, model.paper, bool(setting.evidence))
    working = worked_out(question, reader, lexicon, model)
    answer = finished(working, reader, lexicon, model, options)
    items = [answer.value] if answer.value in reader.scene.class_names else (answer.value or "").split(",")
    names = [(options and lexicon.name_of(item)) or item.strip() for item in items if item]
    values = tuple(int(name) if name.isdecimal() and working.asks != "what" else name for name in names)
    return replace(answer, reasoning=Reasoning(setting, question, options, reader.dialect, working.readings, values))


def no_room() -> str:
    if can_read_diagrams():
        return "This picture is not of a room that I know, and I can read no labels joined by arrows in it."
    return f"This picture is not of a room that I know. {NO_OCR}"


def finished(
    working: Working, reader: Reader, lexicon: Lexicon, model: Model, options: Sequence[str] | None = None
) -> Answer:
    answer, distribution = working.answer, working.answer.distribution
    if options is not None:
        return among_options(answer, working.asks, options, lexicon)
    if distribution and reader.dialect.loose and working.asks in model.calibration:
        distribution = calibration.calibrated(distribution, model.calibration[working.asks], working.clues)
    return replace(answer, distribution=shown(distribution), probability=distribution.get(answer.value or "", 0.0))


def best_parses(
    question: str, lexicon: Lexicon, model: Model, scene: Scene
) -> tuple[Sentence, list[Parse], Objection | None]:
    """The parses, best first, and what was not understood. Close words are suggested from the scene's."""
    sentence = lexicon.read(question, model.taught)
    too_long = len(sentence.mentions) > MAX_PHRASES
    parses = [] if too_long else parse(sentence, lexicon, model.parser)
    if not sentence.unknown:
        return sentence, parses, misreading(sentence, parses, "picture")
    names = [name.replace("_", " ") for name in visible_names(scene)]
    close = [name for name, _, _ in process.extract(sentence.unknown[-1], names, scorer=fuzz.ratio, limit=3)]
    reason = f"I do not know {quoted(sentence.unknown)}. The closest words that I know: {', '.join(close)}."
    return sentence, parses, Objection("not_understood", reason)


def worked_out(question: str, reader: Reader, lexicon: Lexicon, model: Model) -> Working:
    sentence, parses, misread = best_parses(question, lexicon, model, reader.scene)
    if misread and not parses:
        return Working(Answer(misread.status, reason=misread.reason))
    readings, objection = with_guesses(sentence, [reader.reading(p) for p in contenders(parses)], reader, model)
    objection = misread or objection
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
    ranked = sorted(zip(found, weights.tolist(), strict=True), key=lambda pair: (pair[0] is not source, -pair[1]))
    forms = tuple(
        (outcome.reading.parse.question, weight) for outcome, weight in ranked if not outcome.reading.relaxation
    )
    return Working(answer, "whether" if value == "0" else parses[0].asks, clues, forms)  # 0 is another way to say no


def _support(source: Outcome, value: str, reader: Reader) -> float:
    if source.reading.node is None:
        weights = {str(v): p for v, p in (source.reading.values or {}).items()}
        return 0.1 if source.reading.relaxation else weights.get(value, 0.0)
    number = source.segments[value.split(", ")[0] if value not in source.segments else value]
    return source.reading.node.segments[number] * max(reader.scene.segments[number].classes.values(), default=0)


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
