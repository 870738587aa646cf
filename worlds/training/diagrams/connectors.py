"""The routes of a poster's arrows, and how they are drawn. Lengths are in the picture's pixels."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import ImageDraw
from scipy.ndimage import uniform_filter1d

from worlds.training.diagrams.materials import FINE, Colour, colour

SPACING = 1.5  # between the points of a route


def polyline(corners: Sequence[np.ndarray] | np.ndarray, rounding: int = 1) -> np.ndarray:
    along = np.append(0, np.linalg.norm(np.diff(corners, axis=0), axis=1).cumsum())
    steps = np.linspace(0, along[-1], max(4, int(along[-1] / SPACING)))
    points = np.column_stack([np.interp(steps, along, axis) for axis in np.transpose(corners)])
    return uniform_filter1d(points, rounding, axis=0, mode="nearest")


def curve(start: np.ndarray, end: np.ndarray, bend: float, random: Random) -> np.ndarray:
    across = (end - start)[::-1] * (1, -1) * random.uniform(-bend, bend)
    first = (2 * start + end) / 3 + across
    last = (start + 2 * end) / 3 + random.choice((1, 1, 1, random.uniform(-1, 1))) * across
    t = np.linspace(0, 1, 40)[:, None]
    return polyline((1 - t) ** 3 * start + 3 * t * (1 - t) * ((1 - t) * first + t * last) + t**3 * end)


def elbow(start: np.ndarray, end: np.ndarray, axis: int, turn: float, rounding: int) -> np.ndarray:
    """Runs along an axis as far as the coordinate `turn`, then across, then along it again."""
    corners = np.array([start, start, end, end])
    corners[1:3, axis] = turn
    return polyline(corners, rounding)


@dataclass(frozen=True)
class Style:
    width: float
    length: float  # of the head
    breadth: float  # of half the head
    head: str  # solid, notched or open
    inks: list[Colour]
    rim: Colour | None
    rim_width: float
    shadow: bool
    taper: float
    dashed: bool

    @classmethod
    def chosen(cls, random: Random, ground: str, block: bool, room: float) -> Self:
        """`ground` is light, dark or scenery. A block arrow is at most `room` wide."""
        width = (
            8 + max(room - 8, 0) * random.random() ** 2
            if block
            else random.choice((0.7, 1, 1.2, 1.5, 2, 2, 2.5, 3, 3.5, 4, 5, 6, 7))
        )
        if block:
            length, breadth = width * random.uniform(0.8, 1.7), width * random.uniform(0.8, 1.2)
        else:
            length = max(random.uniform(5.5, 20), width * random.uniform(2, 4))
            breadth = max(length * random.uniform(0.25, 0.62), 1.1 * width + 1.5)
        plain: Colour = (0, 0, 0) if ground == "light" else (255, 255, 255)
        shades = (0.1, 0.65) if ground == "light" else (0.5, 0.9)
        inks = random.choices(
            [[plain], [colour(random, *shades)], [colour(random, *shades) for _ in range(5)], [(150, 150, 150)]],
            (45, 33, 14, 8 * (ground != "scenery")),
        )[0]
        if ground == "scenery":
            inks = random.choices([inks, [(0, 0, 0)], [(230, 20, 20)]], (8, 1, 1))[0]
            width, breadth, length = max(width, 2), max(breadth, 4.5), max(length, 9)
        rimmed = width >= 4 and random.random() < (0.55 if block else 0.15)
        if rimmed and random.random() < 0.5:
            inks = [random.choice(((255, 255, 255), colour(random, 0.5, 0.95)))]
        return cls(
            width,
            length,
            breadth,
            random.choices(("solid", "notched", "open"), (6, 1 if block else 2, 2 * (width < 5 and not rimmed)))[0],
            inks,
            (colour(random, 0, 0.3) if ground != "dark" else plain) if rimmed else None,
            random.uniform(0.7, 2),
            random.random() < 0.1,
            random.uniform(0.5, 0.9) if width >= 4 and random.random() < 0.15 else 0,
            width < 4 and random.random() < 0.06,
        )

    def draw(self, pen: ImageDraw.ImageDraw, routes: list[np.ndarray], random: Random) -> None:
        """Shadows, then rims, then fills, so that arrows which share a trunk are one shape."""
        for route in routes * self.shadow:
            self._arrow(pen, route + 1 + self.width / 5, (120, 120, 120), 0)
        for route in routes if self.rim else ():
            self._arrow(pen, route, self.rim, self.rim_width)
        for route in routes:
            self._arrow(pen, route, random.choice(self.inks), 0)

    def _arrow(self, pen: ImageDraw.ImageDraw, route: np.ndarray, ink: Colour | None, swell: float) -> None:
        def line(points: np.ndarray, width: float) -> None:
            pen.line((FINE * points).ravel().tolist(), ink, max(round(FINE * width), 1), joint="curve")

        behind = max(len(route) - 1 - round(self.length / SPACING), 0)
        tip, along = route[-1], (route[-1] - route[behind]) / (np.linalg.norm(route[-1] - route[behind]) + 1e-6)
        left, right = (tip - self.length * along + sign * self.breadth * along[::-1] * (1, -1) for sign in (1, -1))
        if self.head == "open":
            line(np.array([left, tip, right]), self.width)
            shaft = route
        else:
            notch = tip - self.length * along * (0.72 if self.head == "notched" else 1)
            head = np.array([left, tip, right, notch])
            pen.polygon((FINE * head).ravel().tolist(), ink)
            if swell:
                line(head[[3, 0, 1, 2, 3]], 2 * swell)
            shaft = np.vstack([route[: behind + 1], notch + 2 * along])
        shaft = np.vstack([shaft[0] + (shaft[0] - shaft[1]) * swell / SPACING, shaft[1:]])
        if self.dashed:
            for at in range(0, len(shaft), 8):
                line(shaft[at : at + 6], self.width)
        elif self.width < 3:
            line(shaft, self.width)
        else:  # Pillow's thick lines have cracks
            across = np.gradient(shaft, axis=0)[:, ::-1] * (1, -1)
            across /= np.linalg.norm(across, axis=1, keepdims=True) + 1e-6
            across *= swell + self.width / 2 * np.linspace(1 - self.taper, 1, len(shaft))[:, None]
            for sides in sliding_window_view(FINE * np.stack([shaft + across, shaft - across], 1), 2, axis=0):
                pen.polygon([*sides[0, :, 0], *sides[0, :, 1], *sides[1, :, 1], *sides[1, :, 0]], ink)
