"""Picks a sample of routes to stand for all, where there are too many to spread one by one.

This is Poisson sampling with Horvitz-Thompson weights: a route is kept with a chance in proportion
to its weight, and its weight is divided by that chance. So any sum over the routes is unbiased.
"""

import numpy as np

from gamespace.arrays import Floats, Ints
from gamespace.navmesh import NavMesh, Places

MOST_ROUTES = 40_000  # those among 283 places. A sample of so many has an error of about 1%
# The cycles of a route's draw as its ends move apart by the floor's diagonal. It is not round,
# or the routes on a map of round sizes would all be in step.
_CYCLES = 3000 * np.pi
_FADE = 0.1  # the share of its chance over which a route fades out of the sample


def sampled_routes(weights: Floats, ends: Places, mesh: NavMesh) -> Floats:
    """The weights of the routes between each two `ends`, with all but about MOST_ROUTES set to 0.

    If there are no more than that, they stay as they are. The heaviest routes always do.
    """
    if np.count_nonzero(weights) <= MOST_ROUTES:
        return weights
    starts, goals = routes = np.nonzero(weights)
    sure_weight = _sure_weight(weights[routes])
    chances = (weights[routes] / sure_weight).clip(max=1)
    # A route fades in and out as its ends move, so that the sums have no step.
    fade = _FADE * np.minimum(chances, 1 - chances) + 1e-12
    kept = ((chances - _draws(ends, starts, goals, mesh)) / fade + 0.5).clip(0, 1)
    sampled = np.zeros_like(weights)
    sampled[routes] = np.where(chances < 1, kept * sure_weight, weights[routes])
    return sampled


def _sure_weight(weights: Floats) -> float:
    """The weight from which a route is sure to be kept, if the chances add up to MOST_ROUTES.

    With the k heaviest routes sure, the others share MOST_ROUTES - k. The right k gives the least.
    """
    heaviest = np.sort(np.partition(weights, -MOST_ROUTES)[-MOST_ROUTES:])
    lighter = weights.sum() - heaviest.sum() + heaviest.cumsum()
    return float((lighter / np.arange(1, MOST_ROUTES + 1)).min())


def _draws(ends: Places, starts: Ints, goals: Ints, mesh: NavMesh) -> Floats:
    """For each route between two of the `ends`, a number from 0 to 1 that serves as a random one.

    It is a fast triangle wave of how far they are from each other and from the floor's centre. So
    it does not depend on their order or on units, and a route's mirror image gets the same number.
    """
    points, heights = (ends.points - mesh.centre) / mesh.diagonal, ends.heights / mesh.diagonal
    spans = np.hypot(np.abs(points[goals] - points[starts]), heights[goals] - heights[starts])
    radii = np.abs(points)
    phases = _CYCLES * (spans + radii[starts] * radii[goals])
    return np.asarray(2 * np.abs(phases - np.rint(phases)))
