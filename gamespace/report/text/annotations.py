"""Causes and verdicts as annotations at lines of files, for the formats that CI reads."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from gamespace.changes import CheckChange
from gamespace.changes.git import GitError, root_of
from gamespace.checks.framework.causes import Cause, causes_of
from gamespace.checks.framework.result import Result, aligned
from gamespace.errors import Origin, Problem
from gamespace.mapfile.read import file_at
from gamespace.phrases import listed
from gamespace.report.outcome import DiffOutcome, Outcome
from gamespace.report.text import wording
from gamespace.report.text.causes import leading_causes, ranking_of, what_it_fails
from gamespace.report.text.line_numbers import LineNumbers

Level = Literal[
    "broken",  # the map could not be checked
    "fail",
    "stopped",  # the check no longer runs
    "known",  # a failure that is accepted, or no worse than before
    "pass",
    "skipped",
]

_LEVELS: dict[str, Level] = {
    "fail": "fail",
    "accepted": "known",
    "pass": "pass",
    "skipped": "skipped",
}


@dataclass(frozen=True)
class Annotation:
    """One cause, verdict or error, at the line that the designer would edit."""

    title: str
    level: Level
    message: str
    explanation: list[str]
    file: str  # from the top of the repository
    line: int


class Annotator:
    """Makes the annotations of one map."""

    def __init__(self, outcome: Outcome | DiffOutcome) -> None:
        path = file_at(outcome.error.path if outcome.error else outcome.path)
        self._outcome, self._path = outcome, path
        self._comparison = outcome.comparison if isinstance(outcome, DiffOutcome) else None
        edits = self._comparison.edits if self._comparison is not None else []
        self._edited = {edit.name for edit in edits if edit.kind == "node"}

    @cached_property
    def map_file(self) -> str:
        """The map file's path from the top of the repository."""
        return self._in_repository(self._path)

    @cached_property
    def _root(self) -> Path:
        return _repository_of(self._path)

    @cached_property
    def _lines(self) -> LineNumbers:
        return LineNumbers(self._path)

    def errors(self) -> list[Annotation]:
        """What keeps the map from being checked."""
        problems = self._outcome.error.details if self._outcome.error else ()
        return [
            Annotation("cannot be checked", "broken", str(one), [], *self._where_broken(one))
            for one in problems
        ]

    def causes(self) -> list[Annotation]:
        """Each leading cause. The first has the ranking of many teams."""
        ranking = aligned(ranking_of(self._outcome))
        return [
            self._of_cause(one.cause, "fail", one.message, one.checks, [] if at else ranking)
            for at, one in enumerate(leading_causes(self._outcome))
        ]

    def remarks(self) -> Iterator[Annotation]:
        """Those that fail nothing: stopped checks, causes that are no worse, and accepted ones."""
        results = self._outcome.results
        if self._comparison is not None:
            stopped = (one for one in self._comparison.checks if one.trend == "stopped")
            yield from {one.id: self._of_change(one) for one in stopped}.values()
            changes = [one for one in self._comparison.checks if one.after is not None]
            results = [one.latest for one in changes if not one.is_regression]
            worse = {cause.message for cause in self._outcome.causes}
            for cause in causes_of(results):
                if cause.message not in worse:
                    checks = what_it_fails(cause, self._outcome.results)
                    yield self._of_cause(cause, "known", f"no worse: {cause.message}", checks, [])
        # One for each check and reason, from the first case that has it.
        accepted = {(one.id, one.reason): one for one in results[::-1] if one.status == "accepted"}
        yield from (self._of_result(one, "known", one.message) for one in accepted.values())

    def verdicts(self) -> list[tuple[Result, Annotation]]:
        """Each check in each case."""
        if self._comparison is not None:
            return [(one.latest, self._of_change(one)) for one in self._comparison.checks]
        return [
            (one, self._of_result(one, _LEVELS[one.status], one.message))
            for one in self._outcome.results
        ]

    def remark(self, title: str, message: str) -> Annotation:
        """Something about the whole map, which no check gave."""
        return Annotation(title, "skipped", message, [], self.map_file, 1)

    def _of_cause(
        self, cause: Cause, level: Level, message: str, checks: str, table: list[str]
    ) -> Annotation:
        explanation = [checks, *filter(None, [cause.advice]), *table]
        where = self._where_blamed(cause.result, cause.nodes)
        return Annotation(listed(cause.checks), level, message, explanation, *where)

    def _of_change(self, change: CheckChange) -> Annotation:
        return self._of_result(change.latest, _level(change), wording.sentence(change))

    def _of_result(self, result: Result, level: Level, message: str) -> Annotation:
        title, where = f"{result.id} ({result.case})", self._where_blamed(result, result.nodes)
        return Annotation(title, level, message, result.explanation(), *where)

    def _where_broken(self, problem: Problem) -> tuple[str, int]:
        """The file and line of an error."""
        if problem.origin:
            return self._where_written(problem.origin, problem.variant)
        return self.map_file, self._lines.of_problem(problem)

    def _where_blamed(self, result: Result, nodes: Sequence[str]) -> tuple[str, int]:
        """The file and line that place the first node to blame. An edited node comes first."""
        blamed = sorted(nodes, key=lambda node: node not in self._edited)
        if blamed and (document := self._outcome.document):
            own = document.variants.get(result.variant or "", document)
            if origin := own.origins["nodes", blamed[0], "at"]:
                return self._where_written(origin, result.variant)
        return self.map_file, self._lines.of_verdict(result.id, blamed, result.variant)

    def _where_written(self, origin: Origin, variant: str | None) -> tuple[str, int]:
        path, line = self._lines.of_origin(origin, variant)
        return self._in_repository(path), line

    def _in_repository(self, path: Path) -> str:
        """A path from the top of the map file's repository."""
        whole, root = Path(os.path.realpath(path)), self._root
        return (whole.relative_to(root) if whole.is_relative_to(root) else whole).as_posix()


def _level(change: CheckChange) -> Level:
    if change.is_regression:
        return "fail"
    if change.trend == "stopped":
        return "stopped"
    return "pass" if change.latest.status == "pass" else "known"


def _repository_of(path: Path) -> Path:
    """The top of a file's git repository, or the working folder if it is in none."""
    folders = Path(os.path.realpath(path)).parents
    try:
        return root_of(next(folder for folder in folders if os.path.isdir(folder)))  # noqa: PTH112
    except (GitError, StopIteration):
        return Path.cwd().resolve()
