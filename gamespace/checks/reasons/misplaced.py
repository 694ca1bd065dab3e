"""Finds the point to which a goal should move, so that the teams' walks to it are even.

The map's symmetry proposes the point. It is advised only if the walks to it bear that out.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from gamespace.arrays import Bools, Floats, Points, as_points, as_xy
from gamespace.checks.framework.margin import DEFAULT_SHARE, span
from gamespace.checks.measures.symmetry.counterparts import layout_between
from gamespace.checks.measures.symmetry.layout import (
    Layout,
    are_of_a_kind,
    image_on_floor,
    landmarks,
)
from gamespace.checks.measures.terms import base_field, from_base, indices, node_walks, typed_digits
from gamespace.checks.reasons.odd_bases import LONGEST_DETOUR, Move, OddBase
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.navmesh import locate
from gamespace.phrases import coordinates

_LEFT_OVER = 1 / 3  # of a lead, at most, after a move that is said to mend it
_MOVE_COST = 0.2  # what a move counts, against a lead of the same length
_TICKS = np.linspace(-1, 1, 21)  # of the grid on which an even place is looked for, in leads
_ROUNDS = 60  # of averaging, which take a point to within rounding of the middle


@dataclass(frozen=True)
class Misplaced:
    """A goal is out of place, and any one of the `moves` would mend that."""

    moves: tuple[Move, ...]
    purpose: str  # the clause that ends the advice
    is_by_symmetry: bool = True  # and not just one of many places at which the walks are even

    @classmethod
    def behind(cls, case: Case, best: str, worst: str, own: Node, other: Node) -> Self | None:
        """The break in the symmetry by which the best team is nearer to its `own` of two goals.

        A goal that the teams share is given as both.
        """
        near, far = from_base(case, best, [own])[0], from_base(case, worst, [other])[0]
        if not 0 < (lead := far - near) < np.inf or layout_between(case, best, worst) is None:
            return None
        strays = Strays.of(case, best)
        if own == other:
            teams = _sharing(case, own, far + lead)
            if (move := strays.to_middle(own, teams, LONGEST_DETOUR * lead)) is None:
                return None
            is_even = np.ptp(_walks_after(case, teams, move)) <= _LEFT_OVER * lead
            # With a base out of place too, the walks are even only once that is back.
            return cls.to_middle(move) if is_even or OddBase.between(case, best, worst) else None
        moves = [
            move
            for node, team, wanted in ((own, best, far), (other, worst, near))
            if (move := strays.to_vacancy(node))
            if abs(_walks_after(case, [team], move)[0] - wanted) <= _LEFT_OVER * lead
        ]
        return cls.to_images(case, moves) if moves else None

    @classmethod
    def to_middle(cls, move: Move) -> Self:
        return cls((move,), "in the middle")

    @classmethod
    def to_images(cls, case: Case, moves: Sequence[Move]) -> Self:
        is_outvoted = len(case.teams) > 2 and len(moves) == 1
        purpose = "to match the other teams'" if is_outvoted else "so that the two match"
        return cls(tuple(moves), purpose)

    @classmethod
    def by_walks(cls, case: Case, best: str, worst: str, node: Node) -> Self | None:
        """The place nearby at which the walks to a shared goal are most even, on any map."""
        near, far = (from_base(case, team, [node])[0] for team in (best, worst))
        if not 0 < (lead := far - near) < np.inf:
            return None
        teams, here = _sharing(case, node, far + lead), case.map.node_places[node.index]
        points = _rounded(case, here.points + lead * (_TICKS[:, None] + 1j * _TICKS).ravel())
        places = locate(case.agent(worst).mesh, points, np.repeat(here.heights, len(points)))
        walks = np.array([base_field(case, team).lengths(places) for team in teams])
        is_reached = np.isfinite(walks).all(axis=0)
        places, leads = places[is_reached], np.ptp(walks[:, is_reached], axis=0)
        costs = leads + _MOVE_COST * np.abs(places.points - here.points)
        if not costs.min(initial=np.inf) < lead:
            return None
        (to,) = case.map.to_coordinates(places[costs.round(7).argmin()].positions)
        return cls((Move(node, node, to),), "to even out the walks to it", is_by_symmetry=False)

    @property
    def advice(self) -> str:
        ways = ", or ".join(f"{move.node.name} to {coordinates(move.to)}" for move in self.moves)
        return f"Move {ways}, {self.purpose}."


@dataclass(frozen=True, eq=False)
class Strays:
    """The landmarks that break a map's symmetries, and the places that are left empty."""

    case: Case
    layouts: dict[str, Layout]  # from one team's side to each other team's
    nodes: list[Node]
    is_odd: Bools  # for each node: it has no counterpart, and is not in the middle
    is_unmatched: Bools  # for each layout and node: nothing like it lies at its image

    @staticmethod
    def of(case: Case, team: str) -> "Strays":
        """Under the symmetries that take a team's side to the others'."""
        return case.cached(_strays, team)

    @property
    def odd(self) -> list[Node]:
        return [node for node, is_odd in zip(self.nodes, self.is_odd, strict=True) if is_odd]

    def to_vacancy(self, node: Node) -> Move | None:
        """Takes an odd node to the nearest empty place at which one of its kind belongs."""
        if node not in self.odd:
            return None
        case, options = self.case, []
        is_model = are_of_a_kind([node], self.nodes)[0] & (np.array(self.nodes) != node)
        for layout, is_unmatched in zip(self.layouts.values(), self.is_unmatched, strict=True):
            models = [self.nodes[at] for at in np.flatnonzero(is_model & is_unmatched)]
            misses = layout.misses(case, models, [node])[:, 0]
            options += [(miss, model, layout) for miss, model in zip(misses, models, strict=True)]
        if not options:
            return None
        miss, model, layout = min(options, key=lambda option: option[0])
        to = image_on_floor(case, layout.symmetry, model)
        return Move(node, model, to) if to and miss <= farthest_move(case) else None

    def to_middle(self, node: Node, teams: Sequence[str], reach: float) -> Move | None:
        """Takes a node to the nearest point that all these teams' symmetries leave in place.

        That is a rotation's centre, or on a mirror's axis. It must be free, and within `reach`.
        """
        case, here = self.case, self.case.map.node_places[node.index]
        symmetries = [self.layouts[team].symmetry for team in teams if team in self.layouts]
        middle = here.points
        for _ in range(_ROUNDS):
            middle = np.mean([middle, *(one.apply(middle) for one in symmetries)], axis=0)
        slack = _slack(case)
        place = locate(case.map.mesh, _rounded(case, middle), here.heights, slack)
        others = [self.nodes[at] for at in np.flatnonzero(are_of_a_kind([node], self.nodes)[0])]
        is_taken = np.abs(case.map.node_places.points[indices(others)] - middle) <= slack / 2
        if not place.found[0] or is_taken.any() or abs(middle - here.points)[0] > reach:
            return None
        return Move(node, node, case.map.to_coordinates(place.positions)[0])


