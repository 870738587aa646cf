"""Reads a plain list of who eats whom."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Any

from worlds.errors import InputError
from worlds.foodweb import MAX_ARROWS, FoodWeb, Link, organism_name
from worlds.nouns import plural
from worlds.tables import Table, read_table

HEADINGS = {
    heading: column
    for column, headings in {
        "eater": ("eater", "predator", "consumer", "who", "eaten by", "consumed by", "hunter", "to", "target"),
        "eaten": ("eaten", "prey", "food", "resource", "whom", "diet", "feeds on", "from", "source", "food source"),
        "either": ("organism", "species", "animal", "name"),
        "probability": ("probability", "prob", "p", "confidence", "score", "likelihood", "certainty", "chance"),
    }.items()
    for written in headings
    for heading in (written, f"{written}s", *(f"{written} {noun}" for noun in ("name", "species", "organism", "item")))
} | {"eats": "eaten", "what it eats": "eaten", "what eats it": "eater"}
NOBODY = {"none", "nothing", "n/a", "na", "-", "–", "—"}
_NUMBER = re.compile(r"(\d+[.,]?\d*(?:e-?\d+)?|[.,]\d+)\s*(%?)", re.IGNORECASE)
_BETWEEN_NAMES = re.compile(r"[,;](?![^(]*\))\s*(?:and\s)?")


def web_from_text(text: str, name: str, image: str) -> FoodWeb:
    """With no header, a row is an eater, what it eats, and perhaps a probability. A cell may list several names."""
    table = read_table(text, name, HEADINGS, lambda columns: len(columns - {"probability"}) > 1)
    rows = (
        (f"{name}, line {line}", [eater, eaten, *rest])
        for line, (eaters, foods, *rest) in (_headed if table.columns else _headless)(table, name)
        for eater, eaten in product(_names(eaters), _names(foods))
    )
    return web_from_rows(rows, image, name)


def _names(cell: str) -> list[str]:
    return [name for name in _BETWEEN_NAMES.split(cell) if name.strip()] or [""]


def _headed(table: Table, name: str) -> Iterator[tuple[int, list[str]]]:
    for at, heading in enumerate(table.header) if "probability" not in table.columns else ():
        cells = [cell for _, row in table.rows for cell in row[at : at + 1] if cell]
        if at not in table.columns.values() and any(re.fullmatch(r"0[.,]\d+|[\d.,]+ ?%", cell) for cell in cells):
            raise InputError(f"{name}: if “{heading}” holds probabilities, head it “probability”; if not, remove it.")
    percent = any("%" in table.header[at] for column, at in table.columns.items() if column == "probability")
    for line, row in table.records():
        chance = row.get("probability", "")
        chance = f"{chance.removesuffix('%')}%" if percent and chance else chance
        yield line, [*(row[column if column in row else "either"] for column in ("eater", "eaten")), chance]


def _headless(table: Table, name: str) -> Iterator[tuple[int, list[str]]]:
    first = [cell.casefold() for _, cells in table.rows[:1] for cell in cells[:2]]
    telling = {"predator", "eater", "eaten", "prey"}
    if telling & {*first} or sum(bool({*cell.split()} & {*telling, "eats", "food"}) for cell in first) == 2:
        raise InputError(f"{name}: the header must name two columns, such as eater and eaten, or predator and prey.")
    for line, cells in table.rows:
        yield line, [*cells[:1], *cells[1 + (cells[1:2] == ["eats"]) :], ""]


def web_from_rows(rows: Iterable[tuple[str, Sequence[Any]]], image: str = "web", name: str = "The list") -> FoodWeb:
    """Each row comes with where it stands. A link may be repeated, but not with another probability."""
    said = []
    for place, cells in rows:
        eater, eaten, chance, *more = (*map(str, cells), "", "", "")
        pair = organism_name(eater), organism_name(eaten)
        if not all(pair) or any(more):
            raise InputError(f"{place}: expected an eater, what it eats, and perhaps a probability.")
        said.append((place, pair, _probability(chance, place)))
        if len(said) > MAX_ARROWS:
            raise InputError(f"{name} has more than {MAX_ARROWS:,} links.")
    names = dict.fromkeys(each for _, pair, _ in said for each in pair if each not in NOBODY)
    singulars = {plural(each): each for each in names if plural(each) != each}
    links: dict[tuple[str, ...], float] = {}
    for place, pair, probability in said:
        meant = tuple(singulars.get(each, each) for each in pair)
        if not NOBODY & {*pair} and links.setdefault(meant, probability) != probability:
            raise InputError(f"{place}: “{' eats '.join(pair)}” was given before, with another probability.")
    if not links:
        raise InputError(f"{name} says nothing of who eats whom.")
    arrows = [[Link(eater=eater, eaten=eaten, probability=p)] for (eater, eaten), p in links.items()]
    organisms = [{"id": each} for each in dict.fromkeys(singulars.get(each, each) for each in names)]
    return FoodWeb.from_dict({"image": image, "organisms": organisms, "arrows": arrows})


def _probability(text: str, place: str) -> float:
    match = _NUMBER.fullmatch(unicodedata.normalize("NFKC", text).strip() or "1")
    if not match or (value := float(match[1].replace(",", ".")) / (100 if match[2] else 1)) > 1:
        raise InputError(f"{place}: “{text}” is not a probability from 0 to 1.")
    return value
