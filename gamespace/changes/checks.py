"""Each check's verdict before and after, and whether that is a change for the worse."""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from gamespace.changes.findings import WorseFinding, worse_findings
from gamespace.changes.names import OldNames
from gamespace.changes.resources import Worsening
from gamespace.changes.versions import Versions
from gamespace.checks.framework.causes import Cause, causes_of
from gamespace.checks.framework.result import Result
from gamespace.checks.framework.standings import NOISE
from gamespace.mapfile.schema import Accept
from gamespace.model.case import Case

Trend = Literal[
    "newly_fails",  # it passed, was accepted or did not run
    "worse",  # it failed or was accepted, and a finding is new, has grown or has changed sides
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
    worse: Sequence[WorseFinding] = ()  # what makes it a regression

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


@dataclass(frozen=True)
class WorseCause(Cause):
    """A cause for which the edit is to blame. Its `checks` are those that it makes worse."""

    how: Worsening


def check_changes(
    before: Sequence[Result], after: Sequence[Result], old: Case, new: Case, worsening: float | None
) -> list[CheckChange]:
    """The checks that ran on either map, in the new map's order."""
    variants = {one.variant for one in before} & {one.variant for one in after}
    names = {name: OldNames.between(old.variant(name), new.variant(name)) for name in variants}
    earlier = {_key(result, {}): result for result in before}
    changes: list[CheckChange] = []
    for now in after:
        teams = names[now.variant].teams if now.variant in names else {}
        was = earlier.pop(_key(now, teams), None)
        if was is None or "skipped" in (was.status, now.status):
            changes += _unpaired(was, now)
        else:
            versions = Versions(_case_of(old, was), _case_of(new, now), names[now.variant])
            changes.append(_paired(was, now, versions, worsening))
    return changes + [change for was in earlier.values() for change in _unpaired(was, None)]


def first_checks(results: Sequence[Result]) -> list[CheckChange]:
    """The checks of a map that has no earlier version."""
    return [change for now in results for change in _unpaired(None, now)]


def worse_causes(changes: Sequence[CheckChange]) -> list[WorseCause]:
    """The findings that got worse, grouped as `check` groups them. The largest is first."""
    hows = {id(one.finding): one.how for change in changes for one in change.worse}
    results = [
        replace(one.latest, status="fail", details={}, findings=[w.finding for w in one.worse])
        for one in changes
        if one.worse
    ]
    # A lead that was too small to fail any check was no fault, so it has neither grown nor turned.
    before = (one.before for one in changes if one.before is not None)
    faulty = {result.id for result in before if result.status in ("fail", "accepted")}
    return [
        WorseCause(**vars(one), how=hows[id(one.listed)] if faulty & {*one.checks} else "new")
        for one in causes_of(results)
    ]


def _key(result: Result, old_teams: dict[str, str]) -> Hashable:
    """What pairs a result with that of the same check and case on the other map."""
    teams = frozenset(old_teams.get(team, team) for team in result.matchup or ())
    return result.id, result.movement, result.variant, teams


def _case_of(whole: Case, result: Result) -> Case:
    return whole.variant(result.variant).using(result.movement, result.matchup)


def _all_worse(result: Result, how: Worsening) -> list[WorseFinding]:
    return [WorseFinding(finding, how) for finding in result.findings]


def _unpaired(was: Result | None, now: Result | None) -> Iterator[CheckChange]:
    """The change in a check that ran on at most one of the maps."""
    if now is not None and now.status == "fail":
        yield CheckChange(was, now, "newly_fails", _all_worse(now, "new"))
    elif now is not None and now.status != "skipped":
        yield CheckChange(was, now, "started")
    elif was is not None and was.status != "skipped":
        yield CheckChange(was, now, "stopped")


def _paired(was: Result, now: Result, versions: Versions, worsening: float | None) -> CheckChange:
    """The change in a check that ran on both maps."""
    gap = now.gap or 0.0
    if now.status == "pass" and was.status != "pass":
        return CheckChange(was, now, "fixed" if gap <= (was.tolerance or 0) + NOISE else "excused")
    # Whoever writes or changes an entry has seen the fault as it is now.
    if now.status == "accepted" and _entry(versions.new, now) not in _entries(versions.old, now):
        return CheckChange(was, now, "excused")
    worse = [] if now.status == "pass" else worse_findings(was, now, versions, worsening)
    if now.status == "fail" and was.status != "fail":
        how: Worsening = "unaccepted" if was.status == "accepted" else "new"
        return CheckChange(was, now, "newly_fails", worse or _all_worse(now, how))
    if worse:
        return CheckChange(was, now, "worse", worse)
    return CheckChange(was, now, _drift(was, now))


def _drift(was: Result, now: Result) -> Trend:
    """The trend of a change that is allowed. A rule's gap may stay while its fault shrinks."""
    for before, after in ((was.gap, now.gap), (was.seconds, now.seconds)):
        if not math.isclose(before or 0, after or 0, rel_tol=NOISE, abs_tol=NOISE):
            return "wider" if (after or 0) > (before or 0) else "better"
        if now.status == "pass":
            break
    return "same"


def _entries(case: Case, result: Result) -> Sequence[Accept]:
    """The `accept` entries that a map has for a result's check."""
    table = case.map.document.settings.get(result.id)
    return table.accept if table else ()


def _entry(case: Case, result: Result) -> Accept:
    """The entry that accepts a result."""
    assert result.accepted_by is not None
    return _entries(case, result)[result.accepted_by]
