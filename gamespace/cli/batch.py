"""Works on several maps at once, and prints what came of them in the format that was asked for."""

from __future__ import annotations

import gc
from collections.abc import Callable, Sequence
from contextvars import copy_context
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from gamespace import progress
from gamespace.cli.verdict_options import VerdictFormat
from gamespace.console.errors import BAD_INPUT, FAILED, bug_report
from gamespace.console.screen import print_data, show, warn, working
from gamespace.errors import MapError
from gamespace.phrases import listed

if TYPE_CHECKING:
    from gamespace.report.outcome import DiffOutcome, Outcome

Value = TypeVar("Value")

_MAPS_AT_ONCE = 2  # each spreads its checks over all cores, so more would mostly add memory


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

    return list(in_parallel(run, paths, _MAPS_AT_ONCE))


def _attempt(work: Callable[[str], Value], path: str) -> Value | MapError:
    try:
        return work(path)
    except MapError as error:
        return MapError(error.path, *error.details)  # its traceback would keep the map alive
    except OSError as error:
        return MapError(path, f"cannot be read: {error.strerror or error}")
    except Exception as error:
        return MapError(path, bug_report(error))


class _Report(NamedTuple):
    """What is kept of a map once it is done. It holds only words and numbers, and so is small."""

    passed: bool
    error: MapError | None
    part: Any  # of the output, as its format makes it
    summary: str  # in Markdown, if that was asked for


def publish(
    paths: Sequence[str],
    work: Callable[[str], Outcome | DiffOutcome],
    broken: Callable[[str, MapError], Outcome | DiffOutcome],
    output: VerdictFormat,
    *,
    verbose: bool,
    summary: Path | None,
) -> int:
    """Works on each map, prints the outcomes, and returns the exit status.

    `broken` gives the outcome of a map on which `work` raised an error.
    """
    from gamespace.report.text import data, github, junit, markdown, terminal

    formats: dict[VerdictFormat, tuple[Callable[..., Any], Callable[..., Any]]] = {
        VerdictFormat.text: (partial(terminal.map_lines, verbose=verbose), terminal.document),
        VerdictFormat.json: (data.map_record, data.document),
        VerdictFormat.junit: (junit.map_suite, junit.document),
        VerdictFormat.markdown: (markdown.map_section, markdown.document),
        VerdictFormat.github: (github.map_annotations, github.document),
    }
    part, document = formats[output]

    def report(outcome: Outcome | DiffOutcome) -> _Report:
        section = markdown.map_section(outcome) if summary else ""
        return _Report(outcome.passed, outcome.error, part(outcome), section)

    def finished(path: str) -> _Report:
        outcome = work(path)
        kept, was_checked = report(outcome), bool(outcome.results)
        del outcome
        if was_checked and len(paths) > 1:
            gc.collect()  # a map has cycles, and the size of its arrays triggers no collection
        return kept

    with working():
        found = each_map(paths, finished)
    reports = [
        report(broken(path, one)) if isinstance(one, MapError) else one
        for path, one in zip(paths, found, strict=True)
    ]
    whole = document([one.part for one in reports])
    if output is VerdictFormat.text:
        show(whole)
    else:
        print_data(whole)
    if summary:
        with summary.open("a", encoding="utf-8", errors="backslashreplace") as file:
            file.write(markdown.document([one.summary for one in reports]))
    errors = [one.error for one in reports if one.error]
    # GitHub's runner reads commands from standard error too, and it has the errors already.
    if output is not VerdictFormat.github:
        for error in _merged(errors):
            warn(str(error), "red")
    if errors:
        return BAD_INPUT
    return 0 if all(one.passed for one in reports) else FAILED


def _merged(errors: Sequence[MapError]) -> list[MapError]:
    """One error for all the maps that have the same problems, such as an unknown revision."""
    paths: dict[tuple[str, ...], list[str]] = {}
    for error in errors:
        paths.setdefault(error.problems, []).append(str(error.path))
    return [MapError(listed(own, most=len(own)), *problems) for problems, own in paths.items()]
