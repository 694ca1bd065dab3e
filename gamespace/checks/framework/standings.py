"""How the teams stand against each other in one value."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Self

from gamespace.checks.framework.sentence import Sentence
from gamespace.units import Quantity, Unit

NOISE = 1e-7
"""Values that differ by a smaller share than this are equal: it is the rounding of arithmetic."""

_ABOUT = 0.05  # values that differ by a larger share are not called about the same

Lead = Callable[[str, str], float]
"""The gap that the margin leaves between a team and one that is worse off."""


@dataclass(frozen=True)
class Standings:
    """One value for each team, and the two teams that are farthest apart.

    >>> walks = Standings.of({"blue": 50, "red": 40}, less_is_better=True)
    >>> walks.best, walks.worst, walks.gap
    ('red', 'blue', 0.2)
    """

    values: dict[str, float]
    best: str
    worst: str
    leads: dict[str, float]  # the best team's gap over each other team

    @classmethod
    def of(
        cls,
        values: Mapping[str, float],
        lead: Lead | None = None,
        *,
        less_is_better: bool = False,
        out_of: float | None = None,
    ) -> Self:
        """Ranks the teams, and finds the two with the largest gap between them.

        A gap is the difference as a share of the larger value, or of `out_of`. Where `lead` gives
        a smaller gap for two teams, that counts instead.
        """
        values = {team: float(value) for team, value in values.items()}
        # Teams that differ only by rounding stand in the order of their names.
        ranked = sorted(
            sorted(values),
            key=lambda team: float(f"{values[team]:.9g}"),
            reverse=not less_is_better,
        )

        def exact(pair: tuple[str, str]) -> float:
            two = [values[team] for team in pair]
            return gap_of(two) * (max(two) / out_of if out_of else 1)

        @cache
        def counted(pair: tuple[str, str]) -> float:
            gap = exact(pair)
            if gap and lead:
                gap = min(gap, lead(*pair))
            return float(gap) if gap > NOISE else 0.0

        # `lead` may be costly, so it is asked only about the pairs that could be farther apart.
        farthest = ranked[0], ranked[-1]
        for pair in sorted(combinations(ranked, 2), key=exact, reverse=True):
            if exact(pair) > counted(farthest) and counted(pair) > counted(farthest) + NOISE:
                farthest = pair
        best, worst = farthest
        below = ranked[ranked.index(best) + 1 :]
        leads = {
            team: counted((best, team)) if team in below else 0.0 for team in values if team != best
        }
        return cls(values, best, worst, leads)

    @property
    def gap(self) -> float:
        return self.leads.get(self.worst, 0.0)

    @property
    def favours(self) -> str | None:
        """The best team, unless another is as well off."""
        return self.best if self.gap and all(self.leads.values()) else None

    @property
    def behind(self) -> dict[str, float]:
        """The teams that are worse off than the best, each with its gap."""
        return {team: lead for team, lead in self.leads.items() if lead}

    def trailing(self, tolerance: float) -> list[str]:
        """The worst team if there is a gap, and any other that is behind by over the tolerance."""
        others = [
            team for team in self.behind if self.leads[team] > tolerance and team != self.worst
        ]
        return [self.worst, *others] if self.gap else []

    @property
    def are_far_apart(self) -> bool:
        """Whether the values differ by too much to be called about the same, whatever the gap."""
        return gap_of(self.values) > _ABOUT

    def sentence(
        self,
        unfair: str,
        fair: str,
        unit: Unit | Callable[[float], Quantity],
        *,
        what: str = "",
        **more: object,
    ) -> Sentence:
        """Two templates that may name `best` and `worst`, and their values `most` and `least`.

        `{about}` is "about " unless the values are equal, and `{all}` is "both" or "all". Values
        may pass that are far apart, and then `fair` gives way to the two extremes of `what`.

        >>> close = Standings.of({"blue": 2, "red": 1}, lead=lambda one, other: 0)
        >>> close.sentence("", "all even", Unit.VALUE, what="gold").spelled("0%", is_fair=True)
        'gold is 2 for blue and 1 for red, which the margin allows for'
        """
        sizes = {
            team: Quantity(value, unit) if isinstance(unit, Unit) else unit(value)
            for team, value in self.values.items()
        }
        high, low = (end(self.values, key=self.values.__getitem__) for end in (max, min))
        if what and self.are_far_apart:
            fair = "{what} is {extremes}" + ("" if self.gap else ", which the margin allows for")
        return Sentence(
            unfair,
            fair,
            best=self.best,
            worst=self.worst,
            most=sizes[self.best],
            least=sizes[self.worst],
            about="about " if self.gap or gap_of(self.values) else "",
            all="both" if len(self.values) == 2 else "all",
            what=what,
            extremes=f"{sizes[high]} for {high} and {sizes[low]} for {low}",
            **more,
        )

    def plain_sentence(self, what: str, *, with_finding: bool = False) -> Sentence:
        """Such as "red's access is 6.2% better than blue's"."""
        unfair = "{best}'s {what} is {gap} better than {worst}'s"
        return self.sentence(
            unfair + ": {finding}" if with_finding else unfair,
            "{what} is {about}the same for {all} teams",
            Unit.VALUE,
            what=what,
        )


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


def widest(ranks: Sequence[Standings]) -> int:
    """The index of the first of several comparisons that has the largest gap."""
    return max(range(len(ranks)), key=lambda rank: round(ranks[rank].gap, 7))


def most_telling(ranks: Sequence[Standings]) -> int:
    """The `widest` or, if none has a gap, the one whose values differ most.

    A sentence that is true of that one is true of them all.
    """
    if any(one.gap for one in ranks):
        return widest(ranks)
    return max(range(len(ranks)), key=lambda rank: round(gap_of(ranks[rank].values), 7))
