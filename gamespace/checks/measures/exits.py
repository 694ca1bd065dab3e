"""The passages that cut each base off from the rest of the map, and how their widths compare.

The bases are measured beyond each of several radii, and the radius at which walls close them in
best is shown. As a base moves, another radius may become the best, and with it other doors. So
that the gap does not jump then, every radius has a say in it, and more so the nearer it is to
being the best.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gamespace.arrays import Floats
from gamespace.checks.framework.registry import Skip
from gamespace.checks.framework.standings import Standings, gap_of
from gamespace.checks.measures.enclosures import enclosure, on_foot
from gamespace.checks.measures.terms import HOME
from gamespace.cores import in_parallel
from gamespace.model.case import Case
from gamespace.navmesh import DistanceField, Patches
from gamespace.navmesh.chokepoints import Cordon
from gamespace.phrases import number
from gamespace.units import Quantity, Unit

# The radii that may stand for a base, as shares of the walk between the bases. With none at all,
# the door of a spawn room counts even if it is right beside the base. The last rings lie outside
# the safe area, and only show how open a base is.
_RADII = np.append(0, np.arange(1, 16, 2) / 50)
_RING_RADII = np.arange(1, 25) / 50
_FOR_INNER_DOORS = 1.5  # a radius of a tenth of the walk counts as 15% more open than none
_DOUBT = 4.0  # a radius at which one base is 1% more open than at the best adds 4% to its gap


class Exits(NamedTuple):
    """The narrowest cut round one base."""

    radius: float  # the walk from the base that stands for the base itself
    shun: float  # how many times as dear a line along that circle counts, if it is a small one
    cordon: Cordon  # beyond it
    is_open: bool  # whether no walls close the base in

    @property
    def ways_out(self) -> int | None:
        """The passages, ledges and links out, or None if the base is not closed in all round."""
        cordon = self.cordon
        is_counted = cordon.is_wall_to_wall and not self.is_open
        return len(cordon.widths) + len(cordon.ledges) + cordon.links_out if is_counted else None

    @property
    def spans(self) -> list[tuple[Floats, float]]:
        """The line and the width of each passage and ledge. An open base has none."""
        cordon = self.cordon
        passages = zip(cordon.passages, cordon.widths, strict=True)
        return [] if self.is_open else [*passages, *cordon.ledges]


class _Measure(NamedTuple):
    """One base beyond one radius, in figures that change smoothly as any base moves."""

    width: float
    area: float  # that the cut shuts in
    ring_openness: float  # of the best ring round the base, which makes no use of passages

    @property
    def openness(self) -> float:
        return _openness(self.width, self.area)

    @property
    def walled(self) -> float:
        """How far walls close the base in, from 0 for an open base to 1.

        The corner of an empty room has an openness of a half. A walled base has clearly less, or
        else a cut that is clearly better than any ring, as a fort in a field has.
        """
        by_itself = np.interp(self.openness, [0.35, 0.45], [1, 0])
        by_ring = np.interp(self.openness / self.ring_openness, [0.7, 0.85], [1, 0])
        return float(max(by_itself, by_ring))


@dataclass(frozen=True)
class _Reading:
    """Every base beyond one radius."""

    radius: float
    shun: float  # how many times as dear its arcs are
    measures: dict[str, _Measure]
    score: float  # the lower, the better the walls close the bases in


def find_exits(case: Case, radius: float | None) -> dict[str, Exits]:
    """Each team's narrowest cut beyond one radius: by default, where walls enclose them best."""
    return case.narrowed().cached(_find_exits, radius)


def _find_exits(case: Case, radius: float | None) -> dict[str, Exits]:
    readings, usual = case.cached(_readings, radius), HOME * on_foot(case)[1]
    best = readings[0].measures
    is_open = {team: one.walled < 0.5 for team, one in best.items()}
    alike = [
        reading
        for reading in sorted(readings, key=lambda one: one.radius)
        if all(is_open.values())
        or all(math.isclose(reading.measures[team].width, best[team].width) for team in best)
    ]
    # Not the largest, so that a base that moves a little takes no circle past a door.
    shown = min(alike[:-1] or alike, key=lambda one: abs(one.radius - usual))
    cordons = {team: enclosure(case, team).cordon(shown.radius, shun=shown.shun) for team in best}
    return {team: Exits(shown.radius, shown.shun, cordons[team], is_open[team]) for team in best}


