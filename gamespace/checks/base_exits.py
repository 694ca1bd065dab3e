"""How wide the ways out of each base are."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from gamespace.checks.framework.drawing import Drawing, Line, Ring, Shading
from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.measurement import Measurement, Standings
from gamespace.checks.framework.registry import Rough, check
from gamespace.checks.framework.sentence import Cell, Sentence
from gamespace.checks.measures.exits import Exits, find_exits, on_foot
from gamespace.checks.measures.terms import bases, names_of, spot, two_pixels
from gamespace.mapfile.fields import Positive
from gamespace.model.case import Case
from gamespace.navmesh.chokepoints import Cordon
from gamespace.phrases import coordinates, listed, number
from gamespace.units import Quantity, Unit


class ExitSettings(Rough):
    radius: Positive | None = None
    min_exits: Annotated[int, Field(ge=0)] = 1


@dataclass(frozen=True, kw_only=True)
class NarrowExits(Finding):
    """One base's exits are narrower in all than another's."""

    @property
    def advice(self) -> str:
        return f"Widen {self.against}'s exits or add one, by {self.size} in all."


@dataclass(frozen=True, kw_only=True)
class TooFewExits(Finding):
    """A base lacks some of its `min_exits`."""

    @property
    def advice(self) -> str:
        return f"Open another way out for {self.against}."


@check(ExitSettings, place=80)
def base_exits(case: Case, settings: ExitSettings) -> Measurement:
    """The total width of the narrowest set of passages that cuts each base off."""
    exits = find_exits(case, settings.radius)
    widths = Standings.of({team: exits[team].cordon.width for team in case.teams})
    best, worst = widths.best, widths.worst
    lack = Quantity(widths.values[best] - widths.values[worst], Unit.LENGTH)
    if lack.amount <= two_pixels(case) * (1 + 1e-6):
        widths = widths.as_even()
    too_few: list[Finding] = [
        TooFewExits(
            size=Quantity(settings.min_exits - count, Unit.COUNT),
            nodes=names_of(bases(case, team)),
            against=team,
        )
        for team in case.teams
        if (count := exits[team].ways_out) is not None and count < settings.min_exits
    ]
    narrow = NarrowExits(size=lack, nodes=names_of(bases(case, worst)), favours=best, against=worst)

    summary = widths.sentence(
        "{worst}'s exits are {least} wide in all and {best}'s {most}, a gap of {gap}",
        "every base's exits are about {most} wide in all",
        Unit.LENGTH,
    )
    if short := [str(finding.against) for finding in too_few]:
        has = listed(f"{team}'s base has {exits[team].ways_out}" for team in short)
        summary = Sentence(
            "a base needs {least} or more exits, and {has}", least=settings.min_exits, has=has
        )
    rows: list[list[Cell]] = [
        [team, Quantity(one.cordon.width, Unit.LENGTH), passages_of(case, one.cordon)]
        for team, one in exits.items()
    ]
    return Measurement.comparing(
        widths,
        summary,
        too_few or [narrow],
        breaks_rule=bool(too_few),
        table=[["team", "width", "exits"], *rows],
        details={
            "exits": {team: one.ways_out for team, one in exits.items()},
            "widths": {team: sorted(one.cordon.widths.tolist()) for team, one in exits.items()},
            "radius": {team: one.radius for team, one in exits.items()},
        },
        drawing=draw_exits(case, exits, short or [worst] * (widths.gap > settings.tolerance)),
    )


def passages_of(case: Case, cordon: Cordon, if_open: str = "open: no walls close it in") -> str:
    """Each passage's width and place, the widest first."""
    if not cordon.is_wall_to_wall:
        return if_open
    middles = case.map.to_coordinates(cordon.passages.mean(axis=1))
    passages = sorted(zip(cordon.widths, middles, strict=True), reverse=True)
    parts = [f"{number(width)} at {coordinates(at)}" for width, at in passages]
    return listed([*parts, *[f"{cordon.links_out} by link"] * bool(cordon.links_out)]) or "none"


def draw_exits(case: Case, cuts: dict[str, Exits], at_fault: list[str]) -> Drawing:
    """The floor that stands for each base, and the passages beyond it."""
    patches, fields = case.profile.patches(), on_foot(case)[0]
    inside = np.full(len(patches), -1.0)
    lines, rings = [], []
    for at, (team, (radius, cordon)) in enumerate(cuts.items()):
        inside[fields[team].over(patches) <= radius] = at
        if cordon.is_wall_to_wall:
            spans = zip(cordon.passages, cordon.widths, strict=True)
            lines += [Line(ends, team, number(width), team in at_fault) for ends, width in spans]
        elif cordon.width < np.inf:
            label = f"open, {number(cordon.width)} round"
            rings.append(Ring(spot(case, bases(case, team)[0]), 0, team, label, team in at_fault))
    return Drawing(lines, rings, Shading(patches, inside, "base", case.teams))
