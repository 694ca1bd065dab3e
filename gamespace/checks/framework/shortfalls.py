"""Picks what to explain in a check that makes several comparisons, such as one for each rank.

The widest gap gives the verdict. But every other that fails needs its findings too, or `diff` and
`accept` would pass a new fault that is smaller than a known one.
"""

from collections.abc import Sequence
from dataclasses import replace

from gamespace.checks.framework.standings import Standings, widest

Shortfall = tuple[int, Standings]
"""The index of a comparison, and its standings with just one team behind the best."""


def shortfalls(comparisons: Sequence[Standings], tolerance: float) -> list[Shortfall]:
    """The widest gap, if there is any, and then every other that is over the tolerance.

    >>> ranks = [Standings.of({"blue": 10, "red": red}) for red in (9.5, 12.5, 5)]
    >>> [(at, one.worst, one.gap) for at, one in shortfalls(ranks, tolerance=0.1)]
    [(2, 'red', 0.5), (1, 'blue', 0.2)]
    """
    first = widest(comparisons)
    found = [
        (at, replace(one, worst=team, leads={team: one.leads[team]}))
        for at, one in enumerate(comparisons)
        if at == first or one.gap > tolerance
        for team in one.trailing(tolerance)
    ]
    return sorted(found, key=lambda pair: -round(pair[1].gap, 7))


def shortfalls_by_team(ranks: Sequence[Standings], tolerance: float) -> list[Shortfall]:
    """Of the `shortfalls` at several ranks, each team's widest.

    One thing that moves shifts the ranks of others, though always to the same team's harm. So the
    findings for a team should come from setting each of its things beside its counterpart.
    """
    first: dict[str, Shortfall] = {}
    for at, one in shortfalls(ranks, tolerance):
        first.setdefault(one.worst, (at, one))
    return list(first.values())
