"""Reads the links of a list, a row at a time."""

import logging
import re
from collections.abc import Iterator
from itertools import pairwise, product

from worlds.colors import COLORS
from worlds.errors import InputError
from worlds.foodweb import organism_name
from worlds.readers.diagrams.species import is_species
from worlds.readers.lists.columns import KNOWN, Columns, Stage
from worlds.readers.lists.headings import BASAL, FILLERS, HEADER_WORDS, Heading, verb, words
from worlds.readers.lists.links import NOBODY, StatedLink, number, positional, probability
from worlds.tables import HEADER_WITHIN, Row, under

_OUTSIDE_BRACKETS = r"(?![^(]*\))"
_LISTING = re.compile(rf"(?:[,;|\n•]\s*(?:(?:and|or|&)\s)?|(?<!\d)/){_OUTSIDE_BRACKETS}", re.IGNORECASE)
_JOINING = re.compile(rf"\s(?:and|or|&|\+)\s{_OUTSIDE_BRACKETS}", re.IGNORECASE)
_TWO_COLOURS = re.compile(r"\b(?:{0}) (?:and|&) (?:{0}) ".format("|".join([*COLORS, "grey", "gold"])), re.IGNORECASE)


def listed_links(rows: list[Row], name: str) -> Iterator[StatedLink]:
    for at, (_, header) in enumerate(rows[:HEADER_WITHIN]):
        if columns := Columns.of(rows, at, name):
            return _headed(columns, under(header, rows[at + 1 :], name), name)
    _refuse_unknown_header(rows, name)
    return _headless(rows, name)


def _names(cell: str) -> list[str]:
    """ "Hare and vole" are two, and a "black and white warbler" is one."""
    parts = [cell] if cell.casefold() in NOBODY else _LISTING.split(cell)
    names = (name for part in parts for name in ([part] if _TWO_COLOURS.search(part) else _JOINING.split(part)))
    return [name for name in names if organism_name(name).rstrip(".…") not in ("", "etc")]


def _headed(columns: Columns, rows: list[Row], name: str) -> Iterator[StatedLink]:
    linked: set[str] = set()
    lone: dict[str, str] = {}
    unrelated: set[str] = set()
    for line, cells in rows:
        place = f"{name}, line {line}"
        chain = [_stage_names(stage, cells) for stage in columns.stages]
        said = cells[columns.verb.at] if columns.verb else ""
        if verb(said) == "unrelated":
            unrelated.add(said)
            continue
        if columns.verb and _runs_backwards(said, columns, place):
            chain.reverse()
        chance = _chance(columns, cells, place)
        pairs = [pair for foods, eaters in pairwise(chain) for pair in product(eaters, foods)]
        yield from (StatedLink(place, eater, eaten, chance) for eater, eaten in pairs)
        in_pairs = {each for pair in pairs for each in pair}
        linked |= set(map(organism_name, in_pairs))
        if unpaired := [each for names in chain for each in names if each not in in_pairs]:
            first = min(columns.stages, key=lambda stage: stage[0].at)
            if not _stage_names(first, cells) or sum(map(bool, chain)) > 1:  # as merged cells leave it
                empty = next(stage for stage in (first, *columns.stages) if not _stage_names(stage, cells))
                raise InputError(f"{place}: “{empty[0].text}” is empty. Give a name, or write none.")
            lone |= dict.fromkeys(unpaired, place)
    for each, place in lone.items():
        if organism_name(each) not in linked:
            raise InputError(f"{place}: “{each}” is in no link. If it is an organism, write none beside it.")
    if unrelated:
        kinds = ", ".join(sorted(unrelated))
        if not linked:
            raise InputError(f"{name} says nothing of who eats whom: its rows are about {kinds}.")
        logging.getLogger("qa").warning("%s: left out the rows that are not about eating (%s).", name, kinds)


def _stage_names(stage: Stage, cells: list[str]) -> list[str]:
    whole = [cells[each.at] for each in stage if each.of_taxa and organism_name(cells[each.at])]
    return whole or [name for each in stage for name in _names(cells[each.at])]


