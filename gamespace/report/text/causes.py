"""A map's causes in words and tables, which each format then sets in its own way."""

from collections.abc import Sequence

from gamespace.checks.framework.causes import Cause
from gamespace.checks.framework.result import Result
from gamespace.phrases import listed, percent


def what_it_fails(cause: Cause, results: Sequence[Result]) -> str:
    """Such as "fails resource_access and resource_chains", with the cases unless it is all."""
    is_everywhere = len(cause.cases) == len({result.case for result in results})
    where = "" if is_everywhere else f" ({listed_cases(cause.cases)})"
    return f"fails {listed(cause.checks, most=len(cause.checks))}{where}"


def listed_cases(cases: Sequence[str], most: int = 3) -> str:
    """Cases have commas in their names, so semicolons part them."""
    more = [f"{len(cases) - most} more"] if len(cases) > most else []
    return "; ".join([*cases[:most], *more])


def team_ranking(cause: Cause, results: Sequence[Result]) -> list[list[str]]:
    """For the case of a cause: how far each team is behind in each failing check, the worst first.

    It is a header and rows, or nothing if there are only two teams.
    """
    own = [result for result in results if result.case == cause.result.case]
    teams = list(dict.fromkeys(team for result in own for team in result.values))
    failing = [result for result in own if result.status == "fail"]
    columns = {result.id: gaps for result in failing if (gaps := _gaps(result))}
    if len(teams) <= 2 or not columns:
        return []
    teams.sort(key=lambda team: -sum(gaps.get(team, 0) for gaps in columns.values()))

    def cell(gaps: dict[str, float], team: str) -> str:
        return percent(gaps[team]) if team in gaps else "-"

    rows = [[team, *(cell(gaps, team) for gaps in columns.values())] for team in teams]
    return [["behind in", *columns], *rows]


def _gaps(result: Result) -> dict[str, float]:
    """A team that breaks a rule is wholly behind in it."""
    return result.behind or {one.against: 1.0 for one in result.findings if one.against}
