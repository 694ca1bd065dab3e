"""GitHub's Markdown, for a pull request or a job's summary: what failed first, the rest folded."""

import re
from collections.abc import Iterator, Sequence

from gamespace.changes import Comparison
from gamespace.checks.framework.result import Result
from gamespace.phrases import percent
from gamespace.report.outcome import DiffOutcome, Outcome
from gamespace.report.text import wording

# Markup, and what GitHub would turn into a link or an emoji. An underscore in a word is neither.
_MARKUP = re.compile(r"[\\`*\[\]<>|~&$#@]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.")


def markdown(outcomes: Sequence[Outcome | DiffOutcome]) -> str:
    return "\n\n".join(block for outcome in outcomes for block in _blocks(outcome)) + "\n"


def _blocks(outcome: Outcome | DiffOutcome) -> Iterator[str]:
    yield f"## {'✅' if outcome.passed else '❌'} {_text(outcome.name)}"
    if outcome.error:
        yield f"**Cannot be checked:** {_text(str(outcome.error.path))}"
        yield "\n".join(f"- Error: {_text(problem)}" for problem in outcome.error.problems)
    elif isinstance(outcome, Outcome):
        yield f"**{outcome.tally}** in {_text(outcome.path)}"
        yield from _verdicts(outcome)
    elif outcome.comparison is not None:
        yield f"**{wording.tally(outcome.comparison)}**"
        yield f"Compares {_text(outcome.path)} with {_text(outcome.against)}."
        yield from _changes(outcome.comparison)


def _verdicts(outcome: Outcome) -> Iterator[str]:
    yield from (f"Note: {_text(note)}" for note in outcome.notes)
    for result in outcome.results:
        if result.status == "fail":
            yield from _failure(result, result.message)
    rows = [
        [
            one.id,
            one.case,
            one.status,
            "" if one.gap is None else percent(one.gap),
            one.message + (f". Accepted: {one.reason}" if one.reason else ""),
        ]
        for one in outcome.results
    ]
    yield _folded("All checks", _table(["check", "case", "verdict", "gap", "finding"], rows))


def _changes(comparison: Comparison) -> Iterator[str]:
    yield from (f"Note: {_text(note)}" for note in comparison.notes)
    for change in wording.by_weight(comparison.checks):
        if change.is_regression:
            yield from _failure(change.latest, wording.sentence(change))
        elif change.trend == "stopped":
            case = f"{change.id} ({change.latest.case})"
            yield f"⚠️ {_text(case)} is {_text(wording.sentence(change))}"
    *changes, checks = wording.sections(comparison)
    for section in changes:
        yield f"### {section.title}"
        yield _table(section.header, section.rows, section.left_out)
    yield _folded("Each check's gap, before and after", _table(checks.header, checks.rows))


def _failure(result: Result, message: str) -> Iterator[str]:
    yield f"### ❌ {_text(result.id)} ({_text(result.case)})"
    yield f"**Finding:** {_text(message)}"
    if len(result.table) > 1:
        header, *rows = result.table
        yield _table(header, rows[: wording.MOST_ROWS], len(rows[wording.MOST_ROWS :]))
    if result.advice:
        yield f"**Advice:** {_text(result.advice)}"


def _table(header: Sequence[str], rows: Sequence[Sequence[str]], left_out: int = 0) -> str:
    lines = [f"| {' | '.join(map(_text, row))} |" for row in [header, ["---"] * len(header), *rows]]
    return "\n".join(lines) + (f"\n\nand {left_out} more" if left_out else "")


def _folded(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>"


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.splitlines()))
