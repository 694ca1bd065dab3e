"""The floor and surfaces that have no counterpart under a symmetry."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from gamespace.arrays import Floats, as_points, as_xy, components
from gamespace.model.case import Case
from gamespace.navmesh import Places, locate, locate_vertically
from gamespace.navmesh.mesh import Symmetry
from gamespace.sources.source import Source


@dataclass(frozen=True)
class OddFloor:
    """A stretch of floor, or of a surface, whose image has none."""

    what: str  # "floor", or a surface's name
    area: Any  # seen from above, as a shapely area
    height: float


def odd_floor(case: Case, option: Symmetry, swap: dict[str, str], slack: float) -> list[OddFloor]:
    """The odd parts that are thicker than `slack`: floor, then each surface, the largest first.

    `swap` gives the team whose place each team takes.
    """
    level = case.map.level
    walkable = {name: kind for name, kind in case.map.file.all_surfaces.items() if kind.walkable}

    def nature(name: str, swap: dict[str, str]) -> tuple[Any, ...]:
        kind = walkable[name]
        teams = None
        if kind.teams:
            teams = frozenset(swap.get(team, team) for team in kind.teams if team in case.teams)
        return kind.speed, bool(kind.blocks_sight), teams

    plain_floor = 1, False, None
    alike = {  # for each special surface, those that may be its counterpart
        name: [other for other in walkable if nature(other, swap) == nature(name, {})]
        for name in walkable
        if nature(name, {}) != plain_floor
    }
    if level.has_storeys:
        found = list(_on_storeys(case, level, option, alike, slack))
    else:
        shapes = {name: shape - case.map.scenery for name, shape in level.shapes.items()}
        found = list(_in_plan(shapes, list(walkable), option, alike, slack))
    order = ["floor", *alike]
    return sorted(
        found, key=lambda odd: (order.index(odd.what), -round(odd.area.area, 6), odd.area.bounds)
    )


def image_of(option: Symmetry, area: Any) -> Any:
    """A shapely area, mirrored or turned."""
    return shapely.transform(area, lambda xy: as_xy(option.apply(as_points(xy))))


def _in_plan(
    shapes: dict[str, Any],
    walkable: list[str],
    option: Symmetry,
    alike: dict[str, list[str]],
    slack: float,
) -> Iterator[OddFloor]:
    def whole(names: list[str]) -> Any:
        return shapely.union_all([shapes[name] for name in names if name in shapes])

    floor_image = image_of(option, whole(walkable))
    odd = [("floor", whole(walkable) - floor_image)]
    odd += [
        (name, (shapes[name] & floor_image) - image_of(option, whole(others)))
        for name, others in alike.items()
        if name in shapes
    ]
    for what, areas in odd:
        cores = areas.buffer(-slack / 2, join_style="mitre")
        parts = shapely.get_parts(cores.buffer(slack / 2, join_style="mitre"))
        yield from (OddFloor(what, part, 0.0) for part in parts if part.area)


def _on_storeys(
    case: Case, level: Source, option: Symmetry, alike: dict[str, list[str]], slack: float
) -> Iterator[OddFloor]:
    """Tries points all over the floor in play, since from above storeys hide each other."""
    profile = case.profile
    mesh, patches = profile.anybody.mesh, profile.patches()
    places = Places.join([patches.places, mesh.along(mesh.walls, 0.0)])
    in_play = profile.in_play & mesh.in_play  # a plain node brings no floor into play
    places = places[in_play[places.triangles]]
    images = option.apply(places.points)
    nearest = locate(mesh, images, places.heights, 2 * slack)
    # A bake keeps heights less exactly than outlines.
    is_odd = ~nearest.found | (np.abs(nearest.points - images) > slack)
    is_odd &= ~locate_vertically(mesh, images, places.heights, 2 * slack, 2 * slack).found
    half = max(0.75 * patches.spacing, slack)
    yield from _gathered("floor", places.positions[is_odd], half)

    # A gate may be thinner than a patch, but it has triangles of its own.
    middles = np.c_[as_xy(mesh.points), mesh.heights][mesh.triangles[in_play]].mean(axis=1)
    positions = np.r_[places.positions[~is_odd], middles]
    for name, others in alike.items():
        own = positions[level.is_on([name], positions, slack / 4)]
        # The way there is the way back only for a mirror or a half turn.
        sources = as_points(own)
        for _ in range(option.order - 1):
            sources = option.apply(sources)
        is_answered = level.is_on(others, np.c_[as_xy(sources), own[:, 2]], 1.25 * slack)
        is_floor = locate_vertically(mesh, sources, own[:, 2].copy(), 2 * slack, 2 * slack).found
        yield from _gathered(name, own[is_floor & ~is_answered], half)


def _gathered(what: str, positions: Floats, half: float) -> Iterator[OddFloor]:
    """Joins positions that lie together into areas. Each is a square of side twice `half`."""
    from scipy.spatial import KDTree  # slow to import

    if not len(positions):
        return
    one, other = KDTree(positions).query_pairs(1.99 * half, np.inf, output_type="ndarray").T
    groups = components(len(positions), one, other)
    for group in np.unique(groups):
        x, y, heights = positions[groups == group].T
        area = shapely.union_all(shapely.box(x - half, y - half, x + half, y + half))
        yield OddFloor(what, area, float(np.median(heights)))
