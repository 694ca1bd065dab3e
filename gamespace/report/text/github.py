"""GitHub Actions' workflow commands, which become annotations on the lines of maps' files."""

from collections.abc import Sequence
from typing import NamedTuple

from gamespace.report.outcome import DiffOutcome, Outcome, verdict_alone
from gamespace.report.text import wording
from gamespace.report.text.annotations import Annotation, Annotator

_COMMANDS = {"broken": "error", "fail": "error", "stopped": "warning", "known": "notice"}
_MOST_SHOWN = 10  # of each command in a step; GitHub drops the rest without a word
_LONGEST = 4096  # GitHub cuts a message at this many UTF-16 code units
_CUT = "\n... the job's summary has the rest"
_IN_MESSAGE = {ord(letter): f"%{ord(letter):02X}" for letter in "%\r\n"}
_IN_PROPERTY = _IN_MESSAGE | {ord(letter): f"%{ord(letter):02X}" for letter in ":,"}


class MapAnnotations(NamedTuple):
    """All that is said of one map."""

    name: str
    annotations: list[Annotation]
    tally: str


def map_annotations(outcome: Outcome | DiffOutcome) -> MapAnnotations:
    """One map's errors, causes and remarks, in that order."""
    annotator = Annotator(outcome)
    found = [*annotator.errors(), *annotator.causes(), *annotator.remarks()]
    return MapAnnotations(outcome.name, found, _tally(outcome))


def document(maps: Sequence[MapAnnotations]) -> str:
    """A workflow command for each cause, and a line that sums up each map."""
    lines = []
    titles: dict[str, list[str]] = {command: [] for command in _COMMANDS.values()}
    for at, (name, annotations, tally) in enumerate(maps, 1):
        for annotation in annotations:
            lines.append(_command(name, annotation))
            titles[_COMMANDS[annotation.level]].append(f"{name}: {annotation.title}")
        # No names here: the runner would obey a command anywhere in a plain line.
        lines.append(f"Map {at} of {len(maps)}: {tally}")
    overflows = [_overflow(kind, some) for kind, some in titles.items() if len(some) > _MOST_SHOWN]
    return "".join(f"{line}\n" for line in [*overflows, *lines])


def _overflow(command: str, titles: list[str]) -> str:
    """An annotation that lists those for which GitHub has no room. It takes up one place itself."""
    hidden = titles[_MOST_SHOWN - 1 :]
    message = _message(["GitHub has no room for these; the job's log has them in full:", *hidden])
    return f"::{command} title={len(hidden)} more {command}s::{message}"


def _command(name: str, annotation: Annotation) -> str:
    file = annotation.file.translate(_IN_PROPERTY)
    title = f"{name}: {annotation.title}".translate(_IN_PROPERTY)
    message = _message([annotation.message, *annotation.explanation])
    command = _COMMANDS[annotation.level]
    return f"::{command} file={file},line={annotation.line},title={title}::{message}"


def _message(lines: list[str]) -> str:
    """The lines as one message. One that is too long ends after a whole line, and says so."""
    text = "\n".join(lines)
    if len(units := text.encode("utf-16-le", "surrogatepass")) > 2 * _LONGEST:
        kept = units[: 2 * (_LONGEST - len(_CUT))].decode("utf-16-le", "ignore")
        text = (kept.rpartition("\n")[0] or kept) + _CUT
    return text.translate(_IN_MESSAGE)


def _tally(outcome: Outcome | DiffOutcome) -> str:
    """The count of a map's checks by verdict or trend. If none ran, the map's own verdict."""
    if isinstance(outcome, DiffOutcome) and outcome.comparison is not None:
        return wording.tally(outcome.comparison)
    if isinstance(outcome, Outcome) and outcome.results:
        return outcome.tally
    return verdict_alone(outcome)
