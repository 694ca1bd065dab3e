"""Verdicts and comparisons as JSON, and the `dump` that all other JSON output goes through."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from gamespace.changes import CheckChange
from gamespace.checks.framework.causes import Cause
from gamespace.checks.framework.result import Result
from gamespace.report.outcome import DiffOutcome, Outcome

FORMAT = 1

_RESULT_FIELDS = (
    *("id", "movement", "status", "values", "gap", "tolerance", "favours", "nodes", "message"),
    *("variant", "matchup", "reason", "table", "details", "seconds"),
)
_CAUSE_FIELDS = ("message", "checks", "nodes", "seconds", "advice", "cases")
_EDIT_FIELDS = ("kind", "name", "action", "detail", "variant")
_FLOOR_FIELDS = ("kind", "surface", "area", "at", "near", "variant")


def map_record(outcome: Outcome | DiffOutcome) -> dict[str, Any]:
    """One map's verdicts or changes, as plain values."""
    record: dict[str, Any] = plain(
        _outcome(outcome) if isinstance(outcome, Outcome) else _diff(outcome)
    )
    return record


def document(records: Sequence[dict[str, Any]]) -> str:
    """The JSON document of some maps' records."""
    return dump(maps=records)


def _outcome(outcome: Outcome) -> dict[str, Any]:
    return {
        "name": outcome.name,
        "path": outcome.path,
        "passed": outcome.passed,
        "causes": [_cause(cause) for cause in outcome.causes],
        "checks": [_result(result) for result in outcome.results],
        "notes": outcome.notes,
        "errors": outcome.error.problems if outcome.error else [],
    }


def _diff(outcome: DiffOutcome) -> dict[str, Any]:
    record: dict[str, Any] = {
        "name": outcome.name,
        "path": outcome.path,
        "against": outcome.against,
        "passed": outcome.passed,
        "causes": [_cause(cause) | {"how": cause.how} for cause in outcome.causes],
        "unchanged": outcome.is_unchanged,
        "errors": outcome.error.problems if outcome.error else [],
    }
    if (found := outcome.comparison) is None:
        lists = "notes", "checks", "edits", "floor", "walks", "handovers"
        return record | {"is_new": False} | {name: [] for name in lists}
    return record | {
        "is_new": found.old is None,
        "notes": found.notes,
        "checks": [_check_change(change) for change in found.checks],
        "edits": [{name: getattr(edit, name) for name in _EDIT_FIELDS} for edit in found.edits],
        "floor": [{name: getattr(one, name) for name in _FLOOR_FIELDS} for one in found.floor],
        "walks": [asdict(walk) for walk in found.walks],
        "handovers": [asdict(handover) for handover in found.handovers],
    }


def _check_change(change: CheckChange) -> dict[str, Any]:
    case = {name: getattr(change.latest, name) for name in ("id", "movement", "variant", "matchup")}
    return case | {
        "trend": change.trend,
        "regression": change.is_regression,
        "before": None if change.before is None else _result(change.before),
        "after": None if change.after is None else _result(change.after),
    }


def _cause(cause: Cause) -> dict[str, Any]:
    return {name: getattr(cause, name) for name in _CAUSE_FIELDS}


def _result(result: Result) -> dict[str, Any]:
    return {name: getattr(result, name) for name in _RESULT_FIELDS}


def dump(**document: Any) -> str:
    """A JSON object with the format's number and the given members."""
    return json.dumps(plain({"format": FORMAT, **document}), indent=2, default=str) + "\n"


def plain(value: Any) -> Any:
    """Plain Python values, with None for the infinities and NaN that JSON lacks."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
