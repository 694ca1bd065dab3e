"""Finds the mirror or rotation by which one team's resources were laid out from another's.

Walks mislead once a base has moved or a wall has changed, but the resources still lie where the
designer put them. Each likely pair of counterparts suggests a few symmetries, and the one that
most resources agree with is kept (as in RANSAC).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from gamespace.arrays import Floats, Ints, Points
from gamespace.checks.framework.margin import DEFAULT_SHARE, span
from gamespace.checks.measures.terms import bases, indices
from gamespace.model.case import Case
from gamespace.model.node import Node

_SAMPLE = 24  # resources that suggest symmetries, and that vote on them
_OUTERMOST = 8  # which are always among them
_FEWEST = 4  # that must lie symmetrically, since any two do


@dataclass(frozen=True)
class Layout:
    """How well the symmetry that takes one team's side to another's fits. Lengths are straight."""

    misses: Floats  # from each resource's image to each resource; inf where that is no fit
    base_miss: float  # from the image of the one team's bases to the other's


@dataclass(frozen=True)
class _Isometry:
    turn: complex
    shift: complex
    is_mirror: bool = False

    def __call__(self, points: Points) -> Points:
        return np.asarray(self.turn * (points.conj() if self.is_mirror else points) + self.shift)


def symmetric_layout(
    case: Case, nodes: list[Node], one: str, other: str, guesses: Ints
) -> Layout | None:
    """The layout of the resources, or None unless two thirds of them lie symmetrically.

    `guesses` gives a likely counterpart for each resource. Some may be wrong.
    """
    places = case.map.node_places
    points, heights = places.points[indices(nodes)], places.heights[indices(nodes)]
    homes = {team: places.points[indices(bases(case, team))] for team in case.teams}
    middles = np.array([home.mean() for home in homes.values()])
    inwards = np.argsort(-np.abs(points - points.mean()), kind="stable")
    sample = np.union1d(inwards[:_OUTERMOST], inwards[:: 1 + len(nodes) // _SAMPLE])
    slack = min(2 * DEFAULT_SHARE * span(case), _spacing(points, sample) / 2)

    def misses(isometry: _Isometry, rows: Ints) -> Floats:
        across = np.abs(isometry(points[rows])[:, None] - points)
        return np.asarray(np.hypot(across, heights[rows, None] - heights))

    def base_miss(isometry: _Isometry) -> float:
        apart = np.abs(isometry(homes[one])[:, None] - homes[other])
        return float(max(apart.min(axis=0).max(), apart.min(axis=1).max()))

    def misfit(isometry: _Isometry) -> tuple[float, float]:
        votes = (misses(isometry, sample).min(axis=1) / slack).clip(max=1)
        return round(float(votes.mean()), 6), base_miss(isometry)

    # If a base has moved, every guess may be wrong. But the outermost resources are still a pair.
    pairs = [
        *zip(sample, guesses[sample], strict=True),
        *product(inwards[:1], inwards[1:_OUTERMOST]),
    ]
    options = [
        option
        for start, end in pairs
        for option in _taking(points[start], points[end], len(case.teams))
        if case.teams[np.abs(option(homes[one]).mean() - middles).argmin()] == other
    ]
    if len(nodes) < _FEWEST or not options:
        return None
    best = min(options, key=misfit)
    table = misses(best, np.arange(len(nodes)))
    table[table > slack] = np.inf
    is_symmetric = np.isfinite(table).any(axis=1).sum() >= max(2 * len(nodes) / 3, _FEWEST)
    return Layout(table, base_miss(best)) if is_symmetric else None


def _taking(start: complex, end: complex, teams: int) -> Iterator[_Isometry]:
    """The mirror, and the rotations that suit so many teams, that take one point to another."""
    for share in sorted({0.5} | {step / teams for step in range(1, teams)}):
        turn = complex(np.exp(2j * np.pi * share))
        yield _Isometry(turn, end - turn * start)
    if start != end:
        turn = -(end - start) / (end - start).conjugate()
        yield _Isometry(turn, end - turn * start.conjugate(), is_mirror=True)


def _spacing(points: Points, sample: Ints) -> float:
    """The usual distance from a resource to the next. Among dense ones, any image is near one."""
    apart = np.abs(points[sample, None] - points)
    return float(np.median(np.where(apart > 0, apart, np.inf).min(axis=1)))
