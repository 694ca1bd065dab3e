"""Whether the map is the mirror image or rotation of itself that it is meant to be."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Any, Literal

import numpy as np
import shapely

from gamespace.arrays import Floats, as_points, as_rows
from gamespace.errors import coordinates, listed, number
from gamespace.mapfile.fields import NotNegative
from gamespace.model.node import Node
from gamespace.model.space import Space
from gamespace.navmesh.symmetry import Outline, Symmetry, guesses
from gamespace.principles.layer import Layer, Line, Ring
from gamespace.principles.odd_floor import OddFloor, image_of, odd_floor
from gamespace.principles.registry import Absolute, check
from gamespace.principles.result import Result
from gamespace.principles.terms import bases, spot

_TURNS = {2: "a half turn", 3: "a third of a turn", 4: "a quarter turn"}
_AS_GOOD = 0.05  # the difference in misfit that a bake's noise can make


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
    areas = odd_floor(space, best, swap, slack)
    links = list(_odd_links(space, best, swap, slack))

    name = _name(space, best)
    # Either place may be the slip: floor that should not be there, or a wall across from it.
    images = [replace(odd, area=image_of(best, odd.area)) for odd in areas]
    rows = [
        [odd.what, f"{_where(space, odd)}, but none at {_where(space, image)}"]
        for odd, image in zip(areas, images, strict=True)
    ]
    rows += [[stray.node.name, _why(space, stray)] for stray in strays]
    rows += [[f"links[{index}]", "has no counterpart"] for index in links]
    faults = [f"the {odd.what} at {_where(space, odd)}" for odd in areas]
    faults += [stray.node.name for stray in strays] + [f"links[{index}]" for index in links]
    things = len(nodes) + len(space.file.links)
    floor_share = sum(odd.area.area for odd in areas) / space.ground.mesh.areas.sum()
    outlines = [(shapely.get_coordinates(odd.area.exterior), odd.height) for odd in areas + images]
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
                    "what": odd.what,
                    "area": odd.area.area,
                    "pixels": _pixels(space, odd.area),
                    "at": _typed(space, complex(*odd.area.centroid.coords[0]), odd.height),
                }
                for odd in areas
            ],
        },
        layer=Layer(
            [
                *_axis(space, best),
                *(Line(np.c_[ring, [up] * len(ring)], is_fault=True) for ring, up in outlines),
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

    def faults(option: Symmetry) -> int:
        swap = _swap(space, option)
        links = list(_odd_links(space, option, swap, slack))
        strays = list(_strays(space, nodes, option, slack))
        return len(odd_floor(space, option, swap, slack)) + len(links) + len(strays)

    # Walls and nodes may fit a mirror and a turn alike. Then surfaces and links decide.
    ranked = sorted(((misfit(option), option) for option in options), key=lambda pair: pair[0])
    rivals: dict[tuple[int, complex | None], Symmetry] = {}
    for score, option in ranked:
        if score <= ranked[0][0] + _AS_GOOD:
            rivals.setdefault((option.order, option.axis), option)
    return min(rivals.values(), key=faults) if len(rivals) > 1 else ranked[0][1]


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


def _typed(space: Space, point: complex, height: float | None = None) -> tuple[float, ...]:
    height = space.ground.mesh.heights.min() if height is None else height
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


def _where(space: Space, odd: OddFloor) -> str:
    area = odd.area
    if 0 < len(pixels := _pixels(space, area)) <= 4:
        return f"pixel{'s' * (len(pixels) > 1)} " + " ".join(f"({x}, {y})" for x, y in pixels)
    corners = (_typed(space, complex(*area.bounds[at : at + 2]), odd.height) for at in (0, 2))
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
    return [Line(np.c_[as_rows(ends), [space.ground.mesh.heights.min()] * 2])]
