"""A map's cases (each variant, profile and matchup), and their verdicts as plain data."""

import math
from collections.abc import Sequence

from gamespace.checks.framework import verdicts
from gamespace.checks.framework.registry import all_checks
from gamespace.checks.framework.result import Result
from gamespace.mapfile.read import Document
from gamespace.model.case import Case
from gamespace.phrases import percent
from gamespace.report.web.encoder import Data


def cases(document: Document) -> list[Data]:
    """Each combination of variant, profile and matchup, as the viewer names it."""
    matchups: Sequence[list[str] | None] = document.file.matchups or [None]
    return [
        {"variant": variant, "movement": movement, "matchup": matchup}
        for variant in [None, *document.variants]
        for movement in document.file.profiles
        for matchup in matchups
    ]


def in_case(whole: Case, chosen: Data) -> Case:
    """The case that one entry of `cases` names."""
    return whole.variant(chosen["variant"]).using(chosen["movement"], chosen["matchup"])


def results(case: Case) -> list[Result]:
    """Runs every check. One that lacks its inputs is skipped, so that a half-made map is shown."""
    return [verdicts.run_listed(case, name, lenient=True) for name in all_checks()]


def listed(results: Sequence[Result]) -> list[Data]:
    """Results as the viewer's list of verdicts takes them."""
    return [
        {
            "id": result.id,
            "status": result.status,
            "message": result.message,
            "gap": percent(result.gap) if result.gap and math.isfinite(result.gap) else None,
            "table": [[str(cell) for cell in row] for row in result.table],
            "advice": result.advice if result.status == "fail" else "",
            "reason": result.reason,
        }
        for result in results
    ]
