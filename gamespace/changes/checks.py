"""Each check's verdict before and after, and whether that is a change for the worse."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Literal

from gamespace.checks.framework.result import Result
from gamespace.checks.framework.standings import NOISE

WORSENING = 0.005
"""How much a failing check's gap may grow."""

Trend = Literal[
    "newly_fails",  # it passed, was accepted or did not run
    "worse",  # it failed already, and its gap grew by more than is allowed
    "stopped",  # it ran, and no longer does
    "excused",  # it would fail, but for a new accept entry or a wider tolerance
    "fixed",
    "started",  # it newly runs, and does not fail
    "better",
    "wider",  # its gap grew, but within what is allowed
    "same",
]


@dataclass(frozen=True)
class CheckChange:
    """One check in one case. A result is None where that map does not have the case."""

    before: Result | None
    after: Result | None
    trend: Trend

    @property
    def latest(self) -> Result:
        """The new map's result, or the old one's if the case is gone."""
        result = self.before if self.after is None else self.after
        assert result is not None
        return result

    @property
    def id(self) -> str:
        return self.latest.id

    @property
    def is_regression(self) -> bool:
        return self.trend in ("newly_fails", "worse")


def check_changes(
    before: Sequence[Result], after: Sequence[Result], worsening: float
) -> list[CheckChange]:
    """The checks that ran on either map, in the new map's order."""
    old, new = ({_key(result): result for result in some} for some in (before, after))
    pairs = [(old.get(key), new.get(key)) for key in new | old]
    return [
        CheckChange(was, now, _trend(was, now, worsening))
        for was, now in pairs
        if any(result is not None and result.status != "skipped" for result in (was, now))
    ]


def _key(result: Result) -> Hashable:
    """What pairs a result with that of the same check and case on the other map."""
    return result.id, result.movement, result.variant, frozenset(result.matchup or ())


def _trend(was: Result | None, now: Result | None, worsening: float) -> Trend:
    """Names the change in one verdict.

    >>> _trend(Result(gap=0.10, status="fail"), Result(gap=0.12, status="fail"), worsening=0.005)
    'worse'
    """
    if now is None or now.status == "skipped":
        return "stopped"
    if was is None or was.status == "skipped":
        return "newly_fails" if now.status == "fail" else "started"
    gap = now.gap or 0.0
    growth = gap - (was.gap or 0.0)
    if now.status == "fail" and was.status != "fail":
        return "newly_fails"
    if now.status == "fail" and growth > worsening + NOISE:
        return "worse"
    if was.status != "pass" and now.status == "pass":
        return "fixed" if gap <= (was.tolerance or 0.0) + NOISE else "excused"
    if was.status != "accepted" and now.status == "accepted":
        return "excused"
    return "wider" if growth > NOISE else "better" if growth < -NOISE else "same"
