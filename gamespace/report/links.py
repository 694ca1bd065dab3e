"""Sorts links into bundles that are drawn alike, and thins out those that crowd along a wall."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from gamespace.arrays import Bools, Floats, Ints
from gamespace.model.case import Case
from gamespace.model.link import Link, LinkKind
from gamespace.report import palette

_COLOURS = {
    LinkKind.JOIN: palette.JOIN,
    LinkKind.JUMP: palette.JUMP,
    LinkKind.DROP: palette.DROP,
    LinkKind.BEAM: palette.BEAM,
}

# As shares of the floor's diagonal: the least distance between two lines, and between two arrows.
_LINE_SPACING, _ARROW_SPACING = 0.005, 0.03
SHORT = 0.03  # of the diagonal too: a placed link that is shorter has little room for a head
_FEW = 12  # short links of one bundle, which all keep their heads
_FAN = 0.5  # of a one-way link's length: long ones fan out, and need more room between them
_LEAST_DEPTH = 0.85  # of half a hop's length; see _goes_through
_FAR_LONGER = 3  # times as long as a line that is drawn


class Bundle(NamedTuple):
    """Links of one kind, direction and team. Each is the positions of its start and its end."""

    key: str  # what the key calls one
    colour: str  # if they are no team's
    team: str | None
    is_dotted: bool  # true of links that a designer placed; found ones are solid, like hatching
    lines: Floats
    arrows: Floats  # each gets an arrowhead at its end


def bundles(case: Case, links: Iterable[Link]) -> list[Bundle]:
    """Groups links for drawing. All placed links are kept, and a sample of the found ones."""
    groups = defaultdict(list)
    for link in links:
        groups[link.kind, link.one_way, link.teams[0] if link.teams else None].append(link.ends)
    found = []
    for (kind, one_way, team), ends in groups.items():
        lines = np.array(ends)
        if is_placed := kind is LinkKind.LINK:
            arrows = _heads(case, lines, one_way)
        else:
            lines = lines[_goes_through(lines)] if kind is LinkKind.HOP else lines
            lines, arrows = _thinned(case, lines, one_way)
        colour = _COLOURS.get(kind, palette.LINK)
        if len(lines):
            found.append(Bundle(kind.value, colour, team, is_placed, lines, arrows))
    return found


def _heads(case: Case, lines: Floats, one_way: bool) -> Floats:
    """The arrows of placed links. Where short ones abound, a head for each would hide the map."""
    diagonal = case.map.diagonal
    is_short = np.linalg.norm(lines[:, 1, :2] - lines[:, 0, :2], axis=1) < SHORT * diagonal
    if is_short.sum() > _FEW:
        short, lines = lines[is_short], lines[~is_short]
        if one_way:
            spaced = _spaced(short, _ARROW_SPACING * diagonal, np.inf, one_way)
            lines = np.concatenate([lines, short[spaced]])
    return lines if one_way else np.concatenate([lines, lines[:, ::-1]])


def _goes_through(hops: Floats) -> Bools:
    """Which hops go through their wall. Most only graze it or clip a corner, and save nothing.

    The middle of a hop straight through is as far from the wall's faces as from its own ends.
    That of one across a square corner is at most 0.71 as far. The hops' ends trace the faces.
    """
    depths = KDTree(np.unique(hops.reshape(-1, 3), axis=0)).query(hops.mean(axis=1))[0]
    return np.asarray(depths >= _LEAST_DEPTH * _lengths(hops) / 2)


def _thinned(case: Case, lines: Floats, one_way: bool) -> tuple[Floats, Floats]:
    """The shortest ways across, evenly spaced, and a few of them as arrows if they lead one way."""
    diagonal, rise = case.map.diagonal, case.profile.storey_height / 2
    lines = lines[np.argsort(_lengths(lines), kind="stable")]
    lines = lines[_spaced(lines, _LINE_SPACING * diagonal, rise, one_way)]
    if not one_way or not len(lines):
        return lines, lines[:0]
    lengths = _lengths(lines)
    usual_first = lines[np.argsort(np.abs(lengths - np.median(lengths)), kind="stable")]
    return lines, usual_first[_spaced(usual_first, _ARROW_SPACING * diagonal, rise, one_way)]


def _spaced(lines: Floats, spacing: float, rise: float, one_way: bool) -> Ints:
    """The indices of the lines to draw: in order, each that no earlier pick covers.

    A pick covers a line that starts within `spacing` of its start, heads to the same side,
    ends within `rise` of the height of its end, and is not far longer.
    """
    ways = lines if one_way else np.concatenate([lines, lines[:, ::-1]])
    starts, steps = KDTree(ways[:, 0]), ways[:, 1] - ways[:, 0]
    lengths = _lengths(ways)
    is_covered, picks = np.zeros(len(lines), np.bool_), []
    for line in range(len(lines)):
        if is_covered[line]:
            continue
        picks.append(line)
        for way in range(line, len(ways), len(lines)):
            reach = max(spacing, _FAN * float(np.hypot(*steps[way, :2]))) if one_way else spacing
            near = np.array(starts.query_ball_point(ways[way, 0], reach))
            is_alike = steps[near, :2] @ steps[way, :2] >= 0
            is_alike &= np.abs(ways[near, 1, 2] - ways[way, 1, 2]) <= rise
            is_alike &= lengths[near] <= _FAR_LONGER * lengths[way] + spacing
            is_covered[near[is_alike] % len(lines)] = True
    return np.array(picks, np.int64)


def _lengths(lines: Floats) -> Floats:
    return np.asarray(np.linalg.norm(lines[:, 1] - lines[:, 0], axis=1))
