"""The walls that have floor for a counterpart, and the changes that make two sides alike."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
from shapely import minimum_bounding_radius
from shapely.affinity import translate

from gamespace.arrays import as_xy
from gamespace.checks.base_exits import OnlyOneWalled
from gamespace.checks.measures.terms import spot
from gamespace.model.case import Case
from gamespace.repair import nodes, survey, walls, ways
from gamespace.repair.step import Proposal, between_sides, explained
from gamespace.repair.symmetry.fit import NearSymmetry
from gamespace.repair.task import Task

_FEW_PIECES = 6  # with more pieces of odd floor, only those near the cause are mended
_MOST_REOPENED = 2
_SPECK = 2.5  # pixels, or cells of a bake
_PURPOSE = "to match the other side"
_DOUBT = (
    "Nothing shows which side's walls are as they were meant, so it is as good to change either."
)


@dataclass(frozen=True)
class _Piece:
    """Floor, and the wall whose image it is. Both are shapely areas, seen from above."""

    floor: Any
    wall: Any
    height: float


Choice = list[tuple[_Piece, bool]]
"""For each piece, whether to build on its floor. If not, its wall is taken out."""


def odd_walls(task: Task, symmetry: NearSymmetry) -> Iterator[Proposal]:
    """Makes one side like the other, and then the reverse. The likelier is first."""
    case = task.case
    if not (pieces := _bearing_on(task, [*_pieces(symmetry)])):
        return
    if centring := _centring_divider(symmetry, pieces):
        yield centring
        if any(step.node for step in centring):
            return  # its passage is a landmark, so it is to be neither doubled nor removed
    home = min(survey.homes(case).values(), key=pieces[0].floor.distance)
    # One choice changes only the side of the map that is nearer to this base, and one the other.
    near = [(one, one.floor.distance(home) <= one.wall.distance(home)) for one in pieces]
    sides = [near, [(one, not builds) for one, builds in near]]
    votes = [_votes(symmetry, side) for side in sides]
    if votes[0] != votes[1]:
        why = "the map's other corners are like that"
        yield explained(_steps(case, sides[int(np.argmax(votes))]), why)
        yield _steps(case, sides[int(np.argmin(votes))])
        return
    sides.sort(key=lambda side: _unlikeliness(task, side))
    yield from (explained(_steps(case, side), doubt=_DOUBT) for side in sides)


def reopening(symmetry: NearSymmetry) -> Iterator[Proposal]:
    """Takes out, one at a time, each odd wall of a door's size that cuts some nodes off."""
    case = symmetry.case
    widest = ways.WIDEST_DOOR * case.map.diagonal
    doors = (one for one in _pieces(symmetry) if 2 * minimum_bounding_radius(one.wall) <= widest)
    choices = [[(one, False)] for one in doors if _parts_nodes(case, one)]
    for choice in sorted(choices, key=lambda choice: -_votes(symmetry, choice))[:_MOST_REOPENED]:
        yield explained(_steps(case, choice), "the other side has a way through there")


def _pieces(symmetry: NearSymmetry) -> Iterator[_Piece]:
    """The odd floor of each storey, in groups of parts that lie close together."""
    case = symmetry.case
    for height in dict.fromkeys(odd.height for odd in symmetry.odd_floor):
        floor = shapely.union_all([odd.area for odd in symmetry.odd_floor if odd.height == height])
        if case.map.level.has_storeys:  # it was found only roughly, by samples
            plan, noise = survey.floor_plan(case, height), case.map.resolution
            floor = floor.buffer(2 * case.profile.inset + noise) & plan
            floor = (floor - symmetry.image_of(plan)).buffer(-noise / 2, join_style="mitre")
            floor = floor.buffer(noise / 2, join_style="mitre")
        for some in survey.clusters(case, floor):
            yield _Piece(some, symmetry.image_of(some, turns=-1), height)


def _bearing_on(task: Task, pieces: list[_Piece]) -> list[_Piece]:
    """The pieces that may be behind a cause.

    Of a few, that is all but the specks that are off the cause's drawing. Of many, it is those on
    the drawing whose wall is on the harmed team's side.
    """
    case, cause = task.case, task.cause
    if "symmetry" in cause.checks:
        return pieces
    drawing = cause.result.drawing
    marks = [shapely.MultiPoint(line.positions[:, :2]).convex_hull for line in drawing.lines]
    marks += [shapely.Point(ring.centre[:2]) for ring in drawing.rings]
    drawn = shapely.union_all(shapely.buffer(marks, _reach(case)))
    near = [one for one in pieces if drawn.intersects(one.floor) or drawn.intersects(one.wall)]
    if len(pieces) <= _FEW_PIECES:
        speck = _SPECK * case.map.resolution**2
        return [one for one in pieces if one in near or one.floor.area > speck]
    if (home := survey.homes(case).get(cause.finding.against or "")) is None:
        return near
    return [one for one in near if one.wall.distance(home) <= one.floor.distance(home)]


def _parts_nodes(case: Case, piece: _Piece) -> bool:
    """Whether odd wall has two islands of the navmesh beside it, each with a node on it."""
    agent = case.profile.anybody
    mesh, stood_on = agent.mesh, agent.nodes.triangles[agent.nodes.found]
    triangles = np.flatnonzero(mesh.walkable & np.isin(mesh.islands, mesh.islands[stood_on]))
    faces = shapely.polygons(as_xy(mesh.points[mesh.triangles[triangles]]))
    beside = triangles[shapely.dwithin(faces, piece.wall, _reach(case))]
    return len(np.unique(mesh.islands[beside])) > 1


