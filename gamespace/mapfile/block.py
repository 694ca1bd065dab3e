"""A change to a 3D level that no map file can hold, and that is made only to try it out."""

from dataclasses import dataclass

Corner = tuple[float, float]


@dataclass(frozen=True)
class Block:
    """An upright prism that is added to a level's geometry, or cut out of it. In map units."""

    outline: tuple[Corner, ...]  # seen from above: convex and anticlockwise
    low: float
    high: float
    is_cut: bool = False  # if so, it gets a floor at `low`
    jambs: tuple[tuple[Corner, Corner], ...] = ()  # where a cut's sides run through wall
