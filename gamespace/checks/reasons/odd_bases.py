"""Finds a base that is out of place on a map that is otherwise symmetric, and where it belongs."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.margin import DEFAULT_SHARE, span
from gamespace.checks.measures.symmetry.counterparts import layout_between
from gamespace.checks.measures.symmetry.layout import (
    Homes,
    Layout,
    image_on_floor,
    kind_of,
    landmarks,
)
from gamespace.checks.measures.terms import Coordinates, bases
from gamespace.checks.reasons.missing_bases import MissingBases
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.phrases import coordinates, listed

LONGEST_DETOUR = 3
"""How many times its own length a move may add to a walk, since walls can get in the way."""

_LEFT_OVER = 1 / 4  # of a node's miss, at most, once it has moved along with a base


class Move(NamedTuple):
    """A node, the counterpart that it should match, and where it would do so."""

    node: Node
    model: Node
    to: Coordinates


@dataclass(frozen=True)
class OddBase:
    """Two teams' bases break a symmetry, and any one of the `remedies` would restore it."""

    remedies: tuple[tuple[Move, ...], ...]  # each moves a base, and what strayed along with it
    miss: float  # the length of such a move, in map units
    layout: Layout

    @classmethod
    def between(cls, case: Case, one: str, other: str) -> Self | None:
        """None unless each team has just one base that lacks a counterpart."""
        if (layout := layout_between(case, one, other)) is None:
            return None
        margin = DEFAULT_SHARE * span(case)
        slack = float(np.clip(layout.base_miss / 2, margin, 2 * margin))
        apart = Homes.of(case).misses(layout.symmetry, one, other)
        rows, columns = (np.flatnonzero(apart.min(axis=axis) > slack) for axis in (1, 0))
        if len(rows) != 1 or len(columns) != 1:
            return None
        third = next((team for team in case.teams if team not in (one, other)), None)

        def fits_a_third(team: str) -> bool:
            """Whether its bases lie symmetrically to a third team's, and so are not odd."""
            found = None if third is None else layout_between(case, team, third)
            return found is not None and found.base_miss <= slack

        own, rival = bases(case, one)[rows[0]], bases(case, other)[columns[0]]
        remedies = tuple(
            (move := Move(base, model, to), *_moves_along(case, way, move))
            for base, way, model in ((rival, layout, own), (own, layout.reversed, rival))
            if (to := image_on_floor(case, way.symmetry, model))
            if not fits_a_third(str(base.team))
        )
        return cls(remedies, float(apart[rows[0], columns[0]]), layout) if remedies else None

    @property
    def names(self) -> tuple[str, ...]:
        """Of all that may be out of place."""
        return tuple(move.node.name for moves in self.remedies for move in moves)

    @property
    def advice(self) -> str:
        ways = []
        for base, *rest in self.remedies:
            along = f" along with {listed(move.node.name for move in rest)}" if rest else ""
            ways.append(f"{base.node.name}{along} to {coordinates(base.to)}")
        the = "Most of the" if self.layout.has_exceptions else "The"
        evidence = f"{the} {listed(self.layout.evidence)} lie symmetrically"
        return f"{evidence}, and the bases do not. Move {', or '.join(ways)}."


def bases_behind(
    case: Case, one: str, other: str, goals: list[Node], by: float
) -> OddBase | MissingBases | None:
    """What breaks the bases' symmetry, if it is why walks to two `goals` differ `by` so much."""
    if (odd := OddBase.between(case, one, other)) is None:
        missing = MissingBases.behind(case, one, other, goals[0], by)
        return missing if missing and missing.places else None
    is_in_place = odd.layout.misses(case, goals[:1], goals[1:]) < odd.miss / 2
    return odd if is_in_place and by <= LONGEST_DETOUR * odd.miss else None


@dataclass(frozen=True, kw_only=True)
class FindingFromBase(Finding):
    """A finding about walks from the bases, for which a misplaced or missing base may account."""

    odd: OddBase | MissingBases | None = None

    @property
    def odd_subjects(self) -> set[Hashable]:
        """All the findings that blame one base are one cause."""
        return {*self.odd.names} if self.odd else set()

    @property
    def ringed(self) -> tuple[str, ...]:
        return self.odd.names if self.odd else super().ringed

    @property
    def missing_at(self) -> tuple[Coordinates, ...]:
        return self.odd.places if isinstance(self.odd, MissingBases) else ()

    def blaming_base(self, evidence: str) -> str:
        """The message of a finding for which the bases are to blame."""
        if isinstance(self.odd, MissingBases):
            return f"{self.odd.message}: {evidence}"
        return f"{self.favours}'s base is better placed than {self.against}'s: {evidence}"


def _moves_along(case: Case, layout: Layout, base: Move) -> list[Move]:
    """The landmarks on a base's side that are out of place as it is, such as its mine."""
    nodes, points = landmarks(case), case.map.node_places.points
    here, there = points[base.node.index], points[base.model.index]
    shift, margin = layout.symmetry.apply(there) - here, DEFAULT_SHARE * span(case)
    spots = points[[node.index for node in nodes]]
    images, moves = layout.symmetry.apply(spots), []
    for node, spot in zip(nodes, spots, strict=True):
        miss, model = np.abs(images - spot).min(), np.abs(images - spot - shift).argmin()
        is_mended = abs(images[model] - spot - shift) <= min(_LEFT_OVER * miss, layout.slack)
        is_own = abs(spot - here) < abs(spot - there) / 2
        is_twin = nodes[model] != node and kind_of(nodes[model]) == kind_of(node)
        if miss > margin and is_mended and is_own and is_twin:
            to = image_on_floor(case, layout.symmetry, nodes[model])
            moves += [Move(node, nodes[model], to)] if to else []
    return moves
