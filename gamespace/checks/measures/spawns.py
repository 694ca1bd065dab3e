"""How well each spawn is placed: a team's several bases, or the starts of a free-for-all."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from gamespace.arrays import Bools, Floats
from gamespace.checks.framework.margin import Margin
from gamespace.checks.framework.registry import Skip
from gamespace.checks.measures.terms import (
    bases,
    finite_mean,
    indices,
    node_walks,
    patch_walks,
    values_of,
)
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.model.sight import AgentSight

HAUL = 1 / 3
"""The share of all the value that a player who has just spawned is taken to go for."""


TEAM_WALKS: dict[str, Callable[[Floats], float]] = {"mean": finite_mean, "worst": max}
"""The two figures for a team's spawns. One with no way out is the worst, and is not in the mean."""


def walks_by_goal(case: Case) -> dict[str, dict[str, Floats]]:
    """For each goal in words, and each team, the walk from each of its bases."""
    goals = {"the action": _walks_to_action(case), "the rival objective": _walks_to_attack(case)}
    return {goal: walks for goal, walks in goals.items() if walks}


def _walks_to_action(case: Case) -> dict[str, Floats]:
    """For each team's bases, the mean walk to the objectives, fronts and resources.

    Only places that every team reaches count, each by its importance. If there are none, all the
    floor that every team reaches stands in for them.
    """
    goals = [node for node in case.goals if node.weight]
    longest = node_walks(case, goals).max(axis=0)
    if goals := list(compress(goals, longest < np.inf)):
        return {team: _mean_walks(case, team, goals) for team in case.teams}
    patches = case.profile.patches()
    is_shared = np.isfinite(patch_walks(case, patches)).all(axis=0)
    if not is_shared.any():
        raise Skip("needs floor that every team can reach")

    def to_floor(team: str, home: Node) -> float:
        walks = case.agent(team).field([home.index]).over(patches)
        return float(np.average(walks[is_shared], weights=patches.areas[is_shared]))

    return {
        team: np.array([to_floor(team, home) for home in bases(case, team)]) for team in case.teams
    }


def _walks_to_attack(case: Case) -> dict[str, Floats] | None:
    """For each team's bases, the mean walk to its rivals' objectives, if every team has one."""
    owned = [node for node in case.goals if node.is_objective and node.team and node.weight]
    if {node.team for node in owned} != set(case.teams):
        return None
    return {
        team: _mean_walks(case, team, [node for node in owned if node.team != team])
        for team in case.teams
    }


def _mean_walks(case: Case, team: str, goals: list[Node]) -> Floats:
    walks = case.agent(team).distances_from(indices(bases(case, team)))[:, indices(goals)]
    return np.asarray(np.average(walks, axis=1, weights=[node.weight for node in goals]))


def lie_alike(case: Case, one: str, other: str, margin: Margin) -> bool:
    """Whether the walks among one team's bases are those among another's, to within the margin."""
    ours, theirs = (
        np.sort(case.agent(team).distances_among(indices(bases(case, team))), axis=None)
        for team in (one, other)
    )
    within = margin.at_least_default(case).length
    return len(ours) == len(theirs) and np.allclose(ours, theirs, rtol=0, atol=within)


@dataclass(frozen=True)
class SpawnFacts:
    """One spawn of a free-for-all. Its walks are in the map's units."""

    name: str
    value: float  # within reach
    to_value: float | None  # None if the map has no resource
    to_others: float
    nearest: str | None  # of the other spawns; None if it is cut off from all
    to_nearest: float
    sees: list[str] | None  # the nearest first; None if the source has no walls


