"""Branch and bound over all mappings: finds the best, or counts those that beat a given one."""

import math
from typing import NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats, Ints
from gamespace.games.similarity.assignment import Assignment, assign
from gamespace.games.similarity.cost import cost, noise, spread_out
from gamespace.jit import inlined, kernel
from gamespace.progress import announce

_SLICE = 30_000_000  # steps of arithmetic between two reports of progress
_FEW_SPARE = 3  # with more spare places in B, pairing off every open row costs more than it saves
_FEW_OPEN = 4  # so few rows are quicker to try than to bound


class Boards(NamedTuple):
    """Both tables of times, and what is worked out from them before the search.

    A's places are mapped in their order, so at depth d the first d are settled.
    """

    a: Floats
    b: Floats
    a_order: Ints  # each row's columns, shortest time first
    b_order: Ints
    floor: Floats  # [r, j]: the least squared misfit that A's r can have at B's j


class Stack(NamedTuple):
    """The state of the search, which lets it pause and go on."""

    depth: Ints  # of one element, which is -1 once the search has ended
    mapping: Ints
    is_used: Bools
    squares: Floats  # [d, r, j]: r's squared misfit at j, over the first d columns
    options: Ints  # [d]: the places to try for A's d, most promising first
    bounds: Floats  # [d]: the least that a mapping with each of them can cost
    tried: Ints
    is_mapped: Bools  # scratch, as is the rest
    a_rest: Floats
    b_rest: Floats
    pairing: Floats
    assignment: Assignment


class Found(NamedTuple):
    """The best mapping so far, or the count of those that beat a given one."""

    limit: Floats  # of one element: only mappings that cost less are of interest
    mapping: Ints
    better: Ints  # their number, in one element


def best(a: Floats, b: Floats, known: Ints) -> Ints:
    """The cheapest mapping. That is `known` unless another is better."""
    return _search(a, b, known, False, math.inf)[0]


def count_better(a: Floats, b: Floats, known: Ints, slices: float) -> tuple[int, bool]:
    """How many mappings are better than `known`, and whether `slices` were enough to find all."""
    return _search(a, b, known, True, slices)[1:]


def _search(
    a: Floats, b: Floats, known: Ints, is_counting: bool, slices: float
) -> tuple[Ints, int, bool]:
    n, m, order, margin = len(a), len(b), spread_out(a), noise(a, b)
    found = Found(np.array([cost(a, b, known) - margin]), known[order], np.zeros(1, np.int64))
    a, b = np.ascontiguousarray(a[np.ix_(order, order)]), np.ascontiguousarray(b)
    boards = Boards(a, b, a.argsort(axis=1), b.argsort(axis=1), _floors(a, b))
    stack = Stack(
        np.zeros(1, np.int64), np.zeros(n, np.int64), np.zeros(m, np.bool_), np.zeros((n, n, m)),
        np.zeros((n, m), np.int64), np.zeros((n, m)), np.full(n, -1), np.zeros(n, np.bool_),
        np.zeros((n, n)), np.zeros((m, m)), np.zeros(m + 1), Assignment.with_room(n, m),
    )  # fmt: skip
    while stack.depth[0] >= 0 and slices > 0:
        _branch(boards, stack, found, is_counting, margin)
        slices -= 1
        done = (stack.tried[0] - 1 + max(stack.tried[1] - 1, 0) / (m - 1)) / m
        announce(f"{'Ranking the mapping' if is_counting else 'Proving the best'}: {done:.0%}")
    return found.mapping[order.argsort()], int(found.better[0]), bool(stack.depth[0] < 0)


def _floors(a: Floats, b: Floats) -> Floats:
    """The `floor` of Boards: each time in A's row is at best paired with the nearest in B's."""
    floors = np.empty((len(a), len(b)))
    for place, times in enumerate(np.sort(b, axis=1)):
        above = np.searchsorted(times, a).clip(1, len(b) - 1)
        floors[:, place] = np.minimum((a - times[above - 1]) ** 2, (a - times[above]) ** 2).sum(1)
    return floors


@kernel
def _branch(boards: Boards, stack: Stack, found: Found, is_counting: bool, margin: float) -> None:
    """Carries the search on for one slice.

    The bounds are called from here, since a helper in between would count references to every
    array at every node, and take twice as long.
    """
    n, m = len(boards.a), len(boards.b)
    depth, steps = stack.depth[0], 0
    while depth >= 0 and steps < _SLICE:
        if stack.tried[depth] < 0:
            limit = found.limit[0]
            is_open, steps = _quick_bounds(boards, stack, depth) < limit, steps + 4 * n * m
            if is_open and n - depth > _FEW_OPEN:
                pairings = m - depth if m - n <= _FEW_SPARE else 1
                steps += m * m + n * (n - depth) * (m - n + 1) * pairings
                is_open = _tighten(boards, stack, depth, limit)
            _sort_options(stack, depth, m - depth if is_open else 0, limit)
            stack.tried[depth] = 0 if is_open else m - depth
        at = stack.tried[depth]
        if at == m - depth or stack.bounds[depth, at] >= found.limit[0]:
            depth -= 1
            if depth >= 0:
                stack.is_used[stack.mapping[depth]] = False
            continue
        stack.tried[depth] += 1
        stack.mapping[depth] = place = stack.options[depth, at]
        if depth < n - 1:
            stack.is_used[place] = True
            _settle(boards, stack, depth, place)
            depth += 1
            stack.tried[depth] = -1
        elif is_counting:
            found.better[0] += 1
        else:
            # With all places settled, the bound is the cost.
            found.limit[0] = stack.bounds[depth, at] - margin
            for row in range(n):
                found.mapping[row] = stack.mapping[row]
    stack.depth[0] = depth


