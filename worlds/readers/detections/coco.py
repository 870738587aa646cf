"""COCO's files, and the lists like its results that Ultralytics, Hugging Face and torchvision give."""

import re
from collections.abc import Container, Mapping, Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import AliasChoices, Field

from worlds.errors import InputError
from worlds.readers.detections.annotations import Annotation, Entry, Sheet, Wanted, numbered, reading
from worlds.readers.detections.shapes import Mask, Polygon, picture_mask, polygon, rectangle, run_mask
from worlds.records import Probability, Record

SCORES = ("score", "confidence", "conf", "probability", "prob")
_LIKE_A_SCORE = re.compile(r"(?:\b|_)(?:scores?|conf|confidence|prob|probability|certainty)(?:\b|_)", re.IGNORECASE)
_COLUMNS = {"labels": "label", "text_labels": "name", "scores": "score", "boxes": "box", "masks": "mask"}
_CORNER_KEYS = (("xmin", "ymin", "xmax", "ymax"), ("x1", "y1", "x2", "y2"))


class _Runs(Record):
    size: tuple[int, int]
    counts: list[int] | str


class _Contour(Record):
    x: list[float]
    y: list[float]


class _Result(Entry):
    image_id: str | None = None
    category_id: int | None = None
    label: int | str | None = None
    name: str | None = None
    kind: int | str | None = Field(None, validation_alias=AliasChoices("class", "class_name", "category", "class_id"))
    score: Probability | None = Field(1.0, validation_alias=AliasChoices(*SCORES))
    bbox: Annotated[list[float], Field(max_length=4)] | None = None
    bbox_mode: Annotated[int, Field(ge=0, le=1)] = 1  # Detectron2's: 0 is corners
    box: dict[str, float] | None = None
    rotation: float = 0
    poly: list[float] = []
    segmentation: Any = None
    segments: _Contour | None = None
    mask: Any = None
    iscrowd: bool = False
    area: Any = None  # measured again

    def annotation(self, categories: Container[int]) -> Annotation:
        extras = self.extras
        attributes = extras["attributes"] if isinstance(extras.get("attributes"), dict) else {}
        degrees = self.rotation or float(attributes.pop("rotation", None) or 0)  # CVAT's
        self._check_unread({**extras, **attributes})
        labels = {"label": self.label, "category_id": self.category_id, "name": self.name, "class": self.kind}
        given = [each for each in labels.values() if each not in (None, "")]
        label = min(given, key=lambda each: isinstance(each, int) and each not in categories, default=None)
        if label is None:
            raise ValueError("it has no label, name or category_id")
        extras |= {key: each for key, each in labels.items() if isinstance(each, str) and each not in ("", label)}
        return Annotation(
            label,
            self._outline(),
            self._box(degrees),
            1.0 if self.score is None else self.score,
            crowd=self.iscrowd,
            semantic=self.score is None and self.mask is not None,
            extras=extras,
        )

    def _check_unread(self, extras: Mapping[str, Any]) -> None:
        for key, value in extras.items():
            if isinstance(value, bool) or (isinstance(value, str) and value[:1].isalpha()):
                continue
            if "score" not in self.model_fields_set and _LIKE_A_SCORE.search(key) and value != 1:
                raise ValueError(f"if “{key}” is its probability, call it “score”; if not, add a score of 1")
            if key in ("angle", "theta") and value and not (self.poly or self.segmentation):
                raise ValueError(f"give “{key}” as “rotation”, in degrees clockwise about the box's centre")

    def _outline(self) -> list[Polygon | Mask]:
        if self.mask is not None:
            return [picture_mask(self.mask)]
        if isinstance(self.segmentation, Mapping):
            runs = _Runs.model_validate(self.segmentation)
            return [run_mask(runs.counts, runs.size[::-1], "F")]
        if self.segments:
            return [polygon(list(zip(self.segments.x, self.segments.y, strict=True)))]
        outline = _Polygons(segmentation=self.poly if self.segmentation is None else self.segmentation)
        return [polygon(line) for line in outline.lines]

    def _box(self, degrees: float) -> Polygon | None:
        if self.bbox:
            if len(self.bbox) < 4 or min(self.bbox[2:]) < 0:
                raise ValueError(f"its bbox {self.bbox} is not left, top, width and height")
            left, top, across, down = self.bbox
            return rectangle(left, top, across + left * self.bbox_mode, down + top * self.bbox_mode, degrees)
        if self.box is None:
            return None
        if "x4" in self.box:  # Ultralytics' oriented box
            return polygon([self.box[f"{axis}{corner}"] for corner in "1234" for axis in "xy"])
        for keys in _CORNER_KEYS:
            if self.box.keys() >= {*keys}:
                left, top, right, bottom = (self.box[key] for key in keys)
                return rectangle(left, top, right, bottom, degrees)
        raise ValueError("its box needs xmin, ymin, xmax and ymax, or x1, y1, x2 and y2")


