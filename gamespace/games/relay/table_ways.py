"""Walks by a table of times, which is read as a road from each place to each.

An actor that stops on a road goes on to its end or back to its start, whichever makes the whole
way shorter. Part of a road takes that part of its time in the direction walked.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from gamespace.arrays import Floats
from gamespace.checks.framework.standings import NOISE
from gamespace.games.layout import layout


class _OnRoad(NamedTuple):
    """Where between two places an actor broke off a walk."""

    start: int
    end: int
    share: float  # of the road that is behind it


class TableWays:
    """The `Ways` of a table of times, which are the same for every team."""

    def __init__(self, table: Floats) -> None:
        self.table, self.tie = table, NOISE

    def times(self, spot: int | _OnRoad) -> list[float]:
        if isinstance(spot, int):
            return list(self.table[spot].tolist())
        exits = self._exits(spot)
        return list(np.minimum(*(time + self.table[place] for place, time in exits)).tolist())

    def stop(self, spot: int | _OnRoad, goal: int, lot: float, elapsed: float) -> int | _OnRoad:
        if not isinstance(spot, int):
            place, time = self._exit(spot, goal, lot)
            if elapsed < time:
                target = 1 if place == spot.end else 0
                return spot._replace(share=spot.share + elapsed / time * (target - spot.share))
            spot, elapsed = place, elapsed - time
        whole = float(self.table[spot, goal])
        return _OnRoad(spot, goal, elapsed / whole) if elapsed < whole else goal

    def trail(self, spot: int | _OnRoad, goal: int, lot: float) -> Floats:
        positions = self.positions
        if isinstance(spot, int):
            return np.column_stack([[0, self.table[spot, goal]], positions[[spot, goal]]])
        place, time = self._exit(spot, goal, lot)
        here = positions[spot.start] + spot.share * (positions[spot.end] - positions[spot.start])
        times = [0, time, time + self.table[place, goal]]
        return np.column_stack([times, [here, positions[place], positions[goal]]])

    @cached_property
    def positions(self) -> Floats:
        return np.pad(layout(self.table), ((0, 0), (0, 1)))

    def _exits(self, spot: _OnRoad) -> list[tuple[int, float]]:
        """Both ends of the road, and the time to each."""
        start, end, share = spot
        return [
            (start, share * float(self.table[end, start])),
            (end, (1 - share) * float(self.table[start, end])),
        ]

    def _exit(self, spot: _OnRoad, goal: int, lot: float) -> tuple[int, float]:
        """The end of the road that is on the shorter way to a goal, and the time to it."""
        exits = self._exits(spot)
        most = self.times(spot)[goal] * (1 + self.tie)
        best = [(place, time) for place, time in exits if time + self.table[place, goal] <= most]
        return best[int(lot * len(best))]
