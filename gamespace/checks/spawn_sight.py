"""Whether a base can be shot at from outside."""

from dataclasses import dataclass

import numpy as np

from gamespace.checks.framework.drawing import Drawing, Line, Ring, Shading
from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.measurement import Measurement
from gamespace.checks.framework.registry import Absolute, Skip, check
from gamespace.checks.framework.sentence import Cell, Sentence
from gamespace.checks.framework.standings import Standings
from gamespace.checks.measures.terms import SAFE, bases, first_by, patch_walks, spot
from gamespace.checks.measures.threats import threat_line
from gamespace.mapfile.fields import Positive
from gamespace.model.case import Case
from gamespace.model.sight import NEEDS_LEVEL
from gamespace.phrases import coordinates, number
from gamespace.units import Quantity, Unit


class SightSettings(Absolute):
    """The settings of spawn_sight."""

    range: Positive | None = None
    """The longest shot, as a straight line in map units."""


@dataclass(frozen=True, kw_only=True)
class ExposedBase(Finding):
    """A base is seen from `at`, outside its safe area. Its size is how far within range that is."""

    distance: Quantity

    @property
    def message(self) -> str:
        where = coordinates(self.at or ())
        return (
            f"{self.nodes[0]} is seen from {where}, {self.distance} away and outside its safe area"
        )

    @property
    def advice(self) -> str:
        return "Put a wall or cover across that line, or move the base out of it."


@check(SightSettings, place=95)
def spawn_sight(case: Case, settings: SightSettings) -> Measurement:
    """No base is seen from outside its team's safe area within `range`."""
    if (reach := settings.range) is None:
        raise Skip("needs a range under [checks.spawn_sight]")
    if case.map.sight is None:
        raise Skip(NEEDS_LEVEL)
    homes = [base for team in case.teams for base in bases(case, team)]
    lines = {base: line for base in homes if (line := threat_line(case, base, reach)) is not None}
    distances = {base: float(np.linalg.norm(line[1] - line[0])) for base, line in lines.items()}
    seen = sorted(lines, key=distances.__getitem__)
    findings = [
        ExposedBase(
            size=Quantity(reach - distances[base], Unit.LENGTH),
            nodes=(base.name,),
            at=case.map.to_coordinates(lines[base])[0],
            against=base.team,
            distance=Quantity(distances[base], Unit.LENGTH),
        )
        for base in seen
    ]
    hidden = {
        team: 1 - sum(base.team == team for base in seen) / len(bases(case, team))
        for team in case.teams
    }

    rows: list[list[Cell]] = [
        [one.nodes[0], coordinates(one.at or ()), one.distance] for one in findings
    ]
    patches = case.profile.patches()
    safe_for = first_by(patch_walks(case, patches), SAFE)
    return Measurement.counting(
        findings,
        len(homes),
        _summary(len(seen), reach),
        values=hidden,
        favours=Standings.of(hidden).favours,
        table=[["base", "seen from", "distance"], *rows],
        details={"lines": {base.name: case.map.to_coordinates(lines[base]) for base in seen}},
        drawing=Drawing(
            [
                Line(lines[base], label=number(distances[base]), is_fault=True, key="sight line")
                for base in seen
            ],
            [Ring(spot(case, base), is_fault=True, key="base in sight") for base in seen],
            Shading(patches, safe_for, "safe area", case.teams),
        ),
    )


def _summary(seen: int, reach: float) -> Sentence:
    if not seen:
        return Sentence(f"no base is seen from outside its safe area within {number(reach)}")
    if seen == 1:
        return Sentence("{finding}")
    return Sentence("{finding}; {count} bases are seen in all", count=seen)
