"""Improves chains that are too long to solve exactly, by ruin and recreate.

An archive keeps the best chain for each slot of time and each last resource (MAP-Elites: Mouret and
Clune, 2015), so that chains into different parts of the map do not crowd each other out.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, SmallInts
from gamespace.jit import helper, kernel

_SLOTS, _ENDINGS = 128, 64
_TRIES_A_RESOURCE, _MOST_TRIES, _BATCH = 4000, 600_000, 20_000
# After so many tries, the search ends once the latter half of them has gained under this share.
_PATIENCE, _LEAST_GAIN = 200_000, 0.003
_MOST_CUT = 8  # resources taken out of a chain at once
_NEARBY = 12  # how many of a resource's neighbours may be put next to it
_TIE = 1e-9  # rounding must not steer the search, or a mirrored map would get other chains


class _Archive(NamedTuple):
    """The problem, and the best chain so far for each slot of time and each ending."""

    legs: Floats  # by hops spent, start and resource. The last start is the base
    nearest: Ints  # for each start, the resources in order of their legs
    worth: Floats
    horizon: float
    rate: float  # what a second is worth, so as to compare two chains in one slot
    # These are by slot and ending.
    values: Floats
    times: Floats
    sizes: Ints
    orders: SmallInts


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
    archive = _Archive(
        legs,
        np.argsort((legs[-1] / horizon).round(9), axis=1, kind="stable"),
        worth,
        horizon,
        max(worth[order].sum() for order in orders) / horizon,
        np.full(shape, -np.inf),
        np.zeros(shape),
        np.zeros(shape, np.int64),
        np.zeros((*shape, count), np.int32),
    )
    draft = _Draft(np.empty(count, np.int64), np.empty(count, np.bool_), np.empty(len(legs)))
    for order in orders:
        draft.order[: len(order)] = order
        _seed(archive, draft, len(order))
    _search(archive, draft, min(_TRIES_A_RESOURCE * count, _MOST_TRIES))

    cells = np.argsort(archive.times, axis=None)
    records = np.maximum.accumulate(archive.values.flat[cells].clip(min=0))
    best = zip(*np.unravel_index(cells[np.diff(records, prepend=0) > 0], shape), strict=True)
    return [(archive.times[at], archive.orders[at][: archive.sizes[at]].tolist()) for at in best]


def _search(archive: _Archive, draft: _Draft, most_tries: int) -> None:
    """Improves the archive batch by batch, until the tries run out or no longer pay."""
    random, hauls = np.random.default_rng(0), [0.0]
    for batch in range(1, math.ceil(most_tries / _BATCH) + 1):
        _rebuild(archive, draft, random.random((_BATCH, 3, _MOST_CUT + 6)))
        hauls.append(np.maximum.accumulate(archive.values.max(axis=1).clip(min=0)).mean())
        if batch * _BATCH >= _PATIENCE and hauls[batch] < hauls[batch // 2] * (1 + _LEAST_GAIN):
            return


@kernel
def _rebuild(archive: _Archive, draft: _Draft, dice: Floats) -> None:
    """Ruin and recreate: takes a chain, cuts out nearby resources, and inserts others.

    It makes one try for each three rows of `dice`, which are random numbers from 0 to 1. No entry
    of the archive ever gets worse.
    """
    count = len(archive.worth)
    for turn in range(len(dice)):
        die = dice[turn, 0]
        slot = int(die[0] ** 0.5 * _SLOTS)  # long chains take more tries to get right
        ending = _good_ending(archive, slot, die[1], die[2])
        size = archive.sizes[slot, ending]
        if not size:
            continue
        for at in range(size):
            draft.order[at] = archive.orders[slot, ending, at]
        place, cut = int(die[3] * size), int(die[4] * _MOST_CUT)
        centre = draft.order[place]
        if die[5] < 0.4:
            before = draft.order[place - 1] if place else count
            _reverse(draft, size, place, _neighbour(archive, before, die[6] ** 2, _NEARBY))
            _offer(archive, draft, size)
        size = _cut(archive, draft, size, centre, cut)
        legs = archive.legs[int(die[7] * len(archive.legs))]
        for added in range(int(die[8] * (cut + 3)) + 1):
            if die[9] < 0.3 and size:  # spend the time that was saved elsewhere on the chain
                centre = draft.order[int(dice[turn, 1, added] * size)]
            new = _neighbour(archive, centre, dice[turn, 2, added], cut + 4)
            if not draft.taken[new]:
                _insert(legs, draft, size, new)
                size += 1
        _offer(archive, draft, size)


@kernel
def _seed(archive: _Archive, draft: _Draft, size: int) -> None:
    """`_offer`, for Python to call."""
    _offer(archive, draft, size)


@helper
def _offer(archive: _Archive, draft: _Draft, size: int) -> None:
    """Puts each prefix of the draft in the archive, if it beats the chain in its slot."""
    times, value, before = draft.times, 0.0, len(archive.worth)
    for used in range(len(times)):
        times[used] = 0.0
    for place in range(size):
        last = draft.order[place]
        for used in range(len(times) - 1, -1, -1):
            times[used] += archive.legs[0, before, last]
            for spent in range(1, used + 1):
                by_hop = times[used - spent] + archive.legs[spent, before, last]
                times[used] = min(times[used], by_hop)
        time, value, before = times[-1], value + archive.worth[last], last
        if time >= archive.horizon:
            return
        slot, ending = int(time / archive.horizon * _SLOTS), last % _ENDINGS
        if value * (1 - _TIE) - archive.rate * time > _score(archive, slot, ending):
            archive.values[slot, ending], archive.times[slot, ending] = value, time
            archive.sizes[slot, ending] = place + 1
            for at in range(place + 1):
                archive.orders[slot, ending, at] = draft.order[at]


@helper
def _score(archive: _Archive, slot: int, ending: int) -> float:
    """The value of an archived chain, less the worth of the time that it takes."""
    return float(archive.values[slot, ending] - archive.rate * archive.times[slot, ending])


@helper
def _good_ending(archive: _Archive, slot: int, first: float, choosy: float) -> int:
    """Tournament selection among a slot's chains: mostly of a few, and now and then of all."""
    endings = archive.sizes.shape[1]
    best = start = int(first * endings)
    for step in range(int(endings * choosy**2)):
        other = (start + step) % endings
        margin = _TIE * archive.rate * archive.horizon
        if _score(archive, slot, other) > _score(archive, slot, best) + margin:
            best = other
    return best


@helper
def _neighbour(archive: _Archive, start: int, die: float, among: int) -> int:
    """One of the `among` resources nearest to `start`, picked by a number from 0 to 1."""
    return int(archive.nearest[start, int(die * min(among, len(archive.worth)))])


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
def _cut(archive: _Archive, draft: _Draft, size: int, centre: int, cut: int) -> int:
    """Takes out the `cut` resources nearest to one, and returns the size that is left."""
    for resource in range(len(draft.taken)):
        draft.taken[resource] = False
    for at in range(size):
        draft.taken[draft.order[at]] = True
    for rank in range(min(cut, len(draft.taken))):
        draft.taken[archive.nearest[centre, rank]] = False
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
