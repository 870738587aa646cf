"""The words on a poster: names in their frames, captions such as “primary consumer”, titles, and notes on arrows."""

import textwrap

import numpy as np
from PIL.ImageFont import FreeTypeFont
from scipy import ndimage

from worlds.foodweb import organism_name
from worlds.readers.diagrams.labels import Label
from worlds.readers.diagrams.species import CAPTION
from worlds.training.diagrams import ai2d
from worlds.training.diagrams.materials import FINE, colour, font
from worlds.training.diagrams.sheet import Sheet

LEVELS = ("producer", "primary consumer", "secondary consumers", "tertiary consumer", "decomposers", "herbivore")
TITLES = ("Food Web", "A Desert Food Chain", "Trophic level 2", "Figure 4.1", "Key", "Sun", "© 2010 Nature Press, Inc.")
PROSE = "Arrows show the flow of energy\nfrom one living thing to the next"
NOTES = ("0.75", "10%", "1", "24", "(3)", "eats", "eaten by", "energy")


class Lettering:
    """One style of label. `kind` is that of the pictures, and `cards` says whether a frame holds the picture too."""

    def __init__(self, sheet: Sheet, kind: str, cards: bool) -> None:
        random, chance = sheet.random, sheet.chance
        self.sheet, self.cards = sheet, cards
        self.labels: list[Label] = []
        self.named: list[int] = []  # for each label, the organism that it names, or -1
        self.frames = np.zeros(sheet.cells.shape[:2], bool)
        self.size = np.clip(sheet.apart * random.uniform(0.06, 0.18 if kind in ("", "dot") else 0.135), 9, 36)
        self.font, self.second_font = font(self.size, random), font(self.size * random.uniform(0.7, 1.1), random)
        self.case = random.choice((str.lower, str.title, str.capitalize, str.upper))
        self.wrap, self.leading = random.choice((8, 12, 16, 24)), FINE * self.size * random.uniform(0, 0.45)
        self.framed = cards or chance(0.7 if sheet.ground == "scenery" or not kind else 0.2)
        self.fill = random.choice(((255, 255, 255), (255, 255, 255), colour(random, 0.7, 1), colour(random, 0.1, 0.6)))
        self.ink = ((0, 0, 0) if sum(self.fill) > 400 else (255, 255, 255)) if self.framed else sheet.ink
        self.ink = (
            colour(random, 0.1, 0.45) if self.ink == (0, 0, 0) and sum(self.fill) > 550 and chance(0.35) else self.ink
        )
        self.edge = random.choice((0, 0, 1, 2, 4)) or 2 * (min(self.fill) > 235 and sheet.ground == "light")
        self.rim, self.opacity = (
            random.choice((colour(random, 0, 0.7), (190, 190, 190))),
            random.choice((255, 255, 200)),
        )
        self.rounding, self.oval = random.choice((0, 4, 8, 24)), not kind and chance(0.35)
        self.pointed = self.framed and bool(kind) and not cards and chance(0.4)
        self.padding = np.array([random.uniform(4, 12), random.uniform(3, 9)]) * (1 if kind else random.uniform(1, 3))
        self.side = random.choices((np.pi / 2, -np.pi / 2, 0, None), (40, 10, 5 * (not cards), 55 * (not cards)))[0]
        self.farthest = random.choice((4, 10, 10, 25))

    def name_all(self, pictures: list[np.ndarray]) -> list[np.ndarray]:
        """From the cells of each organism's picture, those of its words with their frames."""
        sheet, random, masks = self.sheet, self.sheet.random, []
        taken = np.any(pictures, 0)
        names = random.sample(
            [name for name in ai2d.organism_names("train") if not CAPTION.search(name)], len(pictures)
        )
        unlabelled = random.choices((0, 0.15, 1), (88, 7, 5))[0] * (not self.cards)
        levels = random.choices(("", "under", "apart"), (82, 8, 10 * (not self.cards)))[0]
        for number, (name, own) in enumerate(zip(names, pictures, strict=True)):
            name, mask = random.choice(LEVELS) if sheet.chance(0.02) else name, np.zeros_like(own)
            if not (own.any() and sheet.chance(unlabelled)):
                level = random.choice(("{}", "({})")).format(random.choice(LEVELS)) * (levels == "under")
                mask = self._name(number, name, level, own, taken)
            if levels == "apart" and sheet.chance(0.85):
                text = textwrap.fill(random.choice(LEVELS).title(), self.wrap, break_long_words=False)
                half = self._half(text, self.second_font)
                centre = self._free_spot(number, half, own | mask, taken | mask, None)
                self._write(text, centre, self.second_font, sheet.ink, -1)
                taken |= sheet.within(centre, half)
                mask = mask | sheet.within(centre, half) if sheet.chance(0.5) else mask
            taken |= mask
            masks.append(mask)
        return masks

    def _half(self, text: str, face: FreeTypeFont) -> np.ndarray:
        return np.array(self.sheet.pen.textbbox((0, 0), text, face, "mm", self.leading, "center")[2:]) / FINE

    def _write(self, text: str, centre: np.ndarray, face: FreeTypeFont, ink: tuple[int, ...], organism: int) -> None:
        self.sheet.pen.text(tuple(FINE * centre), text, ink, face, "mm", self.leading, "center")
        half = np.maximum(self._half(text, face), 0.45 * face.size / FINE)
        self.labels.append(Label(organism_name(text), np.ravel([centre - half, centre + half])))
        self.named.append(organism)

    def _free_spot(
        self, number: int, half: np.ndarray, own: np.ndarray, taken: np.ndarray, side: float | None
    ) -> np.ndarray:
        """Where words come to rest when they slide off their picture, on the usual side if that is free."""
        sheet, spots = self.sheet, []
        for attempt in range(6):
            angle = side if side is not None and (self.cards or not attempt) else sheet.random.uniform(0, 2 * np.pi)
            centres = sheet.places[number] + np.arange(0, 300, 3)[:, None] * np.array([np.cos(angle), np.sin(angle)])
            reach = half + (5 if self.cards else sheet.random.uniform(0, self.farthest))
            covers = (abs(sheet.cells[own][::2] - centres[:, None]) < reach).all(2).any(1)
            spot = centres[min(np.flatnonzero(covers).max(initial=-1) + 1, len(centres) - 1)]
            spot = spot.clip(half, sheet.size - half)
            spots.append(((sheet.within(spot, half + 2) & taken).sum(), spot))
            if not spots[-1][0]:
                break
        return min(spots, key=lambda spot: spot[0])[1]

    def _name(self, number: int, name: str, level: str, own: np.ndarray, taken: np.ndarray) -> np.ndarray:
        sheet, text = self.sheet, textwrap.fill(self.case(name), self.wrap, break_long_words=False)
        upper, lower = self._half(text, self.font), self._half(level, self.second_font) + 2 if level else np.zeros(2)
        half = np.array([max(upper[0], lower[0]), upper[1] + lower[1]])
        outer = half * (1.25 if self.oval else 1) + self.padding if self.framed else half
        middle = centre = self._free_spot(number, outer, own, taken, self.side)
        if self.cards:
            points = np.vstack(
                [sheet.cells[own] - self.edge - 1, sheet.cells[own] + self.edge + 1, centre - outer, centre + outer]
            )
            middle, outer = (points.min(0) + points.max(0)) / 2, np.ptp(points, axis=0) / 2
        mask, box = sheet.within(middle, outer), (FINE * np.ravel([middle - outer, middle + outer])).tolist()
        fill = (*self.fill, self.opacity)
        if self.framed and self.oval:
            mask &= (((sheet.cells - middle) / outer) ** 2).sum(2) < 1
            sheet.pen.ellipse(box, fill, self.rim, self.edge)
        elif self.framed:
            sheet.pen.rounded_rectangle(box, self.rounding, fill, self.rim, self.edge)
        if self.pointed and own.any():  # as a speech bubble is
            offset = sheet.places[number] - middle
            way = np.sign(offset) * (np.arange(2) == np.argmax(abs(offset) - outer))
            corners = middle + way * outer + 6 * np.array([way[::-1], way, -way[::-1]])
            sheet.pen.polygon((FINE * corners).ravel().tolist(), fill)
        if self.framed:
            self.frames = self.frames & ~ndimage.binary_dilation(mask) | ndimage.binary_erosion(mask)
        order = np.array([0, sheet.random.choice((1, 1, -1))])
        self._write(text, centre - order * lower, self.font, self.ink, number)
        if level:
            self._write(level, centre + order * upper, self.second_font, self.ink, -1)
        return mask

    def annotate(self, pictures: np.ndarray, routes: list[np.ndarray]) -> None:
        """Titles in free places, and numbers or words on arrows."""
        sheet, random = self.sheet, self.sheet.random
        boxes = (np.linspace(label.box[:2], label.box[2:], 9) for label in self.labels)
        taken = np.vstack([sheet.cells[pictures], *(route[::4] for route in routes), *boxes])
        for _ in range(random.choice((0, 0, 2, 6, 10))):
            text, face = random.choice((*TITLES, *LEVELS, PROSE)), font(random.uniform(10, 30), random)
            centre, half = sheet.size * (random.random(), random.random()), self._half(text, face)
            if not (abs(taken - centre) < half + 14).all(1).any():
                self._write(text, centre, face, sheet.ink, -1)
                taken = np.vstack([taken, np.linspace(centre - half, centre + half, 9)])
        face, offset, erasing = font(random.uniform(9, 17), random), random.choice((0, 0, 12)), sheet.chance(0.4)
        for route in routes if sheet.chance(0.14) else ():
            if len(route) > 55:
                text, place = random.choice(NOTES), route[round(len(route) * random.uniform(0.35, 0.6))] - offset
                if erasing and sheet.ground == "light":
                    sheet.pen.rectangle(sheet.pen.textbbox(tuple(FINE * place), text, face, "mm"), "white")
                self._write(text, place, face, sheet.ink, -1)
