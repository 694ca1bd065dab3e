"""Pairs each thing, as one team finds it, with its counterpart for another team.

On a nearly symmetric map half of all resources favour each team, and cancel out. Those that differ
from their counterparts are to blame.
"""

from dataclasses import dataclass

import numpy as np

from gamespace.arrays import Bools, Floats, Ints
from gamespace.checks.framework.margin import DEFAULT_SHARE, span
from gamespace.checks.measures.symmetry.layout import Layout, symmetric_layout
from gamespace.checks.measures.terms import (
    NO_WAY,
    are_alike,
    indices,
    node_walks,
    reached_by_any,
    values_of,
)
from gamespace.model.case import Case
from gamespace.model.node import Node

# Costs of pairing are in spans: the walk between the bases is 1.
_VALUE_COST = 0.05  # of a value that is twice its counterpart's
_UNLIKE_COST = 0.25  # of values that are not alike, in the pairs that explain a gap
_LONGEST = 10  # the most that a walk counts, even an endless one
_FIT_FIRST = 8  # how much more it counts that counterparts are alike than what their pairs score
_TIE_BREAK = 1e-3  # the weight of walks and values, between images that fit equally well

_Trait = tuple[Floats, Floats]  # a figure for each node as one team finds it, and as the other does


@dataclass(frozen=True)
class Pairing:
    """Each resource's counterpart, and what the pairs say about the map."""

    partners: Ints  # indices into the list of resources
    is_image: Bools  # whether the counterpart lies where the map's symmetry puts it
    layout: Layout | None = None  # if the map is laid out symmetrically


