"""Plain data that is checked when it is made, and kept as JSON."""

import json
from base64 import b64decode, b64encode
from codecs import BOM_UTF8
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

from PIL import Image
from pydantic import BaseModel, ConfigDict, Field, PrivateAttr, ValidationError, field_validator, model_validator

from worlds import photos
from worlds.errors import InputError, first_problem
from worlds.storage import StrPath, read_bytes, replacing

FORMAT = 1
ROUNDING = 0.011  # how far above 1 rounded probabilities may sum
RESEMBLANCE = 0.85  # of a misspelt key to the right one

Name = Annotated[str, Field(min_length=1)]
Probability = Annotated[float, Field(ge=0, le=1 + 1e-6)]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, populate_by_name=True, coerce_numbers_to_str=True)


class OpenRecord(Record):
    """Keeps the keys that it does not know, unless one looks like a slip for a key that is missing."""

    model_config = ConfigDict(extra="allow")

    @model_validator(mode="after")
    def _no_slips(self) -> Self:
        for key in self.model_extra or ():
            absent = [
                f.alias or name for name, f in type(self).model_fields.items() if name not in self.model_fields_set
            ]
            if meant := get_close_matches(key.casefold(), absent, 1, RESEMBLANCE):
                raise ValueError(f"“{key}” is not a key that I know; write “{meant[0]}” if that is meant, or rename it")
        return self


class Entity(OpenRecord):
    """Something that an answer can be about."""

    id: Name


@dataclass(frozen=True)
class Origin:
    """The picture to draw a situation on: its file, or a small copy of it. It is no part of the data."""

    picture: Path | bytes | None = field(default=None, compare=False)


class Situation(OpenRecord):
    """Whatever questions are about: a scene, a food web, or facts of your own."""

    noun: ClassVar[str]

    format: int = FORMAT
    image: str = "image"
    given: tuple[Name, ...] = ()  # Prolog goals that are known to hold
    embedded_photo: str = Field("", repr=False)  # a small copy of it, in Base64
    _origin: Origin = PrivateAttr(Origin())

    @field_validator("format")
    @classmethod
    def _known_format(cls, version: int) -> int:
        if version != FORMAT:
            raise ValueError(f"this release reads format {FORMAT}, not {version}")
        return version

    @classmethod
    def load(cls, path: StrPath) -> Self:
        return cls.from_json(read_bytes(path), str(path))

    @classmethod
    def from_json(cls, content: bytes, name: str) -> Self:
        try:
            return cls.model_validate_json(content.removeprefix(BOM_UTF8))
        except ValidationError as error:
            raise InputError(f"{name} is not a valid {cls.noun}: {first_problem(error)}.") from None

    @classmethod
    def from_dict(cls, content: dict[str, Any]) -> Self:
        try:
            return cls.model_validate(content)
        except ValidationError as error:
            raise InputError(f"Not a valid {cls.noun}: {first_problem(error)}.") from None

    def to_dict(self) -> dict[str, Any]:
        return {"format": FORMAT} | self.model_dump(mode="json", by_alias=True, exclude_defaults=True)

    def save(self, path: StrPath) -> None:
        if Path(path).suffix.lower() in (".csv", ".tsv"):
            raise InputError(f"A {self.noun} is saved as JSON, so {path} is no name for it.")
        with replacing(path) as scratch:
            scratch.write_text(json.dumps(self.to_dict(), ensure_ascii=False) + "\n", encoding="utf-8")

    def replace(self, **changes: Any) -> Self:
        """One like this, with some fields changed."""
        return type(self)(
            **{name: getattr(self, name) for name in type(self).model_fields} | (self.model_extra or {}) | changes
        ).seen_in(self._origin.picture)

    def entities(self, ids: Iterable[str]) -> list[Entity]:
        return [Entity(id=name) for name in ids]

    def seen_in(self, picture: Path | bytes | None) -> Self:
        self._origin = Origin(picture)
        return self

    @property
    def picture_file(self) -> Path | None:
        return picture if isinstance(picture := self._origin.picture, Path) else None

    def photo(self) -> Image.Image | None:
        """The picture that this was made from, if it is still at hand."""
        with suppress(ValueError):
            if picture := self._origin.picture or b64decode(self.embedded_photo):
                content = picture if isinstance(picture, bytes) else read_bytes(picture)
                return photos.preview(photos.decode(content, self.image)[0])
        return None

    def with_photo(self) -> Self:
        """One whose file shows its picture wherever it is opened."""
        if self.embedded_photo or not (photo := self.photo()):
            return self
        return self.replace(embedded_photo=b64encode(photos.encoded(photo, "JPEG")).decode())

    def __hash__(self) -> int:
        return hash(self._digest)

    @cached_property
    def _digest(self) -> bytes:
        return blake2b(self.model_dump_json().encode()).digest()
