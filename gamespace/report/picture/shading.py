"""Draws a shading on the floor of one panel: as a heat map, or as each team's territory."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.image import AxesImage
from matplotlib.path import Path

from gamespace.checks.framework.drawing import Shading
from gamespace.report import palette
from gamespace.report.picture.key import Key
from gamespace.report.raster import Raster, greatest
from gamespace.report.storeys import Storeys

_HEAT = LinearSegmentedColormap.from_list("heat", [palette.FLOOR, *palette.HEAT])
_PIXELS = 480  # along the panel's longer side
_TEAM_OPACITY = 0.3
_BORDER: dict[str, Any] = {"linewidths": 1.3, "linestyles": "--", "zorder": 3}


@dataclass(frozen=True)
class Shader:
    """Shades one storey on a panel's axes, and enters what it draws in the key."""

    axes: Axes
    storeys: Storeys
    storey: int
    floor: Path  # the storey's outline, to which all is clipped
    key: Key
    colours: Mapping[str, str]  # of the teams

    def fill(self, shading: Shading) -> None:
        """Colours the floor by team, or else by amount with a colour bar above the panel."""
        raster = Raster(self.storeys, self.storey, shading, _PIXELS)
        if raster.is_empty:
            return
        if shading.teams is None:
            image = self._show(raster, raster.amounts())
            image.set_clim(0, shading.top or greatest(shading.amounts) or 1)
            self._colour_bar(image, shading.title)
            return
        tints = [to_rgba(self.colours[team], _TEAM_OPACITY) for team in shading.teams]
        for team, tint in zip(shading.teams, tints, strict=True):
            self.key.patch(self.key.words(shading.title, team, joint=":"), tint)
        # The last owner is nobody, whose floor stays clear.
        shares = [raster.share(owner) for owner in [*range(len(shading.teams)), -1]]
        self._show(raster, np.array([*tints, to_rgba(palette.FLOOR, 0)])[np.argmax(shares, axis=0)])

    def outline(self, shading: Shading) -> None:
        """Draws a dashed border round each team's floor, which leaves room for another shading."""
        raster = Raster(self.storeys, self.storey, shading, _PIXELS)
        for owner, team in enumerate(shading.teams or ()):
            share, colour = raster.share(owner), self.colours[team]
            if share.min() < 0.5 < share.max():
                border = self.axes.contour(
                    raster.x, raster.y, share, [0.5], colors=colour, **_BORDER
                )
                border.set_clip_path(self.floor, self.axes.transData)
                self.key.line(self.key.words(shading.title, team), colour, ls="--")

    def _show(self, raster: Raster, pixels: Any) -> AxesImage:
        """Lays amounts or colours over the floor. The panel keeps the limits that it had."""
        xlim, ylim = self.axes.get_xlim(), self.axes.get_ylim()
        x, y, half = raster.x, raster.y, raster.step / 2
        extent = (x.min() - half, x.max() + half, y.min() - half, y.max() + half)
        image = self.axes.imshow(pixels, _HEAT, extent=extent, origin="lower", zorder=2)
        image.set_clip_path(self.floor, self.axes.transData)
        self.axes.set(xlim=xlim, ylim=ylim)
        return image

    def _colour_bar(self, image: AxesImage, title: str) -> None:
        inch = self.axes.figure.dpi / self.axes.get_window_extent().height  # in panel heights
        bar = self.axes.inset_axes((0.7, 1 + 0.08 * inch, 0.28, 0.09 * inch))
        self.axes.figure.colorbar(image, cax=bar, location="top").outline.set_visible(False)
        bar.tick_params(labelsize=7, length=2, pad=1)
        bar.set_ylabel(title, size=8, rotation=0, ha="right", va="center")
