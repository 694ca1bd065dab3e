"""The Hungarian method, for kernels: the cheapest way to give each row a column of its own."""

from typing import NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats, Ints
from gamespace.jit import inlined


class Assignment(NamedTuple):
    """The costs and the working arrays. No cost is less than its row's price plus its column's."""

    costs: Floats
    row_prices: Floats
    column_prices: Floats
    owners: Ints  # each column's row, or -1
    slack: Floats
    before: Ints  # the column before each on the path that is being grown
    is_reached: Bools

    @classmethod
    def with_room(cls, rows: int, columns: int) -> "Assignment":
        floats, ints = np.zeros((2, columns + 1)), np.zeros((2, columns + 1), np.int64)
        costs, is_reached = np.zeros((rows, columns)), np.zeros(columns + 1, np.bool_)
        return cls(costs, np.zeros(rows), floats[0], ints[0], floats[1], ints[1], is_reached)


@inlined
def assign(work: Assignment, rows: int, columns: int, limit: float) -> float:
    """The least cost of assigning the first `rows` to the first `columns`.

    It stops once the cost reaches `limit`, and then returns a lower bound.
    """
    total = 0.0
    for column in range(columns + 1):
        work.owners[column], work.column_prices[column] = -1, 0.0
    for row in range(rows):
        for column in range(columns + 1):
            work.slack[column], work.is_reached[column] = np.inf, False
        # The new row starts in an extra column, and pushes others along to a free one.
        at, work.owners[columns], work.row_prices[row] = columns, row, 0.0
        while work.owners[at] >= 0:
            at, step = _grow(work, at, columns)
            total += step
        if total >= limit:
            break
        while at != columns:
            work.owners[at] = work.owners[work.before[at]]
            at = work.before[at]
    return total


@inlined
def _grow(work: Assignment, at: int, columns: int) -> tuple[int, float]:
    """Reaches the nearest further column, and moves the prices by its distance."""
    work.is_reached[at] = True
    row, nearest, step = work.owners[at], 0, np.inf
    for column in range(columns):
        if not work.is_reached[column]:
            excess = work.costs[row, column] - work.row_prices[row] - work.column_prices[column]
            if excess < work.slack[column]:
                work.slack[column], work.before[column] = excess, at
            if work.slack[column] < step:
                nearest, step = column, work.slack[column]
    for column in range(columns + 1):
        if work.is_reached[column]:
            work.row_prices[work.owners[column]] += step
            work.column_prices[column] -= step
        else:
            work.slack[column] -= step
    return nearest, step
