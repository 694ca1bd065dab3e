"""The runs that a game of objectives is made of: to attack one, to defend it, to carry it home."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from gamespace.checks.framework.drawing import Line
from gamespace.checks.framework.registry import Skip
from gamespace.checks.measures.terms import bases, indices, walk_line
from gamespace.model.case import Case
from gamespace.model.node import Node


class Leg(StrEnum):
    """A kind of run."""

    ATTACK = "attack"  # from a base to a rival's objective
    HOME = "way home"  # from there to one's own objective, or with none to a base
    DEFENCE = "defence"  # from a base to one's own objective
    RACE = "race"  # from a base to an objective that has no team


@dataclass(frozen=True)
class Run:
    """A team's shortest walk from one node to another."""

    team: str
    start: Node
    end: Node
    length: float  # in the map's units; inf where there is no way

    def line(self, case: Case) -> list[Line]:
        return walk_line(case, self.team, self.start, self.end)


def shortest_run(case: Case, team: str, starts: Sequence[Node], ends: Sequence[Node]) -> Run:
    """A team's shortest walk from any of some nodes to any of some others."""
    walks = case.agent(team).distances_from(indices(starts))[:, indices(ends)]
    start, end = divmod(int(walks.argmin()), len(ends))
    return Run(team, starts[start], ends[end], float(walks.min()))


def objectives(case: Case) -> list[Node]:
    """The objectives in play. Skips the check if there are none."""
    owners = [None, *case.teams]
    if found := [node for node in case.goals if node.is_objective and node.team in owners]:
        return found
    raise Skip('needs a node with tags = ["objective"], such as a flag or a bomb site')


def runs_of(case: Case, team: str) -> dict[Leg, dict[Node, Run]]:
    """A team's runs of each kind, by the objective that each is about."""
    homes, runs = bases(case, team), {leg: dict[Node, Run]() for leg in Leg}
    own = [node for node in objectives(case) if node.team == team]
    # Searches that are asked for together share most of their work, and the agent keeps them.
    case.agent(team).distances_from(indices(objectives(case)))
    for node in objectives(case):
        leg = {None: Leg.RACE, team: Leg.DEFENCE}.get(node.team, Leg.ATTACK)
        runs[leg][node] = shortest_run(case, team, homes, [node])
        if leg is Leg.ATTACK:
            runs[Leg.HOME][node] = shortest_run(case, team, [node], own or homes)
    return runs


@dataclass(frozen=True)
class Site:
    """An objective, with the runs of those who should be there first and of their nearest rival.

    At an objective with no team, the `defence` is the run of whoever is first.
    """

    node: Node
    defence: Run
    attack: Run

    @property
    def lead(self) -> float:
        """How much shorter the defence is. It is negative if the attackers arrive first."""
        is_tie = self.attack.length == self.defence.length  # as when neither has a way
        return 0.0 if is_tie else self.attack.length - self.defence.length


def sites(case: Case) -> list[Site]:
    """Each objective in play as a site."""
    found = []
    for node in objectives(case):
        runs = [shortest_run(case, team, bases(case, team), [node]) for team in case.teams]
        runs.sort(key=lambda run: (run.team != node.team, run.length))
        found.append(Site(node, *runs[:2]))
    return found
