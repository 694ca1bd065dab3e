"""How wide the ways out of each base are."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from gamespace.checks.framework.drawing import Drawing, Line, Ring, Shading
from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.measurement import Measurement
from gamespace.checks.framework.registry import Skip, check
from gamespace.checks.framework.sentence import Cell, Sentence
from gamespace.checks.framework.standings import Standings
from gamespace.checks.measures.exits.enclosures import on_foot
from gamespace.checks.measures.exits.widths import Exits, compare_exits, find_exits, wider_by
from gamespace.checks.measures.symmetry.counterparts import paired
from gamespace.checks.measures.terms import Coordinates, bases, names_of, spot
from gamespace.mapfile.fields import Positive, Share
from gamespace.mapfile.schema import CheckSettings
from gamespace.model.case import Case
from gamespace.navmesh.chokepoints import Cordon
from gamespace.phrases import coordinates, listed, number
from gamespace.units import Quantity, Unit

NO_WALLS = "open: no walls close it in"


class ExitSettings(CheckSettings):
    """The settings of base_exits."""

    tolerance: Share = 0.25
    radius: Positive | None = None
    """How far each base extends, in map units; by default where walls close the bases in best."""
    min_exits: Annotated[int, Field(ge=0, le=1000)] = 1
    """The least number of passages and links out of a walled base."""


@dataclass(frozen=True, kw_only=True)
class ExitFinding(Finding):
    """Something about the ways out of the base of the team that it is against."""

    @property
    def subjects(self) -> set[Hashable]:
        return {("exits", self.against)}


@dataclass(frozen=True, kw_only=True)
class NarrowExits(ExitFinding):
    """One base's exits are narrower in all than another's. Its size is the difference."""

    widths: tuple[float, float]  # the favoured team's, and the other's
    spawns: tuple[str, ...] = ()  # of a team with several: one that strays adds a cut of its own
    doors: tuple[Coordinates, ...] = ()  # the two that differ most, or one with no counterpart

    @property
    def identity(self) -> Hashable:
        return type(self), frozenset([self.favours, self.against])

    @property
    def subjects(self) -> set[Hashable]:
        # A door that is walled up also lengthens the walks that led through it.
        own = {("exits", self.against), ("walls", self.against)}
        return {*own, (type(self), self.favours), *self.spawns}

    @property
    def message(self) -> str:
        wide, narrow = map(number, self.widths)
        return f"{self.against}'s exits are {narrow} wide in all and {self.favours}'s {wide}"

    @property
    def advice(self) -> str:
        advice = (
            f"Widen {self.against}'s exits by {self.size.in_full} in all, "
            f"or narrow {self.favours}'s."
        )
        if not self.doors:
            return advice
        wide, *narrow = map(coordinates, self.doors)
        if not narrow:
            return f"{advice} Only {self.favours} has an exit like that at {wide}."
        return f"{advice} Compare {self.against}'s at {narrow[0]} with {self.favours}'s at {wide}."


@dataclass(frozen=True, kw_only=True)
class OnlyOneWalled(NarrowExits):
    """One base is open and another walled. Its size is the gap in how open they are."""

    @property
    def message(self) -> str:
        return f"{self.favours}'s base is open and {self.against}'s is walled"

    @property
    def advice(self) -> str:
        return f"Build walls round {self.favours}'s base too, or take down {self.against}'s."


@dataclass(frozen=True, kw_only=True)
class TooFewExits(ExitFinding):
    """A base lacks some of its `min_exits`. Its size is how many."""

    count: int

    @property
    def subjects(self) -> set[Hashable]:
        """A base with no exit is cut off from the others, which `connected` tells."""
        return super().subjects | (set() if self.count else {*self.nodes})

    @property
    def message(self) -> str:
        needed = round(self.count + self.size.amount)
        return f"a base needs {needed} or more exits, and {self.against}'s base has {self.count}"

    @property
    def advice(self) -> str:
        return f"Open another way out for {self.against}."


@check(ExitSettings, place=80)
def base_exits(case: Case, settings: ExitSettings) -> Measurement:
    """The total width of the narrowest set of passages that cuts each walled base off."""
    exits = find_exits(case, settings.radius)
    widths = compare_exits(case, settings.radius)
    too_few: list[Finding] = [
        TooFewExits(
            size=Quantity(settings.min_exits - count, Unit.COUNT),
            nodes=names_of(bases(case, team)),
            against=team,
            count=count,
        )
        for team in case.teams
        if (count := exits[team].ways_out) is not None and count < settings.min_exits
    ]
    values = {team: one.cordon.width for team, one in exits.items()}
    if not too_few and not any(values.values()):
        raise Skip("needs a base with a passage out; a link has no width to compare")

    narrow = [_narrower(case, exits, widths, team) for team in widths.trailing(settings.tolerance)]
    at_fault = too_few + (narrow if widths.gap > settings.tolerance else [])
    return Measurement.comparing(
        widths,
        Sentence(
            "{finding}" if too_few else "{finding}, a gap of {gap}",
            "{fair}",
            fair=_all_clear(exits),
        ),
        at_fault or narrow,
        values=values,
        breaks_rule=bool(too_few),
        table=_table(case, exits),
        details={
            "exits": {team: one.ways_out for team, one in exits.items()},
            "widths": {team: _widths(one.cordon) for team, one in exits.items()},
            "radius": {team: one.radius for team, one in exits.items()},
            "open": {team: one.is_open for team, one in exits.items()},
        },
        drawing=draw_exits(case, exits, [finding.against for finding in at_fault]),
    )


def _table(case: Case, exits: dict[str, Exits]) -> list[list[Cell]]:
    table: list[list[Cell]] = [["team", "width", "exits"]]
    for team, one in exits.items():
        if one.is_open:
            table.append([team, "-", NO_WALLS])
        else:
            width = Quantity(one.cordon.width, Unit.LENGTH)
            table.append([team, width, passages_of(case, one.cordon)])
    return table


def _widths(cordon: Cordon) -> list[float]:
    return sorted([*cordon.widths.tolist(), *(width for _, width in cordon.ledges)])


def _narrower(case: Case, exits: dict[str, Exits], widths: Standings, team: str) -> Finding:
    """The finding for a team whose base is harder to leave than the best team's."""
    two = exits[widths.best].cordon.width, exits[team].cordon.width
    size = wider_by(exits, widths, team)
    kind = NarrowExits if size.unit is Unit.LENGTH else OnlyOneWalled
    homes = names_of(bases(case, team))
    both = bases(case, team), bases(case, widths.best)
    spawns = names_of(node for own in both if len(own) > 1 for node in own)
    doors = _most_unlike(case, {one: exits[one].cordon for one in (widths.best, team)})
    return kind(
        size=size,
        nodes=homes,
        favours=widths.best,
        against=team,
        widths=two,
        spawns=spawns,
        doors=doors,
    )


