"""What can be wrong with the runs to a map's objectives."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from gamespace.checks.framework.finding import Finding
from gamespace.checks.measures.runs import Leg, Run, Site
from gamespace.checks.measures.terms import Coordinates, names_of
from gamespace.checks.reasons.detours import (
    advice_on_walls,
    blocked_at,
    is_by_walls,
    straight_lines,
)
from gamespace.checks.reasons.misplaced import Misplaced
from gamespace.checks.reasons.odd_bases import FindingFromBase, bases_behind
from gamespace.model.case import Case
from gamespace.units import Quantity, Unit


@dataclass(frozen=True, kw_only=True)
class UnevenRun(FindingFromBase):
    """One team's run is shorter than another's of the same kind. Its size is the difference."""

    short: Run
    long: Run
    walks: tuple[Quantity, Quantity]
    is_by_walls: bool  # whether the two are about as long in a straight line
    wall: Coordinates | None = None  # where the longer is blocked
    misplaced: Misplaced | None = None  # if a move of an objective is known to even the runs

    @property
    def subjects(self) -> set[Hashable]:
        walls = [("walls", self.against)] if self.is_by_walls else []
        return {*self.nodes, *walls, *self.odd_subjects}

    @property
    def message(self) -> str:
        if self.long.length == np.inf:
            return f"{self.against} has no way from {self.long.start.name} to {self.long.end.name}"
        lead = f"{self.comparison} ({self.walks[0]} against {self.walks[1]})"
        return self.blaming_base(lead) if self.odd else lead

    @property
    def comparison(self) -> str:
        own, other = self.short.end.name, self.long.end.name
        does = "does" if own == other else f"reaches {other}"
        sooner = self.size.in_full
        return f"{self.favours} reaches {own} {sooner} sooner than {self.against} {does}"

    @property
    def advice(self) -> str:
        if self.long.length == np.inf:
            return f"Open a way for {self.against}, or add a link."
        if remedy := self.odd or self.misplaced:
            return remedy.advice
        if self.is_by_walls:
            return advice_on_walls(self.against, self.long.end.name, self.wall)
        return self.remedy(Quantity(self.long.length - self.short.length, Unit.LENGTH))

    def remedy(self, by: Quantity) -> str:
        own, other = self.short.end.name, self.long.end.name
        if own == other:
            return f"Open or shorten {self.against}'s way to {own}."
        return (
            f"Move {own} {by.in_full} away from {self.favours}'s base, "
            f"or {other} as far towards {self.against}'s."
        )


@dataclass(frozen=True, kw_only=True)
class ShorterWayHome(UnevenRun):
    """One team carries its rival's objective home sooner."""

    @property
    def comparison(self) -> str:
        return (
            f"{self.favours}'s way home from {self.short.start.name} is {self.size.in_full} "
            f"shorter than {self.against}'s from {self.long.start.name}"
        )

    def remedy(self, by: Quantity) -> str:
        return (
            f"Give {self.against} a way home as short, "
            f"or take away the drop, gate or link that shortens {self.favours}'s."
        )


@dataclass(frozen=True, kw_only=True)
class LaterDefence(UnevenRun):
    """One team is later at its own objective, which cuts its lead over the attackers."""

    precedence = 3  # a moved objective changes the attack too, and that is plainer to read

    @property
    def comparison(self) -> str:
        return (
            f"{self.favours} can defend {self.short.end.name} {self.size.in_full} sooner "
            f"than {self.against} can defend {self.long.end.name}"
        )

    def remedy(self, by: Quantity) -> str:
        return (
            f"Bring {self.long.end.name} and {self.long.start.name} {by.in_full} closer together, "
            f"or move {self.short.end.name} and {self.short.start.name} as far apart."
        )


def uneven_run(case: Case, leg: Leg, short: Run, long: Run) -> UnevenRun:
    """The finding for two teams' runs of one kind."""
    kind, blamed = {
        Leg.HOME: (ShorterWayHome, [long.start, short.start]),
        Leg.DEFENCE: (LaterDefence, [long.end, short.end]),
    }.get(leg, (UnevenRun, [short.end, long.end]))
    near, far = (straight_lines(case, [one.start], [one.end])[0] for one in (short, long))
    lead, odd, is_walled = long.length - short.length, None, False
    own, other = (short.start, long.start) if leg is Leg.HOME else (short.end, long.end)
    misplaced = Misplaced.behind(case, short.team, long.team, own, other)
    if leg is not Leg.HOME:  # which starts at no base, and may differ by a drop or a gate
        odd = bases_behind(case, short.team, long.team, [own, other], lead)
        is_walled = not (odd or misplaced) and is_by_walls(lead, far - near)
        if own == other and not (odd or misplaced or is_walled):
            misplaced = Misplaced.by_walks(case, short.team, long.team, own)
    return kind(
        size=case.travel(lead),
        nodes=names_of(blamed),
        favours=short.team,
        against=long.team,
        short=short,
        long=long,
        walks=(case.travel(short.length), case.travel(long.length)),
        is_by_walls=is_walled,
        wall=blocked_at(case, short, long) if is_walled else None,
        odd=odd,
        misplaced=misplaced,
    )


@dataclass(frozen=True, kw_only=True)
class NothingToDefend(Finding):
    """Some teams have an objective and one has none, on a map that is not said to be asymmetric."""

    @property
    def message(self) -> str:
        return f"{self.against} must defend {self.nodes[0]}, and {self.favours} has no objective"

    @property
    def advice(self) -> str:
        return (
            f"Give {self.favours} an objective too or, if it only attacks, "
            "put asymmetric = true at the top of the map file."
        )


@dataclass(frozen=True, kw_only=True)
class AttackersFirst(Finding):
    """Attackers are at a site before its defenders. Its size is by how much."""

    site: Site
    walks: tuple[Quantity, Quantity]  # the attackers', and the defenders'

    @property
    def subjects(self) -> set[Hashable]:
        return {*self.nodes}

    @property
    def message(self) -> str:
        if self.site.defence.length == np.inf:
            return f"{self.against} has no way to {self.nodes[0]}, which it defends"
        return (
            f"{self.favours} reaches {self.nodes[0]} {self.size.in_full} before {self.against}, "
            f"who defends it ({self.walks[0]} against {self.walks[1]})"
        )

    @property
    def advice(self) -> str:
        if self.site.defence.length == np.inf:
            return f"Open a way for {self.against}, or add a link."
        by = Quantity(-self.site.lead, Unit.LENGTH).in_full
        return (
            f"Lengthen {self.favours}'s way to {self.nodes[0]} by more than {by}, "
            f"or shorten {self.against}'s."
        )
