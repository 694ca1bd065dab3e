"""Tries edits on a map, within a budget, and says how near its checks then are to passing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from gamespace.checks.framework import verdicts
from gamespace.checks.framework.registry import Absolute, all_checks
from gamespace.checks.framework.result import Result
from gamespace.checks.framework.standings import NOISE
from gamespace.checks.framework.verdicts import run
from gamespace.errors import MapError
from gamespace.mapfile.edit import Edit
from gamespace.model.case import Case
from gamespace.model.map import Map
from gamespace.progress import announce
from gamespace.repair.candidates import Candidate

_VERIFYING = 6  # tries that running all checks counts as
_HARM = 0.005  # how much a failing check's gap may grow


@dataclass(frozen=True)
class Repair:
    """Edits that make some failing checks pass, and harm no other."""

    candidates: list[Candidate]
    mended: list[tuple[Result, Result]]  # each check that it makes pass, before and after
    left: list[Result]  # those that still fail, and by no more than they did

    @property
    def edits(self) -> list[Edit]:
        return [candidate.edit for candidate in self.candidates]

    @property
    def size(self) -> float:
        """How much it changes. The longest move that is tried counts 1."""
        return sum(candidate.size for candidate in self.candidates)


class OutOfTries(Exception):
    """The search has used all the tries that it was allowed."""


class Trials:
    """Runs checks on edited copies of a map. Each run uses up some of `tries`."""

    def __init__(self, case: Case, tries: int) -> None:
        self.case, self.tries = case, tries
        self.before = verdicts.check_all(case)
        self._reserve = 0  # the tries to keep for later
        self._seen: dict[tuple[str, ...], list[Result] | None] = {}

    def allow(self, tries: int) -> None:
        """Starts on other target checks. Past so many tries, OutOfTries is raised."""
        self._reserve, self._seen = self.tries - tries, {}

    def verified(self, candidates: list[Candidate]) -> Repair | None:
        """Runs every check. Returns None if the edits harm one, or make the map invalid."""
        self._spend(_VERIFYING)
        try:
            after = verdicts.check_all(self._edited(candidates))
        except MapError:
            return None
        pairs = list(zip(self.before, after, strict=True))
        if any(_is_harmed(old, new) for old, new in pairs):
            return None
        mended = [(old, new) for old, new in pairs if old.status == "fail" and new.passed]
        return Repair(candidates, mended, [new for _, new in pairs if new.status == "fail"])

    def judged(self, candidates: list[Candidate], targets: list[Result]) -> list[Result] | None:
        """The target checks after some edits, or None if those make the map invalid."""
        key = tuple(str(candidate.edit) for candidate in candidates)
        if key not in self._seen:
            self._spend(1)
            try:
                case = self._edited(candidates)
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

    def _edited(self, candidates: list[Candidate]) -> Case:
        if not candidates:
            return self.case
        document = self.case.map.document.edited(candidate.edit for candidate in candidates)
        return Case.of(Map.open(document, self.case.map))

    def _spend(self, tries: int) -> None:
        if self.tries - tries < self._reserve:
            raise OutOfTries
        self.tries -= tries


def excess_of(results: Sequence[Result]) -> float:
    """The sum of the failing checks' gaps beyond their tolerances. A skipped check counts 1.

    >>> excess_of([Result(gap=0.75, tolerance=0.25, status="fail"), Result(status="pass")])
    0.5
    """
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
    """The teams with the least and the greatest value."""
    ranked = sorted(result.values, key=result.values.__getitem__)
    return ranked[0], ranked[-1]


def _is_harmed(old: Result, new: Result) -> bool:
    """Whether a check stopped running, newly fails, or fails by more than it did."""
    if old.status != "skipped" and new.status == "skipped":
        return True
    if old.status == "fail" and new.status == "fail":
        return (new.gap or 0) > (old.gap or 0) + _HARM
    return new.status == "fail"
