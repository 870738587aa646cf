"""The Scene data set (Krishnamurthy and Kollar, 2013), as the data folder lays it out."""

import csv
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from worlds.storage import data_folder

Features = dict[str, float]


@dataclass(frozen=True, eq=False)
class Environment:
    """Objects get new ids, and pairs lose the feature that names them, since both spell out their classes."""

    objects: dict[str, Features]
    pairs: dict[tuple[str, str], Features]
    descriptions: list[tuple[str, list[str]]]  # each with the objects that it denotes
    truths: dict[str, set[tuple[str, ...]]]  # of each labelled word: its objects, or its pairs


def available() -> bool:
    return (data_folder() / "scene").is_dir()


def _rows(path: Path, delimiter: str = ",") -> list[list[str]]:
    return [
        row
        for row in csv.reader(path.read_text("utf-8").splitlines(), delimiter=delimiter, quoting=csv.QUOTE_NONE)
        if row
    ]


def _environment(folder: Path) -> Environment:
    objects: dict[str, Features] = defaultdict(dict)
    for name, _, feature, value in _rows(folder / "osm_kb.domain.entities"):
        objects[name][feature] = float(value)
    ids = {name: f"e{int(folder.name)}_{number}" for number, name in enumerate(objects)}
    pairs: dict[tuple[str, str], Features] = defaultdict(dict)
    for first, second, _, feature, value in _rows(folder / "osm_kb.domain.relations"):
        if first != second and feature != f"{first}_{second}":
            pairs[ids[first], ids[second]][feature] = float(value)
    descriptions, truths = [], {}
    for text, denoted, *_ in _rows(folder / "training.annotated.txt", ";"):
        members = [
            tuple(ids.get(name.strip(), name) for name in item.split("#")) for item in denoted.split(",") if item
        ]
        if text.startswith("*"):
            truths[text[1:]] = set(members)
        else:
            descriptions.append((text, [member for (member,) in members]))
    return Environment({ids[name]: found for name, found in objects.items()}, dict(pairs), descriptions, truths)


@cache
def environments() -> list[Environment]:
    return [_environment(folder) for folder in sorted((data_folder() / "scene").iterdir())]
