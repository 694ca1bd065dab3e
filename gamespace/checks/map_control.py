"""How much of the floor each team gets to first, and how much its defences guard."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial

import numpy as np

from gamespace.arrays import Floats
from gamespace.checks.framework.drawing import Drawing, Shading
from gamespace.checks.framework.margin import Margin
from gamespace.checks.framework.measurement import Measurement
from gamespace.checks.framework.registry import Rough, Skip, check
from gamespace.checks.framework.standings import Standings, gap_of
from gamespace.checks.measures.defenses import compare_defenses
from gamespace.checks.measures.races import Races
from gamespace.checks.measures.terms import SAFE, bases, first_by, indices, names_of, patch_walks
from gamespace.checks.reasons.odd_bases import FindingFromBase, OddBase
from gamespace.model.case import Case
from gamespace.navmesh import Links
from gamespace.navmesh.chokepoints import Barriers, DeadEnds
from gamespace.units import Quantity, Unit

_SLIGHT = 0.2  # of the tolerance. From twice this gap, empty dead ends are wholly left out


@dataclass(frozen=True, kw_only=True)
class MoreFloor(FindingFromBase):
    """One team is first to a larger share of the floor than another."""

    is_symptom = True

    shares: tuple[Quantity, Quantity]

    @property
    def identity(self) -> Hashable:
        return type(self)

    @property
    def subjects(self) -> set[Hashable]:
        return {self.identity, *self.odd_subjects}

    @property
    def message(self) -> str:
        best, worst, (most, least) = self.favours, self.against, self.shares
        lead = f"{best} is first to {most} of the floor and {worst} to {least}"
        return self.blaming_base(lead) if self.odd else lead

    @property
    def advice(self) -> str:
        if self.odd:
            return self.odd.advice
        return (
            f"Shorten {self.against}'s way out, "
            f"or move floor from {self.favours}'s side to {self.against}'s."
        )


@check(Rough, place=130)
def map_control(case: Case, settings: Rough) -> Measurement:
    """The share of the floor that the team reaches first, and the range of its defences."""
    marked = case.narrowed(lambda node: node.is_marked)
    floor = marked.cached(_compare_floor, Margin.of(case, settings), settings.tolerance)
    return floor.along_with(compare_defenses(case, settings.tolerance), settings.tolerance)


def _compare_floor(case: Case, margin: Margin, tolerance: float) -> Measurement:
    patches = case.profile.patches()
    walks = patch_walks(case, patches)
    reached = np.isfinite(walks).any(axis=0)
    if not reached.any():
        raise Skip("needs a base on which the agent can stand")
    areas = patches.areas / patches.areas[reached].sum()
    # However fine the margin, a patch that the border runs through is shared.
    races = Races(case.teams, walks[:, reached], margin, patches.spacing / 4)

    def owned(races: Races, areas: Floats) -> dict[str, float]:
        return dict(zip(case.teams, races.shares @ areas[reached], strict=True))

    ways_to_count = [areas]

    def lead(one: str, other: str, head_start: float = margin.length) -> float:
        """A team leads only as far as it does by each way of counting the floor."""
        counts = [owned(races.with_head_start(other, head_start), each) for each in ways_to_count]
        return min(1 - own[other] / own[one] if own[one] else 0.0 for own in counts)

    shares = Standings.of(owned(races, areas), lead)
    even = "about as much floor" if gap_of(shares.values) else "{most} of the floor"
    what = "the floor reached first"
    # Dead ends are costly to find and can only narrow the gap, so a slight one is left as it is.
    gap, slight = shares.gap, _SLIGHT * tolerance
    if gap > slight:
        discount = min(gap / slight - 1, 1) if slight else 1
        ways_to_count.append(areas * (1 - discount * (1 - _in_use(case, margin))))
        shares = Standings.of(shares.values, lead)
        if shares.gap < gap:
            even, what = "about as much floor, leaving out empty dead ends", ""

    best, worst, share = shares.best, shares.worst, partial(Quantity, unit=Unit.SHARE)
    safe_for = first_by(walks, SAFE)
    safe = {team: float(areas[safe_for == at].sum()) for at, team in enumerate(case.teams)}
    odd = OddBase.between(case, best, worst) if shares.gap > tolerance else None
    # To move a base gains its team at most a head start of that length.
    if odd and lead(best, worst, margin.length + odd.miss) > tolerance:
        odd = None
    finding = MoreFloor(
        size=share(shares.values[best] - shares.values[worst]),
        nodes=names_of(bases(case, best) + bases(case, worst)),
        shares=(share(shares.values[best]), share(shares.values[worst])),
        odd=odd,
        favours=best,
        against=worst,
    )
    return Measurement.comparing(
        shares,
        shares.sentence(
            "{best} is first to {most} of the floor and {worst} to {least}, a gap of {gap}",
            f"each team is first to {even}",
            Unit.SHARE,
            what=what,
        ),
        [finding],
        table=[
            ["team", "first to", "safe area"],
            *([team, share(shares.values[team]), share(safe[team])] for team in case.teams),
        ],
        details={"safe_area": safe},
        drawing=Drawing(shading=Shading(patches, first_by(walks), "first there", case.teams)),
    )


def _in_use(case: Case, margin: Margin) -> Floats:
    """For each patch, 0 in a dead end that holds none of the case's nodes, and otherwise 1.

    A node that is only just inside the door makes a dead end count in part.
    """
    profile, cache, lattice = case.profile, case.map.cache, case.map.lattice
    barriers = cache.call(Barriers, profile.anybody.mesh, lattice, profile.patches())
    dead_ends = cache.call(DeadEnds, barriers, lattice, profile.inset)
    goals = profile.anybody.nodes[indices(case.nodes.values())].every_side.places
    links = Links.join([case.agent(team).pathfinder.given_links for team in case.teams])
    return margin.at_least_default(case).credit(dead_ends.depths_of_use(goals, links))
