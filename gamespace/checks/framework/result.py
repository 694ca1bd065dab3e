"""A check's verdict, as users and reports get it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from gamespace.checks.framework.drawing import Drawing
from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.measurement import Details
from gamespace.checks.framework.standings import Standings
from gamespace.phrases import percent

Status = Literal["pass", "fail", "accepted", "skipped"]

_MOST_ROWS = 8  # of a table that is cut short
_FIGURE = r"-?\d[\d.e+-]*( ?[a-z%/]+)?|-|no way|"  # a cell that is set right


class _DeferredDetails:
    """A field that may be given as a function, which is called when the field is first read."""

    def __get__(self, result: object, owner: type | None = None) -> Details:
        if result is None:
            return dict  # type: ignore[return-value]  # the field's default
        if callable(vars(result)["details"]):
            vars(result)["details"] = vars(result)["details"]()
        details: Details = vars(result)["details"]
        return details

    def __set__(self, result: object, details: Details | Callable[[], Details]) -> None:
        vars(result)["details"] = details


@dataclass(frozen=True, repr=False)
class Result:
    """A check's verdict. It is true if the check passed, or its failure is accepted.

    A studio's check makes one with `comparing` or `counting`. Its id, case, status and tolerance
    are filled in for it.
    """

    message: str = ""
    gap: float | None = None
    values: dict[str, float] = field(default_factory=dict)
    favours: str | None = None
    nodes: list[str] = field(default_factory=list)  # the most responsible first
    table: list[list[str]] = field(default_factory=list)  # a header, then rows
    advice: str = ""  # what to change, if it fails
    details: _DeferredDetails = _DeferredDetails()  # further figures, for scripts
    drawing: Drawing = field(default_factory=Drawing, compare=False)
    findings: Sequence[Finding] = ()  # the largest first
    behind: dict[str, float] = field(default_factory=dict)  # each team's gap to the best, if any
    breaks_rule: bool = False  # it fails, whatever its gap

    id: str = ""
    movement: str = ""
    variant: str | None = None
    matchup: list[str] | None = None
    status: Status = "skipped"
    tolerance: float | None = None
    margin: float | None = None  # in seconds
    seconds: float | None = None  # the size of its largest fault, if that is a time
    reason: str | None = None  # why the failure is accepted
    accepted_by: int | None = None  # the index of that entry in the check's `accept`
    objection: str | None = None  # why an `accept` entry does not cover the failure

    @classmethod
    def comparing(
        cls, values: Mapping[str, float], what: str, *, less_is_better: bool = False, **rest: Any
    ) -> Self:
        """The result of comparing a value between teams.

        >>> Result.comparing({"blue": 50, "red": 40}, "walk", less_is_better=True).message
        "red's walk is 20% better than blue's"
        """
        standings = Standings.of(values, less_is_better=less_is_better)
        message = standings.plain_sentence(what).spelled(
            percent(standings.gap), is_fair=not standings.gap
        )
        known = {name: getattr(standings, name) for name in ("values", "gap", "favours", "behind")}
        return cls(**{"message": message, **known, **rest})

    @classmethod
    def counting(cls, broken: int, cases: int, message: str = "", **rest: Any) -> Self:
        """The result of a rule that must hold in every case. Its gap is the share that break it.

        >>> Result.counting(1, 4, "one shop of four is closed").gap
        0.25
        """
        return cls(message, broken / cases if cases else 0.0, **rest)

    @property
    def passed(self) -> bool:
        return self.status in ("pass", "accepted")

    def __bool__(self) -> bool:
        return self.passed

    @property
    def case(self) -> str:
        """What was checked: "walk", or "flash, rocks_gone, north v south"."""
        return ", ".join(
            filter(None, [self.movement, self.variant, " v ".join(self.matchup or ())])
        )

    @property
    def headline(self) -> str:
        case = f" ({self.case})" if self.variant or self.matchup else ""
        return f"{self.status.upper()} {self.id}{case}: {self.message}"

    def explanation(self, *, whole: bool = False) -> list[str]:
        """The lines under the headline. Unless `whole`, a long table is cut short."""
        rows = self.table if whole else self.table[: _MOST_ROWS + 1]
        lines = aligned(rows)
        if len(rows) < len(self.table):
            lines.append(f"and {len(self.table) - len(rows)} more")
        if self.reason:
            lines.append(f"Accepted: {self.reason}")
        elif self.status == "fail" and self.advice:
            lines.append(self.advice)
        return lines

    def __str__(self) -> str:
        return "\n  ".join([self.headline, *self.explanation()])

    def __repr__(self) -> str:
        return f"<{self.headline}>"


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """A header and its rows as lines. Columns of figures are set right, and those of words left.

    >>> aligned([["team", "walk"], ["blue", "9"]])
    ['team   walk', 'blue      9']
    """
    columns = list(zip(*rows, strict=True))
    widths = [max(len(cell) for cell in column) for column in columns]
    is_figures = [
        index > 0 and all(re.fullmatch(_FIGURE, cell) for cell in column[1:])
        for index, column in enumerate(columns)
    ]
    return [
        "   ".join(
            cell.rjust(width) if right else cell.ljust(width)
            for cell, width, right in zip(row, widths, is_figures, strict=True)
        ).rstrip()
        for row in rows
    ]
