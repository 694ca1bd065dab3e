"""The margin: a time that does not count. It is the one allowance that the checks make."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from gamespace.arrays import Floats, Ints
from gamespace.checks.framework.standings import NOISE
from gamespace.checks.measures.terms import NO_WAY, base_to_base, spawn_to_spawn
from gamespace.mapfile.schema import CheckSettings
from gamespace.model.case import Case

DEFAULT_SHARE = 0.02  # of the shortest walk between rival bases


@dataclass(frozen=True)
class Margin:
    """The margin as the length that an agent walks in that time.

    >>> margin = Margin(2.0)
    >>> margin.excess(np.array([1.5, 5.0, -5.0])).tolist()
    [0.0, 3.0, -3.0]
    >>> margin.credit(np.array([2.0, 4.0, 7.0])).tolist()
    [0.0, 0.5, 1.0]
    """

    length: float
    rounding: float = 0.0  # lengths that differ by less are equal even with no margin

    @classmethod
    def of(cls, case: Case, settings: CheckSettings) -> Self:
        """The check's own margin, or else the map's, or else the default."""
        seconds = case.map.file.margin if settings.margin is None else settings.margin
        length = DEFAULT_SHARE * span(case) if seconds is None else seconds * case.speed
        return cls(length, NOISE * case.map.diagonal)

    def at_least_default(self, case: Case) -> Self:
        """This margin, or the default if that is longer.

        It tells which things were meant to be alike, and a finer margin must not change that.
        """
        return replace(self, length=max(self.length, DEFAULT_SHARE * span(case)))

    @property
    def shortest_walk(self) -> float:
        """A shorter walk counts as this long, so that nothing that is divided by it blows up."""
        return max(5 * self.length, self.rounding)

    def excess(self, differences: Floats) -> Floats:
        """What is left of each difference between two walks, once the margin is taken off."""
        is_over = abs(differences) > (self.length or self.rounding)
        return np.where(is_over, differences - np.sign(differences) * self.length, 0)

    def gaps(self, shorter: Floats | float, longer: Floats | float) -> Floats:
        """The `excess` of each walk over a shorter one, as a share of the longer.

        >>> float(Margin(2.0).gaps(30.0, 40.0))
        0.2
        """
        near, far = (np.clip(walks, self.shortest_walk, NO_WAY) for walks in (shorter, longer))
        return np.asarray(self.excess(far - near) / far)

    def credit(self, leads: Floats, least: Floats | float = 0.0) -> Floats:
        """How far each lead wins its race: not at all within the margin, and wholly from three.

        `least` stands in for the margin where it is longer.
        """
        length = np.maximum(max(self.length, self.rounding), least)
        return np.asarray(((leads - length) / (2 * length)).clip(0, 1))


def span(case: Case) -> float:
    """The shortest walk between rival bases, or the floor's diagonal if there is no such walk.

    With no teams it is the mean walk between spawns, since two of those may stand side by side.
    """
    walk = np.inf
    if len(case.teams) > 1:
        walk = base_to_base(case)
    elif case.spawns:
        walk = spawn_to_spawn(case)
    return walk if 0 < walk < np.inf else case.map.diagonal


def lined_up(
    keys: tuple[Floats, Floats], weights: tuple[Floats, Floats]
) -> tuple[Ints, Ints, Floats]:
    """Sets two teams' things side by side, each team's in the order of its keys.

    The first unit of one team's weight stands beside the first of the other's, and so on: this is
    optimal transport in one dimension. So each thing meets its counterpart without anybody saying
    which that is, and a thing that moves changes the result smoothly. Returns three arrays with an
    entry for each slice of weight: the first team's thing, the second team's, and the weight.

    >>> ours, theirs = np.array([9.0, 1.0]), np.array([2.0, 8.0])
    >>> [part.tolist() for part in lined_up((ours, theirs), (np.array([1, 2]), np.array([1, 2])))]
    [[1, 1, 0], [0, 1, 1], [1, 1, 1]]
    """
    orders = [np.argsort(key, kind="stable") for key in keys]
    totals = [weight[order].cumsum() for weight, order in zip(weights, orders, strict=True)]
    ends = np.union1d(*totals)
    ends = ends[(ends > 0) & (ends <= min(total[-1] for total in totals))]
    one, other = (
        order[np.searchsorted(total, ends)] for order, total in zip(orders, totals, strict=True)
    )
    return one, other, np.diff(ends, prepend=0)


def within_margin(margin: Margin, one: Floats, other: Floats) -> tuple[Floats, Floats]:
    """Two teams' walks, each pair drawn together by up to the margin. An endless one is kept."""
    is_real = np.isfinite(one) & np.isfinite(other)
    difference = np.subtract(other, one, out=np.zeros(len(one)), where=is_real)
    forgiven = difference - margin.excess(difference)
    return one + forgiven / 2, other - forgiven / 2
