"""A comparison in words and tables, which each format then sets in its own way."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from gamespace.changes import CheckChange, Comparison, FloorChange, Handover, WalkChange
from gamespace.changes.checks import Trend
from gamespace.checks.framework.registry import all_checks
from gamespace.checks.framework.result import Result
from gamespace.mapfile.edit import Edit
from gamespace.phrases import coordinates, number, percent
from gamespace.report.text.causes import listed_cases

Change = TypeVar("Change", Edit, FloorChange, Handover, WalkChange)

MOST_ROWS = 8

TRENDS: dict[Trend, str] = {
    "newly_fails": "newly failing",
    "worse": "worse",
    "stopped": "no longer run",
    "excused": "excused",
    "fixed": "fixed",
    "started": "newly run",
    "better": "better",
    "wider": "wider",
    "same": "unchanged",
}


@dataclass(frozen=True)
class Section:
    """One table of a comparison, with the number of rows that were `left_out` of it."""

    title: str
    header: list[str]
    rows: list[list[str]]
    left_out: int = 0


def tally(comparison: Comparison) -> str:
    """Such as "Got worse: 1 newly failing, 4 unchanged"."""
    counts = Counter(change.trend for change in comparison.checks)
    told = ", ".join(f"{counts[trend]} {TRENDS[trend]}" for trend in TRENDS if counts[trend])
    old = sum(
        not change.is_regression and change.after is not None and change.after.status == "fail"
        for change in comparison.checks
    )
    faults = f"; {old} still failing" if old else ""
    return f"{'No fault is new or worse' if comparison else 'Got worse'}: {told}{faults}"


def stopped(comparison: Comparison) -> Iterator[str]:
    """A line for each check that no longer runs, with the cases in which it did."""
    by_check: dict[str, list[CheckChange]] = {}
    for change in (change for change in comparison.checks if change.trend == "stopped"):
        by_check.setdefault(change.id, []).append(change)
    for check_id, changes in by_check.items():
        cases = listed_cases([change.latest.case for change in changes])
        yield f"{check_id} ({cases}) is {sentence(changes[0])}"


def sections(comparison: Comparison, *, whole: bool = False) -> Iterator[Section]:
    """The tables that have rows. Unless `whole`, they are cut short and omit unchanged checks."""
    for section in (
        _edits(comparison),
        _floor(comparison),
        _walks(comparison),
        _handovers(comparison),
        checks_table(comparison, whole=whole),
    ):
        shown = section.rows if whole else section.rows[:MOST_ROWS]
        if shown:
            left_out = len(section.rows) - len(shown)
            yield _without_empty_columns(replace(section, rows=shown, left_out=left_out))


def checks_table(comparison: Comparison, *, whole: bool) -> Section:
    """Each check's gap before and after. Unless `whole`, only those that changed."""
    rows = [
        [
            one.id,
            case_of(comparison, one.latest),
            _state(one.before),
            _state(one.after),
            TRENDS[one.trend],
        ]
        for one in worst_first(comparison.checks)
        if whole or one.trend != "same"
    ]
    header = ["check", "case", "gap before", "gap after", "change"]
    return _without_empty_columns(Section("Checks", header, rows))


def worst_first(changes: Iterable[CheckChange]) -> list[CheckChange]:
    """Changes of checks, in the order of TRENDS."""
    return sorted(changes, key=lambda change: list(TRENDS).index(change.trend))


def _state(result: Result | None) -> str:
    """A check's gap and status, such as "8.2% fail"."""
    if result is None or result.status == "skipped":
        return "not run"
    # A rule's gap only counts its faults, and may stay the same while one of them grows.
    is_rule = result.id in all_checks() and not all_checks()[result.id].compares
    times = [one.size for one in result.findings if one.size.seconds == result.seconds]
    size = f" ({times[0].in_full})" if is_rule and result.seconds and times else ""
    return f"{percent(result.gap or 0)} {result.status}{size}"


def sentence(change: CheckChange) -> str:
    """Such as "newly failing, from 0% pass to 8.2% fail: red's access is…"."""
    now = "the map no longer has this case" if change.after is None else change.after.message
    return f"{TRENDS[change.trend]}, from {_state(change.before)} to {_state(change.after)}: {now}"


