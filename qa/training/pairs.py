"""Reads a user's question-answer pairs: CSV, JSON Lines or DAQUAR text."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from qa.answering.answer import check_question
from qa.experiments.datasets import daquar
from qa.experiments.datasets.daquar import Pair
from worlds.errors import InputError
from worlds.storage import read_text
from worlds.tables import read_table

COLUMNS = ("image", "question", "answer")
HEADINGS = {column: column for column in COLUMNS} | dict.fromkeys(("photo", "scene", "diagram"), "image")
ENDINGS = ("", ".jpg", ".jpeg", ".png", ".json", ".csv")


def read_pairs(path: Path) -> list[Pair]:
    readers = {".csv": _csv_rows, ".tsv": _csv_rows, ".jsonl": _json_rows, ".ndjson": _json_rows, ".json": _json_rows}
    if reader := readers.get(path.suffix.lower()):
        pairs = [_pair(row, f"{path}, line {line}") for line, row in reader(path)]
    else:
        pairs = daquar.read_pairs(path)
    if not pairs:
        raise InputError(f"{path} has no question-answer pairs.")
    return pairs


def _csv_rows(path: Path) -> Iterator[tuple[int, Any]]:
    table = read_table(read_text(path), str(path), HEADINGS, lambda columns: len(columns) > 1)
    if table.rows and not table.columns:
        raise InputError(f"{path} has no header. The columns are {', '.join(COLUMNS)}.")
    return table.records()


def _json_rows(path: Path) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        try:
            yield from [(number, json.loads(line))] if line.strip() else []
        except json.JSONDecodeError as error:
            raise InputError(f"{path}, line {number} is not a line of JSON: {error.msg}.") from None


def _pair(row: Any, place: str) -> Pair:
    if not isinstance(row, dict):
        raise InputError(f"{place}: expected an object with {', '.join(COLUMNS)}.")
    named = {HEADINGS.get(key.strip().lower()): _text(value) for key, value in row.items()}
    if missing := [column for column in COLUMNS if not named.get(column)]:
        raise InputError(f"{place} has no {missing[0]}. The columns are {', '.join(COLUMNS)}.")
    try:
        check_question(named["question"])
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    return Pair(*(named[column] for column in COLUMNS))


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(map(_text, value)) if isinstance(value, list) else "" if value is None else str(value).strip()


def find_image(name: str, folder: Path) -> Path:
    for path in (folder / f"{name}{ending}" for ending in ENDINGS):
        if path.is_file():
            return path
    raise InputError(f"There is no photo or scene {name} in {folder}. Say where they are with --images.")
