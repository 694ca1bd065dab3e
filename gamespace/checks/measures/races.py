"""Who gets to each place first, by how much, and what that is worth."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from gamespace.arrays import Floats, Ints
from gamespace.checks.framework.margin import Margin
from gamespace.checks.measures.terms import bases, from_bases, indices, significance
from gamespace.model.case import Case
from gamespace.model.node import Node


@dataclass(frozen=True)
class Races:
    """The teams' races to some places. Each array has a row for each team."""

    teams: list[str]
    walks: Floats
    margin: Margin
    least: Floats | float = 0.0  # for each place, a longer margin that a setting asks for

    @classmethod
    def to(cls, case: Case, nodes: list[Node], margin: Margin, tie: float = 0.0) -> Self:
        """`tie` is a share of the walk by which a race must be won as well."""
        walks = np.array(list(from_bases(case, nodes).values()))
        return cls(
            case.teams, walks, margin, tie * np.nan_to_num(np.sort(walks, axis=0)[1], posinf=0)
        )

    @cached_property
    def _rivals(self) -> Floats:
        """For each team, the shortest of the other teams' walks."""
        first, second = np.partition(self.walks, 1, axis=0)[:2]
        return np.asarray(np.where(self.walks == first, second, first))

    @cached_property
    def leads(self) -> Floats:
        """How much shorter each team's walk is than any other's. It may be negative."""
        leads: Floats = np.full(self.walks.shape, -np.inf)
        np.subtract(self._rivals, self.walks, out=leads, where=np.isfinite(self.walks))
        return leads

    @cached_property
    def credits(self) -> Floats:
        """How far each team wins each race, from 0 to 1. A tie is nobody's."""
        return self.margin.credit(self.leads, self.least)

    @cached_property
    def shares(self) -> Floats:
        """Each team's share of each place, if the teams that tie for it share it."""
        claims = 1 - self.margin.credit(-self.leads, self.least)
        return np.asarray(claims / claims.sum(axis=0).clip(min=1))

    @property
    def winners(self) -> list[str | None]:
        """For each place, the team that is there first by more than the margin."""
        return [self.teams[won.argmax()] if won.any() else None for won in self.credits.T]

    def with_head_start(self, team: str) -> Self:
        """The same races, if one team set out a margin sooner."""
        is_team = np.array(self.teams)[:, None] == team
        return replace(self, walks=self.walks - self.margin.length * is_team)

    def excused(self, one: str, other: str, partners: Ints, wins: Floats, weights: Floats) -> float:
        """How much of one team's lead in weight is owed to races that are too alike to count.

        `wins` is the `credits` or the `shares`, and `partners` gives each place's counterpart for
        the other team. To move a place by some length changes how its race differs from its
        counterpart's by up to four times as much. So one that is within a margin of where it would
        be even is excused, and from two margins it counts in full.
        """
        a, b = self.teams.index(one), self.teams.index(other)
        alike = 1 - self.margin.credit(self._unlike(a, b, partners) - self.margin.length)
        return float(
            np.minimum(weights, weights[partners]) @ ((wins[a] - wins[b, partners]) * alike)
        )

    def has_all_and_more(self, one: str, other: str, partners: Ints, weights: Floats) -> bool:
        """Whether one team wins the like of every race that the other wins, and a further one.

        Races are alike within three margins. The further one must be won by five, so it is the
        team's own and no race for the middle, and its prize must be more than a trifle.
        """
        a, b = self.teams.index(one), self.teams.index(other)
        is_alike = self._unlike(a, b, partners) <= 3 * self.margin.length
        is_matched = is_alike & (weights >= weights[partners])
        is_further = ~is_alike & (self.leads[a] > 5 * self.margin.length)
        is_further &= significance(weights) == 1
        return bool(is_further.any() and is_matched[self.credits[b, partners] > 0].all())

    def _unlike(self, a: int, b: int, partners: Ints) -> Floats:
        """By what walk each race of team `a` differs from its counterpart for team `b`."""
        walks, rivals = self.walks.clip(max=1e100), self._rivals.clip(max=1e100)
        own, theirs = np.abs(walks[a] - walks[b, partners]), np.abs(rivals[a] - rivals[b, partners])
        return np.asarray((own + theirs) / 2)


def round_trips(case: Case, team: str, nodes: list[Node]) -> Floats:
    """The walk from a base to each node and back to one, with the hops shared between the legs."""
    homes = len(bases(case, team))
    agent = case.agent(team)
    walks = agent.distances_by_hops(agent.nodes[indices([*bases(case, team), *nodes])])
    there, back = walks[:, :homes, homes:].min(axis=1), walks[:, homes:, :homes].min(axis=2)
    return np.asarray((there + back[::-1]).min(axis=0))
