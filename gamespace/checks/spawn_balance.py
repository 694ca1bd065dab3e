"""Whether it matters where a player happens to spawn."""

from dataclasses import asdict
from typing import Annotated

import numpy as np
from pydantic import Field

from gamespace.arrays import Floats
from gamespace.checks.framework.drawing import Drawing, Ring
from gamespace.checks.framework.margin import Margin, span
from gamespace.checks.framework.measurement import Measurement
from gamespace.checks.framework.registry import Rough, Skip, check
from gamespace.checks.framework.sentence import Cell, Sentence
from gamespace.checks.framework.standings import Standings, widest
from gamespace.checks.measures.spawn_findings import (
    FarSpawns,
    FarTeam,
    PoorSpawns,
    RemoteSpawns,
    RichSpawns,
    SpawnFinding,
)
from gamespace.checks.measures.spawns import FreeSpawns, SpawnFacts, walks_to_action, widest_break
from gamespace.checks.measures.terms import bases, finite_mean, names_of, spot
from gamespace.mapfile.fields import Positive
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.phrases import listed
from gamespace.units import Quantity, Unit


class SpawnSettings(Rough):
    """The settings of spawn_balance."""

    horizon: Positive | None = None
    """With no teams, the seconds within which value is in reach. By default a third of the mean
    time between two spawns."""
    outlier: Annotated[float, Field(ge=1, le=100)] = 2
    """With no teams, a factor: how many times as long one spawn's walk may be as the next's."""


@check(SpawnSettings, place=6, suits_spawns=True)
def spawn_balance(case: Case, settings: SpawnSettings) -> Measurement:
    """The teams' spawns are as near to the action or, with no teams, none is a clear outlier."""
    return _between_teams(case, settings) if case.teams else _between_spawns(case, settings)


def _between_teams(case: Case, settings: SpawnSettings) -> Measurement:
    """Compares the teams' mean walks to the action, and their worst. The wider gap counts."""
    homes = {team: bases(case, team) for team in case.teams}
    if all(len(own) == 1 for own in homes.values()):
        raise Skip('needs a team with several bases, or else no teams and nodes tagged "spawn"')
    walks, margin = walks_to_action(case), Margin.of(case, settings)
    # A spawn with no way out is the worst, and must not hide the others from the mean.
    means = {team: finite_mean(own) for team, own in walks.items()}
    worsts = {team: float(own.max()) for team, own in walks.items()}

    def standings(values: dict[str, float]) -> Standings:
        def lead(one: str, other: str) -> float:
            near, far = np.clip([values[one], values[other]], margin.shortest_walk, 1e100)
            return float(margin.excess(far - near) / far)

        return Standings.of(values, lead, less_is_better=True)

    both = [standings(means), standings(worsts)]
    which, found = ("mean", "worst")[widest(both)], both[widest(both)]

    def finding(team: str) -> FarSpawns:
        best, behind = found.best, found.values[team] - found.values[found.best]
        is_far = margin.excess(walks[team].clip(max=1e100) - min(worsts[best], 1e100)) > 0
        is_far = is_far if is_far.any() else walks[team] > means[best]
        order = np.argsort(-walks[team], kind="stable")
        is_whole_team = walks[team].min() > walks[best].min() + behind / 2
        return (FarTeam if is_whole_team else FarSpawns)(
            size=case.travel(behind),
            nodes=names_of(homes[team][at] for at in order if is_far[at]),
            favours=best,
            against=team,
            walks=(case.travel(found.values[team]), case.travel(found.values[best])),
            which=which,
        )

    rows: list[list[Cell]] = [
        [
            team,
            len(own),
            *map(case.travel, (own.min(), means[team], own.max())),
            homes[team][own.argmax()].name,
        ]
        for team, own in sorted(walks.items(), key=lambda pair: -found.values[pair[0]])
    ]
    each = {
        node: float(walk)
        for team in case.teams
        for node, walk in zip(homes[team], walks[team], strict=True)
    }
    return Measurement.comparing(
        found,
        found.sentence(
            "{finding}, a gap of {gap}",
            "{all} teams' spawns are {about}as near to the action",
            case.travel,
        ),
        [finding(team) for team in found.trailing(settings.tolerance)],
        values=both[0].values,
        is_timed=True,
        table=[["team", "spawns", "nearest", "mean", "worst", "the worst"], *rows],
        details={"worst": both[1].values, "walks": {n.name: walk for n, walk in each.items()}},
        drawing=Drawing(rings=[_ring(case, node, walk) for node, walk in each.items()]),
    )


def _between_spawns(case: Case, settings: SpawnSettings) -> Measurement:
    """Looks for a few spawns that are far nearer to the value, or far from it or from the rest."""
    spawns, margin = FreeSpawns(case), Margin.of(case, settings)
    tests: list[tuple[type[SpawnFinding], Floats, bool]] = []
    if spawns.resources:
        tests += [(PoorSpawns, spawns.to_value, True), (RichSpawns, spawns.to_value, False)]
    tests.append((RemoteSpawns, spawns.to_others, True))

    faults: list[tuple[float, SpawnFinding]] = []
    for kind, walks, is_far in tests:
        found = widest_break(walks, settings.outlier, margin, is_far=is_far)
        # Of two spawns, each stands out from the other, and that is one fault.
        if found.gap and (is_far or len(case.spawns) > 2):
            own, usual = walks[found.outliers[-1]], walks[found.next_in_line]
            finding = kind(
                size=case.travel(abs(own - usual)),
                nodes=names_of(case.spawns[at] for at in found.outliers),
                walks=(case.travel(own), case.travel(usual)),
            )
            faults.append((found.gap, finding))
    gap = max((gap for gap, _ in faults), default=0.0)
    findings = [one for own, one in faults if own == gap or own > settings.tolerance]
    findings.sort(key=lambda one: (one.precedence, -one.size.amount))

    reach = settings.horizon * case.speed if settings.horizon else span(case) / 3
    ranking = spawns.ranked(reach)
    return Measurement(
        Sentence("{finding}", "none of the {count} spawns stands out", count=len(case.spawns)),
        gap,
        findings,
        is_timed=True,
        table=_ranking_table(case, ranking),
        details={"spawns": [asdict(one) for one in ranking]},
        drawing=Drawing(
            rings=[_ring(case, *pair) for pair in zip(case.spawns, tests[0][1], strict=True)]
        ),
    )


def _ranking_table(case: Case, ranking: list[SpawnFacts]) -> list[list[Cell]]:
    """A row for each spawn. Columns that the map has nothing for are left out."""
    columns: dict[str, list[Cell]] = {"spawn": [one.name for one in ranking]}
    if ranking[0].to_value is not None:
        columns["value in reach"] = [Quantity(round(one.value, 1), Unit.VALUE) for one in ranking]
        columns["to the pickups"] = [case.travel(one.to_value or 0) for one in ranking]
    columns["to the others"] = [case.travel(one.to_others) for one in ranking]
    columns["nearest spawn"] = [one.nearest or "" for one in ranking]
    columns["away"] = [case.travel(one.to_nearest) for one in ranking]
    if ranking[0].sees is not None:
        columns["sees"] = [listed(one.sees or ["none"], most=2) for one in ranking]
    return [[*columns], *map(list, zip(*columns.values(), strict=True))]


def _ring(case: Case, spawn: Node, walk: float) -> Ring:
    return Ring(spot(case, spawn), team=spawn.team, label=str(case.travel(walk)))
