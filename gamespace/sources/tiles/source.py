"""The geometry of a tile map: its layers, painted with surfaces from the bottom up."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

import numpy as np
import shapely

from gamespace.arrays import Floats, Ints
from gamespace.errors import KeyPath, MapError, Problem, spelled
from gamespace.mapfile.disk import Unreadable
from gamespace.mapfile.read import Document
from gamespace.mapfile.schema import FLOOR, WALL, Bounds
from gamespace.phrases import coordinates, listed
from gamespace.sources.flat import FlatSource, Outlines
from gamespace.sources.tiles import TilesTable
from gamespace.sources.tiles.files import MOST_CORNERS, require_few
from gamespace.sources.tiles.grid import Grid
from gamespace.sources.tiles.level import Layer, Patch, TileLevel
from gamespace.sources.tiles.tiling import Tiling
from gamespace.sources.tiles.walls import walls_and_gaps
from gamespace.sources.wildcards import wildcard

_PRECISION = 1 / 256  # in pixels: shapes snap to this, so that turned ones leave no cracks
_NO_WALLS = (
    "nothing in the level says that it is a wall, so all is floor; "
    "name the walls in source.names, or write names = {} if it has none"
)
_UNPAINTED = (
    "is on an empty cell, which is wall since source.names gives the lowest layer floor "
    "(if that was only meant not to block, list it in source.ignore instead)"
)


class TileSource(FlatSource):
    """A flat level that is made of tiles and objects."""

    def __init__(self, document: Document, table: TilesTable, level: TileLevel) -> None:
        self._table = table
        factors = table.factors[0], table.factors[1] * document.stretch
        self.tiling = Tiling(level.grid, factors)
        if problems := list(_unmatched(table, level)):
            raise MapError(document.path, *problems)
        names = table.names
        if names is None:
            names = dict.fromkeys(walls_and_gaps(level)[0], WALL)
        painter = _Painter(document, names, table.ignore)
        try:
            layers = [painter.areas_of(layer) for layer in level.layers]
        except Unreadable as error:
            raise MapError(document.path, table.problem(str(error))) from None

        def scaled(area: Any) -> Any:
            return shapely.transform(area, lambda xy: xy * factors)

        coats = [
            (surface, scaled(shapely.intersection(area, level.extent, grid_size=_PRECISION)))
            for areas in layers
            for surface, area in areas.items()
        ]
        # If the lowest painted layer names its floor, the rest of the level must be wall.
        background = WALL if FLOOR in next(filter(None, layers), {}) else FLOOR
        extent = scaled(level.extent)
        left, top, right, bottom = extent.bounds
        bounds = Bounds(left=left, top=top, right=right, bottom=bottom)
        shapes = {FLOOR: shapely.MultiPolygon(), background: extent}
        # Only what was painted is known to be meant, so an error says where the rest came from.
        self._painted = [area for _, area in coats] if background == WALL else None
        notes = *painter.notes, *_covered_walls(level.layers, layers)
        kinds = sum(not patch.lacks_area for layer in level.layers for patch in layer.patches)
        if table.names is None and not coats and kinds > 1:
            notes += (_NO_WALLS,)
        super().__init__(document, Outlines(shapes, bounds, max(factors), notes, coats))

    @property
    def why_empty(self) -> Problem:
        return self._table.problem("has no floor; source.names or collision shapes cover it all")

    def describe_off_floor(self, position: Floats) -> str:
        if self.frame.intersects(point := shapely.Point(position[:2])):
            is_unpainted = self._painted and not shapely.intersects(self._painted, point).any()
            return _UNPAINTED if is_unpainted else "is inside a wall"
        corners = self.to_coordinates(np.reshape(self.frame.bounds, (2, 2)))
        return f"is outside the level, which spans {' to '.join(map(coordinates, corners))}"


def _unmatched(table: TilesTable, level: TileLevel) -> Iterator[Problem]:
    """A problem for each pattern of `names` and `ignore` that matches nothing."""
    patterns: dict[KeyPath, str] = {("source", "names", one): one for one in table.names or ()}
    patterns |= {("source", "ignore", index): one for index, one in enumerate(table.ignore)}
    labels = level.labels
    for key, pattern in patterns.items():
        if not any(map(wildcard(pattern).match, labels)):
            shown = sorted(labels, key=lambda label: "#" in label)  # tiles' numbers come last
            known = listed((f'"{label}"' for label in shown), most=30) or "none"
            message = f'nothing is named "{pattern}"; the layers, classes and values are {known}'
            yield Problem(message, key, is_sentence=True)


def _covered_walls(layers: list[Layer], areas: list[dict[str, Any]]) -> Iterator[str]:
    """A note for each layer of floor that hides most of a lower layer's walls."""
    for index, (layer, own) in enumerate(zip(layers, areas, strict=True)):
        for lower, theirs in zip(layers[:index], areas, strict=False):
            both = FLOOR in own and WALL in theirs
            if both and own[FLOOR].intersection(theirs[WALL]).area > theirs[WALL].area / 2:
                yield (
                    f'the floor of the layer "{layer.name}" covers most walls of "{lower.name}", '
                    "which is under it; if they should stand, take that floor out of source.names"
                )


