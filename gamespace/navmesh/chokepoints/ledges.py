"""Edges of the floor that links lead over all along, and that so have a width as passages do."""

from typing import NamedTuple

import numpy as np
import shapely

from gamespace.arrays import Floats, Ints, components
from gamespace.navmesh.paths.links import NO_LINKS, Links


class Ledges(NamedTuple):
    """Ledges in short pieces, and the links over them. A piece may have several."""

    segments: Floats  # two positions for each piece
    widths: Floats  # of each piece, in map units
    links: Links
    pieces: Ints  # the one that each link leads over

    @property
    def shares(self) -> Floats:
        """For each link, its even share of its piece's width."""
        return np.asarray(self.widths[self.pieces] / np.bincount(self.pieces)[self.pieces])

    def runs(self, pieces: Ints) -> tuple[list[Floats], Floats]:
        """Joins some pieces into unbroken ledges. Returns the positions along each, and widths."""
        if not len(pieces):
            return [], np.empty(0)
        ends = self.segments[pieces].reshape(-1, 3)
        noise = 1e-6 * np.ptp(ends, axis=0).max()
        _, first, same = np.unique(np.round(ends / noise), True, True, axis=0)
        tails, heads = same.reshape(-1, 2).T
        run = components(len(first), tails, heads)[tails]
        lines = np.asarray(shapely.linestrings(ends[first][same.reshape(-1, 2)]))
        merged = (
            shapely.line_merge(shapely.multilinestrings(lines[run == one]))
            for one in range(run.max() + 1)
        )
        positions = [shapely.get_coordinates(line, include_z=True) for line in merged]
        return positions, np.bincount(run, self.widths[pieces]).astype(np.float64)


NO_LEDGES = Ledges(np.empty((0, 2, 3)), np.empty(0), NO_LINKS, np.empty(0, np.int64))
