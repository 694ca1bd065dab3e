"""Works on several maps at once, and prints what came of them in the format that was asked for."""

from __future__ import annotations

import io
import sys
from collections.abc import Callable, Sequence
from contextvars import copy_context
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer
from rich.text import Text

from gamespace import progress
from gamespace.console.session import BAD_INPUT, FAILED, bug_report, show, warn
from gamespace.errors import MapError

if TYPE_CHECKING:
    from gamespace.report.outcome import DiffOutcome, Outcome

Value = TypeVar("Value")


class VerdictFormat(StrEnum):
    """How `check` and `diff` print their verdicts."""

    text = "text"
    json = "json"
    junit = "junit"
    markdown = "markdown"
    github = "github"


VerdictFormatOption = Annotated[VerdictFormat, typer.Option("--format", case_sensitive=False)]
OnlyOption = Annotated[
    list[str] | None, typer.Option(metavar="ID", help="Run only this check. Repeatable.")
]
MovementsOption = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="Use only this profile. Repeatable.")
]
VariantsOption = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="Check only this variant. Repeatable.")
]
VerboseOption = Annotated[bool, typer.Option("--verbose", "-v", help="Show every table whole.")]


def check_ids(only: list[str] | None) -> list[str]:
    """The ids in the --only options, each of which may list several with commas."""
    return [name.strip() for names in only or () for name in names.split(",")]


def each_map(paths: Sequence[str], work: Callable[[str], Value]) -> list[Value | MapError]:
    """What `work` returns or raises for each map, in the order given."""
    from gamespace.checks.framework.registry import all_checks
    from gamespace.cores import in_parallel

    all_checks()  # imports them, which threads must not race to do
    if len(paths) == 1:
        return [_attempt(work, paths[0])]
    done: list[str] = []

    def run(path: str) -> Value | MapError:
        listener = copy_context()

        def tell(text: str) -> None:
            count = f"{len(done)} of {len(paths)} maps done"
            listener.copy().run(progress.announce, f"{count}. {path}: {text}")

        with progress.listening(tell):
            outcome = _attempt(work, path)
        done.append(path)
        return outcome

    return list(in_parallel(run, paths))


def _attempt(work: Callable[[str], Value], path: str) -> Value | MapError:
    try:
        return work(path)
    except MapError as error:
        return error
    except OSError as error:
        return MapError(path, f"cannot be read: {error.strerror or error}")
    except Exception as error:
        return MapError(path, bug_report(error))


def publish(
    outcomes: Sequence[Outcome | DiffOutcome], output: VerdictFormat, *, verbose: bool
) -> int:
    """Prints the outcomes, and returns the exit status."""
    from gamespace.report.text import data, github, junit, markdown, terminal

    if output is VerdictFormat.text:
        for at, outcome in enumerate(one for one in outcomes if one.error is None):
            show([*[Text()] * (at > 0), *terminal.outcome_lines(outcome, verbose=verbose)])
    else:
        writers = {
            VerdictFormat.json: data.verdicts_json,
            VerdictFormat.junit: junit.junit,
            VerdictFormat.markdown: markdown.markdown,
            VerdictFormat.github: github.annotations,
        }
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        sys.stdout.write(writers[output](outcomes))
    errors = [outcome.error for outcome in outcomes if outcome.error]
    # GitHub's runner reads commands from standard error too, and it has the errors already.
    for error in errors if output is not VerdictFormat.github else ():
        warn(str(error), "red")
    return BAD_INPUT if errors else 0 if all(outcome.passed for outcome in outcomes) else FAILED
