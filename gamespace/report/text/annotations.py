"""Verdicts and comparisons as annotations at lines of map files, for the formats that CI reads."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from gamespace.changes import CheckChange, Comparison
from gamespace.changes.git import GitError, root_of
from gamespace.checks.framework.result import Result
from gamespace.errors import MapError
from gamespace.mapfile.read import file_at
from gamespace.report.outcome import DiffOutcome, Outcome
from gamespace.report.text import wording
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
    """One verdict or error, at the line of the map file that it is about."""

    title: str
    level: Level
    message: str
    explanation: list[str]
    file: str  # from the top of the repository
    line: int


def annotations_of(outcome: Outcome | DiffOutcome) -> list[Annotation]:
    path = file_at(outcome.error.path if outcome.error else outcome.path)
    file, lines = _in_repository(path), LineNumbers(path)
    if outcome.error:
        return _errors(outcome.error, file, lines)

    def at(result: Result, level: Level, message: str, nodes: list[str]) -> Annotation:
        line = lines.of_verdict(result.id, nodes, result.variant)
        return Annotation(
            f"{result.id} ({result.case})", level, message, result.explanation(), file, line
        )

    if isinstance(outcome, Outcome):
        return [at(one, _LEVELS[one.status], one.message, one.nodes) for one in outcome.results]
    assert outcome.comparison is not None
    return [
        at(one.latest, _level(one), wording.sentence(one), _blamed(outcome.comparison, one))
        for one in outcome.comparison.checks
    ]


def _errors(error: MapError, file: str, lines: LineNumbers) -> list[Annotation]:
    return [
        Annotation("cannot be checked", "broken", str(problem), [], file, lines.of_problem(problem))
        for problem in error.details
    ]


def _level(change: CheckChange) -> Level:
    if change.is_regression:
        return "fail"
    if change.trend == "stopped":
        return "stopped"
    return "pass" if change.latest.status == "pass" else "known"


def _blamed(comparison: Comparison, change: CheckChange) -> list[str]:
    """Of the nodes to blame, those that were edited come first."""
    edited = {edit.name for edit in comparison.edits if edit.kind == "node"}
    return sorted(change.latest.nodes, key=lambda node: node not in edited)


def _in_repository(path: Path) -> str:
    """Outside a repository, the path from the working folder."""
    whole = Path(os.path.realpath(path))
    try:
        root = root_of(next(folder for folder in whole.parents if os.path.isdir(folder)))  # noqa: PTH112
    except (GitError, StopIteration):
        root = Path.cwd().resolve()
    return (whole.relative_to(root) if whole.is_relative_to(root) else whole).as_posix()
