"""Travel times on a grid of speeds, by Sethian's fast marching with second-order differences."""

import heapq

import numba
import numpy as np


def travel_times(speeds, start, goals, coarse=7, fine=15):
    """From the middle of one pixel to the middles of others. A speed of 0 is wall.

    At corners and changes of speed the error is in proportion to the cell size, so the times on two
    grids, of an odd number of cells to the pixel, are extrapolated to cells of no size.
    """
    rough, close = (_on_grid(speeds, start, goals, cells) for cells in (coarse, fine))
    return (fine * close - coarse * rough) / (fine - coarse)


def _on_grid(speeds, start, goals, fineness):
    fine = np.pad(np.kron(speeds, np.ones((fineness, fineness))), 2)
    x, y = np.array([start, *goals]).T * fineness + fineness // 2 + 2
    return _march(fine, y[0], x[0], fineness // 2)[y[1:], x[1:]] / fineness


@numba.njit(cache=True)
def _march(speeds, row, column, seeded):
    times, done = np.full(speeds.shape, np.inf), speeds == 0
    front = [(0.0, row, column)]
    # Differences are poor near a point source, so its own pixel starts from straight lines.
    for y in range(row - seeded, row + seeded + 1):
        for x in range(column - seeded, column + seeded + 1):
            times[y, x] = np.hypot(y - row, x - column) / speeds[y, x]
            heapq.heappush(front, (times[y, x], y, x))
    while front:
        _, at_y, at_x = heapq.heappop(front)
        if done[at_y, at_x]:
            continue
        done[at_y, at_x] = True
        for y, x in ((at_y - 1, at_x), (at_y + 1, at_x), (at_y, at_x - 1), (at_y, at_x + 1)):
            if done[y, x] or max(abs(y - row), abs(x - column)) <= seeded:
                continue
            (a, p), (b, q) = (
                _upwind(speeds, times, done, y, x, 1, 0),
                _upwind(speeds, times, done, y, x, 0, 1),
            )
            # Solves (p (t - a))² + (q (t - b))² = slowness², or one term if the other is downwind.
            slowness = 1 / speeds[y, x]
            time = min(a + slowness / p, b + slowness / q)
            if time > max(a, b):
                total = p * p + q * q
                root = np.sqrt(total * slowness**2 - (p * q * (a - b)) ** 2)
                time = (p * p * a + q * q * b + root) / total
            if time < times[y, x]:
                times[y, x] = time
                heapq.heappush(front, (time, y, x))
    return times


@numba.njit(cache=True)
def _upwind(speeds, times, done, y, x, down, right):
    """Along one axis, (a, p) such that the slope of the time t is p (t - a)."""
    least, found = np.inf, (np.inf, 1.0)
    for sign in (-1, 1):
        one, two = (y + sign * down, x + sign * right), (y + 2 * sign * down, x + 2 * sign * right)
        if done[one] and times[one] < least:
            least, found = times[one], (times[one], 1.0)
            if done[two] and times[two] <= least and speeds[y, x] == speeds[one] == speeds[two]:
                found = ((4 * least - times[two]) / 3, 1.5)
    return found
