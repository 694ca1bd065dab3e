"""Draws boards side by side: a map as it is, and a table of times as a sketch."""

import textwrap
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.path import Path

from gamespace.arrays import Floats
from gamespace.checks.measures.terms import spot
from gamespace.games.board import Board
from gamespace.report import palette
from gamespace.report.picture.canvas import Canvas
from gamespace.report.picture.labels import Labels
from gamespace.report.storeys import storeys_of

_SIZE, _MARGIN, _TITLE, _LINE = 5.6, 0.2, 0.4, 0.2  # inches
_HEADING_LETTERS, _TITLE_LETTERS, _FOOT_LETTERS = 8.2, 12, 14  # that fit in an inch
_TALLEST = 1.2  # a panel's height over its width

Sketch = dict[str, Floats]
"""Where to draw each place of a table of times."""


class Panel:
    """One storey of a map, or the `sketch` of a table: a point for each place."""

    def __init__(self, axes: Axes, board: Board, canvas: Canvas | None, sketch: Sketch) -> None:
        self.axes, self._board, self._canvas, self._sketch = axes, board, canvas, sketch
        self.labels = canvas.labels if canvas else Labels(axes)

    def at(self, place: str) -> Floats:
        """Where a place is drawn."""
        case = self._board.case
        return spot(case, case.nodes[place]) if case else self._sketch[place]

    def mark(self, place: str, sign: str, colour: str, label: str, *, rank: int = 0) -> None:
        """Marks a place with a disc that holds the letters of `sign`, or a dot if it has none."""
        at = self.at(place)
        if self._canvas and not self._canvas.is_here(at)[0]:
            return
        rim: dict[str, Any] = {"mec": "white", "mew": 1, "zorder": 7 if sign else 6}
        self.axes.plot(*at[:2], "o", ms=15 if sign else 7, mfc=colour, **rim)
        middle: dict[str, Any] = {"ha": "center", "va": "center_baseline", "zorder": 8}
        size = 8 if len(sign) < 3 else 6.5
        self.axes.text(at[0], at[1], sign, color="white", size=size, weight="bold", **middle)
        self.labels.marks.append(at)
        if label:
            self.labels.add(at, label, palette.INK if rank < 2 else palette.MINOR_INK, rank=rank)

    def walk(self, start: str, goal: str, team: str | None, colour: str, **style: Any) -> None:
        """Draws the shortest walk, with an arrowhead on the way. On a sketch it is straight."""
        runs = [np.array([self.at(start), self.at(goal)])]
        if self._canvas and (case := self._board.case):
            found = case.agent(team).walk(case.nodes[start].index, case.nodes[goal].index)
            runs = self._canvas.runs(found.places.positions) if found else []
        for run in (run[:, :2] for run in runs if np.ptp(run[:, :2], axis=0).any()):
            line = shapely.LineString(run)
            self.axes.plot(*run.T, color=colour, zorder=5, **style)
            self.labels.strokes.append(line)
            tail, head = (line.interpolate(at, normalized=True) for at in (0.62, 0.63))
            look = {"arrowstyle": "-|>", "color": colour, "shrinkA": 0, "shrinkB": 0}
            self.axes.annotate(
                "", (head.x, head.y), (tail.x, tail.y), arrowprops=look, size=14, zorder=5
            )


class Column(NamedTuple):
    """One board of a picture, with its title and what to draw on each of its panels."""

    board: Board
    title: str
    draw: Callable[[Panel], None]
    sketch: Sketch  # empty for a map


def side_by_side(
    heading: str, columns: Sequence[Column], foot: Sequence[str], size: float = _SIZE
) -> Figure:
    """A figure of some columns, each `size` inches wide, with a panel for each of its storeys."""
    storeys = [storeys_of(column.board.case) if column.board.case else None for column in columns]
    extents = [
        own.extent if own else _extent(column.sketch)
        for own, column in zip(storeys, columns, strict=True)
    ]
    # A sketch fits any frame, so a map sets the shape.
    shaping = [own.extent for own in storeys if own] or extents
    aspect = max((high - low) / (right - left) for left, low, right, high in shaping)
    panel_height = size * min(aspect, _TALLEST)
    rows, row_height = max(own.count if own else 1 for own in storeys), _TITLE + panel_height
    width = _MARGIN + len(columns) * (size + _MARGIN)
    headings = textwrap.wrap(heading, int(width * _HEADING_LETTERS), max_lines=3)
    foot = [line for text in foot for line in textwrap.wrap(text, int(width * _FOOT_LETTERS))]
    top = 0.15 + 0.26 * len(headings)
    height = top + rows * row_height + _LINE * len(foot) + 1.4 * _MARGIN
    figure = Figure((width, height), dpi=120, facecolor="white")
    corner = _MARGIN / width, 1 - 0.15 / height
    figure.text(*corner, "\n".join(headings), size=13, weight="bold", va="top")
    figure.text(_MARGIN / width, 0.15 / height, "\n".join(foot), size=9, linespacing=1.5)
    for at, (column, own, extent) in enumerate(zip(columns, storeys, extents, strict=True)):
        for storey in range(own.count if own else 1):
            x, y = _MARGIN + at * (size + _MARGIN), height - top - (storey + 1) * row_height
            axes = figure.add_axes((x / width, y / height, size / width, panel_height / height))
            axes.set_anchor("NW")
            title = ", ".join(filter(None, [column.title, own.name(storey) if own else ""]))
            title = textwrap.shorten(title, int(size * _TITLE_LETTERS))
            axes.set_title(title, loc="left", size=10.5)
            canvas = None
            if own and column.board.case:
                canvas = Canvas(axes, column.board.case, own, storey)
                canvas.floor()
            else:
                _blank(axes, extent, panel_height / size)
            axes.apply_aspect()
            column.draw(panel := Panel(axes, column.board, canvas, column.sketch))
            if canvas:
                canvas.finish()
            else:
                panel.labels.place(Path(np.zeros((0, 2))))
    return figure


def _extent(sketch: Sketch) -> tuple[float, float, float, float]:
    points = np.array(list(sketch.values()))
    margin = 0.16 * (np.ptp(points, axis=0).max() or 1)
    (left, low), (right, high) = points.min(axis=0) - margin, points.max(axis=0) + margin
    return left, low, right, high


def _blank(axes: Axes, extent: tuple[float, float, float, float], aspect: float) -> None:
    """Sets up the axes of a sketch: plain floor round an extent, `aspect` times as high as wide."""
    left, low, right, high = extent
    x, y, half = (left + right) / 2, (low + high) / 2, max(right - left, (high - low) / aspect) / 2
    axes.set(xlim=(x - half, x + half), ylim=(y - half * aspect, y + half * aspect))
    axes.set(aspect="equal", xticks=[], yticks=[], facecolor=palette.FLOOR)
    axes.spines[:].set_color(palette.LOW_FLOOR)
