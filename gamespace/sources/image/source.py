"""The geometry of a minimap."""

from typing import TYPE_CHECKING, Any, cast

import numpy as np
import shapely

from gamespace.arrays import Floats
from gamespace.errors import Problem
from gamespace.mapfile.read import Document
from gamespace.phrases import coordinates
from gamespace.sources.flat import FlatSource
from gamespace.sources.image import ImageTable
from gamespace.sources.image.pixels import Box
from gamespace.sources.image.read import read_image

if TYPE_CHECKING:
    from gamespace.sources.image.dots import Dots


class ImageSource(FlatSource):
    """A flat level whose outlines follow the edges of an image's pixels."""

    def __init__(self, document: Document, table: ImageTable) -> None:
        self._dots = _dots_that_are_nodes(document)
        outlines, self._pixel_step = read_image(document.path, table, self._dots)
        super().__init__(document, outlines)
        self._table = table

    def suits(self, edited: Document) -> bool:
        return super().suits(edited) and self._dots == _dots_that_are_nodes(edited)

    @property
    def why_empty(self) -> Problem:
        why = (
            "no pixel is nearest to a walkable colour of source.colors, or [[areas]] cover all"
            if self._table.colors
            else "light pixels are floor, unless source.colors says otherwise"
        )
        return self._table.problem(f"has no floor; {why}")

    def describe_off_floor(self, position: Floats) -> str:
        if self.frame.intersects(shapely.Point(position[:2])):
            return "is inside a wall"
        left, low, right, high = self.frame.bounds
        span = f"{coordinates((left, low))} to {coordinates((right, high))}"
        return f"is outside the image, which spans {span}"

    def pixels_in(self, area: Any) -> list[tuple[int, int]]:
        origin, step = np.array([self.bounds.left, self.bounds.top]), self._pixel_step
        first, last = np.sort((np.reshape(area.bounds, (2, 2)) - origin) / step, axis=0)
        spans = (np.arange(int(a), int(np.ceil(b))) for a, b in zip(first, last, strict=True))
        pixels = np.stack(np.meshgrid(*spans, indexing="ij"), axis=-1).reshape(-1, 2)
        inside = shapely.contains_xy(area, origin + (pixels + 0.5) * step)
        return [(column, row) for column, row in pixels[inside].tolist()]


def _dots_that_are_nodes(document: Document) -> list[Box]:
    boxes = cast("Dots", document.objects).boxes if document.objects else {}
    return [box for path, box in boxes.items() if path in document.origins.paths_of_nodes]
