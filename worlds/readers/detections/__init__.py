"""Reads one picture's detections, as detectors and labelling tools give them."""

import json
import logging
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from worlds.errors import InputError
from worlds.photos import Size
from worlds.readers.classes import Classes, class_name, every_name, stands_for_nothing
from worlds.readers.detections.annotations import Annotation, Sheet, Wanted, check_count
from worlds.readers.detections.coco import as_results, read_coco
from worlds.readers.detections.frames import frame_of
from worlds.readers.detections.label_studio import is_task, read_label_studio
from worlds.readers.detections.labelme import read_labelme
from worlds.readers.detections.shapes import Mask, connected_areas, drawn, has_area
from worlds.readers.detections.xml import read_xml
from worlds.readers.detections.yolo import read_yolo
from worlds.storage import read_bytes, read_text

__all__ = ["DETECTION_ENDINGS", "Detection", "Wanted", "read_detections"]

DETECTION_ENDINGS = (".json", ".txt", ".xml")
LONGEST_SIDE = 320  # of the masks


@dataclass(frozen=True)
class Detection:
    name: str
    score: float
    mask: np.ndarray
    crowd: bool
    extras: dict[str, Any]


def read_detections(
    source: Any, classes: Classes | None, wanted: Wanted, size: Size | None, photo_size: Size | None
) -> tuple[list[Detection], list[str], Size]:
    """The detections, all the classes that the detector knows, and the picture's size."""
    sheet = _sheet(source, wanted)
    names = _names(sheet, classes)
    check_count(sum(each.score > 0 for each in sheet.annotations))
    size, frame = frame_of(sheet, size, photo_size)
    scale = min(1, LONGEST_SIDE / max(size))
    grid = max(1, round(size[0] * scale)), max(1, round(size[1] * scale))
    found: dict[tuple[Any, ...], Detection] = {}
    for number, each in enumerate(sheet.annotations, 1):
        name = names.get(each.label, "") if isinstance(each.label, int) else class_name(each.label)
        if not each.score or stands_for_nothing(name):
            continue
        if not (mask := _mask(each, frame, grid)).any():
            keys = f" Its other keys are {', '.join(each.extras)}." if each.extras else ""
            raise InputError(f"Detection {number} has neither a mask nor a box with anything in it.{keys}")
        for part, area in enumerate(connected_areas(mask) if each.semantic else [mask]):
            key = name, each.group or number, part
            first = found.get(key) or Detection(name, each.score, area, each.crowd, {})
            found[key] = replace(first, mask=first.mask | area, extras=each.extras | first.extras)
            check_count(len(found))
    known = [*(name for name in names.values() if not stands_for_nothing(name)), *(key[0] for key in found)]
    return list(found.values()), known, size


def _sheet(source: Any, wanted: Wanted) -> Sheet:
    if isinstance(source, str) and re.fullmatch(r"\s*(\[.*\]|\{.*\})\s*", source, re.DOTALL):
        return _sheet_of_data(_parsed(source, "The text"), wanted)
    if not isinstance(source, str | os.PathLike):
        return _sheet_of_data(source, wanted)
    if (name := str(source)).lower().endswith(".xml"):
        return read_xml(read_bytes(source), name, wanted)
    text = read_text(source)
    if name.lower().endswith(".txt") and not text.lstrip().startswith(("[", "{")):
        return read_yolo(text, name)
    return _sheet_of_data(_parsed(text, name), wanted)


def _parsed(text: str, name: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not JSON: {error}.") from None


def _sheet_of_data(content: Any, wanted: Wanted) -> Sheet:
    match list(content) if isinstance(content, Iterator) else content:
        case {"shapes": _}:
            return read_labelme(content)
        case {} if is_task(content):
            return read_label_studio([content], wanted)
        case {"annotations": _}:
            return read_coco(content, wanted)
        case {"boxes": boxes} if boxes is not None:
            return read_coco({"annotations": as_results(content)}, wanted)
        case [_, *_] as tasks if all(isinstance(each, Mapping) for each in tasks) and any(map(is_task, tasks)):
            return read_label_studio(tasks, wanted)
        case [[*_] | {"boxes": _}, *_] as batch:
            chosen = wanted.among({str(number): "" for number in range(len(batch))})
            return _sheet_of_data(batch[int(chosen)], Wanted(None, None))
        case [*results] if all(isinstance(each, Mapping) for each in results):
            return read_coco({"annotations": results}, wanted)
    raise InputError(
        "These are no detections that I know. Expected a list, each with a label and a box or mask (of an Ultralytics "
        "result, its summary()), or an object with COCO's annotations, labelme's shapes, or labels and boxes."
    )


def _names(sheet: Sheet, classes: Classes | None) -> dict[int, str]:
    """Each id's name. A list counts from 0, unless the file numbers the same names itself."""
    written = {number: class_name(name) for number, name in sheet.names.items()}
    given = {} if classes is None else every_name(classes)
    listed = bool(given) and not isinstance(classes, Mapping)
    renumbered = listed and written and all(n in given.values() or stands_for_nothing(n) for n in written.values())
    names = written if renumbered or not given else given
    ids = {each.label for each in sheet.annotations if isinstance(each.label, int) and each.score > 0}
    doubtful = listed and names is given and ids and 0 not in ids and not stands_for_nothing(names[0])
    if unnamed := ids - names.keys():
        if doubtful and unnamed == {len(names)}:
            raise InputError(
                f"The ids seem to count from 1, and a list of classes counts from 0: {len(names)} has no name. "
                "Put “background” first, or give the names by id."
            )
        cause = f" among these {len(given)} classes" if given else ": give the classes"
        raise InputError(f"Category {min(unnamed)} has no name{cause}.")
    if doubtful and sheet.coco_ids:
        logging.getLogger("qa").warning(
            "The classes are counted from 0, so id %d is “%s”. If the ids count from 1, put “background” first.",
            min(ids),
            names[min(ids)],
        )
    return names


def _mask(annotation: Annotation, frame: Size, grid: Size) -> np.ndarray:
    mask = np.zeros(grid[::-1], bool)
    for shape in annotation.outline:
        if isinstance(shape, Mask) or has_area(shape):
            mask |= drawn(shape, frame, grid)
    return mask if mask.any() or annotation.box is None else drawn(annotation.box, frame, grid)
