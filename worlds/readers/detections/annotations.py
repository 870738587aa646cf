"""What every tool's format is read into."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from pydantic import ConfigDict, ValidationError
from pydantic_core import to_jsonable_python

from worlds.errors import InputError, first_problem
from worlds.photos import Size
from worlds.readers.detections.shapes import Mask, Polygon, has_area
from worlds.records import Record
from worlds.scene import MAX_SEGMENTS


@dataclass(frozen=True)
class Annotation:
    label: str | int  # a name, or the id of one
    outline: list[Polygon | Mask] = field(default_factory=list)
    box: Polygon | None = None  # it serves where the outline covers nothing
    score: float = 1.0
    crowd: bool = False
    semantic: bool = False  # it covers every object of its class
    group: str | None = None  # annotations with one label and group are parts of one object
    extras: dict[str, Any] = field(default_factory=dict)

    @property
    def has_outline(self) -> bool:
        return any(isinstance(shape, Mask) or has_area(shape) for shape in self.outline)

    @property
    def polygons(self) -> list[Polygon]:
        """Those that say where it lies."""
        shapes = self.outline if self.has_outline else [self.box]
        return [shape for shape in shapes if not isinstance(shape, Mask | None)]


@dataclass(frozen=True)
class Sheet:
    """What a file says of one picture."""

    annotations: list[Annotation]
    size: Size | None = None
    names: Mapping[int, str] = field(default_factory=dict)
    fractions: bool = False  # positions are fractions of the picture, and not pixels
    coco_ids: bool = False  # which tools count from 0 or from 1, as they please
    coco_boxes: bool = False  # which are often mistaken for corners


@dataclass(frozen=True)
class Wanted:
    """Which picture of a file is meant: the one with this id or file name, or else the one named like the photo."""

    image_id: int | str | None
    photo: str | None

    def among(self, files: Mapping[str, str], annotated: Collection[str] = ()) -> str:
        """`files` has the file name of each id."""
        if str(self.image_id) in files:
            return str(self.image_id)
        name = _file_name(str(self.photo if self.image_id is None else self.image_id))
        if len(named := [key for key, file in files.items() if _file_name(file) == name]) == 1:
            return named[0]
        if self.image_id is not None:
            raise InputError(f"There are no detections of image {self.image_id}.")
        if len(keys := annotated or files) > 1:
            raise InputError(f"These detections are of {len(keys)} images: give the id of one, such as {min(keys)}.")
        return next(iter(keys), "")


def _file_name(path: str) -> str:
    return re.split(r"[\\/]", path)[-1]


class Entry(Record):
    """A record in another tool's file. Keys that are not read are kept."""

    model_config = ConfigDict(extra="allow")

    @property
    def extras(self) -> dict[str, Any]:
        plain = to_jsonable_python(
            self.model_extra, inf_nan_mode="null", fallback=lambda v: v.tolist() if hasattr(v, "tolist") else str(v)
        )
        return {key: value for key, value in plain.items() if value not in (None, "", [], {})}


@contextmanager
def reading(place: str) -> Iterator[None]:
    """Says where a fault in the data lies."""
    try:
        yield
    except InputError:
        raise
    except ValidationError as error:
        raise InputError(f"{place}: {first_problem(error)}.") from None
    except KeyError as error:
        raise InputError(f"{place}: {error} is missing.") from None
    except (ValueError, OverflowError) as error:
        raise InputError(f"{place}: {error}.") from None


def numbered[T](entries: Iterable[T]) -> Iterator[tuple[str, T]]:
    return ((f"Detection {number}", entry) for number, entry in enumerate(entries, 1))


def check_count(count: int) -> None:
    if count > MAX_SEGMENTS:
        raise InputError(f"There are {count:,} detections; the limit is {MAX_SEGMENTS:,}.")
