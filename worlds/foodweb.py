"""A food web: organisms, and arrows that may say who eats whom."""

import unicodedata
from collections.abc import Iterable
from typing import ClassVar, Self

from pydantic import Field, model_validator

from worlds.errors import InputError
from worlds.photos import encoded
from worlds.records import ROUNDING, Entity, Name, OpenRecord, Probability, Situation

MAX_ORGANISMS = 500
MAX_ARROWS = 10_000
Rectangle = tuple[float, float, float, float]  # left, top, right, bottom


class Organism(Entity):
    box: Rectangle | None = None  # of its label, in fractions of the picture


class Link(OpenRecord):
    eater: Name
    eaten: Name
    probability: Probability = 1.0


class FoodWeb(Situation):
    """Each arrow lists the rival links that it may stand for. Probability missing from 1 means that it is no arrow."""

    noun: ClassVar[str] = "food web"

    organisms: tuple[Organism, ...] = Field(max_length=MAX_ORGANISMS, repr=False)
    arrows: tuple[tuple[Link, ...], ...] = Field((), max_length=MAX_ARROWS, repr=False)
    detected: bool = False  # read from pixels, so that its arrows are settled together and not one by one

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len(names := set(self.names)) < len(self.organisms):
            raise ValueError("two organisms have the same name")
        for arrow in self.arrows:
            if strangers := {name for link in arrow for name in (link.eater, link.eaten)} - names:
                raise ValueError(f"{min(strangers)} is in an arrow but not among the organisms")
            if sum(link.probability for link in arrow) > 1 + ROUNDING:
                raise ValueError("the probabilities of an arrow sum to more than 1")
        return self

    @classmethod
    def of(cls, links: Iterable[Link], image: str = "web") -> Self:
        """The web with an arrow for each link."""
        arrows = [[link] for link in links]
        names = dict.fromkeys(name for (link,) in arrows for name in (link.eater, link.eaten))
        return cls.from_dict({"image": image, "organisms": [{"id": name} for name in names], "arrows": arrows})

    def corrected(self, eater: str, eaten: str, *, eats: bool = True) -> Self:
        """With one link made certain, even one between new organisms; or with it taken out."""
        pair = organism_name(str(eater)), organism_name(str(eaten))
        if not all(pair) or not (eats or pair in self.links):
            raise InputError(f"There is no link “{eater} eats {eaten}” to correct.")
        others = ([link for link in arrow if (link.eater, link.eaten) != pair] for arrow in self.arrows)
        new = [Organism(id=name) for name in dict.fromkeys(pair) if name not in self.names]
        arrows = [*filter(None, others), *[[Link(eater=pair[0], eaten=pair[1])]] * eats]
        return self.replace(organisms=[*self.organisms, *new], arrows=arrows)

    def entities(self, ids: Iterable[str]) -> list[Entity]:
        by_name = {organism.id: organism for organism in self.organisms}
        return [by_name[name] for name in ids if name in by_name]

    def _repr_png_(self) -> bytes:
        from worlds.drawing.webs import draw_web

        return encoded(draw_web(self))

    @property
    def names(self) -> list[str]:
        return [organism.id for organism in self.organisms]

    @property
    def links(self) -> dict[tuple[str, str], float]:
        """For each (eater, eaten), the chance that some arrow says so, if the arrows are independent."""
        missing: dict[tuple[str, str], float] = {}
        for link in (link for arrow in self.arrows for link in arrow):
            missing[link.eater, link.eaten] = missing.get((link.eater, link.eaten), 1) * (1 - link.probability)
        return {pair: 1 - chance for pair, chance in missing.items()}


def organism_name(label: str) -> str:
    """The same, however its letters and spaces were typed."""
    spaced = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    return "".join(filter(str.isprintable, spaced)).strip(" .,:;")
