"""What every kind of sight can answer."""

from typing import Any, Protocol

from gamespace.arrays import (
    Bools,
    Floats,
    Ints,
    Points,
)


class Sight(Protocol):
    """Lines of sight on one map. An eye is a position: x, y and height, in the map's units."""

    def clear(self, eyes: Floats, one: Ints, other: Ints) -> Bools:
        """For each pair of indices in `one` and `other`, whether those two eyes see each other."""

    def outline(self, eye: Floats) -> Any | None:
        """All that an eye sees, as a shapely area, where that is known exactly."""

    def slits(self, eye: Floats, reach: float, width: float) -> Points:
        """Rays in plan view from an eye, through each gap in its view narrower than `width`.

        Samples that are `width` apart could miss what is seen through such a gap.
        """
