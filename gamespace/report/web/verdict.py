"""A map's verdict as the viewer takes it: the headline, the causes, and each case's checks."""

import math
from collections.abc import Sequence
from itertools import groupby

from gamespace.checks.framework.causes import Cause
from gamespace.checks.framework.drawing import Ring
from gamespace.checks.framework.result import Result
from gamespace.checks.framework.verdicts import check_leniently
from gamespace.model.case import Case
from gamespace.phrases import counted, percent
from gamespace.report.looks import blamed, missing_rings, size_of
from gamespace.report.outcome import DiffOutcome, Outcome, verdict_alone
from gamespace.report.text.causes import CauseText, leading_causes, ranking_of
from gamespace.report.web.cases import case_of, in_case
from gamespace.report.web.encoder import Data, PageEncoder


def verdict(outcome: Outcome, whole: Case) -> Data:
    """Covers every case of the map, and so agrees with the exit status of `gamespace check`."""
    problems = outcome.error.problems if outcome.error else []
    cases = checks_by_case(outcome.results, whole)
    return headline(outcome) | leading(outcome, whole) | {"problems": problems, "cases": cases}


def leading(outcome: Outcome | DiffOutcome, whole: Case) -> Data:
    """What comes straight after the headline: the causes, the teams' ranking and the notes."""
    ranking = ranking_of(outcome)
    return {
        "causes": [_cause(told, whole) for told in leading_causes(outcome)],
        "tables": [_ranked(ranking)] if ranking else [],
        "notes": outcome.notes,
    }


def headline(outcome: Outcome) -> Data:
    """The status, its words, and how many checks fail."""
    statuses = [result.status for result in outcome.results if result.status != "skipped"]
    if not statuses:
        return {"status": None, "headline": "Nothing to check yet", "tally": ""}
    failed, cases = statuses.count("fail"), len({result.case for result in outcome.results})
    told = f"{failed} of {counted(len(statuses), 'check')} fail{'s' * (failed == 1)}"
    if not failed:
        passed = statuses.count("pass")
        told = f"{counted(passed, 'check')} pass{'es' * (passed == 1)}"
    return {
        "status": "pass" if outcome.passed else "fail",
        "headline": verdict_alone(outcome),
        "tally": f"{told}, over {cases} cases" if cases > 1 else told,
    }


def glance(case: Case) -> Data:
    """A headline for one case of several. It is never a pass, since another case may fail."""
    failed = sum(result.status == "fail" for result in check_leniently([case]))
    return {
        "status": "fail" if failed else None,
        "headline": f"{counted(failed, 'failure') if failed else 'No failure'} in this case",
        "tally": "Checking the other cases…",
    }


def checks_by_case(results: Sequence[Result], whole: Case) -> list[Data]:
    """Each case with its checks. The results of one case must be next to each other."""
    return [
        {"case": case, "checks": [*map(_check, own)]}
        for case, own in groupby(results, lambda result: case_of(result, whole))
    ]


def _ranked(ranking: list[list[str]]) -> Data:
    """The teams' ranking, transposed if it is wider than long, since the side bar is narrow."""
    is_wide = len(ranking[0]) > len(ranking)
    rows = [[*column] for column in zip(*ranking, strict=True)] if is_wide else ranking
    return {"title": "Teams, the worst off first", "rows": rows, "is_open": True}


def _cause(told: CauseText, whole: Case) -> Data:
    """A cause is shown by the drawing of one `check` in one `case`."""
    cause = told.cause
    return {
        "message": told.message,
        "size": size_of(cause),
        "fails": told.checks,
        "checks": cause.checks,
        "advice": cause.advice,
        "stressed": blamed(cause),
        "named": cause.nodes,
        "place": _place(cause, whole),
        "missing": _missing(cause, whole),
        "check": cause.result.id,
        "case": case_of(cause.result, whole),
    }


def _missing(cause: Cause, whole: Case) -> list[Data]:
    """A ring wherever the cause says that a node is missing."""
    if not cause.finding.missing_at:
        return []
    case = in_case(whole, case_of(cause.result, whole))
    return [PageEncoder(case).ring(ring) for ring in missing_rings(cause, case)]


def _place(cause: Cause, whole: Case) -> Data | None:
    """A ring at the cause's own point, if it has one, since a drawing may show several causes."""
    if cause.finding.at is None:
        return None
    case = in_case(whole, case_of(cause.result, whole))
    [centre] = case.map.to_positions([cause.finding.at])
    return PageEncoder(case).ring(Ring(centre, label="here", is_fault=True))


def _check(result: Result) -> Data:
    return {
        "id": result.id,
        "status": result.status,
        "message": result.message,
        "gap": percent(result.gap) if result.gap and math.isfinite(result.gap) else None,
        "table": [[str(cell) for cell in row] for row in result.table],
        "advice": result.advice if result.status == "fail" else "",
        "reason": result.reason,
    }