def _reach(case: Case) -> float:
    """How far from a wall a walk along it may be, in map units."""
    return case.map.resolution + case.profile.inset


def _centring_divider(symmetry: NearSymmetry, pieces: list[_Piece]) -> Proposal:
    """Moves a wall that parts the teams to the middle, with the nodes in its passages.

    Empty unless the odd wall parts them both here and there, and would be its own counterpart.
    """
    case, height = symmetry.case, pieces[0].height
    wall = shapely.union_all([one.wall for one in pieces])
    shift = np.subtract(symmetry.image_of(wall).centroid.coords[0], wall.centroid.coords[0]) / 2
    moved = translate(wall, *shift)
    if (moved - symmetry.image_of(moved)).area > 0.05 * wall.area:
        return []
    plan, homes = survey.floor_plan(case, height), [*survey.homes(case).values()]
    for one in (wall, moved):
        halves = shapely.get_parts(plan - one.convex_hull.buffer(case.map.resolution))
        if any(shapely.intersects(half, homes).all() for half in halves):
            return []
    purpose = between_sides(case)
    steps = walls.move(case, wall, shift, height, purpose)
    for node in case.nodes.values():
        if not node.is_base and wall.convex_hull.covers(shapely.Point(spot(case, node)[:2])):
            place = spot(case, node) + np.append(shift, 0)
            steps += nodes.move(case, node, place, "with its passage")
    return steps


def _votes(symmetry: NearSymmetry, choice: Choice) -> int:
    """How many further counterparts of the pieces, if the map has any, are as a choice would be."""
    votes = 0
    for piece, builds in choice:
        plan, seen = survey.floor_plan(symmetry.case, piece.height), piece.floor | piece.wall
        for other, turns in symmetry.all_turns:
            image = other.image_of(piece.floor, turns)
            if (image & seen).area < image.area / 2:
                seen |= image
                is_wall = (image & plan).area < image.area / 2
                if is_wall == builds:
                    votes += 1
    return votes


def _unlikeliness(task: Task, choice: Choice) -> tuple[bool, int, float]:
    """Ranks a choice against its reverse, where nothing shows which side is right.

    A base is seldom meant to be open. Otherwise these are defaults, and no evidence. A way is
    opened sooner than shut. Odd wall that stands free or juts out is taken for clutter, and is
    removed. Wall that only continues the wall behind it is copied, which keeps the tighter of two
    doors and needs no cut in a 3D level.
    """
    built = [piece for piece, builds in choice if builds]
    area = sum(piece.floor.area for piece in built)
    if isinstance(task.cause.finding, OnlyOneWalled):
        return False, 0, -area
    clutter = sum(1 if _juts_out(task.case, piece) else -1 for piece in built)
    return _shuts_a_way(task.case, built), clutter, area


def _shuts_a_way(case: Case, built: list[_Piece]) -> bool:
    """Whether wall on some pieces' floor would part the floor round it, for a player's width."""
    radius, pixel = case.profile.movement.radius, case.map.resolution
    for height in {piece.height for piece in built}:
        wall = shapely.union_all([piece.floor for piece in built if piece.height == height])
        barred = wall.buffer(radius + pixel / 100)  # a little more, so as to leave no crack
        free = survey.floor_plan(case, height).buffer(-radius)
        for around in shapely.get_parts(free & barred.buffer(radius + 2 * pixel)):
            sides = shapely.area(shapely.get_parts(around - barred)) > pixel**2
            if sides.sum() > 1:
                return True
    return False


def _juts_out(case: Case, piece: _Piece) -> bool:
    """Whether odd wall stands free, or reaches as far from the wall behind it as it is wide."""
    seam = case.map.resolution / 4  # a bake knows a wall's faces no better
    grown = piece.wall.buffer(seam, join_style="mitre")
    behind = grown - survey.floor_plan(case, piece.height) - piece.wall.buffer(seam / 2)
    if behind.is_empty:
        return True
    reach = shapely.distance(shapely.points(shapely.get_coordinates(piece.wall)), behind).max()
    return bool(reach**2 >= piece.wall.area)


def _steps(case: Case, choice: Choice) -> Proposal:
    """The steps of a choice. A typed area that makes the odd shape is deleted, not painted over."""
    floor = shapely.union_all([one.floor for one, builds in choice if builds])
    wall = shapely.union_all([one.wall for one, builds in choice if not builds])
    typed_floor = survey.areas_making(case, floor, walkable=True)
    typed_walls = survey.areas_making(case, wall, walkable=False)
    last_first = sorted(typed_floor + typed_walls, reverse=True)  # so that no index shifts
    steps = [walls.rewrite_area(case, at, None, _PURPOSE) for at in last_first]
    for piece, builds in choice:
        if builds and not typed_floor:
            surface = survey.obstacle_at(case, piece.wall)
            steps += walls.build(case, piece.floor, piece.height, _PURPOSE, surface)
        elif not builds and not typed_walls:
            steps += walls.clear(case, piece.wall, piece.height, _PURPOSE)
    return steps
