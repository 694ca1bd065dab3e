"""Whether it matters where a player happens to spawn."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import asdict, replace
from itertools import compress
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from gamespace.arrays import Floats
from gamespace.checks.framework.drawing import Drawing, Line, Ring
from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.margin import Margin, span
from gamespace.checks.framework.measurement import Measurement
from gamespace.checks.framework.registry import Rough, Skip, check
from gamespace.checks.framework.sentence import Cell, Sentence
from gamespace.checks.framework.shortfalls import shortfalls
from gamespace.checks.framework.standings import Standings, most_telling, widest
from gamespace.checks.measures.spawns import (
    TEAM_WALKS,
    FreeSpawns,
    SpawnFacts,
    breaks,
    lie_alike,
    walks_by_goal,
)
from gamespace.checks.measures.terms import bases, finite_mean, names_of, spot, walk_line
from gamespace.checks.reasons.duels import odd_pickups
from gamespace.checks.reasons.missing_bases import MissingBases
from gamespace.checks.reasons.resource_findings import findings_lines
from gamespace.checks.reasons.spawn_findings import (
    FarSpawns,
    FarTeam,
    FartherInDuel,
    FarThoughAlike,
    FewerSpawns,
    PoorSpawns,
    RemoteSpawns,
    RichSpawns,
    SpawnFinding,
)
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
    outlier: Annotated[float, Field(ge=1, le=100)] | None = None
    """With no teams, a factor: how many times as long one spawn's walk may be as the next's. By
    default 2, or 1 if there are only two spawns."""


@check(SpawnSettings, place=6, suits_spawns=True)
def spawn_balance(case: Case, settings: SpawnSettings) -> Measurement:
    """The teams' spawns are as near to the action or, with no teams, none is a clear outlier."""
    return _between_teams(case, settings) if case.teams else _between_spawns(case, settings)


class _Comparison(NamedTuple):
    """The teams' mean or worst walks from their bases to somewhere."""

    goal: str  # in words
    which: str  # "mean" or "worst"
    walks: dict[str, Floats]  # from each base
    standings: Standings


def _between_teams(case: Case, settings: SpawnSettings) -> Measurement:
    """Compares the teams' mean and worst walks to the action, and to attack. The widest gap counts.

    A spawn that moves back nears its own objective as it leaves the rival's, so the walk to the
    action alone would miss it.
    """
    homes = {team: bases(case, team) for team in case.teams}
    if all(len(own) == 1 for own in homes.values()):
        raise Skip('needs a team with several bases, or else no teams and nodes tagged "spawn"')
    margin = Margin.of(case, settings)

    def standings(values: dict[str, float]) -> Standings:
        def lead(one: str, other: str) -> float:
            return float(margin.gaps(values[one], values[other]))

        return Standings.of(values, lead, less_is_better=True)

    comparisons = [
        _Comparison(goal, which, walks, standings({team: of(own) for team, own in walks.items()}))
        for goal, walks in walks_by_goal(case).items()
        for which, of in TEAM_WALKS.items()
    ]
    comparison = comparisons[widest([one.standings for one in comparisons])]
    found, walks = comparison.standings, comparison.walks

    rows: list[list[Cell]] = [
        [
            team,
            len(own),
            *map(case.travel, (own.min(), finite_mean(own), own.max())),
            homes[team][own.argmax()].name,
        ]
        for team, own in sorted(walks.items(), key=lambda pair: -found.values[pair[0]])
    ]

    findings: list[Finding] = []
    for at, shortfall in shortfalls([one.standings for one in comparisons], settings.tolerance):
        far = _far_spawns(case, comparisons[at]._replace(standings=shortfall), settings)
        # One stray spawn fails several comparisons, and the widest tells it.
        blamed = {name for one in findings for name in one.nodes}
        is_told = blamed.issuperset(far.strays) and not blamed.isdisjoint(far.nodes)
        findings.append(replace(far, is_minor=is_told))
    rings = [
        _ring(case, homes[team][own.argmax()], own.max(), comparison.goal)
        for team, own in walks.items()
    ]
    to_action = {
        node.name: float(walk)
        for team, own in comparisons[0].walks.items()
        for node, walk in zip(homes[team], own, strict=True)
    }
    told = comparisons[most_telling([one.standings for one in comparisons])]
    return Measurement.comparing(
        found,
        told.standings.sentence(
            "{finding}, a gap of {gap}",
            "{all} teams' spawns are {about}as near to {goal}",
            case.travel,
            what=f"the {told.which} spawn's walk to {told.goal}",
            goal=told.goal,
        ),
        findings,
        values=comparisons[0].standings.values,
        is_timed=True,
        table=[["team", "spawns", "nearest", "mean", "worst", "the worst"], *rows],
        details={"worst": comparisons[1].standings.values, "walks": to_action},
        drawing=Drawing(rings=rings),
    )


def _far_spawns(case: Case, comparison: _Comparison, settings: SpawnSettings) -> FarSpawns:
    """Blames the spawns that are beyond the best team's worst, or if none is, beyond its mean."""
    standings, margin = comparison.standings, Margin.of(case, settings)
    best, team, values = standings.best, standings.worst, standings.values
    own, theirs = comparison.walks[team], comparison.walks[best]
    behind = values[team] - values[best]
    is_far = own > theirs.max() + margin.length
    if not is_far.any():
        is_far = own > finite_mean(theirs)
    homes = bases(case, team)
    kind = FarThoughAlike if lie_alike(case, team, best, margin) else FarSpawns
    if own.min() >= theirs.min() + behind / 2:
        kind = FarTeam
    far = kind(
        size=case.travel(behind),
        nodes=names_of(homes[at] for at in np.argsort(-own, kind="stable") if is_far[at]),
        favours=best,
        against=team,
        own_gap=standings.gap,
        strays=names_of(compress(homes, margin.gaps(theirs.max(), own) > settings.tolerance)),
        walks=(case.travel(values[team]), case.travel(values[best])),
        which=comparison.which,
        goal=comparison.goal,
    )
    missing = MissingBases.explaining(case, best, team, theirs, TEAM_WALKS[far.which], behind)
    return FewerSpawns(**vars(far), missing=missing) if missing and missing.places else far


