"""Reads a plain list of who eats whom."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

from worlds.errors import InputError
from worlds.foodweb import MAX_ARROWS, FoodWeb, Link, organism_name
from worlds.tables import Table, read_table

HEADINGS = {
    heading: column
    for column, headings in {
        "eater": ("eater", "predator", "consumer", "who", "organism", "species", "animal", "eaten by", "to", "target"),
        "eaten": ("eaten", "prey", "food", "resource", "whom", "eats", "diet", "from", "source", "food source"),
        "probability": ("probability", "prob", "p", "confidence", "score", "likelihood", "certainty", "chance"),
    }.items()
    for written in headings
    for heading in (written, f"{written}s", f"{written} name")
} | {"eats": "eaten"}
_NUMBER = re.compile(r"(\d+[.,]?\d*(?:e-?\d+)?|[.,]\d+)\s*(%?)", re.IGNORECASE)


def web_from_text(text: str, name: str, image: str) -> FoodWeb:
    """With no header, a row is an eater, what it eats, and perhaps a probability."""
    table = read_table(text, name, HEADINGS, lambda columns: {"eater", "eaten"} <= columns)
    if table.columns:
        rows = [(line, [row["eater"], row["eaten"], row.get("probability", "")]) for line, row in table.records()]
    else:
        rows = [(line, cells[:1] + cells[1 + (cells[1:2] == ["eats"]) :]) for line, cells in _untitled(table, name)]
    return web_from_rows(((f"{name}, line {line}", cells) for line, cells in rows), image, name)


def _untitled(table: Table, name: str) -> list[tuple[int, list[str]]]:
    if any(cell.casefold() in ("predator", "eater", "eaten", "prey") for _, cells in table.rows[:1] for cell in cells):
        raise InputError(f"{name}: the header must name two columns, such as eater and eaten, or predator and prey.")
    return table.rows


def web_from_rows(rows: Iterable[tuple[str, Sequence[Any]]], image: str = "web", name: str = "The list") -> FoodWeb:
    """Each row comes with where it stands. A link may be repeated, but not with another probability."""
    links: dict[tuple[str, str], float] = {}
    for place, cells in rows:
        eater, eaten, chance, *more = (*map(str, cells), "", "", "")
        pair, probability = (organism_name(eater), organism_name(eaten)), _probability(chance, place)
        if not all(pair) or any(more):
            raise InputError(f"{place}: expected an eater, what it eats, and perhaps a probability.")
        if links.setdefault(pair, probability) != probability:
            raise InputError(f"{place}: “{eater} eats {eaten}” was given before, with another probability.")
        if len(links) > MAX_ARROWS:
            raise InputError(f"{name} has more than {MAX_ARROWS:,} links.")
    if not links:
        raise InputError(f"{name} says nothing of who eats whom.")
    return FoodWeb.of((Link(eater=a, eaten=b, probability=p) for (a, b), p in links.items()), image)


def _probability(text: str, place: str) -> float:
    match = _NUMBER.fullmatch(unicodedata.normalize("NFKC", text).strip() or "1")
    if not match or (value := float(match[1].replace(",", ".")) / (100 if match[2] else 1)) > 1:
        raise InputError(f"{place}: “{text}” is not a probability from 0 to 1.")
    return value
