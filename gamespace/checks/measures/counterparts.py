"""Pairs each thing, as one team finds it, with its counterpart for another team.

On a nearly symmetric map half of all resources favour each team, and cancel out. Those that differ
from their counterparts are to blame.
"""

from dataclasses import dataclass

import numpy as np

from gamespace.arrays import Bools, Floats, Ints
from gamespace.checks.framework.margin import span
from gamespace.checks.measures.layout import symmetric_layout
from gamespace.checks.measures.terms import from_bases, indices, values_of
from gamespace.model.case import Case
from gamespace.model.node import Node

_VALUE_COST = 0.05  # twice the value is as unlike as this share of the walk between the bases


@dataclass(frozen=True)
class Pairing:
    """Each resource's counterpart, and what the pairs say about the map."""

    partners: Ints
    is_image: Bools  # whether the counterpart lies where the map's symmetry puts it
    base_miss: float = 0.0  # how far the teams' bases are from that symmetry, in map units


def paired(costs: Floats) -> Ints:
    """For each row of a square table, its column. The pairs that cost least are made first.

    >>> paired(np.array([[5.0, 0.0], [1.0, 2.0]])).tolist()
    [1, 0]
    """
    rows, columns = np.arange(len(costs)), np.arange(len(costs))
    partners = rows.copy()
    while len(rows):
        left = costs[np.ix_(rows, columns)]
        choices = left.argmin(axis=1)
        is_mutual = left.argmin(axis=0)[choices] == np.arange(len(rows))
        partners[rows[is_mutual]] = columns[choices[is_mutual]]
        rows, columns = rows[~is_mutual], np.delete(columns, choices[is_mutual])
    return partners


def resource_counterparts(case: Case, nodes: list[Node], one: str, other: str) -> Ints:
    """For each resource, the one that is to the `other` team what it is to the `one`.

    Counterparts are as far from their own team, from its nearest rival and from the middle of the
    map, and as valuable. A resource that lies between the teams, or whose counterpart is missing,
    is paired with itself. Gaps are worked out from these pairs.
    """
    return case.narrowed(set(nodes).__contains__).cached(_by_walks, nodes, one, other)


def resource_pairing(case: Case, nodes: list[Node], one: str, other: str) -> Pairing:
    """The pairs that the designer meant, by which a gap is explained.

    Where most resources lie symmetrically, each is paired with the one at its image, however the
    walks to them have changed. The rest are paired as by `resource_counterparts`.
    """
    return case.narrowed(set(nodes).__contains__).cached(_by_images, nodes, one, other)


def _by_walks(case: Case, nodes: list[Node], one: str, other: str) -> Ints:
    return paired(_unlikeness(case, nodes, one, other))


def _by_images(case: Case, nodes: list[Node], one: str, other: str) -> Pairing:
    by_walks = resource_counterparts(case, nodes, one, other)
    layout = symmetric_layout(case, nodes, one, other, by_walks)
    if layout is None:
        return Pairing(by_walks, np.zeros(len(nodes), np.bool_))
    # Images come first, the nearest first. Their walks and values decide only among equals.
    costs = _unlikeness(case, nodes, one, other)
    by_images = (layout.misses / span(case)).round(7) + 1e-3 * costs
    partners = paired(np.minimum(by_images, 1 + costs))
    is_stray = np.isinf(layout.misses.min(axis=1))
    partners = _rejoined(partners, is_stray, costs, values_of(nodes))
    return Pairing(
        partners, np.isfinite(layout.misses[np.arange(len(nodes)), partners]), layout.base_miss
    )


def _rejoined(partners: Ints, is_stray: Bools, costs: Floats, values: Floats) -> Ints:
    """Pairs up strays of one value that were each left alone, where that costs less in all.

    When a resource moves far, its twin may be more like itself than like it, and is taken first.
    """
    lone = np.flatnonzero(is_stray & (partners == np.arange(len(partners))))
    extra = costs[np.ix_(lone, lone)] - costs[lone, lone][:, None]
    swaps = np.where(values[lone, None] == values[lone], extra + extra.T, np.inf)
    partners = partners.copy()
    partners[lone] = lone[paired(swaps)]
    return partners


def _unlikeness(case: Case, nodes: list[Node], one: str, other: str) -> Floats:
    """How each resource for one team differs from each for the other, in walks between bases."""
    size = span(case)
    walks = np.array(list(from_bases(case, nodes).values())).clip(max=10 * size) / size
    a, b = case.teams.index(one), case.teams.index(other)
    rivals = [np.delete(walks, team, axis=0).min(axis=0) for team in (a, b)]
    worth = _VALUE_COST * np.log2(values_of(nodes))
    # This one holds when a base has moved, and all the walks mislead.
    out = 2 * np.abs(case.map.node_places.points[indices(nodes)] - case.map.lattice.origin) / size
    sides = (walks[a], walks[b]), rivals, (worth, worth), (out, out)
    costs = np.asarray(sum(np.abs(ours[:, None] - theirs) for ours, theirs in sides))
    # Of pairs that are equally alike, a resource takes itself.
    return np.asarray(costs.round(7) - 1e-8 * np.eye(len(nodes)))
