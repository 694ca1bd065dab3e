"""Where a team's base may be cut off from the rest of the map, and what it is cut off from."""

from dataclasses import dataclass
from itertools import permutations

import numpy as np

from gamespace.arrays import Bools, Floats
from gamespace.checks.framework.margin import DEFAULT_SHARE
from gamespace.checks.measures.terms import (
    NO_WAY,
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
from gamespace.model.case import Case
from gamespace.navmesh import DistanceField, LinkKind, Links, Patches, Places
from gamespace.navmesh.chokepoints import Barriers, Enclosure
from gamespace.progress import announce

# Outside the safe area, a passage ceases to count over one margin's walk towards the rival.
_FRINGE = 2 * DEFAULT_SHARE
# A base so near a passage stands in it, as a share of the walk between the bases. That is as far
# as two bases can come to differ if each moves by a quarter of the margin.
_DOORWAY = DEFAULT_SHARE / 2


def on_foot(case: Case) -> tuple[dict[str, DistanceField], float]:
    """Each team's walks from its base without hops, and the shortest walk between two bases."""
    homes = {team: base_places(case, team) for team in case.teams}
    fields = {team: base_field(case, team, hops=0) for team in case.teams}
    walk = min(
        fields[team].lengths(homes[other]).min() for team, other in permutations(case.teams, 2)
    )
    return fields, float(walk) if 0 < walk < np.inf else meeting_walk(case)


def enclosure(case: Case, team: str) -> Enclosure:
    """The rooms round a team's bases."""
    return case.narrowed().cached(_enclosure, team)


def _enclosure(case: Case, team: str) -> Enclosure:
    announce(f"Finding {team}'s exits")
    agent, profile, cache = case.agent(team), case.profile, case.map.cache
    patches, own, homes = profile.patches(), case.teams.index(team), indices(bases(case, team))
    fields, walk = on_foot(case)
    rooms = cache.call(
        Enclosure,
        cache.call(Barriers, agent.mesh, case.map.lattice, patches),
        profile.inset,
        agent.nodes[homes],
        agent.field(homes, profile.pathfinder_on(agent.mesh)),
        _Safety(tuple(fields.values()), own),
        _DOORWAY * walk,
        _outside(case, own, patches),
    )
    return rooms.with_links(_escapes(case, team), agent.leaps.ledges)


@dataclass(frozen=True)
class _Safety:
    """Grades places: 1 at the edge of the safe area of `fields[own]`, and 0 beyond its fringe."""

    fields: tuple[DistanceField, ...]
    own: int

    def __call__(self, places: Places) -> Floats:
        walks = np.array([field.lengths(places) for field in self.fields]).clip(max=NO_WAY)
        own, rival = walks[self.own], np.delete(walks, self.own, axis=0).min(axis=0)
        return np.asarray(1 + ((rival - own) / (rival + own) - SAFE) / _FRINGE)


def _outside(case: Case, own: int, patches: Patches) -> Bools:
    """The patches to cut a team's base off from: those that a rival gets to no later."""
    walks = np.array([field.over(patches) for field in on_foot(case)[0].values()])
    is_reached = np.isfinite(walks[own])
    outside: Bools = (first_by(walks) != own) & np.isfinite(np.delete(walks, own, 0)).any(0)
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
