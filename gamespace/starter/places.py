"""Finds the rooms and junctions of a floor.

Both are places where the clearance peaks. The widest are taken first, each together with its
counterparts on a symmetric map, and each keeps lesser ones at a distance.
"""

from dataclasses import dataclass

import numpy as np

from gamespace.arrays import Floats
from gamespace.model.case import Case
from gamespace.progress import announce
from gamespace.starter.floor import in_play, over_and_under
from gamespace.starter.survey import Survey

MOST = 50  # rooms and junctions that get a node
ROOM, JUNCTION, PASSAGE = "room", "junction", "passage"

_APART = 0.04  # of the floor's diagonal: the shortest walk between two nodes
_LONELY = 4  # a passage gets a node only if it is this many times as far from any other
_NOTCH = 0.012  # of the diagonal: a peak with less clearance may be a notch in a wall
_STOREY = 0.02  # of the floor's area: less is a bridge or a ledge
_WIDER = 1.25  # a room is this much wider than the way to a larger one; a bend is 1.17
_JUNCTION = 1.7  # a junction is less than this much wider than its second widest way out


@dataclass(frozen=True)
class Spot:
    """A place for a node: a room, junction or passage, `clearance` map units from a wall."""

    position: Floats
    kind: str
    clearance: float


def rooms_and_junctions(case: Case) -> list[Spot]:
    """Places for untagged nodes, clear of the nodes that the map has already."""
    announce("Finding rooms and junctions")
    agent = case.profile.anybody
    keep = in_play(case)
    survey = Survey(agent.mesh.part(keep, agent.mesh.speeds))
    diagonal = survey.mesh.diagonal
    typical = float(np.average(survey.clearance, weights=survey.areas))
    least = max(min(typical, _NOTCH * diagonal), typical / 4)
    options = [
        _spot(survey, peak, saddle, case.profile.inset)
        for peak, saddle in survey.peaks()
        # Along an even corridor, rounding alone makes peaks.
        if survey.clearance[peak] >= least
        and (not saddle or survey.clearance[peak] > saddle + survey.spacing / 4)
    ]
    options.sort(key=lambda spot: (spot.kind == PASSAGE, -spot.clearance))
    present = agent.nodes[agent.nodes.found].positions
    apart = _APART * diagonal
    while len(spots := _spread(survey, options, present, apart)) > MOST and apart < diagonal:
        apart *= 1.1
    positions = [*present, *(spot.position for spot in spots)]
    return spots + _other_storeys(survey, positions, case.profile.storey_height)


def _other_storeys(survey: Survey, positions: list[Floats], headroom: float) -> list[Spot]:
    """A spot on each storey without one: a balcony may be no wider than the ramp up to it."""
    if survey.mesh.is_level:
        return []
    spots: list[Spot] = []
    places = survey.places
    for stacked in over_and_under(survey.mesh, places.positions, headroom):
        pieces = survey.pieces(stacked)
        areas = np.bincount(pieces[stacked], survey.areas[stacked])
        for piece in np.flatnonzero(areas > _STOREY * survey.areas.sum()):
            clearance = float(survey.clearance[pieces == piece].max())
            ridge = places.positions[
                (pieces == piece) & (survey.clearance > clearance - survey.spacing)
            ]
            position = ridge[np.linalg.norm(ridge - ridge.mean(axis=0), axis=1).argmin()]
            others = [*positions, *(spot.position for spot in spots)]
            if all(abs(other[2] - position[2]) >= headroom for other in others):
                spots += _with_counterparts(
                    survey, Spot(position, PASSAGE, clearance), 2 * clearance
                )
    return spots


