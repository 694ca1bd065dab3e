"""A map's causes in words and tables, which each format then sets in its own way."""

from collections.abc import Sequence
from dataclasses import dataclass

from gamespace.changes.resources import Worsening
from gamespace.checks.framework.causes import Cause
from gamespace.checks.framework.result import Result
from gamespace.phrases import listed, percent
from gamespace.report.outcome import DiffOutcome, Outcome

_HOW: dict[Worsening, str] = {
    "new": "new",
    "grown": "worse",
    "turned": "changed sides",
    "unaccepted": "no longer accepted",
}


@dataclass(frozen=True)
class CauseText:
    """What every format says of one cause."""

    cause: Cause
    message: str
    checks: str  # such as "fails resource_access and resource_chains"


def leading_causes(outcome: Outcome | DiffOutcome) -> list[CauseText]:
    """What a report opens with: all of a map's causes, or those that an edit made worse."""
    if isinstance(outcome, Outcome):
        return [
            CauseText(cause, cause.message, what_it_fails(cause, outcome.results))
            for cause in outcome.causes
        ]
    accepted = {one.id for one in outcome.results if one.status == "accepted"}
    accepted -= {one.id for one in outcome.results if one.status == "fail"}
    texts = []
    for cause in outcome.causes:
        checks = what_it_fails(cause, outcome.results)
        if accepted.issuperset(cause.checks):
            checks += "; to accept this too, update the accept entry"
        texts.append(CauseText(cause, f"{_HOW[cause.how]}: {cause.message}", checks))
    return texts


def ranking_of(outcome: Outcome | DiffOutcome) -> list[list[str]]:
    """The one table that ranks many teams, for the case of the largest cause."""
    return team_ranking(outcome.causes[0], outcome.results) if outcome.causes else []


def what_it_fails(cause: Cause, results: Sequence[Result]) -> str:
    """Such as "fails resource_access and resource_chains", with the cases unless it is all."""
    is_everywhere = len(cause.cases) == len({result.case for result in results})
    where = "" if is_everywhere else f" ({listed_cases(cause.cases)})"
    own = (one for one in results if one.id in cause.checks and one.case in cause.cases)
    objections = dict.fromkeys(f"; for {one.id}, {one.objection}" for one in own if one.objection)
    return f"fails {listed(cause.checks, most=len(cause.checks))}{where}{''.join(objections)}"


def listed_cases(cases: Sequence[str], most: int = 3) -> str:
    """Names of cases, joined by semicolons since they hold commas."""
    more = [f"{len(cases) - most} more"] if len(cases) > most else []
    return "; ".join([*cases[:most], *more])


def team_ranking(cause: Cause, results: Sequence[Result]) -> list[list[str]]:
    """How far each team is behind in each failing check, the worst team first.

    It is for the profile and variant of a cause, and takes each team's worst matchup. It is a
    header and rows, or nothing if there are only two teams.
    """
    chosen = cause.result.movement, cause.result.variant
    own = [result for result in results if (result.movement, result.variant) == chosen]
    teams = list(dict.fromkeys(team for result in own for team in result.values))
    columns: dict[str, dict[str, float]] = {}
    for result in (result for result in own if result.status == "fail"):
        for team, gap in _gaps(result).items():
            gaps = columns.setdefault(result.id, {})
            gaps[team] = max(gap, gaps.get(team, 0))
    if len(teams) <= 2 or not columns:
        return []
    teams.sort(key=lambda team: -sum(gaps.get(team, 0) for gaps in columns.values()))

    def cell(gaps: dict[str, float], team: str) -> str:
        return percent(gaps[team]) if team in gaps else "-"

    rows = [[team, *(cell(gaps, team) for gaps in columns.values())] for team in teams]
    return [["behind in", *columns], *rows]


def _gaps(result: Result) -> dict[str, float]:
    """How far each team is behind, from 0 to 1. A team that breaks a rule is behind by 1."""
    return result.behind or {one.against: 1.0 for one in result.findings if one.against}
