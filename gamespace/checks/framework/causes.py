"""Groups the findings of failing checks into causes, so that a designer reads each fault once."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from gamespace.arrays import components
from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.registry import all_checks
from gamespace.checks.framework.result import Result
from gamespace.units import Unit

Found = tuple[Finding, Result]
"""A finding, and the result that lists it."""


@dataclass(frozen=True)
class Cause:
    """One thing that is wrong with a map, and every check that it fails."""

    finding: Finding  # the one that speaks for it
    listed: Finding  # as `result` lists it: the same, or a symptom whose reason it is
    result: Result  # that the finding is from, whose drawing shows it best
    checks: list[str]
    nodes: list[str]  # the most responsible first
    cases: list[str]  # in which it fails a check, as in `Result.case`

    @property
    def message(self) -> str:
        return self.finding.message

    @property
    def advice(self) -> str:
        return self.finding.advice

    @property
    def seconds(self) -> float | None:
        """Its size, if that is a time. It is inf where there is no way."""
        return self.finding.size.seconds


def causes_of(results: Iterable[Result]) -> list[Cause]:
    """The causes of one map's failures, in all its cases. The largest is first.

    Findings that share a subject are one cause. A symptom joins the largest cause that explains it,
    and the symptoms that none explains are grouped among themselves, and told by their reasons.
    """
    found = [
        (one, result)
        for result in results
        if result.status == "fail"
        for one in result.findings
        if not one.is_minor or one is result.findings[0]
    ]
    faults = _sharing_subjects([pair for pair in found if not pair[0].is_symptom])
    faults.sort(key=lambda group: _rank(min(group, key=_speaks_first)))
    unexplained: list[Found] = []
    for symptom in (pair for pair in found if pair[0].is_symptom):
        group = next((group for group in faults if _explains(group, symptom)), unexplained)
        group.append(symptom)
    causes = [_cause(group) for group in faults + _sharing_subjects(unexplained)]
    return sorted(causes, key=lambda cause: _rank((cause.finding, cause.result)))


def _sharing_subjects(found: list[Found]) -> list[list[Found]]:
    """Findings with a subject in common are one fault within a variant.

    Across variants they must be the same finding, and favour or harm the same team, since each
    variant may have a fault of its own at the same nodes.
    """
    within = _joined(
        [{(result.variant, one) for one in _subjects(f, result)} for f, result in found]
    )
    faults = [[found[at] for at in group] for group in within]
    speakers = [min(group, key=_speaks_first)[0] for group in faults]
    across = _joined(
        [
            {(one.identity, "favours", one.favours), (one.identity, "harms", one.against)}
            for one in speakers
        ]
    )
    return [[pair for at in group for pair in faults[at]] for group in across]


def _joined(keys: Sequence[Iterable[Hashable]]) -> list[list[int]]:
    """Groups the indices of things that have a key in common, directly or through others."""
    if len(keys) < 2:
        return [[at] for at in range(len(keys))]
    first_with: dict[Hashable, int] = {}
    joins = [(at, first_with.setdefault(key, at)) for at, own in enumerate(keys) for key in own]
    numbers = components(len(keys), *np.array(joins, np.int64).reshape(-1, 2).T)
    groups: dict[int, list[int]] = {}
    for at, number in enumerate(numbers.tolist()):
        groups.setdefault(number, []).append(at)
    return list(groups.values())


def _subjects(finding: Finding, result: Result) -> set[Hashable]:
    """A finding's subjects, and with more than two teams also the team that it harms.

    There a team may trail many others, so all that one check, or one kind of finding, holds against
    it is one cause.
    """
    subjects = finding.subjects | finding.root.subjects
    is_one_of_many = len(result.values) > 2 and finding.favours and finding.against
    if is_one_of_many and not finding.is_distinct:
        return subjects | {(result.id, finding.against), (type(finding), finding.against)}
    return subjects


def _explains(group: list[Found], symptom: Found) -> bool:
    """Whether a fault in the symptom's own case is about its nodes, or harms the same team."""
    total, result = symptom

    def explains(fault: Finding) -> bool:
        if fault.is_symptom or not (fault.favours or fault.size.seconds):
            return False
        # A fault whose size is only a share is too vague to explain a symptom of the other team.
        may_be_turned = total.goes_either_way and fault.size.unit is not Unit.SHARE
        harmed = (total.against, total.favours) if may_be_turned else (total.against,)
        return fault.against in harmed or not fault.subjects.isdisjoint(total.nodes)

    return any(explains(fault) for fault, own in group if own.case == result.case)


def _speaks_first(pair: Found) -> tuple[bool, bool, int, bool]:
    """A key by which the least of a group of findings is the one that speaks for it."""
    finding, result = pair
    is_first = finding is result.findings[0]
    return finding.is_symptom, finding.root.is_symptom, finding.precedence, not is_first


def _rank(pair: Found) -> tuple[float, float]:
    """Times come first, the longest first. The rest follow by their checks' gaps."""
    finding, result = pair
    return -round(finding.size.seconds or 0, 9), -round(result.gap or 0, 9)


def _cause(group: list[Found]) -> Cause:
    finding, result = min(group, key=_speaks_first)
    root = finding.root
    named = [root, *(one.root for one, _ in group if one.is_symptom == finding.is_symptom)]
    order = list(all_checks())
    return Cause(
        root,
        finding,
        result,
        sorted({one.id for _, one in group}, key=order.index),
        list(dict.fromkeys(name for one in named for name in one.nodes)),
        list(dict.fromkeys(one.case for _, one in group)),
    )
