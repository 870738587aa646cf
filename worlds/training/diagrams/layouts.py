"""Where a poster's organisms stand, and which are linked."""

from itertools import pairwise, permutations
from random import Random

import numpy as np
from scipy.spatial.distance import cdist

from worlds.training.diagrams import materials
from worlds.training.diagrams.materials import Links


def layout(kind: str, random: Random) -> tuple[np.ndarray, Links]:
    """Places from 0 to 1. `kind` is web, tiers, ring or row."""
    places, links = _web(random) if kind == "web" else _tiers(random) if kind == "tiers" else _chain(random, kind)
    return abs(places - [random.random() < 0.3, random.random() < 0.3]), links


def _web(random: Random) -> tuple[np.ndarray, Links]:
    """A real one, often with more links, and with fewer organisms to leave room for large pictures."""
    places, links = random.choice(materials.layouts())
    count = min(len(places), random.choice((7, 9, 11, 24, 24, 24)))
    links = [link for link in links if max(link) < count]
    places = places[:count] + [(random.gauss(0, 0.04), random.gauss(0, 0.04)) for _ in range(count)]
    if random.random() < 0.5 or len(links) < 4:
        unlinked = [(a, b) for a, b in permutations(range(count), 2) if (a, b) not in links and (b, a) not in links]
        links += random.sample(unlinked, min(len(unlinked), random.randint(2, count)))
    return places, links


def _tiers(random: Random) -> tuple[np.ndarray, Links]:
    counts = [random.randint(1, 4) for _ in range(random.randint(3, 4))]
    rows = [row.tolist() for row in np.split(np.arange(sum(counts)), np.cumsum(counts)[:-1])]
    places = [
        (0.5 + (at - (count - 1) / 2) / max(*counts, 2) * 1.2, 1 - row / (len(counts) - 1))
        for row, count in enumerate(counts)
        for at in range(count)
    ]
    links = {(random.choice(rows[at]), random.choice(rows[at + 2])) for at in range(len(rows) - 2)}
    for below, above in pairwise(rows):
        links |= {(random.choice(below), eater) for eater in above} | {(food, random.choice(above)) for food in below}
    return np.array(places), sorted(links)


def _chain(random: Random, kind: str) -> tuple[np.ndarray, Links]:
    count = random.randint(4, 7) if kind == "ring" else random.randint(3, 6)
    turns = 2 * np.pi * (random.random() + np.arange(count) / count)
    circle = 0.5 + np.column_stack([np.cos(turns), np.sin(turns)]) / 2
    row = np.column_stack([np.linspace(0, 1, count), np.full(count, 0.5)])
    return circle if kind == "ring" else row, list(pairwise(range(count)))


def spread(places: np.ndarray, size: np.ndarray, apart: float) -> np.ndarray:
    """In pixels, and pushed apart until there is room for an arrow between them."""
    margin = np.minimum(np.array([0.4, 0.36]) * apart, size / 2)
    places = margin + places * (size - 2 * margin)
    for _ in range(30):
        offsets, distances = places[:, None] - places, cdist(places, places)[..., None] + 1e-6
        places = places + 0.3 * (offsets / distances * (apart - distances).clip(0)).sum(1)
        places = places.clip(margin, size - margin)
    return places
