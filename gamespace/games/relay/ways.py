"""How an actor gets about, on a map or by a table of times. All times are at full pace."""

from typing import Any, Protocol

from gamespace.arrays import Floats

Spot = Any
"""Where an actor stands: the number of a place, or what `Ways.stop` gave."""


class Ways(Protocol):
    """Walks from any spot to the places. Times are in seconds.

    Of equally short walks, a `lot` from 0 to 1 picks one.
    """

    table: Floats  # the time from each place to each
    tie: float  # times that differ by a smaller share than this are equal

    @property
    def positions(self) -> Floats:
        """Where to draw each place: x, y and height."""

    def times(self, spot: Spot) -> list[float]:
        """The time to each place."""

    def stop(self, spot: Spot, goal: int, lot: float, elapsed: float) -> Spot:
        """Where an actor is that breaks off a walk."""

    def trail(self, spot: Spot, goal: int, lot: float) -> Floats:
        """The corners of a walk, as rows of time, x, y and height."""