class _Goal(NamedTuple):
    """Somewhere that the spawns of a map with no teams should be about as near to."""

    which: str  # its key among `FreeSpawns.measures`
    walks: Floats  # from each spawn
    words: str
    nodes: list[Node]
    kinds: tuple[type[SpawnFinding], ...]  # that it can give rise to


def _goals(case: Case, spawns: FreeSpawns) -> list[_Goal]:
    pickups = "the pickups", spawns.resources, (PoorSpawns, RichSpawns)
    about: dict[str, tuple[str, list[Node], tuple[type[SpawnFinding], ...]]] = {
        "near value": pickups,
        "all value": pickups,
        "objectives": ("the objectives", spawns.objectives, (PoorSpawns, RichSpawns)),
        "others": ("the other players", case.spawns, (RemoteSpawns,)),
    }
    return [_Goal(which, walks, *about[which]) for which, walks in spawns.measures.items()]


def _between_spawns(case: Case, settings: SpawnSettings) -> Measurement:
    """Looks for a few spawns that are far nearer to the goals, or far from them or from the rest.

    With only two spawns, each player always has one. So they must be as even as two teams' bases,
    and a pickup that differs from its counterpart is blamed as it is there.
    """
    spawns, margin = FreeSpawns(case), Margin.of(case, settings)
    is_duel, goals = case.is_duel, _goals(case, spawns)
    factor = settings.outlier or (1 if is_duel else 2)

    faults = {
        finding: goal
        for goal in goals
        # Of two spawns, each stands out from the other, and that is one fault.
        for kind in (goal.kinds[:1] if is_duel else goal.kinds)
        for finding in _outliers(case, goal, kind, factor, margin)
    }
    gap = max((one.own_gap or 0.0 for one in faults), default=0.0)
    worst = [one for one in faults if one.own_gap == gap or (one.own_gap or 0) > settings.tolerance]
    worst.sort(key=lambda one: (one.precedence, -one.size.amount))

    # Both measures of the walk to the pickups may find the same pickup, which is one fault.
    blamed: dict[Hashable, Finding] = {}
    for fault in worst:
        goal = faults[fault]
        told: Sequence[Finding] = []
        if is_duel and goal.nodes is spawns.resources:
            told = odd_pickups(case, goal.nodes, fault.nodes[0], fault.own_gap or 0, settings)
        elif is_duel and goal.nodes is spawns.objectives:
            told = [_in_duel(case, fault, goal.nodes)]
        for one in told or [fault]:
            blamed.setdefault((one.identity, one.against, goal.words), one)
    findings = list(blamed.values())

    drawing = _extremes(case, spawns, faults[worst[0]] if worst else goals[0])
    if to_pickups := findings_lines(case.as_teams(), findings):
        drawing = replace(drawing, lines=[replace(line, team=None) for line in to_pickups])
    reach = settings.horizon * case.speed if settings.horizon else span(case) / 3
    ranking = spawns.ranked(reach)
    if_fair = "neither spawn stands out" if is_duel else "none of the {count} spawns stands out"
    return Measurement(
        Sentence("{finding}", if_fair, count=len(case.spawns)),
        gap,
        findings,
        is_timed=True,
        table=_ranking_table(case, ranking),
        details={"spawns": [asdict(one) for one in ranking]},
        drawing=drawing,
    )


def _outliers(
    case: Case, goal: _Goal, kind: type[SpawnFinding], factor: float, margin: Margin
) -> Iterator[SpawnFinding]:
    """A finding for each break in the walks to a goal."""
    for found in breaks(goal.walks, factor, margin, is_far=kind is not RichSpawns):
        own, usual = goal.walks[found.outliers[-1]], goal.walks[found.next_in_line]
        names = names_of(case.spawns[at] for at in found.outliers)
        yield kind(
            size=case.travel(abs(own - usual)),
            nodes=names,
            own_gap=found.gap,
            walks=(case.travel(own), case.travel(usual)),
            goal=goal.words,
            which=goal.which,
            strays=names,
        )


def _in_duel(case: Case, fault: SpawnFinding, objectives: list[Node]) -> FartherInDuel:
    (rival,) = set(names_of(case.spawns)) - set(fault.nodes)
    goal = objectives[0].name if len(objectives) == 1 else fault.goal
    return FartherInDuel(**vars(replace(fault, goal=goal)), rival=rival)


def _extremes(case: Case, spawns: FreeSpawns, goal: _Goal) -> Drawing:
    """The best and the worst spawn for a goal, each with its walk to the nearest node of that."""
    to_nodes = spawns.apart if RemoteSpawns in goal.kinds else spawns.to(goal.nodes)
    rings, lines = [], []
    for at in dict.fromkeys([int(goal.walks.argmin()), int(goal.walks.argmax())]):
        rings.append(_ring(case, case.spawns[at], goal.walks[at], goal.words))
        way = walk_line(case, None, case.spawns[at], goal.nodes[to_nodes[at].argmin()])
        lines += [Line(line.positions) for line in way]
    return Drawing(lines, rings)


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


def _ring(case: Case, spawn: Node, walk: float, goal: str) -> Ring:
    return Ring(
        spot(case, spawn), team=spawn.team, label=f"{case.travel(walk)} to {goal}", key="spawn"
    )
