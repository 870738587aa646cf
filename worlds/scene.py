"""A scene: what a segmenter believes about one photo, as plain data and as a JSON file."""

from collections import Counter
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import AfterValidator, Field, model_validator

from worlds.errors import InputError
from worlds.photos import encoded
from worlds.records import ROUNDING, Name, Probability, Record, Situation

MAX_SEGMENTS = 2000
MAX_COPIES = 20


def _at_most_one(posterior: dict[Any, float]) -> dict[Any, float]:
    if sum(posterior.values()) > 1 + ROUNDING:
        raise ValueError(f"probabilities sum to {sum(posterior.values()):.3g}, which is more than 1")
    return posterior


def _ordered(span: tuple[float, float, float]) -> tuple[float, float, float]:
    low, high, mean = span
    if not low - 1e-9 <= mean <= high + 1e-9:
        raise ValueError(f"{list(span)} is not [min, max, mean]")
    return span


Posterior = Annotated[dict[Name, Probability], AfterValidator(_at_most_one)]
Copies = Annotated[dict[Annotated[int, Field(ge=2, le=MAX_COPIES)], Probability], AfterValidator(_at_most_one)]
Span = Annotated[tuple[float, float, float], AfterValidator(_ordered)]


class Box(Record):
    """[min, max, mean] in metres: x to the right, y down, z away from the viewer."""

    x: Span
    y: Span
    z: Span


class View(Record):
    """How a segment appears in the photo. Positions and areas are fractions of the photo."""

    x: Span
    y: Span
    area: Probability
    touches: dict[Name, Probability] = {}  # the share of this segment's outline that borders each other one
    base: dict[Name, Probability] = {}  # the same for its lower edge
    mask: list[Annotated[int, Field(ge=0)]] = Field([], repr=False)  # lengths of runs on the grid: outside, inside, ...


class Segment(Record):
    """A part of the photo. Probability missing from a posterior means "none of these"."""

    id: Name
    classes: Posterior = Field(alias="class")
    colors: Posterior = Field({}, alias="color")
    box: Box
    view: View | None = Field(None, repr=False)
    copies: Copies = {}  # the probability that it is really 2, 3, ... objects of its class

    @property
    def twins(self) -> list[str]:
        """Ids of the second, third, ... object that this segment may hold."""
        return [twin_name(self.id, number) for number in range(2, max(self.copies, default=1) + 1)]


class Scene(Situation):
    noun: ClassVar[str] = "scene"

    room: Posterior = {}
    segments: tuple[Segment, ...] = Field(max_length=MAX_SEGMENTS, repr=False)
    naming: str = ""  # "nyu" where classes are named as in NYU-Depth, whose habits the answerer has learned
    flat: bool = False  # made with no depth, so that every box lies at one nominal distance
    unfamiliar: bool = False  # the picture is of nothing like a room, so no segment was looked for
    grid: tuple[int, int] | None = None  # rows and columns of the masks
    recall: dict[Name, Probability] = Field({}, repr=False)  # how often the segmenter finds each class that it knows

    @model_validator(mode="after")
    def _distinct_ids(self) -> Self:
        uses = Counter(name for segment in self.segments for name in (segment.id, *segment.twins))
        if repeated := [name for name, count in uses.items() if count > 1]:
            raise ValueError(f"two segments have the id {repeated[0]}")
        return self

    @property
    def class_names(self) -> set[str]:
        """Every class that some segment may have."""
        return {name for segment in self.segments for name in segment.classes}

    @property
    def color_names(self) -> set[str]:
        return {name for segment in self.segments for name in segment.colors}

    @cached_property
    def views(self) -> list[View]:
        """Each segment's view. Unless all have one, the boxes are seen from straight ahead."""
        given = [segment.view for segment in self.segments if segment.view]
        if len(given) == len(self.segments):
            return given
        spans = np.array([(segment.box.x, segment.box.y) for segment in self.segments])
        low, high = spans.min((0, 2))[:, None], spans.max((0, 2))[:, None]
        spans = (spans - (low + high) / 2) / np.maximum(high - low, 2.0) + 0.5
        return [View(x=x, y=y, area=(x[1] - x[0]) * (y[1] - y[0])) for x, y in spans.tolist()]

    def _repr_png_(self) -> bytes:
        from worlds.drawing.scenes import draw_scene

        return encoded(draw_scene(self))

    def corrected(self, segment: str, *, name: str | None = None, color: str | None = None) -> Self:
        """With one segment's class or colour made certain, even one that it was never thought to have."""
        if segment not in (each.id for each in self.segments):
            raise InputError(f"There is no segment {segment}.")
        given = {field: value for field, value in (("classes", name), ("colors", color)) if value not in (None, "")}
        if not given or not all(isinstance(value, str) and value.strip() for value in given.values()):
            raise InputError(f"To correct {segment}, give a class or a colour as text.")
        changes = {field: {str(value).strip(): 1.0} for field, value in given.items()}
        return self.replace(segments=[s.model_copy(update=changes) if s.id == segment else s for s in self.segments])

    def mask(self, segment: Segment) -> np.ndarray:
        """The cells of the grid that a segment covers."""
        if not (self.grid and segment.view and sum(segment.view.mask) == self.grid[0] * self.grid[1]):
            raise InputError(f"Segment {segment.id} has no mask on the scene's grid.")
        runs = segment.view.mask
        return np.repeat(np.arange(len(runs)) % 2 == 1, runs).reshape(self.grid)


def twin_name(segment: str, number: int) -> str:
    return f"{segment}_{number}"


def run_lengths(mask: np.ndarray) -> list[int]:
    changes = np.flatnonzero(np.diff(mask.ravel(), prepend=False)).tolist()
    return [end - start for start, end in pairwise([0, *changes, mask.size])]
