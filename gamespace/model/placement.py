"""Puts the points that a designer types onto the floor, or says why they are off it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from gamespace.arrays import Floats, Points, as_points
from gamespace.errors import KeyPath, MapError, Problem
from gamespace.mapfile.schema import MapFile
from gamespace.navmesh import NavMesh, Places, locate, locate_vertically
from gamespace.navmesh.mesh import sides_round
from gamespace.phrases import coordinates, number
from gamespace.sources.source import Source

_MOST_PROBLEMS = 20

# How much farther off than the nearest face another may be, and still lead to a point in a wall.
_LEEWAY = 0.04  # of the floor's diagonal
_LEEWAY_PIXELS = 5  # if that is more
_LEEWAY_PER_DEPTH = 5  # but no more than this many times the point's depth in the wall


@dataclass(frozen=True)
class Placement:
    """The rule by which a typed point lands on a map's bare floor."""

    path: Path  # of the map file, for errors
    level: Source
    mesh: NavMesh  # the bare floor
    snap: float  # how far a point may move to reach the floor, in the map's units
    agent_height: float | None  # of the shortest agent
    inset: float  # how far the bare floor keeps from the real walls
    last_resort: float = 0.0  # how far a point may move if there is no floor within `snap` or below

    def of_file(self, file: MapFile) -> tuple[Places, Places]:
        """Where the nodes are, and the two ends of each link. Raises MapError if any is lost."""
        typed = file.points
        places, problems = self._placed(list(typed.values()), list(typed))
        if problems:
            raise MapError(self.path, *problems)
        places = self._on_settled_floor(places)
        # A link's end has one side, or a ride there and back would lead through the wall.
        return places[: len(file.nodes)], places[len(file.nodes) :].nearest_sides

    def of_points(self, points: Sequence[Sequence[float]]) -> Places:
        """Where the points of a query are. Raises MapError if any is off the floor."""
        places, problems = self._placed(points, [()] * len(points))
        if problems:
            raise MapError(self.path, *problems[:10])
        return places

    def _placed(
        self, points: Sequence[Sequence[float]], keys: Sequence[KeyPath]
    ) -> tuple[Places, list[Problem]]:
        """Where some typed points land, and a problem for each that does not, under its key."""

        def problem(index: int, message: str) -> Problem:
            typed = coordinates(points[index])
            if keys[index]:
                return Problem(message, keys[index], typed)
            return Problem(f"the point {typed} {message}")

        size = self.level.dimensions
        if misfits := [
            problem(index, f"must be {size} finite numbers on this map")
            for index, point in enumerate(points)
            if len(point) != size or not all(map(math.isfinite, point))
        ]:
            raise MapError(self.path, *misfits)
        positions = self.level.to_positions(np.array(points, dtype=np.float64).reshape(-1, size))
        places = self._landed(as_points(positions), positions[:, 2].copy())
        lost = np.flatnonzero(~places.found)
        problems = [problem(at, self._why_lost(positions[at])) for at in lost[:_MOST_PROBLEMS]]
        if (more := len(lost) - _MOST_PROBLEMS) > 0:
            problems.append(Problem(f"{more} more points are off the floor; check [source]"))
        return self._with_sides(as_points(positions), places), problems

    @property
    def _height_tolerance(self) -> float:
        """The most by which a point and its floor differ in height."""
        return self.agent_height / 2 if self.agent_height else self.snap

    def _landed(self, points: Points, heights: Floats) -> Places:
        """The floor straight up or down if that is close, else the nearest, else the one below."""
        close = self._height_tolerance
        places = locate_vertically(self.mesh, points, heights, close, close)
        if len(lost := np.flatnonzero(~places.found)):
            nearest = locate(self.mesh, points[lost], heights[lost], self.snap)
            places = places.with_some(lost, nearest)
        if len(lost := np.flatnonzero(~places.found)):
            below = locate_vertically(self.mesh, points[lost], heights[lost], np.inf, 0)
            places = places.with_some(lost, below)
        if self.last_resort > self.snap and len(lost := np.flatnonzero(~places.found)):
            farther = replace(self, snap=self.last_resort)._landed(points[lost], heights[lost])
            places = places.with_some(lost, farther)
        return places

    def _why_lost(self, position: Floats) -> str:
        """Says what a position is in or on, and where the nearest floor is."""
        mesh = self.mesh
        reach = 2 * (abs(as_points(position) - mesh.centre) + abs(position[2]) + mesh.diagonal)
        nearest = locate(mesh, as_points(position[None]), position[2:], reach).positions
        away = float(np.linalg.norm(nearest - position))
        return (
            f"{self.level.describe_off_floor(position)}; the nearest floor "
            f"is at {coordinates(self.level.to_coordinates(nearest)[0])}, {number(away)} away "
            f"(snap is {number(self.snap)})"
        )

    def _with_sides(self, points: Points, nearest: Places) -> Places:
        """Gives each point that is inside a wall all the faces that are about as near."""
        # An outline may stand off the real wall, and a point in between is in no wall.
        depths = np.abs(nearest.points - points) - self.inset
        if self.level.is_baked:
            depths -= self.level.resolution / 2
        depths[depths < 1e-9 * self.mesh.diagonal] = 0
        most = max(_LEEWAY * self.mesh.diagonal, _LEEWAY_PIXELS * self.level.resolution)
        leeway = np.minimum(_LEEWAY_PER_DEPTH * depths, most)
        return sides_round(self.mesh, points, nearest, leeway, self._height_tolerance).gathered()

    def _on_settled_floor(self, places: Places) -> Places:
        """Drops the sides that face mere scenery, such as the outside of the outer wall.

        An island is settled if some point has all its sides there. A point keeps only its sides
        on settled islands, if it has any.
        """
        if (sides := places.sides) is None:
            return places
        islands = self.mesh.islands[sides.places.triangles]
        nearest = self.mesh.islands[places.triangles]
        is_on_one_island = np.bincount(sides.owners, islands != nearest[sides.owners]) == 0
        is_settled = np.isin(islands, islands[is_on_one_island[sides.owners]])
        has_none_settled = np.bincount(sides.owners, is_settled) == 0
        sides = sides.only(is_settled | has_none_settled[sides.owners])
        least = sides.least(np.zeros(len(sides.owners)))
        return sides._replace(penalties=sides.penalties - least[sides.owners]).gathered()
