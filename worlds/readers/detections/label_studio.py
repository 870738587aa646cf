"""Label Studio's JSON and JSON-MIN, whose positions are percentages of the picture."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from pydantic import Field, PositiveInt

from worlds.errors import InputError
from worlds.readers.detections.annotations import Annotation, Sheet, Wanted, numbered, reading
from worlds.readers.detections.shapes import Polygon, around, ellipse, polygon, rectangle, turned
from worlds.records import Probability, Record


class _Result(Record):
    id: str | None = None
    from_name: str = "choice"
    value: dict[str, Any] = {}
    original_width: int | None = None
    original_height: int | None = None
    score: float | None = None


class _Pass(Record):
    """One person's or model's work on a task."""

    result: list[_Result] = []
    score: float | None = None
    was_cancelled: bool = False
    ground_truth: bool = False


class _Task(Record):
    annotations: list[_Pass] = []
    predictions: list[_Pass] = []


class _Region(Record):
    original_width: PositiveInt
    original_height: PositiveInt
    x: float | None = None
    y: float | None = None
    width: float = 0
    height: float = 0
    across: float | None = Field(None, alias="radiusX")
    down: float = Field(0, alias="radiusY")
    rotation: float = 0
    points: list[tuple[float, float]] = []
    score: Probability = 1.0

    def shape(self) -> Polygon:
        scale = np.array([self.original_width, self.original_height]) / 100
        if self.points:
            return polygon(self.points) * scale
        if self.x is None or self.y is None:
            raise ValueError("it is no rectangle, polygon, ellipse or point: export brushes and masks as COCO")
        if self.across is not None:
            shape = ellipse(self.x, self.y, self.across, self.down)
        else:
            shape = rectangle(self.x, self.y, self.x + self.width, self.y + self.height)
        return turned(shape * scale, self.rotation, scale * (self.x, self.y))


def is_task(entry: Any) -> bool:
    if not isinstance(entry, Mapping):
        return False
    whole = "data" in entry and bool({"annotations", "predictions"} & entry.keys())
    return whole or entry.keys() >= {"annotation_id", "annotator"} or any(_minimal_regions(entry))


def read_label_studio(tasks: Sequence[Mapping[str, Any]], wanted: Wanted) -> Sheet:
    by_id = {str(task.get("id", number)): task for number, task in enumerate(tasks, 1)}
    task = by_id[wanted.among({key: _file(task) for key, task in by_id.items()})]
    with reading("This is no Label Studio task"):
        regions = _regions(_Task.model_validate(task)) if "data" in task else list(_minimal_regions(task))
    annotations, size = [], None
    for place, values in numbered(regions):
        with reading(place):
            region = _Region.model_validate(values)
            shape, size = region.shape(), (region.original_width, region.original_height)
            labels = [
                str(each) for key, of in values.items() if key.endswith("labels") and type(of) is list for each in of
            ]
            if not labels:
                raise ValueError("it has no label")
        extras = {"attributes": values.get("attributes", {})}
        annotations += [Annotation(label, [shape], around(shape), region.score, extras=extras) for label in labels]
    return Sheet(annotations, size)


def _file(task: Mapping[str, Any]) -> str:
    return str((data if isinstance(data := task.get("data"), Mapping) else task).get("image", ""))


def _minimal_regions(task: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    lists = (value for value in task.values() if isinstance(value, list))
    return (each for value in lists for each in value if isinstance(each, dict) and "original_width" in each)


def _regions(task: _Task) -> list[dict[str, Any]]:
    """A region's shape, label and choices may be several results with one id."""
    passes = [each for each in task.annotations if not each.was_cancelled] or task.predictions
    passes = [each for each in passes if each.ground_truth] or passes
    if len(passes) > 1:
        raise InputError(f"This task was labelled {len(passes)} times: keep one, or mark one as the ground truth.")
    regions: dict[str | int, dict[str, Any]] = {}
    for number, result in enumerate(passes[0].result if passes else ()):
        region = regions.setdefault(result.id or number, {"attributes": {}, "score": passes[0].score or 1.0})
        region |= result.model_dump(include={"original_width", "original_height", "score"}, exclude_none=True)
        region |= result.value
        if said := result.value.get("choices") or result.value.get("text"):
            region["attributes"][result.from_name] = said[0] if isinstance(said, list) and len(said) == 1 else said
    return [region for region in regions.values() if {"x", "points", "rle", "vertices", "imageDataURL"} & region.keys()]
