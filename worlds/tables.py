"""Reads CSV as spreadsheets and people save it."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from worlds.errors import InputError

DELIMITERS = ",;\t|"
HEADER_WITHIN = 10  # rows


@dataclass(frozen=True)
class Table:
    columns: dict[str, int]  # empty if no row is a header
    rows: list[tuple[int, list[str]]]  # each with its line number

    def records(self) -> Iterator[tuple[int, dict[str, str]]]:
        for line, cells in self.rows:
            yield line, {column: cells[at] if at < len(cells) else "" for column, at in self.columns.items()}


def read_table(text: str, name: str, headings: Mapping[str, str], is_header: Callable[[set[str]], bool]) -> Table:
    """`headings` gives the column that each heading stands for. Titles, comments and empty rows are left out."""
    declared = re.match(r'\s*"?sep=(.)"?\s*?$', text.partition("\n")[0])
    lines = text.splitlines()[:50]
    delimiter = declared[1] if declared else max(DELIMITERS, key=lambda mark: sum(mark in line for line in lines))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader][bool(declared) :]
    except csv.Error as error:
        raise InputError(f"{name}, line {reader.line_num}: {error}.") from None
    rows = [(line, cells) for line, cells in rows if any(cells) and not re.match("# |```", cells[0])]
    for number, (_, header) in enumerate(rows[:HEADER_WITHIN]):
        words = [re.sub(r"[\W_]+", " ", re.sub(r"\(.*\)", "", cell)).strip().casefold() for cell in header]
        columns = {headings[word]: at for at, word in reversed(list(enumerate(words))) if word in headings}
        if is_header(set(columns)):
            body = [(line, cells) for line, cells in rows[number + 1 :] if cells != header]
            if line := next((line for line, cells in body if any(cells[len(header) :])), None):
                raise InputError(f"{name}, line {line}: too many fields. Put quotes around text with “{delimiter}”.")
            return Table(columns, body)
    return Table({}, rows)
