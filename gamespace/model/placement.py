"""Puts the points that a designer types onto the floor, or says why they are off it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gamespace.arrays import Floats, Points, as_points
from gamespace.errors import KeyPath, MapError, Problem, spelled
from gamespace.mapfile.schema import MapFile
from gamespace.navmesh import NavMesh, Places, locate, locate_vertically
from gamespace.phrases import coordinates, number
from gamespace.sources.source import Source

_MOST_PROBLEMS = 20


@dataclass(frozen=True)
class Placement:
    """The rule by which a typed point lands on a map's bare floor."""

    path: Path  # of the map file, for errors
    level: Source
    mesh: NavMesh  # the bare floor
    snap: float  # how far a point may move to reach the floor, in the map's units
    agent_height: float | None  # of the shortest agent

    def of_file(self, file: MapFile) -> tuple[Places, Places]:
        """Where the nodes are, and the two ends of each link. Raises MapError if any is lost."""
        typed = file.points
        places, problems = self._placed(list(typed.values()), list(typed))
        nodes, link_ends = places[: len(file.nodes)], places[len(file.nodes) :]
        if problems := problems + self._shared_spots(file, nodes):
            raise MapError(self.path, *problems)
        return nodes, link_ends

    def of_points(self, points: Sequence[Sequence[float]]) -> Places:
        """Where the points of a query are. Raises MapError if any is off the floor."""
        places, problems = self._placed(points, [()] * len(points))
        if problems:
            raise MapError(self.path, *problems[:10])
        return places

    def _placed(
        self, points: Sequence[Sequence[float]], keys: Sequence[KeyPath]
    ) -> tuple[Places, list[Problem]]:
        def problem(index: int, message: str) -> Problem:
            typed = coordinates(points[index])
            if keys[index]:
                return Problem(message, keys[index], typed)
            return Problem(f"the point {typed} {message}")

        size = self.level.dimensions
        if misfits := [
            problem(index, f"must be {size} finite numbers on this map")
            for index, point in enumerate(points)
            if len(point) != size or not np.isfinite(point).all()
        ]:
            raise MapError(self.path, *misfits)
        positions = self.level.to_positions(np.array(points, dtype=np.float64).reshape(-1, size))
        places = self._landed(as_points(positions), positions[:, 2].copy())
        lost = np.flatnonzero(~places.found)
        problems = [problem(at, self._why_lost(positions[at])) for at in lost[:_MOST_PROBLEMS]]
        if (more := len(lost) - _MOST_PROBLEMS) > 0:
            problems.append(Problem(f"{more} more points are off the floor; check [source]"))
        return places, problems

    def _landed(self, points: Points, heights: Floats) -> Places:
        """The floor straight up or down if that is close, else the nearest, else the one below."""
        close = self.agent_height / 2 if self.agent_height else self.snap
        places = locate_vertically(self.mesh, points, heights, close, close)
        if len(lost := np.flatnonzero(~places.found)):
            nearest = locate(self.mesh, points[lost], heights[lost], self.snap)
            places = places.with_some(lost, nearest)
        if len(lost := np.flatnonzero(~places.found)):
            below = locate_vertically(self.mesh, points[lost], heights[lost], np.inf, 0)
            places = places.with_some(lost, below)
        return places

    def _why_lost(self, position: Floats) -> str:
        mesh = self.mesh
        reach = 2 * (abs(as_points(position) - mesh.centre) + abs(position[2]) + mesh.diagonal)
        nearest = locate(mesh, as_points(position[None]), position[2:], reach).positions
        away = float(np.linalg.norm(nearest - position))
        return (
            f"{self.level.describe_off_floor(position)}; the nearest floor "
            f"is at {coordinates(self.level.to_coordinates(nearest)[0])}, {number(away)} away "
            f"(snap is {number(self.snap)})"
        )

    def _shared_spots(self, file: MapFile, nodes: Places) -> list[Problem]:
        names = list(file.nodes)
        keys = np.round(nodes.positions * 1e7 / self.mesh.diagonal)
        first: dict[tuple[float, ...], int] = {}
        problems = []
        for index in np.flatnonzero(nodes.found).tolist():
            if (other := first.setdefault(tuple(keys[index]), index)) != index:
                message = (
                    f"is on the same spot of floor as {spelled(('nodes', names[other]))}; "
                    "move one, or make them one node"
                )
                typed = coordinates(file.nodes[names[index]].at)
                problems.append(Problem(message, ("nodes", names[index], "at"), typed))
        return problems
