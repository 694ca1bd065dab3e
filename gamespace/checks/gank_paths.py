"""How good each team's ways from front to front are."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache

import numpy as np

from gamespace.arrays import Floats
from gamespace.checks.framework.drawing import Drawing
from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.margin import Margin
from gamespace.checks.framework.measurement import Measurement
from gamespace.checks.framework.registry import Skip, check
from gamespace.checks.framework.sentence import Cell, Sentence
from gamespace.checks.framework.shortfalls import shortfalls_by_team
from gamespace.checks.framework.standings import NOISE, Standings, gap_of, widest
from gamespace.checks.measures.ganks.gaps import gradual_leads
from gamespace.checks.measures.ganks.paths import GankPath, find_ganks, gank_paths_of, path_weights
from gamespace.checks.measures.ganks.settings import GankSettings, gank_rules, require_differences
from gamespace.checks.measures.symmetry.counterparts import paired
from gamespace.checks.measures.terms import fronts, names_of
from gamespace.model.case import Case
from gamespace.units import Quantity, Unit

NO_PATHS = "needs a gank path, but walls or defences close every way between the fronts"

_Lengths = dict[str, dict[str, list[float]]]  # of the paths, by team and front


@dataclass(frozen=True, kw_only=True)
class BetterGanks(Finding):
    """One team's ways into a front are better than another's into its counterpart."""

    @property
    def subjects(self) -> set[Hashable]:
        # One defence that moves may shut a way at one front and open a way at another.
        return {("ganks", self.against), (type(self), frozenset([self.favours, self.against]))}

    @property
    def message(self) -> str:
        good, poor = self.nodes[0], self.nodes[-1]
        if self.size.amount == 1:
            return (
                f"{self.against} has no gank path into {poor}, while {self.favours} has into {good}"
            )
        return (
            f"{self.favours}'s gank paths into {good} are {self.size} better "
            f"than {self.against}'s into {poor}"
        )

    @property
    def advice(self) -> str:
        return (
            f"Give {self.against} another or a shorter way into {self.nodes[-1]}, or close one of "
            f"{self.favours}'s into {self.nodes[0]}."
        )


@check(GankSettings, place=100)
def gank_paths(case: Case, settings: GankSettings) -> Measurement:
    """A front scores its importance / length for each path into it. The worst rank counts."""
    require_differences(case)
    rules, ends, margin = gank_rules(case, settings), fronts(case), Margin.of(case, settings)
    ganks = find_ganks(case, rules)
    if not any(ganks.paths.values()):
        raise Skip(NO_PATHS)

    def by_front(paths: list[GankPath], extra: Floats) -> Floats:
        is_into = np.array([[path.front == end for path in paths] for end in ends])
        return np.asarray(path_weights(case, paths, extra) @ is_into.T)

    def ranked(_team: str, paths: list[GankPath], extra: Floats) -> Floats:
        return np.sort(by_front(paths, extra))[:, ::-1]

    def named_scores(team: str) -> dict[str, float]:
        found = by_front(gank_paths_of(case, team, rules), np.zeros(1))[0]
        return dict(zip(names_of(ends), found.tolist(), strict=True))

    scores = {team: named_scores(team) for team in case.teams}

    @cache
    def leads(one: str, other: str) -> Floats:
        return gradual_leads(case, rules, margin.length, (one, other), ranked)

    def of_rank(rank: int) -> Standings:
        values = {team: sorted(scores[team].values(), reverse=True)[rank] for team in scores}
        return Standings.of(values, lambda one, other: float(leads(one, other)[rank]))

    by_rank = [of_rank(rank) for rank in range(len(ends))]
    rank = widest(by_rank)
    standings = by_rank[rank]

    best, worst = standings.best, standings.worst
    good, poor = (_best_first(scores[team])[rank] for team in (best, worst))
    findings = [
        finding
        for _, shortfall in shortfalls_by_team(by_rank, settings.tolerance)
        for finding in _better_fronts(shortfall, scores, settings.tolerance)
    ]
    cause = findings[0].nodes if findings else (good, poor)
    shown = {best: case.node(cause[0]), worst: case.node(cause[-1])}
    lengths = {
        team: {front.name: [path.walk.length for path in ganks.into(team, front)] for front in ends}
        for team in case.teams
    }
    return Measurement.comparing(
        standings,
        _summary(standings, lengths, good, poor, findings),
        findings,
        table=_table(case, standings, lengths, findings),
        details={"scores": scores, "lengths": lengths},
        drawing=Drawing(
            [path.line(case) for team in shown for path in ganks.into(team, shown[team])],
            ganks.defenses,
        ),
    )


def _best_first(scores: dict[str, float]) -> list[str]:
    """The fronts by falling score, and those that tie by name."""
    top = max(scores.values()) or 1.0
    return sorted(sorted(scores), key=lambda name: -round(scores[name] / top, 7))


def _better_fronts(
    standings: Standings, scores: dict[str, dict[str, float]], tolerance: float
) -> list[BetterGanks]:
    """The best team's fronts that beat their counterparts by the tolerance, or by the whole gap.

    One better front shifts every rank below it, so the worst rank need not hold the cause.
    """
    best, worst, least = standings.best, standings.worst, min(standings.gap, tolerance)
    names = sorted(scores[best])
    own, other = (np.array([scores[team][name] for name in names], float) for team in (best, worst))
    unlike = np.abs(own[:, None] - other) / (own[:, None] + other + 1e-300)
    partners = paired(unlike.round(9) - 1e-10 * np.eye(len(names)))  # in a tie, with itself
    findings = [
        BetterGanks(
            size=Quantity(gap, Unit.SHARE),
            nodes=(names[row], names[column]),
            favours=best,
            against=worst,
            own_gap=min(gap, standings.gap),
        )
        for row, column in enumerate(partners.tolist())
        if own[row] > other[column]
        if (gap := gap_of([own[row], other[column]])) and gap >= least - NOISE
    ]
    return sorted(findings, key=lambda finding: -round(finding.size.amount, 7))


def _summary(
    standings: Standings, lengths: _Lengths, good: str, poor: str, findings: list[BetterGanks]
) -> Sentence:
    """`good` and `poor` are the best and the worst team's fronts at the rank with the gap."""
    uneven = "{best}'s gank paths into {good} are {gap} better than {worst}'s into {poor}"
    if not lengths[standings.worst][poor]:
        uneven = "{worst} has no gank path into {poor}, while {best} has {count} into {good}"
    blamed = [finding.nodes[0] for finding in findings if finding.against == standings.worst]
    blamed = blamed or [good]
    if good not in blamed:
        uneven += "; the cause is {best}'s lead at {cause}"
    even = "the teams' gank paths are {about}equally good"
    if standings.are_far_apart:  # a score means nothing to a designer, so it is not quoted
        even = "no team's gank paths are clearly better"
    count = len(lengths[standings.best][good])
    return standings.sentence(
        uneven, even, Unit.VALUE, good=good, poor=poor, count=count, cause=blamed[0]
    )


def _table(
    case: Case, standings: Standings, lengths: _Lengths, findings: list[BetterGanks]
) -> list[list[Cell]]:
    """Each team's paths into each front. The fronts and teams that are to blame come first."""
    blamed = [name for finding in findings for name in finding.nodes]
    table: list[list[Cell]] = [["front", "team", "paths", "lengths"]]
    for front in dict.fromkeys([*blamed, *names_of(fronts(case))]):
        for team in dict.fromkeys([standings.best, standings.worst, *case.teams]):
            walks = [str(case.travel(length)) for length in lengths[team][front]]
            table.append([front, team, len(walks), ", ".join(walks)])
    return table
