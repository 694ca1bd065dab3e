"""Turns a map's geometry into plain data: points from above, each on its storey."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import shapely
from matplotlib.path import Path

from gamespace.arrays import Bools, Floats, as_rows
from gamespace.model.space import Space
from gamespace.navmesh.mesh import NavMesh
from gamespace.principles.layer import Line, Ring
from gamespace.report.canvas import outline
from gamespace.report.storeys import Storeys

Data = dict[str, Any]

_FINEST = 1e-4  # of the floor's diagonal


class Sheet:
    def __init__(self, space: Space) -> None:
        self.space = space
        self.storeys = space.remember("storeys", lambda: Storeys(space))
        self.digits = int(np.ceil(-np.log10(_FINEST * space.diagonal)))

    def points(self, rows: Floats) -> Any:
        rounded = np.round(np.asarray(rows, dtype=np.float64)[..., :2], max(self.digits, 0))
        return (rounded if self.digits > 0 else rounded.astype(np.int64)).tolist()

    def paths(self, lines: Iterable[Floats], slack: float = _FINEST) -> list[Any]:
        """Lines or loops, without the corners that nobody would see."""
        shapes = [shapely.LineString(line[:, :2]) for line in lines if len(line) > 1]
        plain = shapely.simplify(shapes, slack * self.space.diagonal, preserve_topology=False)
        return [self.points(shapely.get_coordinates(shape)) for shape in plain]

    def loops(self, mesh: NavMesh, inside: Bools) -> list[Any]:
        """The loops round some triangles."""
        if not inside.any():
            return []
        path = outline(mesh, inside)
        starts = np.flatnonzero(np.asarray(path.codes) == Path.MOVETO)
        return self.paths(np.split(np.asarray(path.vertices), starts[1:]))

    def area(self, inside: Bools) -> Any:
        """Some triangles of the bare floor, seen from above, as a shapely area."""
        mesh = self.storeys.mesh
        faces: Any = shapely.polygons(as_rows(mesh.points[mesh.triangles[inside]]))
        return shapely.union_all(faces[shapely.is_valid(faces)])

    def shape(self, area: Any) -> list[Any]:
        """The loops round a shapely area."""
        return self.paths(map(shapely.get_coordinates, shapely.get_rings(shapely.get_parts(area))))

    def line(self, line: Line) -> Data:
        """A line in runs, each on one storey."""
        rows = np.vstack([line.rows[:1], line.rows])
        if self.storeys.count > 1:
            along = np.append(0, np.linalg.norm(np.diff(rows, axis=0), axis=1).cumsum())
            at = np.append(0, np.union1d(along, np.arange(0, along[-1], self.space.diagonal / 300)))
            rows = np.column_stack([np.interp(at, along, axis) for axis in rows.T])
        numbers = self.storeys.of(rows)
        starts = [0, *(np.flatnonzero(np.diff(numbers)) + 1).tolist()]
        runs = [
            {"storey": int(numbers[start]), "points": points}
            for start, end in zip(starts, [*starts[1:], len(rows)], strict=True)
            for points in self.paths([rows[start : end + 1]])
        ]
        return {"runs": runs, "team": line.team, "label": line.label, "fault": bool(line.is_fault)}

    def ring(self, ring: Ring) -> Data:
        return {
            "xy": self.points(ring.centre),
            "storey": int(self.storeys.of(np.atleast_2d(ring.centre))[0]),
            "radius": float(ring.radius),
            "team": ring.team,
            "label": ring.label,
            "fault": bool(ring.is_fault),
        }
