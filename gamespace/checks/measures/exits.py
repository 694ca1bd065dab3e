"""The passages that cut a base off from the rest of the map, and whether walls close it in."""

import math
from dataclasses import dataclass
from functools import partial
from itertools import compress, permutations
from typing import NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats
from gamespace.checks.framework.registry import Skip
from gamespace.checks.measures.terms import (
    HOME,
    SAFE,
    base_field,
    base_places,
    bases,
    first_by,
    floor_walks,
    indices,
    meeting_walk,
    patch_walks,
)
from gamespace.cores import in_parallel
from gamespace.model.case import Case
from gamespace.navmesh import DistanceField, LinkKind, Links, Patches, Places
from gamespace.navmesh.chokepoints import Cordon, Enclosure, passage_finder
from gamespace.phrases import number
from gamespace.progress import announce

# The radii that may stand for a base, as shares of the walk between the bases. The last ones lie
# outside the safe area, and only show how open a base is.
_RADII = np.arange(1, 17) / 50
_RING_RADII = np.arange(1, 25) / 50
# Of the cuts whose openness is within this factor of the best, the narrowest counts.
_AS_ENCLOSED = 1.25

_SHUN_ARCS = 50.0  # a price for arcs at which a cut follows walls if it can


class Exits(NamedTuple):
    """The narrowest cut round one base."""

    radius: float  # the walk from the base that stands for the base itself
    cordon: Cordon  # beyond it
    ring_openness: float  # of the best ring round the base, which makes no use of passages

    @property
    def openness(self) -> float:
        """The cut's width, as a share of the circle that would hold as much floor."""
        return _openness(self.cordon.width, self.cordon.area)

    @property
    def walled(self) -> float:
        """How far walls close the base in, from 0 for an open base to 1.

        The corner of an empty room has an openness of a half. A walled base has clearly less, or
        else a cut that is clearly better than any ring, as a fort in a field has.
        """
        by_itself = np.interp(self.openness, [0.35, 0.45], [1, 0])
        by_ring = np.interp(self.openness / self.ring_openness, [0.7, 0.85], [1, 0])
        return float(max(by_itself, by_ring))

    @property
    def is_open(self) -> bool:
        return self.walled < 0.5

    @property
    def ways_out(self) -> int | None:
        """The passages, ledges and links out, or None if the base is not closed in all round."""
        cordon = self.cordon
        is_counted = cordon.is_wall_to_wall and not self.is_open
        return len(cordon.widths) + len(cordon.ledges) + cordon.links_out if is_counted else None


def find_exits(case: Case, radius: float | None) -> dict[str, Exits]:
    """Each team's narrowest cut beyond one radius: by default, where walls enclose them best."""
    return case.narrowed().cached(_find_exits, radius)


def _find_exits(case: Case, radius: float | None) -> dict[str, Exits]:
    fields, walk = on_foot(case)
    if radius and radius >= walk / 2:
        raise Skip(f"needs a radius under {number(walk / 2)}, half the walk between the bases")
    built = in_parallel(lambda team: case.cached(_enclosure, team), case.teams)
    enclosures = dict(zip(case.teams, built, strict=True))
    patches = case.profile.patches()
    rings = {team: _ring_openness(fields[team], patches, walk * _RING_RADII) for team in case.teams}

    def at(radius: float) -> dict[str, Exits]:
        return {
            team: Exits(radius, one.cordon(radius), rings[team]) for team, one in enclosures.items()
        }

    if radius:
        return at(radius)
    # A circle that took in the floor outside would leave nothing to cut off, and so no exits.
    largest = min(enclosure.walk_out for enclosure in enclosures.values())
    radii = [radius for radius in walk * _RADII if radius < largest] or [walk * _RADII[0]]
    # With no radius at all, the door of a spawn room counts however near the base it is.
    options = [at(float(radius)) for radius in [0, *radii]]
    options = [one for one in options if all(cut.cordon.width < np.inf for cut in one.values())]
    if all(cut.is_open for option in options for cut in option.values()):
        return at(min(float(HOME * walk), radii[-1]))
    return _best_enclosing(options, HOME * walk)


def _best_enclosing(options: list[dict[str, Exits]], usual: float) -> dict[str, Exits]:
    """Of the teams' cuts at some growing radii, those that close the bases in best.

    Where several are as good, the radius that is nearest to `usual` is taken.
    """
    # A circle that runs through a door measures it only roughly, so whole doors come first.
    counts = [sum(cut.ways_out is not None for cut in one.values()) for one in options]
    options = [one for one, count in zip(options, counts, strict=True) if count == max(counts)]
    openness = np.array([[max(cut.openness, 1e-3) for cut in one.values()] for one in options])
    best = openness[np.log(openness).sum(axis=1).argmin()]
    options = list(compress(options, (openness <= _AS_ENCLOSED * best).all(axis=1)))
    totals = np.array([sum(cut.cordon.width for cut in one.values()) for one in options])
    narrowest = list(compress(options, totals <= totals.min() * (1 + 1e-6)))
    # Not the largest radius, so that a base that moves a little takes no circle past a door.
    options = narrowest[:-1] or narrowest
    return min(options, key=lambda one: abs(next(iter(one.values())).radius - usual))


def comparable_widths(exits: dict[str, Exits]) -> dict[str, float]:
    """Each base's width of exits, in a form that an open base has too.

    An open base's own cut is as wide as the radius makes it. So it counts the width that it would
    take to shut in as much floor as the walled bases have.
    """
    areas, walled = np.array([(one.cordon.area, one.walled) for one in exits.values()]).T
    circle = 2 * math.sqrt(math.pi * np.average(areas, weights=walled + 1e-9))
    return {
        team: one.walled * one.cordon.width
        + (1 - one.walled) * circle * min(one.openness, one.ring_openness)
        for team, one in exits.items()
    }


