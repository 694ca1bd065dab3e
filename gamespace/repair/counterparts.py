"""On a nearly symmetric map: puts an odd node or wall back to its counterpart's image."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import shapely

from gamespace.arrays import Floats, as_points, as_xy
from gamespace.checks.framework.causes import Cause
from gamespace.checks.framework.margin import DEFAULT_SHARE, span
from gamespace.checks.measures.best_symmetry import Breaks, best_fit, matched_nodes
from gamespace.checks.measures.odd_floor import image_of
from gamespace.checks.measures.terms import bases, spot
from gamespace.mapfile.schema import FLOOR
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.repair import nodes, walls
from gamespace.repair.step import Proposal

_MOST_ODD = 0.15  # of the floor: a map with more that has no counterpart is not nearly symmetric
_FEW_PIECES = 6  # with more pieces of odd floor, only those near the cause are mended
_NEAR = 0.03  # of the floor's diagonal
_ALIKE = 1.25  # counterparts' values differ by at most this factor
_OFF_MIDDLE = 0.2  # of the walk between the bases: a lone node that is farther lacks a counterpart
_PURPOSE = "to match the other side"


@dataclass(frozen=True)
class OddNode:
    """A node that is not at its counterpart's image, and the ways to mend that, the best first."""

    nodes: list[Node]  # with its counterpart, if it has one
    miss: float  # in the map's units
    proposals: list[Proposal]


class Counterparts:
    """What breaks the symmetry that a map aims for, as it bears on one cause."""

    def __init__(self, case: Case, cause: Cause, breaks: Breaks) -> None:
        self._case, self._cause, self._breaks = case, cause, breaks
        self._odd_floors = [odd.area for odd in breaks.areas if odd.what == FLOOR]

    @classmethod
    def of(cls, case: Case, cause: Cause) -> Self | None:
        """None if the map is not nearly symmetric."""
        breaks = case.cached(_breaks)
        return None if breaks is None else cls(case, cause, breaks)

    @cached_property
    def odd_nodes(self) -> list[OddNode]:
        """Those with no counterpart first, and then the farthest off."""
        case, every = self._case, matched_nodes(self._case)
        # The symmetry check minds any difference, and the others only what is beyond the margin.
        is_exact = "symmetry" in self._cause.checks
        slack = case.map.resolution / 2 if is_exact else DEFAULT_SHARE * span(case) / 2
        spots = np.array([spot(case, node) for node in every])
        # From each node's image, to each node that could be its counterpart.
        misses = np.linalg.norm(self._images(spots)[:, None] - spots, axis=2)
        misses[~np.array([[_are_alike(one, other) for other in every] for one in every])] = np.inf
        limits = np.where(np.eye(len(every)), 2 * _OFF_MIDDLE * span(case), case.map.diagonal / 2)
        partners = _matched(np.where(misses < limits, misses, np.inf))
        pairs: dict[frozenset[int], list[tuple[Node, Node]]] = {}
        for model, stray in partners.items():
            if misses[model, stray] > slack:
                pairs.setdefault(frozenset([model, stray]), []).append((every[model], every[stray]))
        odd = [
            OddNode(
                list(both[0]),
                float(misses[every.index(both[0][0]), every.index(both[0][1])]),
                self._put_back(both),
            )
            for both in pairs.values()
        ]
        lone = [node for at, node in enumerate(every) if at not in partners and not node.is_base]
        return [*map(self._lone, lone), *sorted(odd, key=lambda one: -one.miss)]

    def walls(self, *, build_first: bool) -> Iterator[Proposal]:
        """Takes out the walls that have floor for a counterpart, or builds on that floor."""
        case = self._case
        if not case.map.level.areas_make_floor:
            return
        pairs = [(floor, self._origin_of(floor)) for floor in self._odd_floors]
        if len(pairs) > _FEW_PIECES and "symmetry" not in self._cause.checks:
            drawing, reach = self._cause.result.drawing, _NEAR * case.map.diagonal
            marks = [
                shapely.MultiPoint(line.positions[:, :2]).convex_hull for line in drawing.lines
            ]
            marks += [shapely.Point(ring.centre[:2]) for ring in drawing.rings]
            near = shapely.union_all(shapely.buffer(marks, reach))
            pairs = [pair for pair in pairs if shapely.intersects(pair, near).any()]
            # Elsewhere on such a map, floor that the harmed team has extra does it no harm.
            pairs = [pair for pair in pairs if self._is_on_harmed_side(pair[1], than=pair[0])]
        if not pairs:
            return
        floor, wall = (shapely.union_all(shapes) for shapes in zip(*pairs, strict=True))
        opening = self._deleting(wall) or walls.clear(case, wall, 0, _PURPOSE)
        building = walls.build(case, floor, 0, _PURPOSE)
        yield from (building, opening) if build_first else (opening, building)

    def odd_areas(self) -> Proposal:
        """Deletes the typed areas of floor that cut into a wall whose counterpart is whole."""
        if not self._case.map.level.areas_make_floor:
            return []
        odd = shapely.union_all(self._odd_floors)
        typed = self._typed_areas(walkable=True)
        cuts = [index for index, shape in typed.items() if (shape & odd).area > 0.1 * shape.area]
        return [walls.delete_area(self._case, index, _PURPOSE) for index in reversed(cuts)]

    def _is_on_harmed_side(self, shape: Any, than: Any) -> bool:
        """Whether a shape is nearer than another to the team that the cause harms, if any."""
        if (harmed := self._cause.finding.against) not in self._case.teams:
            return True
        home = shapely.Point(spot(self._case, bases(self._case, harmed)[0])[:2])
        return bool(shape.distance(home) <= than.distance(home))

    def _deleting(self, wall: Any) -> Proposal:
        """Deletes typed areas if they are all of the odd wall, which is tidier than painting."""
        grown = wall.buffer(self._case.map.resolution)
        typed = {
            at: one for at, one in self._typed_areas(walkable=False).items() if grown.covers(one)
        }
        if (wall - shapely.union_all(list(typed.values()))).area > 0.05 * wall.area:
            return []
        return [walls.delete_area(self._case, index, _PURPOSE) for index in reversed(typed)]

    def _typed_areas(self, walkable: bool) -> dict[int, Any]:
        whole = self._case.map
        entries = [] if whole.variant_name else whole.document.own_tables.get("areas", [])
        return {
            index: shapely.make_valid(shapely.Polygon(entry["polygon"]))
            for index, entry in enumerate(entries)
            if whole.file.all_surfaces[entry["surface"]].walkable == walkable
        }

    def _put_back(self, pairs: list[tuple[Node, Node]]) -> list[Proposal]:
        """Moves the second of each pair to the image of the first, or a lone node to the middle."""
        case, proposals = self._case, []
        blamed = [pair for pair in pairs if pair[1].name in self._cause.finding.nodes]
        if pairs[0][0].is_base and len(bases(case, pairs[0][0].team)) > 1:
            pairs = blamed or pairs  # among many spawns, the check can tell which one strays
        for model, stray in sorted(pairs, key=lambda pair: self._trust(pair[1])):
            image = self._images(spot(case, model)[None])[0]
            if model == stray:
                middle = (image + spot(case, stray)) / 2
                proposals.append(nodes.move(case, stray, middle, ", between the teams"))
            else:
                proposals.append(nodes.move(case, stray, image, f", to match {model.name}"))
        return proposals

    def _lone(self, node: Node) -> OddNode:
        case = self._case
        image = self._images(spot(case, node)[None])[0]
        owner = min(case.teams, key=lambda team: self._from_base(team, image))
        return OddNode([node], np.inf, [nodes.add_like(case, node, image, owner)])

    def _trust(self, node: Node) -> tuple[bool, float]:
        """Of two counterparts, the one with less is likelier to be out of place.

        That is the one which the cause names. Failing that, it is the base with less room round it,
        or else the node on the harmed team's side.
        """
        case, at = self._case, spot(self._case, node)
        is_blameless = node.name not in self._cause.finding.nodes
        if node.is_base:
            mesh = case.map.mesh
            ends = np.stack([as_xy(mesh.along(mesh.walls, end).points) for end in (0.0, 1.0)], 1)
            room = shapely.distance(shapely.linestrings(ends), shapely.Point(at[:2])).min()
            return False, float(room)
        harmed = self._cause.finding.against
        return is_blameless, self._from_base(harmed, at) if harmed in case.teams else 0.0

    def _from_base(self, team: str | None, position: Floats) -> float:
        homes = [spot(self._case, base) for base in bases(self._case, team)]
        return float(np.linalg.norm(homes - position, axis=1).min())

    def _images(self, positions: Floats) -> Floats:
        return np.column_stack(
            [as_xy(self._breaks.symmetry.apply(as_points(positions))), positions[:, 2]]
        )

    def _origin_of(self, shape: Any) -> Any:
        """The shape whose image this is."""
        for _ in range(self._breaks.symmetry.order - 1):
            shape = image_of(self._breaks.symmetry, shape)
        return shape


