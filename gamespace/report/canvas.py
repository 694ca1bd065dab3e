"""Draws the things of a map on one matplotlib panel."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import combinations, compress
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, PathPatch
from matplotlib.path import Path
from scipy.ndimage import gaussian_filter
from scipy.spatial import KDTree

from gamespace.arrays import Bools, Floats, Ints, as_rows
from gamespace.mapfile.references import team_mentions
from gamespace.model.node import Node
from gamespace.model.space import Space
from gamespace.navmesh.mesh import WALL, NavMesh
from gamespace.principles.layer import Layer, Line, Ring, Shading
from gamespace.principles.terms import spot
from gamespace.report import palette
from gamespace.report.labels import Labels
from gamespace.report.storeys import Storeys, middles

_HEAT = LinearSegmentedColormap.from_list(
    "heat", [palette.FLOOR, "#fde3a0", "#f9a950", "#e2553d", "#8c1d5b"]
)
_RELIEF = LinearSegmentedColormap.from_list("relief", [palette.LOW_FLOOR, palette.FLOOR])
_PIXELS = 480  # across a shaded panel
_SHORT_LINK = 0.015  # of the floor's diagonal
_ALONG = (0.5, 0.35, 0.65, 0.2, 0.8)  # where on its line a label may go
_CELL_TINTS = (0.10, 0.22, 0.16, 0.28, 0.05, 0.34)


class Canvas:
    def __init__(self, axes: Axes, space: Space, storeys: Storeys, storey: int) -> None:
        self.axes, self.space, self.labels = axes, space, Labels(axes)
        self._storeys, self._storey = storeys, storey
        teams = dict.fromkeys([*space.file.teams, *(t for _, t in team_mentions(space.file))])
        self.colours = palette.team_colours(list(teams))
        self._floor = outline(storeys.mesh, storeys.numbers == storey)
        left, low, right, high = storeys.extent
        axes.set(xlim=(left, right), aspect="equal", xticks=[], yticks=[], facecolor=palette.WALL)
        axes.set_ylim((high, low) if space.ground.level.y_points_down else (low, high))
        axes.spines[:].set_visible(False)

    def floor(self) -> None:
        self._fill(self._floor, palette.FLOOR, 0)
        if not self._storeys.is_flat:
            self._relief()
        surfaces = self.space.file.all_surfaces
        for name, shape in self.space.ground.level.shapes_on(
            self._storeys.mesh, self._storeys.numbers == self._storey
        ).items():
            surface = surfaces[name]
            if not surface.walkable and name != "wall":
                colour = palette.WATER if surface.blocks_sight is False else palette.OBSTACLE
                self._fill(_shape_path(shape), colour, 1)
            elif surface.walkable and surface.teams:
                self._fill(_shape_path(shape), to_rgba(self.colours[surface.teams[0]], 0.7), 3)
            elif surface.walkable and surface.blocks_sight:
                self._fill(_shape_path(shape), to_rgba(palette.COVER, 0.75), 1)
            elif surface.walkable and surface.speed != 1:
                self._fill(
                    _shape_path(shape), palette.SLOW if surface.speed < 1 else palette.FAST, 1
                )
        ends = self.space.ground.link_ends.rows
        for at in self.space.profile().anybody.link_numbers:
            link = self.space.file.links[at]
            if not self.is_here(ends[2 * at : 2 * at + 2]).any():
                continue
            colour = self.colours[link.teams[0]] if link.teams else palette.LINK
            start, end = ends[2 * at : 2 * at + 2, :2]
            if np.linalg.norm(end - start) < _SHORT_LINK * self.space.diagonal:
                # Arrowheads would be longer than the link, and a level may have hundreds.
                self._stroke(_line(ends[2 * at : 2 * at + 2]), colour, 0.8, 4)
                continue
            style = {"arrowstyle": "->" if link.one_way else "<->", "color": colour, "ls": ":"}
            arrow = style | {"shrinkA": 0, "shrinkB": 0}
            self.axes.annotate("", tuple(end), tuple(start), arrowprops=arrow, zorder=4)

    def cells(self) -> None:
        """Each cell in its team's colour, and no two neighbours in the same tint."""
        cut = self.space.profile().cells.cut
        beside = self.space.profile().anybody.routes.neighbours
        tints, here = np.full(len(self.space.nodes), -1), self.is_here(middles(cut.mesh))
        for node in self.space.nodes.values():
            used = set(tints[beside[node.index]])
            tints[node.index] = next(tint for tint in range(len(tints)) if tint not in used)
            colour = self.colours[node.team] if node.team else "#8f8468"
            tint = _CELL_TINTS[tints[node.index] % len(_CELL_TINTS)]
            self._fill(
                outline(cut.mesh, here & (cut.labels == node.index)), to_rgba(colour, tint), 2
            )
        edges = np.flatnonzero(cut.mesh.borders(cut.labels))
        edges = edges[(edges < cut.mesh.twins[edges]) & here[edges // 3]]
        ends = as_rows(cut.mesh.points[np.c_[cut.mesh.tails[edges], cut.mesh.heads[edges]]])
        path = Path(ends.reshape(-1, 2), np.tile([Path.MOVETO, Path.LINETO], len(ends)))
        self.axes.add_artist(PathPatch(path, fill=False, ec=palette.FAINT, lw=0.5, zorder=3))

    def nodes(
        self, stressed: Collection[str] = (), *, name_all: bool = False, names: bool = True
    ) -> None:
        """Marks every node. The `stressed` get a halo, and a label even without `names`."""
        for node in compress(self.space.nodes.values(), self.is_here(self.space.ground.nodes.rows)):
            marker, size, rank = _look_of(node)
            at = spot(self.space, node)
            own = self.colours[node.team] if node.team else None
            colour = own or (palette.RESOURCE if node.is_resource else "white")
            if marker == ".":
                colour = own or palette.FAINT
            self.axes.plot(*at[:2], marker, ms=size, mfc=colour, mec=palette.INK, zorder=7,
                           mew=0 if marker == "." else 0.6)  # fmt: skip
            if node.name in stressed:
                halo = to_rgba(palette.FAULT, 0.22)
                self.axes.plot(*at[:2], "o", ms=size + 14, mfc=halo, mew=0, zorder=4)
            if rank < 4:
                self.labels.marks.append(at)
            if node.name in stressed or name_all or (names and rank < 3):
                self.labels.add(at, node.name, rank=-1 if node.name in stressed else rank)

    def layer(self, layer: Layer) -> None:
        if layer.shading:
            self._shade(layer.shading)
        self.lines(layer.lines)
        for ring in layer.rings:
            if self.is_here(ring.centre)[0]:
                self._ring(ring)

    def lines(self, lines: Iterable[Line], width: float = 2.2) -> None:
        """Where lines of two colours run together, they are striped."""
        drawn = defaultdict(list)
        for line in lines:
            colour = self._colour(line.team, line.is_fault)
            own_width, runs = width * (1.6 if line.is_fault else 1), self.runs(line.rows)
            if self._storeys.count > 1:
                self._stroke(_line(line.rows), colour, 0.8, 3, ls=":", alpha=0.7)
            for shape in map(_line, runs):
                drawn[colour].append(shape)
                self.labels.strokes.append(shape)
                self._stroke(shape, palette.FLOOR, own_width + 1, 4)
                self._stroke(shape, colour, own_width, 5)
            if line.label and runs:
                longest = max(map(_line, runs), key=shapely.length)
                spots = shapely.line_interpolate_point(longest, _ALONG, normalized=True)
                self.labels.add(shapely.get_coordinates(spots), line.label, colour, rank=0)
        for under, over in combinations(drawn, 2):
            cover = shapely.MultiLineString(drawn[over]).buffer(1e-3 * self.space.diagonal)
            shared = shapely.line_merge(shapely.union_all(drawn[under]) & cover)
            for part in shapely.get_parts(shared):
                if part.length > 0.02 * self.space.diagonal:
                    self._stroke(part, under, width, 5, dashes=(2.5, 2.5))

    def ray(self, ends: Floats, words: str) -> None:
        """A line of sight, on the storey of either end."""
        if self.is_here(ends).any():
            self._stroke(_line(ends), palette.SIGHT, 1.3, 5, ls="--", marker="o", ms=3)
            spots = shapely.line_interpolate_point(_line(ends), _ALONG[::-1], normalized=True)
            self.labels.add(shapely.get_coordinates(spots), words, palette.SIGHT, rank=1)

    def outlines(self, shading: Shading) -> None:
        """Each team's part of the floor as a dashed border, which leaves room for other shading."""
        x, y, shares = self._shares(shading)
        for team, share in zip(shading.teams or (), shares, strict=False):
            if share.min() < 0.5 < share.max():
                self.axes.contour(
                    x,
                    y,
                    share,
                    [0.5],
                    colors=self.colours[team],
                    linewidths=1.3,
                    linestyles="--",
                    zorder=3,
                ).set_clip_path(self._floor, self.axes.transData)

    def finish(self) -> None:
        self.labels.place(self._floor)

    def is_here(self, rows: Floats) -> Bools:
        """Which points are on the storey that is shown."""
        return np.asarray(self._storeys.of(np.atleast_2d(rows)) == self._storey)

    def runs(self, rows: Floats) -> list[Floats]:
        """The parts of a line that are on the storey that is shown."""
        if self._storeys.count == 1:
            return [rows]
        along = np.append(0, np.linalg.norm(np.diff(rows, axis=0), axis=1).cumsum())
        at = np.union1d(along, np.arange(0, along[-1], self.space.diagonal / 300))
        rows = np.column_stack([np.interp(at, along, axis) for axis in rows.T])
        here = self.is_here(rows)
        breaks = np.flatnonzero(np.diff(here)) + 1
        return [
            run
            for run, on in zip(np.split(rows, breaks), np.split(here, breaks), strict=True)
            if on[0]
        ]

    def _relief(self) -> None:
        """The other storeys in grey, and this one darker where it is lower."""
        mesh, numbers = self._storeys.mesh, self._storeys.numbers
        for storey in range(self._storeys.count):
            self._fill(outline(mesh, numbers == storey), palette.OTHER_STOREY, -1)
        heights = middles(mesh)[:, 2]
        low, high = (
            bound(heights[numbers >= 0], initial=start)
            for bound, start in ((np.min, np.inf), (np.max, -np.inf))
        )
        if high - low > self.space.grain:
            here = numbers == self._storey
            shades = _RELIEF((heights[here] - low) / (high - low))
            faces = list(as_rows(mesh.points[mesh.triangles[here]]))
            relief = PolyCollection(
                faces, fc=shades, ec=shades, lw=0.3, zorder=0.5, rasterized=True
            )
            self.axes.add_collection(relief, autolim=False)

    def _colour(self, team: str | None, is_fault: bool) -> str:
        return palette.FAULT if is_fault else self.colours.get(team or "", palette.INK)

    def _ring(self, ring: Ring) -> None:
        colour, (x, y) = self._colour(ring.team, ring.is_fault), ring.centre[:2]
        if ring.radius:
            circle = Circle((x, y), ring.radius, fc=to_rgba(colour, 0.1), ec=colour, zorder=6)
            circle.set_linewidth(2 if ring.is_fault or ring.label else 0.7)
            self.axes.add_artist(circle)
            self.labels.strokes.append(shapely.Point(x, y).buffer(ring.radius).boundary)
        else:
            self.axes.plot(x, y, "o", ms=15, mfc="none", mec=colour, mew=2, zorder=6)
        if ring.label:
            rim = np.array([[x, y + ring.radius], [x, y - ring.radius]])
            self.labels.add(rim, ring.label, colour, rank=-2)

    def _stroke(self, shape: Any, colour: str, width: float, order: int, **style: Any) -> None:
        x, y = shapely.get_coordinates(shape).T
        self.axes.add_artist(
            Line2D(x, y, lw=width, color=colour, zorder=order, solid_capstyle="round", **style)
        )

    def _grid(self, shading: Shading) -> tuple[Floats, Floats, Floats, Ints]:
        """The middles of a raster's pixels, and for each the way to its nearest patches."""
        left, low, right, high = self._storeys.extent
        step = max(right - left, high - low) / _PIXELS
        x, y = np.meshgrid(
            np.arange(left, right, step) + step / 2, np.arange(low, high, step) + step / 2
        )
        places = shading.patches.places
        here = np.flatnonzero(
            self.is_here(places.rows)
            & (self._storeys.is_flat | self.space.profile().in_play[places.triangles])
        )
        here = here if len(here) else np.arange(len(places))
        tree = KDTree(as_rows(places.points[here]))
        found: Any = tree.query(np.dstack([x, y]), k=range(1, min(5, tree.n + 1)))
        return x, y, found[0], here[found[1]]

    def _shares(self, shading: Shading) -> tuple[Floats, Floats, Floats]:
        """Each team's share of each pixel, then nobody's. Blurring hides the patches' steps."""
        x, y, _, nearest = self._grid(shading)
        owners = shading.amounts[nearest[..., 0]]
        blur = 0.8 * shading.patches.spacing / (x[0, 1] - x[0, 0])
        masks = [owners == at for at in [*range(len(shading.teams or ())), -1]]
        return x, y, np.array([gaussian_filter(mask.astype(float), blur) for mask in masks])

    def _shade(self, shading: Shading) -> None:
        if not len(shading.amounts):
            return
        if shading.teams is None:
            x, y, away, nearest = self._grid(shading)
            pull = 1 / (away + 0.4 * shading.patches.spacing) ** 4
            pixels = np.average(shading.amounts[nearest], axis=2, weights=pull)
        else:
            x, y, shares = self._shares(shading)
            tints = [to_rgba(self.colours[team], 0.3) for team in shading.teams]
            pixels = np.array([*tints, to_rgba(palette.FLOOR, 0)])[shares.argmax(axis=0)]
        limits = self.axes.get_xlim(), self.axes.get_ylim()
        half = (x[0, 1] - x[0, 0]) / 2
        span = (x.min() - half, x.max() + half, y.min() - half, y.max() + half)
        image = self.axes.imshow(
            pixels,
            _HEAT,
            extent=span,
            origin="lower",
            zorder=2,
            vmin=0,
            vmax=shading.amounts.max() or 1,
        )
        image.set_clip_path(self._floor, self.axes.transData)
        self.axes.set(xlim=limits[0], ylim=limits[1])
        if shading.teams is None:
            inch = self.axes.figure.dpi / self.axes.get_window_extent().height
            key = self.axes.inset_axes((0.7, 1 + 0.08 * inch, 0.28, 0.09 * inch))
            self.axes.figure.colorbar(image, cax=key, location="top").outline.set_visible(False)
            key.tick_params(labelsize=7, length=2, pad=1)
            key.set_ylabel(shading.title, size=8, rotation=0, ha="right", va="center")

    def _fill(self, path: Path, colour: Any, order: int) -> None:
        self.axes.add_artist(PathPatch(path, facecolor=colour, linewidth=0, zorder=order))


def outline(mesh: NavMesh, inside: Bools) -> Path:
    """The loops round some triangles."""
    edges = (3 * np.flatnonzero(inside)[:, None] + np.arange(3)).ravel()
    edges = edges[(mesh.twins[edges] == WALL) | ~inside[mesh.twins[edges] // 3]]
    onward = defaultdict(list)
    for tail, head in zip(mesh.tails[edges].tolist(), mesh.heads[edges].tolist(), strict=True):
        onward[tail].append(head)
    loops = []
    for start in list(onward):
        loop = [start]
        while onward[loop[-1]]:
            loop.append(onward[loop[-1]].pop())
        if len(loop) > 1:
            loops.append(Path(as_rows(mesh.points[loop]), closed=True))
    return Path.make_compound_path(*loops)


def _line(rows: Floats) -> Any:
    # A walk of no length may have only one point.
    return shapely.LineString(np.vstack([rows[:1], rows])[:, :2])


def _shape_path(shape: Any) -> Path:
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(shape)))
    return Path.make_compound_path(*(Path(shapely.get_coordinates(r), closed=True) for r in rings))


def _look_of(node: Node) -> tuple[str, float, int]:
    """A node's marker, its size, and how soon it gets a label."""
    if node.is_base:
        return "s", 10, 0
    if node.is_front:
        return "X", 9, 1
    if node.is_resource:
        return "D", 6, 2
    return ("^", 6, 3) if node.is_defense else (".", 5, 4)
