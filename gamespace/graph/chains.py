"""The most value that one player can collect by each moment: the orienteering problem.

Up to EXACT resources in reach it is solved by Held and Karp's dynamic programme. Beyond that it is
bracketed, from below by the chains that a search finds and from above by a relaxation.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gamespace.arrays import Floats, Ints
from gamespace.graph.beam import beams
from gamespace.graph.rebuild import rebuilt
from gamespace.jit import helper, kernel

EXACT = 18
_MOST_STEPS = 1024


@dataclass(frozen=True)
class ChainProblem:
    """One player's resources, the times between them, and the time limit. All are in seconds.

    A leg's time includes claiming the resource at its end. The first axis of `first_legs` and
    `legs` is the number of hops spent on the leg.
    """

    first_legs: Floats  # from the base to each resource
    legs: Floats  # from each resource to each
    claims: Floats  # how long each resource takes to claim
    values: Floats
    horizon: float

    def only(self, which: Ints) -> "ChainProblem":
        """The same problem with only some of the resources, in the order given."""
        legs = np.ascontiguousarray(self.legs[:, which][:, :, which])
        first_legs = np.ascontiguousarray(self.first_legs[:, which])
        return ChainProblem(first_legs, legs, self.claims[which], self.values[which], self.horizon)


@dataclass(frozen=True)
class ValueCurve:
    """A rising step function: the value that is in hand from each time on."""

    times: Floats
    values: Floats

    @classmethod
    def best_of(cls, times: Floats, values: Floats, horizon: float) -> "ValueCurve":
        """The most value by each time up to `horizon`, among chains of these times and values."""
        in_time = times <= horizon
        times, values = np.append(0, times[in_time]), np.append(0, values[in_time])
        order = np.lexsort((-values, times))
        record = np.maximum.accumulate(values[order])
        rises = np.diff(record, prepend=-1) > 1e-12 * record[-1]
        return cls(times[order][rises], record[rises])

    def at(self, times: Floats) -> Floats:
        """The value in hand at each of some times."""
        return self.values[np.searchsorted(self.times, times, side="right") - 1]

    def mean(self, horizon: float) -> float:
        """The value in hand, averaged over the time from 0 to `horizon`."""
        return float(self.values @ np.diff(self.times, append=horizon) / horizon)


@dataclass(frozen=True)
class Chains:
    """The best chains that were found for each moment, and an upper bound on any chain."""

    found: ValueCurve
    orders: list[list[int]]  # for each step of `found`, the resources that it takes
    problem: ChainProblem  # with only the resources that can be had in time, the nearest first

    @property
    def in_reach(self) -> int:
        """How many resources can be had within the horizon."""
        return len(self.problem.values)

    @cached_property
    def most(self) -> ValueCurve:
        """What no chain can beat. With many resources this is slow, and no verdict needs it."""
        if self.in_reach <= EXACT:
            return self.found
        problem, found = self.problem, self.found
        arrivals, relaxed = problem.first_legs.min(axis=0), _relaxed(problem)
        moments = np.concatenate([found.times, relaxed.times, arrivals])
        all_near = ValueCurve.best_of(arrivals, problem.values.cumsum(), problem.horizon)
        # Until one more resource comes in reach, the exact part is all there is.
        bound = np.minimum(relaxed.at(moments), all_near.at(moments)) * (moments >= arrivals[EXACT])
        return ValueCurve.best_of(moments, np.maximum(bound, found.at(moments)), problem.horizon)

    def by(self, time: float) -> list[int]:
        """The resources, in order, of the best chain that is done by a time."""
        return self.orders[int(np.searchsorted(self.found.times, time, side="right")) - 1]


def best_chains(problem: ChainProblem) -> Chains:
    """The most valuable chain of resources for each moment up to the horizon.

    A resource worth 1 is 2 s from the base, one worth 5 is 4 s away, and they are 3 s apart:

    >>> first_legs, legs = np.array([[2.0, 4]]), np.array([[[0.0, 3], [3, 0]]])
    >>> chains = best_chains(ChainProblem(first_legs, legs, np.zeros(2), np.array([1.0, 5]), 10.0))
    >>> chains.found.times.tolist(), chains.found.values.tolist()
    ([0.0, 2.0, 4.0, 5.0], [0.0, 1.0, 5.0, 6.0])
    >>> chains.by(4.5), chains.by(5)
    ([1], [0, 1])
    """
    arrivals = problem.first_legs.min(axis=0)
    nearest = np.argsort(arrivals, kind="stable")[: (arrivals <= problem.horizon).sum()]
    problem = problem.only(nearest)
    tried = _exact(problem) if len(nearest) <= EXACT else _searched(problem)
    times = np.array([time for time, _ in tried])
    values = np.array([problem.values[order].sum() for _, order in tried])
    found = ValueCurve.best_of(times, values, problem.horizon)
    orders: list[list[int]] = [
        nearest[tried[np.where(times == time, values, -1).argmax()][1]].tolist() if value else []
        for time, value in zip(found.times, found.values, strict=True)
    ]
    return Chains(found, orders, problem)


def _searched(problem: ChainProblem) -> list[tuple[float, list[int]]]:
    """Good chains as (time, order). None among the first EXACT resources alone beats them."""
    legs = np.concatenate([problem.legs, problem.first_legs[:, None]], axis=1)
    beamed = _from_beams(legs, problem.values, problem.horizon)
    # Once a chain is worth as much as all of those together, no later one among them can win.
    few = problem.only(np.arange(EXACT))
    outdone = (time for time, order in beamed if problem.values[order].sum() >= few.values.sum())
    tried = _exact(replace(few, horizon=min(outdone, default=problem.horizon))) + beamed
    return tried + rebuilt(legs, problem.values, problem.horizon, [order for _, order in tried])


def _exact(problem: ChainProblem) -> list[tuple[float, list[int]]]:
    """The quickest chain for each value worth having, as (time, order)."""
    layers, count = problem.first_legs.shape
    soonest = np.empty((1 << count, count, layers))
    times, values = np.full(1 << count, np.inf), np.zeros(1 << count)
    _fill(problem.first_legs, problem.legs, problem.values, problem.horizon, soonest, times, values)
    curve = ValueCurve.best_of(times, values, problem.horizon)
    chains = []
    for time, value in zip(curve.times, curve.values, strict=True):
        taken = int(np.where(times == time, values, -1).argmax()) if value else 0
        order: list[int] = []
        rest = np.zeros((count, layers))  # the time from each state to the one that came next
        while taken:
            last, used = np.unravel_index((soonest[taken] + rest).argmin(), rest.shape)
            order.append(int(last))
            taken ^= 1 << int(last)
            rest = np.full((count, layers), np.inf)
            rest[:, : used + 1] = problem.legs[used::-1, :, last].T
        chains.append((float(time), order[::-1]))
    return chains


@helper
def _open(soonest: Floats, values: Floats, worth: Floats, taken: int) -> None:
    """Starts the row of a set of resources: sums its value, and marks each ending as unreached."""
    for last in range(len(worth)):
        values[taken] += worth[last] * (taken >> last & 1)
        for used in range(soonest.shape[2]):
            soonest[taken, last, used] = np.inf


@kernel
def _fill(
    first_legs: Floats,
    legs: Floats,
    worth: Floats,
    horizon: float,
    soonest: Floats,
    times: Floats,
    values: Floats,
) -> None:
    """Held and Karp's dynamic programme, over sets of resources as bit masks.

    `soonest[taken, last, hops]` is the least time for a set, ending at one of it. A set comes after
    all its subsets, so its row is final when it is read. Most sets are out of reach, so a row is
    left blank until a chain gets to it.
    """
    layers, count = first_legs.shape
    for last in range(count):
        _open(soonest, values, worth, 1 << last)
        for used in range(layers):
            soonest[1 << last, last, used] = first_legs[used, last]
    for taken in range(1, 1 << count):
        for last in range(count if values[taken] else 0):
            for used in range(layers):
                time = soonest[taken, last, used]
                if time > horizon or (used and time >= soonest[taken, last, used - 1]):
                    continue
                times[taken] = min(times[taken], time)
                for onward in range(count):
                    more = taken | 1 << onward
                    for spent in range(layers - used if more != taken else 0):
                        arrival = time + legs[spent, last, onward]
                        if arrival > horizon:
                            continue
                        if not values[more]:
                            _open(soonest, values, worth, more)
                        if arrival < soonest[more, onward, used + spent]:
                            soonest[more, onward, used + spent] = arrival


def _from_beams(legs: Floats, worth: Floats, horizon: float) -> list[tuple[float, list[int]]]:
    """The beam search's chains that no other of their length beats, as (time, order)."""
    return [
        (float(beam.times[at]), beam.orders[at, 1:].tolist())
        for beam in beams(legs, worth, horizon)
        for best in [ValueCurve.best_of(beam.times, beam.values, horizon)]
        for at in np.flatnonzero(np.isin(beam.times, best.times))
    ]


