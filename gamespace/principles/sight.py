"""Whether a base can be shot at from outside."""

from dataclasses import replace

import numpy as np

from gamespace.arrays import Floats
from gamespace.errors import coordinates, number
from gamespace.mapfile.fields import Positive
from gamespace.model.lookout import NEEDS_LEVEL
from gamespace.model.node import Node
from gamespace.model.space import Space
from gamespace.principles.layer import Layer, Line, Ring, Shading
from gamespace.principles.measures.threats import threat_line
from gamespace.principles.registry import Absolute, Skip, check
from gamespace.principles.result import Result, leader
from gamespace.principles.terms import bases, safe_areas, spot


class SightSettings(Absolute):
    range: Positive | None = None


@check(SightSettings, place=95)
def spawn_sight(space: Space, settings: SightSettings) -> Result:
    """No base is seen from outside its team's safe area within `range`."""
    if settings.range is None:
        raise Skip("needs a range under [checks.spawn_sight]")
    if space.ground.sight is None:
        raise Skip(NEEDS_LEVEL)
    homes = [base for team in space.teams for base in bases(space, team)]
    lines = [
        (base, line)
        for base in homes
        if (line := threat_line(space, base, settings.range)) is not None
    ]
    hidden = {
        team: 1 - sum(base.team == team for base, _ in lines) / len(bases(space, team))
        for team in space.teams
    }
    found = Result.counting(len(lines), len(homes), values=hidden, favours=leader(hidden))
    return _explain(found, space, settings.range, lines)


def _explain(found: Result, space: Space, reach: float, lines: list[tuple[Node, Floats]]) -> Result:
    lines.sort(key=lambda pair: _length(pair[1]))
    rows = [
        [base.name, coordinates(space.ground.typed(line)[0]), number(_length(line))]
        for base, line in lines
    ]
    message = f"no base is seen from outside its safe area within {number(reach)}"
    if rows:
        message = (
            f"{rows[0][0]} is seen from {rows[0][1]}, {rows[0][2]} away and outside its safe area"
        )
        message += f"; {len(rows)} bases are seen in all" * (len(rows) > 1)
    patches = space.profile().patches()
    return replace(
        found,
        message=message,
        nodes=[base.name for base, _ in lines],
        table=[["base", "seen from", "distance"], *rows] if rows else [],
        advice="Put a wall or cover across that line, or move the base out of it.",
        details={"lines": {base.name: space.ground.typed(line) for base, line in lines}},
        layer=Layer(
            [Line(line, label=number(_length(line)), is_fault=True) for _, line in lines],
            [Ring(spot(space, base), is_fault=True) for base, _ in lines],
            Shading(patches, safe_areas(space, patches.places), "safe area", space.teams),
        ),
    )


def _length(line: Floats) -> float:
    return float(np.linalg.norm(line[1] - line[0]))
