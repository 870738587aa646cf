"""Plain facts, for a domain of the user's own."""

from typing import ClassVar

from pydantic import Field, StrictFloat, StrictInt, StrictStr, field_validator

from worlds.records import Situation

MAX_FACTS = 200_000


class Facts(Situation):
    noun: ClassVar[str] = "set of facts"

    facts: tuple[tuple[StrictStr | StrictInt | StrictFloat, ...], ...] = Field(max_length=MAX_FACTS, repr=False)

    @field_validator("facts")
    @classmethod
    def _named(cls, facts: tuple[tuple, ...]) -> tuple[tuple, ...]:
        if not all(fact and isinstance(fact[0], str) for fact in facts):
            raise ValueError("each fact is a list of a predicate's name and its arguments")
        return facts
