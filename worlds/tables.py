"""Reads CSV as spreadsheets and people save it."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from worlds.errors import InputError

DELIMITERS = ",;\t|"
HEADER_WITHIN = 10  # rows
_NO_DATA = re.compile(r"# |```|[-:]*$|(sources?|notes?): ", re.IGNORECASE)


@dataclass(frozen=True)
class Table:
    columns: dict[str, int]  # empty if no row is a header
    rows: list[tuple[int, list[str]]]  # each with its line number
    header: Sequence[str] = ()

    def records(self) -> Iterator[tuple[int, dict[str, str]]]:
        for line, cells in self.rows:
            yield line, {column: cells[at] if at < len(cells) else "" for column, at in self.columns.items()}


def read_table(text: str, name: str, headings: Mapping[str, str], is_header: Callable[[set[str]], bool]) -> Table:
    """`headings` gives the column that each heading stands for. Titles, comments, rules and empty rows are left out."""
    declared = re.match(r'\s*"?sep=(.)"?\s*?$', text.partition("\n")[0])
    lines = text.splitlines()[:50]
    delimiter = declared[1] if declared else max(DELIMITERS, key=lambda mark: sum(mark in line for line in lines))
    reader = csv.reader(io.StringIO(f"{text}\n\n", newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader][bool(declared) :]
    except csv.Error as error:
        raise InputError(f"{name}, line {reader.line_num}: {error}.") from None
    if rows and rows[-1][1]:  # it has swallowed the empty line that was added
        raise InputError(f"{name}, line {rows[-2][0] + 1 if rows[1:] else 1}: a quotation mark is never closed.")
    rows = [(line, cells) for line, cells in rows if not _NO_DATA.match("".join(cells))]
    for number, (_, header) in enumerate(rows[:HEADER_WITHIN]):
        words = [re.sub(r"[\W_]+", " ", re.sub(r"\(.*\)", "", cell)).strip().casefold() for cell in header]
        columns = {headings[word]: at for at, word in reversed(list(enumerate(words))) if word in headings}
        if is_header(set(columns)):
            body = [(line, cells) for line, cells in rows[number + 1 :] if cells != header]
            if line := next((line for line, cells in body if any(cells[len(header) :])), None):
                raise InputError(f"{name}, line {line}: too many fields. Put quotes around text with “{delimiter}”.")
            return Table(columns, body, header)
    return Table({}, rows)
