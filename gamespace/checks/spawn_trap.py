"""Whether a few enemies can shut a team into its base."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from gamespace.checks.base_exits import NO_WALLS, ExitFinding, ExitSettings, draw_exits, passages_of
from gamespace.checks.framework.measurement import Measurement
from gamespace.checks.framework.registry import Absolute, Skip, check, inherited
from gamespace.checks.framework.sentence import Cell, Sentence
from gamespace.checks.framework.standings import Standings
from gamespace.checks.measures.exits.seals import cheapest_seal, guards
from gamespace.checks.measures.exits.widths import find_exits
from gamespace.checks.measures.terms import bases, names_of
from gamespace.mapfile.fields import Positive
from gamespace.model.case import Case
from gamespace.phrases import listed, number
from gamespace.units import Quantity, Unit


class TrapSettings(Absolute):
    """The settings of spawn_trap."""

    players: Annotated[int, Field(ge=1, le=1_000_000)] | None = None
    """The number of enemies."""
    reach: Positive | None = None
    """The width that one of them guards, in map units."""
    radius: Positive | None = None
    """The walk in map units from the base to where they stand; that of base_exits if unset."""


@dataclass(frozen=True, kw_only=True)
class SealedBase(ExitFinding):
    """Enemies can guard every way out of a base. Its size is how many more it should take."""

    precedence = 3

    guards: float

    @property
    def message(self) -> str:
        return f"it takes only {number(self.guards)} to seal {self.against}'s base in"

    @property
    def advice(self) -> str:
        return f"Give {self.against} another exit, a wider one, or a gate or link of its own."


@check(TrapSettings, place=90)
def spawn_trap(case: Case, settings: TrapSettings) -> Measurement:
    """`players` enemies, each guarding a width of `reach`, cannot seal a base in."""
    players, reach = settings.players, settings.reach
    if players is None or reach is None:
        raise Skip("needs players and reach under [checks.spawn_trap]")
    radius = inherited(case, settings, "base_exits", ExitSettings).radius
    exits = find_exits(case, radius)
    seals = {team: cheapest_seal(case, team, one, reach) for team, one in exits.items()}
    # The ring round an open base is as long as its radius makes it, so only a given one counts.
    is_open = {team: one.is_open and radius is None for team, one in exits.items()}
    needed = {team: np.inf if is_open[team] else guards(seals[team], reach) for team in case.teams}
    trapped = [team for team in case.teams if needed[team] <= players]
    findings = [
        SealedBase(
            size=Quantity(players + 1 - needed[team], Unit.COUNT),
            nodes=names_of(bases(case, team)),
            against=team,
            guards=needed[team],
        )
        for team in trapped
    ]

    table: list[list[Cell]] = [["team", "guards", "where"]]
    for team, seal in seals.items():
        if needed[team] < np.inf:
            table.append([team, Quantity(needed[team], Unit.COUNT), passages_of(case, seal)])
        else:
            why = NO_WALLS if is_open[team] else "a link or hop gets past any guard"
            table.append([team, "-", why])
    cuts = {
        team: exits[team]._replace(cordon=seal)
        for team, seal in seals.items()
        if seal.width < np.inf
    }
    return Measurement.counting(
        findings,
        len(case.teams),
        _summary(players, needed, trapped),
        values=needed,
        favours=Standings.of(needed).favours if trapped else None,
        table=table,
        drawing=draw_exits(case, exits | cuts, [*trapped]),
    )


def _summary(players: int, needed: dict[str, float], trapped: list[str]) -> Sentence:
    least = min(needed.values())
    if trapped:
        template = "{players} enemies can seal a base in: it takes {needs}"
    elif least < np.inf:
        template = "no base can be sealed by {players}; it takes {least} or more"
    else:
        template = "no base can be sealed by {players}, or by any number"
    needs = listed(f"{number(needed[team])} for {team}" for team in trapped)
    return Sentence(template, players=players, needs=needs, least=Quantity(least, Unit.COUNT))
