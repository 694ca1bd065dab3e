"""Changes to walls that make a walk shorter or longer."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import shapely

from gamespace.arrays import Ints, Points, as_xy
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.navmesh import DistanceField, locate
from gamespace.repair import survey, walls
from gamespace.repair.step import Proposal

# As shares of the floor's diagonal:
_THICKEST = 0.12  # the thickest wall that is broken through, or lengthened
WIDEST_DOOR = 0.15  # that is walled up, or opened again
_LONGEST = 0.4  # the most that a wall is lengthened
_NEW_DOOR = 0.04  # the width of a way that is opened

_MOST_PLACES = 2500  # between which a way through is sought


@dataclass(frozen=True)
class Way:
    """A team's shortest walk between two nodes."""

    case: Case
    team: str | None
    start: Node
    end: Node

    @property
    def length(self) -> float:
        """In the map's units, or inf if there is no way."""
        walks = self.case.agent(self.team).distances_from([self.start.index])
        return float(walks[0, self.end.index])

    @property
    def line(self) -> shapely.LineString | None:
        """The walk seen from above, or None if there is no way or both nodes are on one spot."""
        walk = self.case.agent(self.team).walk(self.start.index, self.end.index)
        if walk is None or len(walk.places) < 2:
            return None
        return shapely.LineString(walk.places.positions[:, :2])

    @property
    def fields(self) -> tuple[DistanceField, DistanceField]:
        """The walks from its start, and from its end."""
        agent = self.case.agent(self.team)
        return agent.field([self.start.index]), agent.field([self.end.index])

    def __str__(self) -> str:
        return f"the way from {self.start.name} to {self.end.name}"


def changed_by(*changes: tuple[Way, float]) -> Iterator[Proposal]:
    """Changes to walls that each make one walk longer by a length, or shorter if that is negative.

    Those that shut a way come last.
    """
    for way, change in changes:
        if change < 0:
            yield break_through(way, way.length + change)
        elif way.length < np.inf:
            yield from extend_walls(way, way.length + change)
    yield from (close_door(way) for way, change in changes if change >= 0)


def break_through(way: Way, wanted: float | None = None) -> Proposal:
    """Opens a door where a wall is thin, and the walk through it is nearest a `wanted` length."""
    from scipy.spatial import KDTree  # slow to import

    case, patches = way.case, way.case.profile.patches()
    some = slice(None, None, 1 + len(patches) // _MOST_PLACES)
    positions = patches.places.positions[some]
    out, back = (field.over(patches)[some] for field in way.fields)
    pairs = KDTree(positions).query_pairs(_THICKEST * case.map.diagonal, output_type="ndarray")
    near, far = np.r_[pairs, pairs[:, ::-1]].T
    across = np.linalg.norm(positions[near] - positions[far], axis=1)
    through = out[near] + across + back[far]
    # A wall lies between two places if the walk to the far one is much more than the line across.
    is_cut = (through < np.inf) & (out[far] > out[near] + 2 * across)
    is_cut &= np.abs(positions[near, 2] - positions[far, 2]) < case.profile.storey_height / 2
    if not is_cut.any():
        return []
    # With no length to aim for, the shortest walk only decides between equally thin walls.
    costs = across + (0.05 * through if wanted is None else np.abs(through - wanted))
    best = np.flatnonzero(is_cut)[costs[is_cut].argmin()]
    ends = positions[[near[best], far[best]]]
    width = max(_NEW_DOOR * case.map.diagonal, 4 * case.profile.movement.radius)
    door = shapely.LineString(ends[:, :2]).buffer(width / 2, cap_style="square")
    return walls.clear(case, door, ends[:, 2].mean(), f"to open {way}")


def extend_walls(way: Way, wanted: float) -> Iterator[Proposal]:
    """Lengthens a wall whose end points at a walk, until the walk has the `wanted` length."""
    case, mesh = way.case, way.case.agent(way.team).bare
    tails, vectors = mesh.points[mesh.tails[mesh.walls]], mesh.vectors[mesh.walls]
    lengths = np.arange(1, 201) / 200 * _LONGEST * case.map.diagonal
    for tip in _ends_of_walls(way, tails, vectors)[:2]:
        height = mesh.heights[mesh.tails[mesh.walls[tip]]]
        face = tails[tip] + np.array([0, vectors[tip]])
        shifts = lengths * 1j * vectors[tip] / abs(vectors[tip])
        corners = [
            locate(case.agent(way.team).mesh, end + shifts, np.full(len(shifts), height))
            for end in face
        ]
        # The wall may grow until it meets another. Right by its end, the agent has no floor.
        is_floor = corners[0].found & corners[1].found
        is_by_the_end = lengths <= 2 * case.profile.inset
        is_open = is_floor & np.logical_and.accumulate(is_floor | is_by_the_end)
        out, back = ([field.lengths(one[is_open]) for one in corners] for field in way.fields)
        around = np.minimum(out[0] + back[1], out[1] + back[0]) + abs(vectors[tip])
        misses = np.abs(around - wanted)
        if misses.min(initial=np.inf) < (wanted - way.length) / 2:
            shift = shifts[is_open][misses.argmin()]
            shape = shapely.Polygon(as_xy(np.r_[face, face[::-1] + shift]))
            yield walls.build(case, shape, height, f"to lengthen {way}")


def _ends_of_walls(way: Way, tails: Points, vectors: Points) -> Ints:
    """Which faces of walls are short and face a walk. The shortest and nearest come first."""
    if (path := way.line) is None:
        return np.empty(0, np.int64)
    diagonal, middles = way.case.map.diagonal, tails + vectors / 2
    ahead = middles + 1j * vectors / np.abs(vectors) * _LONGEST * diagonal
    rays = shapely.linestrings(np.stack([as_xy(middles), as_xy(ahead)], axis=1))
    ends = np.flatnonzero(shapely.intersects(rays, path) & (np.abs(vectors) < _THICKEST * diagonal))
    away = shapely.distance(shapely.points(as_xy(middles[ends])), path)
    return ends[np.argsort(away + np.abs(vectors[ends]), kind="stable")]


def close_door(way: Way) -> Proposal:
    """Walls up the narrowest passage that a walk goes through."""
    case = way.case
    if (path := way.line) is None:
        return []
    spans = survey.doors(case, WIDEST_DOOR * case.map.diagonal)
    lines = np.asarray(shapely.linestrings(spans[..., :2]))
    is_crossed = shapely.intersects(lines, path)
    if not is_crossed.any():
        return []
    spans, lines = spans[is_crossed], lines[is_crossed]
    widths = shapely.length(lines)
    door = widths.argmin()
    # A door in a thick wall has a passage at each face.
    faces = (widths < 1.01 * widths[door]) & shapely.dwithin(lines, lines[door], widths[door])
    shape = shapely.union_all(lines[faces]).convex_hull
    if shape.area < widths[door] * case.map.resolution:
        shape = walls.strip(spans[door], walls.thickness(case))
    return walls.build(case, shape, spans[door, :, 2].mean(), f"to close {way}")
