"""The ways out of each base: how wide they are, and whether they can be shut."""

from functools import partial
from itertools import chain, takewhile
from typing import Annotated

import numpy as np
from pydantic import Field as Limits

from gamespace.arrays import Bools, Floats
from gamespace.errors import coordinates, listed, number
from gamespace.mapfile.fields import Positive
from gamespace.model.space import Space
from gamespace.navmesh.enclosure import Cordon, Enclosure
from gamespace.navmesh.field import Field
from gamespace.navmesh.links import Kind, Links
from gamespace.navmesh.mesh import Places
from gamespace.navmesh.walks import Walks
from gamespace.principles.layer import Layer, Line, Ring, Shading
from gamespace.principles.registry import Absolute, Rough, Skip, check
from gamespace.principles.result import Result, best_and_worst, gap_of, leader, percent
from gamespace.principles.terms import (
    SAFE,
    base_to_base,
    bases,
    first_by,
    floor_walks,
    indices,
    nothing_else,
    spot,
)
from gamespace.progress import announce

# Radii to try, in shares of the base-to-base walk: nearest a tenth first, within the safe area.
_RADII = [step / 200 for step in sorted(range(1, 65), key=lambda step: (abs(step - 20), step))]
_SHUN_ARCS = 50.0  # a price for arcs at which a cut follows walls if it can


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
    exits = _exits(space, settings.radius)
    cordons = {team: cordon for team, (_, cordon) in exits.items()}
    values = {team: cordon.width for team, cordon in cordons.items()}
    best, worst = best_and_worst(values)
    gap = gap_of(values) if values[best] - values[worst] > 2 * space.grain * (1 + 1e-6) else 0.0
    counts = {
        team: len(cordon.widths) + cordon.links_out if cordon.is_wall_to_wall else None
        for team, cordon in cordons.items()
    }
    too_few = [team for team, n in counts.items() if n is not None and n < settings.min_exits]

    message = f"every base's exits are about {number(values[best])} wide in all"
    advice = f"Widen {worst}'s exits or add one, by {number(values[best] - values[worst])} in all."
    if too_few:
        has = listed(f"{team}'s base has {counts[team]}" for team in too_few)
        message = f"a base needs {settings.min_exits} or more exits, and {has}"
        advice = f"Open another way out for {listed(too_few)}."
    elif gap:
        message = (
            f"{worst}'s exits are {number(values[worst])} wide in all and {best}'s "
            f"{number(values[best])}, a gap of {percent(gap)}"
        )
    rows = [[team, number(values[team]), _describe(space, cordons[team])] for team in space.teams]
    return Result(
        message,
        gap,
        values,
        favours=leader(values) if gap else None,
        behind=[team for team in values if gap and gap_of([values[team], values[best]])],
        breaks_rule=bool(too_few),
        nodes=[node.name for team in too_few or [worst] * bool(gap) for node in bases(space, team)],
        table=[["team", "width", "exits"], *rows],
        advice=advice,
        details={
            "exits": counts,
            "widths": {team: sorted(cordon.widths.tolist()) for team, cordon in cordons.items()},
            "radius": {team: radius for team, (radius, _) in exits.items()},
        },
        layer=_layer(space, exits, too_few or [worst] * (gap > settings.tolerance)),
    )


@check(TrapSettings, place=90)
def spawn_trap(space: Space, settings: TrapSettings) -> Result:
    """`players` enemies, each guarding a width of `reach`, cannot seal a base in."""
    players, reach = settings.players, settings.reach
    if players is None or reach is None:
        raise Skip("needs players and reach under [checks.spawn_trap]")

    def guarded(widths: Floats) -> Floats:
        """What the guards of each passage could cover: they come in whole numbers."""
        return np.asarray(np.ceil(widths / reach - 1e-4) * reach)

    def guards(cordon: Cordon) -> float:
        return float(np.round(guarded(cordon.stretches).sum() / reach))

    given = settings.radius or space.file.checks.get("base_exits", {}).get("radius")
    seals, values = {}, {}
    for team, (radius, _) in _exits(space, given).items():
        cut = partial(_enclosure(space, team).cordon, radius, stop_links=True)
        # A cut cannot round arcs up to whole guards, so one that shuns arcs is tried as well.
        options = [cut(), cut(guarded), cut(guarded, handicap=_SHUN_ARCS)]
        cordon = min(options, key=lambda one: (guards(one), not one.is_wall_to_wall))
        seals[team], values[team] = (radius, cordon), guards(cordon)
    trapped = [team for team in space.teams if values[team] <= players]
    needs = listed(f"{number(values[team])} for {team}" for team in trapped)
    least = min(values.values())
    message = f"no base can be sealed by {players}"
    message += f"; it takes {number(least)} or more" if least < np.inf else ", or by any number"
    rows = [
        [team, number(values[team]), _describe(space, cordon, "in a ring round the base")]
        if values[team] < np.inf
        else [team, "-", "a link or hop gets past any guard"]
        for team, (_, cordon) in seals.items()
    ]
    return Result.counting(
        len(trapped),
        len(space.teams),
        f"{players} enemies can seal a base in: it takes {needs}" if trapped else message,
        values=values,
        favours=leader(values) if trapped else None,
        nodes=[node.name for team in trapped for node in bases(space, team)],
        table=[["team", "guards", "where"], *rows],
        advice=f"Give {listed(trapped)} another exit, a wider one, or a gate or link of its own.",
        layer=_layer(space, seals, trapped),
    )


