"""A food web as a graph, with some chain marked."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from worlds.drawing.canvas import ACCENT, FAINT, INK, Canvas

if TYPE_CHECKING:
    from worlds.foodweb import FoodWeb

SIDE = 720
FAINTEST = 0.05
BENDS = (0.3, -0.3, 0.6, -0.6, 0.9, -0.9)  # in order of preference
Pair = tuple[str, str]


def layout(web: FoodWeb) -> dict[str, np.ndarray]:
    """Places in fractions of the picture: as in the diagram, or else in rows with eaters above their food."""
    boxes = [organism.box for organism in web.organisms if organism.box]
    places = np.array(boxes).reshape(-1, 2, 2).mean(1) if len(boxes) == len(web.names) else _in_rows(web)
    if len(places):
        places = (places - (places.min(0) + places.max(0)) / 2) / np.maximum(np.ptp(places, axis=0), 1e-9) * (
            0.8,
            0.86,
        ) + 0.5
    return dict(zip(web.names, places, strict=True))


def _in_rows(web: FoodWeb) -> np.ndarray:
    numbers, count = {name: number for number, name in enumerate(web.names)}, len(web.names)
    eaters, eaten = np.array([(numbers[a], numbers[b]) for a, b in web.links], int).reshape(-1, 2).T
    graph = sparse.coo_array((np.ones(len(eaters)), (eaters, eaten)), (count, count))
    groups, cycle = connected_components(graph, connection="strong")
    levels, between = np.zeros(groups), cycle[eaters] != cycle[eaten]
    for _ in range(groups):
        np.maximum.at(levels, cycle[eaters[between]], levels[cycle[eaten[between]]] + 1)
    rows, across, neighbours = (
        levels[cycle],
        np.linspace(0, 1, count),
        (graph + graph.T + sparse.eye_array(count)).toarray(),
    )
    heights = rows.copy()
    for _ in range(8):
        for row in np.unique(rows):
            members = np.flatnonzero(rows == row)
            order = np.argsort(neighbours[members] @ across / neighbours[members].sum(1), kind="stable")
            across[members[order]] = (np.arange(len(members)) + 0.5 + 0.2 * (row % 2 - 0.5)) / len(members)
            heights[members[order]] = row + 0.3 * (np.arange(len(members)) % 3 - 1) * (len(members) > 5)
    return np.column_stack([across, -heights])


def draw_web(
    web: FoodWeb,
    chain: Collection[Pair] = (),
    marks: Mapping[str, str] | None = None,
    links: Mapping[Pair, float] | None = None,
    side: int = SIDE,
) -> Image.Image:
    """`marks` gives new labels to some organisms. `links` are drawn in place of the web's own."""
    marks, links = marks or {}, web.links if links is None else links
    scale = max(1, (len(web.names) / 25) ** 0.5)
    canvas, size = Canvas((side * scale, 0.75 * side * scale)), 14 if side >= SIDE else 11
    places = {name: place * canvas.size for name, place in layout(web).items()}
    tags = np.array([(place, canvas.extent(marks.get(name, name), size) + 4) for name, place in places.items()])
    rows = {name: row for row, name in enumerate(places)}
    for (eater, eaten), chance in sorted(links.items(), key=lambda item: item[0] in chain):
        marked = (eater, eaten) in chain
        if (marked or chance >= FAINTEST) and len(curve := _route(tags, rows[eaten], rows[eater], canvas.size)) > 3:
            color = ACCENT if marked else f"#52606d{round(60 + 150 * chance):02x}"
            along = (curve[-1] - curve[-4]) / np.linalg.norm(curve[-1] - curve[-4])
            base, across = curve[-1] - 11 * along, 5 * along[::-1] * (1, -1)
            canvas.line(
                np.vstack([curve[np.linalg.norm(curve - curve[-1], axis=1) > 11], base, base]),
                color,
                3 if marked else 1.5,
            )
            canvas.polygon(np.array([curve[-1], base + across, base - across]), color)
            if chance < 0.95:
                canvas.text(curve[len(curve) // 2], f"{chance:.2f}", INK, 11, "mm")
    for name, place in places.items():
        fill, color = (ACCENT, "white") if name in marks else ("white", INK)
        canvas.tag(place, marks.get(name, name), fill, color, size, None if name in marks else FAINT)
    return canvas.image


def _route(tags: np.ndarray, first: int, last: int, size: np.ndarray) -> np.ndarray:
    """An arc from the edge of one tag to that of another, past the rest if it can; a loop, if they are the same.

    A tag is its centre and half its size.
    """
    (start, end), t = tags[[first, last], 0], np.linspace(0, 1, 120)[:, None]
    if first == last:
        curves = [start + (0, -16) + (26, 20) * np.hstack([np.sin(2 * np.pi * t), np.cos(2 * np.pi * t)])]
    else:
        curves = [start + t * (end - start) + bend * t * (1 - t) * (end - start)[::-1] * (1, -1) for bend in BENDS]

    def under(curve: np.ndarray, some: np.ndarray, margin: int = 0) -> np.ndarray:
        across, down = (abs(curve[:, [axis]] - some[:, 0, axis]) <= some[:, 1, axis] + margin for axis in (0, 1))
        return (across & down).any(1)

    others = np.delete(tags, [first, last], axis=0)
    best = min(curves, key=lambda curve: under(curve, others, 4).sum() + ((curve < 0) | (curve > size)).sum())
    return best[~under(best, tags[[first, last]])]
