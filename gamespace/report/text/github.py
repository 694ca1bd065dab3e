"""GitHub Actions' workflow commands, which become annotations on the lines of map files."""

from collections.abc import Sequence

from gamespace.report.outcome import DiffOutcome, Outcome
from gamespace.report.text import wording
from gamespace.report.text.annotations import Annotation, annotations_of

_COMMANDS = {"broken": "error", "fail": "error", "stopped": "warning", "known": "notice"}
_MOST_SHOWN = 10  # of each command in a step; GitHub drops the rest without a word
_IN_MESSAGE = {ord(letter): f"%{ord(letter):02X}" for letter in "%\r\n"}
_IN_PROPERTY = _IN_MESSAGE | {ord(letter): f"%{ord(letter):02X}" for letter in ":,"}


def annotations(outcomes: Sequence[Outcome | DiffOutcome]) -> str:
    """A workflow command for each fault, and a line that sums up each map."""
    lines = []
    titles: dict[str, list[str]] = {command: [] for command in _COMMANDS.values()}
    for at, outcome in enumerate(outcomes, 1):
        for annotation in (one for one in annotations_of(outcome) if one.level in _COMMANDS):
            lines.append(_command(outcome.name, annotation))
            titles[_COMMANDS[annotation.level]].append(f"{outcome.name}: {annotation.title}")
        # No names here: the runner would obey a command anywhere in a plain line.
        lines.append(f"Map {at} of {len(outcomes)}: {_tally(outcome)}")
    overflows = [_overflow(kind, some) for kind, some in titles.items() if len(some) > _MOST_SHOWN]
    return "".join(f"{line}\n" for line in [*overflows, *lines])


def _overflow(command: str, titles: list[str]) -> str:
    """An annotation that lists those for which GitHub has no room. It takes up one place itself."""
    hidden = titles[_MOST_SHOWN - 1 :]
    message = "\n".join(["GitHub has no room for these; the job's log has them in full:", *hidden])
    return f"::{command} title={len(hidden)} more {command}s::{message.translate(_IN_MESSAGE)}"


def _command(name: str, annotation: Annotation) -> str:
    file = annotation.file.translate(_IN_PROPERTY)
    title = f"{name}: {annotation.title}".translate(_IN_PROPERTY)
    message = "\n".join([annotation.message, *annotation.explanation]).translate(_IN_MESSAGE)
    command = _COMMANDS[annotation.level]
    return f"::{command} file={file},line={annotation.line},title={title}::{message}"


def _tally(outcome: Outcome | DiffOutcome) -> str:
    if outcome.error:
        return "cannot be checked"
    if isinstance(outcome, Outcome):
        return outcome.tally
    assert outcome.comparison is not None
    return wording.tally(outcome.comparison)
