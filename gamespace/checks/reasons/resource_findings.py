"""The findings that all checks on resources share, so that they meet as causes."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from gamespace.checks.framework.drawing import Line
from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.sentence import Cell
from gamespace.checks.framework.standings import Standings
from gamespace.checks.measures.symmetry.copies import Copies
from gamespace.checks.measures.terms import Coordinates, names_of, walk_from_base
from gamespace.checks.reasons.detours import advice_on_walls, near
from gamespace.checks.reasons.misplaced import Misplaced
from gamespace.checks.reasons.odd_bases import FindingFromBase
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.phrases import coordinates, listed, number
from gamespace.units import Quantity, Unit


@dataclass(frozen=True, kw_only=True)
class ResourceFinding(Finding):
    """A resource of the favoured team differs from its counterpart for the other team."""

    own: Node
    counterpart: Node  # the same node, if it is in the middle or there is none like it
    walks: tuple[Quantity, Quantity]  # each team's, to its own
    share: float  # of all that favours the team

    @property
    def identity(self) -> Hashable:
        return type(self), frozenset(names_of([self.own, self.counterpart]))

    @property
    def subjects(self) -> set[Hashable]:
        return {self.own.name, self.counterpart.name}


@dataclass(frozen=True, kw_only=True)
class NearerResource(ResourceFinding):
    """The resource is nearer than its counterpart. Its size is the difference between the walks."""

    length: float  # that difference, in the map's units
    is_by_walls: bool = False  # whether the straight lines from the bases are alike
    is_in_place: bool = False  # whether the two lie where the map's symmetry puts them
    is_duel: bool = False  # whether the teams are two spawns, which are not called bases
    lack: Copies | None = None  # if it has no counterpart, and is not meant to be shared
    misplaced: Misplaced | None = None  # if a move is known to even the walks
    wall: Coordinates | None = None  # where the longer walk is blocked

    @property
    def subjects(self) -> set[Hashable]:
        """One wall lengthens the walks to all that lies behind it."""
        is_placed_alike = self.is_in_place or self.own == self.counterpart
        walls = [("walls", self.against)] if self.is_by_walls and is_placed_alike else []
        return {*super().subjects, *walls, *self._with_copies}

    @property
    def missing_at(self) -> tuple[Coordinates, ...]:
        return tuple(self.lack.missing.values()) if self.lack else ()

    @property
    def ringed(self) -> tuple[str, ...]:
        """A resource that a third team has too is not at fault where another team lacks it."""
        is_usual = self.lack and self.missing_at and len(self._with_copies) > 1
        return () if is_usual else super().ringed

    @property
    def message(self) -> str:
        if self.length == np.inf or self.is_by_walls or self.own != self.counterpart:
            return self.comparison
        if self.lack:
            return f"{self.comparison}, and {self.against} has none like it"
        return f"{self.comparison}, so {self.own.name} is off-centre"

    @property
    def comparison(self) -> str:
        """The two walks, with no word on why they differ."""
        best, worst, own, other = self.favours, self.against, self.own.name, self.counterpart.name
        if self.length == np.inf:
            cannot = "cannot" if own == other else f"cannot reach {other}"
            return f"{best} can reach {own}, and {worst} {cannot}"
        return nearer_than((best, worst), (own, other), self.size, self.walks)

    @property
    def advice(self) -> str:
        best, worst, own, other = self.favours, self.against, self.own.name, self.counterpart.name
        near_home, far_home, from_home = f"{best}'s base", f"{worst}'s base", "from its base"
        if self.is_duel:
            near_home, far_home, from_home = str(best), str(worst), "away"
        if self.length == np.inf:
            return f"Open a way from {far_home} to {other}."
        if self.is_by_walls:
            return advice_on_walls(worst, other, self.wall)
        if self.misplaced:
            return self.misplaced.advice
        if self.lack:
            gifts = listed(
                f"{team} one like it at {coordinates(at)}" for team, at in self.lack.missing.items()
            )
            gifts = gifts or f"{worst} one like it, {self.walks[0].in_full} {from_home}"
            or_delete = f", or delete {listed(self._with_copies)}" if self.lack.is_whole else ""
            return f"Give {gifts}{or_delete}."
        if own == other:
            return f"Open or shorten {worst}'s way to {own}."
        by = Quantity(self.length, Unit.LENGTH).in_full
        towards = worst if self.is_duel else f"{worst}'s"
        return f"Move {own} {by} away from {near_home}, or {other} as far towards {towards}."

    @property
    def _with_copies(self) -> tuple[str, ...]:
        """The names of the resource, and of all like it that the harmed team lacks."""
        return names_of([self.own, *(self.lack.present.values() if self.lack else ())])


@dataclass(frozen=True, kw_only=True)
class RicherResource(ResourceFinding):
    """The resource is worth more than its counterpart. Its size is the difference in value."""

    @property
    def subjects(self) -> set[Hashable]:
        """A fault in the walk to the counterpart is a separate cause."""
        return {self.own.name, ("value", self.counterpart.name)}

    @property
    def message(self) -> str:
        return (
            f"{self.own.name}, on {self.favours}'s side, is worth {number(self.own.value)}, and "
            f"{self.counterpart.name}, on {self.against}'s, {number(self.counterpart.value)}"
        )

    @property
    def advice(self) -> str:
        return f"Give {self.own.name} and {self.counterpart.name} the same value."


@dataclass(frozen=True, kw_only=True)
class QuickerResource(ResourceFinding):
    """The resource comes back or is claimed sooner. Its size is the difference in seconds."""

    @property
    def message(self) -> str:
        return (
            f"{self.own.name}, on {self.favours}'s side, is ready again {self.size} sooner than "
            f"{self.counterpart.name}, on {self.against}'s"
        )

    @property
    def advice(self) -> str:
        return f"Give {self.own.name} and {self.counterpart.name} the same respawn and claim_time."


@dataclass(frozen=True, kw_only=True)
class BetterPlacedBase(FindingFromBase):
    """Most resources differ from their counterparts, so a base, or its way out, is the cause."""

    precedence = 1

    parts: tuple[NearerResource, ...]  # the first gives the size
    goals: tuple[str, ...] = ()  # objectives and fronts, whose walks start at the same bases

    @property
    def identity(self) -> Hashable:
        return BetterPlacedBase, frozenset([self.favours, self.against])

    @property
    def subjects(self) -> set[Hashable]:
        """A base that has moved out of its room has lost that room's doors too."""
        teams = [self.against, self.favours] if self.odd else [self.against]
        own = {self.identity, *self.nodes, *self.goals, *(("exits", team) for team in teams)}
        return own.union(self.odd_subjects, *(part.subjects for part in self.parts))

    @property
    def ringed(self) -> tuple[str, ...]:
        """Unless the symmetry tells which bases may be out of place, none can be left out."""
        return self.odd.names if self.odd else self.nodes

    @property
    def message(self) -> str:
        return self.blaming_base(self.parts[0].comparison)

    @property
    def advice(self) -> str:
        if self.odd:
            return self.odd.advice
        first = self.parts[0]
        own = "it" if first.own == first.counterpart else first.own.name
        return (
            f"Move {self.against}'s base towards {first.counterpart.name}, "
            f"or {self.favours}'s away from {own}."
        )


