"""Groups the findings of failing checks into causes, so that a designer reads each fault once."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import numpy as np

from gamespace.arrays import components
from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.registry import all_checks
from gamespace.checks.framework.result import Result
from gamespace.units import Unit

Found = tuple[Finding, Result]


@dataclass(frozen=True)
class Cause:
    """One thing that is wrong with a map, and every check that it fails."""

    finding: Finding  # the one that speaks for it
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
    """The causes of one map's failures, in all its cases. The largest is first."""
    found = [
        (one, result) for result in results if result.status == "fail" for one in result.findings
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
    first_with: dict[Hashable, int] = {}
    joins = [
        (at, first_with.setdefault(subject, at))
        for at, (finding, result) in enumerate(found)
        for subject in _subjects(finding, result)
    ]
    numbers = (
        components(len(found), *np.array(joins, np.int64).reshape(-1, 2).T)
        if len(found) > 1
        else [0] * len(found)
    )
    groups: dict[int, list[Found]] = {}
    for number, pair in zip(numbers, found, strict=True):
        groups.setdefault(int(number), []).append(pair)
    return list(groups.values())


def _subjects(finding: Finding, result: Result) -> set[Hashable]:
    """With many teams, all that one check holds against one team is also one cause."""
    is_one_of_many = len(result.values) > 2 and finding.favours and finding.against
    return finding.subjects | ({(result.id, finding.against)} if is_one_of_many else set())


def _explains(group: list[Found], symptom: Found) -> bool:
    """Whether a lead in the same case is about its nodes, or harms the same team."""
    total, result = symptom

    def explains(one: Finding) -> bool:
        # A fault whose size is only a share is itself too vague to explain one the other way.
        is_turned = total.goes_either_way and one.size.unit is not Unit.SHARE
        teams = [total.against, *[total.favours] * is_turned]
        return one.against in teams or not one.subjects.isdisjoint(total.nodes)

    leads = (one for one, own in group if own.case == result.case and not one.is_symptom)
    return any(explains(one) for one in leads if one.favours or one.size.seconds)


def _speaks_first(pair: Found) -> tuple[bool, int, bool]:
    finding, result = pair
    return finding.is_symptom, finding.precedence, finding is not result.findings[0]


def _rank(pair: Found) -> tuple[float, float]:
    """Times come first, the longest first. The rest follow by their checks' gaps."""
    finding, result = pair
    return -round(finding.size.seconds or 0, 9), -round(result.gap or 0, 9)


def _cause(group: list[Found]) -> Cause:
    finding, result = min(group, key=_speaks_first)
    named = [finding, *(one for one, _ in group if one.is_symptom == finding.is_symptom)]
    order = list(all_checks())
    return Cause(
        finding,
        result,
        sorted({one.id for _, one in group}, key=order.index),
        list(dict.fromkeys(name for one in named for name in one.nodes)),
        list(dict.fromkeys(one.case for _, one in group)),
    )
