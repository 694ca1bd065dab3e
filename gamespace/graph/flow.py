"""Traffic on the floor, whatever the cells.

Players do not keep to the shortest line. At each stage of the way a route's weight is spread evenly
over the floor on walks nearly as short, so it thins out in the open and piles up on a bridge.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from gamespace.arrays import Floats, Ints
from gamespace.cache import Cache
from gamespace.cores import in_parallel
from gamespace.jit import helper, kernel
from gamespace.navmesh import DistanceField, Patches, Pathfinder, Places
from gamespace.progress import announce

DETOUR = 0.05  # the share by which a walk may be longer than the shortest
_MOST_STAGES = 2000


class _Reach(NamedTuple):
    """Walks between each end and each patch, indexed by end, hops used and patch."""

    outward: Floats
    inward: Floats
    areas: Floats
    spacing: float


class _Scratch(NamedTuple):
    """The floor's area at each stage of one route, and the patches that the route covers."""

    stage_areas: Floats
    patches: Ints
    stages: Floats
    shares: Floats


def floor_weights(
    pathfinder: Pathfinder,
    patches: Patches,
    ends: Places,
    kept: Collection[int],
    lengths: Floats,
    weights: Floats,
    width: float,
    cache: Cache,
) -> Floats:
    """The route weight that lies on each patch, given the length and weight between each two ends.

    Floor within `width` of a route's ends gets none of it. The sum within `width` of a spot in a
    narrow corridor is about the weight of the routes along the corridor. The distance fields of the
    ends in `kept` have other uses, and are cached whole.
    """

    def walks_to_patches(backward: bool) -> list[_PatchWalks]:
        def of_end(at: int) -> _PatchWalks:
            is_kept = at in kept and not backward
            return cache.call(
                _PatchWalks, pathfinder, ends[at], patches, backward, cache if is_kept else None
            )

        return list(in_parallel(of_end, range(len(ends))))

    announce("Spreading traffic over the floor")
    inward = outward = walks_to_patches(backward=False)
    if pathfinder.is_two_way:
        weights = np.triu(weights + weights.T)
    else:
        inward = walks_to_patches(backward=True)

    def from_end(source: int) -> Floats:
        targets = np.flatnonzero(weights[source])
        routes = [inward[at] for at in targets], lengths[source, targets], weights[source, targets]
        return cache.call(_spread_from, outward[source], *routes, patches, width)

    amounts = sum(in_parallel(from_end, range(len(ends))), np.zeros(len(patches)))
    # Stages are equal in time, so slow terrain holds more of them than it has passers-by.
    return np.asarray(amounts * pathfinder.mesh.speeds[patches.places.triangles])


class _PatchWalks:
    """The walks between one end and each patch: a row with no hops, one with one, and so on."""

    def __init__(
        self,
        pathfinder: Pathfinder,
        end: Places,
        patches: Patches,
        backward: bool,
        cache: Cache | None,
    ) -> None:
        """With a `cache`, the distance fields are shared through it."""
        finders = (pathfinder.with_hops(hops) for hops in range(pathfinder.hops + 1))
        fields = (
            cache.call(DistanceField, finder, end)
            if cache
            else DistanceField(finder, end, backward=backward)
            for finder in finders
        )
        self.lengths = np.array([field.over(patches) for field in fields])


def _spread_from(
    source: _PatchWalks,
    targets: list[_PatchWalks],
    lengths: Floats,
    weights: Floats,
    patches: Patches,
    width: float,
) -> Floats:
    """The weight on each patch of the routes from one end to some others."""
    count, amounts = len(patches), np.zeros(len(patches))
    if not targets:
        return amounts
    inward = np.array([target.lengths for target in targets])
    reach = _Reach(source.lengths[None], inward, patches.areas, patches.spacing)
    scratch = _Scratch(
        np.empty(2 * _MOST_STAGES + 4), np.empty(count, np.int64), *np.empty((2, count))
    )
    _spread(reach, 0, lengths, weights, width, scratch, amounts)
    return amounts


@helper
def _ramp(over: float, blur: float) -> float:
    """0 below a limit and 1 above it, blurred so that no patch counts all or nothing."""
    return min(max(over / blur + 0.5, 0.0), 1.0)


@kernel
def _spread(
    reach: _Reach,
    source: int,
    lengths: Floats,
    weights: Floats,
    width: float,
    scratch: _Scratch,
    amounts: Floats,
) -> None:
    """Adds each route's weight to the patches on walks at most DETOUR longer than it.

    The first pass sums the area at each stage of the way, and the second divides the weight by it.
    So every stage carries the same weight, however wide it is.
    """
    layers = reach.outward.shape[1]
    for target in range(len(lengths)):
        length = lengths[target]
        if weights[target] == 0 or not 0 < length < np.inf:
            continue
        step = max(2 * reach.spacing, length / _MOST_STAGES)
        middle = int(length / step) + 1
        for stage in range(2 * middle + 2):
            scratch.stage_areas[stage] = 0
        count = 0
        for patch in range(len(amounts)):
            behind = ahead = np.inf
            for used in range(layers):
                first = reach.outward[source, used, patch]
                rest = reach.inward[target, layers - 1 - used, patch]
                if first + rest < (behind + ahead) * (1 - 1e-9):
                    behind, ahead = first, rest
                elif first + rest <= (behind + ahead) * (1 + 1e-9):
                    behind, ahead = (behind + first) / 2, (ahead + rest) / 2
            if behind + ahead > length * (1 + 1.2 * DETOUR):
                continue
            spare = length * (1 + DETOUR) - behind - ahead
            area = reach.areas[patch] * _ramp(spare, 0.4 * DETOUR * length)
            # Stages count from the middle of the way, so they are the same in both directions.
            at = middle + (behind - ahead) / (2 * step)
            scratch.stage_areas[int(at)] += area * (1 - at % 1)
            scratch.stage_areas[int(at) + 1] += area * (at % 1)
            scratch.patches[count], scratch.stages[count] = patch, at
            scratch.shares[count] = area * _ramp(min(behind, ahead) - width, reach.spacing)
            count += 1
        for index in range(count):
            at = scratch.stages[index]
            density = (1 - at % 1) / (scratch.stage_areas[int(at)] + 1e-300)
            density += (at % 1) / (scratch.stage_areas[int(at) + 1] + 1e-300)
            share = scratch.shares[index] * density * step / (2 * width)
            amounts[scratch.patches[index]] += weights[target] * share
