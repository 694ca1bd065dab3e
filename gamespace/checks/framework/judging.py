"""Turns a measurement into a verdict, by the check's tolerance and `accept` entries."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from gamespace.checks.framework.finding import Finding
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
    is_fair = found.gap <= settings.tolerance * (1 + NOISE) and not found.breaks_rule
    status: Status = "pass" if is_fair else "fail"
    entries = [one for one in settings.accept if applies(one, case.movement, case.matchup)]
    accepted_by = objection = None
    if entries and not is_fair:
        entry = min(entries, key=lambda one: _shortfall(one, found))
        if objections := _objections(entry, found):
            objection, found = "; ".join(objections), _led_by_uncovered(entry, found)
        else:
            status, accepted_by = "accepted", settings.accept.index(entry)
    message = _message(found, settings.tolerance, is_fair)
    return Result(
        message=f"{message}; {objection}" if objection else message,
        gap=found.gap,
        values=found.values,
        favours=found.favours,
        nodes=_nodes_of(found.findings),
        table=spelled_table(found.table),
        advice=found.findings[0].root.advice if found.findings else "",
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


def _nodes_of(findings: Sequence[Finding]) -> list[str]:
    return list(dict.fromkeys(name for finding in findings for name in finding.nodes))


def _faults(found: Measurement) -> list[Finding]:
    """The findings that the causes tell, which are those that an `accept` entry must cover."""
    return [one for at, one in enumerate(found.findings) if not (at and one.is_minor)]


def _objections(entry: Accept, found: Measurement) -> list[str]:
    """Every limit of an `accept` entry that a failure breaks. Once all are lifted, it holds."""
    faults, objections = _faults(found), []
    gap, times = gap_to_accept(found.gap), [one.size.seconds for one in faults]
    if entry.gap is None and (None in times or not times):
        objections.append(f"accept allows only a time, and this needs a gap of {gap:g}")
    if entry.gap is not None and found.gap > entry.gap * (1 + NOISE):
        objections.append(f"accept allows a gap of {entry.gap:g}, and this needs {gap:g}")
    if entry.seconds is not None:
        seconds = max(filter(None, times), default=0)
        # The figure that a cause prints is the one that a designer copies.
        needed = round(seconds, 1 if seconds >= 1 else 2)
        if seconds == math.inf:
            objections.append(f"accept allows {entry.seconds:g} s, and here there is no way at all")
        elif min(needed, seconds) > entry.seconds * (1 + NOISE):
            objections.append(f"accept allows {entry.seconds:g} s, and this needs {needed:g}")
    harmed = {*found.behind, *(one.against for one in faults)}
    if entry.favours and (entry.favours in harmed or found.favours not in (entry.favours, None)):
        objections.append(f"accept allows it only in {entry.favours}'s favour")
    if entry.nodes is not None and (new := [n for n in _nodes_of(faults) if n not in entry.nodes]):
        objections.append(f"accept does not list {listed(new)}")
    return objections


def _uncovered(entry: Accept, found: Measurement) -> list[Finding]:
    """The faults that would break an entry's limits even if each were the only one."""
    return [
        one
        for one in _faults(found)
        if _objections(entry, Measurement(found.summary, one.own_gap or 0.0, [one]))
    ]


def _shortfall(entry: Accept, found: Measurement) -> tuple[int, int]:
    """A key by which the least of several entries is the one that comes nearest to holding."""
    return len(_objections(entry, found)), len(_uncovered(entry, found))


def _led_by_uncovered(entry: Accept, found: Measurement) -> Measurement:
    """Makes the faults that an entry covers minor, so that they do not hide those that it does not.

    If only their sum is too large, they are all to blame.
    """
    if not (uncovered := _uncovered(entry, found)):
        return found
    leading = set(map(id, uncovered))
    covered = [replace(one, is_minor=True) for one in found.findings if id(one) not in leading]
    return replace(found, findings=[*uncovered, *covered])
