"""The JSON document that the Godot addon shows: a map's causes, checks and layers."""

import json
from typing import Any

from gamespace.checks.framework.causes import Cause
from gamespace.checks.framework.result import Result
from gamespace.model.case import Case
from gamespace.report.export.godot_overlay import Painter
from gamespace.report.files import MARK
from gamespace.report.looks import size_of, stressed
from gamespace.report.outcome import Outcome
from gamespace.report.text.causes import team_ranking, what_it_fails

FORMAT = 1


def analysis_json(outcome: Outcome, case: Case | None) -> bytes:
    """The dock's document. A map that loads has its layers, even if no check can run on it."""
    document: dict[str, Any] = {
        "format": FORMAT,
        "generator": MARK,
        "name": outcome.name,
        "passed": outcome.passed,
        "verdict": f"{outcome.name} {outcome.verdict}",
        "tally": outcome.tally,
        "notes": outcome.notes,
        "errors": str(outcome.error).splitlines() if outcome.error else [],
        "causes": [],
        "checks": [],
    }
    if case is not None:
        painter = Painter(case)
        has_cases = len({result.case for result in outcome.results}) > 1
        document |= {
            "dimensions": case.map.dimensions,
            "diagonal": case.map.diagonal,
            "causes": [_cause(cause, outcome, painter) for cause in outcome.causes],
            "checks": [_check(result, painter, has_cases) for result in outcome.results],
            "layers": painter.layers(),
            "meshes": painter.meshes,
        }
    return json.dumps(document, separators=(",", ":"), allow_nan=False).encode() + b"\n"


def _cause(cause: Cause, outcome: Outcome, painter: Painter) -> dict[str, Any]:
    """A cause's row, which is like a check's. With many teams, its table ranks them."""
    return _check(cause.result, painter, has_cases=False, blamed=cause.nodes) | {
        "title": size_of(cause),
        "message": cause.message,
        "fails": what_it_fails(cause, outcome.results),
        "advice": cause.advice,
        "table": team_ranking(cause, outcome.results) or cause.result.table,
    }


def _check(
    result: Result, painter: Painter, has_cases: bool, blamed: list[str] | None = None
) -> dict[str, Any]:
    """A check's row. Its `paths` are those of its nodes in the scene tree."""
    nodes = result.nodes if blamed is None else blamed
    origins = painter.case.map.document.object_paths
    advice = result.advice if result.status == "fail" else ""
    return {
        "id": result.id,
        "title": f"{result.id} ({result.case})" if has_cases else result.id,
        "status": result.status,
        "message": result.message,
        "advice": f"Accepted: {result.reason}" if result.reason else advice,
        "table": result.table,
        "nodes": nodes,
        "paths": [origins[name] for name in nodes if name in origins],
        "cause": painter.cause(result, stressed(result) if blamed is None else blamed),
    }
