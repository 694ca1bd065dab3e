"""Traffic on the floor, whatever the cells.

Players do not keep to the shortest line. At each stage of the way a route's weight is spread evenly
over the floor on walks nearly as short, so it thins out in the open and piles up on a bridge.
"""

from typing import NamedTuple

import numpy as np

from gamespace.arrays import Floats, Ints
from gamespace.cores import in_parallel
from gamespace.jit import helper, kernel
from gamespace.navmesh import Patches
from gamespace.progress import announce

DETOUR = 0.05  # the share by which a walk may be longer than the shortest
_BLUR = 0.4 * DETOUR  # the share of a route's length over which that limit fades
_MOST_STAGES = 2000
_BLOCK = 16  # patches in a row, which lie close together and are ruled out as one
_SOURCES_A_JOB = 8  # so that their walks stay in the processor's cache


class _Reach(NamedTuple):
    """The walks between some ends and the floor."""

    to_patches: Floats  # by end, hops used and patch
    to_blocks: Floats  # by end and block: the shortest to any of its patches


class _Floor(NamedTuple):
    """The patches, as the kernel takes them."""

    areas: Floats
    spacing: float


class _Covered(NamedTuple):
    """The patches that one route covers, and the floor's area at each stage of it."""

    patches: Ints
    stages: Floats
    areas: Floats  # less what is near the route's ends
    stage_areas: Floats


def floor_weights(
    patches: Patches,
    outward: Floats,
    inward: Floats,
    lengths: Floats,
    weights: Floats,
    width: float,
) -> Floats:
    """The route weight that lies on each patch, given the length and weight between each two ends.

    `outward` has the walks from each end to each patch, and `inward` those back, indexed by end,
    most hops used and patch. Floor within `width` of a route's ends gets none of it. The sum within
    `width` of a spot in a narrow corridor is about the weight of the routes along the corridor.
    """
    floor, count = _Floor(patches.areas, patches.spacing), len(patches)
    sources = _reach(outward)
    targets = sources if inward is outward else _reach(inward)

    def from_some(first: int) -> Floats:
        announce(f"Spreading traffic over the floor: {first:,} of {len(weights):,} places")
        some, amounts = slice(first, first + _SOURCES_A_JOB), np.zeros(count)
        own = _Reach(sources.to_patches[some], sources.to_blocks[some])
        routes = np.ascontiguousarray(lengths[some]), np.ascontiguousarray(weights[some])
        stages, areas = np.empty((2, count))
        stage_areas = np.empty(2 * _MOST_STAGES + 4)
        covered = _Covered(np.empty(count, np.int64), stages, areas, stage_areas)
        _spread(floor, own, targets, *routes, float(width), covered, amounts)
        return amounts

    return sum(in_parallel(from_some, range(0, len(weights), _SOURCES_A_JOB)), np.zeros(count))


def _reach(walks: Floats) -> _Reach:
    to_blocks = np.minimum.reduceat(walks[:, -1], np.arange(0, walks.shape[2], _BLOCK), axis=1)
    return _Reach(np.ascontiguousarray(walks), np.ascontiguousarray(to_blocks))


@helper
def _ramp(over: float) -> float:
    """0 below a limit and 1 above it, blurred over 1 so that no patch counts all or nothing."""
    return min(max(over + 0.5, 0.0), 1.0)


@kernel
def _spread(
    floor: _Floor,
    sources: _Reach,
    targets: _Reach,
    lengths: Floats,
    weights: Floats,
    width: float,
    covered: _Covered,
    amounts: Floats,
) -> None:
    """Adds each route's weight to the patches on walks at most DETOUR longer than it.

    The first pass sums the area at each stage of the way, and the second divides the weight by it.
    So every stage carries the same weight, however wide it is. A block is passed over if even its
    nearest patches to the two ends make too long a walk.
    """
    outward, inward, stage_areas = sources.to_patches, targets.to_patches, covered.stage_areas
    hops, per_spacing = outward.shape[1] - 1, 1 / floor.spacing
    for target, source in np.ndindex((len(inward), len(outward))):
        length = float(lengths[source, target])
        if weights[source, target] == 0 or not 0 < length < np.inf:
            continue
        longest, per_blur = length * (1 + DETOUR + _BLUR / 2), 1 / (_BLUR * length)
        step = max(2 * floor.spacing, length / _MOST_STAGES)
        middle, count = int(length / step) + 1, 0
        for stage in range(2 * middle + 2):
            stage_areas[stage] = 0
        for block in range(sources.to_blocks.shape[1]):
            if sources.to_blocks[source, block] + targets.to_blocks[target, block] > longest:
                continue
            for patch in range(block * _BLOCK, min((block + 1) * _BLOCK, len(amounts))):
                behind, ahead = outward[source, hops, patch], inward[target, hops, patch]
                if hops and behind + ahead <= longest:
                    # The two legs share the hops. Ways of sharing them that tie are averaged.
                    behind = outward[source, 0, patch]
                    for used in range(1, hops + 1):
                        first = outward[source, used, patch]
                        rest = inward[target, hops - used, patch]
                        if first + rest < (behind + ahead) * (1 - 1e-9):
                            behind, ahead = first, rest
                        elif first + rest <= (behind + ahead) * (1 + 1e-9):
                            behind, ahead = (behind + first) / 2, (ahead + rest) / 2
                if behind + ahead > longest:
                    continue
                spare = length * (1 + DETOUR) - behind - ahead
                area = floor.areas[patch] * _ramp(spare * per_blur)
                # Stages count from the middle of the way, so they are the same in both directions.
                at = middle + (behind - ahead) * (0.5 / step)
                stage = int(at)
                stage_areas[stage] += area * (stage + 1 - at)
                stage_areas[stage + 1] += area * (at - stage)
                covered.patches[count], covered.stages[count] = patch, at
                covered.areas[count] = area * _ramp((min(behind, ahead) - width) * per_spacing)
                count += 1
        # From here on, each stage holds the weight that falls on a unit of its area.
        weight = weights[source, target] * step / (2 * width)
        for stage in range(2 * middle + 2):
            stage_areas[stage] = weight / stage_areas[stage] if stage_areas[stage] > 1e-200 else 0
        for index in range(count):
            at = covered.stages[index]
            stage = int(at)
            density = (stage + 1 - at) * stage_areas[stage] + (at - stage) * stage_areas[stage + 1]
            amounts[covered.patches[index]] += covered.areas[index] * density
