"""What a built-in check returns: numbers and findings, which have no verdict or words yet."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from gamespace.checks.framework.drawing import Drawing
from gamespace.checks.framework.finding import Finding, SmallDifferences
from gamespace.checks.framework.sentence import Cell, Sentence
from gamespace.checks.framework.standings import Standings
from gamespace.units import Quantity, Unit

Details = dict[str, Any]


@dataclass(frozen=True)
class Measurement:
    """All that a check found in one case."""

    summary: Sentence
    gap: float  # from 0 to 1; the check fails if it is over the tolerance
    findings: Sequence[Finding] = ()  # the largest first
    values: dict[str, float] = field(default_factory=dict)  # by team
    favours: str | None = None
    behind: dict[str, float] = field(default_factory=dict)  # each team's gap to the best, if any
    breaks_rule: bool = False  # it fails, whatever its gap
    is_timed: bool = False  # its faults are times, so with none their size is 0 s
    table: Sequence[Sequence[Cell]] = ()  # a header, then rows
    details: Details | Callable[[], Details] = field(default_factory=dict)  # a function if costly
    drawing: Drawing = field(default_factory=Drawing)

    @classmethod
    def comparing(
        cls, standings: Standings, summary: Sentence, findings: Sequence[Finding], **rest: Any
    ) -> Self:
        """The measurement of a check that compares the teams. `rest` holds any other fields.

        If the standings are even, the findings are dropped. If they are not and there is no
        finding, one is added that blames many small differences.
        """
        names = "values", "favours", "behind"
        known = {name: getattr(standings, name) for name in names} | rest
        if standings.gap and not findings:
            size = Quantity(standings.gap, Unit.SHARE)
            findings = [
                SmallDifferences(size=size, favours=standings.best, against=standings.worst)
            ]
        is_uneven = standings.gap or rest.get("breaks_rule")
        return cls(summary, standings.gap, findings if is_uneven else (), **known)

    @classmethod
    def counting(
        cls, findings: Sequence[Finding], cases: int, summary: Sentence, **rest: Any
    ) -> Self:
        """The measurement of a rule. Its gap is the share of its cases that break it."""
        return cls(summary, len(findings) / cases if cases else 0.0, findings, **rest)

    def along_with(self, other: "Measurement | None", tolerance: float) -> "Measurement":
        """Adds a second comparison that the same check makes. The one with the wider gap speaks.

        The values, table and details stay this one's. The narrower one keeps its findings only if
        it fails too.
        """
        if other is None or not other.gap:
            return self
        wider, narrower = (other, self) if other.gap > self.gap else (self, other)
        findings = [
            replace(one, own_gap=one.own_gap or part.gap)
            for part in ([wider, narrower] if narrower.gap > tolerance else [wider])
            for one in part.findings
        ]
        own = {name: getattr(self, name) for name in ("values", "table", "details", "is_timed")}
        return replace(wider, findings=findings, **own)

    @property
    def seconds(self) -> float | None:
        """The size of its largest fault in seconds, or None if no fault is a time."""
        times = [one.size.seconds for one in self.findings if one.size.seconds is not None]
        return max(times, default=0.0 if self.is_timed and not self.gap else None)
