"""labelme's JSON, which has one picture."""

import math
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from worlds.readers.detections.annotations import Annotation, Entry, Sheet, numbered, reading
from worlds.readers.detections.shapes import Mask, Polygon, around, ellipse, picture_mask, polygon
from worlds.records import Probability, Record


class _Shape(Entry):
    label: str
    points: Annotated[list[tuple[float, float]], Field(min_length=1)]
    shape_type: str | None = None
    group_id: str | None = None
    score: Probability | None = None
    mask: str | None = None

    def annotation(self) -> Annotation:
        score, box = 1.0 if self.score is None else self.score, around(polygon(self.points))
        return Annotation(self.label, self._outline(), box, score, group=self.group_id, extras=self.extras)

    def _outline(self) -> list[Polygon | Mask]:
        match self.shape_type, self.points:
            case "circle", [centre, edge]:
                return [ellipse(*centre, math.dist(centre, edge), math.dist(centre, edge))]
            case "mask", [corner, _]:
                return [picture_mask(self.mask, corner)]
            case "point" | "points" | "line" | "linestrip", _:
                return []
        return [polygon(self.points)]


class _File(Record):
    shapes: list[Any]
    width: int | None = Field(None, alias="imageWidth")
    height: int | None = Field(None, alias="imageHeight")


def read_labelme(content: Mapping[str, Any]) -> Sheet:
    with reading("This is no labelme file"):
        file = _File.model_validate(content)
    annotations = []
    for place, shape in numbered(file.shapes):
        with reading(place):
            annotations.append(_Shape.model_validate(shape).annotation())
    return Sheet(annotations, (file.width, file.height) if file.width and file.height else None)
