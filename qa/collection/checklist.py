"""Puts a list of questions to every photo of a collection."""

import csv
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TextIO

from qa.answering.answer import Answer
from qa.answering.inference import answer_in
from qa.answering.limits import check_question
from qa.answering.setting import Setting
from qa.collection.indexing import Collection, up_to_date
from qa.collection.places import subfolders
from qa.collection.store import Store
from qa.collection.totals import answers_by_place
from qa.parallel import in_parallel
from worlds.errors import InputError
from worlds.scene import Scene
from worlds.storage import StrPath, read_text

COLUMNS = ("image", "question", "status", "value", "probability", "reason", "query")
BATCH = 20  # scenes
Row = dict[str, Any]


def read_questions(path: StrPath) -> list[str]:
    """One question a line. Blank lines, and lines that begin with #, are passed over."""
    lines = [(number, line.strip()) for number, line in enumerate(read_text(path).splitlines(), start=1)]
    questions = [(number, line) for number, line in lines if line and not line.startswith("#")]
    if not questions:
        raise InputError(f"{path} has no questions.")
    for number, question in questions:
        try:
            check_question(question)
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    return [question for _, question in questions]


def _rows(scenes: list[tuple[str, Scene]], questions: Sequence[str], setting: Setting) -> list[Row]:
    return [
        {"image": name, "question": question} | answer_in(replace(setting, situation=scene), question).to_dict()
        for name, scene in scenes
        for question in questions
    ]


def checklist(
    collection: Collection, questions: Sequence[str], setting: Setting, scheduler: str | None
) -> Iterator[Row]:
    with up_to_date(collection, scheduler) as (store, names):
        members = list(zip(names, store.members(), strict=True))
        starts = range(0, len(members), BATCH)
        jobs = ([(name, store.scene(member)) for name, member in members[start : start + BATCH]] for start in starts)
        work = partial(_rows, questions=questions, setting=replace(setting, model=setting.trained))
        seconds = 0.01 * BATCH * (1 + len(questions))
        for rows in in_parallel(
            work, jobs, "Asking", seconds_each=seconds, total=len(starts), scheduler=scheduler, delay=1
        ):
            yield from rows
        yield from _skipped(collection, store, questions)


def place_checklist(
    folder: StrPath, questions: Sequence[str], setting: Setting, scheduler: str | None
) -> Iterator[Row]:
    """Each subfolder is one place."""
    with up_to_date(folder, scheduler) as (store, names):
        places = subfolders(store)
        columns = [
            answers_by_place(question, store, names, setting, scheduler, places.values()) for question in questions
        ]
        for name, *answers in zip(places, *columns, strict=True):
            for question, answer in zip(questions, answers, strict=True):
                yield {
                    "image": os.path.join(folder, name) if name else str(folder),
                    "question": question,
                } | answer.to_dict()
        yield from _skipped(folder, store, questions)


def _skipped(collection: Collection, store: Store, questions: Sequence[str]) -> Iterator[Row]:
    for path, problem in store.problems().items():
        fields = Answer("not_seen", reason=problem).to_dict() | {"status": "skipped"}
        yield from (
            {"image": os.path.join(str(collection), path), "question": question} | fields for question in questions
        )


def write_json_lines(rows: Iterable[Row], file: TextIO) -> None:
    file.writelines(json.dumps(row) + "\n" for row in rows)


def write_csv(rows: Iterable[Row], file: TextIO) -> None:
    writer = csv.writer(file)
    for number, row in enumerate(rows):
        writer.writerows([*([] if number else [COLUMNS]), [_cell(row[column]) for column in COLUMNS]])


def _cell(value: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets an apostrophe, which keeps it text."""
    if isinstance(value, float):
        return f"{value:.4f}"
    return (
        f"'{value}"
        if isinstance(value, str) and value.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r"))
        else value
    )
