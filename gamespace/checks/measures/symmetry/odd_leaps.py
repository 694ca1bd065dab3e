"""The drops and jumps that have no counterpart under a symmetry.

The floor does not show them all: a pane of glass along one ledge leaves it as it is. Links are only
samples of a ledge, so their images are tried as walks, and not matched with other links.
"""

import numpy as np

from gamespace.arrays import as_points
from gamespace.checks.measures.terms import pair_walks
from gamespace.model.case import Case
from gamespace.model.found_links import leap_links
from gamespace.model.link import Link
from gamespace.navmesh import locate
from gamespace.navmesh.mesh import Symmetry

_DETOUR = 3  # in heights of the agent: the next link along a ledge is nearer than this
_LONGEST_LEDGE = 0.1  # of the floor's diagonal: links that are farther apart are listed apart


def odd_leaps(case: Case, symmetry: Symmetry, slack: float) -> list[Link]:
    """One link for each ledge whose image is a much longer walk, the longest detour first."""
    agent, height = case.profile.anybody, case.profile.storey_height
    links = leap_links(agent, only_in_play=True)
    if not links:
        return []
    ends = np.array([link.ends for link in links])
    starts, goals = (
        locate(agent.mesh, symmetry.apply(as_points(end)), end[:, 2], slack + case.map.resolution)
        for end in (ends[:, 0], ends[:, 1])
    )
    # An end whose image is off the floor is odd floor, and is told as that.
    tried = np.flatnonzero(starts.found & goals.found)
    detours = np.zeros(len(links))
    detours[tried] = pair_walks(agent.on_foot, starts[tried], goals[tried])
    detours[tried] -= [links[at].cost for at in tried]
    odd = np.argsort(-detours, kind="stable")
    odd = odd[detours[odd] > _DETOUR * height + 2 * slack]

    # Links that are nearer to each other than the detour is long are taken to be one ledge.
    middles, found = ends.mean(axis=1), []
    while len(odd):
        found.append(links[odd[0]])
        ledge = min(detours[odd[0]], _LONGEST_LEDGE * case.map.diagonal)
        odd = odd[np.linalg.norm(middles[odd] - middles[odd[0]], axis=1) > ledge]
    return found