class _Painter:
    """Works out which surface covers what in each layer."""

    def __init__(self, document: Document, names: dict[str, str], ignore: list[str]) -> None:
        self._surfaces, self._names = document.file.all_surfaces, names
        self._patterns = {pattern: wildcard(pattern) for pattern in names}
        ignored = [wildcard(one) for one in ignore]
        self._pattern_for = cache(self._last_match)
        self._is_ignored = cache(lambda label: any(one.match(label) for one in ignored))
        self._corners = 0
        self._unread: dict[str, None] = {}

    @property
    def notes(self) -> list[str]:
        """What could not be painted."""
        return list(self._unread)

    def areas_of(self, layer: Layer) -> dict[str, Any]:
        """The shapely area of each surface in a layer, in the order in which to paint them."""
        cells: dict[str, list[Ints]] = defaultdict(list)
        shapes: dict[str, list[Any]] = defaultdict(list)
        for patch in layer.patches:
            if any(map(self._is_ignored, patch.labels)):
                continue
            if patch.lacks_area:
                self._note_unread(layer, patch)
                continue
            for surface, shape in self._parts(patch):
                if patch.cells is None:
                    shapes[surface].append(patch.shape if shape is None else shape)
                elif shape is None or shape.equals(shapely.Polygon(layer.grid.outline)):
                    cells[surface].append(patch.cells)
                else:
                    shapes[surface].extend(self._copies(shape, layer.grid, patch.cells))
        for surface, some in cells.items():
            shapes[surface].append(layer.grid.area(np.concatenate(some)))
        # Floor comes first, then other walkable surfaces, then those that block, and wall last.
        order = sorted(shapes, key=lambda name: (name != FLOOR, self._blocks(name), name == WALL))
        return {name: shapely.union_all(shapes[name], grid_size=_PRECISION) for name in order}

    def _parts(self, patch: Patch) -> Iterator[tuple[str, Any]]:
        """The surfaces of a patch, each with a collision shape, or with None for its whole area."""
        surface = self._surface(patch.labels)
        blocks = surface is not None and self._blocks(surface)
        if surface and not (blocks and patch.colliders):
            yield surface, None
        for labels, shape in patch.colliders:
            if not any(map(self._is_ignored, labels)):
                yield self._surface(labels) or (surface if surface and blocks else WALL), shape

    def _surface(self, labels: Iterable[str]) -> str | None:
        return self._names.get(self._pattern(labels))

    def _pattern(self, labels: Iterable[str]) -> str:
        """The pattern of source.names for the most particular label that has one, if any."""
        return next(filter(None, map(self._pattern_for, labels)), "")

    def _last_match(self, label: str) -> str:
        matching = [pattern for pattern, regex in self._patterns.items() if regex.match(label)]
        return matching[-1] if matching else ""

    def _blocks(self, name: str) -> bool:
        surface = self._surfaces[name]
        return not surface.walkable or surface.teams is not None

    def _copies(self, shape: Any, grid: Grid, cells: Ints) -> Any:
        """A tile's collision shape in each of some cells."""
        corners = int(shapely.get_num_coordinates(shape))
        self._corners += len(cells) * (corners - 1)  # an outline ends on its first corner
        require_few(self._corners, MOST_CORNERS, "corners in its tiles' collision shapes")
        moves = np.repeat(grid.corners(cells), corners, axis=0)
        return shapely.transform(np.full(len(cells), shape), lambda xy: xy + moves)

    def _note_unread(self, layer: Layer, patch: Patch) -> None:
        if pattern := self._pattern(patch.labels):
            key = spelled(("source", "names", pattern))
            note = f'{key} matches {patch.lacks_area} in "{layer.name}", which can have no surface'
            self._unread[note] = None
        elif layer.is_picture:
            advice = "list it in source.ignore if it is scenery"
            self._unread[f'the image layer "{layer.name}" is not read; {advice}'] = None