def farthest_move(case: Case) -> float:
    """Two nodes that miss each other's images by more were never counterparts."""
    return case.map.diagonal / 2


def _strays(case: Case, team: str) -> Strays:
    found = {other: layout_between(case, team, other) for other in case.teams if other != team}
    layouts, nodes = {other: one for other, one in found.items() if one}, landmarks(case)
    are_alike, shape = are_of_a_kind(nodes, nodes), (len(layouts), len(nodes))
    is_matched, is_fixed = np.zeros(shape, np.bool_), np.zeros(shape, np.bool_)
    for at, layout in enumerate(layouts.values()):
        fits = are_alike & (layout.misses(case, nodes, nodes) <= _slack(case))
        is_matched[at], is_fixed[at] = fits.any(axis=1), fits.diagonal()
    is_placed = (is_matched & ~is_fixed).any(axis=0) | is_fixed.all(axis=0)
    return Strays(case, layouts, nodes, ~np.asarray(is_placed), ~is_matched)


def _slack(case: Case) -> float:
    """How far a node may be from its counterpart's image and be in place: half a default margin."""
    return DEFAULT_SHARE * span(case) / 2


def _sharing(case: Case, node: Node, reach: float) -> list[str]:
    """The teams whose walks to a goal are within `reach`. Others have no part in the race."""
    walks = node_walks(case, [node])[:, 0]
    return [team for team, walk in zip(case.teams, walks, strict=True) if walk <= reach]


def _walks_after(case: Case, teams: Sequence[str], move: Move) -> Floats:
    """Each team's walk to the end of a move. It is nan where there is none."""
    whole = case.map
    height = whole.node_places[move.model.index].heights
    spot = locate(whole.mesh, as_points(whole.to_positions([move.to])), height, _slack(case))
    walks = [base_field(case, team).lengths(case.agent(team).stand(spot))[0] for team in teams]
    return np.where(np.isfinite(walks), walks, np.nan)


def _rounded(case: Case, points: Points) -> Points:
    """Points as a designer would type them."""
    return as_points(as_xy(points).round(typed_digits(case)))