def _spot(survey: Survey, peak: int, saddle: float, inset: float) -> Spot:
    """Centres and classifies a peak of clearance.

    `saddle` is as in `Survey.peaks`, and `inset` is how far the navmesh keeps from the real walls.
    """
    clearance, spacing = float(survey.clearance[peak]), survey.spacing
    position = survey.places.positions[peak]
    is_wide = not saddle or clearance + inset >= _WIDER * (saddle + inset)
    if is_wide:
        # An oblong room is equally clear all along its middle.
        pieces = survey.pieces(survey.clearance >= max(clearance - spacing / 2, saddle))
        ridge = np.flatnonzero(pieces == pieces[peak])
        middle = np.average(survey.places.positions[ridge], axis=0, weights=survey.areas[ridge])
        place = survey.on_floor(np.array([complex(*middle[:2])]), middle[2:])
        if place.found[0] and survey.clearance[survey.patch_at(middle)] >= clearance - spacing:
            position, peak = place.positions[0], int(survey.patch_at(middle))
    ways = _ways_out(survey, peak, clearance + inset)
    if len(ways) >= 3 and clearance + inset < _JUNCTION * (ways[-2] + inset):
        return Spot(position, JUNCTION, clearance)
    return Spot(position, ROOM if is_wide else PASSAGE, clearance)


def _ways_out(survey: Survey, peak: int, size: float) -> list[float]:
    """The clearance of each way out of a place whose own clearance is `size`, the least first.

    A way out is a piece of floor that leads right across a ring round the place.
    """
    inner, outer = 1.7 * size + survey.spacing, 2.6 * size + 3 * survey.spacing
    walks = survey.walks_from(peak, outer)
    pieces = survey.pieces((walks > inner) & (walks <= outer))
    leading = np.unique(pieces[(pieces >= 0) & (walks > outer - 1.5 * survey.spacing)])
    widths = (float(survey.clearance[pieces == piece].max()) for piece in leading)
    return sorted(width for width in widths if width > size / 5)


def _spread(survey: Survey, options: list[Spot], present: Floats, apart: float) -> list[Spot]:
    """Takes spots in order, each with its counterparts, keeping them a walk of `apart` apart."""
    spots: list[Spot] = []
    # For each patch, the walk to the nearest node, and to the rim of the nearest node's circle.
    to_node, to_rim = np.full((2, len(survey.areas)), np.inf)

    def take(position: Floats, clearance: float) -> None:
        walks = survey.walks_from(int(survey.patch_at(position)))
        np.minimum(to_node, walks, out=to_node)
        np.minimum(to_rim, walks - clearance, out=to_rim)

    def is_free(spot: Spot) -> bool:
        patch = survey.patch_at(spot.position)
        least = _LONELY * apart if spot.kind == PASSAGE else apart
        return bool(to_node[patch] >= least and to_rim[patch] >= 0.8 * spot.clearance)

    for position in present:
        take(position, 0)
    for option in filter(is_free, options):
        if len(spots) > MOST:
            break
        group = _with_counterparts(survey, option, max(apart, 1.8 * option.clearance))
        free = list(filter(is_free, group))
        # Only the designer's own nodes may break the symmetry.
        if len(free) == len(group) or len(present):
            spots += free
            for spot in free:
                take(spot.position, spot.clearance)
    return spots


def _with_counterparts(survey: Survey, spot: Spot, apart: float) -> list[Spot]:
    """A spot and its images. Those that crowd each other meet on the axis or at the centre."""
    point = complex(*spot.position[:2])
    images = survey.counterparts(point)
    heights = np.full(len(images), spot.position[2])
    walks = survey.walks_from(int(survey.patch_at(spot.position)), apart)
    is_close = walks[survey.patch_at(np.c_[images.real, images.imag, heights])] < apart
    # The middle of all that are close, or else of this one and the next.
    nearest = np.argsort(np.abs(images - point), kind="stable")[:2]
    for crowd in (images[is_close], images[nearest[is_close[nearest]]], images[:1]):
        places = survey.on_floor(survey.counterparts(complex(crowd.mean())), heights)
        clearances = survey.clearance[survey.patch_at(places.positions)]
        is_roomy = places.found & (clearances >= spot.clearance / 2)
        if is_roomy[0]:
            break
    positions: list[Floats] = []
    for position in places.positions[is_roomy]:
        if all(np.linalg.norm(position - other) > survey.spacing for other in positions):
            positions.append(position)
    return [Spot(position, spot.kind, spot.clearance) for position in positions] or [spot]
