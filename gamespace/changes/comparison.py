"""Compares two versions of a map, in every profile, variant and matchup."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike

from gamespace.changes.checks import (
    CheckChange,
    WorseCause,
    check_changes,
    first_checks,
    worse_causes,
)
from gamespace.changes.edits import named_edits
from gamespace.changes.floor import FloorChange, are_comparable, floor_changes
from gamespace.changes.snapshot import History
from gamespace.changes.walks import Handover, WalkChange, handovers, walk_changes
from gamespace.checks.framework import verdicts
from gamespace.checks.framework.registry import all_checks
from gamespace.checks.framework.result import Result
from gamespace.errors import MapError
from gamespace.mapfile.edit import Edit
from gamespace.progress import announce
from gamespace.space import Gamespace, load

MapOrPath = Gamespace | str | PathLike[str]


@dataclass(frozen=True)
class Comparison:
    """What changed. It is true unless a check newly fails, or a known fault got worse."""

    old: Gamespace | None  # None if the map is new
    new: Gamespace
    checks: list[CheckChange]
    edits: list[Edit] = field(default_factory=list)
    floor: list[FloorChange] = field(default_factory=list)
    walks: list[WalkChange] = field(default_factory=list)  # the greatest change first
    handovers: list[Handover] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    worsening: float | None = None

    @property
    def regressions(self) -> list[CheckChange]:
        return [change for change in self.checks if change.is_regression]

    @cached_property
    def causes(self) -> list[WorseCause]:
        """The causes that are new or worse. The largest is first."""
        return worse_causes(self.checks)

    @property
    def passed(self) -> bool:
        return not self.regressions

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        worse = ", ".join(dict.fromkeys(change.id for change in self.regressions))
        return f"<Comparison of {self.new.name}: {worse or 'nothing'} got worse>"


@dataclass(frozen=True)
class _Scope:
    """The checks, profiles and variants to compare. An empty list means all."""

    only: Sequence[str]
    movements: Sequence[str]
    variants: Sequence[str]

    def variants_of(self, space: Gamespace) -> list[str | None]:
        names = [None, *space.variants]
        return [name for name in names if name in self.variants or not self.variants]

    def movements_of(self, space: Gamespace) -> list[str]:
        return [name for name in space.movements if name in self.movements or not self.movements]


def compare(
    old: MapOrPath,
    new: MapOrPath,
    *,
    only: Iterable[str] = (),
    movements: Iterable[str] = (),
    variants: Iterable[str] = (),
    worsening: float | None = None,
) -> Comparison:
    """Compares two maps.

    A known fault may grow by the margin or, if `worsening` is given, its check's gap by that much.
    Raises MapError if either map is broken, or nothing can be checked on the new one.
    """
    scope = _Scope(list(only), list(movements), list(variants))
    old, new = _loaded(old), _loaded(new)
    after = new.check_all(scope.only, scope.movements, scope.variants)
    return _compared(old, new, after, scope, worsening)


def compare_since(
    new: MapOrPath,
    revision: str,
    *,
    only: Iterable[str] = (),
    movements: Iterable[str] = (),
    variants: Iterable[str] = (),
    worsening: float | None = None,
) -> Comparison:
    """Compares a map with itself at a git revision.

    If it was missing or broken then, it counts as new: history cannot be mended, and the commit
    that mends a map has to be able to pass.
    """
    scope, new = _Scope(list(only), list(movements), list(variants)), _loaded(new)
    with History(revision).snapshot(new.path) as then:
        after = new.check_all(scope.only, scope.movements, scope.variants)
        why = f"the map did not exist at {revision}"
        if then.path is not None:
            try:
                found = _compared(load(then.path), new, after, scope, worsening)
                return replace(found, notes=[*then.notes, *then.lacking, *found.notes])
            except MapError as error:
                if then.lacking:
                    raise MapError(new.path, *then.lacking) from None
                why = f"the map was broken at {revision} ({then.reworded(error.problems[0])})"
    notes = [f"{why}, so every failure counts as new", *new.notes]
    return Comparison(None, new, first_checks(after), notes=notes, worsening=worsening)


def _loaded(given: MapOrPath) -> Gamespace:
    return given if isinstance(given, Gamespace) else load(given)


def _compared(
    old: Gamespace, new: Gamespace, after: list[Result], scope: _Scope, worsening: float | None
) -> Comparison:
    """The comparison of two loaded maps, given the new one's results."""
    checks = check_changes(_earlier_results(old, scope), after, old.case, new.case, worsening)
    found = Comparison(old, new, checks, notes=list(new.notes), worsening=worsening)
    if not are_comparable(old.case, new.case):
        found.notes.append("the floors are not compared, since their axes differ")
    for variant in (name for name in scope.variants_of(new) if name in scope.variants_of(old)):
        was, now = old.case.variant(variant), new.case.variant(variant)
        announce("Comparing the floors")
        found.edits.extend(named_edits(was, now))
        found.floor.extend(floor_changes(was, now))
        announce("Comparing the walks")
        for movement in (name for name in scope.movements_of(new) if name in old.movements):
            found.walks.extend(walk_changes(was.using(movement), now.using(movement)))
            found.handovers.extend(handovers(was.using(movement), now.using(movement)))
    found.walks.sort(key=lambda walk: -round(abs(walk.longer_by) / new.case.map.diagonal, 9))
    return found


def _earlier_results(old: Gamespace, scope: _Scope) -> list[Result]:
    """The old map's results. A check that cannot run on it is skipped, and is no error."""
    return [
        verdicts.run_listed(case, check_id, by_name=bool(scope.only), lenient=True)
        for variant in scope.variants_of(old)
        for movement in scope.movements_of(old)
        for case in old.case.variant(variant).using(movement).matchups()
        for check_id in scope.only or all_checks()
    ]
