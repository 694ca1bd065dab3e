"""The drops and jumps that have no counterpart under a symmetry.

The floor does not show them all: a pane of glass along one ledge leaves it as it is. Links are only
samples of a ledge, so their images are tried as walks, and not matched with other links.
"""

import numpy as np

from gamespace.arrays import Floats, as_points
from gamespace.model.case import Case
from gamespace.model.found_links import leap_links
from gamespace.model.link import Link
from gamespace.navmesh import Places, locate
from gamespace.navmesh.mesh import Symmetry

_BATCH = 256  # links
_DETOUR = 3  # in heights of the agent: the next link along a ledge is nearer than this


def odd_leaps(case: Case, symmetry: Symmetry, slack: float) -> list[Link]:
    """One link for each ledge whose image is a much longer walk, the longest first."""
    agent, height = case.profile.anybody, case.profile.storey_height
    links = leap_links(agent, case.profile.in_play) if len(agent.leaps.main) else []
    if not links:
        return []
    ends = np.array([link.ends for link in links])
    starts, goals = (
        locate(agent.mesh, symmetry.apply(as_points(end)), end[:, 2], slack + case.map.resolution)
        for end in (ends[:, 0], ends[:, 1])
    )
    # An end whose image is off the floor is odd floor, and is told as that.
    tried = np.flatnonzero(starts.found & goals.found)
    detours = _walks(case, starts[tried], goals[tried]) - [links[at].cost for at in tried]
    is_odd = detours > _DETOUR * height + 2 * slack
    odd, found = tried[is_odd][np.argsort(-detours[is_odd], kind="stable")], []
    while len(odd):
        found.append(links[odd[0]])
        apart = np.linalg.norm(ends[odd].mean(axis=1) - ends[odd[0]].mean(axis=0), axis=1)
        odd = odd[apart > detours[tried == odd[0]].clip(max=case.map.diagonal / 10)]
    return found


def _walks(case: Case, starts: Places, goals: Places) -> Floats:
    """The walk from each start to its own goal."""
    pathfinder = case.profile.anybody.on_foot
    batches = [slice(first, first + _BATCH) for first in range(0, len(starts), _BATCH)]
    tables = (pathfinder.distances(starts[some], goals[some]) for some in batches)
    return np.concatenate([np.empty(0), *(table.diagonal() for table in tables)])
