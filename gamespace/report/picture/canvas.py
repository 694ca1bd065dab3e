"""Draws the things of a map on one matplotlib panel."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import combinations, compress
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, PathPatch
from matplotlib.path import Path

from gamespace.arrays import Bools, Floats, as_xy
from gamespace.checks.framework.drawing import Drawing, Line, Ring
from gamespace.checks.measures.terms import spot
from gamespace.mapfile.schema import WALL
from gamespace.model.case import Case
from gamespace.model.link import Link
from gamespace.navmesh import NavMesh
from gamespace.navmesh.mesh import Cut
from gamespace.report import cells, palette, shapes
from gamespace.report.layers.layer import WALKS, LineStyle
from gamespace.report.links import SHORT, bundles
from gamespace.report.looks import colours_of, surface_look
from gamespace.report.picture.key import Key
from gamespace.report.picture.labels import Labels
from gamespace.report.picture.marks import MARKS, mark_of
from gamespace.report.picture.shading import Shader
from gamespace.report.storeys import Storeys

_RELIEF = LinearSegmentedColormap.from_list("relief", [palette.FLOOR, palette.LOW_FLOOR])
_POINTS = 0.8  # of a line's width, for each screen pixel
# As shares of the floor's diagonal:
_TOGETHER, _LEAST_STRIPED = 1e-3, 0.02  # lines that run this close for this long are striped
_ALONG = (0.5, 0.35, 0.65, 0.2, 0.8)  # where on its line a label may go
_MOST_NAMED_SPAWNS = 24
_FAR = {"lw": 0.8, "alpha": 0.45}  # a line on another storey; links are the dotted ones
_CELL_TINTS = (0.10, 0.22, 0.16, 0.28, 0.05, 0.34)  # opacities


class Canvas:
    """One panel, which shows one storey of a case from above.

    From the bottom up, by z-order: the floor (0), its surfaces (1), cells and shading (2), gates
    and borders (3), links and halos (4), lines (5), rings (6), nodes (7) and labels (9).
    """

    def __init__(
        self, axes: Axes, case: Case, storeys: Storeys, storey: int, key: Key | None = None
    ) -> None:
        """What it draws is entered in `key`, which several panels may share."""
        self.axes, self.case, self.labels = axes, case, Labels(axes)
        self._storeys, self.storey = storeys, storey
        self.colours = colours_of(case.map.file)
        self.key = key or Key(self.colours)
        self._floor = _outline(storeys.mesh, storeys.numbers == storey)
        self._shader = Shader(axes, storeys, storey, self._floor, self.key, self.colours)
        left, low, right, high = storeys.extent
        axes.set(aspect="equal", xticks=[], yticks=[], facecolor=palette.WALL)
        axes.set_xlim((right, left) if case.map.level.x_points_left else (left, right))
        axes.set_ylim((high, low) if case.map.level.y_points_down else (low, high))
        axes.spines[:].set_visible(False)

    def floor(self) -> None:
        """Draws what every panel has: the floor, its surfaces and the map's own links."""
        self._fill(self._floor, palette.FLOOR, 0)
        if not self._storeys.is_flat:
            self._relief()
        self._surfaces()
        self._links(self.case.profile.given_links)

    def _surfaces(self) -> None:
        surfaces, here = self.case.map.file.all_surfaces, self._storeys.numbers == self.storey
        for name, shape in self.case.map.level.shapes_on(self._storeys.mesh, here).items():
            if name == WALL or not (look := surface_look(surfaces[name])):
                continue
            if look.team:  # a gate lies over the cells and the shading
                colour, order = to_rgba(self.colours[look.team], 0.7), 3
            else:
                opacity = 0.75 if look.colour == palette.COVER else 1
                colour, order = to_rgba(str(look.colour), opacity), 1
            self._fill(path_of(shapes.rings(shape)), colour, order)
            if not shape.is_empty:
                self.key.patch(name, colour)

    def _links(self, links: Iterable[Link]) -> None:
        """Draws each link on the storey of either end."""
        for bundle in bundles(self.case, links):
            colour = self.colours.get(bundle.team or "", bundle.colour)
            lines, arrows = (
                self._storeys.touching(one, self.storey)[..., :2]
                for one in (bundle.lines, bundle.arrows)
            )
            dashes = ":" if bundle.is_dotted else "-"
            strokes = LineCollection([*lines], colors=colour, lw=1.1, linestyles=dashes, zorder=4)
            self.axes.add_collection(strokes, autolim=False)
            self.key.line(self.key.words(bundle.key, bundle.team), colour, ls=dashes)
            for start, end in arrows:
                # A full head would hide a short link.
                is_short = np.linalg.norm(end - start) < SHORT / 2 * self.case.map.diagonal
                size = 4 if is_short and bundle.is_dotted else 11
                head = {"arrowstyle": "-|>", "color": colour, "lw": 0, "mutation_scale": size}
                head |= {"shrinkA": 0, "shrinkB": 0}
                self.axes.annotate("", tuple(end), tuple(start), arrowprops=head, zorder=4)

    def _cells(self, cut: Cut) -> None:
        """Each cell in its team's colour, and no two neighbours in the same tint."""
        nodes = self.case.nodes.values()
        here = self.is_here(shapes.middles(cut.mesh))
        for node, tint in zip(nodes, cells.tints(cut, len(nodes)), strict=True):
            colour = self.colours[node.team] if node.team else palette.NEUTRAL_CELL
            cell = _outline(cut.mesh, here & (cut.labels == node.index))
            self._fill(cell, to_rgba(colour, _CELL_TINTS[tint % len(_CELL_TINTS)]), 2)
        ends, triangles = cells.borders(cut)
        ends = ends[here[triangles], :, :2]
        path = Path(ends.reshape(-1, 2), np.tile([Path.MOVETO, Path.LINETO], len(ends)))
        self.axes.add_artist(PathPatch(path, fill=False, ec=palette.FAINT, lw=0.5, zorder=3))
        self.key.patch("cell", to_rgba(palette.NEUTRAL_CELL, max(_CELL_TINTS)))

    def nodes(
        self, stressed: Collection[str] = (), *, name_all: bool = False, names: bool = True
    ) -> None:
        """Marks every node. The `stressed` get a halo, and a label even without `names`."""
        unnamed = ["defense", "node"]
        if len(self.case.spawns) > _MOST_NAMED_SPAWNS:
            unnamed.append("spawn")
        is_here = self.is_here(self.case.map.node_places.positions)
        for node in compress(self.case.nodes.values(), is_here):
            mark, at = mark_of(node), spot(self.case, node)
            rank, is_plain = MARKS.index(mark), mark.kind == "node"
            colour = palette.RESOURCE if node.is_resource else mark.colour
            fill, rim = self.colours.get(node.team or "", colour), 0 if is_plain else 0.6
            # Where nodes share a spot, a flag is on top, and then the smaller mark.
            layer = 7.5 if mark.kind == "objective" else 7 + 1 / mark.size
            look: dict[str, Any] = {"marker": mark.marker, "ms": mark.size, "mfc": fill}
            self.axes.plot(*at[:2], mec=palette.INK, mew=rim, zorder=layer, **look)
            words = self.key.words(mark.kind, node.team if node.is_base else None)
            self.key.mark(words, mark.marker, fill if node.is_base else mark.colour)
            if node.name in stressed:
                halo = to_rgba(palette.FAULT, 0.22)
                self.key.mark("most responsible", "o", halo, mew=0, ms=11)
                self.axes.plot(*at[:2], "o", ms=mark.size + 14, mfc=halo, mew=0, zorder=4)
            if not is_plain:
                self.labels.marks.append(at)
            if node.name in stressed or name_all or (names and mark.kind not in unnamed):
                self.labels.add(at, node.name, rank=-1 if node.name in stressed else rank)

    def draw(self, drawing: Drawing, style: LineStyle = WALKS) -> None:
        """Draws what a layer or a check gives."""
        if drawing.cells is not None:
            self._cells(drawing.cells)
        if drawing.shading:
            self._shader.fill(drawing.shading)
        if drawing.territories:
            self._shader.outline(drawing.territories)
        given = set(self.case.profile.given_links)  # which came with the floor
        self._links(link for link in drawing.links if link not in given)
        if style.through_air:
            for line in drawing.lines:
                self._ray(line, style)
        else:
            self.lines(drawing.lines, style)
        for ring in drawing.rings:
            if self.is_here(ring.centre)[0]:
                self._ring(ring)

    def lines(self, lines: Iterable[Line], style: LineStyle = WALKS) -> None:
        """Draws lines on the floor. Where two colours run together, they are striped."""
        drawn, width = defaultdict(list), _POINTS * style.width
        for line in lines:
            colour = self._colour(line.team, line.is_fault, style.colour)
            own_width, runs = width * (1.6 if line.is_fault else 1), self.runs(line.positions)
            kind = line.key or style.key
            self.key.line(self.key.words(kind, line.team, line.is_fault), colour)
            if len(runs) < len(self._storeys.runs(line.positions)):
                self._stroke(_line(line.positions), colour, _FAR["lw"], 3, alpha=_FAR["alpha"])
                self.key.line(f"{kind} on another storey", colour, **_FAR)
            for shape in map(_line, runs):
                drawn[colour].append(shape)
                self.labels.strokes.append(shape)
                self._stroke(shape, palette.FLOOR, own_width + 1, 4)
                self._stroke(shape, colour, own_width, 5)
            if line.label and runs:
                longest = max(map(_line, runs), key=shapely.length)
                spots = shapely.line_interpolate_point(longest, _ALONG, normalized=True)
                self.labels.add(shapely.get_coordinates(spots), line.label, colour, rank=0)
        self._stripe(drawn, width)

    def _stripe(self, drawn: Mapping[str, list[Any]], width: float) -> None:
        """Draws a line again, in dashes, where a later one of another colour hides it."""
        diagonal = self.case.map.diagonal
        for under, over in combinations(drawn, 2):
            cover = shapely.MultiLineString(drawn[over]).buffer(_TOGETHER * diagonal)
            shared = shapely.line_merge(shapely.union_all(drawn[under]) & cover)
            for part in shapely.get_parts(shared):
                if part.length > _LEAST_STRIPED * diagonal:
                    self._stroke(part, under, width, 5, dashes=(2.5, 2.5))

    def _ray(self, line: Line, style: LineStyle) -> None:
        """Draws a line through the air, on the storey of either end."""
        if self.is_here(line.positions).any():
            shape = _line(line.positions)
            colour = self._colour(line.team, line.is_fault, style.colour)
            self._stroke(shape, colour, _POINTS * style.width, 5, ls="--", marker="o", ms=3)
            self.key.line(self.key.words(line.key or style.key, line.team), colour, ls="--")
            if line.label:
                spots = shapely.line_interpolate_point(shape, _ALONG[::-1], normalized=True)
                self.labels.add(shapely.get_coordinates(spots), line.label, colour, rank=1)

    def finish(self) -> None:
        """Places the labels, now that all which they must avoid is drawn."""
        self.labels.place(self._floor)

    def is_here(self, positions: Floats) -> Bools:
        """Which points are on the storey that is shown."""
        return np.asarray(self._storeys.of(np.atleast_2d(positions)) == self.storey)

    def runs(self, positions: Floats) -> list[Floats]:
        """The parts of a line that are on the storey that is shown."""
        return [run for storey, run in self._storeys.runs(positions) if storey == self.storey]

    def _relief(self) -> None:
        """The other storeys in grey, and this one darker where it is lower."""
        mesh, numbers, depths = self._storeys.mesh, self._storeys.numbers, self._storeys.depths
        for storey in range(self._storeys.count):
            self._fill(_outline(mesh, numbers == storey), palette.OTHER_STOREY, -1)
        if self._storeys.count > 1:
            self.key.patch("another storey", palette.OTHER_STOREY)
        if depths.any():
            self.key.patch("lower ground", palette.LOW_FLOOR)
            here = numbers == self.storey
            shades = _RELIEF(depths[here])
            faces = list(as_xy(mesh.points[mesh.triangles[here]]))
            relief = PolyCollection(
                faces, fc=shades, ec=shades, lw=0.3, zorder=0.5, rasterized=True
            )
            self.axes.add_collection(relief, autolim=False)

    def _colour(self, team: str | None, is_fault: bool, plain: str = palette.INK) -> str:
        return palette.FAULT if is_fault else self.colours.get(team or "", plain)

    def _ring(self, ring: Ring) -> None:
        colour, (x, y) = self._colour(ring.team, ring.is_fault), ring.centre[:2]
        words = self.key.words(ring.key, ring.team, ring.is_fault)
        self.key.mark(words, "o", "none", mec=colour, mew=1.5, ms=9)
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

    def _fill(self, path: Path, colour: Any, order: int) -> None:
        self.axes.add_artist(PathPatch(path, facecolor=colour, linewidth=0, zorder=order))


def _outline(mesh: NavMesh, inside: Bools) -> Path:
    """The loops round some triangles."""
    return path_of(shapes.loops(mesh, inside))


def path_of(loops: Iterable[Floats]) -> Path:
    """Closed lines as one matplotlib path."""
    return Path.make_compound_path(*(Path(loop, closed=True) for loop in loops))


def _line(positions: Floats) -> Any:
    # A walk of no length may have only one point.
    return shapely.LineString(np.vstack([positions[:1], positions])[:, :2])
