"""Tries edits on a map, within a budget, and says how near its checks then are to passing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from gamespace.checks.framework import verdicts
from gamespace.checks.framework.measurement import NOISE
from gamespace.checks.framework.registry import Absolute, all_checks
from gamespace.checks.framework.result import Result
from gamespace.checks.framework.verdicts import run
from gamespace.errors import MapError
from gamespace.model.case import Case
from gamespace.model.map import Map
from gamespace.progress import announce
from gamespace.repair.edits import Edit, applied

_VERIFYING = 6  # tries that running all checks counts as
_HARM = 0.005  # how much a failing check's gap may grow


@dataclass(frozen=True)
class Repair:
    edits: list[Edit]
    mended: list[tuple[Result, Result]]  # each check that it makes pass, before and after
    left: list[Result]  # those that still fail, and by no more than they did

    @property
    def size(self) -> float:
        return sum(edit.size for edit in self.edits)


class OutOfTries(Exception):
    pass


class Trials:
    def __init__(self, case: Case, tries: int) -> None:
        self.case, self.tries, self.before = (
            case,
            tries,
            verdicts.check_all(case),
        )
        self._reserve = 0  # the tries to keep for later
        self._seen: dict[tuple[str, ...], list[Result] | None] = {}

    def allow(self, tries: int) -> None:
        """Starts on other target checks. Past so many tries, OutOfTries is raised."""
        self._reserve, self._seen = self.tries - tries, {}

    def verified(self, edits: list[Edit]) -> Repair | None:
        self._spend(_VERIFYING)
        try:
            pairs = list(
                zip(
                    self.before,
                    verdicts.check_all(self._edited(edits)),
                    strict=True,
                )
            )
        except MapError:
            return None
        if any(_is_harmed(old, new) for old, new in pairs):
            return None
        mended = [(old, new) for old, new in pairs if old.status == "fail" and new.passed]
        return Repair(edits, mended, [new for _, new in pairs if new.status == "fail"])

    def judged(self, edits: list[Edit], targets: list[Result]) -> list[Result] | None:
        """The target checks after some edits, or None if those make the map invalid."""
        key = tuple(edit.words for edit in edits)
        if key not in self._seen:
            self._spend(1)
            try:
                case = self._edited(edits)
                # A moved base turns the lattice, which moves results by a hair and costs seconds.
                case = Case.of(replace(case.map, fixed_lattice=self.case.map.lattice))
                self._seen[key] = [
                    run(case.variant(old.variant).using(old.movement, old.matchup), old.id)
                    for old in targets
                ]
            except MapError:
                self._seen[key] = None
            announce(f"Trying to {' and '.join(key) or 'change nothing'}")
        return self._seen[key]

    def _edited(self, edits: list[Edit]) -> Case:
        if not edits:
            return self.case
        return Case.of(Map.open(applied(self.case.map.document, edits), self.case.map))

    def _spend(self, tries: int) -> None:
        if self.tries - tries < self._reserve:
            raise OutOfTries
        self.tries -= tries


def excess_of(results: Sequence[Result]) -> float:
    """How far the checks are from passing. One that stops running is no nearer."""
    return sum(
        1.0 if result.gap is None else max(result.gap - (result.tolerance or 0), NOISE * 10)
        for result in results
        if not result.passed
    )


def has_turned(near: Sequence[Result], far: Sequence[Result]) -> bool:
    """Whether a check has gone from one team's favour to another's, past where it is even."""
    return any(
        not one.passed
        and not other.passed
        and not issubclass(all_checks()[one.id].settings, Absolute)
        and _extremes(one) == _extremes(other)[::-1]
        for one, other in zip(near, far, strict=True)
        if one.values and other.values
    )


def _extremes(result: Result) -> tuple[str, str]:
    ranked = sorted(result.values, key=result.values.__getitem__)
    return ranked[0], ranked[-1]


def _is_harmed(old: Result, new: Result) -> bool:
    if old.status != "skipped" and new.status == "skipped":
        return True
    if old.status == "fail" and new.status == "fail":
        return (new.gap or 0) > (old.gap or 0) + _HARM
    return new.status == "fail"
