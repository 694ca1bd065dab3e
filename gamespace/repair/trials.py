"""Tries steps on a copy of the map, and keeps them only if they help and harm no check."""

from collections.abc import Sequence
from dataclasses import dataclass

from gamespace.checks.framework import verdicts
from gamespace.checks.framework.causes import Cause, causes_of
from gamespace.checks.framework.drawing import Drawing
from gamespace.checks.framework.result import Result
from gamespace.errors import MapError
from gamespace.mapfile.edit import Edit
from gamespace.model.case import Case
from gamespace.model.map import Map
from gamespace.progress import announce
from gamespace.repair.step import Step, joined

_HARM = 0.005  # how much a failing check's gap may grow
_PROGRESS = 0.9  # steps help if they leave at most this share of the `excess_of` the results


@dataclass(frozen=True)
class Repair:
    """Steps that were verified by running every check again."""

    steps: list[Step]
    case: Case  # the map after them
    results: list[Result]  # of all its checks
    causes: list[Cause]  # those of the original map that it mends
    mended: list[tuple[Result, Result]]  # each check that it makes pass, before and after

    @property
    def edits(self) -> list[Edit]:
        """To be made in this order."""
        return [step.edit for step in self.steps]

    @property
    def is_writable(self) -> bool:
        """Whether the map file can take all of it. If not, it must be built in the level."""
        return all(step.is_writable for step in self.steps)

    @property
    def reasons(self) -> list[str]:
        """What shows that these are the things to change."""
        return list(dict.fromkeys(step.why for step in self.steps if step.why))

    @property
    def words(self) -> str:
        """All its steps, as one sentence."""
        return "; ".join(map(str, self.steps))

    @property
    def left(self) -> list[Result]:
        """The checks that still fail, and by no more than they did."""
        return [result for result in self.results if result.status == "fail"]

    @property
    def before(self) -> Drawing:
        """Marks what it changes, on the map as it is."""
        return joined(step.before for step in self.steps)

    @property
    def after(self) -> Drawing:
        """Marks the new places and outlines."""
        return joined(step.after for step in self.steps)

    @property
    def is_even(self) -> bool:
        """Whether all that it mends is well within its tolerance, or as the designer meant it."""
        if all(step.is_undoing or step.is_advised for step in self.steps):
            return True
        return all((new.gap or 0) <= (new.tolerance or 0) / 2 for _, new in self.mended)


class Trials:
    """Judges edited copies of a map by the failing checks among `only`, or by all that fail."""

    def __init__(self, case: Case, only: Sequence[str]) -> None:
        self.start = Repair([], case, verdicts.check_all(case), [], [])
        self._only = only
        self.causes = causes_of(self.failing(self.start))

    def failing(self, repair: Repair) -> list[Result]:
        """The checks that are still to be mended."""
        return [result for result in repair.left if result.id in self._only or not self._only]

    def tried(self, made: Repair, steps: list[Step]) -> Repair | None:
        """A repair with further steps, or None if they harm a check or do not help.

        Only the failing checks are run at first, since most steps that are no good end there.
        """
        announce(f"Trying to {steps[0]}")
        failing = self.failing(made)
        try:
            document = made.case.map.document.edited(one.edit for one in steps if one.is_writable)
            blocks = [step.block for step in [*made.steps, *steps] if step.block]
            case = Case.of(Map.open(document.with_blocks(blocks), made.case.map))
            again = [verdicts.run(case_of(case, old), old.id) for old in failing]
            if excess_of(again) > _PROGRESS * excess_of(failing):
                return None
            results = verdicts.check_all(case)
        except MapError:
            return None
        pairs = list(zip(self.start.results, results, strict=True))
        if any(_is_harmed(old, new) for old, new in pairs):
            return None
        left = {one.identity for new in results if new.status == "fail" for one in new.findings}
        causes = [cause for cause in self.causes if cause.listed.identity not in left]
        mended = [(old, new) for old, new in pairs if old.status == "fail" and new.passed]
        return Repair([*made.steps, *steps], case, results, causes, mended)


def case_of(whole: Case, result: Result) -> Case:
    """The variant, profile and matchup of a map that a result is about."""
    return whole.variant(result.variant).using(result.movement, result.matchup)


def excess_of(results: Sequence[Result]) -> float:
    """The sum of the failing checks' gaps beyond their tolerances. A skipped check counts 1.

    >>> excess_of([Result(gap=0.75, tolerance=0.25, status="fail"), Result(status="pass")])
    0.5
    """
    # Every failure counts at least a little, since a check may break a rule within its tolerance.
    return sum(
        1.0 if result.gap is None else max(result.gap - (result.tolerance or 0), _HARM)
        for result in results
        if not result.passed
    )


def _is_harmed(old: Result, new: Result) -> bool:
    """Whether a check stopped running, newly fails, or fails by more than it did."""
    if old.status != "skipped" and new.status == "skipped":
        return True
    if old.status == "fail" and new.status == "fail":
        return (new.gap or 0) > (old.gap or 0) + _HARM
    # One that could not run before, as when nobody reached the gold, shows a fault that was there.
    return new.status == "fail" and old.status != "skipped"
