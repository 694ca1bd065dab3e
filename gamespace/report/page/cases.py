"""A map's cases (each variant, profile and matchup), and their verdicts as plain data."""

import math
from collections.abc import Sequence

from gamespace.mapfile.read import Document
from gamespace.principles import verdicts
from gamespace.principles.registry import all_checks
from gamespace.principles.result import Result, percent
from gamespace.report.page.sheet import Data
from gamespace.space import Gamespace


def cases(document: Document) -> list[Data]:
    matchups: Sequence[list[str] | None] = document.file.matchups or [None]
    return [
        {"variant": variant, "movement": movement, "matchup": matchup}
        for variant in [None, *document.variants]
        for movement in document.file.profiles
        for matchup in matchups
    ]


def in_case(space: Gamespace, case: Data) -> Gamespace:
    return space.variant(case["variant"]).using(case["movement"], case["matchup"])


def results(space: Gamespace) -> list[Result]:
    """Every check. One that lacks its inputs is skipped: a half-made map is worth seeing."""
    return [verdicts.run_listed(space, name, lenient=True) for name in all_checks()]


def listed(results: Sequence[Result]) -> list[Data]:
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
