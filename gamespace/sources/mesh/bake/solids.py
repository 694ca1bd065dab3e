"""Tells solid blocks from rooms and sheets, so that no floor is baked inside a block."""

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, components
from gamespace.sources.mesh.bake.facing import misfacing
from gamespace.sources.spatial.triangles import boxes_of, normals_of

_BITS = 20  # corners are one vertex if their coordinates agree to this many bits


def oriented(corners: Floats, agent_height: float, anchors: Floats) -> tuple[Floats, Ints, Floats]:
    """The faces with inside-out blocks turned outward, their windings, and their shells' bottoms.

    A winding is 1 on top of a solid, -1 under one, and otherwise 0. A point is inside a solid if
    the windings of the faces straight above it add up to more than 0. A shell with no underside
    counts only for points above its bottom, and may yet be a room: see rooms.py. The bottom of a
    closed shell is -inf.
    """
    vertices, levels = _welded(corners)
    wrong, corners = misfacing(corners, vertices), corners.copy()
    corners[wrong], vertices[wrong] = corners[wrong, ::-1], vertices[wrong, ::-1]
    shell, is_closed, is_capped = _shells(vertices, levels)
    low, high = boxes_of(corners, shell, len(is_closed))
    upward = normals_of(corners)[:, 2] / 2  # the area seen from above; negative if it faces down
    volumes = np.bincount(shell, upward * (corners[..., 2].mean(axis=1) - low[shell, 2]))
    has_volume = is_capped & (np.abs(volumes) > 1e-6)

    # A shell that faces inward is a room if it holds most of the level or a node. Otherwise it is
    # a block that was mirrored without turning its faces.
    footprints = np.prod((high - low)[:, :2], axis=1)
    whole = np.prod(high.max(axis=0)[:2] - low.min(axis=0)[:2])
    is_room = np.zeros(len(volumes), dtype=np.bool_)
    is_cavity = is_room.copy()
    outward = has_volume & (volumes > 0)
    for one in np.flatnonzero(has_volume & ~outward & (high[:, 2] - low[:, 2] >= agent_height)):
        standing = anchors + np.array([0, 0, agent_height / 2])
        holds = ((standing > low[one]) & (standing < high[one])).all(axis=1).any()
        is_cavity[one] = ((low[outward] < low[one]) & (high[outward] > high[one])).all(axis=1).any()
        is_room[one] = holds or is_cavity[one] or footprints[one] >= whole / 2
    flip = (has_volume & ~outward & ~is_room)[shell]
    # In a level with no blocks, sheets that nearly all face down are a floor that is upside down.
    sheets = ~has_volume[shell]
    if upward[sheets].clip(min=0).sum() < -0.1 * upward[sheets].clip(max=0).sum():
        flip |= sheets & ~outward.any()

    bounds_a_solid = (has_volume & (~is_room | is_cavity))[shell]
    winding = (np.sign(upward) * np.where(flip, -1, 1) * bounds_a_solid).astype(np.int64)
    # The lining of a hollowed block has no volume once it has a hole. The block may yet be a room.
    is_solid = is_closed.copy()
    is_lining = ~has_volume & (high[:, 2] - low[:, 2] >= agent_height)
    for one in np.flatnonzero(is_lining & (footprints >= whole / 2)):
        is_solid &= ~((low < low[one]) & (high > high[one])).all(axis=1)
    bottoms = np.where(is_solid, -np.inf, low[:, 2])[shell]
    return np.where(flip[:, None, None], corners[:, ::-1], corners), winding, bottoms


def _welded(corners: Floats) -> tuple[Ints, Ints]:
    """Numbers the faces' corners, alike where they coincide. Also gives each vertex's height.

    Those heights are whole numbers of steps, of which the level spans up to 2 ** _BITS.
    """
    scale = (2**_BITS - 1) / np.ptp(corners)
    steps = np.round((corners - corners.min()) * scale).astype(np.int64)
    keys, vertices = np.unique(steps @ (1 << _BITS * np.arange(3)), return_inverse=True)
    return vertices.reshape(-1, 3), keys >> 2 * _BITS


def _shells(vertices: Ints, levels: Ints) -> tuple[Ints, Bools, Bools]:
    """Each face's connected shell, which shells are closed, and which are but for the bottom."""
    tails, heads = vertices.ravel(), np.roll(vertices, -1, axis=1).ravel()
    shell_of = components(len(levels), tails, heads)
    # On a closed shell every edge is walked as often one way as the other.
    keys = np.minimum(tails, heads) * len(levels) + np.maximum(tails, heads)
    edges, edge = np.unique(keys, return_inverse=True)
    rim = np.concatenate(
        np.divmod(edges[np.bincount(edge, np.sign(heads - tails)) != 0], len(levels))
    )
    count = shell_of.max() + 1
    lowest = np.full(count, 2**_BITS)
    np.minimum.at(lowest, shell_of, levels)
    high_rim = rim[levels[rim] > lowest[shell_of[rim]] + 2]
    is_closed, is_capped = (
        np.bincount(shell_of[some], None, count) == 0 for some in (rim, high_rim)
    )
    return shell_of[tails[::3]], is_closed, is_capped
