"""Turns a measurement into a verdict, by the check's tolerance and `accept` entries."""

import math
from typing import Any

from gamespace.checks.framework.measurement import NOISE, Measurement
from gamespace.checks.framework.result import Result, Status
from gamespace.checks.framework.sentence import spelled_table
from gamespace.mapfile.schema import Accept, CheckSettings
from gamespace.model.case import Case
from gamespace.phrases import listed, percent


def labels(case: Case, check_id: str, settings: CheckSettings) -> dict[str, Any]:
    """The fields of a result that say what was checked."""
    return {
        "id": check_id,
        "movement": case.movement,
        "variant": case.map.variant_name,
        "matchup": case.matchup,
        "tolerance": settings.tolerance,
    }


def judge(found: Measurement, case: Case, check_id: str, settings: CheckSettings) -> Result:
    nodes = list(dict.fromkeys(name for finding in found.findings for name in finding.nodes))
    message, reason = _message(found, settings.tolerance), None
    status: Status = "pass"
    if found.gap > settings.tolerance * (1 + NOISE) or found.breaks_rule:
        entries = [entry for entry in settings.accept if _applies(entry, case)]
        objections = [_objection(entry, found, nodes) for entry in entries]
        if None in objections:
            status, reason = "accepted", entries[objections.index(None)].reason
        else:
            status, message = "fail", "; ".join([message, *filter(None, objections[:1])])
    return Result(
        message=message,
        gap=found.gap,
        values=found.values,
        favours=found.favours,
        nodes=nodes,
        table=spelled_table(found.table),
        advice=found.findings[0].advice if found.findings else "",
        details=found.details,
        drawing=found.drawing,
        findings=found.findings,
        behind=found.behind,
        breaks_rule=found.breaks_rule,
        status=status,
        reason=reason,
        **labels(case, check_id, settings),
    )


def _message(found: Measurement, tolerance: float) -> str:
    gap, limit = percent(found.gap), percent(tolerance)
    if not (found.gap and tolerance) or found.breaks_rule:
        return found.summary.spelled(gap)
    gap = f"{found.gap * 100:.5g}%" if gap == limit else gap
    return f"{found.summary.spelled(gap)} (tolerance {limit})"


def _applies(entry: Accept, case: Case) -> bool:
    return (entry.movement is None or case.movement in entry.movement) and (
        entry.matchup is None or set(entry.matchup) == set(case.matchup or ())
    )


def _objection(entry: Accept, found: Measurement, nodes: list[str]) -> str | None:
    """Why an accept entry does not cover a failure."""
    if found.gap > entry.gap * (1 + NOISE):
        needed = math.ceil(found.gap * 1000) / 1000
        return f"accept allows a gap of {entry.gap:g}, and this needs {needed:g}"
    turned = found.favours not in (entry.favours, None) or entry.favours in found.behind
    if entry.favours and turned:
        return f"accept allows it only in {entry.favours}'s favour"
    if entry.nodes is not None and (new := [name for name in nodes if name not in entry.nodes]):
        return f"accept does not list {listed(new)}"
    return None
