"""Lists as `Link`s the ways that are worked out from the floor, and that no file names."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from gamespace import navmesh
from gamespace.jumps import Move
from gamespace.model.link import Link, LinkKind

if TYPE_CHECKING:
    from gamespace.model.agent import Agent

_MOVES = {Move.BALANCE: LinkKind.BEAM, Move.DROP: LinkKind.DROP, Move.JUMP: LinkKind.JUMP}

# As a share of the floor's diagonal: how far each end of a join is set back from it.
SETBACK = 0.01


def found_links(agent: Agent) -> list[Link]:
    """An agent's hops, drops and jumps. A hop that it can take both ways is listed once."""
    hops, found = agent.links.only(agent.links.kinds == navmesh.LinkKind.HOP), []
    positions = hops.ends.positions
    pairs = zip(hops.tails.tolist(), hops.heads.tolist(), strict=True)
    lengths = dict(zip(pairs, hops.lengths.tolist(), strict=True))
    for (tail, head), length in lengths.items():
        one_way = lengths.get((head, tail)) != length
        if one_way or tail < head:
            found.append(Link(positions[[tail, head]], LinkKind.HOP, "found", length, one_way))
    return found + leap_links(agent, only_in_play=True)


def leap_links(agent: Agent, *, only_in_play: bool = False) -> list[Link]:
    """The drops and jumps straight off and onto each ledge, which stand for the slanting ones too.

    With `only_in_play`, those that start on floor that nobody can reach are left out.
    """
    leaps = agent.leaps
    main = leaps.main
    if only_in_play and len(main):  # with no links, the floor in play need not be worked out
        main = main[agent.profile.in_play[leaps.links.ends.triangles[leaps.links.tails[main]]]]
    own = leaps.links.only(main)
    ends = own.ends.positions[np.c_[own.tails, own.heads]]
    return [
        Link(two, _MOVES[Move(move)], "found", length, one_way=True)
        for two, move, length in zip(ends, leaps.moves[main], own.lengths.tolist(), strict=True)
    ]


def one_way_joins(agent: Agent) -> list[Link]:
    """Where the source joins two pieces of floor in one direction only.

    Godot does so where a region is wound the other way. It looks like plain floor, so a designer
    needs to be shown it. Joins that lead both ways are plain floor, and are left out. A join may
    have no length, so its ends are set back onto the floor, to give it a direction.
    """
    steps, mesh = agent.profile.floor.steps, agent.mesh
    setback = SETBACK * agent.profile.map.diagonal
    pairs = np.c_[steps.tails, steps.heads]
    sides = [*map(tuple, steps.ends.triangles[pairs].tolist())]
    joined, joins = set(sides), []
    for pair, (left, entered), length in zip(pairs, sides, steps.lengths.tolist(), strict=True):
        if (entered, left) in joined:
            continue
        back = agent.pathfinder.with_hops(0).walk(steps.ends[pair[1]], steps.ends[pair[0]])
        if back is not None and back.length <= length + setback:
            continue
        ends, corners = steps.ends[pair].positions, mesh.triangles[[left, entered]]
        middles = mesh.points[corners].mean(axis=1)
        inwards = np.c_[middles.real, middles.imag, mesh.heights[corners].mean(axis=1)] - ends
        shares = setback / np.linalg.norm(inwards, axis=1, keepdims=True).clip(min=setback)
        joins.append(Link(ends + shares * inwards, LinkKind.JOIN, "source", length, one_way=True))
    return joins