def _exits(space: Space, given: float | None) -> dict[str, tuple[float, Cordon]]:
    """For each team, the radius that stands for its base, and the narrowest cut beyond it."""

    def compute() -> dict[str, tuple[float, Cordon]]:
        walk = _on_foot(space)[1]
        if given and given >= walk / 2:
            raise Skip(f"needs a radius under {number(walk / 2)}, half the walk between the bases")
        if given:
            return {team: (given, _enclosure(space, team).cordon(given)) for team in space.teams}
        enclosures = {team: _enclosure(space, team) for team in space.teams}
        usual = {team: _near_a_tenth(enclosures[team], walk) for team in space.teams}
        inner = {team: _within(enclosures[team], *usual[team]) for team in space.teams}
        if not any(_is_door(cut, usual[t][1], 2) for t in space.teams for _, cut in inner[t]):
            return usual
        # Less proof will do now: bases that are nearly alike must be measured at the same place.
        return {
            team: next((one for one in inner[team] if _is_door(one[1], cut, 1)), (radius, cut))
            for team, (radius, cut) in usual.items()
        }

    return space.remember(("exits", given), compute, nothing_else)


def _near_a_tenth(enclosure: Enclosure, walk: float) -> tuple[float, Cordon]:
    """The wall-to-wall cut whose radius is nearest a tenth of `walk`, or else the cut there."""
    tenth, *others = (share * walk for share in _RADII)
    radii = [tenth, *(radius for radius in others if radius >= enclosure.least_radius)]
    cuts = ((radius, enclosure.cordon(radius)) for radius in radii)
    first = next(cuts)
    return next((one for one in chain([first], cuts) if one[1].is_wall_to_wall), first)


def _within(enclosure: Enclosure, radius: float, cut: Cordon) -> list[tuple[float, Cordon]]:
    """The wall-to-wall cuts that are narrower than `cut` and nearer the base, nearest first."""
    radii = (radius * quarters / 4 for quarters in range(4))
    cuts = ((inner, enclosure.cordon(inner, handicap=_SHUN_ARCS)) for inner in radii)
    narrower = takewhile(lambda one: one[1].width < 0.99 * cut.width, cuts)
    return [one for one in narrower if one[1].is_wall_to_wall]


def _is_door(cut: Cordon, outer: Cordon, clearly: float) -> bool:
    """Whether a cut is narrower than the one outside it, and has a room behind it, not a nook."""
    return clearly * cut.width < outer.width and cut.area >= clearly * cut.width**2


def _on_foot(space: Space) -> tuple[dict[str, Field], float]:
    """Each team's walks from its base without hops, and the shortest walk between two bases."""

    def compute() -> tuple[dict[str, Field], float]:
        walkers = {team: space.walker(team) for team in space.teams}
        homes = {team: walkers[team].nodes[indices(bases(space, team))] for team in space.teams}
        fields = {team: Field(walkers[team].walks, homes[team], hops=0) for team in space.teams}
        walk = min(
            fields[team].lengths(homes[other]).min()
            for team in space.teams
            for other in space.teams
            if other != team
        )
        return fields, float(walk) if 0 < walk < np.inf else base_to_base(space)

    return space.remember("on foot", compute, nothing_else)


def _enclosure(space: Space, team: str) -> Enclosure:
    def compute() -> Enclosure:
        announce(f"Finding {team}'s exits")
        walker, patches = space.walker(team), space.profile().patches()
        fields, own = _on_foot(space)[0], space.teams.index(team)

        def owners(places: Places, lead: float) -> Bools:
            walks = np.array([field.lengths(places) for field in fields.values()])
            return np.asarray(first_by(walks, lead) == own)

        homes = walker.nodes[indices(bases(space, team))]
        walk = Field(Walks(walker.mesh) if len(walker.walks.given_links) else walker.walks, homes)
        rivals = np.array([fields[t].lengths(patches.places) for t in space.teams if t != team])
        outside = ~owners(patches.places, 0.0) & np.isfinite(rivals).any(axis=0)
        if not np.isfinite(fields[team].lengths(patches.places[outside])).any():
            # It is first wherever it can walk, as when the rivals come by hop or one-way link.
            walks = floor_walks(space, patches.places)
            outside |= (first_by(walks, SAFE) != own) & np.isfinite(walks).any(axis=0)
        return Enclosure(
            walker.mesh,
            patches,
            space.ground.lattice,
            space.profile().margin,
            homes,
            walk,
            may_cut=lambda places: owners(places, SAFE),
            outside=outside,
            links=_escapes(walker.walks, homes, fields[team]),
        )

    return space.remember(("enclosure", team), compute, nothing_else)


def _escapes(walks: Walks, homes: Places, on_foot: Field) -> Links:
    """The team's links, and those hops that are a short cut and that it has a use left for."""
    links = walks.given_links
    if not walks.hops:
        return links
    steps = on_foot.lengths(links.ends)
    has_hop_left = np.isfinite(Field(walks, homes, hops=walks.hops - 1).lengths(links.ends))
    is_short_cut = np.isinf(steps[links.heads]) | (
        steps[links.heads] > steps[links.tails] + 1.5 * links.lengths
    )
    return links.only((links.kinds != Kind.HOP) | (is_short_cut & has_hop_left[links.tails]))


def _describe(space: Space, cordon: Cordon, if_open: str = "open: no walls close it in") -> str:
    if not cordon.is_wall_to_wall:
        return if_open
    middles = space.ground.typed(cordon.passages.mean(axis=1))
    passages = sorted(zip(cordon.widths, middles, strict=True), reverse=True)
    parts = [f"{number(width)} at {coordinates(at)}" for width, at in passages]
    return listed([*parts, *[f"{cordon.links_out} by link"] * bool(cordon.links_out)]) or "none"


def _layer(space: Space, cuts: dict[str, tuple[float, Cordon]], at_fault: list[str]) -> Layer:
    patches, fields = space.profile().patches(), _on_foot(space)[0]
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
