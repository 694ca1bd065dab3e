"""Whether the map is the mirror image or rotation of itself that it is meant to be."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations
from typing import Any, Literal

import numpy as np
import shapely

from gamespace.arrays import Floats, as_points, as_rows
from gamespace.errors import coordinates, listed, number
from gamespace.mapfile.fields import NotNegative
from gamespace.model.node import Node
from gamespace.model.space import Space
from gamespace.navmesh.locate import locate, plumb
from gamespace.navmesh.mesh import Places
from gamespace.navmesh.symmetry import Outline, Symmetry, guesses
from gamespace.principles.layer import Layer, Line, Ring
from gamespace.principles.registry import Absolute, check
from gamespace.principles.result import Result
from gamespace.principles.terms import bases, spot

_TURNS = {2: "a half turn", 3: "a third of a turn", 4: "a quarter turn"}


class SymmetrySettings(Absolute):
    kind: Literal["mirror", "rotation"] | None = None
    slack: NotNegative | None = None


@dataclass(frozen=True)
class Stray:
    """A node whose counterpart is not where the symmetry puts it."""

    node: Node
    expected: Floats
    counterpart: Node | None
    miss: float


@check(SymmetrySettings, place=150, opt_in=True)
def symmetry(space: Space, settings: SymmetrySettings) -> Result:
    """Lists the floor, nodes and links that break the best mirror or rotation by over `slack`."""
    usual = space.grain / 2 if space.dimensions == 2 else space.grain
    slack = usual if settings.slack is None else settings.slack
    slack = slack * (1 + 1e-6) + 1e-7 * space.diagonal
    nodes = [n for n in space.nodes.values() if any(_kind(space, n, {}))]
    best = _best(space, nodes, settings.kind, slack)
    swap = _swap(space, best)
    strays = sorted(_strays(space, nodes, best, slack), key=lambda stray: -stray.miss)
    areas = list(_odd_floor(space, best, swap, slack))
    links = list(_odd_links(space, best, swap, slack))

    name = _name(space, best)
    # Either place may be the slip: floor that should not be there, or a wall across from it.
    images = [shapely.transform(a, lambda xy: as_rows(best.apply(as_points(xy)))) for _, a in areas]
    rows = [
        [what, f"{_where(space, area)}, but none at {_where(space, image)}"]
        for (what, area), image in zip(areas, images, strict=True)
    ]
    rows += [[stray.node.name, _why(space, stray)] for stray in strays]
    rows += [[f"links[{index}]", "has no counterpart"] for index in links]
    faults = [f"the {what} at {_where(space, area)}" for what, area in areas]
    faults += [stray.node.name for stray in strays] + [f"links[{index}]" for index in links]
    things = len(nodes) + len(space.file.links)
    floor_share = sum(area.area for _, area in areas) / space.ground.mesh.areas.sum()
    height = float(space.ground.mesh.heights.mean())
    outlines = [shapely.get_coordinates(a.exterior) for a in [*(a for _, a in areas), *images]]
    return Result(
        f"the map breaks {name} at {listed(faults, most=12 if len(faults) <= 12 else 3)}"
        if faults
        else f"the map keeps {name}",
        min(max((len(strays) + len(links)) / max(things, 1), float(floor_share)), 1.0),
        nodes=[stray.node.name for stray in strays],
        table=[["what", "where"], *rows] if rows else [],
        advice="Make each match its counterpart, or raise slack if the difference is meant.",
        details={
            "kind": "rotation" if best.axis is None else "mirror",
            "centre": _typed(space, best.centre),
            "floor": [
                {
                    "what": what,
                    "area": area.area,
                    "pixels": _pixels(space, area),
                    "at": _typed(space, complex(*area.centroid.coords[0])),
                }
                for what, area in areas
            ],
        },
        layer=Layer(
            [
                *_axis(space, best),
                *(Line(np.c_[ring, [height] * len(ring)], is_fault=True) for ring in outlines),
            ],
            [Ring(spot(space, stray.node), is_fault=True) for stray in strays],
        ),
    )


def _best(space: Space, nodes: list[Node], kind: str | None, slack: float) -> Symmetry:
    outline = Outline(space.ground.mesh)
    options = [
        option
        for guess in guesses(space.ground.mesh, list(_homes(space).values()))
        if kind in (None, "rotation" if guess.axis is None else "mirror")
        for option in (guess, outline.fitted(guess))
    ]

    def misfit(option: Symmetry) -> float:
        misses = np.array([stray.miss for stray in _strays(space, nodes, option, slack)])
        node_misfit = (0.2 + misses * 10 / space.diagonal).clip(max=1).sum() / len(nodes)
        # A symmetry that leaves every team where it is says nothing about fairness.
        is_idle = all(team == other for team, other in _swap(space, option).items())
        return round(outline.misfit(option, space.grain) + float(node_misfit) + 2 * is_idle, 7)

    return min(options, key=misfit)


def _homes(space: Space) -> dict[str, complex]:
    return {
        team: complex(as_points([spot(space, node) for node in bases(space, team)]).mean())
        for team in space.teams
    }


def _swap(space: Space, option: Symmetry) -> dict[str, str]:
    """The team whose place each team takes."""
    homes = np.array(list(_homes(space).values()))
    nearest = np.abs(option.apply(homes)[:, None] - homes).argmin(axis=1)
    return {team: space.teams[at] for team, at in zip(space.teams, nearest, strict=True)}


def _kind(space: Space, node: Node, swap: dict[str, str]) -> tuple[Any, ...]:
    """All that a node and its counterpart must share. The designer's own tags may differ."""
    team = swap.get(node.team, node.team) if node.team in space.teams else None
    roles = node.is_base, node.is_front, node.is_defense
    return (team, *roles, node.value, node.weight - 1, node.radius, node.respawn, node.claim_time)


