"""Compares two places for a node with the places that the map's other nodes have.

A designer places nodes by habit: in the middle of a clearing, against a wall, in rows. A node that
was dragged lands anywhere. So a place is likely to be meant if its surroundings are more common
among the other nodes than on the floor at large. This is a naive Bayes classifier that is fitted
to the one map, with a kernel density estimate for each trait.
"""

from typing import NamedTuple

import numpy as np
import shapely

from gamespace.arrays import Bools, Floats, Points, as_points, as_xy
from gamespace.model.node import Node
from gamespace.repair import survey
from gamespace.repair.symmetry.fit import NearSymmetry

SURE = 3.0  # log odds, or 20 to 1, from which the hints count as evidence

_SAMPLES = 200  # places that stand for the floor at large
_RAREST = 0.02  # the least share of the floor that any value of a trait is taken to have
_OTHER_KIND = 0.25  # what a node of another kind counts, against one of the same kind
_LENGTH_BAND = 0.2  # lengths are alike if their logarithms are about this close
_CENTRING_BAND = 0.08  # likewise for `_Walls.centring`
# With no other nodes to go by, the very middle of a clearing is 20 times as likely as its edge.
_CENTRING_PRIOR, _HALF_CENTRED = 6, 0.75

# What to say of the less likely place, if it has less of a trait than the other and if it has more.
_CENTRING_WORDS = "off the middle of its clearing", "more in the open than is usual on this map"
_ROOM_WORDS = "unusually near a wall", "unusually far from the walls"
_SPACING_WORDS = "unusually near another node", "unusually far from the other nodes"


class Hint(NamedTuple):
    """How much one trait speaks for the first of two places."""

    log_odds: float  # natural; below 0 it speaks for the second
    words: str  # what holds of the less likely place, to follow "is"


def hints(symmetry: NearSymmetry, nodes: list[Node], places: Floats) -> list[Hint]:
    """What speaks for the first of two positions as the one that was meant for some like nodes.

    The `nodes` themselves set no example. Positions on different storeys are not compared.
    """
    case, height = symmetry.case, places[0, 2]

    def are_on_storey(positions: Floats) -> Bools:
        return np.asarray(np.abs(positions[:, 2] - height) < case.profile.storey_height)

    floor = case.profile.patches().places.positions
    floor = floor[are_on_storey(floor)]
    if not (are_on_storey(places).all() and len(floor)):
        return []
    rows = [symmetry.nodes.index(node) for node in nodes]
    peers = np.setdiff1d(np.flatnonzero(are_on_storey(symmetry.spots)), rows)
    weights = np.where(symmetry.are_alike[rows[0], peers], 1, _OTHER_KIND)
    if not nodes[0].is_base:  # bases are at the ends of a map, and show little of its habits
        weights *= [not symmetry.nodes[peer].is_base for peer in peers]
    samples = np.random.default_rng(0).choice(floor, _SAMPLES)
    # Each trait has a value for the two places, then for each peer, and then for each sample.
    points = as_points(np.vstack([places, symmetry.spots[peers], samples]))

    walls, blur = _Walls(survey.floor_plan(case, height)), case.map.resolution / 2
    centring, room = walls.centring(points), np.log(walls.clearances(points) + blur)
    apart = np.abs(points[:, None] - as_points(symmetry.spots[peers]))
    np.fill_diagonal(apart[2:], np.inf)
    spacing = np.log(apart.min(axis=1, initial=case.map.diagonal) + blur)

    centred = np.exp(_CENTRING_PRIOR * (centring[:2] - _HALF_CENTRED))
    roomy = np.exp(room[:2] - room[-_SAMPLES:].mean())
    return [
        _hint(centring / _CENTRING_BAND, weights, centred, *_CENTRING_WORDS),
        _hint(room / _LENGTH_BAND, weights, roomy, *_ROOM_WORDS),
        _hint(spacing / _LENGTH_BAND, weights, np.ones(2), *_SPACING_WORDS),
    ]


def _hint(trait: Floats, weights: Floats, prior: Floats, if_less: str, if_more: str) -> Hint:
    """How much likelier the first place's trait is than the second's, for a node placed with care.

    `trait` is in units of its kernel's width. `prior` says how much more often each place's value
    is found at nodes than on the floor, on maps in general. It counts as much as one peer does.
    """
    likeness = np.exp(-0.5 * (trait[:2, None] - trait[2:]) ** 2)
    at_peers, on_floor = likeness[:, :-_SAMPLES] @ weights, likeness[:, -_SAMPLES:].mean(axis=1)
    first, second = at_peers / (on_floor + _RAREST) + prior
    is_less = (first < second) == (trait[0] < trait[1])
    return Hint(float(np.log(first / second)), if_less if is_less else if_more)


class _Walls:
    """The edges of a floor, which is a shapely area."""

    def __init__(self, plan: shapely.Geometry) -> None:
        rings = shapely.get_parts(shapely.boundary(plan))
        corners, ring = shapely.get_coordinates(rings, return_index=True)
        edges = np.stack([corners[:-1], corners[1:]], axis=1)[ring[:-1] == ring[1:]]
        self._edges = shapely.STRtree(np.asarray(shapely.linestrings(edges)))

    def clearances(self, points: Points) -> Floats:
        """How far each point is from the nearest wall."""
        spots = shapely.points(as_xy(points.ravel()))
        found = self._edges.query_nearest(spots, return_distance=True, all_matches=False)[1]
        return np.reshape(found, points.shape)

    def centring(self, points: Points) -> Floats:
        """Each point's clearance, over the greatest within that distance of it.

        It is 1 in the middle of a clearing, and 0.5 beside a wall in the open.
        """
        own = self.clearances(points)
        offsets = np.outer([0.5, 1], np.exp(2j * np.pi * np.arange(16) / 16)).ravel()
        most = self.clearances(points[:, None] + np.outer(own, offsets)).max(axis=1)
        return np.asarray(own / np.maximum(own, most).clip(min=1e-9))
