"""The source image as the editor uses it: shown under the map, with colours to pick."""

import io
from pathlib import Path

import numpy as np

from gamespace.errors import MapError
from gamespace.sources.image import ImageTable
from gamespace.sources.image.colours import classify_pixels
from gamespace.sources.image.palette import alike, drawn_colours, surfaces_by_colour
from gamespace.sources.image.pixels import LEAST_ALPHA, Pixels, hex_colour, opaque_pixels
from gamespace.sources.image.read import open_image

_REACH = 2  # pixels round a click, so that a speck of texture is not taken for the surface
_SIMILAR = 32  # of 255: the most that a channel of those may differ from the clicked pixel's


class Minimap:
    """A map's image, decoded. Raises MapError if it cannot be."""

    def __init__(self, map_path: Path, table: ImageTable) -> None:
        self._map_path, self._table = map_path, table
        self._image = open_image(map_path, table)
        self.bounds = table.bounds_of(*self._image.size)

    def png(self) -> bytes:
        """The pixels as the reader sees them, whatever the file's format."""
        saved = io.BytesIO()
        self._image.save(saved, "png", compress_level=1)
        return saved.getvalue()

    def colour_at(self, x: float, y: float) -> str:
        """The colour at a point in map units, as a key for source.colors."""
        image, edges, pixels = self._image, self.bounds, np.asarray(self._image)
        column = (x - edges.left) / (edges.right - edges.left) * image.width
        row = (y - edges.top) / (edges.bottom - edges.top) * image.height
        if not (0 <= column < image.width and 0 <= row < image.height):
            raise MapError(self._map_path, "That is outside the image.")
        if pixels[int(row), int(column), 3] < LEAST_ALPHA:
            raise MapError(self._map_path, "The image is transparent there, which is always wall.")
        near = pixels[
            max(int(row) - _REACH, 0) : int(row) + _REACH + 1,
            max(int(column) - _REACH, 0) : int(column) + _REACH + 1,
        ]
        # Only pixels like the one that was clicked, or a thin line could never be picked.
        unlike = np.abs(near.astype(np.int64) - pixels[int(row), int(column)]).max(axis=2)
        picked = _typical(near[unlike <= _SIMILAR])
        # Two entries for one compressed colour would split its area into specks.
        drawn = drawn_colours(image)
        if (meant := alike(picked, drawn)) is None:
            return picked
        listed = (one for one in self._table.colors or () if alike(one, drawn) == meant)
        return alike(meant, listed) or meant

    def present_colours(self) -> dict[str, str]:
        """For an image that is split into light and dark: colours that keep its floor and wall."""
        image = self._image
        names, surfaces = classify_pixels(image, self._table)
        if drawn := drawn_colours(image):
            found = surfaces_by_colour(image, drawn, surfaces)
            return {colour: names[at] for colour, at in found.items()}
        pixels, opaque = np.asarray(image), opaque_pixels(image)
        parts = (pixels[(surfaces == at) & opaque] for at in range(len(names)))
        return {_typical(part): name for name, part in zip(names, parts, strict=True) if len(part)}


def _typical(pixels: Pixels) -> str:
    return hex_colour(np.median(pixels[:, :3], axis=0))