@dataclass(frozen=True)
class FreeSpawns:
    """The spawns of a map with no teams. Each array has a row for each, and holds lengths."""

    case: Case

    @cached_property
    def _walks(self) -> Floats:
        return self.case.agent().distances_from(indices(self.case.spawns))

    @cached_property
    def _goals(self) -> list[Node]:
        """Those that some spawn reaches. The rest are for `connected` to report."""
        soonest = self._walks.min(axis=0)
        return [one for one in self.case.goals if soonest[one.index] < np.inf]

    @cached_property
    def resources(self) -> list[Node]:
        return [one for one in self._goals if one.is_resource]

    @cached_property
    def objectives(self) -> list[Node]:
        return [one for one in self._goals if one.is_objective and one.weight]

    def to(self, nodes: list[Node]) -> Floats:
        """The walk to each of some nodes."""
        return self._walks[:, indices(nodes)]

    @cached_property
    def to_resources(self) -> Floats:
        return self.to(self.resources)

    @cached_property
    def to_objectives(self) -> Floats:
        """The mean walk to the objectives, each by its importance. There must be one."""
        weights = [one.weight for one in self.objectives]
        return np.asarray(np.average(self.to(self.objectives), axis=1, weights=weights))

    @cached_property
    def to_all_value(self) -> Floats:
        """The mean walk to the resources, each by its value. There must be one."""
        return np.asarray(np.average(self.to_resources, axis=1, weights=values_of(self.resources)))

    @cached_property
    def apart(self) -> Floats:
        """The walk between each two spawns, in the shorter direction. To itself it is inf."""
        walks = self._walks[:, indices(self.case.spawns)]
        walks = np.minimum(walks, walks.T)
        np.fill_diagonal(walks, np.inf)
        return walks

    @cached_property
    def to_others(self) -> Floats:
        """The mean walk to the other spawns that it is joined to, or inf if there are none."""
        return np.array([finite_mean(walks) for walks in self.apart])

    @cached_property
    def to_value(self) -> Floats:
        """The mean walk to the nearest `HAUL` of all the value. There must be a resource."""
        order, worth = self.to_resources.argsort(axis=1), values_of(self.resources)
        taken = (worth[order].cumsum(axis=1) / (HAUL * worth.sum())).clip(max=1)
        parts = np.diff(taken, axis=1, prepend=0).round(12)
        walks = np.take_along_axis(self.to_resources, order, axis=1)
        return np.asarray((np.where(parts > 0, walks, 0) * parts).sum(axis=1))

    @cached_property
    def measures(self) -> dict[str, Floats]:
        """The walks in which a spawn may stand out, as far as the map has them."""
        walks = {}
        if self.resources:
            walks["near value"] = self.to_value
            if self.case.is_duel:  # equal pickups at home must not hide a prize that is off centre
                walks["all value"] = self.to_all_value
        if self.objectives:
            walks["objectives"] = self.to_objectives
        return walks | {"others": self.to_others}

    def value_within(self, reach: float) -> Floats:
        """The value within a walk. Farther out it fades, to nothing at twice that."""
        return np.asarray((2 - self.to_resources / reach).clip(0, 1) @ values_of(self.resources))

    def ranked(self, reach: float) -> list[SpawnFacts]:
        """The spawn with the most value in reach is first, and of equals the most central."""
        names, values = [node.name for node in self.case.spawns], self.value_within(reach)
        seen, facts = mutual_sight(self.case, self.case.spawns), []
        for at, walks in enumerate(self.apart):
            others = np.argsort(walks, kind="stable")
            facts.append(
                SpawnFacts(
                    names[at],
                    float(values[at]),
                    float(self.to_value[at]) if self.resources else None,
                    float(self.to_others[at]),
                    names[others[0]] if walks.min() < np.inf else None,
                    float(walks.min()),
                    None if seen is None else [names[other] for other in others[seen[at, others]]],
                )
            )
        return sorted(facts, key=lambda one: (-round(one.value, 9), one.to_value or one.to_others))


@dataclass(frozen=True)
class Break:
    """A few spawns whose walks are all much longer, or all much shorter, than any other's."""

    gap: float
    outliers: tuple[int, ...]  # the most extreme first
    next_in_line: int  # of the other spawns, the one that is most like them


def breaks(walks: Floats, factor: float, margin: Margin, *, is_far: bool) -> list[Break]:
    """Finds each break between fewer than half of the spawns, or just one, and the rest.

    Its gap is the share of the longer walk that lies beyond `factor` times the shorter, and beyond
    the margin. Spawns with no way are left out. The break with the fewest outliers is first.

    >>> breaks(np.array([10.0, 50, 12, 11, 60]), 2, Margin(1.0), is_far=True)
    [Break(gap=0.5, outliers=(4, 1), next_in_line=2)]
    """
    order = [int(at) for at in np.argsort(-walks if is_far else walks, kind="stable")]
    order = [at for at in order if walks[at] < np.inf]
    found = []
    most = 1 if len(order) == 2 else (len(order) - 1) // 2
    for count in range(1, most + 1):
        short, long = np.sort(walks[order[count - 1 : count + 1]]).clip(min=margin.shortest_walk)
        if (gap := float(margin.excess(long - factor * short) / long)) > 0:
            found.append(Break(gap, tuple(order[:count]), order[count]))
    return found


def mutual_sight(case: Case, nodes: list[Node]) -> Bools | None:
    """Which of some nodes see each other, or None if the source has no walls."""
    if case.map.sight is None:
        return None
    sight, places = AgentSight(case.profile), case.map.node_places[indices(nodes)]
    seen = np.zeros((len(nodes), len(nodes)), np.bool_)
    for at in range(1, len(nodes)):
        seen[at, :at] = sight.sees(places[at], places[np.arange(at)])
    return seen | seen.T
