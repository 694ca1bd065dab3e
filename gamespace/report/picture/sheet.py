"""The page on which a picture's text, panels and key are laid out."""

import math
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D, Bbox, BboxTransformTo, ScaledTranslation, Transform

from gamespace.report.picture.key import Key

MARGIN, LINE = 0.2, 0.2  # inches


class Sheet:
    """A figure that is filled from the top, and is as long as that takes. Lengths are in inches."""

    def __init__(self, width: float) -> None:
        self.width, self._depth = width, 0.0
        self._figure = Figure((width, 1), dpi=120, facecolor="white")
        # Inches from the top left corner, wherever that comes to be.
        corner = ScaledTranslation(0, 1, BboxTransformTo(self._figure.bbox))
        self._inches = Affine2D().scale(1, -1) + self._figure.dpi_scale_trans + corner

    def down(self, inches: float) -> None:
        """Moves the present line down the page."""
        self._depth += inches

    def write(self, text: str, style: dict[str, Any], indent: float = 0) -> None:
        """Writes text on the present line, which stays where it is."""
        x = MARGIN + indent
        self._figure.text(x, self._depth, text, style, va="baseline", transform=self._inches)

    def panel(self, indent: float, gap: float, width: float, height: float) -> Axes:
        """Axes that start a `gap` below the present line."""
        box = Bbox.from_bounds(MARGIN + indent, self._depth + gap + height, width, -height)
        axes = self._figure.add_axes(box.transformed(self._to_figure()).bounds)
        axes.set_axes_locator(lambda *_: box.transformed(self._to_figure()))
        return axes

    def _to_figure(self) -> Transform:
        return self._inches + self._figure.transFigure.inverted()

    def legend(self, key: Key) -> None:
        """Draws the key in as many columns as fit, and moves down past it."""
        handles = key.handles()
        # An entry takes about half an inch for its sample, and 0.07 for each letter.
        widest = max((0.5 + 0.07 * len(str(one.get_label())) for one in handles), default=1)
        columns = max(int((self.width - MARGIN) / widest), 1)
        self._figure.legend(
            handles=handles, loc="upper left", bbox_to_anchor=(MARGIN - 0.1, self._depth),
            bbox_transform=self._inches, ncols=columns, frameon=False, fontsize=8.5,
            columnspacing=1.2, handletextpad=0.4, handlelength=1.5,
        )  # fmt: skip
        self.down(LINE * (1 + math.ceil(len(handles) / columns)) - 0.05)

    def finished(self) -> Figure:
        """The figure, cut off under the present line."""
        self._figure.set_size_inches(self.width, self._depth + MARGIN)
        return self._figure
