"""What checking or comparing one map came to. Every format starts from this."""

from collections import Counter
from dataclasses import dataclass, field

from gamespace.changes import Comparison
from gamespace.checks.framework.result import Result
from gamespace.errors import MapError

_WORDS = {"fail": "failed", "accepted": "accepted", "pass": "passed", "skipped": "skipped"}


@dataclass(frozen=True)
class Outcome:
    """What checking one map came to: its results, or an error."""

    name: str
    path: str  # as the user gave it
    results: list[Result] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    error: MapError | None = None

    @property
    def passed(self) -> bool:
        return self.error is None and all(result.status != "fail" for result in self.results)

    @property
    def tally(self) -> str:
        """Such as "1 failed, 4 passed"."""
        counts: Counter[str] = Counter(result.status for result in self.results)
        return ", ".join(
            f"{counts[status]} {_WORDS[status]}" for status in _WORDS if counts[status]
        )


@dataclass(frozen=True)
class DiffOutcome:
    """What comparing one map came to: a comparison or an error."""

    name: str
    path: str  # as the user gave it
    against: str  # the old map's path, or the revision
    comparison: Comparison | None = None
    error: MapError | None = None

    @property
    def passed(self) -> bool:
        return self.comparison is not None and self.comparison.passed
