"""Places a panel's labels where they hide least, and cannot be taken for another mark's."""

from typing import Any, NamedTuple

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from gamespace.arrays import Floats
from gamespace.report import palette

_CLEARLY = 1.7  # a label needs no leader line if other marks are this many times as far as its own
_SAME_INK = 8  # points: of sides that hide about as much line, the first is taken
_PLATE = {"boxstyle": "round,pad=0.15", "fc": "white", "lw": 0, "alpha": 0.9}


class _Label(NamedTuple):
    """A label that is yet to be placed. Those of low rank choose first."""

    rank: int
    spots: Floats  # one for a mark, or several along a line
    words: str
    colour: str


class Labels:
    """Gathers one panel's labels, and what they must avoid, and then places them all."""

    def __init__(self, axes: Axes) -> None:
        self.axes = axes
        self.marks: list[Floats] = []  # points that no label may cover
        self.strokes: list[Any] = []  # lines that it should not
        self._labels: list[_Label] = []

    def add(self, at: Floats, text: str, colour: str = palette.INK, *, rank: int) -> None:
        """Asks for a label at a spot, or at one of several with the best first.

        Labels of low `rank` are placed first. Below 1 they are larger, and below 0 bold.
        """
        spots = np.atleast_2d(at)[:, :2]
        # A walk there and the walk back need only one label.
        if not any(
            (text, colour) == (old.words, old.colour) and np.allclose(spots[0], old.spots[0])
            for old in self._labels
        ):
            self._labels.append(_Label(rank, spots, text, colour))

    def place(self, floor: Path) -> None:
        """Puts each label on a free side of its spot, or leaves it out.

        If no side is clearly its own mark's, a line leads from the label to the mark.
        """
        unit = self.axes.figure.dpi / 72  # pixels in a point
        marks = self._pixels(self.marks)
        taken = [Bbox([centre - 3 * unit, centre + 3 * unit]) for centre in marks]
        named = self._pixels([label.spots[0] for label in self._labels if len(label.spots) == 1])
        rivals = np.vstack([marks, named])
        walls = [shapely.LineString(np.array(loop)) for loop in floor.to_polygons()]
        # A line is listed twice, since hiding one is worse than hiding a wall's edge.
        ink = shapely.MultiLineString([*self.strokes, *self.strokes, *walls])
        ink = shapely.transform(ink, self.axes.transData.transform)
        for label in sorted(self._labels, key=lambda label: label.rank):
            spots = self._pixels(label.spots)
            free = [box for box in self._sides(label, spots) if not box.count_overlaps(taken)]
            if not free:
                continue
            clarity = [
                _clarity(box, spots[0], rivals) if len(spots) == 1 else np.inf for box in free
            ]
            enough = min(_CLEARLY, max(clarity))
            options = [box for box, own in zip(free, clarity, strict=True) if own >= enough]
            hidden = [shapely.clip_by_rect(ink, *box.extents).length for box in options]
            box = options[int(np.argmin(np.array(hidden) // (_SAME_INK * unit)))]
            taken.append(box)
            self._write(label, ((box.p0 + box.p1) / 2 - spots[0]) / unit, leads=enough < _CLEARLY)

    def _pixels(self, points: Any) -> Floats:
        return self.axes.transData.transform(np.array([at[:2] for at in points]).reshape(-1, 2))

    def _sides(self, label: _Label, spots: Floats) -> list[Bbox]:
        """The label's box on each side of each spot, as far as it is in the panel."""
        unit, frame = self.axes.figure.dpi / 72, self.axes.get_window_extent()
        trial = self._write(label, np.zeros(2))
        box = trial.get_window_extent().padded(unit)
        trial.remove()
        across, up = box.width / 2 + 8 * unit, box.height / 2 + 7 * unit
        sides = [(0, up), (0, -up), (across, 0), (-across, 0)]
        sides += [(x * (across - 6 * unit), y * up) for x in (1, -1) for y in (1, -1)]
        boxes = (box.translated(*shift + side) for shift in spots - spots[0] for side in sides)
        return [box for box in boxes if frame.contains(*box.p0) and frame.contains(*box.p1)]

    def _write(self, label: _Label, offset: Floats, *, leads: bool = False) -> Any:
        """Draws a label at an offset in points from its spot, with a line to it if it `leads`."""
        leader = {"arrowstyle": "-", "color": palette.INK, "lw": 0.9, "shrinkA": 0, "shrinkB": 2}
        return self.axes.annotate(
            label.words, tuple(label.spots[0]), tuple(offset), textcoords="offset points",
            ha="center", va="center", color=label.colour, size=8.5 if label.rank < 1 else 7.5,
            weight="bold" if label.rank < 0 else "normal", bbox=_PLATE, zorder=9,
            arrowprops=leader if leads else None,
        )  # fmt: skip


def _clarity(box: Bbox, own: Floats, marks: Floats) -> float:
    """How many times as far a box is from any other mark as from its own."""
    others = marks[np.linalg.norm(marks - own, axis=1) > 1]
    away: Any = shapely.distance(shapely.box(*box.extents), shapely.points([own, *others]))
    return float(away[1:].min(initial=np.inf) / away[0])
