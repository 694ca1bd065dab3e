"""Who gets to each place first, by how much, and what that is worth."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from gamespace.arrays import Floats, Ints
from gamespace.checks.framework.margin import Margin
from gamespace.checks.measures.symmetry.counterparts import best_for_counterparts
from gamespace.checks.measures.terms import (
    NO_WAY,
    bases,
    indices,
    node_walks,
    rival_walks,
    significance,
)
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
        """The races to some nodes. A win by under `tie` of the runner-up's walk is a tie too."""
        walks = node_walks(case, nodes)
        runners_up = np.nan_to_num(np.sort(walks, axis=0)[1], posinf=0)
        return cls(case.teams, walks, margin, tie * runners_up)

    @cached_property
    def _rivals(self) -> Floats:
        return rival_walks(self.walks)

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

    def with_head_start(self, team: str, length: float) -> Self:
        """The same races, if one team's walks were all shorter by some length."""
        walks = self.walks.copy()
        walks[self.teams.index(team)] -= length
        return replace(self, walks=walks)

    def excused(self, one: str, other: str, costs: Floats, wins: Floats, weights: Floats) -> float:
        """How much of one team's lead in weight is owed to races that are too alike to count.

        `wins` is the `credits` or the `shares`, and `costs` has the cost of pairing each two places
        as counterparts. To move a place by some length changes how its race differs from its
        counterpart's by up to four times as much. So one that is within a margin of where it would
        be even is excused, and from two margins it counts in full.
        """
        a, b = self.teams.index(one), self.teams.index(other)
        alike = 1 - self.margin.credit(self._unlike(a, b) - self.margin.length)
        excuses = np.minimum.outer(weights, weights) * (wins[a, :, None] - wins[b]) * alike
        # What one of a pair weighs more than the other is set against that place itself.
        more, own = np.subtract.outer(weights, weights), wins * alike.diagonal()
        excuses += more * np.where(more > 0, own[a, :, None], own[b])
        return best_for_counterparts(excuses, costs, weights)

    def has_all_and_more(self, one: str, other: str, partners: Ints, weights: Floats) -> bool:
        """Whether `one` has a match for every place that `other` wins, and a further place.

        A match is a counterpart whose race differs by at most three margins, and whose weight is
        as great. The further place must be won by over five margins, so that it is the team's own
        and not contested, and its weight must be more than a trifle.
        """
        a, b = self.teams.index(one), self.teams.index(other)
        is_alike = self._unlike(a, b)[np.arange(len(partners)), partners] <= 3 * self.margin.length
        is_matched = is_alike & (weights >= weights[partners])
        is_further = ~is_alike & (self.leads[a] > 5 * self.margin.length)
        is_further &= significance(weights) == 1
        needs_match = self.credits[b, partners] > 0
        return bool(is_further.any() and is_matched[needs_match].all())

    def _unlike(self, a: int, b: int) -> Floats:
        """How much each race of team `a` differs from each of team `b`.

        That is the mean of two differences: in the team's own walk, and in its nearest rival's.
        """
        walks, rivals = self.walks.clip(max=NO_WAY), self._rivals.clip(max=NO_WAY)
        own, theirs = (np.abs(table[a, :, None] - table[b]) for table in (walks, rivals))
        return np.asarray((own + theirs) / 2)


def round_trips(case: Case, team: str, nodes: list[Node]) -> Floats:
    """The walk from a base to each node and back to one, with the hops shared between the legs."""
    homes = len(bases(case, team))
    agent = case.agent(team)
    walks = agent.distances_by_hops(agent.nodes[indices([*bases(case, team), *nodes])])
    there, back = walks[:, :homes, homes:].min(axis=1), walks[:, homes:, :homes].min(axis=2)
    return np.asarray((there + back[::-1]).min(axis=0))
