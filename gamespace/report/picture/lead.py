"""The text at the top of a picture: a map's causes, as `gamespace check` tells them."""

import textwrap
from typing import Any, NamedTuple

from gamespace.checks.framework.result import aligned
from gamespace.model.case import Case
from gamespace.phrases import counted
from gamespace.report import palette
from gamespace.report.outcome import DiffOutcome, Outcome
from gamespace.report.text.causes import leading_causes, ranking_of

_MOST_CAUSES, _MOST_TEAMS = 6, 12
_LETTERS_AN_INCH = 12.5  # of bold text, which is the widest

MESSAGE: dict[str, Any] = {"size": 9.5, "weight": "bold"}
_FAILS: dict[str, Any] = {"size": 9, "color": palette.STATUS["fail"]}
_PLAIN: dict[str, Any] = {"size": 9}
NOTE: dict[str, Any] = {"size": 9, "style": "italic"}
_TABLE: dict[str, Any] = {"size": 8, "family": "monospace"}


class Paragraph(NamedTuple):
    """Some text in one of matplotlib's text styles. With no text, it is an empty line."""

    text: str = ""
    style: dict[str, Any] = _PLAIN

    def lines(self, inches: float) -> list[tuple[str, dict[str, Any]]]:
        wrapped = textwrap.wrap(self.text, int(inches * _LETTERS_AN_INCH)) or [""]
        return [(line, self.style) for line in wrapped]


def lead_of(outcome: Outcome | DiffOutcome, drawn: Case) -> list[Paragraph]:
    """What stands between the verdict and the panels, which show the case that is `drawn`."""
    blocks = []
    if outcome.error:
        blocks.append([Paragraph(text, _FAILS) for text in outcome.error.problems])
    for told in leading_causes(outcome)[:_MOST_CAUSES]:
        block = [(told.message, MESSAGE), (told.checks, _FAILS), (told.cause.advice, _PLAIN)]
        blocks.append([Paragraph(text, style) for text, style in block if text])
    if smaller := outcome.causes[_MOST_CAUSES:]:
        blocks.append([Paragraph(f"and {counted(len(smaller), 'smaller cause')}", MESSAGE)])
    if ranking := ranking_of(outcome):
        rows = aligned(ranking[: _MOST_TEAMS + 1])
        if rest := ranking[len(rows) :]:
            rows.append(f"and {len(rest)} more")
        blocks.append([Paragraph(row, _TABLE) for row in rows])
    notes = [f"Note: {note}" for note in outcome.notes]
    if len({(result.variant, result.movement) for result in outcome.results}) > 1:
        variant = drawn.map.variant_name or "no variant"
        notes.append(f"The panels show {drawn.movement}, with {variant}.")
    if notes:
        blocks.append([Paragraph(note, NOTE) for note in notes])
    # An empty line goes between the blocks.
    return [paragraph for block in blocks for paragraph in [Paragraph(), *block]][1:]
