"""Questions with their answers, as CSV, JSON Lines or DAQUAR text; and when two answers are the same."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from qa.answering.limits import check_question, checked_options
from worlds.errors import InputError
from worlds.nouns import singular
from worlds.storage import read_text
from worlds.tables import read_table
from worlds.training.nyu import SPELLING

COLUMNS = ("image", "question", "answer")
HEADINGS = {name: name for name in (*COLUMNS, "set", "kind")} | dict.fromkeys(("photo", "scene", "diagram"), "image")
ENDINGS = ("", ".jpg", ".jpeg", ".png", ".json", ".csv")
DAQUAR = "daquar"  # the set that tells "book" from "books"
NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]


@dataclass(frozen=True)
class Pair:
    image: str
    question: str
    answer: str
    set: str = ""
    kind: str = ""
    answers: tuple[str, ...] = ()  # of several people
    options: tuple[str, ...] | None = None

    def credit(self, answer: str) -> float:
        """Where several people answered, three must agree for full credit, as in VQA."""
        given, exact = self.answers or (self.answer,), self.set == DAQUAR
        matches = sum(items(answer, exact) == items(each, exact) for each in given if answer)
        return min(1.0, matches / min(3, len(given)))


@lru_cache(maxsize=8192)
def items(answer: str, exact: bool = False) -> frozenset[str]:
    """An answer's items, without case, articles or spelt-out numbers; and in the singular, unless `exact`."""
    found = set()
    for item in re.sub(r"(?<=\d),(?=\d{3}\b)", "", answer.casefold()).split(","):
        words = re.sub(r"^(an?|the) ", "", " ".join(item.replace("_", " ").strip(" .!").split()))
        name = str(NUMBERS.index(words)) if words in NUMBERS else SPELLING.get(key := words.replace(" ", "_"), key)
        if re.fullmatch(r"-?\d+(\.\d*)?(e[+-]?\d+)?", name):
            found.add(f"{float(name):.6g}" if float(name) % 1 else f"{float(name):.0f}")
        elif name not in ("", "none", "nothing"):
            found.add(name if exact else "_".join(map(singular, name.split("_"))))
    return frozenset(found)


def by_image(pairs: Iterable[Pair]) -> dict[str, list[Pair]]:
    grouped = defaultdict(list)
    for pair in pairs:
        grouped[pair.image].append(pair)
    return grouped


def read_pairs(path: Path) -> list[Pair]:
    readers = {".csv": _csv_rows, ".tsv": _csv_rows, ".jsonl": _json_rows, ".ndjson": _json_rows, ".json": _json_rows}
    if reader := readers.get(path.suffix.lower()):
        pairs = [_pair(row, f"{path}, line {line}") for line, row in reader(path)]
    else:
        pairs = list(_daquar_pairs(path))
    if not pairs:
        raise InputError(f"{path} has no question-answer pairs.")
    return pairs


def _daquar_pairs(path: Path) -> Iterator[Pair]:
    """Questions and answers on alternating lines; each question names its image as `imageN`."""
    lines = [(number, line.strip()) for number, line in enumerate(read_text(path).splitlines(), 1) if line.strip()]
    if len(lines) % 2:
        raise InputError(f"{path}, line {lines[-1][0]}: this question has no answer on the next line.")
    for (number, question), (_, answer) in zip(lines[::2], lines[1::2], strict=True):
        if not (image := re.search(r"image\d+", question)):
            raise InputError(f"{path}, line {number}: the question does not name its image, as in “in the image7”.")
        yield Pair(image[0], question, answer, DAQUAR)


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
    if not all(isinstance(row.get(key) or [], list) for key in ("options", "answers")):
        raise InputError(f"{place}: `options` and `answers` are lists.")
    try:
        check_question(named["question"])
        options = checked_options(row.get("options") or None)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    if options and type(index := row.get("answer")) is int:
        if not 0 <= index < len(row["options"]):
            raise InputError(f"{place}: there is no option {index}; they count from 0.")
        named["answer"] = str(row["options"][index])
    image, question, answer, part, kind = (named.get(name, "") for name in (*COLUMNS, "set", "kind"))
    return Pair(image, question, answer, part, kind, tuple(map(_text, row.get("answers") or ())), options)


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return (
        (", ".join(map(_text, value)) or "none")
        if isinstance(value, list)
        else ""
        if value is None
        else str(value).strip()
    )


def find_image(name: str, folder: Path) -> Path:
    for path in (folder / f"{name}{ending}" for ending in ENDINGS):
        if path.is_file():
            return path
    raise InputError(f"There is no photo or scene {name} in {folder}. Say where they are with --images.")
