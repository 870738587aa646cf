"""The names of another segmenter's classes."""

import json
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

import yaml

from worlds.errors import InputError
from worlds.storage import read_text

type Classes = Sequence[str | None] | Mapping[Any, str | None]

NOTHING = {"", "background", "unlabeled", "unlabelled", "void", "ignore", "n/a"}


def class_name(name: object) -> str:
    return "" if name is None else unicodedata.normalize("NFC", str(name)).strip()


def stands_for_nothing(name: str) -> bool:
    return name.casefold().strip("_") in NOTHING


def every_name(classes: Classes) -> dict[int, str]:
    try:
        pairs = classes.items() if isinstance(classes, Mapping) else enumerate(classes)
        names = {int(number): class_name(name) for number, name in pairs}
    except TypeError, ValueError:
        names = {}
    if isinstance(classes, str) or not any(names.values()):
        raise InputError("The classes must be a list of names, or a mapping from whole numbers to names.")
    return names


def object_names(classes: Classes) -> dict[int, str]:
    return {number: name for number, name in every_name(classes).items() if not stands_for_nothing(name)}


def read_classes(path: str) -> Classes:
    """One name a line, a JSON list or mapping, COCO's categories, a model's config.json, or Ultralytics' data.yaml."""
    text, ending = read_text(path), path.lower().rpartition(".")[2]
    if ending not in ("json", "yaml", "yml"):
        lines = text.rstrip().splitlines()
        return lines[lines[:1] == ["__ignore__"] :]  # labelme gives that line the id -1
    try:
        content: Any = json.loads(text) if ending == "json" else yaml.load(text, yaml.BaseLoader)  # "no" stays text
    except (ValueError, RecursionError, yaml.YAMLError) as error:
        raise InputError(f"{path} is not {ending.upper()}: {' '.join(str(error).split())}.") from None
    if isinstance(content, dict):
        content = next((content[key] for key in ("categories", "id2label", "names") if key in content), content)
    if isinstance(content, list) and all(isinstance(item, dict) for item in content):
        return {item.get("id"): item.get("name") for item in content}
    return content
