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

Row = tuple[int, list[str]]  # its line number and its cells


@dataclass(frozen=True)
class Table:
    columns: dict[str, int]  # empty if no row is a header
    rows: list[Row]

    def records(self) -> Iterator[tuple[int, dict[str, str]]]:
        for line, cells in self.rows:
            yield line, {column: cells[at] if at < len(cells) else "" for column, at in self.columns.items()}


def read_table(text: str, name: str, headings: Mapping[str, str], is_header: Callable[[set[str]], bool]) -> Table:
    """`headings` gives the column that each heading stands for. Titles above the header are left out."""
    rows = read_rows(text, name)
    for number, (_, header) in enumerate(rows[:HEADER_WITHIN]):
        words = [re.sub(r"[\W_]+", " ", re.sub(r"\(.*\)", "", cell)).strip().casefold() for cell in header]
        columns = {headings[word]: at for at, word in reversed(list(enumerate(words))) if word in headings}
        if is_header(set(columns)):
            return Table(columns, under(header, rows[number + 1 :], name))
    return Table({}, rows)


def read_rows(text: str, name: str) -> list[Row]:
    """Without comments, rules and empty rows."""
    declared = re.match(r'\s*"?sep=(.)"?\s*?$', text.partition("\n")[0])
    delimiter = declared[1] if declared else _delimiter(text, name)
    reader = csv.reader(io.StringIO(f"{text}\n\n", newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader][bool(declared) :]
    except csv.Error as error:
        raise InputError(f"{name}, line {reader.line_num}: {error}.") from None
    if rows and rows[-1][1]:  # it has swallowed the empty line that was added
        raise InputError(f"{name}, line {rows[-2][0] + 1 if rows[1:] else 1}: a quotation mark is never closed.")
    return [(line, cells) for line, cells in rows if not _NO_DATA.match("".join(cells))]


def under(header: Sequence[str], rows: list[Row], name: str) -> list[Row]:
    """The rows, each as wide as the header, without any that repeats it."""
    if line := next((line for line, cells in rows if any(cells[len(header) :])), None):
        raise InputError(f"{name}, line {line}: too many fields. Put quotes around text that holds the delimiter.")
    return [(line, (cells + [""] * len(header))[: len(header)]) for line, cells in rows if cells != header]


def _delimiter(text: str, name: str) -> str:
    """The mark in most lines. Of two such, the one that is no decimal comma, or has no space after it as in prose."""
    lines = [re.sub(r'"[^"]*"', "x", line) for line in text.splitlines()[:50] if not _NO_DATA.match(line)]

    def evidence(mark: str) -> tuple[int, ...]:
        uses = (re.escape(mark), rf"(?<!\d){re.escape(mark)}|{re.escape(mark)}(?!\d)", rf"{re.escape(mark)}(?! )")
        anywhere, among_words, unspaced = (sum(bool(re.search(use, line)) for line in lines) for use in uses)
        return anywhere, mark in "\t|" and anywhere > 0, among_words, unspaced

    best, second, *_ = sorted(DELIMITERS, key=evidence, reverse=True)
    if evidence(best) == evidence(second) and any(evidence(best)):
        raise InputError(f"{name}: the delimiter may be {best!r} or {second!r}. Say which in a first line, as sep=;")
    return best
