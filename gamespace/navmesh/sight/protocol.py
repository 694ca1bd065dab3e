"""What every kind of sight can answer."""

from typing import Any, Protocol

from gamespace.arrays import (
    Bools,
    Floats,
    Ints,
    Points,
)


class Sight(Protocol):
    def clear(self, eyes: Floats, one: Ints, other: Ints) -> Bools:
        """Which pairs of eyes see each other."""

    def outline(self, eye: Floats) -> Any | None:
        """All that an eye sees, as a shapely area, where that is known exactly."""

    def slits(self, eye: Floats, reach: float, width: float) -> Points:
        """Rays from an eye along its views that are narrower than `width`, in plan view."""
