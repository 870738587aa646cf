"""Regions of a grid, numbered from 0: cut along edges, measured, and joined."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from skimage.segmentation import watershed

from worlds.readers.perception.geometry import cell_centres, extents
from worlds.scene import Box, View, run_lengths

EDGE_LEVELS = (0.04, 0.08, 0.12, 0.16, 0.2)  # borders weaker than these are erased in turn
SMALLEST = 6  # cells


@dataclass(frozen=True)
class Regions:
    """`cells` holds each cell's region, negative for none; `points` holds its level 3D point."""

    cells: np.ndarray
    points: np.ndarray

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.cells[self.cells >= 0])

    @cached_property
    def boxes(self) -> np.ndarray:
        return extents(self.cells, self.points, trim=0.03)  # depth bleeds across edges

    @cached_property
    def frames(self) -> np.ndarray:
        """Extents in the photo."""
        half_cell = np.outer(0.5 / np.array(self.cells.shape[::-1]), (-1, 1, 0))
        return extents(self.cells, cell_centres(self.cells.shape)) + half_cell

    @cached_property
    def contact(self) -> np.ndarray:
        """The share of each region's outline that borders each other region."""
        lengths, _ = borders(self.cells + 1, np.zeros(self.cells.shape))
        return (lengths / np.maximum(lengths.sum(1, keepdims=True), 1))[1:, 1:]

    @cached_property
    def base(self) -> np.ndarray:
        """The share of each region's lower edge that borders each other region."""
        upper, lower = self.cells[:-1], self.cells[1:]
        rows, columns = np.nonzero((upper != lower) & (upper >= 0))
        upper, lower = upper[rows, columns], lower[rows, columns]
        top, bottom, _ = self.frames[upper, 1].T
        low = (rows + 1) / len(self.cells) > bottom - 0.3 * (bottom - top)
        lengths = np.zeros((len(self), len(self) + 1))
        np.add.at(lengths, (upper[low], lower[low]), 1)
        return lengths[:, :-1] / np.maximum(lengths.sum(1, keepdims=True), 1)

    def means(self, values: np.ndarray) -> np.ndarray:
        """The mean over each region of `values`, which lie on this grid or on a coarser one."""
        rows, columns = np.nonzero(self.cells >= 0)
        owners, step = self.cells[rows, columns], self.cells.shape[0] // values.shape[0]
        places = rows // step * values.shape[1] + columns // step
        shape = (len(self), values.shape[0] * values.shape[1])
        shares = sparse.csr_array((np.ones(len(owners), np.float32), (owners, places)), shape)
        shares.data **= 2  # a coarse cell that straddles an edge says little about either side
        return shares @ values.reshape(shape[1], -1) / shares.sum(1)[:, None]

    def joined(self, groups: np.ndarray) -> Regions:
        """Regions renumbered by `groups`; a negative group is left out."""
        return Regions(np.append(groups, -1)[self.cells], self.points)

    def layout(self) -> list[dict]:
        """The id, box and view of each region, as a segment takes them."""
        ids = [f"s{number + 1}" for number in range(len(self))]
        boxes, frames = self.boxes.round(3).tolist(), self.frames.round(3).tolist()

        def shares(row: np.ndarray) -> dict[str, float]:
            return {ids[other]: round(row[other], 2) for other in np.flatnonzero(row >= 0.02)}

        return [
            {
                "id": ids[number],
                "box": Box(**dict(zip("xyz", boxes[number], strict=True))),
                "view": View(
                    x=frames[number][0],
                    y=frames[number][1],
                    area=round(self.sizes[number] / self.cells.size, 5),
                    touches=shares(self.contact[number]),
                    base=shares(self.base[number]),
                    mask=run_lengths(self.cells == number),
                ),
            }
            for number in range(len(self))
        ]


def borders(cells: np.ndarray, edges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The length of the border between each two regions, and its mean strength (1 where there is none)."""
    count = cells.max() + 1
    first, second = (np.concatenate([cells[a].ravel(), cells[b].ravel()]) for a, b in _NEIGHBOURS)
    strength = np.maximum(*(np.concatenate([edges[a].ravel(), edges[b].ravel()]) for a, b in _NEIGHBOURS))
    crossing = first != second
    pairs = first[crossing] * count + second[crossing]
    lengths = np.bincount(pairs, minlength=count**2).reshape(count, count)
    totals = np.bincount(pairs, strength[crossing], minlength=count**2).reshape(count, count)
    lengths, totals = lengths + lengths.T, totals + totals.T
    return lengths, np.where(lengths > 0, totals / np.maximum(lengths, 1), 1)


_NEIGHBOURS = ((np.s_[:-1], np.s_[:, :-1]), (np.s_[1:], np.s_[:, 1:]))


def cut_along(edges: np.ndarray) -> np.ndarray:
    """Pieces that seldom straddle two objects, from each cell's probability of lying on an edge."""
    cells = np.maximum(watershed(np.maximum(edges, EDGE_LEVELS[0] / 2)) - 1, 0)
    for level in EDGE_LEVELS:
        _, strengths = borders(cells, edges)
        erased = strengths < level
        if level == EDGE_LEVELS[-1]:
            specks = np.flatnonzero(np.bincount(cells.ravel()) < SMALLEST)
            erased[specks, strengths[specks].argmin(1)] = True
        cells = connected_components(sparse.csr_array(erased), directed=False)[1][cells]
    return cells


def agglomerate(together: np.ndarray, sizes: np.ndarray, threshold: float = 0.5) -> np.ndarray:
    """Join groups while two are on average likelier than not to be one object. The largest gets number 0."""
    together, sizes, groups = together.copy(), sizes.astype(float), np.arange(len(sizes))
    np.fill_diagonal(together, -np.inf)
    while together.max() > threshold:
        kept, gone = np.unravel_index(together.argmax(), together.shape)
        share = sizes[kept] / (sizes[kept] + sizes[gone])
        together[kept] = together[:, kept] = share * together[kept] + (1 - share) * together[gone]
        together[gone] = together[:, gone] = -np.inf
        sizes[kept], sizes[gone] = sizes[kept] + sizes[gone], 0
        groups[groups == gone] = kept
    return np.argsort(np.argsort(-sizes, kind="stable"))[groups]
