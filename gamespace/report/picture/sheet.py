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
        self._depth += inches

    def write(self, text: str, style: dict[str, Any], indent: float = 0) -> None:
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
        handles = key.handles()
        widest = max((0.5 + 0.07 * len(str(one.get_label())) for one in handles), default=1)
        columns = max(int((self.width - MARGIN) / widest), 1)
        self._figure.legend(
            handles=handles, loc="upper left", bbox_to_anchor=(MARGIN - 0.1, self._depth),
            bbox_transform=self._inches, ncols=columns, frameon=False, fontsize=8.5,
            columnspacing=1.2, handletextpad=0.4, handlelength=1.5,
        )  # fmt: skip
        self.down(LINE * (1 + math.ceil(len(handles) / columns)) - 0.05)

    def finished(self) -> Figure:
        self._figure.set_size_inches(self.width, self._depth + MARGIN)
        return self._figure
