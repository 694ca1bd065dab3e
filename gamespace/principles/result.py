"""What a check finds."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from gamespace.principles.layer import Layer

Status = Literal["pass", "fail", "accepted", "skipped"]

NOISE = 1e-7
"""Values that differ by a smaller share than this are equal."""

_MOST_ROWS = 8
_FIGURE = r"-?\d[\d.e+-]*( ?[a-z%/]+)?|-|no way|"


@dataclass(frozen=True, repr=False)
class Result:
    """A check's verdict. It is true if the check passed, or its failure is accepted.

    A check gives the findings; its id, movement, status and tolerance are filled in for it.
    """

    message: str = ""
    gap: float | None = None
    values: dict[str, float] = field(default_factory=dict)
    favours: str | None = None
    nodes: list[str] = field(default_factory=list)  # the most responsible first
    table: list[list[str]] = field(default_factory=list)  # a header, then rows
    advice: str = ""  # what to change, if it fails
    details: dict[str, Any] = field(default_factory=dict)  # further figures, for scripts
    layer: Layer = field(default_factory=Layer, compare=False)
    behind: list[str] = field(default_factory=list)  # the teams that are worse off than the best
    breaks_rule: bool = False  # it fails, whatever its gap

    id: str = ""
    movement: str = ""
    variant: str | None = None
    matchup: list[str] | None = None
    status: Status = "skipped"
    tolerance: float | None = None
    reason: str | None = None  # why the failure is accepted

    @classmethod
    def comparing(
        cls,
        values: Mapping[str, float],
        what: str,
        *,
        less_is_better: bool = False,
        **findings: Any,
    ) -> Self:
        """The result of comparing a value between teams: "red's `what` is 6.2% better than…"."""
        best, worst = best_and_worst(values, less_is_better)
        gap = gap_of(values)
        if gap:
            message = f"{best}'s {what} is {percent(gap)} better than {worst}'s"
        else:
            message = f"{what} is the same for {'both' if len(values) == 2 else 'all'} teams"
        found: dict[str, Any] = {
            "message": message,
            "gap": gap,
            "favours": leader(values, less_is_better),
            "behind": [team for team in values if gap_of([values[team], values[best]])],
        }
        return cls(values={team: float(values[team]) for team in values}, **found | findings)

    @classmethod
    def counting(cls, broken: int, cases: int, message: str = "", **findings: Any) -> Self:
        """The result of a rule that must hold in every case. Its gap is the share that break it."""
        return cls(message, broken / cases if cases else 0.0, **findings)

    def as_even(self) -> Self:
        """This comparison, if its values differ by too little to count."""
        return replace(self, gap=0.0, favours=None, behind=[])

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
        widths = [max(len(cell) for cell in column) for column in zip(*rows, strict=True)]
        # Columns of figures are set right, and columns of words left.
        is_figures = [
            index > 0 and all(re.fullmatch(_FIGURE, cell) for cell in column[1:])
            for index, column in enumerate(zip(*rows, strict=True))
        ]
        lines = [
            "   ".join(
                cell.rjust(width) if right else cell.ljust(width)
                for cell, width, right in zip(row, widths, is_figures, strict=True)
            ).rstrip()
            for row in rows
        ]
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


def gap_of(values: Mapping[str, float] | Sequence[float]) -> float:
    """(largest - smallest) / largest."""
    numbers = list(values.values() if isinstance(values, Mapping) else values)
    largest, smallest = max(numbers), min(numbers)
    if largest == smallest:
        return 0.0
    gap = 1.0 if math.isinf(largest) else (largest - smallest) / max(largest, -smallest)
    return float(gap) if gap > NOISE else 0.0


def best_and_worst(values: Mapping[str, float], less_is_better: bool = False) -> tuple[str, str]:
    ranked = sorted(sorted(values), key=values.__getitem__, reverse=not less_is_better)
    return ranked[0], ranked[-1]


def leader(values: Mapping[str, float], less_is_better: bool = False) -> str | None:
    """The best team, or None if the best tie."""
    top_two = sorted(values.values(), reverse=not less_is_better)[:2]
    return best_and_worst(values, less_is_better)[0] if gap_of(top_two) else None


def worst_rank(ranks: Sequence[Mapping[str, float]]) -> int:
    """Of the teams' best values, their second best and so on, the first with the largest gap."""
    return max(range(len(ranks)), key=lambda rank: round(gap_of(ranks[rank]), 7))


def percent(share: float) -> str:
    """A share to one decimal, or two under 2%, where tolerances are decided."""
    text = f"{share * 100:.{2 if share < 0.02 else 1}f}".rstrip("0").rstrip(".")
    return f"{share * 100:.1g}%" if share and text == "0" else f"{text}%"