def _runs_backwards(said: str, columns: Columns, place: str) -> bool:
    meaning, (eaten, *_, eater) = verb(said), (stage[0] for stage in columns.stages)
    if columns.by_arrow:
        if meaning is None:
            raise InputError(f"{place}: “{said}” does not say which of the two eats. Write eats or eaten by.")
        return meaning == "eats"
    if meaning == ("eaten_by" if eater.at < eaten.at else "eats") and columns.verb:
        between = min(eater.at, eaten.at) < columns.verb.at < max(eater.at, eaten.at)
        if between or meaning == "eaten_by":
            raise InputError(f"{place}: “{said}” contradicts the headings “{eater.text}” and “{eaten.text}”.")
    return False


def _chance(columns: Columns, cells: list[str], place: str) -> float:
    for each in columns.amounts:
        if (amount := number(cells[each.at])) == 0:
            return 0
        if amount is None and each in columns.verdicts:
            raise InputError(f"{place}: “{each.text}” must be yes or no, not “{cells[each.at]}”.")
    if not (heading := columns.probability) or not (cell := cells[heading.at]):
        return 1
    return probability(f"{cell.removesuffix('%')}%" if "%" in heading.text else cell, place)


def _headless(rows: list[Row], name: str) -> Iterator[StatedLink]:
    for line, (first, *rest) in rows:
        meaning = verb(rest[0]) if any(rest[1:2]) else None
        if meaning != "unrelated":
            second, *rest = rest[bool(meaning) :] or [""]
            link = positional(f"{name}, line {line}", [first, second, *rest])
            eaters, foods = (second, first) if meaning == "eaten_by" else (first, second)
            yield from (link._replace(eater=a, eaten=b) for a, b in product(_names(eaters), _names(foods)))


def _refuse_unknown_header(rows: list[Row], name: str) -> None:
    """A first row is taken for a header if its words are those of headings, or unlike the names below it."""
    filled = [[cell for cell in cells if cell] for _, cells in rows if sum(map(bool, cells)) > 1]
    if not filled or any(verb(cell) for cell in filled[0][1:-1]):
        return
    first, *others = filled
    below = {organism_name(each) for cells in others for cell in cells[:2] for each in _names(cell)}
    if below & set(map(organism_name, first[:2])) or organism_name(first[0]) == organism_name(first[1]):
        return
    if _is_header(first, others, below):
        shown = ", ".join(first[:4]) + ", …" * (len(first) > 4)
        raise InputError(
            f"{name}: the header “{shown}” does not say who eats whom. Head the columns {KNOWN}. "
            "If that row is a link, put a header above it."
        )


def _is_specific(cell: str) -> bool:
    """ "Plant" may head a column, though it names a living thing."""
    return is_species(cell) and organism_name(cell).removesuffix("s") != "plant"


def _is_header(first: list[str], others: list[list[str]], below: set[str]) -> bool:
    headings = [Heading.read(0, cell) for cell in first[:2]]
    if any(each.role in ("eater", "eaten", "source", "target") and each.level is None for each in headings):
        return True
    for at, cell in enumerate(first[:3]):  # a word over numbers
        column = [cells[at] for cells in others if cells[at:]]
        if column and number(cell) is None and all(re.fullmatch(r"[\d.,% ]+", each) for each in column):
            return True
    if all(len(each) == 1 for each in below):  # letters are names, and a lone row is a link
        return False
    if sum(map(is_species, below)) > 0.8 * len(below) and not any(_is_specific(c) or c in BASAL for c in first[:2]):
        return True
    if all(
        h.role or "eats" in words(h.text) or (words(h.text) and {*words(h.text)} <= FILLERS | HEADER_WORDS)
        for h in headings
    ):
        return True
    stem, other_stem = ([word for word in words(cell) if len(word) > 1] for cell in first[:2])
    if stem and stem == other_stem and not any(stem[0] in words(each) for each in below):  # "Art 1, Art 2"
        return True
    return (
        any(  # only they have a capital, or an underscore
            all(re.match(mark, cell) for cell in first[:2])
            and not any(re.match(mark, c) for r in others for c in r[:2])
            for mark in ("[A-ZÀ-ÞА-Я]", ".+_")
        )
        and not all(map(_is_specific, first[:2]))
    )
