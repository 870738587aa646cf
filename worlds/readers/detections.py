"""Reads detections: COCO results or annotations, or the output of a Hugging Face pipeline."""

import json
import os
import unicodedata
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from PIL import Image
from pycocotools import mask as coco
from pydantic import AfterValidator, Field, TypeAdapter, ValidationError

from worlds.errors import InputError, first_problem
from worlds.photos import MAX_PIXELS
from worlds.records import Probability, Record
from worlds.scene import MAX_SEGMENTS
from worlds.storage import read_text

LONGEST_SIDE = 320  # of the masks

Size = tuple[int, int]


class _Runs(Record):
    size: tuple[Annotated[int, Field(gt=0)], Annotated[int, Field(gt=0)]]
    counts: list[Annotated[int, Field(ge=0)]] | str


class _Corners(Record):
    xmin: float
    ymin: float
    xmax: float
    ymax: float


class _Result(Record):
    image_id: str | None = None
    category_id: int | None = None
    label: str | None = None
    score: Probability = 1.0
    bbox: tuple[float, float, float, float] | None = None
    box: _Corners | None = None
    segmentation: _Runs | list[Annotated[list[float], Field(min_length=6)]] | None = None


class _Category(Record):
    id: int
    name: Annotated[str, AfterValidator(lambda name: unicodedata.normalize("NFC", name).strip())]


class _Image(Record):
    id: str
    width: int
    height: int


class _DataSet(Record):
    annotations: tuple[_Result, ...] = ()
    categories: tuple[_Category, ...] = ()
    images: tuple[_Image, ...] = ()


@dataclass(frozen=True)
class Detection:
    name: str
    score: float
    mask: np.ndarray


def read_json(path: Any) -> Any:
    try:
        return json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path} is not JSON: {error.msg}, line {error.lineno}.") from None


def read_detections(
    source: Any, names: Mapping[int, str] | None, image_id: int | str | None, size: Size | None
) -> tuple[list[Detection], dict[int, str], Size]:
    """One image's detections, all the classes that the detector knows, and the image's size."""
    content = read_json(source) if isinstance(source, str | os.PathLike) else source
    try:
        whole = TypeAdapter(_DataSet).validate_python(
            content if isinstance(content, Mapping) else {"annotations": content}
        )
    except ValidationError as error:
        raise InputError(f"These are not COCO detections: {first_problem(error)}.") from None
    if isinstance(content, Mapping) and "annotations" not in content:
        raise InputError("These are not COCO detections: expected a list, or an object with annotations.")
    images = {result.image_id for result in whole.annotations}
    if image_id is None and len(images) > 1:
        raise InputError(
            f"These detections are of {len(images)} images: give the id of one, such as {min(map(str, images))}."
        )
    chosen = next(iter(images), None) if image_id is None else str(image_id)
    if image_id is not None and chosen not in {*images, *(image.id for image in whole.images)}:
        raise InputError(f"There are no detections of image {image_id}.")
    results = [result for result in whole.annotations if result.image_id == chosen and result.score > 0]
    if len(results) > MAX_SEGMENTS:
        raise InputError(f"There are {len(results):,} detections; the limit is {MAX_SEGMENTS:,}.")
    known = dict(names or {category.id: category.name for category in whole.categories})
    sizes = [
        *(result.segmentation.size[::-1] for result in results if isinstance(result.segmentation, _Runs)),
        *((image.width, image.height) for image in whole.images if image.id == chosen),
    ]
    size = next(iter(sizes), size or _extent(results))
    if not 0 < size[0] * size[1] <= MAX_PIXELS or min(size) < 1:
        raise InputError(f"The image cannot be {size[0]}×{size[1]} pixels; the limit is {MAX_PIXELS:,} in all.")
    found = [
        Detection(_name(result, known), result.score, _mask(result, size, n)) for n, result in enumerate(results, 1)
    ]
    return found, known or dict(enumerate(each.name for each in found)), size


def _name(result: _Result, known: Mapping[int, str]) -> str:
    if name := result.label or known.get(result.category_id or 0):
        return name
    raise InputError(f"Category {result.category_id} has no name: give the classes.")


def _corners(result: _Result) -> tuple[float, ...] | None:
    if result.bbox:
        return result.bbox[0], result.bbox[1], result.bbox[0] + result.bbox[2], result.bbox[1] + result.bbox[3]
    return (result.box.xmin, result.box.ymin, result.box.xmax, result.box.ymax) if result.box else None


def _extent(results: list[_Result]) -> Size:
    """With nothing else to go by, the picture ends where the last detection does."""
    points = [1.0, 1.0, *(value for result in results for value in _corners(result) or ())]
    points += [
        v
        for r in results
        if isinstance(r.segmentation, list)
        for line in r.segmentation
        for v in line[: len(line) // 2 * 2]
    ]
    return int(np.ceil(max(points[::2]))), int(np.ceil(max(points[1::2])))


def _mask(result: _Result, size: Size, number: int) -> np.ndarray:
    scale = min(1, LONGEST_SIDE / max(size))
    grid = max(1, round(size[0] * scale)), max(1, round(size[1] * scale))
    mask = np.zeros(grid[::-1], bool)
    if result.segmentation:
        mask = np.asarray(
            Image.fromarray(_decoded(result.segmentation, size, number).astype(np.float32)).resize(
                grid, Image.Resampling.BOX
            )
        )
        mask = mask >= max(min(0.5, mask.max()), 1e-9)
    if not mask.any() and (corners := _corners(result)) and corners[2] >= corners[0] and corners[3] >= corners[1]:
        left, top, right, bottom = (
            (np.array(corners) * scale).round().clip(0, np.tile(grid, 2) - (1, 1, 0, 0)).astype(int)
        )
        mask[top : max(bottom, top + 1), left : max(right, left + 1)] = True
    if not mask.any():
        raise InputError(f"Detection {number} has neither a mask nor a box with anything in it.")
    return mask


def _decoded(outline: _Runs | list[list[float]], size: Size, number: int) -> np.ndarray:
    if isinstance(outline, list):
        runs = coco.merge(
            coco.frPyObjects([np.clip(line, -1, max(size)).tolist() for line in outline], size[1], size[0])
        )
    else:
        runs = outline.model_dump()
        runs = runs if isinstance(outline.counts, str) else coco.frPyObjects(runs, *outline.size)
    try:
        with warnings.catch_warnings(action="ignore"):
            return coco.decode(runs)
    except ValueError:
        raise InputError(f"Detection {number} has a mask whose runs do not fit its size.") from None