def compare_exits(case: Case, radius: float | None) -> Standings:
    """The teams' standings in the width of their exits.

    The wider base is measured leniently, so a door that it has only just lost is no difference.
    """
    readings = case.narrowed().cached(_readings, radius)

    def gap(reading: _Reading, wide: str, narrow: str) -> float:
        if not (strict := _gap(reading.measures, wide, narrow)):
            return 0.0
        width, area = enclosure(case, wide).shelter(reading.radius, shun=reading.shun, lenient=True)
        eased = reading.measures[wide]._replace(width=width, area=area)
        return min(strict, _gap(reading.measures | {wide: eased}, wide, narrow))

    def lead(wide: str, narrow: str) -> float:
        least = 1.0
        for reading in readings:
            if (doubt := _DOUBT * (reading.score - readings[0].score)) < least:
                least = min(least, doubt + gap(reading, wide, narrow))
        return least

    return Standings.of(_comparable_widths(readings[0].measures), lead)


def wider_by(exits: dict[str, Exits], widths: Standings, team: str) -> Quantity:
    """How much wider the best team's exits are than a team's: a share if only those are walled."""
    difference = exits[widths.best].cordon.width - exits[team].cordon.width
    if exits[widths.best].is_open or difference <= 0:
        return Quantity(widths.leads[team], Unit.SHARE)
    return Quantity(difference, Unit.LENGTH)


def _readings(case: Case, radius: float | None) -> list[_Reading]:
    """The bases beyond the given radius, or else beyond each of the usual ones, the best first."""
    fields, walk = on_foot(case)
    if radius and radius >= walk / 2:
        raise Skip(f"needs a radius under {number(walk / 2)}, half the walk between the bases")
    enclosures = list(in_parallel(lambda team: enclosure(case, team), case.teams))
    patches = case.profile.patches()
    rings = [_ring_openness(fields[team], patches, walk * _RING_RADII) for team in case.teams]

    def reading(radius: float, shun: float) -> _Reading:
        measures = {
            team: _Measure(*rooms.shelter(radius, shun=shun), ring)
            for team, rooms, ring in zip(case.teams, enclosures, rings, strict=True)
        }
        score = sum(math.log(max(one.openness, 1e-3)) for one in measures.values())
        score += _FOR_INNER_DOORS * len(measures) * radius / walk
        return _Reading(radius, shun, measures, score)

    if radius:
        return [reading(radius, 1)]
    # A circle that took in the floor outside would leave nothing to cut off, and so no exits.
    largest = max(min(one.walk_out for one in enclosures), walk * _RADII[2])
    radii = [one for one in (walk * _RADII).tolist() if one < largest]
    # A tight ring would shut in any base cheaply, so it costs as much as one of the usual radius.
    readings = [reading(one, max(HOME * walk / one, 1) if one else 1) for one in radii]
    return sorted((one for one in readings if one.score < np.inf), key=lambda one: one.score)


def _gap(measures: dict[str, _Measure], wide: str, narrow: str) -> float:
    """How much wider one base's exits are than another's, as far as walls close that one in."""
    widths = _comparable_widths(measures)
    is_wider = widths[wide] > widths[narrow]
    return measures[narrow].walled * gap_of([widths[wide], widths[narrow]]) if is_wider else 0.0


def _comparable_widths(measures: dict[str, _Measure]) -> dict[str, float]:
    """Each base's width of exits, in a form that an open base has too.

    An open base's own cut is as wide as the radius makes it. So it counts the width that it would
    take to shut in as much floor as the walled bases have.
    """
    areas, walled = np.array([(one.area, one.walled) for one in measures.values()]).T
    circle = 2 * math.sqrt(math.pi * np.average(areas, weights=walled + 1e-9))
    return {
        team: one.walled * one.width
        + (1 - one.walled) * circle * min(one.openness, one.ring_openness)
        for team, one in measures.items()
    }


def _openness(width: float, area: float) -> float:
    """A cut's width, as a share of the circle that would hold the same area."""
    return width / (2 * math.sqrt(math.pi * area)) if area else float(width > 0)


def _ring_openness(field: DistanceField, patches: Patches, radii: Floats) -> float:
    """The least openness of the rings at some walks from a base."""
    walks, band = field.over(patches), max(radii[0], 2 * patches.spacing)
    order = np.argsort(walks)
    areas = np.append(0, patches.areas[order].cumsum())
    # Each rim is blurred over one patch, or a whole row of them would fall on one side of it.
    rims = radii + patches.spacing * np.linspace(-0.4, 0.4, 5)[:, None]
    inner, middle, outer = (
        areas[np.searchsorted(walks[order], rims + step)].mean(axis=0) for step in (-band, 0, band)
    )
    widths = (outer - inner) / (2 * band)
    return min(
        (_openness(*ring) for ring in zip(widths, middle, strict=True) if all(ring)), default=1.0
    )
