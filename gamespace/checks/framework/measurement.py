"""What a built-in check returns: numbers and findings, which have no verdict or words yet."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from gamespace.checks.framework.drawing import Drawing
from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.sentence import Cell, Sentence
from gamespace.units import Quantity, Unit

NOISE = 1e-7
"""Values that differ by a smaller share than this are equal."""

Details = dict[str, Any]


@dataclass(frozen=True)
class Standings:
    """One value for each team, and how far apart the best and the worst team are.

    >>> walks = Standings.of({"blue": 50, "red": 40}, less_is_better=True)
    >>> walks.best, walks.worst, walks.gap
    ('red', 'blue', 0.2)
    """

    values: dict[str, float]
    best: str
    worst: str
    gap: float
    favours: str | None  # the best team, unless the best tie
    behind: list[str]  # the teams that are worse off than the best

    @classmethod
    def of(cls, values: Mapping[str, float], *, less_is_better: bool = False) -> Self:
        values = {team: float(value) for team, value in values.items()}
        ranked = sorted(sorted(values), key=values.__getitem__, reverse=not less_is_better)
        best = ranked[0]
        favours = best if gap_of([values[team] for team in ranked[:2]]) else None
        behind = [team for team in values if gap_of([values[team], values[best]])]
        return cls(values, best, ranked[-1], gap_of(values), favours, behind)

    def as_even(self) -> Self:
        """These standings, if the values differ by too little to count."""
        return replace(self, gap=0.0, favours=None, behind=[])

    def sentence(
        self, uneven: str, even: str, unit: Unit | Callable[[float], Quantity], **more: object
    ) -> Sentence:
        """One of two templates, which may name `best`, `worst`, their `most` and `least`."""
        most, least = (
            Quantity(self.values[team], unit) if isinstance(unit, Unit) else unit(self.values[team])
            for team in (self.best, self.worst)
        )
        known = {"best": self.best, "worst": self.worst, "most": most, "least": least}
        return Sentence(uneven if self.gap else even, **known, **more)

    def plain_sentence(self, what: str) -> Sentence:
        """Such as "red's access is 6.2% better than blue's"."""
        return self.sentence(
            "{best}'s {what} is {gap} better than {worst}'s",
            "{what} is the same for {all} teams",
            Unit.VALUE,
            what=what,
            all="both" if len(self.values) == 2 else "all",
        )


@dataclass(frozen=True)
class Measurement:
    """All that a check found in one case."""

    summary: Sentence
    gap: float  # from 0 to 1; the check fails if it is over the tolerance
    findings: Sequence[Finding] = ()  # the largest first
    values: dict[str, float] = field(default_factory=dict)  # by team
    favours: str | None = None
    behind: list[str] = field(default_factory=list)
    breaks_rule: bool = False  # it fails, whatever its gap
    table: Sequence[Sequence[Cell]] = ()  # a header, then rows
    details: Details | Callable[[], Details] = field(default_factory=dict)  # a function if costly
    drawing: Drawing = field(default_factory=Drawing)

    @classmethod
    def comparing(
        cls, standings: Standings, summary: Sentence, findings: Sequence[Finding], **rest: Any
    ) -> Self:
        """Of a check that sets the teams against each other. Even standings have no findings."""
        names = "values", "favours", "behind"
        known = {name: getattr(standings, name) for name in names} | rest
        is_uneven = standings.gap or rest.get("breaks_rule")
        return cls(summary, standings.gap, findings if is_uneven else (), **known)

    @classmethod
    def counting(
        cls, findings: Sequence[Finding], cases: int, summary: Sentence, **rest: Any
    ) -> Self:
        """Of a rule that must hold in every case. Its gap is the share of them that break it."""
        return cls(summary, len(findings) / cases if cases else 0.0, findings, **rest)


def gap_of(values: Mapping[str, float] | Sequence[float]) -> float:
    """(largest - smallest) / largest.

    >>> gap_of([30, 40])
    0.25
    """
    numbers = list(values.values() if isinstance(values, Mapping) else values)
    largest, smallest = max(numbers), min(numbers)
    if largest == smallest:
        return 0.0
    gap = 1.0 if math.isinf(largest) else (largest - smallest) / max(largest, -smallest)
    return float(gap) if gap > NOISE else 0.0


def worst_rank(ranks: Sequence[Mapping[str, float]]) -> int:
    """Of the teams' best values, their second best and so on, the first with the largest gap."""
    return max(range(len(ranks)), key=lambda rank: round(gap_of(ranks[rank]), 7))
