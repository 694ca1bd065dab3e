"""Finds a base that is out of place on a map that is otherwise symmetric, and where it belongs."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from gamespace.checks.framework.margin import DEFAULT_SHARE, span
from gamespace.checks.measures.counterparts import resource_pairing
from gamespace.checks.measures.layout import Homes, image_on_floor
from gamespace.checks.measures.terms import Coordinates, bases, reached_by_any
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.navmesh.mesh import Symmetry, SymmetryFitter, likely_symmetries
from gamespace.phrases import coordinates

_MOST_MISFIT = 0.1  # of a symmetric floor: about the share of its corners that have no counterpart

_Fit = Callable[[str, str], Symmetry | None]
"""Gives the symmetry that takes one team's side to another's, if there is one."""


@dataclass(frozen=True)
class OddBase:
    """Two teams' bases break a symmetry, and any one of the `moves` would restore it."""

    moves: tuple[tuple[str, Coordinates], ...]  # a base's name, and where it belongs
    miss: float  # the length of such a move, in map units
    evidence: str  # what lies symmetrically

    @classmethod
    def among_resources(cls, case: Case, nodes: list[Node], one: str, other: str) -> Self | None:
        """The odd base by the symmetry of some resources."""

        def fit(one: str, other: str) -> Symmetry | None:
            return resource_pairing(case, nodes, one, other).symmetry

        return cls._under(case, fit, one, other, "resources")

    @classmethod
    def on_map(cls, case: Case, one: str, other: str) -> Self | None:
        """The odd base by the symmetry of the resources or, if they have none, of the walls."""
        nodes = reached_by_any(case, [node for node in case.goals if node.is_resource])
        if nodes and resource_pairing(case, nodes, one, other).symmetry:
            return cls.among_resources(case, nodes, one, other)
        return cls._under(case, _fit_of_walls(case), one, other, "walls")

    @classmethod
    def _under(cls, case: Case, fit: _Fit, one: str, other: str, evidence: str) -> Self | None:
        """None unless each team has just one base that lacks a counterpart."""
        if (symmetry := fit(one, other)) is None:
            return None
        homes, slack = Homes.of(case), 2 * DEFAULT_SHARE * span(case)
        apart = homes.misses(symmetry, one, other)
        rows, columns = (np.flatnonzero(apart.min(axis=axis) > slack) for axis in (1, 0))
        if len(rows) != 1 or len(columns) != 1:
            return None
        third = next((team for team in case.teams if team not in (one, other)), None)

        def fits_a_third(team: str) -> bool:
            """Whether its bases lie symmetrically to a third team's, and so are not odd."""
            if third is None or (found := fit(team, third)) is None:
                return False
            return homes.miss(found, team, third) <= slack

        own, rival = bases(case, one)[rows[0]], bases(case, other)[columns[0]]
        back = replace(symmetry, steps=-symmetry.steps)
        moves = tuple(
            (base.name, at)
            for base, way, model in ((rival, symmetry, own), (own, back, rival))
            if (at := image_on_floor(case, way, model)) and not fits_a_third(str(base.team))
        )
        return cls(moves, float(apart[rows[0], columns[0]]), evidence) if moves else None

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self.moves)

    @property
    def advice(self) -> str:
        ways = ", or ".join(f"{name} to {coordinates(at)}" for name, at in self.moves)
        return f"The {self.evidence} lie symmetrically, and the bases do not. Move {ways}."


def _fit_of_walls(case: Case) -> _Fit:
    """Of the symmetries that the walls obey, chooses the one that two teams' bases miss least."""
    floor, homes = case.map.field_of_play, Homes.of(case)
    outline, margin = SymmetryFitter(floor), DEFAULT_SHARE * span(case)
    options = [
        replace(guess, steps=steps)
        for guess in likely_symmetries(floor, homes.middles.tolist())
        if outline.misfit(guess, margin) <= _MOST_MISFIT
        for steps in range(1, guess.order)
    ]

    def fit(one: str, other: str) -> Symmetry | None:
        return min(
            (option for option in options if homes.successor(option, one) == other),
            key=lambda option: homes.miss(option, one, other),
            default=None,
        )

    return fit