def _breaks(case: Case) -> Breaks | None:
    if case.map.file.asymmetric or len(case.teams) < 2:
        return None
    kind = case.map.file.checks.get("symmetry", {}).get("kind")
    slack = case.map.resolution * (0.5 if case.map.dimensions == 2 else 1) * (1 + 1e-6)
    breaks = best_fit(case, kind, slack)
    odd = sum(one.area.area for one in breaks.areas if one.what == FLOOR)
    return breaks if odd <= _MOST_ODD * case.map.field_of_play.areas.sum() else None


def _matched(costs: Floats) -> dict[int, int]:
    """A column for each row that has one at a finite cost. The cheapest pairs are made first.

    >>> _matched(np.array([[2.0, 1.0], [np.inf, 3.0]]))
    {0: 1}
    """
    partners: dict[int, int] = {}
    taken = set()
    for flat in np.argsort(costs, axis=None, kind="stable")[: np.isfinite(costs).sum()]:
        row, column = divmod(int(flat), len(costs))
        if row not in partners and column not in taken:
            partners[row] = column
            taken.add(column)
    return partners


def _are_alike(one: Node, other: Node) -> bool:
    """Whether two nodes could be counterparts. A node with no team may be its own."""
    roles = [
        (node.team is None, node.is_base, node.is_objective, node.is_front, node.is_defense)
        for node in (one, other)
    ]
    low, high = sorted([one.value, other.value])
    are_rivals = one.team is None or one.team != other.team
    return roles[0] == roles[1] and are_rivals and high <= _ALIKE * low
