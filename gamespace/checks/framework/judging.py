"""Turns a measurement into a verdict, by the check's tolerance and `accept` entries."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from gamespace.checks.framework.margin import Margin
from gamespace.checks.framework.measurement import Measurement
from gamespace.checks.framework.result import Result, Status
from gamespace.checks.framework.sentence import spelled_table
from gamespace.checks.framework.standings import NOISE
from gamespace.errors import spelled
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
    """A check passes if its gap is within the tolerance. Otherwise an entry may accept it."""
    nodes = list(dict.fromkeys(name for finding in found.findings for name in finding.nodes))
    is_fair = found.gap <= settings.tolerance * (1 + NOISE) and not found.breaks_rule
    message = _message(found, settings.tolerance, is_fair)
    status: Status = "pass"
    accepted_by = objection = None
    if not is_fair:
        objections = {
            index: _objection(entry, found, nodes)
            for index, entry in enumerate(settings.accept)
            if applies(entry, case.movement, case.matchup)
        }
        accepted_by = next((index for index, why in objections.items() if why is None), None)
        status = "fail" if accepted_by is None else "accepted"
        if objections and accepted_by is None:
            objection = next(iter(objections.values()))
            message = f"{message}; {objection}"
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
        margin=Margin.of(case, settings).length / case.speed,
        seconds=found.seconds,
        reason=None if accepted_by is None else settings.accept[accepted_by].reason,
        accepted_by=accepted_by,
        objection=objection,
        **labels(case, check_id, settings),
    )


def unneeded_accepts(settings: Mapping[str, CheckSettings], results: Sequence[Result]) -> list[str]:
    """A note for each `accept` entry that excuses nothing, given the results of a whole run."""
    notes = []
    for check_id, table in settings.items():
        ran = [one for one in results if one.id == check_id and one.status != "skipped"]
        for index, entry in enumerate(table.accept):
            own = [one for one in ran if applies(entry, one.movement, one.matchup)]
            if own and all(one.passed and one.accepted_by != index for one in own):
                key = spelled(("checks", check_id, "accept", index))
                notes.append(f'{key} ("{entry.reason}") is no longer needed, and can be deleted')
    return notes


def applies(entry: Accept, movement: str, matchup: list[str] | None) -> bool:
    """Whether an `accept` entry is about a profile and matchup."""
    return (entry.movement is None or movement in entry.movement) and (
        entry.matchup is None or set(entry.matchup) == set(matchup or ())
    )


def gap_to_accept(gap: float) -> float:
    """The figure for an `accept` entry that just covers a gap.

    >>> gap_to_accept(4 / 7)
    0.572
    """
    return math.ceil(gap * 1000) / 1000


def _message(found: Measurement, tolerance: float, is_fair: bool) -> str:
    gap, limit = percent(found.gap), percent(tolerance)
    if found.gap and gap == limit:  # more figures show which side of the tolerance it is on
        gap = f"{found.gap * 100:.5g}%"
    finding = found.findings[0].message if found.findings else ""
    words = found.summary.spelled(gap, finding, is_fair=is_fair)
    if not (found.gap and tolerance) or found.breaks_rule:
        return words
    if is_fair and found.summary.if_fair:
        return f"{words} (a gap of {gap}, tolerance {limit})"
    return f"{words} (tolerance {limit})"


def _objection(entry: Accept, found: Measurement, nodes: list[str]) -> str | None:
    """Why an `accept` entry does not cover a failure, or None if it does."""
    if entry.gap is not None and found.gap > entry.gap * (1 + NOISE):
        return f"accept allows a gap of {entry.gap:g}, and this needs {gap_to_accept(found.gap):g}"
    if entry.seconds is not None:
        if found.seconds is None and entry.gap is None:
            return "accept allows a time, and this fault is none; give it a gap"
        if found.seconds == math.inf:
            return f"accept allows {entry.seconds:g} s, and here there is no way at all"
        # The figure that a cause prints is the one that a designer copies.
        seconds = found.seconds or 0
        needed = round(seconds, 1 if seconds >= 1 else 2)
        if min(needed, seconds) > entry.seconds * (1 + NOISE):
            return f"accept allows {entry.seconds:g} s, and this needs {needed:g}"
    turned = found.favours not in (entry.favours, None) or entry.favours in found.behind
    if entry.favours and turned:
        return f"accept allows it only in {entry.favours}'s favour"
    if entry.nodes is not None and (new := [name for name in nodes if name not in entry.nodes]):
        return f"accept does not list {listed(new)}"
    return None