@inlined
def _settle(boards: Boards, stack: Stack, depth: int, place: int) -> None:
    """Adds a column to the squared misfits that can still be asked for."""
    before, after = stack.squares[depth], stack.squares[depth + 1]
    for row in range(len(boards.a)):
        first = stack.mapping[row] if row <= depth else 0
        for other in range(first, first + 1 if row <= depth else len(boards.b)):
            gap = boards.a[row, depth] - boards.b[other, place]
            after[row, other] = before[row, other] + gap * gap


@inlined
def _sort_options(stack: Stack, depth: int, count: int, limit: float) -> None:
    """Insertion sort: puts the free places whose bounds are under `limit` first, in order."""
    options, bounds = stack.options[depth], stack.bounds[depth]
    for done in range(1, count):
        at, place, bound = done, options[done], bounds[done]
        while at > 0 and bounds[at - 1] > bound and bound < limit:
            options[at], bounds[at] = options[at - 1], bounds[at - 1]
            at -= 1
        options[at], bounds[at] = place, bound


@inlined
def _quick_bounds(boards: Boards, stack: Stack, depth: int) -> float:
    """Lists the free places, each with the misfits so far as its bound. Returns the least."""
    squares, count, least = stack.squares[depth], 0, np.inf
    for place in range(len(boards.b)):
        if not stack.is_used[place]:
            stack.options[depth, count] = place
            count += 1
    later = _later(boards, stack, depth, depth + 1)
    for at in range(count):
        place = stack.options[depth, at]
        bound = later + math.sqrt(max(squares[depth, place], boards.floor[depth, place]))
        for row in range(depth):
            own = stack.mapping[row]
            gap = boards.a[row, depth] - boards.b[own, place]
            bound += math.sqrt(max(squares[row, own] + gap * gap, boards.floor[row, own]))
        stack.bounds[depth, at], least = bound, min(least, bound)
    return least


@inlined
def _later(boards: Boards, stack: Stack, depth: int, first: int) -> float:
    """The least that the rows from `first` on add, each at the free place that suits it best."""
    later = 0.0
    for row in range(first, len(boards.a)):
        least = np.inf
        for at in range(len(boards.b) - depth):
            place = stack.options[depth, at]
            least = min(least, max(stack.squares[depth, row, place], boards.floor[row, place]))
        later += math.sqrt(least)
    return later


@inlined
def _tighten(boards: Boards, stack: Stack, depth: int, limit: float) -> bool:
    """Raises the bounds to Gilmore and Lawler's, and returns whether they are still under `limit`.

    Each row pairs off its open columns as suits it best, and no two rows share a place.
    """
    n, m, squares, work = len(boards.a), len(boards.b), stack.squares[depth], stack.assignment
    a_rest, b_rest, sums, bound = stack.a_rest, stack.b_rest, stack.pairing, 0.0
    for row in range(n):
        stack.is_mapped[row] = row < depth
    for row in range(depth):
        own = stack.mapping[row]
        _list_open(boards.a, boards.a_order, stack.is_mapped, row, a_rest)
        _list_open(boards.b, boards.b_order, stack.is_used, own, b_rest)
        rest = _pair_off(a_rest[row], b_rest[own], n - depth, m - n, sums)
        bound += math.sqrt(squares[row, own] + rest)
    if bound + _later(boards, stack, depth, depth) >= limit:
        return False
    for row in range(depth, n):
        _list_open(boards.a, boards.a_order, stack.is_mapped, row, a_rest)
    for at in range(m - depth):
        place = stack.options[depth, at]
        if m - n <= _FEW_SPARE:
            _list_open(boards.b, boards.b_order, stack.is_used, place, b_rest)
        for row in range(depth, n):
            square = squares[row, place]
            if m - n <= _FEW_SPARE:
                square += _pair_off(a_rest[row], b_rest[place], n - depth - 1, m - n, sums)
            work.costs[row - depth, at] = math.sqrt(max(square, boards.floor[row, place]))
    bound += assign(work, n - depth, m - depth, limit - bound)
    for at in range(m - depth):
        excess = work.costs[0, at] - work.row_prices[0] - work.column_prices[at]
        stack.bounds[depth, at] = max(stack.bounds[depth, at], bound + excess)
    return bound < limit


@inlined
def _list_open(times: Floats, order: Ints, is_settled: Bools, row: int, rest: Floats) -> None:
    """A row's times to the other open places, shortest first."""
    count = 0
    for at in range(len(times)):
        column = order[row, at]
        # Always writing is quicker than a branch that cannot be foreseen.
        rest[row, count] = times[row, column]
        count += (column != row) & (not is_settled[column])


@inlined
def _pair_off(a: Floats, b: Floats, count: int, spare: int, sums: Floats) -> float:
    """The least sum of squared gaps between two sorted lists, of which B's is longer by `spare`.

    The best pairs never cross, so all that is open is which of B's times to skip.
    """
    if not spare:
        total = 0.0
        for at in range(count):
            total += (a[at] - b[at]) ** 2
        return total
    for skipped in range(spare + 1):
        sums[skipped] = 0.0
    for at in range(count):
        least = np.inf
        for skipped in range(spare + 1):
            gap = a[at] - b[at + skipped]
            least = min(least, sums[skipped] + gap * gap)
            sums[skipped] = least
    return float(sums[spare])