def _image(option: Symmetry, rows: Floats) -> Floats:
    return np.column_stack([as_rows(option.apply(as_points(rows))), rows[:, 2]])


def _strays(space: Space, nodes: list[Node], option: Symmetry, slack: float) -> Iterator[Stray]:
    swap, rows = _swap(space, option), np.array([spot(space, node) for node in nodes])
    by_kind: dict[tuple[Any, ...], list[int]] = {}
    for at, node in enumerate(nodes):
        by_kind.setdefault(_kind(space, node, {}), []).append(at)
    for node, expected in zip(nodes, _image(option, rows), strict=True):
        alike = by_kind.get(_kind(space, node, swap), [])
        misses = np.linalg.norm(rows[alike] - expected, axis=1)
        if (miss := float(misses.min(initial=np.inf))) > slack:
            is_near = miss < 0.1 * space.diagonal
            yield Stray(node, expected, nodes[alike[misses.argmin()]] if is_near else None, miss)


def _odd_floor(
    space: Space, option: Symmetry, swap: dict[str, str], slack: float
) -> Iterator[tuple[str, Any]]:
    """The areas of floor, or of a special surface, that are thicker than `slack` and unanswered."""
    shapes = space.ground.level.shapes
    surfaces = {name: kind for name, kind in space.file.all_surfaces.items() if name in shapes}
    walkable = {name: kind for name, kind in surfaces.items() if kind.walkable}

    def nature(name: str, swap: dict[str, str]) -> tuple[Any, ...]:
        kind = walkable[name]
        teams = kind.teams and frozenset(swap.get(t, t) for t in kind.teams if t in space.teams)
        return kind.speed, bool(kind.blocks_sight), teams if kind.teams else None

    def turned(names: list[str]) -> Any:
        whole = shapely.union_all([shapes[name] for name in names])
        return shapely.transform(whole, lambda xy: as_rows(option.apply(as_points(xy))))

    floor_image = turned(list(walkable))
    odd = [("floor", shapely.union_all([shapes[name] for name in walkable]) - floor_image)]
    if space.dimensions == 3:
        odd = [("floor", _odd_storeys(space, option, slack))]
    for name in walkable:
        if nature(name, {}) != (1, False, None):
            alike = [other for other in walkable if nature(other, swap) == nature(name, {})]
            odd.append((name, (shapes[name] & floor_image) - turned(alike)))
    for what, areas in odd:
        cores = areas.buffer(-slack / 2, join_style="mitre")
        parts = shapely.get_parts(cores.buffer(slack / 2, join_style="mitre"))
        yield from (
            (what, part)
            for part in sorted(parts, key=lambda p: (-round(p.area, 6), p.bounds))
            if part.area
        )


