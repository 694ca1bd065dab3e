"""The ways out of each base: how wide they are, and whether they can be shut."""

from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import Field as Limits

from gamespace.errors import coordinates, listed, number
from gamespace.mapfile.fields import Positive
from gamespace.model.space import Space
from gamespace.navmesh.enclosure import Cordon
from gamespace.principles.layer import Layer, Line, Ring, Shading
from gamespace.principles.measures.exits import Exits, cheapest_seal, find_exits, guards, on_foot
from gamespace.principles.registry import Absolute, Rough, Skip, check, inherited
from gamespace.principles.result import Result, best_and_worst, leader, percent
from gamespace.principles.terms import (
    bases,
    spot,
    two_pixels,
)


class ExitSettings(Rough):
    radius: Positive | None = None
    min_exits: Annotated[int, Limits(ge=0)] = 1


class TrapSettings(Absolute):
    players: Annotated[int, Limits(ge=1)] | None = None
    reach: Positive | None = None
    radius: Positive | None = None  # by default, that of base_exits


@check(ExitSettings, place=80)
def base_exits(space: Space, settings: ExitSettings) -> Result:
    """The total width of the narrowest set of passages that cuts each base off."""
    exits = find_exits(space, settings.radius)
    widths = {team: exits[team].cordon.width for team in space.teams}
    too_few = [
        team
        for team in space.teams
        if (count := exits[team].ways_out) is not None and count < settings.min_exits
    ]
    found = Result.comparing(widths, "exits", breaks_rule=bool(too_few))
    if max(widths.values()) - min(widths.values()) <= two_pixels(space) * (1 + 1e-6):
        found = found.as_even()
    return _explain_exits(found, space, settings, exits, too_few)


@check(TrapSettings, place=90, bases_only=True)
def spawn_trap(space: Space, settings: TrapSettings) -> Result:
    """`players` enemies, each guarding a width of `reach`, cannot seal a base in."""
    players, reach = settings.players, settings.reach
    if players is None or reach is None:
        raise Skip("needs players and reach under [checks.spawn_trap]")
    radius = inherited(settings, space.file.checks.get("base_exits", {}), ExitSettings).radius
    seals = {
        team: cheapest_seal(space, team, exits.radius, reach)
        for team, exits in find_exits(space, radius).items()
    }
    needed = {team: guards(seals[team].cordon, reach) for team in space.teams}
    trapped = [team for team in space.teams if needed[team] <= players]
    favours = leader(needed) if trapped else None
    found = Result.counting(len(trapped), len(space.teams), values=needed, favours=favours)
    return _explain_trap(found, space, players, seals, trapped)


def _explain_exits(
    found: Result, space: Space, settings: ExitSettings, exits: dict[str, Exits], too_few: list[str]
) -> Result:
    widths, gap = found.values, found.gap or 0.0
    best, worst = best_and_worst(widths)
    message = f"every base's exits are about {number(widths[best])} wide in all"
    advice = f"Widen {worst}'s exits or add one, by {number(widths[best] - widths[worst])} in all."
    if too_few:
        has = listed(f"{team}'s base has {exits[team].ways_out}" for team in too_few)
        message = f"a base needs {settings.min_exits} or more exits, and {has}"
        advice = f"Open another way out for {listed(too_few)}."
    elif gap:
        message = (
            f"{worst}'s exits are {number(widths[worst])} wide in all and {best}'s "
            f"{number(widths[best])}, a gap of {percent(gap)}"
        )
    rows = [[team, number(widths[team]), _describe(space, exits[team].cordon)] for team in exits]
    return replace(
        found,
        message=message,
        nodes=[node.name for team in too_few or [worst] * bool(gap) for node in bases(space, team)],
        table=[["team", "width", "exits"], *rows],
        advice=advice,
        details={
            "exits": {team: one.ways_out for team, one in exits.items()},
            "widths": {team: sorted(one.cordon.widths.tolist()) for team, one in exits.items()},
            "radius": {team: one.radius for team, one in exits.items()},
        },
        layer=_layer(space, exits, too_few or [worst] * (gap > settings.tolerance)),
    )


def _explain_trap(
    found: Result, space: Space, players: int, seals: dict[str, Exits], trapped: list[str]
) -> Result:
    needed = found.values
    needs = listed(f"{number(needed[team])} for {team}" for team in trapped)
    least = min(needed.values())
    message = f"no base can be sealed by {players}"
    message += f"; it takes {number(least)} or more" if least < np.inf else ", or by any number"
    rows = [
        [team, number(needed[team]), _describe(space, seal.cordon, "in a ring round the base")]
        if needed[team] < np.inf
        else [team, "-", "a link or hop gets past any guard"]
        for team, seal in seals.items()
    ]
    return replace(
        found,
        message=f"{players} enemies can seal a base in: it takes {needs}" if trapped else message,
        nodes=[node.name for team in trapped for node in bases(space, team)],
        table=[["team", "guards", "where"], *rows],
        advice=f"Give {listed(trapped)} another exit, a wider one, or a gate or link of its own.",
        layer=_layer(space, seals, trapped),
    )


def _describe(space: Space, cordon: Cordon, if_open: str = "open: no walls close it in") -> str:
    if not cordon.is_wall_to_wall:
        return if_open
    middles = space.ground.typed(cordon.passages.mean(axis=1))
    passages = sorted(zip(cordon.widths, middles, strict=True), reverse=True)
    parts = [f"{number(width)} at {coordinates(at)}" for width, at in passages]
    return listed([*parts, *[f"{cordon.links_out} by link"] * bool(cordon.links_out)]) or "none"


def _layer(space: Space, cuts: dict[str, Exits], at_fault: list[str]) -> Layer:
    patches, fields = space.profile().patches(), on_foot(space)[0]
    inside = np.full(len(patches), -1.0)
    lines, rings = [], []
    for at, (team, (radius, cordon)) in enumerate(cuts.items()):
        inside[fields[team].lengths(patches.places) <= radius] = at
        if cordon.is_wall_to_wall:
            spans = zip(cordon.passages, cordon.widths, strict=True)
            lines += [Line(ends, team, number(width), team in at_fault) for ends, width in spans]
        elif cordon.width < np.inf:
            label = f"open, {number(cordon.width)} round"
            rings.append(Ring(spot(space, bases(space, team)[0]), 0, team, label, team in at_fault))
    return Layer(lines, rings, Shading(patches, inside, "base", space.teams))
