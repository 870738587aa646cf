"""An answer, in any domain."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from qa.answering.setting import Setting
from qa.language.forms import Question
from qa.language.goals import Dialect
from qa.language.lexicon import Sentence
from qa.language.parser import Parse
from worlds.errors import InputError
from worlds.foodweb import Organism
from worlds.scene import Segment
from worlds.storage import StrPath

MAX_CHARACTERS = 1000
MAX_PHRASES = 24
FAINTEST = 5e-4  # less likely answers are left out of the distribution
Status = Literal["answered", "not_seen", "not_understood"]


@dataclass(frozen=True)
class Objection:
    status: Status
    reason: str


@dataclass(frozen=True)
class Reasoning:
    """What it takes to explain an answer later."""

    setting: Setting
    question: str
    options: tuple[str, ...] | None
    dialect: Dialect
    readings: tuple[tuple[Question, float], ...] = ()  # with their probabilities, the one behind the answer first
    values: tuple[Any, ...] = ()  # what the answer is made of, as Prolog has it


@dataclass(frozen=True)
class Answer:
    status: Status
    value: str | None = None
    probability: float = 0.0
    distribution: dict[str, float] = field(default_factory=dict)
    query: str | None = None
    objects: Sequence[Segment | Organism] = field(default_factory=list)
    reason: str | None = None
    note: str | None = None  # what to bear in mind about an answer
    reasoning: Reasoning | None = field(default=None, repr=False, compare=False)

    def __str__(self) -> str:
        return f"{self.value} ({self.probability:.2f})" if self.status == "answered" else f"{self.reason}"

    def explain(self) -> str:
        """How the question was read, the other readings, a proof, and the doubt that matters most."""
        from qa.explaining.explanation import explanation

        return str(explanation(self))

    def save_picture(self, path: StrPath) -> None:
        """The photo or web with the objects behind the answer marked, beside the answer's distribution."""
        from qa.explaining.pictures import answer_picture
        from worlds.drawing.canvas import save_picture

        save_picture(answer_picture(self), path)

    def _repr_html_(self) -> str:
        from qa.explaining.pictures import answer_html

        return answer_html(self)

    def to_dict(self) -> dict[str, Any]:
        unmasked = {"view": {"mask", "touches", "base"}}
        objects = [
            s.model_dump(mode="json", by_alias=True, exclude_defaults=True, exclude=unmasked) for s in self.objects
        ]
        return {f.name: getattr(self, f.name) for f in fields(self) if f.repr} | {"objects": objects}


def check_question(question: str) -> None:
    if not isinstance(question, str):
        raise InputError(f"The question must be text, not {type(question).__name__}.")
    if len(question) > MAX_CHARACTERS:
        raise InputError(f"The question has {len(question):,} characters; the limit is {MAX_CHARACTERS:,}.")
    check_characters(question, "The question")
    if not any(character.isalnum() for character in question):
        raise InputError("The question is empty.")


def check_characters(text: str, what: str) -> None:
    if broken := next((at for at, character in enumerate(text, start=1) if "\ud800" <= character <= "\udfff"), None):
        raise InputError(f"{what} is not valid Unicode at character {broken}.")


def misreading(sentence: Sentence, parses: Sequence[Parse], topic: str) -> Objection | None:
    """Why a sentence of known words was not understood, if it was not."""
    if len(sentence.mentions) > MAX_PHRASES:
        return Objection("not_understood", f"I can follow at most {MAX_PHRASES} phrases in a question.")
    if not parses:
        return Objection("not_understood", f"I cannot tell what this asks about the {topic}.")
    if dropped := parses[0].dropped:
        return Objection("not_understood", f"I cannot fit {quoted(dropped)} into the question; try other words.")
    return None


def quoted(phrases: Sequence[str]) -> str:
    return " or ".join(f"“{phrase}”" for phrase in dict.fromkeys(phrases))


def evenly_over(options: Sequence[str] | None) -> dict[str, float]:
    return {option: 1 / len(options) for option in options} if options else {}


def shown(distribution: dict[str, float]) -> dict[str, float]:
    return {value: p for rank, (value, p) in enumerate(distribution.items()) if p >= FAINTEST or not rank}
