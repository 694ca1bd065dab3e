"""How far walls close the bases in, and how much wider one base's exits are than another's.

Openness is a cut's width as a share of the circle that would hold the same area. It is 1 in a
field, a half in the corner of an empty room, and less behind a door.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gamespace.arrays import Floats
from gamespace.navmesh import DistanceField, Patches

_CORNER = 0.35, 0.45  # the openness at which a cut begins to be like a corner's, and is wholly so


@dataclass(frozen=True)
class Cuts:
    """A cut round each team's base. The first axis of each array is the team."""

    widths: Floats  # inf where there is no cut
    areas: Floats  # that they shut in
    ring_widths: Floats  # of the plain ring that could stand in for each cut
    ring_openness: Floats  # of the best ring round each base, which makes no use of passages

    @cached_property
    def openness(self) -> Floats:
        """Each cut's openness, which is raised to 1 where it only rests on the map's far edges.

        Such a cut is as open as a corner, and wider than a plain ring round the base would be.
        """
        plain = openness(self.widths, self.areas)
        over_ring = np.interp(self.widths / self.ring_widths.clip(1e-100), [1, 1.25], [0, 1])
        return np.asarray(np.maximum(plain, over_ring * np.interp(plain, _CORNER, [0, 1])))

    @cached_property
    def walled(self) -> Floats:
        """How far walls close each base in, from 0 for an open base to 1.

        A walled base is clearly less open than the corner of an empty room. Or else its cut is
        clearly better than any ring, as that of a fort in a field is.
        """
        by_itself = np.interp(self.openness, _CORNER, [1, 0])
        by_ring = np.interp(self.openness / self.ring_openness, [0.7, 0.85], [1, 0])
        return np.asarray(np.maximum(by_itself, by_ring))

    @cached_property
    def comparable_widths(self) -> Floats:
        """Each base's width of exits, in a form that an open base has too.

        An open base's own cut is as wide as the radius makes it. So it counts the width that it
        would take to shut in as much floor as the walled bases have.
        """
        area = np.average(self.areas, axis=0, weights=self.walled + 1e-9)
        as_open = _circumference(area) * np.minimum(self.openness, self.ring_openness)
        as_walled = np.where(self.walled > 0, self.widths, 0)
        return np.asarray(self.walled * as_walled + (1 - self.walled) * as_open)

    def gaps(self, wide: int) -> Floats:
        """How much wider one team's exits are than each team's, as far as walls close that in."""
        widths = self.comparable_widths
        return np.asarray(self.walled * (widths[wide] - widths).clip(0) / widths[wide].clip(1e-300))


def openness(widths: Floats, areas: Floats) -> Floats:
    """Each cut's width, as a share of the circle that would hold its area.

    >>> openness(np.array([2 * np.pi, np.pi / 2]), np.array([np.pi, np.pi / 4])).tolist()
    [1.0, 0.5]
    """
    return np.asarray(widths / _circumference(areas).clip(1e-100))


def rings(
    field: DistanceField, patches: Patches, radii: Floats, band: float
) -> tuple[Floats, Floats]:
    """The length of the ring at each of some walks from a base, and the area within it.

    The length is the mean over `band` to either side.
    """
    walks, band = field.over(patches), max(band, 2 * patches.spacing)
    is_near = walks < radii.max() + band + patches.spacing

    def area_within(rims: Floats) -> Floats:
        # A rim crosses each patch little by little, or a whole row of them would count at once.
        shares = ((rims[:, None] - walks[is_near]) / patches.spacing + 0.5).clip(0, 1)
        return np.asarray(shares @ patches.areas[is_near])

    return (area_within(radii + band) - area_within(radii - band)) / (2 * band), area_within(radii)


def _circumference(areas: Floats) -> Floats:
    return np.asarray(2 * np.sqrt(np.pi * areas))
