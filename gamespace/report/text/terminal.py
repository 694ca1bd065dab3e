"""Results for a person at a terminal. Names pass through rich as Text, never as markup."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from rich.text import Text

from gamespace.arrays import Floats
from gamespace.checks.framework.result import Result, aligned
from gamespace.model.case import Case
from gamespace.model.queries import Route
from gamespace.phrases import counted, number
from gamespace.report.outcome import DiffOutcome, Outcome
from gamespace.report.text import wording
from gamespace.report.text.causes import leading_causes, ranking_of

_MOST_CAUSES = 6
_STYLES = {"pass": "green", "fail": "bold red", "accepted": "yellow", "skipped": "dim"}


def map_lines(outcome: Outcome | DiffOutcome, *, verbose: bool = False) -> list[Text]:
    """What is said of one map. An error is not part of it, since that goes to standard error."""
    if outcome.error:
        return []
    if isinstance(outcome, Outcome):
        return list(verdicts(outcome, verbose=verbose))
    return list(changes(outcome, verbose=verbose))


def document(maps: Sequence[list[Text]]) -> Iterator[Text]:
    """The maps' lines, with an empty one between any two unless both are a single line."""
    for before, lines in pairwise([[], *filter(None, maps)]):
        yield from [Text()] * (bool(before) and len(before) + len(lines) > 2)
        yield from lines


def changes(outcome: DiffOutcome, *, verbose: bool = False) -> Iterator[Text]:
    """The verdict, each cause that is new or worse, and then all that changed."""
    yield from _opening(outcome, f"{outcome.path}, compared with {outcome.against}", verbose)
    if (comparison := outcome.comparison) is None:
        return
    for line in wording.stopped(comparison):
        yield from (Text(), Text.assemble(("STOPPED", "yellow"), f" {line}"))
    for section in wording.sections(comparison, whole=verbose):
        header, *rows = aligned([section.header, *section.rows])
        yield from (Text(), Text(section.title, "bold underline"), Text(f"  {header}", "dim"))
        yield from (Text(f"  {row}") for row in rows)
        if section.left_out:
            yield Text(f"  and {section.left_out} more; --verbose shows all", "dim")
    for change in wording.by_weight(comparison.regressions) if verbose else ():
        case = wording.case_of(comparison, change.latest)
        name = f"{change.id} ({case})" if case else change.id
        yield Text()
        yield Text.assemble(("FAIL", "bold red"), f" {name}: {wording.sentence(change)}")
        yield from (Text(f"  {text}") for text in change.latest.explanation(whole=True))
    yield from (Text(), Text(wording.tally(comparison), "dim"))


def verdicts(outcome: Outcome, *, verbose: bool = False) -> Iterator[Text]:
    """The verdict, then each cause once. With `verbose`, every check follows."""
    # A lone dot for the current folder would read as a stray full stop.
    yield from _opening(outcome, "./" if outcome.path == "." else outcome.path, verbose)
    if verbose:
        yield from _every_check(outcome)
    yield from (Text(), Text(outcome.tally if verbose else _the_rest(outcome.results), "dim"))


def _opening(outcome: Outcome | DiffOutcome, subject: str, verbose: bool) -> Iterator[Text]:
    """The headline, the notes and the causes."""
    style = _STYLES["pass" if outcome.passed else "fail"]
    yield Text.assemble(
        (f"{outcome.name} {outcome.verdict}", f"bold {style}"), (f"  {subject}", "dim")
    )
    yield from (Text(f"note: {note}", "dim") for note in outcome.notes)
    causes = leading_causes(outcome)
    shown = causes if verbose else causes[:_MOST_CAUSES]
    for one in shown:
        yield from (Text(), Text(one.message, "bold"), Text(f"  {one.checks}", "red"))
        yield from [Text(f"  {one.cause.advice}")] if one.cause.advice else ()
    if smaller := len(causes) - len(shown):
        yield from (Text(), Text(f"and {counted(smaller, 'smaller cause')}", "bold"))
    if ranking := aligned(ranking_of(outcome)):
        yield from (Text(), Text(ranking[0], "dim"), *map(Text, ranking[1:]))


def _the_rest(results: Sequence[Result]) -> str:
    """Such as "9 checks pass. 6 do not apply; --verbose lists them."."""
    failing = {result.id for result in results if result.status == "fail"}
    accepted = {result.id for result in results if result.status == "accepted"}
    passing = len({result.id for result in results if result} - failing - accepted)
    idle = len({result.id for result in results} - failing - accepted) - passing
    words = f"{counted(passing, 'check')} pass{'es' * (passing == 1)}"
    if idle:
        words += f". {idle} do{'es' * (idle == 1)} not apply"
    return f"{words}; --verbose lists them."


def _every_check(outcome: Outcome) -> Iterator[Text]:
    # A check that is skipped throughout is mentioned once, at the end.
    ran = {result.id for result in outcome.results if result.status != "skipped"}
    cases = [(case, list(some)) for case, some in groupby(outcome.results, lambda r: r.case)]
    for case, results in cases:
        yield Text()
        if len(cases) > 1 or results[0].variant or results[0].matchup:
            yield Text(case, "bold underline")
        for result in results:
            yield from _verdict(result) if result.id in ran else ()
    if never := {result.id: result for result in outcome.results if result.id not in ran}:
        yield Text()
        for result in never.values():
            yield from _verdict(result)


def _verdict(result: Result) -> Iterator[Text]:
    # The heading above names the case.
    line = Text(
        f"{result.status.upper()} {result.id}: {result.message}",
        "dim" if result.status == "skipped" else "",
    )
    line.stylize(_STYLES[result.status], 0, len(result.status))
    yield line
    yield from (Text(f"  {text}") for text in result.explanation(whole=True))


def route(
    case: Case, found: Route, start: str, goal: str, team: str | None, why_none: str | None
) -> Iterator[Text]:
    whose = f", for {team}" if team else ""
    if not found:
        yield Text(f"No way from {start} to {goal}{whose}{f': {why_none}' if why_none else ''}.")
        return
    time = f", {case.travel(found.length)}" if case.profile.movement.speed else ""
    jumps = f", with {counted(len(found.jumps), 'step')} off the floor" if found.jumps else ""
    yield Text(f"{start} to {goal}: {number(found.length)} units{time}{jumps}{whose}", "bold")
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
