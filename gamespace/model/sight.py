"""What players see: each other, the floor round them, and along the map's longest lines."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from gamespace.arrays import Bools, Floats, as_xy, smallest_of_each
from gamespace.errors import MapError, Problem
from gamespace.model.profile import Profile
from gamespace.navmesh import Places, project
from gamespace.navmesh.mesh import triangles_near, wall_length, wall_points
from gamespace.progress import announce

NEEDS_LEVEL = "sight needs the level's walls, and a navmesh has none; give the level as source.mesh"

FINE = 1 / 400  # of the floor's diagonal: the patches on which sight is tested in a level
_LINE_ENDS = 1000  # points along the walls, between which the longest lines are sought
_BATCH = 50_000  # lines that are tested at once
_ALIKE = 0.12  # of the floor's diagonal: lines whose ends are closer than this are one line


@dataclass(frozen=True)
class View:
    """The floor that is seen from a place."""

    area: float  # in the map's units squared
    shape: Any  # seen from above, as a shapely area


@dataclass(frozen=True)
class SightLine:
    """A clear line between two points in the designer's coordinates. Its length is in map units."""

    start: tuple[float, ...]
    end: tuple[float, ...]
    length: float


class AgentSight:
    """Sight from the eyes of one profile's agent. Raises MapError if the source has no walls."""

    def __init__(self, profile: Profile) -> None:
        self._profile, self._map = profile, profile.map
        if (sight := profile.map.sight) is None:
            raise MapError(
                profile.map.document.path, Problem(NEEDS_LEVEL, ("source",), is_sentence=True)
            )
        self._sight = sight

    def sees(self, spot: Places, others: Places) -> Bools:
        """Which of the others are seen from one place."""
        eyes, numbers = self._eyes(Places.join([spot, others])), np.arange(len(others))
        return self._sight.clear(eyes, np.zeros_like(numbers), numbers + 1)

    def seen(self, spot: Places, reach: float) -> Places:
        """Places where the agent can stand and is seen from `spot`, all over the floor in reach."""
        mesh, spacing = self._profile.anybody.mesh, FINE * self._map.diagonal
        places = self._profile.patches(spacing).places
        # A ray through a slit may be thinner than a patch, so follow each one, on every floor.
        farthest = min(reach, mesh.diagonal)
        rays = self._sight.slits(self._eyes(spot)[0], farthest, 3 * spacing)
        rays, steps = rays[np.abs(rays) > spacing], spacing * np.arange(1, farthest / spacing)
        offsets = np.outer(rays / np.abs(rays), steps)[np.abs(rays)[:, None] > steps]
        points = spot.points[0] + offsets
        which, triangles = triangles_near(mesh, points, 0.0)
        more = project(mesh, points[which], triangles)
        places = Places.join([places, more[more.points == points[which]]])
        places = places[np.linalg.norm(places.positions - spot.positions, axis=1) <= reach]
        return places[self.sees(spot, places)]

    def view(self, spot: Places) -> View:
        """The floor that is seen from a place: exactly on a flat map, and else patch by patch."""
        if (outline := self._sight.outline(spot.positions[0])) is not None:
            surfaces, shapes = self._map.file.all_surfaces, self._map.level.shapes
            floor = shapely.union_all([shapes[name] for name in shapes if surfaces[name].walkable])
            return View((shape := outline & floor).area, shape)
        patches = self._profile.patches(FINE * self._map.diagonal)
        seen = self._profile.in_play[patches.places.triangles] & self.sees(spot, patches.places)
        x, y = as_xy(patches.places.points[seen]).T
        half = 0.75 * patches.spacing
        squares = shapely.union_all(shapely.box(x - half, y - half, x + half, y + half))
        return View(float(patches.areas[seen].sum()), squares.buffer(patches.spacing / 2 - half))

    def longest(self, count: int) -> list[SightLine]:
        """The `count` longest sight lines, of which none runs beside a longer one.

        A long line ends at a wall or ledge, so points spread along those are tried in pairs.
        """
        announce("Looking for long sight lines")
        mesh = self._profile.anybody.mesh.only(self._profile.in_play)
        if not len(mesh.walls):
            return []
        spacing = wall_length(mesh) / _LINE_ENDS
        places = mesh.along(*wall_points(mesh, self._map.lattice, spacing))
        # The tips of the floor are the ends of the very longest lines.
        tips = mesh.along(mesh.walls, 0.0)
        _, cubes = np.unique(np.floor(tips.positions / (3 * spacing)), axis=0, return_inverse=True)
        tips = tips[smallest_of_each(cubes.ravel(), -np.abs(tips.points - mesh.centre))]
        places = Places.join([places, tips])
        positions = places.positions
        # Off the wall by a hair, or the wall itself would be in the way.
        corners = np.c_[as_xy(mesh.points), mesh.heights][mesh.triangles[places.triangles]]
        positions += 1e-6 * (corners.mean(axis=1) - positions)
        eyes = positions + np.array([0, 0, self._eye_height])
        one, other = np.triu_indices(len(positions), 1)
        lengths = np.linalg.norm(positions[one] - positions[other], axis=1)
        waiting = np.argsort(-lengths, kind="stable")
        found: list[SightLine] = []
        while len(waiting) and len(found) < count:
            batch = waiting[:_BATCH]
            clear = batch[self._sight.clear(eyes, one[batch], other[batch])]
            waiting = np.append(clear, waiting[len(batch) :])
            if len(clear):
                ends = positions[[one[clear[0]], other[clear[0]]]]
                start, end = self._map.to_coordinates(ends)
                found.append(SightLine(start, end, float(lengths[clear[0]])))
                beside = self._beside(positions, ends)
                waiting = waiting[~(beside[one[waiting]] & beside[other[waiting]])]
        return found

    def _beside(self, positions: Floats, ends: Floats) -> Bools:
        """Which positions are so near the line between two `ends` that they count as on it."""
        along = ends[1] - ends[0]
        share = ((positions - ends[0]) @ along / max(along @ along, 1e-300)).clip(0, 1)
        away = np.linalg.norm(positions - ends[0] - share[:, None] * along, axis=1)
        return np.asarray(away <= _ALIKE * self._map.diagonal)

    @property
    def _eye_height(self) -> float:
        return self._profile.movement.eye_height if self._map.level.dimensions == 3 else 0.0

    def _eyes(self, places: Places) -> Floats:
        return np.asarray(places.positions + np.array([0, 0, self._eye_height]))