def _openness(width: float, area: float) -> float:
    """A cut's width, as a share of the circle that would hold the same area."""
    return width / (2 * math.sqrt(math.pi * area)) if area else float(width > 0)


def _ring_openness(field: DistanceField, patches: Patches, radii: Floats) -> float:
    """The least openness of the rings at some walks from a base."""
    walks, band = field.over(patches), max(radii[0], 2 * patches.spacing)
    order = np.argsort(walks)
    areas = np.append(0, patches.areas[order].cumsum())
    inner, middle, outer = (
        areas[np.searchsorted(walks[order], radii + step)] for step in (-band, 0, band)
    )
    widths = (outer - inner) / (2 * band)
    return min(
        (_openness(*ring) for ring in zip(widths, middle, strict=True) if all(ring)), default=1.0
    )


def guards(cordon: Cordon, reach: float) -> float:
    """How many players it takes to guard a cordon, if each guards a width of `reach`."""
    return float(np.round(_guarded(cordon.stretches(), reach).sum() / reach))


def cheapest_seal(case: Case, team: str, radius: float, reach: float) -> Cordon:
    """The cordon beyond `radius` that takes the fewest guards, and that no link gets past."""
    return case.narrowed().cached(_cheapest_seal, team, radius, reach)


def _cheapest_seal(case: Case, team: str, radius: float, reach: float) -> Cordon:
    cut = partial(case.cached(_enclosure, team).cordon, radius, stop_links=True)
    guarded = partial(_guarded, reach=reach)
    # A cut cannot round arcs up to whole guards, so one that shuns arcs is tried as well.
    options = [cut(), cut(guarded), cut(guarded, handicap=_SHUN_ARCS)]
    return min(options, key=lambda one: (guards(one, reach), not one.is_wall_to_wall))


def _guarded(widths: Floats, reach: float) -> Floats:
    """What the guards of each passage could cover: they come in whole numbers."""
    return np.asarray(np.ceil(widths / reach - 1e-4) * reach)


def on_foot(case: Case) -> tuple[dict[str, DistanceField], float]:
    """Each team's walks from its base without hops, and the shortest walk between two bases."""
    homes = {team: base_places(case, team) for team in case.teams}
    fields = {team: base_field(case, team, hops=0) for team in case.teams}
    walk = min(
        fields[team].lengths(homes[other]).min() for team, other in permutations(case.teams, 2)
    )
    return fields, float(walk) if 0 < walk < np.inf else meeting_walk(case)


def _enclosure(case: Case, team: str) -> Enclosure:
    announce(f"Finding {team}'s exits")
    agent, profile, cache = case.agent(team), case.profile, case.map.cache
    patches, own, homes = profile.patches(), case.teams.index(team), indices(bases(case, team))
    enclosure = cache.call(
        Enclosure,
        cache.call(passage_finder, agent.mesh, case.map.lattice, patches),
        patches,
        profile.inset,
        agent.nodes[homes],
        agent.field(homes, profile.pathfinder_on(agent.mesh)),
        _SafeArea(tuple(on_foot(case)[0].values()), own),
        _outside(case, own, patches),
    )
    return enclosure.with_links(_escapes(case, team), agent.leaps.ledges)


@dataclass(frozen=True)
class _SafeArea:
    """Tells which places are in the safe area of the team whose field is `fields[own]`."""

    fields: tuple[DistanceField, ...]
    own: int

    def __call__(self, places: Places) -> Bools:
        walks = np.array([field.lengths(places) for field in self.fields])
        return np.asarray(first_by(walks, SAFE) == self.own)


def _outside(case: Case, own: int, patches: Patches) -> Bools:
    """The patches to cut a team's base off from: those that a rival gets to no later."""
    walks = np.array([field.over(patches) for field in on_foot(case)[0].values()])
    is_reached = np.isfinite(walks[own])
    outside: Bools = (first_by(walks, 0.0) != own) & np.isfinite(np.delete(walks, own, 0)).any(0)
    if (outside & is_reached).any():
        return outside
    # It is first wherever it can walk, as when the rivals come by hop or one-way link.
    walks = patch_walks(case, patches)
    outside |= (first_by(walks, SAFE) != own) & np.isfinite(walks).any(axis=0)
    at_home = floor_walks(case, base_places(case, case.teams[own]))
    if not (outside & is_reached).any() and np.isinf(np.delete(at_home, own, 0)).all():
        # All its floor is safe, yet it does come out of a gate to where a rival can meet it.
        outside |= np.isfinite(np.delete(walks, own, 0)).any(axis=0)
    return outside


def _escapes(case: Case, team: str) -> Links:
    """The team's links, and those hops that are a short cut and that it has a use left for."""
    pathfinder = case.agent(team).pathfinder
    links = pathfinder.given_links
    links = links.only(links.kinds != LinkKind.LEAP)  # those count by their ledges
    if not pathfinder.hops:
        return links
    steps = base_field(case, team, hops=0).lengths(links.ends)
    has_hop_left = np.isfinite(base_field(case, team, pathfinder.hops - 1).lengths(links.ends))
    is_short_cut = np.isinf(steps[links.heads]) | (
        steps[links.heads] > steps[links.tails] + 1.5 * links.lengths
    )
    return links.only((links.kinds != LinkKind.HOP) | (is_short_cut & has_hop_left[links.tails]))