def case_of(comparison: Comparison, one: Result | WalkChange | Handover) -> str:
    """The profile, variant and matchup, as far as they tell cases apart."""
    is_only = comparison.new.movements == [one.movement]
    matchup = " v ".join(getattr(one, "matchup", None) or ())
    return ", ".join(filter(None, ["" if is_only else one.movement, one.variant, matchup]))


def walk_change(walk: WalkChange) -> str:
    """Such as "0.5 s slower, 188 longer"."""
    if math.isinf(walk.longer_by):
        return "cut off" if walk.longer_by > 0 else "opened"
    parts = []
    if seconds := walk.slower_by:
        size = f"{abs(seconds):.1f}" if abs(seconds) >= 1 else f"{abs(seconds):.2g}"
        parts.append(f"{size} s {'slower' if seconds > 0 else 'quicker'}")
    if not math.isclose(walk.before, walk.after):
        length = abs(walk.longer_by)
        size = f"{length:.0f}" if length >= 100 else f"{length:.3g}"
        parts.append(f"{size} {'longer' if walk.longer_by > 0 else 'shorter'}")
    return ", ".join(parts)


def walk_size(length: float, seconds: float | None) -> str:
    """A walk's time, or its length if the profile has no speed."""
    if math.isinf(length):
        return "no way"
    return number(length) if seconds is None else f"{seconds:.1f} s"


def notable_walks(comparison: Comparison) -> list[WalkChange]:
    """The changed walks, each once. Those to bases, objectives, fronts and resources are first."""

    def is_minor(walk: WalkChange) -> bool:
        goal = comparison.new.variant(walk.variant).nodes[walk.goal]
        return not (goal.is_base or goal.is_objective or goal.is_front or goal.is_resource)

    walks = _unrepeated(
        comparison.walks, lambda w: (w.team, w.start, w.goal, w.movement, walk_change(w))
    )
    return sorted(walks, key=is_minor)


def _unrepeated(changes: list[Change], key: Callable[[Change], Hashable]) -> list[Change]:
    """Leaves out what a variant merely inherits from the map itself."""
    shared = {key(change) for change in changes if change.variant is None}
    return [change for change in changes if change.variant is None or key(change) not in shared]


def _edits(comparison: Comparison) -> Section:
    rows = [
        [f"{edit.kind} {edit.name}", edit.variant or "", edit.detail or edit.action]
        for edit in _unrepeated(comparison.edits, lambda one: (one.key, one.action, one.detail))
    ]
    return Section("Edits", ["what", "case", "change"], rows)


def _floor(comparison: Comparison) -> Section:
    changes = _unrepeated(comparison.floor, lambda c: (c.kind, c.surface, number(c.area)))
    rows = [
        [f"{c.surface} {c.kind}", c.variant or "", number(c.area), coordinates(c.at), c.near or ""]
        for c in changes
    ]
    return Section("Floor", ["what", "case", "area", "at", "near"], rows)


def _walks(comparison: Comparison) -> Section:
    rows = [
        [
            walk.team or "anyone",
            f"{walk.start or 'base'} to {walk.goal}",
            case_of(comparison, walk),
            walk_size(walk.before, walk.seconds_before),
            walk_size(walk.after, walk.seconds_after),
            walk_change(walk),
        ]
        for walk in notable_walks(comparison)
    ]
    return Section("Walks", ["team", "walk", "case", "before", "after", "change"], rows)


def _handovers(comparison: Comparison) -> Section:
    changes = _unrepeated(comparison.handovers, lambda one: repr(replace(one, variant=None)))
    rows = [
        [
            c.resource,
            case_of(comparison, c),
            number(c.value),
            c.before or "nobody",
            c.after or "nobody",
        ]
        for c in changes
    ]
    header = ["resource", "case", "value", "first before", "first after"]
    return Section("Resources that changed hands", header, rows)


def _without_empty_columns(section: Section) -> Section:
    used = [at for at in range(len(section.header)) if any(row[at] for row in section.rows)]
    header, *rows = ([row[at] for at in used] for row in [section.header, *section.rows])
    return replace(section, header=header, rows=rows)
