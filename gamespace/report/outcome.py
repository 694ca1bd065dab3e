"""What checking or comparing one map came to. Every format starts from this."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from gamespace.changes import Comparison, WorseCause
from gamespace.checks.framework import verdicts
from gamespace.checks.framework.causes import Cause, causes_of
from gamespace.checks.framework.judging import unneeded_accepts
from gamespace.checks.framework.result import Result
from gamespace.errors import MapError
from gamespace.mapfile.read import Document
from gamespace.model.case import Case
from gamespace.phrases import counted


@dataclass(frozen=True)
class Outcome:
    """What checking one map came to: its results, or an error."""

    name: str
    path: str  # as the user gave it
    results: list[Result] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    error: MapError | None = None
    document: Document | None = field(default=None, repr=False)  # if the map could be read

    @classmethod
    def of(
        cls,
        case: Case,
        path: str,
        only: Sequence[str] = (),
        movements: Sequence[str] = (),
        variants: Sequence[str] = (),
    ) -> Self:
        """Checks a map in every case, or only in those named."""
        results = verdicts.check_all(case, only, movements, variants)
        # An entry may be needed in a case that was left out.
        is_partial = movements or variants or case.map.variant_name
        unneeded = [] if is_partial else unneeded_accepts(case.map.document.settings, results)
        return cls(case.map.name, path, results, case.notes + unneeded, document=case.map.document)

    @classmethod
    def even_if_unfinished(cls, case: Case) -> Self:
        """Checks a map in every case. If `check` would stop, it has that error and what did run."""
        path = str(case.map.path)
        try:
            return cls.of(case, path)
        except MapError as error:
            results = verdicts.check_leniently(verdicts.cases_of(case))
            return cls(case.map.name, path, results, case.notes, error, case.map.document)

    @property
    def passed(self) -> bool:
        return self.error is None and all(result.status != "fail" for result in self.results)

    @cached_property
    def causes(self) -> list[Cause]:
        """What is wrong with the map, in all its cases. The largest is first."""
        return causes_of(self.results)

    @property
    def verdict(self) -> str:
        """What follows the map's name in a headline: "is not fair: 2 causes"."""
        if self.error:
            return "cannot be checked"
        if self.causes:
            return f"is not fair: {counted(len(self.causes), 'cause')}"
        if accepted := sum(result.status == "accepted" for result in self.results):
            return f"is fair, but for {counted(accepted, 'accepted failure')}"
        return "is fair"

    @property
    def tally(self) -> str:
        """Such as "1 failed, 4 passed"."""
        words = {"fail": "failed", "accepted": "accepted", "pass": "passed", "skipped": "skipped"}
        counts: Counter[str] = Counter(result.status for result in self.results)
        return ", ".join(f"{counts[status]} {words[status]}" for status in words if counts[status])


@dataclass(frozen=True)
class DiffOutcome:
    """What comparing one map came to: a comparison, an error, or neither if it is unchanged."""

    name: str
    path: str  # as the user gave it
    against: str  # the old map's path, or the revision
    comparison: Comparison | None = None
    error: MapError | None = None

    @property
    def passed(self) -> bool:
        return self.error is None and (self.comparison is None or self.comparison.passed)

    @property
    def document(self) -> Document | None:
        """That of the new map, if it was checked."""
        return None if self.comparison is None else self.comparison.new.case.map.document

    @property
    def is_unchanged(self) -> bool:
        """Whether its files are as they were, so that it was not checked."""
        return self.error is None and self.comparison is None

    @property
    def results(self) -> list[Result]:
        """Those of the new map, but for checks that ran on neither."""
        changes = [] if self.comparison is None else self.comparison.checks
        return [change.after for change in changes if change.after is not None]

    @property
    def notes(self) -> list[str]:
        return [] if self.comparison is None else self.comparison.notes

    @property
    def causes(self) -> list[WorseCause]:
        """Those that are new or worse. The largest is first."""
        return [] if self.comparison is None else self.comparison.causes

    @property
    def verdict(self) -> str:
        """What follows the map's name in a headline: "got worse: 2 causes"."""
        if self.error:
            return "cannot be checked"
        if self.is_unchanged:
            return "is unchanged"
        return "is no worse" if self.passed else f"got worse: {counted(len(self.causes), 'cause')}"


def verdict_alone(outcome: Outcome | DiffOutcome) -> str:
    """The verdict for a place where no map's name goes before it: "Not fair: 2 causes"."""
    return outcome.verdict.removeprefix("is ").capitalize()
