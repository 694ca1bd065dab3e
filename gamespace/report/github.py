"""GitHub Actions' workflow commands, which become annotations on the lines of map files."""

from collections.abc import Sequence

from gamespace.report import wording
from gamespace.report.findings import Finding, findings
from gamespace.report.outcome import DiffOutcome, Outcome

_COMMANDS = {"broken": "error", "fail": "error", "stopped": "warning", "known": "notice"}
_IN_MESSAGE = {ord(letter): f"%{ord(letter):02X}" for letter in "%\r\n"}
_IN_PROPERTY = _IN_MESSAGE | {ord(letter): f"%{ord(letter):02X}" for letter in ":,"}


def annotations(outcomes: Sequence[Outcome | DiffOutcome]) -> str:
    lines = []
    for at, outcome in enumerate(outcomes, 1):
        found = [finding for finding in findings(outcome) if finding.level in _COMMANDS]
        lines += [_command(outcome.name, finding) for finding in found]
        # No names here: the runner would obey a command anywhere in a plain line.
        lines.append(f"Map {at} of {len(outcomes)}: {_tally(outcome)}")
    return "".join(f"{line}\n" for line in lines)


def _command(name: str, finding: Finding) -> str:
    file = finding.file.translate(_IN_PROPERTY)
    title = f"{name}: {finding.title}".translate(_IN_PROPERTY)
    message = "\n".join([finding.message, *finding.explanation]).translate(_IN_MESSAGE)
    return f"::{_COMMANDS[finding.level]} file={file},line={finding.line},title={title}::{message}"


def _tally(outcome: Outcome | DiffOutcome) -> str:
    if outcome.error:
        return "cannot be checked"
    if isinstance(outcome, Outcome):
        return outcome.tally
    assert outcome.comparison is not None
    return wording.tally(outcome.comparison)
