"""The food webs of AI2D, as the data folder lays them out."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from zlib import crc32

from worlds.errors import SetupError
from worlds.readers.diagrams.annotations import Annotation
from worlds.storage import data_folder


@dataclass(frozen=True)
class Question:
    diagram: str
    text: str
    options: tuple[str, ...]
    answer: int


def folder() -> Path:
    return data_folder() / "foodwebs"


def available() -> bool:
    return (folder() / "ai2d" / "questions.jsonl").exists()


def questions(source: str) -> list[Question]:
    """Those of "ai2d" or "scienceqa"."""
    if not available():
        raise SetupError(f"No food webs in {data_folder()}: set MWQA_DATA to a folder that has them.")
    rows = map(json.loads, (folder() / source / "questions.jsonl").read_text(encoding="utf-8").splitlines())
    return [Question(row["diagram"], row["question"], tuple(row["options"]), row["answer"]) for row in rows]


@cache
def annotations(split: str) -> dict[str, Annotation]:
    """Those of "train", "validation" or "test". Every diagram that people asked about is a test."""
    asked = {question.diagram for question in questions("ai2d")}

    def split_of(name: str) -> str:
        return "test" if name in asked else "validation" if crc32(name.encode()) % 7 == 0 else "train"

    paths = sorted((folder() / "ai2d" / "annotations").glob("*.json"))
    return {p.stem: Annotation.of(json.loads(p.read_bytes()), p.name) for p in paths if split_of(p.stem) == split}


@cache
def organism_names(split: str) -> list[str]:
    """The short labels of a split's diagrams."""
    names = {node.name for annotation in annotations(split).values() for node in annotation.graph()[0].values()}
    return sorted(n for n in names if 3 <= len(n) <= 22 and n.isascii() and n.replace(" ", "").isalpha())
