"""Sentences and table cells that keep their numbers until they are printed."""

from collections.abc import Iterable

from gamespace.units import Quantity

Cell = str | int | Quantity


class Sentence:
    """A template and its values. Users' names go in as values, so their braces stay text.

    Which words fit is known only with the verdict. Then `{gap}` is filled in, and `{finding}`
    with the largest finding. `if_fair` replaces the template if the check passes.

    >>> Sentence("{team} is {gap} ahead", team="{red}").spelled(gap="3.01%")
    '{red} is 3.01% ahead'
    """

    def __init__(self, template: str, /, if_fair: str | None = None, **values: object) -> None:
        self.template, self.if_fair, self.values = template, if_fair, values

    def spelled(self, gap: str, finding: str = "", *, is_fair: bool = False) -> str:
        template = self.if_fair if is_fair and self.if_fair else self.template
        return template.format(gap=gap, finding=finding, **self.values)


def spelled_table(rows: Iterable[Iterable[Cell]]) -> list[list[str]]:
    """A header and its rows as text. A header with no rows is no table."""
    table = [[str(cell) for cell in row] for row in rows]
    return table if len(table) > 1 else []
