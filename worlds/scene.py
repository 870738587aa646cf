"""A scene: what a segmenter believes about one photo, as plain data and as a JSON file."""

import json
from codecs import BOM_UTF8
from collections import Counter
from functools import cached_property
from hashlib import blake2b
from itertools import pairwise
from typing import Annotated, Any, Self

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from worlds.errors import InputError, first_problem
from worlds.storage import StrPath, read_bytes, replacing

FORMAT = 1
MAX_SEGMENTS = 2000
MAX_COPIES = 20
ROUNDING = 0.011  # how far above 1 rounded probabilities may sum
COLORS = ("black", "blue", "brown", "gray", "green", "orange", "pink", "purple", "red", "white", "yellow")


def _at_most_one(posterior: dict[Any, float]) -> dict[Any, float]:
    if sum(posterior.values()) > 1 + ROUNDING:
        raise ValueError(f"probabilities sum to {sum(posterior.values()):.3g}, which is more than 1")
    return posterior


def _ordered(span: tuple[float, float, float]) -> tuple[float, float, float]:
    low, high, mean = span
    if not low - 1e-9 <= mean <= high + 1e-9:
        raise ValueError(f"{list(span)} is not [min, max, mean]")
    return span


Name = Annotated[str, Field(min_length=1)]
Probability = Annotated[float, Field(ge=0, le=1 + 1e-6)]
Posterior = Annotated[dict[Name, Probability], AfterValidator(_at_most_one)]
Copies = Annotated[dict[Annotated[int, Field(ge=2, le=MAX_COPIES)], Probability], AfterValidator(_at_most_one)]
Span = Annotated[tuple[float, float, float], AfterValidator(_ordered)]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, populate_by_name=True, coerce_numbers_to_str=True)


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
        return [f"{self.id}_{number}" for number in range(2, max(self.copies, default=1) + 1)]


class Scene(Record):
    format: int = FORMAT
    image: str = "image"
    room: Posterior = {}
    segments: tuple[Segment, ...] = Field(max_length=MAX_SEGMENTS, repr=False)
    naming: str = ""  # "nyu" where classes are named as in NYU-Depth, whose habits the answerer has learned
    flat: bool = False  # made with no depth, so that every box lies at one nominal distance
    grid: tuple[int, int] | None = None  # rows and columns of the masks
    recall: dict[Name, Probability] = Field({}, repr=False)  # how often the segmenter finds each class that it knows

    @field_validator("format")
    @classmethod
    def _known_format(cls, version: int) -> int:
        if version != FORMAT:
            raise ValueError(f"this release reads format {FORMAT}, not {version}")
        return version

    @model_validator(mode="after")
    def _distinct_ids(self) -> Self:
        uses = Counter(name for segment in self.segments for name in (segment.id, *segment.twins))
        if repeated := [name for name, count in uses.items() if count > 1]:
            raise ValueError(f"two segments have the id {repeated[0]}")
        return self

    @classmethod
    def load(cls, path: StrPath) -> Self:
        return cls.from_json(read_bytes(path), str(path))

    @classmethod
    def from_json(cls, content: bytes, name: str) -> Self:
        try:
            return cls.model_validate_json(content.removeprefix(BOM_UTF8))
        except ValidationError as error:
            raise InputError(f"{name} is not a valid scene: {first_problem(error)}.") from None

    @classmethod
    def from_dict(cls, content: dict[str, Any]) -> Self:
        try:
            return cls.model_validate(content)
        except ValidationError as error:
            raise InputError(f"Not a valid scene: {first_problem(error)}.") from None

    def to_dict(self) -> dict[str, Any]:
        return {"format": FORMAT} | self.model_dump(mode="json", by_alias=True, exclude_defaults=True)

    def save(self, path: StrPath) -> None:
        with replacing(path) as scratch:
            scratch.write_text(json.dumps(self.to_dict(), ensure_ascii=False) + "\n", encoding="utf-8")

    def replace(self, **changes: Any) -> Self:
        """A scene like this one, with some fields changed."""
        return type(self)(**{name: getattr(self, name) for name in type(self).model_fields} | changes)

    def __hash__(self) -> int:
        return hash(self._digest)

    @cached_property
    def _digest(self) -> bytes:
        return blake2b(self.model_dump_json().encode()).digest()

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

    def mask(self, segment: Segment) -> np.ndarray:
        """The cells of the grid that a segment covers."""
        if not (self.grid and segment.view and sum(segment.view.mask) == self.grid[0] * self.grid[1]):
            raise InputError(f"Segment {segment.id} has no mask on the scene's grid.")
        runs = segment.view.mask
        return np.repeat(np.arange(len(runs)) % 2 == 1, runs).reshape(self.grid)


def run_lengths(mask: np.ndarray) -> list[int]:
    changes = np.flatnonzero(np.diff(mask.ravel(), prepend=False)).tolist()
    return [end - start for start, end in pairwise([0, *changes, mask.size])]
