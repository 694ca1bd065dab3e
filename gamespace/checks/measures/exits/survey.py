"""Measures every base's exits beyond several radii, and how far each base leads each other one.

The radius at which walls close the bases in best is shown. Two things keep a lead from jumping when
a base moves and other doors come to count:

- Every radius has a say in it, and more so the nearer it is to being the best.
- It is a mean over the *strictness*, from 0 to 1, that a door must meet. So a door that comes too
  near a base, or leaves the safe area, is ruled out little by little.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gamespace.arrays import Floats
from gamespace.checks.framework.registry import Skip
from gamespace.checks.framework.standings import NOISE
from gamespace.checks.measures.exits.enclosures import enclosure, on_foot
from gamespace.checks.measures.exits.openness import Cuts, openness, rings
from gamespace.checks.measures.terms import HOME
from gamespace.cores import in_parallel
from gamespace.model.case import Case
from gamespace.navmesh.chokepoints import Shelter
from gamespace.phrases import number

# The radii that may stand for a base, as shares of the walk between the bases. With none at all,
# the door of a spawn room counts even if it is right beside the base. The last rings lie outside
# the safe area, and only show how open a base is.
_RADII = np.append(0, np.arange(1, 16, 2) / 50)
_RING_RADII = np.arange(1, 25) / 50
_FOR_INNER_DOORS = 1.5  # a radius of a tenth of the walk counts as 15% more open than none
_DOUBT = 4.0  # a radius at which one base is 1% more open than at the best adds 4% to its gap


@dataclass(frozen=True)
class Survey:
    """Every base beyond every radius. Its arrays are indexed by team, radius and stretch.

    A stretch is a range of strictness over which no cut changes.
    """

    radii: Floats
    walk: float  # between the bases
    shelters: list[list[list[Shelter]]]  # by team and radius
    ring_widths: Floats  # by team and radius
    ring_openness: Floats  # by team

    @cached_property
    def _stretches(self) -> tuple[Floats, Floats]:
        """The middle and the length of each."""
        ends = np.array([one.until for own in self.shelters for some in own for one in some])
        ends = np.unique(np.append(ends % 1, [0, 1]))  # those below 0 are for the lenient cuts
        return (ends[:-1] + ends[1:]) / 2, np.diff(ends)

    def _cuts(self, strictness: Floats) -> Cuts:
        def table(shelters: list[Shelter]) -> Floats:
            figures = np.array([(one.until, one.width, one.area) for one in shelters])
            return np.asarray(figures[np.searchsorted(figures[:, 0], strictness), 1:])

        figures = np.array([[table(some) for some in own] for own in self.shelters])
        ring_figures = self.ring_widths[..., None], self.ring_openness[:, None, None]
        return Cuts(figures[..., 0], figures[..., 1], *ring_figures)

    @cached_property
    def strict(self) -> Cuts:
        return self._cuts(self._stretches[0])

    @cached_property
    def _lenient(self) -> Cuts:
        return self._cuts(self._stretches[0] - 1)

    @cached_property
    def _doubts(self) -> Floats:
        """By radius and stretch: 0 where walls close the bases in best, and more elsewhere."""
        scores = np.log(self.strict.openness.clip(1e-3, 1)).sum(axis=0)
        scores += _FOR_INNER_DOORS * len(self.shelters) * self.radii[:, None] / self.walk
        return np.asarray(_DOUBT * (scores - scores.min(axis=0)))

    def _leads_of(self, wide: int) -> Floats:
        """One team's lead over each team, in each stretch.

        The wider base is also measured leniently, so a door that it has only just lost is no lead.
        """
        widths, areas = self.strict.widths.copy(), self.strict.areas.copy()
        widths[wide], areas[wide] = self._lenient.widths[wide], self._lenient.areas[wide]
        eased = replace(self.strict, widths=widths, areas=areas)
        gaps = np.minimum(self.strict.gaps(wide), eased.gaps(wide))
        return np.asarray((self._doubts + gaps).min(axis=1))

    @cached_property
    def leads(self) -> Floats:
        """The mean lead of each team, in the rows, over each team in the columns."""
        lengths = self._stretches[1]
        return np.array([self._leads_of(team) @ lengths for team in range(len(self.shelters))])

    @cached_property
    def shown(self) -> tuple[int, int]:
        """The radius and the stretch to show.

        That is the first stretch in which the largest lead is at its largest, and its best radius.
        """
        wide, narrow = divmod(int(self.leads.argmax()), len(self.leads))
        # A stretch that only rounding has made is never shown.
        leads = np.where(self._stretches[1] > NOISE, self._leads_of(wide)[narrow], -1)
        stretch = int(np.argmax(leads > leads.max() - NOISE))
        return int(self._doubts[:, stretch].argmin()), stretch

    def shelter(self, team: int, radius: int, stretch: int) -> Shelter:
        strictness = self._stretches[0][stretch]
        return next(one for one in self.shelters[team][radius] if one.until >= strictness)


def survey_exits(case: Case, given: float | None) -> Survey:
    """The bases beyond the given radius, or else beyond each of the usual ones."""
    fields, walk = on_foot(case)
    if given and given >= walk / 2:
        raise Skip(f"needs a radius under {number(walk / 2)}, half the walk between the bases")
    radii = np.array([given]) if given else walk * _RADII

    def rings_at(team: str, radii: Floats) -> tuple[Floats, Floats]:
        return rings(fields[team], case.profile.patches(), radii, band=walk * _RING_RADII[0])

    def shelters(team: str) -> list[list[Shelter]]:
        found = [enclosure(case, team).shelters(radius) for radius in radii]
        if given and found[0][-1].rooms is None:  # the circle itself is then the cut
            width, area = np.ravel(rings_at(team, radii))
            found[0][-1] = Shelter(1.0, width, area, None)
        return found

    def ring_openness(team: str) -> float:
        widths, areas = rings_at(team, walk * _RING_RADII)
        found = openness(widths, areas)[widths * areas > 0]
        return float(found.min()) if len(found) else 1.0

    every = list(in_parallel(shelters, case.teams))
    # A tight ring would shut in any base cheaply, so it counts as one of the usual radius.
    ring_widths = np.array([rings_at(team, radii.clip(HOME * walk))[0] for team in case.teams])
    best_rings = np.array([ring_openness(team) for team in case.teams])
    return Survey(radii, walk, every, ring_widths, best_rings)
