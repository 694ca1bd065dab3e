"""Where players can be expected to spend their time, from the map alone.

Players go between the places that matter, but not straight: each route passes a waypoint, the less
often the longer the detour. And they linger where the teams meet.
"""

from itertools import combinations
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import spsolve_triangular
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from gamespace.arrays import Floats, Ints, owners, smallest_of_each
from gamespace.checks.framework.registry import Skip
from gamespace.checks.measures.terms import NO_WAY, indices, patch_walks
from gamespace.checks.measures.traffic import route_ends
from gamespace.model.case import Case
from gamespace.navmesh import Links, Patches

DETOUR = 0.4  # the relative detour at which a waypoint's weight has fallen to 1/e
CONTEST = 4.0  # how fast presence falls with one team's lead, as a share of both teams' walks
MOST_ENDS = 32  # of routes: the bases, and then the most important places

_WIDTH = 0.02  # of the floor's diagonal: how far players stray from a route


def expected_presence(case: Case) -> Floats:
    """A density on each of the profile's patches, whose mean is 1. Raises Skip without routes."""
    return case.cached(_expected_presence)


def _expected_presence(case: Case) -> Floats:
    agent, patches = case.profile.anybody, case.profile.patches()
    ends = sorted(route_ends(case), key=lambda node: (not node.is_base, -node.weight, -node.value))
    ends = ends[:MOST_ENDS]
    walks = [agent.field([end.index]).over(patches) for end in ends]
    lengths = agent.distances_among(indices(ends))
    # For each end, the weight of the routes that join it to a waypoint on each patch.
    legs = np.zeros((len(ends), len(patches)))
    for a, b in combinations(range(len(ends)), 2):
        if 0 < (length := min(lengths[a, b], lengths[b, a])) < np.inf:
            detours = ((walks[a] + walks[b]) / length - 1).clip(min=0)
            waypoints = patches.areas * np.exp(-detours / DETOUR)
            legs[[a, b]] += ends[a].weight * ends[b].weight * waypoints / (waypoints.sum() or 1)
    if not legs.any():
        raise Skip("needs two bases, spawns, resources or objectives with a walk between them")
    links = _PatchLinks.of(patches, agent.pathfinder.given_links)
    times = [_time_on_the_way(patches, links, *leg) for leg in zip(walks, legs, strict=True)]
    density = smoothed(patches, np.sum(times, axis=0), _WIDTH * case.map.diagonal)
    if len(case.teams) > 1:
        first, second = np.sort(patch_walks(case, patches).clip(1e-9, NO_WAY), axis=0)[:2]
        density *= np.exp(-CONTEST * (second - first) / (second + first))
    return np.asarray(density / (np.average(density, weights=patches.areas) or 1))


def smoothed(patches: Patches, amounts: Floats, radius: float) -> Floats:
    """The amount for each unit of floor within `radius` of each patch, but not across a wall."""
    return patches.gather(amounts, radius) / patches.gather(patches.areas, radius)


class _PatchLinks(NamedTuple):
    """One-way links between the patches that are nearest to their ends."""

    tails: Ints
    heads: Ints
    lengths: Floats

    @classmethod
    def of(cls, patches: Patches, links: Links) -> Self:
        nearest = np.asarray(KDTree(patches.places.positions).query(links.ends.positions)[1])
        return cls(nearest[links.tails], nearest[links.heads], links.lengths)


def _ways_down(patches: Patches, links: _PatchLinks, walks: Floats) -> tuple[Ints, Ints, Floats]:
    """Pairs of a patch and a lower one in the field `walks`, and the length of the step between.

    They are neighbours, or else the field has a hollow where it came out of a link, and the way
    leads back through that link.
    """
    first, there = patches.neighbours
    here, positions = owners(first), patches.places.positions
    is_down = (walks[there] < walks[here] - 1e-6 * patches.spacing) & (walks[here] < np.inf)
    here, there = here[is_down], there[is_down]
    steps = np.abs(patches.places.points[here] - patches.places.points[there])
    hollows = np.setdiff1d(np.flatnonzero(walks < np.inf), here)
    if not len(links.tails) or not len(hollows):
        return here, there, steps
    # A link of no length may start as high as it ends, so the way goes on one patch further.
    lowest = np.arange(len(walks))
    steepest = smallest_of_each(here, walks[there])
    lowest[here[steepest]] = there[steepest]
    by_link = walks[links.tails] + links.lengths + cdist(positions[hollows], positions[links.heads])
    entries = lowest[links.tails[by_link.argmin(axis=1)]]
    fits = by_link.min(axis=1) <= walks[hollows] + 4 * patches.spacing
    fits &= walks[entries] < walks[hollows] - 1e-6 * patches.spacing
    none = np.zeros(fits.sum())
    return np.append(here, hollows[fits]), np.append(there, entries[fits]), np.append(steps, none)


def _time_on_the_way(
    patches: Patches, links: _PatchLinks, walks: Floats, starters: Floats
) -> Floats:
    """The time spent on each patch, if `starters` walk from each down the field `walks`.

    This is flow accumulation with multiple directions: a patch hands its walkers on to its lower
    neighbours, by their area and the steepness of the way to them.
    """
    here, there, steps = _ways_down(patches, links, walks)
    falls = walks[here] - walks[there]
    pulls = patches.areas[there] * (falls / np.maximum(steps, falls)) ** 4
    shares = pulls / np.bincount(here, pulls, len(walks))[here]
    # In order of falling walks, each patch takes only from earlier ones.
    order = np.argsort(-walks)
    rank = np.argsort(order)
    handed = csr_array((-shares, (rank[there], rank[here])), (len(walks),) * 2)
    passing = spsolve_triangular(handed, starters[order], unit_diagonal=True)[rank]
    on_floor = np.where(steps > 0, falls, patches.spacing)  # a link's own time is on no patch
    return np.asarray(passing * np.bincount(here, shares * on_floor, len(walks)))
