"""Whether the map is the mirror image or rotation of itself that it is meant to be."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import shapely

from gamespace.arrays import as_xy
from gamespace.checks.framework.drawing import Drawing, Line, Ring
from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.measurement import Measurement
from gamespace.checks.framework.registry import Absolute, check
from gamespace.checks.framework.sentence import Sentence
from gamespace.checks.framework.standings import NOISE
from gamespace.checks.measures.symmetry.best_symmetry import (
    Breaks,
    Stray,
    best_fit,
    matched_links,
    matched_nodes,
)
from gamespace.checks.measures.symmetry.odd_floor import OddFloor, image_of
from gamespace.checks.measures.symmetry.odd_leaps import odd_leaps
from gamespace.checks.measures.terms import spot
from gamespace.mapfile.fields import NotNegative
from gamespace.model.case import Case
from gamespace.model.link import Link, LinkKind
from gamespace.navmesh.mesh import Symmetry
from gamespace.phrases import coordinates, listed, number
from gamespace.units import Quantity, Unit

_TURNS = {2: "a half turn", 3: "a third of a turn", 4: "a quarter turn"}


class SymmetrySettings(Absolute):
    """The settings of symmetry."""

    kind: Literal["mirror", "rotation"] | None = None
    """The kind of symmetry; by default whichever fits best."""
    slack: NotNegative | None = None
    """How far a thing may be from its counterpart's image, in map units; half a pixel if unset."""


@dataclass(frozen=True, kw_only=True)
class Asymmetry(Finding):
    """Floor, a node or a link that has no counterpart."""

    precedence = 3

    what: str  # "floor", a surface's or node's name, or a link's key
    why: str
    counterpart: tuple[str, ...] = ()  # the node that is nearly where its image is
    region: Any = None  # of floor, as a shapely area
    ends: frozenset[Hashable] = frozenset()  # of a link, as the map file gives them

    @property
    def identity(self) -> Hashable:
        return type(self), self.ends or self.what, self.at

    @property
    def subjects(self) -> set[Hashable]:
        return {*self.nodes, *self.counterpart} or {type(self)}

    @property
    def message(self) -> str:
        subject = f"the {self.what}" if self.at else self.what
        if self.at or self.counterpart:
            return f"{subject} breaks the map's symmetry: {self.why}"
        return f"{subject} breaks the map's symmetry, since it {self.why}"

    @property
    def advice(self) -> str:
        return "Make each match its counterpart, or raise slack if the difference is meant."


@check(SymmetrySettings, place=150, opt_in=True)
def symmetry(case: Case, settings: SymmetrySettings) -> Measurement:
    """Lists the floor, nodes and links that break the best mirror or rotation by over `slack`."""
    slack = _slack(case, settings)
    breaks = best_fit(case, settings.kind, slack)
    links = matched_links(case)
    best, areas, strays = breaks.symmetry, breaks.areas, breaks.strays
    leaps = [] if areas else odd_leaps(case, best, slack)  # odd floor has its own ledges
    odd_links = [*(links[at] for at in breaks.links), *leaps]
    things = len(matched_nodes(case)) + len(links) + len(leaps)
    odd_things = (len(strays) + len(odd_links)) / things
    odd_floor = float(sum(odd.area.area for odd in areas) / case.map.field_of_play.areas.sum())

    # Either place may be the slip: floor that should not be there, or a wall across from it.
    images = [replace(odd, area=image_of(best, odd.area)) for odd in areas]
    findings = [*_findings(case, breaks, images), *(_odd_leap(case, leap) for leap in leaps)]
    faults = [f"the {odd.what} at {_where(case, odd)}" for odd in areas]
    faults += [finding.what for finding in findings[len(areas) :]]
    floor = [
        {"what": odd.what, "area": odd.area.area, "pixels": _pixels(case, odd.area), "at": one.at}
        for odd, one in zip(areas, findings, strict=False)
    ]
    return Measurement(
        Sentence(
            "the map breaks {name} at {faults}" if faults else "the map keeps {name}",
            name=_name(case, best),
            faults=listed(faults, most=12 if len(faults) <= 12 else 3),
        ),
        min(max(odd_things, odd_floor), 1.0),
        findings,
        table=[["what", "where"], *([finding.what, finding.why] for finding in findings)],
        details={
            "kind": "rotation" if best.axis is None else "mirror",
            "centre": _coordinates_of(case, best.centre),
            "floor": floor,
        },
        drawing=_drawing(case, breaks, images, odd_links),
    )


def _slack(case: Case, settings: SymmetrySettings) -> float:
    """The setting or its default, and a little more for the rounding of arithmetic."""
    usual = case.map.resolution / 2 if case.map.dimensions == 2 else case.map.resolution
    slack = usual if settings.slack is None else settings.slack
    return slack * (1 + 1e-6) + NOISE * case.map.diagonal


