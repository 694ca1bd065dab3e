"""Draws the things of a map on one matplotlib panel."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import combinations
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, PathPatch
from matplotlib.path import Path
from matplotlib.transforms import Bbox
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

_HEAT = LinearSegmentedColormap.from_list(
    "heat", [palette.FLOOR, "#fde3a0", "#f9a950", "#e2553d", "#8c1d5b"]
)
_PIXELS = 480  # across a shaded panel
_ALONG = (0.5, 0.35, 0.65, 0.2, 0.8)  # where on its line a label may go
_CELL_TINTS = (0.10, 0.22, 0.16, 0.28, 0.05, 0.34)


class Canvas:
    def __init__(self, axes: Axes, space: Space) -> None:
        self.axes, self.space = axes, space
        teams = dict.fromkeys([*space.file.teams, *(t for _, t in team_mentions(space.file))])
        self.colours = palette.team_colours(list(teams))
        self._labels: list[tuple[int, Floats, str, str]] = []  # rank, spots, words, colour
        self._marks: list[Floats] = []
        self._strokes: list[Any] = []
        self._floor = outline(space.ground.mesh, space.ground.mesh.walkable)
        left, low, right, high = extent(space)
        axes.set(xlim=(left, right), aspect="equal", xticks=[], yticks=[], facecolor=palette.WALL)
        axes.set_ylim((high, low) if space.ground.level.y_points_down else (low, high))
        axes.spines[:].set_visible(False)

    def floor(self) -> None:
        self._fill(self._floor, palette.FLOOR, 0)
        surfaces = self.space.file.all_surfaces
        for name, shape in self.space.ground.level.shapes.items():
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
            colour = self.colours[link.teams[0]] if link.teams else palette.FAINT
            style = {"arrowstyle": "->" if link.one_way else "<->", "color": colour, "ls": ":"}
            self.axes.annotate(
                "", tuple(ends[2 * at + 1, :2]), tuple(ends[2 * at, :2]), arrowprops=style, zorder=4
            )

    def cells(self) -> None:
        """Each cell in its team's colour, and no two neighbours in the same tint."""
        cut = self.space.profile().cells.cut
        beside = self.space.profile().anybody.routes.neighbours
        tints = np.full(len(self.space.nodes), -1)
        for node in self.space.nodes.values():
            used = set(tints[beside[node.index]])
            tints[node.index] = next(tint for tint in range(len(tints)) if tint not in used)
            colour = self.colours[node.team] if node.team else "#8f8468"
            tint = _CELL_TINTS[tints[node.index] % len(_CELL_TINTS)]
            self._fill(outline(cut.mesh, cut.labels == node.index), to_rgba(colour, tint), 2)
        edges = np.flatnonzero(cut.mesh.borders(cut.labels))
        edges = edges[edges < cut.mesh.twins[edges]]
        ends = as_rows(cut.mesh.points[np.c_[cut.mesh.tails[edges], cut.mesh.heads[edges]]])
        path = Path(ends.reshape(-1, 2), np.tile([Path.MOVETO, Path.LINETO], len(ends)))
        self.axes.add_artist(PathPatch(path, fill=False, ec=palette.FAINT, lw=0.5, zorder=3))

    def nodes(
        self, stressed: Collection[str] = (), *, name_all: bool = False, names: bool = True
    ) -> None:
        """Marks every node. The `stressed` get a halo, and a label even without `names`."""
        for node in self.space.nodes.values():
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
                self._marks.append(at)
            if node.name in stressed or name_all or (names and rank < 3):
                self.label(at, node.name, rank=-1 if node.name in stressed else rank)

    def layer(self, layer: Layer) -> None:
        if layer.shading:
            self._shade(layer.shading)
        self.lines(layer.lines)
        for ring in layer.rings:
            self._ring(ring)

    def lines(self, lines: Iterable[Line], width: float = 2.2) -> None:
        """Where lines of two colours run together, they are striped."""
        drawn = defaultdict(list)
        for line in lines:
            colour = self._colour(line.team, line.is_fault)
            # A walk of no length may have only one point.
            shape = shapely.LineString(np.vstack([line.rows[:1], line.rows])[:, :2])
            drawn[colour].append(shape)
            self._strokes.append(shape)
            self._stroke(shape, palette.FLOOR, width * (1.6 if line.is_fault else 1) + 1, 4)
            self._stroke(shape, colour, width * (1.6 if line.is_fault else 1), 5)
            if line.label:
                spots = shapely.line_interpolate_point(shape, _ALONG, normalized=True)
                self.label(shapely.get_coordinates(spots), line.label, colour, rank=0)
        for under, over in combinations(drawn, 2):
            cover = shapely.MultiLineString(drawn[over]).buffer(1e-3 * self.space.diagonal)
            shared = shapely.line_merge(shapely.union_all(drawn[under]) & cover)
            for part in shapely.get_parts(shared):
                if part.length > 0.02 * self.space.diagonal:
                    self._stroke(part, under, width, 5, dashes=(2.5, 2.5))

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

    def label(self, at: Floats, text: str, colour: str = palette.INK, *, rank: int) -> None:
        """Asks for a label. Those of low rank go first. `at` may be several spots, best first."""
        spots = np.atleast_2d(at)[:, :2]
        # A walk there and the walk back need only one label.
        if not any(
            (text, colour) == old[2:] and np.allclose(spots[0], old[1][0]) for old in self._labels
        ):
            self._labels.append((rank, spots, text, colour))

    def place_labels(self) -> None:
        """Puts each label on the free side of its point that hides least, or leaves it out."""
        frame = self.axes.get_window_extent()
        unit = self.axes.figure.dpi / 72
        centres = self.axes.transData.transform(
            np.array([m[:2] for m in self._marks]).reshape(-1, 2)
        )
        taken = [Bbox([centre - 3 * unit, centre + 3 * unit]) for centre in centres]
        walls = [shapely.LineString(np.array(loop)) for loop in self._floor.to_polygons()]
        # A line is listed twice, since hiding one is worse than hiding a wall's edge.
        ink = shapely.MultiLineString([*self._strokes, *self._strokes, *walls])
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

    def _colour(self, team: str | None, is_fault: bool) -> str:
        return palette.FAULT if is_fault else self.colours.get(team or "", palette.INK)

    def _ring(self, ring: Ring) -> None:
        colour, (x, y) = self._colour(ring.team, ring.is_fault), ring.centre[:2]
        if ring.radius:
            circle = Circle((x, y), ring.radius, fc=to_rgba(colour, 0.1), ec=colour, zorder=6)
            circle.set_linewidth(2 if ring.is_fault or ring.label else 0.7)
            self.axes.add_artist(circle)
            self._strokes.append(shapely.Point(x, y).buffer(ring.radius).boundary)
        else:
            self.axes.plot(x, y, "o", ms=15, mfc="none", mec=colour, mew=2, zorder=6)
        if ring.label:
            rim = np.array([[x, y + ring.radius], [x, y - ring.radius]])
            self.label(rim, ring.label, colour, rank=-2)

    def _stroke(self, shape: Any, colour: str, width: float, order: int, **style: Any) -> None:
        x, y = shapely.get_coordinates(shape).T
        self.axes.add_artist(
            Line2D(x, y, lw=width, color=colour, zorder=order, solid_capstyle="round", **style)
        )

    def _grid(self, shading: Shading) -> tuple[Floats, Floats, Floats, Ints]:
        """The middles of a raster's pixels, and for each the way to its nearest patches."""
        left, low, right, high = extent(self.space)
        step = max(right - left, high - low) / _PIXELS
        x, y = np.meshgrid(
            np.arange(left, right, step) + step / 2, np.arange(low, high, step) + step / 2
        )
        tree = KDTree(as_rows(shading.patches.places.points))
        found: Any = tree.query(np.dstack([x, y]), k=range(1, min(5, tree.n + 1)))
        return x, y, found[0], found[1]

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
        image = self.axes.imshow(pixels, _HEAT, extent=span, origin="lower", zorder=2, vmin=0)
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


def extent(space: Space) -> tuple[float, float, float, float]:
    """The part of the plane that a panel shows: least x and y, then greatest."""
    rows, margin = as_rows(space.ground.mesh.points), 0.02 * space.diagonal
    least, most = rows.min(axis=0), rows.max(axis=0)
    # A long, thin map still needs room beside it for labels and the panel's title.
    margins = np.maximum(margin, ((most - least)[::-1] * (0.4, 0.1) - (most - least)) / 2)
    (left, low), (right, high) = least - margins, most + margins
    return left, low, right, high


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