def _odd_storeys(space: Space, option: Symmetry, slack: float) -> Any:
    """The floor in play whose image has none at its height. From above, storeys hide each other."""
    profile = space.profile()
    mesh, patches = profile.anybody.mesh, profile.patches()
    places = Places.join([patches.places, mesh.along(mesh.walls, 0.0)])
    places = places[profile.in_play[places.triangles]]
    images = option.apply(places.points)
    nearest = locate(mesh, images, places.heights, 2 * slack)
    # A bake keeps heights less exactly than outlines.
    is_odd = ~nearest.found | (np.abs(nearest.points - images) > slack)
    is_odd &= ~plumb(mesh, images, places.heights, 2 * slack, 2 * slack).found
    x, y = as_rows(places.points[is_odd]).T
    half = max(0.75 * patches.spacing, slack)
    return shapely.union_all(shapely.box(x - half, y - half, x + half, y + half))


def _odd_links(space: Space, option: Symmetry, swap: dict[str, str], slack: float) -> Iterator[int]:
    links, ends = space.file.links, space.ground.link_ends.rows
    images, ends = _image(option, ends).reshape(-1, 2, 3), ends.reshape(-1, 2, 3)
    for index, link in enumerate(links):
        teams = link.teams and {swap.get(team, team) for team in link.teams}
        ways = list(permutations(images[index]))[: 1 if link.one_way else 2]
        misses = np.min([np.linalg.norm(ends - way, axis=2).max(axis=1) for way in ways], axis=0)
        if not any(
            (other.one_way, other.length, other.movement, other.teams and set(other.teams))
            == (link.one_way, link.length, link.movement, teams)
            for other in (links[at] for at in np.flatnonzero(misses <= slack))
        ):
            yield index


def _typed(space: Space, point: complex) -> tuple[float, ...]:
    height = space.ground.mesh.heights.mean()
    return space.ground.typed(np.array([[point.real, point.imag, height]]).round(9))[0]


def _name(space: Space, option: Symmetry) -> str:
    if option.axis is None:
        turn = _TURNS.get(option.order, f"1/{option.order} of a turn")
        return f"its symmetry under {turn} about {coordinates(_typed(space, option.centre))}"
    here, ahead = (np.array(_typed(space, option.centre + step)) for step in (0, 1j * option.axis))
    across = np.flatnonzero(np.abs(ahead - here) > 1e-6 * abs(option.axis))
    if len(across) == 1:
        return f"its mirror symmetry about {'xyz'[across[0]]} = {number(here[across[0]])}"
    angle = np.degrees(np.angle(option.axis)) % 180
    return f"its mirror symmetry about the line at {angle:.0f} degrees through {coordinates(here)}"


def _pixels(space: Space, area: Any) -> list[tuple[int, int]]:
    return space.ground.level.pixels_in(area) if area.length <= 400 * space.grain else []


def _where(space: Space, area: Any) -> str:
    if 0 < len(pixels := _pixels(space, area)) <= 4:
        return f"pixel{'s' * (len(pixels) > 1)} " + " ".join(f"({x}, {y})" for x, y in pixels)
    corners = (_typed(space, complex(*area.bounds[at : at + 2])) for at in (0, 2))
    return " to ".join(coordinates(np.round(corner, 4)) for corner in corners)


def _why(space: Space, stray: Stray) -> str:
    expected = coordinates(space.ground.typed(stray.expected[None])[0])
    if stray.counterpart is None:
        return f"has nothing like it at {expected}"
    return f"{stray.counterpart.name} is {number(stray.miss)} off {expected}"


def _axis(space: Space, option: Symmetry) -> list[Line]:
    if option.axis is None:
        return []
    ends = option.centre + np.array([-1, 1]) * option.axis / abs(option.axis) * space.diagonal
    return [Line(np.c_[as_rows(ends), [space.ground.mesh.heights.mean()] * 2])]
