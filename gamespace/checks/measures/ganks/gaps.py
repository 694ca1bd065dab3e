"""The gaps of the checks on ganks, in a form that changes little by little.

A path opens or shuts at once as a defence or a front moves. So each team's paths are also found
under every *handicap* up to the margin, which moves that moment, and a gap is a mean over them.

To lose a path can help a team, if a better one then takes its place. So the gap that counts is the
least mean from no handicap up to any handicap, in either direction. It is never more than the exact
gap, and it comes to equal the lower side of a jump in that as the jump draws near.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np
import shapely

from gamespace.arrays import Floats
from gamespace.checks.measures.ganks.paths import (
    TO_RANGE,
    GankPath,
    GankRules,
    Handicap,
    gank_paths_of,
)
from gamespace.cores import in_parallel
from gamespace.model.case import Case

PRECISION = 0.002  # of a gap
_EVEN_SHARES = np.linspace(0, 1, 17)  # of the margin, at which the scores are always worked out
_NO_HANDICAP = np.zeros(1)
_SHORTEST = 2**-14  # of the margin: a stretch of handicaps that is not halved again
_ROUGH = 1 / 2, 1 / 8  # the same, for a first look
# Paths that differ count as changing a score this much, since two changes may hide each other.
_LEAST_CHANGE = 0.02

Scores = Callable[[str, list[GankPath], Floats], Floats]
"""Gives a team's scores from its name and paths, with a row for each share of the margin."""


class _Sweep:
    """One team's scores as its handicap grows. The samples crowd round each change of its paths."""

    def __init__(
        self,
        find: Callable[[Handicap], list[GankPath]],
        score: Callable[[list[GankPath], Floats], Floats],
        most: float,
        least: float,
        shortest: float,
    ) -> None:
        """The handicap grows to `most`, and no stretch under a share `shortest` of it is sampled.

        A change of a score is set against the score itself, or `least` if that is more.
        """
        self._find, self._score = find, score
        self._most, self._least, self._shortest = most, least, shortest
        self._paths = cache(lambda share: find(Handicap(share * most, share * most)))
        self._plain_scores = cache(lambda share: score(self._paths(share), _NO_HANDICAP))
        self.samples = [0.0, *self._between(0.0, 1.0)]

    def _between(self, low: float, high: float) -> Iterator[float]:
        """The samples after `low`, up to `high`."""
        if high - low > self._shortest and not self._is_known(low, high):
            yield from self._between(low, middle := (low + high) / 2)
            yield from self._between(middle, high)
        else:
            yield high

    def _is_known(self, low: float, high: float) -> bool:
        """Whether the scores at a stretch's ends give every mean up to it within the PRECISION."""
        before, after = self._plain_scores(low), self._plain_scores(high)
        change = (np.abs(after - before) / np.maximum(after, before).clip(min=self._least)).max()
        harmless = PRECISION * high / (high - low)
        if max(change, _LEAST_CHANGE) <= harmless:
            return True
        # A straight line follows a gradual change far better than a jump.
        return change <= 8 * harmless and self._is_gradual(low, high)

    def _is_gradual(self, low: float, high: float) -> bool:
        """Whether the paths stay the same ones all through a stretch."""
        growth = TO_RANGE * abs(self._most) * (high - low)
        if not _are_alike(self._paths(low), self._paths(high), growth):
            return False
        # A path may come as the map changes, and go again for not being apart. That one shows
        # on the harder end's map, by the easier end's rule.
        easier, harder = (low, high) if self._most > 0 else (high, low)
        mixed = self._find(Handicap(on_map=harder * self._most, on_apart=easier * self._most))
        return _are_alike(mixed, self._paths(harder), growth)

    def scores(self, shares: Floats) -> Floats:
        """The scores at some shares, each blended from the paths at the samples on either side."""
        found = np.zeros((len(shares), self._plain_scores(0.0).shape[1]))
        for sample, only_it in zip(self.samples, np.eye(len(self.samples)), strict=True):
            blend = np.interp(shares, self.samples, only_it)
            near = blend > 0
            found[near] += blend[near, None] * self._score(self._paths(sample), shares[near])
        return found


