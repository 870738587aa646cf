"""CVAT's XML, for images or for video, and Pascal VOC's."""

import re
from contextlib import suppress
from json import loads
from typing import Any
from xml.etree.ElementTree import Element, ParseError, fromstring

from pydantic import TypeAdapter

from worlds.errors import InputError
from worlds.photos import Size
from worlds.readers.detections.annotations import Annotation, Sheet, Wanted, numbered, reading
from worlds.readers.detections.shapes import Mask, Polygon, around, ellipse, polygon, rectangle, run_mask
from worlds.records import Probability

_SCORE: TypeAdapter[float] = TypeAdapter(Probability)


def read_xml(content: bytes, name: str, wanted: Wanted) -> Sheet:
    try:
        root = fromstring(content)
    except (ParseError, LookupError, ValueError) as error:
        raise InputError(f"{name} is not XML: {error}.") from None
    with reading(name):
        if root.tag == "annotations":
            return _cvat(root, wanted)
        if root.tag == "annotation" and root.find("object/polygon") is None:
            return _voc(root)
        raise ValueError("this XML is neither CVAT's nor Pascal VOC's")


def _cvat(root: Element, wanted: Wanted) -> Sheet:
    if images := {image.attrib["id"]: image for image in root.findall("image")}:
        image = images[wanted.among({key: each.get("name", "") for key, each in images.items()})]
        shapes, size = [(shape, shape.attrib) for shape in image if shape.tag != "tag"], _size(image.attrib)
    else:
        tracked = [
            (shape, {"label": track.attrib["label"], "track_id": track.get("id", "")} | shape.attrib)
            for track in root.findall("track")
            for shape in track
            if shape.get("outside") != "1"
        ]
        frame = wanted.among({keys.get("frame", ""): "" for _, keys in tracked})
        shapes = [(shape, keys) for shape, keys in tracked if keys.get("frame", "") == frame]
        size = _size(_texts(root.find(".//original_size")))
    annotations = []
    for place, (shape, keys) in numbered(shapes):
        with reading(place):
            attributes = {each.attrib["name"]: _value(each.text) for each in shape.findall("attribute")}
            score = _SCORE.validate_python(keys.get("score") or attributes.pop("score", 1))
            extras = {key: _value(keys[key]) for key in ("occluded", "track_id") if key in keys}
            annotations.append(
                Annotation(
                    keys["label"],
                    *_cvat_shape(shape),
                    score=score,
                    group=keys.get("group_id"),
                    extras=extras | {"attributes": attributes},
                )
            )
    return Sheet(annotations, size, dict(enumerate(each.text or "" for each in root.findall(".//label/name"))))


def _cvat_shape(shape: Element) -> tuple[list[Polygon | Mask], Polygon | None]:
    def numbers(*keys: str) -> list[float]:
        return [float(shape.attrib[key]) for key in keys]

    degrees = float(shape.get("rotation", 0))
    match shape.tag:
        case "box":
            return [], rectangle(*[*numbers("xtl", "ytl", "xbr", "ybr"), degrees])
        case "ellipse":
            return [ellipse(*[*numbers("cx", "cy", "rx", "ry"), degrees])], None
        case "mask":
            left, top, width, height = map(int, numbers("left", "top", "width", "height"))
            return [run_mask([*map(int, shape.attrib["rle"].split(","))], (width, height), "C", (left, top))], None
        case "cuboid":
            corners = numbers(*(axis + c + face for face in "12" for c in ("tl", "tr", "bl", "br") for axis in "xy"))
            return [], around(polygon(corners))
    shown = ";".join(each.get("points", "") for each in shape.iter() if each.get("outside") != "1")
    if not len(points := polygon([float(each) for each in re.split("[,;]", shown) if each])):
        return [], None
    return [points] if shape.tag == "polygon" else [], around(points)


def _voc(root: Element) -> Sheet:
    annotations = []
    for place, thing in numbered(root.findall("object")):
        with reading(place):
            keys, corners = _texts(thing), _texts(thing.find("bndbox"))
            listed = map(_texts, thing.findall("attributes/attribute"))  # CVAT's
            attributes = {each["name"]: _value(each.get("value")) for each in listed}
            left, top, right, bottom = (float(corners[key]) for key in ("xmin", "ymin", "xmax", "ymax"))
            box = rectangle(left, top, right, bottom, float(attributes.pop("rotation", None) or 0))
            label, score = keys.pop("name"), _SCORE.validate_python(keys.pop("score", keys.pop("confidence", 1)))
            extras = {key: _value(text) for key, text in keys.items()} | {"attributes": attributes}
            annotations.append(Annotation(label, box=box, score=score, extras=extras))
    return Sheet(annotations, _size(_texts(root.find("size"))))


def _texts(parent: Element | None) -> dict[str, str]:
    return {} if parent is None else {each.tag: each.text.strip() for each in parent if each.text and each.text.strip()}


def _size(keys: dict[str, str]) -> Size | None:
    width, height = (int(float(keys.get(key) or 0)) for key in ("width", "height"))
    return (width, height) if width and height else None


def _value(text: str | None) -> Any:
    """A number or a truth, where the text is one."""
    with suppress(ValueError):
        if isinstance(value := loads((text or "").lower()), int | float):
            return value
    return text
