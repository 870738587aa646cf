"""An answer, as data."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from qa.answering.setting import Setting
from qa.language.readings import Reading, Status
from worlds.records import Entity


@dataclass(frozen=True)
class Witness:
    """The world that an answer's objects, proof and picture come from."""

    world: int
    claims: tuple[str, ...]  # goals that hold just where the answer is as it is


@dataclass(frozen=True)
class Reasoning:
    """What it takes to explain an answer later."""

    setting: Setting
    question: str
    options: tuple[str, ...] | None
    readings: tuple[tuple[Reading, float], ...] = ()  # with their probabilities, the one behind the answer first
    witness: Witness | None = None


@dataclass(frozen=True)
class Answer:
    status: Status
    value: str | None = None
    probability: float = 0.0
    distribution: dict[str, float] = field(default_factory=dict)
    query: str | None = None
    objects: Sequence[Entity] = field(default_factory=list)
    reason: str | None = None
    note: str | None = None  # what to bear in mind about an answer
    reasoning: Reasoning | None = field(default=None, repr=False, compare=False)

    def __str__(self) -> str:
        return f"{self.value} ({self.probability:.2f})" if self.status == "answered" else f"{self.reason}"

    def to_dict(self) -> dict[str, Any]:
        unmasked = {"view": {"mask", "touches", "base"}}
        objects = [
            s.model_dump(mode="json", by_alias=True, exclude_defaults=True, exclude=unmasked) for s in self.objects
        ]
        return {f.name: getattr(self, f.name) for f in fields(self) if f.repr} | {"objects": objects}
