"""Finds what each column under a header is for, or says why it cannot be known."""

from dataclasses import dataclass
from typing import Self

from worlds.errors import InputError
from worlds.foodweb import organism_name
from worlds.readers.lists.headings import MEASURES, Heading, verb, words
from worlds.readers.lists.links import NOBODY, TRUTHS, number
from worlds.tables import Row

KNOWN = "eater and eaten, predator and prey, consumer and resource, or organism with eats or eaten by"

Stage = list[Heading]  # the columns of one step of a chain


@dataclass(frozen=True)
class Columns:
    stages: list[Stage]  # each is eaten by the next
    by_arrow: bool  # they are a source and a target, so that a verb says which eats
    verb: Heading | None
    probability: Heading | None
    amounts: list[Heading]  # a row with 0 or no in one of these is no link
    verdicts: list[Heading]  # those of them that are in words, where no cell may be left open

    @classmethod
    def of(cls, rows: list[Row], header_at: int, name: str) -> Self | None:
        """None if that row is no header."""
        (_, header), *body = rows[header_at:]
        headings = [Heading.read(at, text) for at, text in enumerate(header)]
        if sum(bool(each.role) for each in headings) < 2:
            return None
        values = {
            each: {cells[each.at] for _, cells in body if each.at < len(cells) and cells != header} - {""}
            for each in headings
        }
        names = {organism_name(cell) for _, cells in rows if cells != header for cell in cells[:2]}
        if all(each.level is not None and each.text for each in headings[:2]) and names & {*map(organism_name, header)}:
            return None  # a web of "plant" and "herbivore"
        roles: dict[str | None, list[Heading]] = {}
        for each in headings:
            roles.setdefault(_role(each, values[each]), []).append(each)
        if not (stages := _stages(roles, name)):
            return None
        for each in roles.get("web", ()):
            if len(webs := sorted(values[each])) > 1:
                shown = ", ".join(webs[:5]) + ", …" * (len(webs) > 5)
                raise InputError(f"{name} holds {len(webs)} food webs ({shown}). Keep the rows of one “{each.text}”.")
        amounts = [*roles.get("amount", ()), *roles.get("weight", ())]
        columns = cls(
            stages,
            stages[0][0].role in ("source", "organism") and stages[-1][0].role in ("target", "organism"),
            min(roles.get("verb", ()), key=lambda each: each.naming, default=None),
            next(iter(roles.get("probability", ())), None),
            amounts,
            [each for each in amounts if any(cell.casefold() in TRUTHS for cell in values[each])],
        )
        if not stages[0][0].of_taxa:  # a database's other columns describe the taxa
            for each in (*roles.get(None, ()), *roles.get("weight", ())):
                columns._check_unread(each, values[each], name)
        elif columns.by_arrow and not columns.verb:
            raise InputError(f"{name} does not say which taxon eats: keep its interactionTypeName column.")
        return columns

    def _check_unread(self, heading: Heading, cells: set[str], name: str) -> None:
        numbers = [number(cell) for cell in cells if cell.casefold() not in NOBODY]
        written = f" {' '.join(words(heading.text.replace('(', ' ')))} "
        if None in numbers or not heading.text or any(f" {each} " in written for each in (*MEASURES, "id", "index")):
            return
        if 0 in numbers and {*numbers} <= {0, 1} and heading.role != "weight":
            raise InputError(f"{name}: if “{heading.text}” says which links hold, head it “link”; if not, remove it.")
        if not self.probability and all(n <= 1 for n in numbers if n) and {*numbers} - {0, 1}:
            raise InputError(
                f"{name}: if “{heading.text}” holds probabilities, head it “probability”; if not, head it “amount”."
            )


def _role(heading: Heading, cells: set[str]) -> str | None:
    """A column's cells can overrule its heading: "eats" over yes and no, or "type" over verbs."""
    numbers = {number(cell) for cell in cells}
    if cells and (
        (heading.role == "verb" and None not in numbers)
        or (heading.phrase in ("eats", "eaten") and numbers <= {0, 1} and any(len(c) > 1 or c in "01" for c in cells))
    ):
        return "amount"
    if heading.role in (None, "amount") and any(verb(cell) in ("eats", "eaten_by") for cell in cells):
        return "verb"
    return heading.role if cells or heading.role != "organism" else None


def _stages(roles: dict[str | None, list[Heading]], name: str) -> list[Stage] | None:
    eaten, organism, eater, source, target = (
        _best_named(roles.get(role, [])) for role in ("eaten", "organism", "eater", "source", "target")
    )
    if len(eaten) > 1:  # beside "prey", a "diet" is carnivore or herbivore
        eaten = [each for each in eaten if each.phrase != "diet"] or eaten
    named = [*eaten, *eater]
    levels = sorted({each.level for each in named if each.level is not None})
    if len(levels) > 1 and all(each.level is not None for each in named):
        return [[each for each in named if each.level == level] for level in levels]
    for stage in (eaten, eater):
        if rival := next((each for each in stage if each.phrase != stage[0].phrase), None):
            raise InputError(
                f"{name}: cannot tell how “{stage[0].text}” and “{rival.text}” are related. "
                "Give them one heading if they are alike, or use the headings organism, eats and eaten by."
            )
    if eaten and eater:
        return [eaten, organism[:1], eater] if organism else [eaten, eater]
    if named:
        other = organism[:1] or (target if eaten else source)
        return ([eaten, other] if eaten else [other, eater]) if other else None
    if source and target:
        return [source, target]
    return [organism[:1], organism[1:]] if len(organism) == 2 and "verb" in roles else None


def _best_named(headings: list[Heading]) -> Stage:
    """Of "prey id" and "prey name", the name; of "prey 1" and "prey 2", both."""
    best = {each.phrase: min(o.naming for o in headings if o.phrase == each.phrase) for each in headings}
    return [each for each in headings if each.naming == best[each.phrase]]