def _findings(case: Case, breaks: Breaks, images: list[OddFloor]) -> Iterator[Asymmetry]:
    for odd, image in zip(breaks.areas, images, strict=True):
        yield Asymmetry(
            size=Quantity(odd.area.area, Unit.AREA),
            at=_coordinates_of(case, complex(*odd.area.centroid.coords[0]), odd.height),
            what=odd.what,
            region=odd.area,
            why=f"{_where(case, odd)}, but none at {_where(case, image)}",
        )
    for stray in breaks.strays:
        size, name = Quantity(stray.miss, Unit.LENGTH), stray.node.name
        other = (stray.counterpart.name,) if stray.counterpart else ()
        yield Asymmetry(
            size=size, nodes=(name,), what=name, why=_why(case, stray), counterpart=other
        )
    links = matched_links(case)
    for index in breaks.links:
        size, middle = Quantity(1, Unit.COUNT), links[index].ends.mean(axis=0)
        what = f"links[{index}]"
        if links[index].kind is LinkKind.JOIN:
            what = f"the one-way join at {coordinates(case.map.to_coordinates(middle[None])[0])}"
        typed = case.map.file.links[index : index + 1]  # joins come after those
        ends = frozenset(
            end if isinstance(end, str) else tuple(end)
            for link in typed
            for end in (link.start, link.end)
        )
        yield Asymmetry(size=size, links=(index,), what=what, why="has no counterpart", ends=ends)


def _odd_leap(case: Case, leap: Link) -> Asymmetry:
    start = coordinates(np.round(case.map.to_coordinates(leap.ends[:1])[0], 2))
    what = f"the {leap.kind} from {start}"
    return Asymmetry(size=Quantity(1, Unit.COUNT), what=what, why="has no counterpart")


def _coordinates_of(case: Case, point: complex, height: float | None = None) -> tuple[float, ...]:
    """A point in the designer's coordinates, by default at the height of the lowest floor."""
    height = case.map.mesh.heights.min() if height is None else height
    return case.map.to_coordinates(np.array([[point.real, point.imag, height]]).round(9))[0]


def _name(case: Case, option: Symmetry) -> str:
    """A symmetry in words, such as "its mirror symmetry about x = 50"."""
    if option.axis is None:
        turn = _TURNS.get(option.order, f"1/{option.order} of a turn")
        return (
            f"its symmetry under {turn} about {coordinates(_coordinates_of(case, option.centre))}"
        )
    here, ahead = (
        np.array(_coordinates_of(case, option.centre + step)) for step in (0, 1j * option.axis)
    )
    across = np.flatnonzero(np.abs(ahead - here) > 1e-6 * abs(option.axis))
    if len(across) == 1:
        return f"its mirror symmetry about {'xyz'[across[0]]} = {number(here[across[0]])}"
    angle = np.degrees(np.angle(option.axis)) % 180
    return f"its mirror symmetry about the line at {angle:.0f} degrees through {coordinates(here)}"


def _pixels(case: Case, area: Any) -> list[tuple[int, int]]:
    """The pixels of an image that an area holds. None are listed for a large area."""
    return case.map.level.pixels_in(area) if area.length <= 400 * case.map.resolution else []


def _where(case: Case, odd: OddFloor) -> str:
    """A few pixels by name, or else two corners of the box round the area."""
    area = odd.area
    if 0 < len(pixels := _pixels(case, area)) <= 4:
        noun = "pixel" if len(pixels) == 1 else "pixels"
        return " ".join([noun, *(f"({x}, {y})" for x, y in pixels)])
    corners = (
        _coordinates_of(case, complex(*area.bounds[at : at + 2]), odd.height) for at in (0, 2)
    )
    return " to ".join(coordinates(np.round(corner, 4)) for corner in corners)


def _why(case: Case, stray: Stray) -> str:
    expected = coordinates(case.map.to_coordinates(stray.expected[None])[0])
    if stray.counterpart is None:
        return f"has nothing like it at {expected}"
    return f"{stray.counterpart.name} is {number(stray.miss)} off {expected}"


def _drawing(case: Case, breaks: Breaks, images: list[OddFloor], links: list[Link]) -> Drawing:
    lines = _axis(case, breaks.symmetry)
    for odd in breaks.areas + images:
        outline = shapely.get_coordinates(odd.area.exterior)
        positions = np.c_[outline, np.full(len(outline), odd.height)]
        lines.append(Line(positions, is_fault=True, key="unmatched floor"))
    lines += [Line(link.ends, is_fault=True, key="unmatched link") for link in links]
    rings = [
        Ring(spot(case, one.node), is_fault=True, key="unmatched node") for one in breaks.strays
    ]
    return Drawing(lines, rings)


def _axis(case: Case, option: Symmetry) -> list[Line]:
    if option.axis is None:
        return []
    ends = option.centre + np.array([-1, 1]) * option.axis / abs(option.axis) * case.map.diagonal
    return [Line(np.c_[as_xy(ends), [case.map.mesh.heights.min()] * 2], key="mirror axis")]
