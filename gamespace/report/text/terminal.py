"""Results for a person at a terminal. Names pass through rich as Text, never as markup."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.text import Text

from gamespace.arrays import Floats
from gamespace.checks.framework.result import Result, aligned
from gamespace.model.case import Case
from gamespace.model.queries import Route
from gamespace.phrases import number
from gamespace.report.outcome import DiffOutcome, Outcome
from gamespace.report.text import wording

_STYLES = {"pass": "green", "fail": "bold red", "accepted": "yellow", "skipped": "dim"}


def outcome_lines(outcome: Outcome | DiffOutcome, *, verbose: bool = False) -> Iterator[Text]:
    if isinstance(outcome, Outcome):
        return verdicts(outcome, verbose=verbose)
    return changes(outcome, verbose=verbose)


def changes(outcome: DiffOutcome, *, verbose: bool = False) -> Iterator[Text]:
    comparison = outcome.comparison
    assert comparison is not None
    yield Text.assemble(
        (outcome.name, "bold"), (f"  {outcome.path}, compared with {outcome.against}", "dim")
    )
    yield from (Text(f"note: {note}", "dim") for note in comparison.notes)
    for section in wording.sections(comparison, whole=verbose):
        header, *rows = aligned([section.header, *section.rows])
        yield from (Text(), Text(section.title, "bold underline"), Text(f"  {header}", "dim"))
        yield from (Text(f"  {row}") for row in rows)
        if section.left_out:
            yield Text(f"  and {section.left_out} more; --verbose shows all", "dim")
    for change in wording.by_weight(comparison.checks):
        if change.is_regression or change.trend == "stopped":
            word, style = ("FAIL", "bold red") if change.is_regression else ("STOPPED", "yellow")
            case = wording.case_of(comparison, change.latest)
            name = f"{change.id} ({case})" if case else change.id
            yield from (
                Text(),
                Text.assemble((word, style), f" {name}: {wording.sentence(change)}"),
            )
        if change.is_regression:
            yield from (Text(f"  {text}") for text in change.latest.explanation(whole=verbose))
    yield Text()
    yield Text(wording.tally(comparison), _STYLES["pass" if comparison.passed else "fail"])


def verdicts(outcome: Outcome, *, verbose: bool = False) -> Iterator[Text]:
    yield Text.assemble((outcome.name, "bold"), (f"  {outcome.path}", "dim"))
    for note in outcome.notes:
        yield Text(f"note: {note}", "dim")
    # A check that is skipped throughout is mentioned once, at the end.
    ran = {result.id for result in outcome.results if result.status != "skipped"}
    cases = [(case, list(some)) for case, some in groupby(outcome.results, lambda r: r.case)]
    for case, results in cases:
        yield Text()
        if len(cases) > 1 or results[0].variant or results[0].matchup:
            yield Text(case, "bold underline")
        for result in results:
            yield from _verdict(result, verbose) if result.id in ran else ()
    if never := {result.id: result for result in outcome.results if result.id not in ran}:
        yield Text()
        for result in never.values():
            yield from _verdict(result, verbose)
    yield Text()
    yield Text(outcome.tally, _STYLES["pass" if outcome.passed else "fail"])


def _verdict(result: Result, verbose: bool) -> Iterator[Text]:
    # The heading above names the case.
    line = Text(
        f"{result.status.upper()} {result.id}: {result.message}",
        "dim" if result.status == "skipped" else "",
    )
    line.stylize(_STYLES[result.status], 0, len(result.status))
    yield line
    if verbose or result.status in ("fail", "accepted"):
        yield from (Text(f"  {text}") for text in result.explanation(whole=verbose))


def route(case: Case, found: Route, start: str, goal: str) -> Iterator[Text]:
    if not found:
        yield Text(f"No way from {start} to {goal}.")
        return
    time = f", {case.travel(found.length)}" if case.profile.movement.speed else ""
    jumps = f", with {len(found.jumps)} link or hop" if found.jumps else ""
    yield Text(f"{start} to {goal}: {number(found.length)} units{time}{jumps}", "bold")
    yield from (Text(f"  {name}") for name in found.nodes)


def matrix(names: Sequence[str], lengths: Floats, width: int) -> Iterator[Text]:
    """Rows are starts and columns are goals. A wide table comes in blocks of columns."""
    cells = [[number(length) if length < float("inf") else "no way" for length in row]
             for row in lengths]  # fmt: skip
    margin = max((len(name) for name in names), default=0)
    columns = [[name, *(row[at] for row in cells)] for at, name in enumerate(names)]
    lines: list[str] = []
    for column in columns:
        size = max(len(cell) for cell in column) + 2
        if lines and len(lines[0]) + size > width:
            yield from (Text(lines[0], "bold"), *map(Text, lines[1:]), Text())
            lines = []
        lines = lines or [name.ljust(margin) for name in ("", *names)]
        lines = [line + cell.rjust(size) for line, cell in zip(lines, column, strict=True)]
    yield from (Text(line, "" if at else "bold") for at, line in enumerate(lines))
