"""A good mapping of boards that are too large to search in full.

The method is iterated local search. Each start pins three far-apart places where they fit best and
assigns the rest, and places are then swapped while that helps. After the starts, it perturbs the
best mapping and swaps again. It is seeded, so it always gives the same mapping.
"""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np
from scipy.optimize import linear_sum_assignment

from gamespace.arrays import Floats, Ints
from gamespace.games.similarity.cost import cost, noise, spread_out
from gamespace.jit import helper, kernel
from gamespace.progress import announce

_EFFORT = 150_000_000  # steps of arithmetic, counting one pass over all swaps for each try
_FEWEST_TRIES = 6
_MOST_PINNINGS = 2000  # the ways to pin the far-apart places that are kept


def good(a: Floats, b: Floats, known: Ints, most_tries: int) -> Ints:
    """The cheapest mapping found. That is `known` unless another is better."""
    n, m, margin = len(a), len(b), noise(a, b)
    a, b = np.ascontiguousarray(a), np.ascontiguousarray(b)
    tries = min(max(_EFFORT // (n * n * m), _FEWEST_TRIES), most_tries)
    random, squares = np.random.default_rng(0), np.empty(n)
    best, least = known, cost(a, b, known)
    starts = islice(_starts(a, b), tries // 2)
    current, current_cost = best, least
    for attempt in range(tries):
        if least <= margin:
            break
        announce(f"Looking for a good mapping: try {attempt + 1} of {tries}")
        start = next(starts, None)
        mapping = current if start is None else start
        places = np.append(mapping, np.setdiff1d(np.arange(m), mapping, assume_unique=True))
        if start is None:
            for row in random.choice(n, random.integers(2, max(3, n // 2 + 1)), replace=False):
                other = random.integers(m)
                places[row], places[other] = places[other], places[row]
        while _swap_all(a, b, places, squares, margin):
            pass
        new_cost = cost(a, b, places[:n])
        # A slightly worse mapping is perturbed too, which leads out of a local minimum.
        if new_cost < current_cost or (start is None and new_cost < 1.01 * least):
            current, current_cost = places[:n], new_cost
        if new_cost < least - margin:
            best, least = places[:n], new_cost
    return best


def _starts(a: Floats, b: Floats) -> Iterator[Ints]:
    """Mappings to start the local search from, the most promising first."""
    n, m = len(a), len(b)
    # Places that are alike see the others at alike times, whatever their order.
    marks = np.linspace(0, 1, min(n, 20))
    a_view, b_view = (np.quantile(times, marks, axis=1).T for times in (a, b))
    unlike = ((a_view[:, None] - b_view) ** 2).mean(axis=2)
    yield _followed(a, b, np.arange(n), linear_sum_assignment(unlike)[1])
    anchors, pins, misfit = spread_out(a)[:3], np.arange(m)[:, None], np.zeros(m)
    for count in range(1, len(anchors)):
        grown = np.repeat(misfit[:, None], m, axis=1)
        for anchor, pin in zip(anchors[:count], pins.T, strict=True):
            grown += (a[anchor, anchors[count]] - b[pin]) ** 2
            grown += (a[anchors[count], anchor] - b.T[pin]) ** 2
            grown[np.arange(len(pin)), pin] = np.inf
        most = min(_MOST_PINNINGS, len(pins) * (m - count))
        kept = np.argsort(grown, axis=None, kind="stable")[:most]
        pins, misfit = np.c_[pins[kept // m], kept % m], grown.ravel()[kept]
    if n == m:
        misfit += unlike[anchors, pins].sum(axis=1)
    for pinned in pins[misfit.argsort(kind="stable")]:
        yield _followed(a, b, anchors, pinned)


def _followed(a: Floats, b: Floats, rows: Ints, places: Ints) -> Ints:
    """Gives every row the place that agrees best with those that are mapped, a few times over."""
    for _ in range(4):
        ours, theirs = np.c_[a[:, rows], a.T[:, rows]], np.c_[b[:, places], b.T[:, places]]
        # The squared gap between two rows, less the part that no choice changes.
        gaps = (theirs**2).sum(axis=1) - 2 * np.einsum("rc,jc->rj", ours, theirs)
        rows, places = linear_sum_assignment(gaps)
    return places.astype(np.int64)


@kernel
def _swap_all(a: Floats, b: Floats, places: Ints, squares: Floats, margin: float) -> bool:
    """Makes each swap that helps, and tells whether any did. `places` ends with the unused ones."""
    total, has_helped = _measure(a, b, places, squares), False
    for first in range(len(a)):
        for second in range(first + 1, len(b)):
            places[first], places[second] = places[second], places[first]
            is_hopeful = _swapped_cost(a, b, places, squares, first, second) < total - margin
            # That sum is rough near 0, so the swap stands only if a fresh one agrees.
            fresh = _measure(a, b, places, squares) if is_hopeful else total
            if fresh < total - margin:
                total, has_helped = fresh, True
                continue
            places[first], places[second] = places[second], places[first]
            if is_hopeful:
                _measure(a, b, places, squares)
    return has_helped


@helper
def _swapped_cost(
    a: Floats, b: Floats, places: Ints, squares: Floats, first: int, second: int
) -> float:
    """The cost after a swap, from each row's squared misfit before it."""
    total = 0.0
    for row in range(len(a)):
        if row in (first, second):
            total += math.sqrt(_square(a, b, places, row))
            continue
        new, old = b[places[row], places[first]], b[places[row], places[second]]
        change = (a[row, first] - new) ** 2 - (a[row, first] - old) ** 2
        if second < len(a):
            change += (a[row, second] - old) ** 2 - (a[row, second] - new) ** 2
        total += math.sqrt(max(squares[row] + change, 0.0))
    return total


@helper
def _measure(a: Floats, b: Floats, places: Ints, squares: Floats) -> float:
    """A mapping's cost. Fills `squares` with each row's squared misfit."""
    total = 0.0
    for row in range(len(a)):
        squares[row] = _square(a, b, places, row)
        total += math.sqrt(squares[row])
    return total


@helper
def _square(a: Floats, b: Floats, places: Ints, row: int) -> float:
    square = 0.0
    for column in range(len(a)):
        square += (a[row, column] - b[places[row], places[column]]) ** 2
    return square
