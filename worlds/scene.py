"""A scene: what a segmenter believes about one photo, as plain data and as a JSON file."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import count, pairwise
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from worlds.errors import InputError
from worlds.photos import encoded
from worlds.placing import cells_in, placed
from worlds.records import ROUNDING, Entity, Name, OpenRecord, Probability, Situation

MAX_SEGMENTS = 2000
MAX_RELATIONS = 10_000
MAX_COPIES = 20
COLOR = "color"  # the attribute that has a key and a predicate of its own


def _at_most_one(posterior: dict[Any, float]) -> dict[Any, float]:
    if sum(posterior.values()) > 1 + ROUNDING:
        raise ValueError(f"probabilities sum to {sum(posterior.values()):.3g}, which is more than 1")
    return posterior


def _ordered(span: tuple[float, float, float]) -> tuple[float, float, float]:
    low, high, mean = span
    if not low - 1e-9 <= mean <= high + 1e-9:
        raise ValueError(f"{list(span)} is not [min, max, mean]")
    return span


def _certain_if_plain(value: Any) -> Any:
    return {value: 1.0} if isinstance(value, str) else value


Posterior = Annotated[dict[Name, Probability], AfterValidator(_at_most_one)]
Copies = Annotated[dict[Annotated[int, Field(ge=2, le=MAX_COPIES)], Probability], AfterValidator(_at_most_one)]
Span = Annotated[tuple[float, float, float], AfterValidator(_ordered)]


class Box(OpenRecord):
    """[min, max, mean] in metres: x to the right, y down, z away from the viewer."""

    x: Span
    y: Span
    z: Span


class View(OpenRecord):
    """How a segment appears in the photo. Positions and areas are fractions of the photo."""

    x: Span
    y: Span
    area: Probability
    touches: dict[Name, Probability] = {}  # the share of this segment's outline that borders each other one
    base: dict[Name, Probability] = {}  # the same for its lower edge
    mask: list[Annotated[int, Field(ge=0)]] = Field([], repr=False)  # lengths of runs on the grid: outside, inside, ...


class Segment(Entity):
    """A part of the photo. Probability missing from a posterior means "none of these"."""

    classes: Posterior = Field(alias="class")
    colors: Posterior = Field({}, alias="color")
    attributes: dict[Name, Annotated[Posterior, BeforeValidator(_certain_if_plain)]] = {}
    box: Box
    view: View | None = Field(None, repr=False)
    copies: Copies = {}  # the probability that it is really 2, 3, ... objects of its class

    @model_validator(mode="before")
    @classmethod
    def _color_in_one_place(cls, given: Any) -> Any:
        if not (isinstance(given, dict) and isinstance(attributes := given.get("attributes"), dict)):
            return given
        spellings = [name for name in (COLOR, "colour") if name in attributes]
        if len(spellings) + bool(given.get(COLOR) or given.get("colors")) > 1:
            raise ValueError("the colour is given twice")
        others = {name: posterior for name, posterior in attributes.items() if name not in spellings}
        color = {COLOR: _certain_if_plain(attributes[spellings[0]])} if spellings else {}
        return given | {"attributes": others} | color

    @property
    def all_attributes(self) -> dict[str, dict[str, float]]:
        return {COLOR: self.colors} | self.attributes

    def believed(self, classes: Mapping[str, float], attributes: Mapping[str, Mapping[str, float]]) -> Self:
        """With this posterior of its class, and these of some attributes."""
        merged = {**self.all_attributes, **attributes}
        return self.model_copy(update={"classes": classes, "colors": merged.pop(COLOR), "attributes": merged})

    @property
    def twins(self) -> list[str]:
        """Ids of the second, third, ... object that this segment may hold."""
        return [twin_name(self.id, number) for number in range(2, max(self.copies, default=1) + 1)]


class Relation(OpenRecord):
    name: Name
    source: Name = Field(alias="from")
    target: Name = Field(alias="to")
    probability: Probability = 1.0

    @property
    def triple(self) -> tuple[str, str, str]:
        return self.name, self.source, self.target


class Scene(Situation):
    noun: ClassVar[str] = "scene"

    room: Posterior = {}
    segments: tuple[Segment, ...] = Field(max_length=MAX_SEGMENTS, repr=False)
    relations: tuple[Relation, ...] = Field((), max_length=MAX_RELATIONS, repr=False)
    naming: str = ""  # "nyu" where classes are named as in NYU-Depth
    flat: bool = False  # made with no depth, so that every box lies at one nominal distance
    unfamiliar: bool = False  # the picture is a drawing or a page, so no segment was looked for
    grid: tuple[int, int] | None = None  # rows and columns of the masks
    recall: dict[Name, Probability] = Field({}, repr=False)  # how often the segmenter finds each class that it knows

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        uses = Counter(name for segment in self.segments for name in (segment.id, *segment.twins))
        if repeated := [name for name, times in uses.items() if times > 1]:
            raise ValueError(f"two segments have the id {repeated[0]}")
        for (name, source, target), times in Counter(relation.triple for relation in self.relations).items():
            if strangers := {source, target} - uses.keys():
                raise ValueError(f"the relation “{name}” joins {min(strangers)}, which is no segment")
            if times > 1:
                raise ValueError(f"the relation “{name}” from {source} to {target} is given twice")
        return self

    @property
    def class_names(self) -> set[str]:
        """Every class that some segment may have."""
        return {name for segment in self.segments for name in segment.classes}

    @property
    def attribute_values(self) -> set[tuple[str, str]]:
        """Each attribute with each value that some segment may have."""
        return {(name, value) for s in self.segments for name, values in s.all_attributes.items() for value in values}

    @property
    def photographed(self) -> bool:
        """Whether it comes from masks, and not from boxes alone."""
        return any(view.touches for view in self.views)

    def entities(self, ids: Iterable[str]) -> list[Entity]:
        owners = self.owners
        return [owners[name].model_copy(update={"id": name}) for name in ids if name in owners]

    @property
    def owners(self) -> dict[str, Segment]:
        """The segment that holds each object."""
        return {name: segment for segment in self.segments for name in (segment.id, *segment.twins)}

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

    def corrected(
        self,
        segment: str,
        *,
        name: str | None = None,
        color: str | None = None,
        attributes: Mapping[str, str] | None = None,
    ) -> Self:
        """With one segment's class, colour or other attributes made certain, even as it was never thought to be."""
        if not (old := self.owners.get(segment)):
            raise InputError(f"There is no segment {segment}.")
        if not isinstance(attributes or {}, Mapping):
            raise InputError('The attributes must be values by name, such as {"state": "open"}.')
        values = {COLOR if key == "colour" else key: value for key, value in (attributes or {}).items()}
        values |= {COLOR: color} if color else {}
        texts = [*values, *values.values(), *filter(None, [name])]
        if not texts or not all(isinstance(text, str) and text.strip() for text in texts):
            raise InputError(f"To correct {segment}, give a class, a colour or attributes as text.")
        classes = {name.strip(): 1.0} if name else old.classes
        new = old.believed(classes, {key.strip(): {value.strip(): 1.0} for key, value in values.items()})
        return self.replace(segments=[new if each is old else each for each in self.segments])

    def added(self, name: str, *, box: Sequence[float], color: str | None = None) -> Self:
        """With an object that was missed. `box` is its left, top, right and bottom in fractions of the picture."""
        if not (isinstance(name, str) and name.strip()):
            raise InputError("To add an object, give its class as text.")
        number = next(n for n in count(len(self.segments) + 1) if f"s{n}" not in self.owners)
        new: dict[str, Any] = {
            "id": f"s{number}",
            "class": {name.strip(): 1.0},
            "color": {color: 1.0} if color else {},
        } | placed(self, box)
        if self.grid and "view" in new:
            new["view"]["mask"] = run_lengths(cells_in(self.grid, box))
        content: dict[str, Any] = self.to_dict() | {"unfamiliar": False}
        return self.from_dict(content | {"segments": [*content.get("segments", ()), new]}).seen_in(self._origin.picture)

    def related(self, name: str, source: str, target: str, *, holds: bool = True) -> Self:
        """With one relation made certain, or ruled out."""
        new = {"name": name, "from": source, "to": target, "probability": float(holds)}
        others = [relation for relation in self.relations if relation.triple != (name, source, target)]
        return self.from_dict(self.to_dict() | {"relations": [*others, new]}).seen_in(self._origin.picture)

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
