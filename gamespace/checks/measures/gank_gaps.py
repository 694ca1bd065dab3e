"""The gap between two teams' gank paths, in a form that changes little by little.

A path opens or shuts at once as a defence moves. So the gap is averaged over every handicap from
none to the margin, which works against the better team and for the worse one.
"""

from collections.abc import Callable
from functools import cache
from itertools import pairwise

import numpy as np

from gamespace.arrays import Floats
from gamespace.checks.measures.gank_paths import GankPath, GankRules, gank_paths_of
from gamespace.model.case import Case

_PRECISION = 0.002  # of the mean
_MOST_GROWTH = 1 + np.pi  # of a path for each unit of handicap, if it goes half round a defence

Scores = Callable[[str, list[GankPath], float], Floats]
"""Gives a team's scores from its name, its paths and its handicap."""


def mean_gaps(
    case: Case, rules: GankRules, margin: float, teams: tuple[str, str], scores: Scores
) -> Floats:
    """For each score, the first team's mean lead over the second, as a share of the larger score.

    It is integrated by trapezoids, which are halved only where some path opens, shuts or changes
    course, and only while that could matter.
    """

    @cache
    def at(share: float) -> tuple[list[GankPath], Floats]:
        handicaps = share * margin, -share * margin
        paths = [
            gank_paths_of(case, team, rules, one)
            for team, one in zip(teams, handicaps, strict=True)
        ]
        better, worse = map(scores, teams, paths, handicaps)
        return paths[0] + paths[1], (better - worse) / np.maximum(better, worse).clip(min=1e-300)

    def error(low: float, high: float) -> Floats:
        is_smooth = _are_alike(at(low)[0], at(high)[0], _MOST_GROWTH * margin * (high - low))
        return np.asarray(np.abs(at(high)[1] - at(low)[1]) * (high - low) / 2 * (not is_smooth))

    shares = [0.0, 1.0]
    while True:
        means: Floats = np.asarray(np.trapezoid([at(one)[1] for one in shares], shares, axis=0))
        errors = np.array([error(*ends) for ends in pairwise(shares)])
        errors *= means + errors.sum(axis=0) > _PRECISION
        if errors.sum(axis=0).max() <= _PRECISION:
            return means
        roughest = int(errors.max(axis=1).argmax())
        shares.insert(roughest + 1, (shares[roughest] + shares[roughest + 1]) / 2)


def _are_alike(some: list[GankPath], others: list[GankPath], slack: float) -> bool:
    """Whether two lists hold paths between the same fronts, with lengths within `slack`."""

    def ordered(paths: list[GankPath]) -> list[tuple[str, str, str, float]]:
        return sorted((one.team, one.origin.name, one.front.name, one.walk.length) for one in paths)

    return len(some) == len(others) and all(
        one[:3] == other[:3] and abs(one[3] - other[3]) <= slack
        for one, other in zip(ordered(some), ordered(others), strict=True)
    )
