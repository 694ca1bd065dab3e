"""Improves chains that are too long to solve exactly, by taking them apart and rebuilding them.

A library keeps the best chain for each slot of time and each ending (MAP-Elites: Mouret and Clune,
2015), so that chains into different parts of the map do not crowd each other out.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats, Ints
from gamespace.jit import helper, kernel

_SLOTS, _ENDINGS = 128, 64
_TRIES_A_RESOURCE, _MOST_TRIES, _BATCH = 4000, 600_000, 20_000
_MOST_CUT = 8  # resources taken out of a chain at once
_NEARBY = 12  # how many of a resource's neighbours may be put next to it
_TIE = 1e-9  # rounding must not steer the search, or a mirrored map would get other chains


class _Library(NamedTuple):
    legs: Floats  # by hops spent, start and resource. The last start is the base
    nearest: Ints  # for each start, the resources in order of their legs
    worth: Floats
    horizon: float
    rate: float  # what a second is worth, so as to compare two chains in one slot
    # These are by slot and ending.
    values: Floats
    times: Floats
    sizes: Ints
    orders: Ints


class _Draft(NamedTuple):
    """The chain that is being rebuilt."""

    order: Ints
    taken: Bools
    times: Floats  # by the most hops spent


def rebuilt(
    legs: Floats, worth: Floats, horizon: float, orders: Sequence[list[int]]
) -> list[tuple[float, list[int]]]:
    """Better chains than `orders`, as (time, order). The last row of `legs` is from the base."""
    count, shape = len(worth), (_SLOTS, min(len(worth), _ENDINGS))
    library = _Library(
        legs,
        np.argsort((legs[-1] / horizon).round(9), axis=1, kind="stable"),
        worth,
        horizon,
        max(worth[order].sum() for order in orders) / horizon,
        np.full(shape, -np.inf),
        np.zeros(shape),
        np.zeros(shape, np.int64),
        np.zeros((*shape, count), np.int64),
    )
    draft = _Draft(np.empty(count, np.int64), np.empty(count, np.bool_), np.empty(len(legs)))
    for order in orders:
        draft.order[: len(order)] = order
        _offer(library, draft, len(order))
    random = np.random.default_rng(0)
    for _ in range(0, min(_TRIES_A_RESOURCE * count, _MOST_TRIES), _BATCH):
        _rebuild(library, draft, random.random((_BATCH, 3, _MOST_CUT + 6)))

    cells = np.argsort(library.times, axis=None)
    records = np.maximum.accumulate(library.values.flat[cells].clip(min=0))
    best = zip(*np.unravel_index(cells[np.diff(records, prepend=0) > 0], shape), strict=True)
    return [(library.times[at], library.orders[at][: library.sizes[at]].tolist()) for at in best]


@kernel
def _rebuild(library: _Library, draft: _Draft, dice: Floats) -> None:
    """One try for each three rows of `dice`, which are random numbers from 0 to 1."""
    count = len(library.worth)
    for turn in range(len(dice)):
        die = dice[turn, 0]
        slot = int(die[0] ** 0.5 * _SLOTS)  # long chains take more tries to get right
        ending = _good_ending(library, slot, die[1], die[2])
        size = library.sizes[slot, ending]
        if not size:
            continue
        for at in range(size):
            draft.order[at] = library.orders[slot, ending, at]
        place, cut = int(die[3] * size), int(die[4] * _MOST_CUT)
        centre = draft.order[place]
        if die[5] < 0.4:
            before = draft.order[place - 1] if place else count
            _reverse(draft, size, place, _neighbour(library, before, die[6] ** 2, _NEARBY))
            _offer(library, draft, size)
        size = _cut(library, draft, size, centre, cut)
        legs = library.legs[int(die[7] * len(library.legs))]
        for added in range(int(die[8] * (cut + 3)) + 1):
            if die[9] < 0.3 and size:  # spend the time that was saved elsewhere on the chain
                centre = draft.order[int(dice[turn, 1, added] * size)]
            new = _neighbour(library, centre, dice[turn, 2, added], cut + 4)
            if not draft.taken[new]:
                _insert(legs, draft, size, new)
                size += 1
        _offer(library, draft, size)


@kernel
def _offer(library: _Library, draft: _Draft, size: int) -> None:
    """Keeps each beginning of the draft that beats the chain in its place in the library."""
    times, value, before = draft.times, 0.0, len(library.worth)
    for used in range(len(times)):
        times[used] = 0.0
    for place in range(size):
        last = draft.order[place]
        for used in range(len(times) - 1, -1, -1):
            times[used] += library.legs[0, before, last]
            for spent in range(1, used + 1):
                by_hop = times[used - spent] + library.legs[spent, before, last]
                times[used] = min(times[used], by_hop)
        time, value, before = times[-1], value + library.worth[last], last
        if time >= library.horizon:
            return
        slot, ending = int(time / library.horizon * _SLOTS), last % _ENDINGS
        if value * (1 - _TIE) - library.rate * time > _score(library, slot, ending):
            library.values[slot, ending], library.times[slot, ending] = value, time
            library.sizes[slot, ending] = place + 1
            for at in range(place + 1):
                library.orders[slot, ending, at] = draft.order[at]


@helper
def _score(library: _Library, slot: int, ending: int) -> float:
    return float(library.values[slot, ending] - library.rate * library.times[slot, ending])


@helper
def _good_ending(library: _Library, slot: int, first: float, choosy: float) -> int:
    """The best of some of a slot's chains: mostly of a few, and now and then of all."""
    endings = library.sizes.shape[1]
    best = start = int(first * endings)
    for step in range(int(endings * choosy**2)):
        other = (start + step) % endings
        margin = _TIE * library.rate * library.horizon
        if _score(library, slot, other) > _score(library, slot, best) + margin:
            best = other
    return best


@helper
def _neighbour(library: _Library, start: int, die: float, among: int) -> int:
    return int(library.nearest[start, int(die * min(among, len(library.worth)))])


@helper
def _reverse(draft: _Draft, size: int, place: int, until: int) -> None:
    """Turns round the stretch from a place to a resource, or to the end if that is not taken."""
    order, other = draft.order, size - 1
    for at in range(size):
        if order[at] == until:
            other = at
    first, last = (place, other) if other >= place else (other + 1, place - 1)
    for step in range((last - first + 1) // 2):
        order[first + step], order[last - step] = order[last - step], order[first + step]


@helper
def _cut(library: _Library, draft: _Draft, size: int, centre: int, cut: int) -> int:
    """Takes out the `cut` resources nearest to one, and returns the size that is left."""
    for resource in range(len(draft.taken)):
        draft.taken[resource] = False
    for at in range(size):
        draft.taken[draft.order[at]] = True
    for rank in range(min(cut, len(draft.taken))):
        draft.taken[library.nearest[centre, rank]] = False
    left = 0
    for at in range(size):
        if draft.taken[draft.order[at]]:
            draft.order[left] = draft.order[at]
            left += 1
    return left


@helper
def _insert(legs: Floats, draft: _Draft, size: int, new: int) -> None:
    """Puts a resource where it adds the least time."""
    order, base = draft.order, len(legs) - 1
    place, least = size, legs[order[size - 1] if size else base, new]
    for at in range(size):
        before = order[at - 1] if at else base
        by_new, direct = legs[before, new] + legs[new, order[at]], legs[before, order[at]]
        if by_new * (1 + _TIE) - direct < least:
            place, least = at, by_new - direct
    for at in range(size, place, -1):
        order[at] = order[at - 1]
    order[place], draft.taken[new] = new, True