def gradual_gaps(
    case: Case,
    rules: GankRules,
    most: dict[str, float],
    scores: Scores,
    gaps: Callable[..., Floats],
    least: float = 1e-300,
) -> Floats:
    """The least mean of some gaps, as the teams' handicaps grow together towards `most`, or away.

    `gaps` takes each team's scores in turn, with a row for each handicap.
    """
    exact = (scores(team, gank_paths_of(case, team, rules), _NO_HANDICAP) for team in most)
    found: Floats = gaps(*exact)[0]
    if not any(most.values()):
        return found

    def curves(sign: int, shortest: float, also_at: Floats) -> tuple[Floats, Floats]:
        """The shares of the margin that were sampled, and a row of gaps for each."""

        def sweep(team: str) -> _Sweep:
            find = partial(gank_paths_of, case, team, rules)
            return _Sweep(find, partial(scores, team), sign * most[team], least, shortest)

        sweeps = list(in_parallel(sweep, most))
        shares = np.unique(np.concatenate([also_at, *(one.samples for one in sweeps)]))
        return shares, gaps(*(one.scores(shares) for one in sweeps))

    # The handicap soon turns most small gaps round, and a few searches show that.
    for shortest in _ROUGH:
        if found.max() > PRECISION:
            shares, rough = curves(1, shortest, _NO_HANDICAP)
            found[np.diff(shares) @ np.maximum(rough[:-1], rough[1:]) <= 0] = 0
    for sign in (1, -1):
        if found.max() > PRECISION:  # a gap that is within the error is not worth the searches
            found = np.minimum(found, _least_mean(*curves(sign, _SHORTEST, _EVEN_SHARES)))
    return np.asarray(np.minimum(found, 2 * (found - PRECISION)).clip(min=0))


def gradual_leads(
    case: Case,
    rules: GankRules,
    margin: float,
    teams: tuple[str, str],
    scores: Scores,
    least: float = 1e-300,
) -> Floats:
    """For each score, the first team's lead as a share of the larger, or of `least` if more.

    In place of shares, `scores` gets lengths to add to each path: up to the margin for the first
    team, and as much less for the second.
    """
    most = {teams[0]: margin, teams[1]: -margin}

    def lengthened(team: str, paths: list[GankPath], shares: Floats) -> Floats:
        return scores(team, paths, shares * most[team])

    def leads(better: Floats, worse: Floats) -> Floats:
        return np.asarray((better - worse) / np.maximum(better, worse).clip(min=least))

    return gradual_gaps(case, rules, most, lengthened, leads, least)


def _least_mean(shares: Floats, curves: Floats) -> Floats:
    """For each column of `curves`, the least of its means from 0 up to one of the `shares`.

    A gap of 0.4 that dips to 0.1 has a mean of 0.25 by then, and the later rise does not undo that:

    >>> _least_mean(np.array([0, 0.5, 1]), np.array([[0.4], [0.1], [0.9]])).tolist()
    [0.25]
    """
    areas = (curves[:-1] + curves[1:]) / 2 * np.diff(shares)[:, None]
    return np.asarray((areas.cumsum(axis=0) / shares[1:, None]).min(axis=0))


def _are_alike(some: list[GankPath], others: list[GankPath], growth: float) -> bool:
    """Whether each path of one list is one of the other, but for a `growth` of the defences."""

    def is_in(path: GankPath, paths: list[GankPath]) -> bool:
        lines = [one.plan for one in paths if one.ends == path.ends]
        return bool((shapely.hausdorff_distance(path.plan, lines) <= 1.5 * growth).any())

    return all(is_in(path, others) for path in some) and all(is_in(path, some) for path in others)
