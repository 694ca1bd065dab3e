"""Turns a map's geometry into plain data: points from above, each on its storey."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import shapely

from gamespace.arrays import Bools, Floats
from gamespace.checks.framework.drawing import Line, Ring
from gamespace.model.case import Case
from gamespace.model.link import Link
from gamespace.navmesh import NavMesh
from gamespace.report import shapes
from gamespace.report.links import bundles
from gamespace.report.storeys import storeys_of

Data = dict[str, Any]

_FINEST = 1e-4  # of the floor's diagonal


class PageEncoder:
    """Encodes one case's geometry for the viewer, rounded to what a screen can show."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self.storeys = storeys_of(case)
        self.digits = int(np.ceil(-np.log10(_FINEST * case.map.diagonal)))

    def points(self, positions: Floats) -> Any:
        """Positions as x and y, in lists that are nested as the array is."""
        rounded = np.round(np.asarray(positions, dtype=np.float64)[..., :2], max(self.digits, 0))
        return (rounded if self.digits > 0 else rounded.astype(np.int64)).tolist()

    def paths(self, lines: Iterable[Floats], slack: float = _FINEST) -> list[Any]:
        """Lines or loops, without the corners that nobody would see."""
        whole = [shapely.LineString(line[:, :2]) for line in lines if len(line) > 1]
        plain = shapely.simplify(whole, slack * self.case.map.diagonal, preserve_topology=False)
        return [self.points(shapely.get_coordinates(shape)) for shape in plain]

    def loops(self, mesh: NavMesh, inside: Bools) -> list[Any]:
        """The loops round some triangles."""
        return self.paths(shapes.loops(mesh, inside))

    def area(self, inside: Bools) -> Any:
        """Some triangles of the bare floor, seen from above, as a shapely area."""
        faces = shapes.faces(self.storeys.mesh)[inside]
        return shapely.union_all(faces[shapely.is_valid(faces)])

    def shape(self, area: Any) -> list[Any]:
        """The loops round a shapely area."""
        return self.paths(shapes.rings(area))

    def line(self, line: Line) -> Data:
        """A line in runs, each on one storey."""
        return self._line(line, self.storeys.runs(line.positions))

    def ray(self, line: Line) -> Data:
        """A line through the air, on the storey of either end."""
        return self._line(
            line, [(on, line.positions) for on in {*self.storeys.of(line.positions).tolist()}]
        )

    def _line(self, line: Line, parts: Iterable[tuple[int, Floats]]) -> Data:
        runs = [
            {"storey": storey, "points": self.paths([positions])[0]} for storey, positions in parts
        ]
        return {"runs": runs} | _look(line)

    def ring(self, ring: Ring) -> Data:
        return {
            "xy": self.points(ring.centre),
            "storey": int(self.storeys.of(np.atleast_2d(ring.centre))[0]),
            "radius": float(ring.radius),
        } | _look(ring)

    def links(self, links: Iterable[Link]) -> list[Data]:
        """Bundles of links, with one part for each storey on which some of them have an end."""
        found = []
        for bundle in bundles(self.case, links):
            look: Data = {"key": bundle.key, "colour": bundle.colour, "team": bundle.team}
            for storey in range(self.storeys.count):
                lines, arrows = (
                    self.points(self.storeys.touching(one, storey))
                    for one in (bundle.lines, bundle.arrows)
                )
                if lines:
                    parts = {"storey": storey, "lines": lines, "arrows": arrows}
                    found.append(look | {"dotted": bundle.is_dotted} | parts)
        return found


def _look(shape: Line | Ring) -> Data:
    return {
        "team": shape.team,
        "label": shape.label,
        "fault": bool(shape.is_fault),
        "key": shape.key,
    }
