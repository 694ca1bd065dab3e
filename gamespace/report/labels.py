"""Places a panel's labels where they hide least."""

from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from gamespace.arrays import Floats
from gamespace.report import palette


class Labels:
    def __init__(self, axes: Axes) -> None:
        self.axes = axes
        self.marks: list[Floats] = []  # points that no label may cover
        self.strokes: list[Any] = []  # lines that it should not
        self._labels: list[tuple[int, Floats, str, str]] = []  # rank, spots, words, colour

    def add(self, at: Floats, text: str, colour: str = palette.INK, *, rank: int) -> None:
        """Asks for a label. Those of low rank go first. `at` may be several spots, best first."""
        spots = np.atleast_2d(at)[:, :2]
        # A walk there and the walk back need only one label.
        if not any(
            (text, colour) == old[2:] and np.allclose(spots[0], old[1][0]) for old in self._labels
        ):
            self._labels.append((rank, spots, text, colour))

    def place(self, floor: Path) -> None:
        """Puts each label on the free side of its point that hides least, or leaves it out."""
        frame = self.axes.get_window_extent()
        unit = self.axes.figure.dpi / 72
        centres = self.axes.transData.transform(
            np.array([m[:2] for m in self.marks]).reshape(-1, 2)
        )
        taken = [Bbox([centre - 3 * unit, centre + 3 * unit]) for centre in centres]
        walls = [shapely.LineString(np.array(loop)) for loop in floor.to_polygons()]
        # A line is listed twice, since hiding one is worse than hiding a wall's edge.
        ink = shapely.MultiLineString([*self.strokes, *self.strokes, *walls])
        ink = shapely.transform(ink, self.axes.transData.transform)
        plate = {"boxstyle": "round,pad=0.15", "fc": "white", "lw": 0, "alpha": 0.9}
        for rank, spots, words, colour in sorted(self._labels, key=lambda label: label[0]):
            text = self.axes.annotate(
                words, tuple(spots[0]), (0, 0), textcoords="offset points", ha="center",
                va="center", color=colour, size=8.5 if rank < 1 else 7.5, zorder=9,
                weight="bold" if rank < 0 else "normal", bbox=plate,
            )  # fmt: skip
            box = text.get_window_extent().padded(unit)
            across, up = box.width / 2 / unit + 8, box.height / 2 / unit + 7
            sides = [(0, up), (0, -up), (across, 0), (-across, 0)]
            sides += [(x * (across - 6), y * up) for x in (1, -1) for y in (1, -1)]
            pixels = self.axes.transData.transform(spots)
            shifts = (pixels - pixels[0]) / unit
            free = [
                (x, y, moved)
                for x, y in (shift + side for shift in shifts for side in sides)
                for moved in [box.translated(x * unit, y * unit)]
                if frame.contains(*moved.p0) and frame.contains(*moved.p1)
                if not moved.count_overlaps(taken)
            ]
            if free:
                hidden = [shapely.clip_by_rect(ink, *moved.extents).length for *_, moved in free]
                x, y, moved = free[int(np.argmin(np.array(hidden) // (8 * unit)))]
                text.set_position((x, y))
                taken.append(moved)
            else:
                text.remove()
