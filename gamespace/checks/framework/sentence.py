"""Sentences and table cells that keep their numbers until they are printed."""

from collections.abc import Iterable

from gamespace.units import Quantity

Cell = str | int | Quantity


class Sentence:
    """A template and its values. Users' names go in as values, so their braces stay text.

    `{gap}` is filled in last, with as many digits as it takes to tell it from the tolerance.

    >>> Sentence("{team} is {gap} ahead", team="{red}").spelled(gap="3.01%")
    '{red} is 3.01% ahead'
    """

    def __init__(self, template: str, /, **values: object) -> None:
        self.template, self.values = template, values

    def spelled(self, gap: str) -> str:
        return self.template.format(gap=gap, **self.values)


def spelled_table(rows: Iterable[Iterable[Cell]]) -> list[list[str]]:
    """A header and its rows as text. A header with no rows is no table."""
    table = [[str(cell) for cell in row] for row in rows]
    return table if len(table) > 1 else []
