"""A line that shuts a base in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gamespace.arrays import Floats


@dataclass(frozen=True)
class Cordon:
    """A closed line round a base, made of passages, ledges and arcs. Lengths are in map units."""

    passages: Floats  # for each passage that it uses, two positions
    widths: Floats  # of those, or of their parts outside the circle
    arc: float  # the length of circle that it follows; inf if a link gets past any cut
    is_wall_to_wall: bool
    links_out: int  # the placed links that leave it, or 1 if a hop is the only way out
    stretches: Callable[[], Floats]  # gives the lengths of its separate parts, arcs included
    ledges: Sequence[tuple[Floats, float]] = ()  # each that leads out: its positions and width

    @property
    def width(self) -> float:
        """The total length of the line: how much there is to guard."""
        return float(self.widths.sum() + self.arc + sum(width for _, width in self.ledges))
