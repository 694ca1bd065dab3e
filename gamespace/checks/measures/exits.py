"""The passages that cut a base off from the rest of the map."""

from dataclasses import dataclass
from functools import partial
from itertools import chain, permutations, takewhile
from typing import NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats
from gamespace.checks.framework.registry import Skip
from gamespace.checks.measures.terms import (
    SAFE,
    base_field,
    base_places,
    base_to_base,
    bases,
    first_by,
    floor_walks,
    indices,
    patch_walks,
)
from gamespace.cores import in_parallel
from gamespace.model.case import Case
from gamespace.navmesh import DistanceField, LinkKind, Links, Patches, Places
from gamespace.navmesh.chokepoints import Cordon, Enclosure, passage_finder
from gamespace.phrases import number
from gamespace.progress import announce

# Radii to try, in shares of the base-to-base walk: nearest a tenth first, within the safe area.
_RADII = [step / 200 for step in sorted(range(1, 65), key=lambda step: (abs(step - 20), step))]
_SHUN_ARCS = 50.0  # a price for arcs at which a cut follows walls if it can


class Exits(NamedTuple):
    radius: float  # the walk from the base that stands for the base itself
    cordon: Cordon  # beyond it

    @property
    def ways_out(self) -> int | None:
        """The passages and links out, or None for a base that no walls close in."""
        cordon = self.cordon
        return len(cordon.widths) + cordon.links_out if cordon.is_wall_to_wall else None


def find_exits(case: Case, given: float | None) -> dict[str, Exits]:
    """For each team, the radius that stands for its base, and the narrowest cut beyond it."""
    return case.narrowed().cached(_find_exits, given)


def _find_exits(case: Case, given: float | None) -> dict[str, Exits]:
    walk = on_foot(case)[1]
    if given and given >= walk / 2:
        raise Skip(f"needs a radius under {number(walk / 2)}, half the walk between the bases")
    built = in_parallel(lambda team: case.cached(_enclosure, team), case.teams)
    enclosures = dict(zip(case.teams, built, strict=True))
    if given:
        return {team: Exits(given, enclosures[team].cordon(given)) for team in case.teams}
    usual = {team: _near_a_tenth(enclosures[team], walk) for team in case.teams}
    inner = {team: _within(enclosures[team], *usual[team]) for team in case.teams}
    if not any(_is_door(one, usual[team], 2) for team in inner for one in inner[team]):
        return usual
    # Less proof will do now: bases that are nearly alike must be measured at the same place.
    return {
        team: next((one for one in inner[team] if _is_door(one, outer, 1)), outer)
        for team, outer in usual.items()
    }


def guards(cordon: Cordon, reach: float) -> float:
    """How many it takes to man a cordon, if each guards a width of `reach`."""
    return float(np.round(_guarded(cordon.stretches(), reach).sum() / reach))


def cheapest_seals(case: Case, radius: float | None, reach: float) -> dict[str, Exits]:
    """For each team, the cordon that takes the fewest guards, and that no link gets past."""
    return {
        team: case.narrowed().cached(_cheapest_seal, team, exits.radius, reach)
        for team, exits in find_exits(case, radius).items()
    }


def _cheapest_seal(case: Case, team: str, radius: float, reach: float) -> Exits:
    cut = partial(case.cached(_enclosure, team).cordon, radius, stop_links=True)
    guarded = partial(_guarded, reach=reach)
    # A cut cannot round arcs up to whole guards, so one that shuns arcs is tried as well.
    options = [cut(), cut(guarded), cut(guarded, handicap=_SHUN_ARCS)]
    return Exits(
        radius, min(options, key=lambda one: (guards(one, reach), not one.is_wall_to_wall))
    )


def _guarded(widths: Floats, reach: float) -> Floats:
    """What the guards of each passage could cover: they come in whole numbers."""
    return np.asarray(np.ceil(widths / reach - 1e-4) * reach)


def _near_a_tenth(enclosure: Enclosure, walk: float) -> Exits:
    """The wall-to-wall cut whose radius is nearest a tenth of `walk`, or else the cut there."""
    every = [share * walk for share in _RADII]
    # A circle that took in the floor outside would leave nothing to cut off, and so no exits.
    tenth, *others = [radius for radius in every if radius < enclosure.walk_out] or every
    radii = [tenth, *(radius for radius in others if radius >= enclosure.least_radius)]
    cuts = (Exits(radius, enclosure.cordon(radius)) for radius in radii)
    first = next(cuts)
    return next((one for one in chain([first], cuts) if one.cordon.is_wall_to_wall), first)


def _within(enclosure: Enclosure, radius: float, cut: Cordon) -> list[Exits]:
    """The wall-to-wall cuts that are narrower than `cut` and nearer the base, nearest first."""
    radii = (radius * quarters / 4 for quarters in range(4))
    cuts = (Exits(inner, enclosure.cordon(inner, handicap=_SHUN_ARCS)) for inner in radii)
    narrower = takewhile(lambda one: one.cordon.width < 0.99 * cut.width, cuts)
    return [one for one in narrower if one.cordon.is_wall_to_wall]


def _is_door(inner: Exits, outer: Exits, clearly: float) -> bool:
    """Whether a cut is narrower than the one outside it, and has a room behind it, not a nook."""
    cut = inner.cordon
    return clearly * cut.width < outer.cordon.width and cut.area >= clearly * cut.width**2


def on_foot(case: Case) -> tuple[dict[str, DistanceField], float]:
    """Each team's walks from its base without hops, and the shortest walk between two bases."""
    homes = {team: base_places(case, team) for team in case.teams}
    fields = {team: base_field(case, team, hops=0) for team in case.teams}
    walk = min(
        fields[team].lengths(homes[other]).min() for team, other in permutations(case.teams, 2)
    )
    return fields, float(walk) if 0 < walk < np.inf else base_to_base(case)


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
    return enclosure.with_links(_escapes(case, team))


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
    if not pathfinder.hops:
        return links
    steps = base_field(case, team, hops=0).lengths(links.ends)
    has_hop_left = np.isfinite(base_field(case, team, pathfinder.hops - 1).lengths(links.ends))
    is_short_cut = np.isinf(steps[links.heads]) | (
        steps[links.heads] > steps[links.tails] + 1.5 * links.lengths
    )
    return links.only((links.kinds != LinkKind.HOP) | (is_short_cut & has_hop_left[links.tails]))
