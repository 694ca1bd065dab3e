"""Whether the map is the mirror image or rotation of itself that it is meant to be."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np
import shapely

from gamespace.arrays import as_rows
from gamespace.errors import coordinates, listed, number
from gamespace.mapfile.fields import NotNegative
from gamespace.model.space import Space
from gamespace.navmesh.symmetry import Symmetry
from gamespace.principles.layer import Layer, Line, Ring
from gamespace.principles.measures.counterparts import Breaks, Stray, best_fit, matched_nodes
from gamespace.principles.measures.odd_floor import OddFloor, image_of
from gamespace.principles.registry import Absolute, check
from gamespace.principles.result import NOISE, Result
from gamespace.principles.terms import spot

_TURNS = {2: "a half turn", 3: "a third of a turn", 4: "a quarter turn"}


class SymmetrySettings(Absolute):
    kind: Literal["mirror", "rotation"] | None = None
    slack: NotNegative | None = None


@check(SymmetrySettings, place=150, opt_in=True)
def symmetry(space: Space, settings: SymmetrySettings) -> Result:
    """Lists the floor, nodes and links that break the best mirror or rotation by over `slack`."""
    usual = space.grain / 2 if space.dimensions == 2 else space.grain
    slack = usual if settings.slack is None else settings.slack
    breaks = best_fit(space, settings.kind, slack * (1 + 1e-6) + NOISE * space.diagonal)
    things = len(matched_nodes(space)) + len(space.file.links)
    odd_things = (len(breaks.strays) + len(breaks.links)) / things
    odd_floor = float(sum(odd.area.area for odd in breaks.areas) / space.ground.mesh.areas.sum())
    return _explain(Result(gap=min(max(odd_things, odd_floor), 1.0)), space, breaks)


def _explain(found: Result, space: Space, breaks: Breaks) -> Result:
    best, areas, strays, links = breaks.symmetry, breaks.areas, breaks.strays, breaks.links
    name = _name(space, best)
    # Either place may be the slip: floor that should not be there, or a wall across from it.
    images = [replace(odd, area=image_of(best, odd.area)) for odd in areas]
    rows = [
        [odd.what, f"{_where(space, odd)}, but none at {_where(space, image)}"]
        for odd, image in zip(areas, images, strict=True)
    ]
    rows += [[stray.node.name, _why(space, stray)] for stray in strays]
    rows += [[f"links[{index}]", "has no counterpart"] for index in links]
    faults = [f"the {odd.what} at {_where(space, odd)}" for odd in areas]
    faults += [stray.node.name for stray in strays] + [f"links[{index}]" for index in links]
    outlines = [(shapely.get_coordinates(odd.area.exterior), odd.height) for odd in areas + images]
    return replace(
        found,
        message=f"the map breaks {name} at {listed(faults, most=12 if len(faults) <= 12 else 3)}"
        if faults
        else f"the map keeps {name}",
        nodes=[stray.node.name for stray in strays],
        table=[["what", "where"], *rows] if rows else [],
        advice="Make each match its counterpart, or raise slack if the difference is meant.",
        details={
            "kind": "rotation" if best.axis is None else "mirror",
            "centre": _typed(space, best.centre),
            "floor": [
                {
                    "what": odd.what,
                    "area": odd.area.area,
                    "pixels": _pixels(space, odd.area),
                    "at": _typed(space, complex(*odd.area.centroid.coords[0]), odd.height),
                }
                for odd in areas
            ],
        },
        layer=Layer(
            [
                *_axis(space, best),
                *(Line(np.c_[ring, [up] * len(ring)], is_fault=True) for ring, up in outlines),
            ],
            [Ring(spot(space, stray.node), is_fault=True) for stray in strays],
        ),
    )


def _typed(space: Space, point: complex, height: float | None = None) -> tuple[float, ...]:
    height = space.ground.mesh.heights.min() if height is None else height
    return space.ground.typed(np.array([[point.real, point.imag, height]]).round(9))[0]


def _name(space: Space, option: Symmetry) -> str:
    if option.axis is None:
        turn = _TURNS.get(option.order, f"1/{option.order} of a turn")
        return f"its symmetry under {turn} about {coordinates(_typed(space, option.centre))}"
    here, ahead = (np.array(_typed(space, option.centre + step)) for step in (0, 1j * option.axis))
    across = np.flatnonzero(np.abs(ahead - here) > 1e-6 * abs(option.axis))
    if len(across) == 1:
        return f"its mirror symmetry about {'xyz'[across[0]]} = {number(here[across[0]])}"
    angle = np.degrees(np.angle(option.axis)) % 180
    return f"its mirror symmetry about the line at {angle:.0f} degrees through {coordinates(here)}"


def _pixels(space: Space, area: Any) -> list[tuple[int, int]]:
    return space.ground.level.pixels_in(area) if area.length <= 400 * space.grain else []


def _where(space: Space, odd: OddFloor) -> str:
    area = odd.area
    if 0 < len(pixels := _pixels(space, area)) <= 4:
        return f"pixel{'s' * (len(pixels) > 1)} " + " ".join(f"({x}, {y})" for x, y in pixels)
    corners = (_typed(space, complex(*area.bounds[at : at + 2]), odd.height) for at in (0, 2))
    return " to ".join(coordinates(np.round(corner, 4)) for corner in corners)


def _why(space: Space, stray: Stray) -> str:
    expected = coordinates(space.ground.typed(stray.expected[None])[0])
    if stray.counterpart is None:
        return f"has nothing like it at {expected}"
    return f"{stray.counterpart.name} is {number(stray.miss)} off {expected}"


def _axis(space: Space, option: Symmetry) -> list[Line]:
    if option.axis is None:
        return []
    ends = option.centre + np.array([-1, 1]) * option.axis / abs(option.axis) * space.diagonal
    return [Line(np.c_[as_rows(ends), [space.ground.mesh.heights.min()] * 2])]