def _relaxed(problem: ChainProblem) -> ValueCurve:
    """A curve that no chain beats, by the moats of Jünger and Pulleyblank (1995).

    Moats grow round clusters of resources until they meet. A chain crosses each moat round what it
    takes twice, or once if it ends inside, and moats nest, so the best such sum is a tree knapsack.
    """
    horizon, count = problem.horizon, len(problem.values)
    walks = problem.legs.min(axis=0) - problem.claims
    gaps = np.full((count + 1, count + 1), np.inf)  # the last row and column are the base's cluster
    gaps[:count, :count] = np.minimum(walks, walks.T)
    gaps[count, :count] = gaps[:count, count] = problem.first_legs.min(axis=0) - problem.claims
    np.fill_diagonal(gaps, np.inf)
    # For each cluster: the curve of a chain that comes back out of it, and of one that ends in it.
    curves = [
        (curve, curve)
        for time, value in zip([*problem.claims, 0], [*problem.values, 0], strict=True)
        for curve in [ValueCurve.best_of(np.array([time]), np.array([value]), horizon)]
    ]
    growing, born, now = np.arange(count + 1) < count, np.zeros(count + 1), 0.0
    for _ in range(count):
        closing = growing[:, None] * 1.0 + growing
        wait = np.where(closing > 0, gaps / closing.clip(min=1), np.inf)
        one, other = sorted(np.unravel_index(wait.argmin(), wait.shape))
        gaps -= closing * wait[one, other]
        now += wait[one, other]
        parts = []
        for at in (one, other):
            moat = (now - born[at]) * growing[at]
            parts.append((_delayed(curves[at][0], 2 * moat), _delayed(curves[at][1], moat)))
        (through, ending), (other_through, other_ending) = parts
        curves[other] = (
            _together([(through, other_through)], horizon),
            _together([(ending, other_through), (through, other_ending)], horizon),
        )
        gaps[other] = gaps[:, other] = np.minimum(gaps[one], gaps[other])
        gaps[one] = gaps[:, one] = gaps[other, other] = np.inf
        growing[one], born[other] = False, now
    return curves[count][1]


def _delayed(curve: ValueCurve, delay: float) -> ValueCurve:
    """The same curve, `delay` seconds later."""
    return ValueCurve(np.append(0, curve.times + max(delay, 0)), np.append(0, curve.values))


def _together(pairs: list[tuple[ValueCurve, ValueCurve]], horizon: float) -> ValueCurve:
    """The best of sharing the time between the two curves of any pair."""
    times = np.concatenate([np.add.outer(one.times, other.times).ravel() for one, other in pairs])
    values = np.concatenate([np.add.outer(a.values, b.values).ravel() for a, b in pairs])
    curve = ValueCurve.best_of(times, values, horizon)
    if len(curve.times) <= _MOST_STEPS:
        return curve
    # Fewer steps, rounded up, keep the next product small.
    unit = 2.0 ** np.ceil(np.log2(curve.values[-1] / _MOST_STEPS))
    return ValueCurve.best_of(curve.times, np.ceil(curve.values / unit) * unit, horizon)
