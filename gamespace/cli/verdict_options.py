"""The options that `check` and `diff` share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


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
SummaryOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Also append the verdicts to this file, as Markdown."),
]


def check_ids(only: list[str] | None) -> list[str]:
    """The ids in the --only options, each of which may list several with commas."""
    return [name.strip() for names in only or () for name in names.split(",")]