def paired(costs: Floats) -> Ints:
    """Gives each row of a square table a column of its own, greedily: the cheapest pairs first.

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


def best_for_counterparts(scores: Floats, costs: Floats, weights: Floats) -> float:
    """The sum of `scores` over the pairs of counterparts, in a form that never jumps.

    Two pairings can be about as good, and a small move then flips from one to the other. So each
    pairing is charged for how much worse it fits than the best, and the highest sum counts. Each
    cost is taken on a logarithmic scale, which keeps twins together as `paired` does.

    >>> scores, costs = np.array([[1.0, 2.0], [2.0, 1.0]]), np.array([[0, 0.5], [0.5, 0]])
    >>> best_for_counterparts(scores, costs, weights=np.ones(2))
    2.0
    >>> best_for_counterparts(scores, np.zeros((2, 2)), weights=np.ones(2))
    4.0
    """
    if not scores.any():
        return 0.0
    from scipy.optimize import linear_sum_assignment  # slow to import

    misfits = _FIT_FIRST * np.add.outer(weights, weights) / 2 * np.log1p(costs / DEFAULT_SHARE)
    best_fit, chosen = linear_sum_assignment(misfits), linear_sum_assignment(misfits - scores)
    return float(scores[chosen].sum() - (misfits[chosen].sum() - misfits[best_fit].sum()))


def resource_costs(case: Case, nodes: list[Node], one: str, other: str) -> Floats:
    """The cost of pairing each resource, as one team finds it, with each as the other does."""
    return case.narrowed(set(nodes).__contains__).cached(_resource_costs, nodes, one, other)


def resource_counterparts(case: Case, nodes: list[Node], one: str, other: str) -> Ints:
    """For each resource, the one that is to the `other` team what it is to the `one`.

    Counterparts are as far from their own team, from its nearest rival and from the middle of the
    map, and as valuable. A resource that lies between the teams, or whose counterpart is missing,
    is paired with itself.
    """
    return case.narrowed(set(nodes).__contains__).cached(_by_walks, nodes, one, other)


def resource_pairing(case: Case, nodes: list[Node], one: str, other: str) -> Pairing:
    """The pairs that the designer meant, by which a gap is explained.

    Where most resources lie symmetrically, each is paired with the one at its image, however the
    walks to them have changed. The rest are paired so that counterparts differ least in all.
    """
    layout = layout_between(case, one, other)
    return case.narrowed(set(nodes).__contains__).cached(_by_images, nodes, one, other, layout)


def layout_between(case: Case, one: str, other: str) -> Layout | None:
    """The symmetry by which one team's side was laid out from another's, if there is one."""
    return case.narrowed(lambda node: node.is_marked).cached(_layout, one, other)


def front_counterparts(case: Case, nodes: list[Node], one: str, other: str) -> Ints:
    """For each front, the one that is as far from the `other` team, and from each of its rivals.

    If all the fronts lie symmetrically, it is the one at its image, wherever the bases are.
    """
    if layout := layout_between(case, one, other):
        misses = layout.misses(case, nodes, nodes)
        if (misses.min(axis=1) <= layout.slack).all():
            return paired(misses)
    return paired(_costs(_walk_traits(case, nodes, one, other, rivals=len(case.teams) - 1)))


def _by_walks(case: Case, nodes: list[Node], one: str, other: str) -> Ints:
    return paired(resource_costs(case, nodes, one, other))


def _layout(case: Case, one: str, other: str) -> Layout | None:
    nodes = reached_by_any(case, [node for node in case.goals if node.is_resource])
    guesses = resource_counterparts(case, nodes, one, other) if nodes else np.arange(0)
    return symmetric_layout(case, nodes, one, other, guesses)


def _by_images(
    case: Case, nodes: list[Node], one: str, other: str, layout: Layout | None
) -> Pairing:
    worth = values_of(nodes)
    costs = resource_costs(case, nodes, one, other) + _UNLIKE_COST * ~are_alike(worth, worth)
    if layout is None:
        partners = _cheapest_in_all(costs)
        # To pair a resource with itself costs twice the difference between the teams' walks.
        lone = _alone(partners, costs.diagonal() > 2 * DEFAULT_SHARE)
        if len(lone) == 2:  # more are likelier to be shared ones, and a base to have moved
            partners[lone] = _reunited(nodes, lone, costs)
        return Pairing(partners, np.zeros(len(nodes), np.bool_))
    # An image that fits costs less than 1, so all of those are paired before the rest.
    misses = layout.misses(case, nodes, nodes)
    fits = misses <= layout.slack
    misses /= span(case)
    by_images = np.where(fits, misses.round(7) + _TIE_BREAK * costs, np.inf)
    partners = paired(np.minimum(by_images, 1 + costs))
    is_image = fits[np.arange(len(nodes)), partners]
    # Walks mislead once a base has moved, so it also counts how near the rest lie to the images.
    left = partners[~is_image]
    partners[~is_image] = left[_cheapest_in_all((costs + misses)[np.ix_(~is_image, left)])]
    lone = _alone(partners, ~is_image)
    partners[lone] = _reunited(nodes, lone, costs)
    return Pairing(partners, is_image, layout)


def _alone(partners: Ints, is_odd: Bools) -> Ints:
    """Those of the odd resources that are paired with themselves."""
    return np.flatnonzero(is_odd & (partners == np.arange(len(partners))))


def _reunited(nodes: list[Node], lone: Ints, costs: Floats) -> Ints:
    """New partners for the `lone` resources: each other, where two have about the same value.

    One that has moved far is unlike its twin. But that is one fault, and two lone ones are two.
    """
    worth, among = values_of(nodes)[lone], costs[np.ix_(lone, lone)]
    # Both ways cost the same, so that pairs are mutual. Staying alone is the last resort.
    among = np.where(are_alike(worth, worth), among + among.T, np.inf)
    np.fill_diagonal(among, NO_WAY)
    return lone[paired(among)]


def _cheapest_in_all(costs: Floats) -> Ints:
    """Gives each row of a square table a column of its own, at the least total cost.

    On uneven sides `paired` would leave its last resources with whatever remains, even themselves.

    >>> costs = np.array([[0.1, 0.2], [0.2, 0.9]])
    >>> paired(costs).tolist(), _cheapest_in_all(costs).tolist()
    ([0, 1], [1, 0])
    """
    choices = costs.argmin(axis=1) if len(costs) else np.arange(0)
    if len(set(choices.tolist())) == len(choices):
        return np.asarray(choices)
    from scipy.optimize import linear_sum_assignment  # slow to import

    # The logarithm keeps exact twins together, where splitting them up would cost the same.
    return np.asarray(linear_sum_assignment(np.log1p(costs))[1])


def _resource_costs(case: Case, nodes: list[Node], one: str, other: str) -> Floats:
    worth = _VALUE_COST * np.log2(values_of(nodes))
    # Counterparts are equally far from the middle, even when a base has moved and walks mislead.
    points = case.map.node_places.points[indices(nodes)]
    from_middle = 2 * np.abs(points - case.map.mesh.centre) / span(case)
    traits = _walk_traits(case, nodes, one, other, rivals=1)
    return _costs([*traits, (worth, worth), (from_middle, from_middle)])


def _walk_traits(case: Case, nodes: list[Node], one: str, other: str, rivals: int) -> list[_Trait]:
    """The walks to each node in spans: each team's own, and those of so many nearest rivals."""
    size = span(case)
    walks = node_walks(case, nodes).clip(max=_LONGEST * size) / size
    a, b = case.teams.index(one), case.teams.index(other)
    ours, theirs = (np.sort(np.delete(walks, team, axis=0), axis=0)[:rivals] for team in (a, b))
    return [(walks[a], walks[b]), *zip(ours, theirs, strict=True)]


def _costs(traits: list[_Trait]) -> Floats:
    """For each two nodes, the sum of their differences. Where costs tie, a node takes itself."""
    costs = np.asarray(sum(np.abs(ours[:, None] - theirs) for ours, theirs in traits))
    return np.asarray(costs.round(7) - 1e-8 * np.eye(len(costs)))