@dataclass(frozen=True, kw_only=True)
class LongerWaysOut(BetterPlacedBase):
    """Most walks differ though the straight lines do not, so walls near a base are the cause."""

    @property
    def subjects(self) -> set[Hashable]:
        return super().subjects | {("walls", self.against)}

    @property
    def message(self) -> str:
        return f"walls lengthen most of {self.against}'s walks: {self.parts[0].comparison}"

    @property
    def advice(self) -> str:
        goal, wall = self.parts[0].counterpart.name, self.parts[0].wall
        return (
            f"Open or widen {self.against}'s way out towards {goal}{near(wall)}. "
            "A gap that is too narrow for the agent counts as a wall."
        )


def nearer_than(
    teams: Sequence[str | None], goals: Sequence[str], by: Quantity, walks: Sequence[Quantity]
) -> str:
    """The clause that the first of two teams is nearer to its goal. They may have the same one."""
    theirs = "" if goals[0] == goals[1] else f" to {goals[1]}"
    return (
        f"{teams[0]} is {by.in_full} nearer to {goals[0]} than {teams[1]} is{theirs} "
        f"({walks[0]} against {walks[1]})"
    )


def findings_table(standings: Standings, findings: Sequence[Finding]) -> list[list[Cell]]:
    """Each resource that sets the best team apart from the worst, beside its counterpart."""
    rows: list[list[Cell]] = [
        [
            " / ".join(names_of([one.own, one.counterpart])),
            " / ".join(dict.fromkeys(number(node.value) for node in (one.own, one.counterpart))),
            *one.walks,
            f"{one.share:.0%}",
        ]
        for one in findings
        if isinstance(one, ResourceFinding) and one.against == standings.worst
    ]
    return [["resource", "value", standings.best, standings.worst, "share of gap"], *rows]


def findings_lines(case: Case, findings: Sequence[Finding]) -> list[Line]:
    """The two teams' walks to the first few resources that differ."""
    named = [one for one in findings if isinstance(one, ResourceFinding)]
    return [
        line
        for one in named[:3]
        for team, node in ((one.favours, one.own), (one.against, one.counterpart))
        for line in walk_from_base(case, str(team), node)
    ]
