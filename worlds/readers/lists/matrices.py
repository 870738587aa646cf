"""Reads an adjacency matrix. Unless its corner says otherwise, rows are eaten by columns, as ecologists have it."""

import logging
import re
from itertools import count

import numpy as np

from worlds.errors import InputError
from worlds.foodweb import organism_name
from worlds.readers.lists.headings import BASAL, TOTALS, Heading, verb, words
from worlds.readers.lists.links import NOBODY, StatedLink, number, probability
from worlds.tables import HEADER_WITHIN, Row, under

EATS: dict[str | None, bool] = {"eater": True, "target": True, "eaten": False, "source": False}
_OF_DIRECTION = re.compile(r"\b(pred(ator)?|prey|eat(er|en)?|consumer|resource|row|col(umn)?)s?\b")
STATE_IT = "Say in its top left cell what the rows and columns are: “prey \\ predator” or “predator \\ prey”."


def matrix_links(rows: list[Row], name: str) -> list[StatedLink] | None:
    """None if the table is no matrix."""
    if not (found := _matrix(rows, name)):
        return None
    (corner, *columns), body = found
    columns = [organism_name(each) for each in columns]
    kept = [at for at, each in enumerate(columns) if each and each not in TOTALS]
    for line, (label, *cells) in body:
        if strange := [cell for cell in cells if _entry(cell) is None]:
            raise InputError(f"{name}, line {line}: “{strange[0]}” in this matrix is no count, share, yes or no.")
        if not organism_name(label) or any(_entry(cell) for cell, of in zip(cells, columns, strict=True) if not of):
            raise InputError(f"{name}, line {line}: a row or column of this matrix has no name.")
    if not (body and kept):
        return None
    stated = _rows_eat(corner, name)
    entries = np.array([[_entry(cells[1 + at]) for at in kept] for _, cells in body], float)
    uncertain = _holds_probabilities(entries.T if stated else entries, corner, name)
    links = []
    for row, column in np.argwhere(entries).tolist():
        (line, cells), at = body[row], kept[column]
        place, ends = f"{name}, line {line}", (cells[0], columns[at]) if stated else (columns[at], cells[0])
        links.append(StatedLink(place, *ends, probability(cells[1 + at], place) if uncertain else 1))
    if stated is None:
        _check_convention(links, name)
    everyone = [*(cells[0] for _, cells in body), *(columns[at] for at in kept)]
    return [*(StatedLink(name, each, "none", 0) for each in everyone), *links]


def _entry(cell: str) -> float | None:
    return 0 if not cell or cell.casefold() in NOBODY or cell == "." else number(cell.removeprefix("<"))


def _matrix(rows: list[Row], name: str) -> tuple[list[str], list[Row]] | None:
    """The header, which begins with the corner, and the rows, which begin with their names."""
    rows = _without_margins(rows)
    if len(rows) > 2 and all(len(cells) == len(rows) and {*cells} <= {"0", "1"} for _, cells in rows):
        raise InputError(f"{name} is a matrix with no names. Put them in its first row and column. {STATE_IT}")
    for at, (_, header) in enumerate(rows[:HEADER_WITHIN]):
        body, cornered = rows[at + 1 :], not header[0] or "\\" in header[0]
        numeric = [[_entry(cell) is not None for cell in row[1:] if cell] for _, row in body]
        if not any(header[1:]) or not numeric or (numeric[0] and not any(numeric[0])):
            continue
        if sum(map(sum, numeric)) <= (0.5 if cornered else 0.9) * sum(map(len, numeric)):
            continue
        if sum(each.role is not None and each.level is None for each in map(Heading.read, count(), header)) > 1:
            return None  # a list with many numbers
        names_rows = any(_entry(row[0]) is None for _, row in body)
        if names_rows and header[0] and all(len(row) == len(header) + 1 for _, row in body):
            header = ["", *header]  # as R's write.table leaves it
        elif not names_rows and header[0] and len(body) == len(header) > 2 and all(_entry(c) is None for c in header):
            body = [(line, [label, *row]) for label, (line, row) in zip(header, body, strict=True)]
            header = ["", *header]
        named = sum(_entry(each) is None or each.isalpha() for each in header[1:])
        square = len(body) > 2 and header[1:] == [row[0] for _, row in body]
        if cornered or square or not header[0] or (names_rows and named > 1 and not verb(header[1])):
            above = [cell for _, row in rows[:at] for cell in row[1:] if Heading.read(0, cell).role in EATS]
            return [" \\ ".join([header[0], *above[-1:]]), *header[1:]], under(header, body, name)
    return None


def _without_margins(rows: list[Row]) -> list[Row]:
    """Without the empty columns on the left, as of a Markdown table."""
    empty = min((next(at for at, cell in enumerate(cells) if cell) for _, cells in rows), default=0)
    return [(line, cells[empty:]) for line, cells in rows]


def _rows_eat(corner: str, name: str) -> bool | None:
    """None if the corner does not say."""
    said = " ".join(words(corner.replace("(", " ")))
    if (sentence := re.match(r"(row|column)s? (.+) (?:row|column)s?\b", said)) and (meaning := verb(sentence[2])):
        return (sentence[1] == "row") == (meaning == "eats")
    parts = re.split(r"[\\/|]|\bvs\b|\s[x×]\s", corner.casefold())
    if "column" in parts[0] or "→" in parts[0] or ("row" in parts[-1] and len(parts) > 1):
        parts = ["", *parts] if len(parts) == 1 else parts[::-1]
    roles = [Heading.read(0, re.sub(r"\b(rows?|columns?|in)\b", "", part)).role for part in parts]
    verdicts = {EATS[role] != bool(at) for at, role in enumerate(roles[:2]) if role in EATS}
    if len(verdicts) == 1:
        return verdicts.pop()
    if verdicts or _OF_DIRECTION.search(said) or ("\\" in corner and not all(roles)):
        raise InputError(f"{name} is a matrix, but “{corner}” does not say which way it runs. {STATE_IT}")
    return None


def _holds_probabilities(entries: np.ndarray, corner: str, name: str) -> bool:
    """`entries` has a column for each eater. Counts, flows and shares of a diet are certain links."""
    if re.search("probab", corner, re.IGNORECASE):
        return True
    diets = entries.sum(0)
    shares = np.isclose(diets[diets > 0], 1, atol=0.05)
    if (
        entries.max(initial=0) > 1
        or np.isin(entries, (0, 1)).all()
        or shares.mean() > 0.5
        or "amount" in corner.lower()
    ):
        return False
    raise InputError(f"{name}: say what this matrix holds, with “(probability)” or “(amount)” in its top left cell.")


def _check_convention(links: list[StatedLink], name: str) -> None:
    eaten = {organism_name(link.eaten) for link in links}
    if plants := BASAL & {organism_name(link.eater) for link in links} - eaten:
        raise InputError(f"{name} is a matrix in which {min(plants)} would eat, if columns ate rows. {STATE_IT}")
    logging.getLogger("qa").warning("%s is read as a matrix in which columns eat rows. %s", name, STATE_IT)
