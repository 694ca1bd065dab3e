"""Turns a movement profile's `drop` and `jump` into the links that an agent can take."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gamespace.arrays import Ints
from gamespace.cache import Cache
from gamespace.errors import MapError, Problem
from gamespace.jumps import MOST_STATIONS, NO_LEAPS, Body, Leaps, TooManyStations, apex, find_leaps
from gamespace.mapfile.read import Document
from gamespace.mapfile.schema import Movement
from gamespace.navmesh import Lattice, NavMesh, Places, locate_vertically
from gamespace.sources.source import Floor, Source

# In heights of the agent and seconds: Earth's gravity, and a run of 5 m/s, for one 1.8 m tall.
_GRAVITY, _RUN = 9.81 / 1.8, 5 / 1.8


@dataclass(frozen=True)
class LeapFinder:
    """Finds the drops and jumps of a map's profiles, and keeps them in its cache."""

    document: Document
    level: Source
    cache: Cache
    bare: NavMesh
    marked: Places  # the nodes that mean something to a check, on the bare floor

    @cached_property
    def _lattice(self) -> Lattice:
        """The lattice of the islands with marked nodes, so that scenery has no bearing on it."""
        islands, triangles = self.bare.islands, self.bare.triangles
        if self.document.file.teams:
            triangles = triangles[np.isin(islands, islands[self.marked.triangles])]
        points = self.bare.points[np.unique(triangles)]
        return Lattice.of(points, wants_triangular_lattice(self.document.file.teams))

    def leaps(self, profile: str, shut: tuple[str, ...], movement: Movement) -> Leaps:
        """One profile's drops and jumps, with some gates shut. Raises MapError past the limit."""
        if not movement.leaves_the_ground:
            return NO_LEAPS
        level = self.level
        floor = self.cache.call(type(level).floor, level, level.floor_settings(movement))
        body = body_of(movement, level.resolution)
        try:
            return self.cache.call(_find, level, floor, shut, self._lattice, body)
        except TooManyStations:
            message = (
                f"has more than {MOST_STATIONS:,} places to drop or jump from, which is the "
                "limit; leave scenery out with source.ignore"
            )
            raise MapError(self.document.path, Problem(message, ("movement", profile))) from None

    def between_islands(self) -> Ints:
        """The bare floor's islands that some profile's drops and jumps join, as rows (from, to)."""
        pairs, close = [np.empty((0, 2), np.int64)], self.level.height_tolerance
        for name, movement in self.document.file.profiles.items():
            leaps = self.leaps(name, (), movement)
            links = leaps.links.only(leaps.main).usable()
            ends = locate_vertically(self.bare, links.ends.points, links.ends.heights, close, close)
            links = replace(links, ends=ends).usable()
            pairs.append(self.bare.islands[links.ends.triangles[np.c_[links.tails, links.heads]]])
        return np.unique(np.concatenate(pairs), axis=0)


def wants_triangular_lattice(teams: list[str]) -> bool:
    """Whether a map for these teams may have threefold symmetry, which a square lattice lacks."""
    return len(teams) in (3, 6, 9, 12)


def require_solids(document: Document, level: Source) -> None:
    """Raises MapError if a profile drops or jumps on a level that has no solid geometry."""
    message = (
        "needs the level's solid geometry, which a mesh has and this source has not; "
        "use a mesh, or type the ways as [[links]] with one_way = true"
    )
    problems = [
        Problem(message, ("movement", name, "jump" if movement.jump else "drop"))
        for name, movement in document.file.profiles.items()
        if movement.leaves_the_ground and level.solids is None
    ]
    if problems:
        raise MapError(document.path, *problems)


def body_of(movement: Movement, resolution: float) -> Body:
    """The body of a profile. Even that of a point is as wide as the level's `resolution` needs."""
    height, jump = float(movement.height or 0), movement.jump
    if jump:
        lift, curvature = 4 * jump.height / jump.distance, 4 * jump.height / jump.distance**2
    else:
        lift, curvature = 0.0, _GRAVITY * height / (2 * (movement.speed or _RUN * height) ** 2)
    drop = movement.drop
    if drop is None:
        drop = jump.height if jump else 0
    return Body(
        radius=float(max(movement.radius, resolution)),
        height=height,
        climb=float(movement.step),
        steepest=math.tan(math.radians(movement.slope + 0.01)),
        drop=float(max(drop, movement.step)),
        lift=lift,
        curvature=curvature,
    )


def _find(
    level: Source, floor: Floor, shut: tuple[str, ...], lattice: Lattice, body: Body
) -> Leaps:
    mesh, solids = floor.without(shut), level.solids
    if solids is None or not mesh.walkable.any():
        return NO_LEAPS
    barriers = level.barriers(shut, body.height + apex(body))
    return find_leaps(mesh, floor.inset, lattice, solids, barriers, body)
