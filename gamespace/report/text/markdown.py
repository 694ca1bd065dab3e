"""GitHub's Markdown, for a pull request or a job's summary: the causes, and the rest folded."""

import re
from collections.abc import Iterator, Sequence

from gamespace.changes import Comparison
from gamespace.phrases import counted, percent
from gamespace.report.outcome import DiffOutcome, Outcome
from gamespace.report.text import wording
from gamespace.report.text.causes import leading_causes, ranking_of

# Markup, and what GitHub would turn into a link or an emoji. An underscore in a word is neither.
_MARKUP = re.compile(r"[\\`*\[\]<>|~&$#@]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.")
_MOST_CAUSES, _MOST_CHECKS = 10, 40  # a pull request's comment holds 65,536 characters


def map_section(outcome: Outcome | DiffOutcome) -> str:
    """One map's verdict, causes and tables."""
    if isinstance(outcome, DiffOutcome) and outcome.is_unchanged:
        return f"✅ {_text(outcome.name)} is unchanged."
    return "\n\n".join(_blocks(outcome))


def document(sections: Sequence[str]) -> str:
    """The maps' sections. Those that are a single line, of unchanged maps, come last."""
    return "\n\n".join(sorted(sections, key=lambda section: "\n" not in section)) + "\n"


def _blocks(outcome: Outcome | DiffOutcome) -> Iterator[str]:
    yield f"## {'✅' if outcome.passed else '❌'} {_text(outcome.name)} {outcome.verdict}"
    if outcome.error:
        yield f"**Cannot be checked:** {_text(str(outcome.error.path))}"
        yield "\n".join(f"- Error: {_text(problem)}" for problem in outcome.error.problems)
        return
    yield from _causes(outcome)
    yield from (f"Note: {_text(note)}" for note in outcome.notes)
    if isinstance(outcome, Outcome):
        yield f"{outcome.tally} in {_text(outcome.path)}"
        yield _verdicts(outcome)
    elif outcome.comparison is not None:
        yield f"Compares {_text(outcome.path)} with {_text(outcome.against)}."
        yield from _changes(outcome.comparison)


def _causes(outcome: Outcome | DiffOutcome) -> Iterator[str]:
    causes = leading_causes(outcome)
    for one in causes[:_MOST_CAUSES]:
        yield f"### {_text(one.message)}"
        yield f"It {_text(one.checks)}. {_text(one.cause.advice)}".rstrip()
    if smaller := len(causes[_MOST_CAUSES:]):
        yield f"and {counted(smaller, 'smaller cause')}"
    if ranking := ranking_of(outcome):
        yield _table(ranking[0], ranking[1:])


def _verdicts(outcome: Outcome) -> str:
    order = ["fail", "accepted", "pass", "skipped"]
    rows = [
        [
            one.id,
            one.case,
            one.status,
            "" if one.gap is None else percent(one.gap),
            one.message + (f". Accepted: {one.reason}" if one.reason else ""),
        ]
        for one in sorted(outcome.results, key=lambda one: order.index(one.status))
    ]
    return _folded("All checks", ["check", "case", "verdict", "gap", "finding"], rows)


def _changes(comparison: Comparison) -> Iterator[str]:
    yield from (f"⚠️ {_text(line)}" for line in wording.stopped(comparison))
    for section in wording.sections(comparison):
        if section.title != "Checks":
            yield f"#### {section.title}"
            yield _table(section.header, section.rows, section.left_out)
    checks = wording.checks_table(comparison, whole=True)
    yield _folded(wording.tally(comparison), checks.header, checks.rows)


def _table(header: Sequence[str], rows: Sequence[Sequence[str]], left_out: int = 0) -> str:
    lines = [f"| {' | '.join(map(_text, row))} |" for row in [header, ["---"] * len(header), *rows]]
    return "\n".join(lines) + (f"\n\nand {left_out} more" if left_out else "")


def _folded(summary: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    body = _table(header, rows[:_MOST_CHECKS], len(rows[_MOST_CHECKS:]))
    return f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>"


def _text(text: str) -> str:
    """Text on one line, with its markup escaped."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.splitlines()))
