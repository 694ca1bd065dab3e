"""Turns round the odd face that points the wrong way, which would leave a hole in a floor."""

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, components
from gamespace.sources.spatial.triangles import boxes_of, normals_of


def misfacing(corners: Floats, vertices: Ints) -> Bools:
    """Which faces to flip. `vertices` numbers their corners, alike where they coincide."""
    # Faces with the same three vertices count once. A copy that is wound the other way is a back.
    size, ordered = vertices.max() + 1, np.sort(vertices, axis=1)
    keys = (ordered[:, 0] * size + ordered[:, 1]) * size + ordered[:, 2]
    _, firsts, original = np.unique(keys, return_index=True, return_inverse=True)
    rises = (np.roll(vertices, -1, axis=1) > vertices).sum(axis=1)
    is_back = rises != rises[firsts][original]
    is_two_sided = np.bincount(original, is_back) > 0
    corners, vertices = corners[firsts], vertices[firsts]

    # The edges that exactly two faces share: a row for each of the two sides.
    tails, heads = vertices.ravel(), np.roll(vertices, -1, axis=1).ravel()
    keys = np.minimum(tails, heads) * size + np.maximum(tails, heads)
    order = np.argsort(keys)
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    edges = order[starts[np.diff(starts, append=len(keys)) == 2] + np.array([[0], [1]])]
    # Two faces that agree run along their shared edge in opposite directions.
    clashes = tails[edges[0]] == tails[edges[1]]
    if not clashes.any() and not is_two_sided.any():
        return np.zeros(len(original), dtype=np.bool_)

    normals = normals_of(corners)
    in_block, flips = _in_blocks(corners, normals, edges, clashes, is_two_sided)
    in_floor = _in_floors(normals, edges // 3, clashes) & ~is_two_sided
    return np.where(in_block[original], flips[original] != is_back, in_floor[original])


def _in_floors(normals: Floats, pairs: Ints, clashes: Bools) -> Bools:
    """The faces that look down in a stretch of ground of which at least half looks up."""
    upward = normals[:, 2]
    is_down, is_lying = upward < 0, np.abs(upward) > np.linalg.norm(normals, axis=1) / 2
    goes_on = is_lying[pairs].all(axis=0) & (clashes == (is_down[pairs[0]] != is_down[pairs[1]]))
    stretch = components(len(normals), pairs[0, goes_on], pairs[1, goes_on])
    return np.asarray(is_down & (np.bincount(stretch, upward)[stretch] > 1e-6 * upward))


def _in_blocks(
    corners: Floats, normals: Floats, edges: Ints, clashes: Bools, is_two_sided: Bools
) -> tuple[Bools, Bools]:
    """The faces of shells that are closed but for the bottom, and which of them to flip.

    A small shell that mostly faces outward is a block. One with two sides is turned inward, which
    leaves it to `oriented` to tell a room from a block.
    """
    count, (one, other) = len(corners), edges // 3
    # Each face has a front and a back. Those that join up are one side of a shell.
    sides = components(
        2 * count,
        np.r_[one, one + count],
        np.r_[other + count * clashes, other + count * ~clashes],
    ).reshape(2, count)
    shell, signs = sides.min(axis=0), np.sign(sides[1] - sides[0])
    low, high = boxes_of(corners, shell, 2 * count)

    def total(values: Floats | Bools) -> Floats:
        """For each face, the sum over its shell."""
        return np.asarray(np.bincount(shell, values)[shell], dtype=np.float64)

    heights = corners[..., 2] - low[shell, 2:]
    is_rim = np.ones(heights.shape, dtype=np.bool_)
    is_rim.flat[edges.ravel()] = False
    is_loose = is_rim & (np.maximum(heights, np.roll(heights, -1, axis=1)) > 1e-3)
    volumes = total(signs * normals[:, 2] * heights.mean(axis=1))
    is_capped = (total(np.asarray(is_loose.any(axis=1))) == 0) & (np.abs(volumes) > 1e-6)
    outward = signs * np.sign(volumes)
    footprints = np.prod((high - low)[shell, :2], axis=1)
    is_small = footprints < np.prod(np.ptp(corners[..., :2], axis=(0, 1))) / 2
    is_block = is_small & (total(outward * np.linalg.norm(normals, axis=1)) > 0)
    is_all_two_sided = total(~is_two_sided) == 0
    # What faces up from an open bottom is an attic's floor, and no underside that was flipped.
    is_open = total(np.asarray(is_rim.any(axis=1))) > 0
    is_floor = is_open & (heights.max(axis=1) <= 1e-3) & (normals[:, 2] > 0)
    flips = np.where(is_all_two_sided, outward > 0, (outward < 0) & ~is_floor)
    return is_capped & (is_block | is_all_two_sided), flips
