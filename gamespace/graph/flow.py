"""Traffic on the floor, whatever the cells.

Players do not keep to the shortest line. At each stage of the way a route's weight is spread evenly
over the floor on walks nearly as short, so it thins out in the open and piles up on a bridge.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from gamespace.arrays import Floats, Ints
from gamespace.cores import in_parallel
from gamespace.jit import helper, kernel
from gamespace.memory import Memory, fingerprint
from gamespace.navmesh.field import Field
from gamespace.navmesh.mesh import Places
from gamespace.navmesh.patches import Patches
from gamespace.navmesh.walks import Walks
from gamespace.progress import announce

DETOUR = 0.05
_MOST_STAGES = 2000


class _Reach(NamedTuple):
    """Walks between each end and each patch, indexed by end, hops used and patch."""

    outward: Floats
    inward: Floats
    areas: Floats
    spacing: float


class _Scratch(NamedTuple):
    stage_areas: Floats
    patches: Ints
    stages: Floats
    shares: Floats


def floor_weights(
    walks: Walks,
    patches: Patches,
    ends: Places,
    known: Mapping[int, Callable[[Walks], Field]],
    lengths: Floats,
    weights: Floats,
    width: float,
    memory: Memory,
) -> Floats:
    """The route weight that lies on each patch, given the length and weight between each two ends.

    Floor within `width` of a route's ends gets none of it. The sum within `width` of a spot in a
    narrow corridor is about the weight of the routes along the corridor. `known` gives the fields
    of the ends that the caller keeps anyway.
    """

    def fields(backward: bool) -> Floats:
        def one(at: int) -> list[Floats]:
            layers = [walks.with_hops(hops) for hops in range(walks.hops + 1)]
            if at in known and not backward:
                return [known[at](layer).over(patches) for layer in layers]
            return [_patch_walks(layer, ends[at], backward, patches, memory) for layer in layers]

        return np.array(list(in_parallel(one, range(len(ends)))))

    announce("Spreading traffic over the floor")
    inward = outward = fields(backward=False)
    if walks.is_two_way:
        weights = np.triu(weights + weights.T)
    else:
        inward = fields(backward=True)
    reach = _Reach(outward, inward, patches.areas, patches.spacing)

    def spread(source: int) -> Floats:
        count = len(patches)
        scratch = _Scratch(
            np.empty(2 * _MOST_STAGES + 4), np.empty(count, np.int64), *np.empty((2, count))
        )
        amounts = np.zeros(count)
        _spread(reach, source, lengths[source], weights[source], width, scratch, amounts)
        return amounts

    def from_end(source: int) -> Floats:
        targets = np.flatnonzero(weights[source])
        used = ends[np.append(source, targets)]
        routes = fingerprint(used.rows, used.triangles, weights[source, targets])
        return memory.recall(("flow", walks, patches, width, routes), lambda: spread(source))

    amounts = sum(in_parallel(from_end, range(len(ends))), np.zeros(len(patches)))
    # Stages are equal in time, so slow ground holds more of them than it has passers-by.
    return np.asarray(amounts * walks.mesh.speeds[patches.places.triangles])


def _patch_walks(
    walks: Walks, end: Places, backward: bool, patches: Patches, memory: Memory
) -> Floats:
    key = ("patch walks", walks, patches, backward, fingerprint(end.rows, end.triangles))
    return memory.recall(key, lambda: Field(walks, end, backward=backward).lengths(patches.places))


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
