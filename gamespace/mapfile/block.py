"""A change to a 3D level that no map file can hold, and that is made only to try it out."""

from dataclasses import dataclass

Corner = tuple[float, float]


@dataclass(frozen=True)
class Block:
    """An upright prism that is added to a level's geometry, or cut out of it. In map units."""

    outline: tuple[Corner, ...]  # seen from above: convex and anticlockwise
    low: float
    high: float
    is_cut: bool = False  # whether it is cut out, which leaves a floor at `low`
    # The stretches of a cut's outline that run through wall, where new faces must close it.
    jambs: tuple[tuple[Corner, Corner], ...] = ()
