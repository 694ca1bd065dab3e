"""Whether the players can get anywhere at all."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from gamespace.checks.framework.drawing import Drawing, Line, Ring
from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.measurement import Measurement
from gamespace.checks.framework.registry import Absolute, check
from gamespace.checks.framework.sentence import Sentence
from gamespace.checks.framework.standings import Standings
from gamespace.checks.measures.cut_off import (
    Fault,
    Obstacle,
    Side,
    find_obstacles,
    middle_of,
    party,
    stranded_spawns,
)
from gamespace.checks.measures.hanging import out_of_reach
from gamespace.checks.measures.pits import find_pits
from gamespace.checks.measures.terms import from_base, names_of, spot
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.model.tight_gaps import shared_floor
from gamespace.phrases import coordinates, listed, number

_MOST_TEAMS = 4  # that one message names
_TEAMS_ARE_JOINED = "every team reaches all that it must, and can meet the others"
_SPAWNS_ARE_JOINED = "from every spawn, a player reaches all that matters and can meet the others"


@dataclass(frozen=True, kw_only=True)
class CutOff(Finding):
    """A team cannot stand at its base, reach a node or meet another team."""

    precedence = 0

    fault: Fault
    obstacle: Obstacle
    only_walks: bool = False  # the level could have drops and jumps, and the profile has neither

    @property
    def identity(self) -> Hashable:
        return type(self), self.fault.verb, frozenset([self.fault.side.name, self.fault.target])

    @property
    def subjects(self) -> set[Hashable]:
        return (
            {*self.nodes, self.obstacle.words}
            if self.obstacle.is_placed
            else {*self.nodes, (type(self), self.fault.side.name)}
        )

    @property
    def message(self) -> str:
        because = f": {self.obstacle.words}" if self.obstacle.is_placed else ""
        return f"{self.fault.side.name} cannot {self.fault.verb} {self.fault.target}{because}"

    @property
    def advice(self) -> str:
        who = "the team" if self.against else "players"
        if self.obstacle.is_radius:
            return "Widen the pinch, or lower the profile's radius."
        if self.obstacle.is_in_the_air:
            return "Lower it to within a jump, or add the link of the jump pad that leads to it."
        if self.obstacle.is_in_source:
            return f"Mend that in the scene, or move the node to floor that {who} can reach."
        advice = f"Open a way, add a link, or move the node to floor that {who} can reach."
        if self.only_walks:
            return f"{advice} If players get there over a ledge, give the profile a drop or jump."
        return advice


@dataclass(frozen=True, kw_only=True)
class Trapped(Finding):
    """Some teams can get into a pit, and not out again."""

    precedence = 0

    teams: tuple[str, ...]

    @property
    def identity(self) -> Hashable:
        return type(self), tuple(f"{part:.2g}" for part in self.at or ())

    @property
    def place(self) -> str:
        holding = f", which holds {listed(self.nodes, most=3)}" if self.nodes else ""
        return f"the pit at {coordinates(self.at or ())}{holding}"

    @property
    def message(self) -> str:
        return f"{listed(self.teams, most=_MOST_TEAMS)} can enter but not leave {self.place}"

    @property
    def advice(self) -> str:
        return "Add steps or a link out of it, fence it off, or give it a surface that is deadly."


@check(Absolute, place=0, suits_spawns=True)
def connected(case: Case, settings: Absolute) -> Measurement:
    """Every team reaches its own nodes and the shared goals, and any two meet. So do spawns."""
    sides, faults = [Side.of(case, team) for team in case.sides], list[Fault]()
    values, cases = {}, len(case.spawns)
    for side in sides:
        team, goals = side.team, _goals_of(case, side.team)
        walks = from_base(case, team, goals)
        lost = [node for node, walk in zip(goals, walks, strict=True) if walk == float("inf")]
        # A base is reached by starting there, provided that the agent can stand on it.
        stuck = [node for node in side.starts if not case.agent(team).nodes.found[node.index]]
        faults += [Fault(side, "stand at", [node]) for node in stuck]
        faults += [Fault(side, "reach", [node]) for node in lost]
        hanging = out_of_reach(case, team, [node for node in goals if node not in lost])
        faults += [Fault(side, "reach", [node], hangs=above) for node, above in hanging.items()]
        if team:
            values[team] = 1 - (len(lost) + len(hanging)) / max(len(goals), 1)
        cases += len(goals) + len(stuck)

    for side, other in combinations(sides, 2):
        cases += 1
        if not shared_floor(party(case, side), party(case, other)).any():
            faults.append(Fault(side, "meet", [*side.starts, *other.starts], other))
    faults += stranded_spawns(case)

    obstacles = find_obstacles(case, faults)
    only_walks = not case.profile.movement.leaves_the_ground
    findings = [
        CutOff(
            size=case.travel(np.inf),
            nodes=names_of(fault.nodes),
            against=fault.side.team,
            fault=fault,
            obstacle=obstacle,
            only_walks=only_walks and case.map.level.solids is not None,
        )
        for fault, obstacle in zip(faults, obstacles, strict=True)
    ]
    gaps = {one.words: one.gap for one in obstacles if one.gap}.values()
    pinches = [{"at": middle_of(case, gap), "width": gap.width} for gap in gaps]
    lost_nodes = dict.fromkeys(node for fault in faults for node in fault.nodes)
    pits = _pits(case)
    clauses = [_message(faults, obstacles)] if faults else []
    clauses += [pit.message for pit in pits[:1]]
    clauses += [f"there are {len(pits)} such pits in all"] * (len(pits) > 1)
    pit_spots = case.map.to_positions(pit.at or () for pit in pits)
    return Measurement.counting(
        [*findings, *pits],
        cases + len(pits),
        Sentence("{faults}", faults="; ".join(clauses))
        if clauses
        else Sentence(_SPAWNS_ARE_JOINED if case.spawns else _TEAMS_ARE_JOINED),
        values=values,
        favours=Standings.of(values).favours if values else None,
        table=[
            ["team" if case.teams else "who", "cannot", "because"],
            *(
                [f.fault.side.name, f"{f.fault.verb} {f.fault.target}", f.obstacle.words]
                for f in findings
            ),
            *([listed(pit.teams), f"leave {pit.place}", "no way leads out"] for pit in pits),
        ],
        details={"pinches": pinches} if faults else {},
        drawing=Drawing(
            [
                Line(gap.ends, label=number(gap.width), is_fault=True, key="narrow gap")
                for gap in gaps
            ],
            [Ring(spot(case, node), is_fault=True, key="node out of reach") for node in lost_nodes]
            + [Ring(at, label="pit", is_fault=True, key="pit") for at in pit_spots],
        ),
    )


def _goals_of(case: Case, team: str | None) -> list[Node]:
    """What a team must reach: its own nodes, the objectives, the fronts and neutral resources."""
    shared = {
        node
        for node in case.goals
        if node.is_objective or node.is_front or node.team is None or team is None
    }
    return [
        node
        for node in case.nodes.values()
        if node in shared or (team and node.team == team and not node.is_base)
    ]


def _pits(case: Case) -> list[Trapped]:
    """Each pit once, with all the teams that it traps."""
    teams: dict[tuple[tuple[float, ...], tuple[str, ...]], list[str]] = {}
    for team in case.sides:
        for pit in find_pits(case, team):
            digits = 1 - math.floor(math.log10(case.map.resolution))
            at = case.map.to_coordinates(pit.middle.round(digits)[None])[0]
            teams.setdefault((at, names_of(pit.nodes)), []).append(team or "players")
    return [
        Trapped(size=case.travel(np.inf), nodes=nodes, at=at, teams=tuple(trapped))
        for (at, nodes), trapped in teams.items()
    ]


def _message(faults: list[Fault], obstacles: list[Obstacle]) -> str:
    targets: dict[str, dict[str, list[str]]] = {}
    for fault in faults:
        targets.setdefault(fault.side.name, {}).setdefault(fault.verb, []).append(fault.target)
    clauses = [
        f"{team} cannot "
        + ", or ".join(f"{verb} {listed(names, 'or', most=3)}" for verb, names in verbs.items())
        for team, verbs in targets.items()
    ]
    more, kind = len(clauses) - _MOST_TEAMS, "teams" if faults[0].side.team else "spawns"
    message = "; ".join(clauses[:_MOST_TEAMS] + [f"and so for {more} more {kind}"] * (more > 0))
    for fault, obstacle in zip(faults, obstacles, strict=True):
        if obstacle.is_placed and all(other.words == obstacle.words for other in obstacles):
            return f"{message}: {obstacle.words}"
        if obstacle.is_placed:
            whose = f"{fault.side.team}'s" if fault.side.team else "the"
            return f"{message}; on {whose} way to {fault.target}, {obstacle.words}"
    return message
