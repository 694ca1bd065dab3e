"""Verdicts and comparisons for a terminal. Names pass through rich as Text, never as markup."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from rich.text import Text

from gamespace.checks.framework.result import Result, aligned
from gamespace.phrases import counted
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
        return list(_verdicts(outcome, verbose))
    return list(_changes(outcome, verbose))


def document(maps: Sequence[list[Text]]) -> Iterator[Text]:
    """The maps' lines, with an empty one between any two unless both are a single line."""
    for before, lines in pairwise([[], *filter(None, maps)]):
        if before and (len(before) > 1 or len(lines) > 1):
            yield Text()
        yield from lines


def _changes(outcome: DiffOutcome, verbose: bool) -> Iterator[Text]:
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
    for change in wording.worst_first(comparison.regressions) if verbose else ():
        case = wording.case_of(comparison, change.latest)
        name = f"{change.id} ({case})" if case else change.id
        yield Text()
        yield Text.assemble(("FAIL", "bold red"), f" {name}: {wording.sentence(change)}")
        yield from (Text(f"  {text}") for text in change.latest.explanation(whole=True))
    yield from (Text(), Text(wording.tally(comparison), "dim"))


def _verdicts(outcome: Outcome, verbose: bool) -> Iterator[Text]:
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
        if one.cause.advice:
            yield Text(f"  {one.cause.advice}")
    if smaller := len(causes) - len(shown):
        yield from (Text(), Text(f"and {counted(smaller, 'smaller cause')}", "bold"))
    if ranking := aligned(ranking_of(outcome)):
        yield from (Text(), Text(ranking[0], "dim"), *map(Text, ranking[1:]))


def _the_rest(results: Sequence[Result]) -> str:
    """Such as "9 checks pass. 6 do not apply; --verbose lists them."."""
    failing = {result.id for result in results if result.status == "fail"}
    accepted = {result.id for result in results if result.status == "accepted"}
    passing = len({result.id for result in results if result} - failing - accepted)
    skipped = len({result.id for result in results} - failing - accepted) - passing
    words = "1 check passes" if passing == 1 else f"{passing} checks pass"
    if skipped:
        words += f". {skipped} {'does' if skipped == 1 else 'do'} not apply"
    return f"{words}; --verbose lists them."


def _every_check(outcome: Outcome) -> Iterator[Text]:
    """Each check's verdict, case by case. One that is always skipped comes once, at the end."""
    ran = {result.id for result in outcome.results if result.status != "skipped"}
    cases = [(case, list(some)) for case, some in groupby(outcome.results, lambda r: r.case)]
    for case, results in cases:
        yield Text()
        if len(cases) > 1 or results[0].variant or results[0].matchup:
            yield Text(case, "bold underline")
        for result in results:
            if result.id in ran:
                yield from _verdict(result)
    if never := {result.id: result for result in outcome.results if result.id not in ran}:
        yield Text()
        for result in never.values():
            yield from _verdict(result)


def _verdict(result: Result) -> Iterator[Text]:
    """One check's verdict and explanation, without the case, which a heading names."""
    line = Text(
        f"{result.status.upper()} {result.id}: {result.message}",
        "dim" if result.status == "skipped" else "",
    )
    line.stylize(_STYLES[result.status], 0, len(result.status))
    yield line
    yield from (Text(f"  {text}") for text in result.explanation(whole=True))
