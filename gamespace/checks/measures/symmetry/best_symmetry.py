"""The mirror or rotation that fits a map best, and all that has no counterpart under it.

It is fitted to the walls and to all the nodes. For one that is fitted to the resources alone, and
so holds where the walls are not symmetric, see `layout`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from gamespace.arrays import Floats, as_points, as_xy
from gamespace.checks.measures.symmetry.odd_floor import OddFloor, odd_floor
from gamespace.checks.measures.terms import bases, spot
from gamespace.model.case import Case
from gamespace.model.found_links import SETBACK, one_way_joins
from gamespace.model.link import Link, LinkKind
from gamespace.model.node import Node
from gamespace.navmesh.mesh import Symmetry, SymmetryFitter, likely_symmetries

_AS_GOOD = 0.05  # the difference in misfit that a bake's noise can make
_KEEPS_TEAMS = 2  # the misfit of a symmetry that swaps no teams, and so says nothing about fairness


@dataclass(frozen=True)
class Stray:
    """A node whose counterpart is not where the symmetry puts it."""

    node: Node
    expected: Floats  # the position of its image
    counterpart: Node | None  # the nearest node of its kind to that image, if any is near
    miss: float  # from that image to the nearest node of its kind, in map units


@dataclass(frozen=True)
class Breaks:
    """What has no counterpart under a symmetry."""

    symmetry: Symmetry
    areas: list[OddFloor]
    strays: list[Stray]  # the farthest off first
    links: list[int]  # as indices into `matched_links`

    def __len__(self) -> int:
        return len(self.areas) + len(self.strays) + len(self.links)


def matched_nodes(case: Case) -> list[Node]:
    """The nodes that need a counterpart."""
    return [node for node in case.nodes.values() if any(_kind(case, node, {}))]


def matched_links(case: Case) -> list[Link]:
    """The links that need a counterpart. Hops follow from the floor; for jumps see odd_leaps."""
    return case.map.links + one_way_joins(case.profile.anybody)


def best_fit(case: Case, kind: str | None, slack: float) -> Breaks:
    """The symmetry that fits best, of one `kind` if that is given, and what breaks it."""
    nodes, outline = matched_nodes(case), SymmetryFitter(case.map.field_of_play)
    options = [
        option
        for guess in likely_symmetries(case.map.field_of_play, list(team_centres(case).values()))
        if kind in (None, kind_of(guess))
        for option in (guess, outline.fitted(guess))
    ]

    def misfit(option: Symmetry) -> float:
        misses = np.array([stray.miss for stray in _strays(case, nodes, option, slack)])
        # Each stray adds from 0.2 to 1, by how far off it is.
        node_misfit = (0.2 + misses * 10 / case.map.diagonal).clip(max=1).sum() / len(nodes)
        total = outline.misfit(option, case.map.resolution) + float(node_misfit)
        if all(team == other for team, other in team_swaps(case, option).items()):
            total += _KEEPS_TEAMS
        return round(total, 7)

    def breaks(option: Symmetry) -> Breaks:
        swap = team_swaps(case, option)
        strays = sorted(_strays(case, nodes, option, slack), key=lambda stray: -stray.miss)
        links = list(_odd_links(case, option, swap, slack))
        return Breaks(option, odd_floor(case, option, swap, slack), strays, links)

    # Walls and nodes may fit a mirror and a turn alike. Then surfaces and links decide.
    ranked = sorted(((misfit(option), option) for option in options), key=lambda pair: pair[0])
    rivals: dict[tuple[int, complex | None], Symmetry] = {}
    for score, option in ranked:
        if score <= ranked[0][0] + _AS_GOOD:
            rivals.setdefault((option.order, option.axis), option)
    return min(map(breaks, rivals.values()), key=len)


def kind_of(option: Symmetry) -> str:
    """The kind of a symmetry, as [checks.symmetry] names it."""
    return "rotation" if option.axis is None else "mirror"


def team_centres(case: Case) -> dict[str, complex]:
    """The mean point of each team's bases."""
    return {
        team: complex(as_points([spot(case, node) for node in bases(case, team)]).mean())
        for team in case.teams
    }


def team_swaps(case: Case, option: Symmetry) -> dict[str, str]:
    """The team whose place each team takes."""
    homes = np.array(list(team_centres(case).values()))
    nearest = np.abs(option.apply(homes)[:, None] - homes).argmin(axis=1)
    return {team: case.teams[at] for team, at in zip(case.teams, nearest, strict=True)}


def _kind(case: Case, node: Node, swap: dict[str, str]) -> tuple[Any, ...]:
    """All that a node and its counterpart must share. The designer's own tags may differ.

    No entry is true for a node that plays no part in the checks.
    """
    team = swap.get(node.team, node.team) if node.team in case.teams else None
    roles = node.is_base, node.is_objective, node.is_front, node.is_defense
    return (team, *roles, node.value, node.weight - 1, node.radius, node.respawn, node.claim_time)


def images_under(option: Symmetry, positions: Floats) -> Floats:
    """The images of some points in plan view, with their heights if they have any."""
    return np.column_stack([as_xy(option.apply(as_points(positions))), positions[:, 2:]])


def _strays(case: Case, nodes: list[Node], option: Symmetry, slack: float) -> Iterator[Stray]:
    swap, positions = team_swaps(case, option), np.array([spot(case, node) for node in nodes])
    by_kind: dict[tuple[Any, ...], list[int]] = {}
    for at, node in enumerate(nodes):
        by_kind.setdefault(_kind(case, node, {}), []).append(at)
    for node, expected in zip(nodes, images_under(option, positions), strict=True):
        alike = by_kind.get(_kind(case, node, swap), [])
        misses = np.linalg.norm(positions[alike] - expected, axis=1)
        if (miss := float(misses.min(initial=np.inf))) > slack:
            is_near = miss < 0.1 * case.map.diagonal
            yield Stray(node, expected, nodes[alike[misses.argmin()]] if is_near else None, miss)


def _odd_links(case: Case, option: Symmetry, swap: dict[str, str], slack: float) -> Iterator[int]:
    links = matched_links(case)
    ends = np.array([link.ends for link in links]).reshape(-1, 2, 3)
    images = images_under(option, ends.reshape(-1, 3)).reshape(-1, 2, 3)
    for index, link in enumerate(links):
        teams = link.teams and {swap.get(team, team) for team in link.teams}
        ways = [images[index]] if link.one_way else [images[index], images[index, ::-1]]
        misses = np.min([np.linalg.norm(ends - way, axis=2).max(axis=1) for way in ways], axis=0)
        # A join's ends are only where it is drawn, and its length is that of a crack.
        is_join = link.kind is LinkKind.JOIN
        reach = slack + 2 * SETBACK * case.map.diagonal if is_join else slack
        if not any(
            (other.kind, other.one_way, other.movement) == (link.kind, link.one_way, link.movement)
            and (other.teams and set(other.teams)) == teams
            and (is_join or other.length == link.length)
            for other in (links[at] for at in np.flatnonzero(misses <= reach))
        ):
            yield index