class _Polygons(Record):
    segmentation: list[list[float]] | list[list[tuple[float, float]]] | list[float]

    @property
    def lines(self) -> list[Any]:
        """One polygon may stand without a list around it, as numbers or as points."""
        bare = all(np.shape(each) in ((), (2,)) for each in self.segmentation)
        return [self.segmentation] if bare else self.segmentation


class _Category(Record):
    id: int
    name: str


class _Image(Record):
    id: str
    file_name: str = ""
    width: int | None = None
    height: int | None = None


class _DataSet(Record):
    annotations: list[dict[str, Any]]
    categories: list[_Category] = []
    images: list[_Image] = []


def read_coco(content: Mapping[str, Any], wanted: Wanted) -> Sheet:
    with reading("These are not COCO detections"):
        whole = _DataSet.model_validate(content)
    owners = [str(entry.get("image_id", "")) for entry in whole.annotations]
    files = {owner: str(entry.get("file_name", "")) for owner, entry in zip(owners, whole.annotations, strict=True)}
    chosen = wanted.among(files | {image.id: image.file_name for image in whole.images}, annotated=files)
    entries = [entry for owner, entry in zip(owners, whole.annotations, strict=True) if owner == chosen]
    if any("segments_info" in entry for entry in entries):
        raise InputError("This is COCO's panoptic format, whose masks lie in other files: use the instances format.")
    annotations, names = [], {category.id: category.name for category in whole.categories}
    for place, entry in numbered(entries):
        with reading(place):
            annotations.append(_Result.model_validate(_with_box(entry)).annotation(names))
    sizes = ((i.width, i.height) for i in whole.images if i.id == chosen and i.width and i.height)
    return Sheet(
        annotations,
        next(sizes, None),
        names,
        coco_ids=any("category_id" in entry for entry in entries),
        coco_boxes=all("bbox" in entry and "bbox_mode" not in entry for entry in entries)
        and all(each.box is not None and not each.has_outline for each in annotations),
    )


def _with_box(entry: dict[str, Any]) -> dict[str, Any]:
    """Corners may stand beside the label, as in a row of a data frame."""
    for keys in _CORNER_KEYS:
        if entry.keys() >= {*keys}:
            return {"box": {key: entry[key] for key in keys}} | {k: v for k, v in entry.items() if k not in keys}
    if not isinstance(entry.get("box"), Mapping | None):
        raise ValueError("a box of four numbers may be corners or sizes: give xmin, ymin, xmax and ymax, or a bbox")
    return entry


def as_results(columns: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Of `labels`, `scores` and `boxes` as corners, which torchvision and Hugging Face's post-processing give."""
    with reading("These detections"):
        values = {name: _listed(key, columns[key]) for key, name in _COLUMNS.items() if columns.get(key) is not None}
        values["box"] = [dict(zip(_CORNER_KEYS[0], _listed("a box", box), strict=False)) for box in values["box"]]
        if len({*map(len, values.values())}) > 1:
            raise ValueError("their labels, scores and boxes differ in number")
    return [dict(zip(values, row, strict=True)) for row in zip(*values.values(), strict=True)]


def _listed(name: str, column: Any) -> Sequence[Any]:
    if getattr(column, "ndim", 0) > 2:
        return list(column)
    if not isinstance(column := column.tolist() if hasattr(column, "tolist") else column, list | tuple):
        raise ValueError(f"{name} must be a list or an array")
    return column
