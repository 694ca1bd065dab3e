"""A table on the terminal, set as those of the checks are."""

from collections.abc import Iterator

from rich.text import Text

from gamespace.checks.framework.result import aligned


def table_lines(rows: list[list[str]]) -> Iterator[Text]:
    """A table's lines. Its first row is the header."""
    for at, line in enumerate(aligned(rows)):
        yield Text(f"  {line}", "" if at else "dim")
