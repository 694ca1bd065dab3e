"""The gaps of the checks on ganks, in a form that changes little by little.

A path opens or shuts at once as a defence moves. So a gap is averaged over every handicap from none
to the margin, which works against the team that is ahead and for the one that is behind.

To lose a path can help a team, if a better one then takes its place. So a lead is averaged over
the opposite changes of the paths too, and the smaller mean counts.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import chain, pairwise

import numpy as np

from gamespace.arrays import Floats
from gamespace.checks.measures.gank_paths import GankPath, GankRules, gank_paths_of
from gamespace.checks.measures.terms import NEAR
from gamespace.model.case import Case

_PRECISION = 0.002  # of the mean
_MOST_GROWTH = np.pi  # of a path for each unit of handicap, if it goes half round a defence

Scores = Callable[[str, list[GankPath], float], Floats]
"""Gives a team's scores from its name, its paths and its handicap."""

Gaps = Callable[[list[list[GankPath]], float], Floats]
"""Gives some gaps from each team's paths, and the share of the margin that the handicap is."""


def mean_leads(
    case: Case,
    rules: GankRules,
    margin: float,
    teams: tuple[str, str],
    scores: Scores,
    least: float = 1e-300,
) -> Floats:
    """For each score, the first team's mean lead over the second.

    It is a share of the larger score, or of `least` if that is more, and at most the exact lead.
    The handicap is also added to each path's length.
    """

    def score(team: str, paths: list[GankPath], handicap: float) -> Floats:
        lengths = (max(path.walk.length + handicap, NEAR * case.map.diagonal) for path in paths)
        longer = [
            replace(path, walk=replace(path.walk, length=length))
            for path, length in zip(paths, lengths, strict=True)
        ]
        return scores(team, longer, handicap)

    def leads(paths: list[list[GankPath]], share: float) -> Floats:
        better, worse = map(score, teams, paths, (share * margin, -share * margin))
        return np.asarray((better - worse) / np.maximum(better, worse).clip(min=least))

    found = leads([gank_paths_of(case, team, rules) for team in teams], 0.0)
    for most in (margin, -margin) if margin else ():
        # A lead that is within the error of a mean is not worth the searches.
        if found.max() > _PRECISION:
            means = mean_gaps(case, rules, {teams[0]: most, teams[1]: -most}, leads, found)
            found = np.minimum(found, means)
        found[found <= _PRECISION] = 0
    return found


def mean_gaps(
    case: Case,
    rules: GankRules,
    most: dict[str, float],
    gaps: Gaps,
    ceilings: Floats | float = np.inf,
) -> Floats:
    """The mean of some gaps, as the teams' handicaps grow together from none to their `most`.

    It is integrated by trapezoids, which are halved only where some path opens, shuts or changes
    course, and only while a mean could lie between 0 and its ceiling.
    """
    margin = max(most.values())

    @cache
    def at(share: float) -> tuple[list[GankPath], Floats]:
        paths = [gank_paths_of(case, team, rules, share * most[team]) for team in most]
        return [*chain(*paths)], gaps(paths, share)

    def error(low: float, high: float) -> Floats:
        is_smooth = _are_alike(at(low)[0], at(high)[0], _MOST_GROWTH * margin * (high - low))
        return np.asarray(np.abs(at(high)[1] - at(low)[1]) * (high - low) / 2 * (not is_smooth))

    shares = [0.0, 1.0]
    while True:
        means: Floats = np.asarray(np.trapezoid([at(one)[1] for one in shares], shares, axis=0))
        errors = np.array([error(*ends) for ends in pairwise(shares)])
        lows, highs = means - errors.sum(axis=0), means + errors.sum(axis=0)
        errors *= (np.minimum(highs, ceilings) > _PRECISION) & (lows < ceilings)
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
