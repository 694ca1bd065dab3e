"""Tells whether a shell with no underside is a block that stands on the floor, or a room.

A crate whose hidden face was deleted and the roof over an attic have the same shape. They differ in
whether the floor inside has a way in.
"""

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, components, select
from gamespace.sources.mesh.bake.spans import NONE, STEPS, AgentSize, Cover, Heightfield


def outside_blocks(
    field: Heightfield, cover: Cover, agent: AgentSize, anchors: Floats
) -> Heightfield:
    """The spans, less those inside a shell that is no room. `anchors` are nodes and links' ends.

    A room is one that can be walked into, or that has a hatch and an anchor, or has two anchors.
    One anchor is not enough for a sealed shell, since a node may stand in a wall.
    """
    if not (is_inside := cover.is_inside > 0).any():
        return field
    count = len(is_inside)
    span, way = np.nonzero(field.links[:, :2] != NONE)
    islands = components(count, span, field.links[span, way].astype(np.int64))

    fewest_shells = np.full(count, np.iinfo(np.int32).max, np.int32)
    np.minimum.at(fewest_shells, islands[~is_inside], cover.shells[~is_inside])
    is_walked_into = fewest_shells[islands] < cover.shells

    anchored = np.bincount(islands[_stood_on(field, anchors, agent)], minlength=count)[islands]
    doubtful = np.flatnonzero(is_inside & (anchored == 1))
    has_hatch = np.isin(islands, islands[doubtful[_is_by_hole(field, doubtful, agent)]])

    keep = ~is_inside | is_walked_into | has_hatch | (anchored > 1)
    numbers = np.append(np.where(keep, np.cumsum(keep) - 1, NONE), NONE).astype(np.int32)
    return Heightfield(field.width, select(field.spans, keep), numbers[field.links[keep]])


def _stood_on(field: Heightfield, anchors: Floats, agent: AgentSize) -> Ints:
    """The spans that have an anchor within half the agent's height of them, once each."""
    x, y, heights = anchors[(anchors[:, 0] >= 0) & (anchors[:, 0] < field.width)].T
    spans = _span_under(field, np.floor(y) * field.width + np.floor(x), heights + agent.height / 2)
    is_near = field.spans.high[spans] >= heights - agent.height / 2
    return np.unique(spans[(spans != NONE) & is_near])


def _is_by_hole(field: Heightfield, some: Ints, agent: AgentSize) -> Bools:
    """Which of some spans are beside open air that goes down to a storey below."""
    spans, found = field.spans, np.zeros(len(some), dtype=np.bool_)
    floors = spans.high[some]
    for right, ahead in STEPS:
        beside = spans.columns[some] + right + ahead * field.width
        below = _span_under(field, beside, floors - agent.height)
        found |= (below != NONE) & (spans.ceiling[below] >= floors + agent.height)
    return found


def _span_under(field: Heightfield, columns: Floats | Ints, heights: Floats) -> Ints:
    """The highest span in each column that is no higher than its height, or NONE."""
    spans = field.spans
    # Complex numbers sort by their real part first, as the spans do by column and then height.
    found = np.searchsorted(spans.columns + 1j * spans.high, columns + 1j * heights, "right") - 1
    return np.where(spans.columns[found] == columns, found, NONE)
