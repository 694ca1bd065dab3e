"""Tells which dots of a minimap mark the teams' spawns, beside the red and the blue ones."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from gamespace.arrays import Bools, Points
from gamespace.sources.image.dots import Dot

_USUAL = ("red", "blue")
_AS_LARGE = 1.25  # the greatest ratio between the diameters of two teams' dots
_SLACK = 0.1  # of the distance from the floor's centre to red's dots
_MIDDLE = 0.25  # of the same: a dot that is so near the centre is there to be fought over


class TeamHues(NamedTuple):
    """The hues whose dots are spawns, and those that are not taken for spawns but may be."""

    taken: tuple[str, ...] = ()
    doubtful: tuple[str, ...] = ()


def team_hues(dots: list[Dot], floor: Bools) -> TeamHues:
    """The hues of the teams, in a picture that has red and blue dots.

    A further hue is a team's if its dots are as many and as large as theirs, and all lie evenly
    round the floor's centre. Four hues of one number and size are teams wherever they lie.
    """
    by_hue = {dot.hue: [one for one in dots if one.hue == dot.hue] for dot in dots}
    if not (by_hue.keys() >= {*_USUAL} and floor.any()):
        return TeamHues()
    centre = complex(*ndimage.center_of_mass(floor)[::-1]) + 0.5 + 0.5j
    offsets = {
        hue: np.array([complex(*one.centre) - centre for one in own]) for hue, own in by_hue.items()
    }
    sizes = {hue: np.sqrt(np.median([one.area for one in own])) for hue, own in by_hue.items()}
    radius = float(np.abs(offsets["red"]).mean())

    def is_as_large(hue: str) -> bool:
        return any(1 / _AS_LARGE <= sizes[hue] / sizes[usual] <= _AS_LARGE for usual in _USUAL)

    def most_that_lie_evenly(hues: list[str]) -> tuple[str, ...]:
        groups = (some for count in range(len(hues), 0, -1) for some in combinations(hues, count))
        even = (g for g in groups if _lie_evenly([offsets[hue] for hue in _USUAL + g], radius))
        return next(even, ())

    as_many = [
        hue
        for hue, own in offsets.items()
        if hue not in _USUAL and any(len(own) == len(offsets[usual]) for usual in _USUAL)
        if np.abs(own).mean() > _MIDDLE * radius
    ]
    alike = [hue for hue in as_many if is_as_large(hue)]
    further = most_that_lie_evenly(alike)
    if not further and len(alike) == 2 and len(by_hue["red"]) == len(by_hue["blue"]):
        further = tuple(alike)
    possible = dict.fromkeys([*alike, *most_that_lie_evenly(as_many)])
    return TeamHues(_USUAL + further, tuple(hue for hue in possible if hue not in further))


def _lie_evenly(teams: list[Points], radius: float) -> bool:
    """Whether some teams' dots are equally far from the origin, and balance about it.

    Three teams then lie a third of a turn apart, and four are turned or mirrored.
    """
    if len({len(own) for own in teams}) > 1:
        return False
    spread = np.ptp(np.sort(np.abs(teams), axis=1), axis=0).max()
    return bool(max(spread, abs(np.mean(teams))) <= _SLACK * radius)