def _most_unlike(case: Case, cordons: dict[str, Cordon]) -> tuple[Coordinates, ...]:
    """The middles of two teams' passages that differ most, or of the one that the second lacks.

    The team with the wider exits comes first. Where it has only one, that needs no pointing out.
    """
    wide, narrow = cordons.values()
    extra = len(wide.widths) - len(narrow.widths)
    if len(wide.widths) < 2 or extra not in (0, 1):
        return ()
    # Doors of one width are told apart by how far they are from each base.
    homes = [spot(case, bases(case, team)[0]) for team in cordons]
    ours, theirs = wide.passages.mean(axis=1), narrow.passages.mean(axis=1)
    from_homes = np.linalg.norm(ours[:, None] - homes, axis=2)
    apart = np.abs(from_homes[:, None] - np.linalg.norm(theirs[:, None] - homes[::-1], axis=2))
    unlike = np.abs(wide.widths[:, None] - narrow.widths) + 1e-3 * apart.sum(axis=2)
    # A door that is missing is the last choice of every door, and has no width.
    partners = paired(np.pad(unlike, [(0, 0), (0, extra)], constant_values=unlike.max() + 1))
    odd = int((wide.widths - np.append(narrow.widths, 0)[partners]).argmax())
    return tuple(case.map.to_coordinates(np.r_[ours[[odd]], theirs[partners[odd] :][:1]]))


def _all_clear(exits: dict[str, Exits]) -> str:
    """What to say if the check passes."""
    widths = sorted(one.cordon.width for one in exits.values() if not one.is_open)
    if not widths:
        return "every base is open"
    if are_open := [team for team, one in exits.items() if one.is_open]:
        return f"no walls make a base much harder to leave than {are_open[0]}'s, which is open"
    span = " to ".join(dict.fromkeys([number(widths[0]), number(widths[-1])]))
    return f"every base's exits are {span} wide in all"


def passages_of(case: Case, cordon: Cordon) -> str:
    """Each passage's width and place, the widest first, and any open ground between them."""
    middles = case.map.to_coordinates(cordon.passages.mean(axis=1))
    passages = sorted(zip(cordon.widths, middles, strict=True), reverse=True)
    parts = [f"{number(width)} at {coordinates(at)}" for width, at in passages]
    for positions, width in cordon.ledges:
        at = case.map.to_coordinates(positions[[len(positions) // 2]])[0]
        parts.append(f"{number(width)} over a ledge at {coordinates(at)}")
    if cordon.arc:
        parts.append(f"{number(cordon.arc)} across open ground")
    if cordon.links_out:
        parts.append(f"{cordon.links_out} by link")
    return listed(parts) or "none"


def draw_exits(case: Case, cuts: dict[str, Exits], at_fault: list[str | None]) -> Drawing:
    """The floor that stands for each base, and the passages beyond it."""
    patches, fields = case.profile.patches(), on_foot(case)[0]
    inside = np.full(len(patches), -1.0)
    lines, rings = [], []
    for at, (team, cut) in enumerate(cuts.items()):
        inside[fields[team].over(patches) <= cut.radius] = at
        if cut.is_open:
            base = spot(case, bases(case, team)[0])
            rings.append(Ring(base, 0, team, "open", team in at_fault, key="open base"))
        lines += [
            Line(ends, team, number(width), team in at_fault, key="exit")
            for ends, width in cut.spans
        ]
    return Drawing(lines, rings, Shading(patches, inside, "base", case.teams))
