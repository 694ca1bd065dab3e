"""The gaps of the checks on ganks, in a form that changes little by little.

A path opens or shuts at once as a defence moves. So a gap is averaged over every handicap from none
to the margin, which works against the team that is ahead and for the one that is behind.
"""

from collections.abc import Callable
from functools import cache
from itertools import chain, pairwise

import numpy as np

from gamespace.arrays import Floats
from gamespace.checks.measures.gank_paths import GankPath, GankRules, gank_paths_of
from gamespace.model.case import Case

_PRECISION = 0.002  # of the mean
_MOST_GROWTH = 1 + np.pi  # of a path for each unit of handicap, if it goes half round a defence

Scores = Callable[[str, list[GankPath], float], Floats]
"""Gives a team's scores from its name, its paths and its handicap."""

Gaps = Callable[[list[list[GankPath]], list[float]], Floats]
"""Gives some gaps from each team's paths and handicap."""


def mean_leads(
    case: Case,
    rules: GankRules,
    margin: float,
    teams: tuple[str, str],
    scores: Scores,
    least: float = 1e-300,
) -> Floats:
    """For each score, the first team's mean lead over the second.

    It is a share of the larger score, or of `least` if that is more.
    """

    def leads(paths: list[list[GankPath]], handicaps: list[float]) -> Floats:
        better, worse = map(scores, teams, paths, handicaps)
        return np.asarray((better - worse) / np.maximum(better, worse).clip(min=least))

    return mean_gaps(case, rules, {teams[0]: margin, teams[1]: -margin}, leads)


def mean_gaps(case: Case, rules: GankRules, most: dict[str, float], gaps: Gaps) -> Floats:
    """The mean of some gaps, as the teams' handicaps grow together from none to their `most`.

    It is integrated by trapezoids, which are halved only where some path opens, shuts or changes
    course, and only while that could matter.
    """
    margin = max(most.values())

    @cache
    def at(share: float) -> tuple[list[GankPath], Floats]:
        paths = [gank_paths_of(case, team, rules, share * most[team]) for team in most]
        return [*chain(*paths)], gaps(paths, [share * one for one in most.values()])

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
