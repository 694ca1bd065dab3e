"""Whether the players can get anywhere at all."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, compress

import numpy as np

from gamespace.checks.framework.drawing import Drawing, Line, Ring
from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.judging import gap_to_accept
from gamespace.checks.framework.measurement import Measurement
from gamespace.checks.framework.registry import Absolute, check
from gamespace.checks.framework.sentence import Sentence
from gamespace.checks.framework.standings import Standings
from gamespace.checks.measures.hanging import out_of_reach
from gamespace.checks.measures.pits import find_pits
from gamespace.checks.measures.terms import from_base, names_of, spot
from gamespace.checks.reasons.cut_off import (
    MOST_TEAMS,
    Fault,
    Obstacle,
    Side,
    find_obstacles,
    middle_of,
    party,
    shut_in_behind,
    stranded_spawns,
    who_cannot_what,
)
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.model.tight_gaps import TightGap, shared_floor
from gamespace.phrases import coordinates, listed, number

_TEAMS_ARE_JOINED = "every team reaches all that it must, and can meet the others"
_SPAWNS_ARE_JOINED = "from every spawn, a player reaches all that matters and can meet the others"


@dataclass(frozen=True, kw_only=True)
class CutOff(Finding):
    """A team cannot stand at its base, reach a node or meet another team."""

    precedence = 0

    fault: Fault
    obstacle: Obstacle
    alike: Sequence[Fault]  # all that the same obstacle keeps the same side from, this one too
    gap_if_meant: float  # what to accept for all the nodes that lie beyond everybody; else 0
    only_walks: bool = False  # the level could have drops and jumps, and the profile has neither
    shut_in: Side | None = None  # a team that cannot meet the others, if that is the reason

    @property
    def identity(self) -> Hashable:
        return type(self), self.fault.verb, frozenset([self.fault.side.name, self.fault.target])

    @property
    def subjects(self) -> set[Hashable]:
        side = self.shut_in or self.fault.side
        if self.obstacle.is_placed:
            return {*self.nodes, self.obstacle.words}
        return {*self.nodes, (type(self), None if self.gap_if_meant else side.name)}

    @property
    def message(self) -> str:
        because = f": {self.obstacle.words}" if self.obstacle.is_placed else ""
        return who_cannot_what([self.fault, *self.alike]) + because

    @property
    def advice(self) -> str:
        if not self.gap_if_meant:
            return self._remedy
        entry = f"[[checks.connected.accept]] with gap = {gap_to_accept(self.gap_if_meant):g}"
        return f"{self._remedy} If it is meant to be out of reach, add {entry} and a reason."

    @property
    def _remedy(self) -> str:
        who = "the team" if self.against and not self.fault.is_universal else "players"
        if self.obstacle.is_radius:
            return "Widen the pinch, or lower the profile's radius."
        if self.obstacle.is_in_the_air:
            return "Lower it to within a jump, or add the link of the jump pad that leads to it."
        if self.obstacle.is_in_source:
            return f"Mend that in the scene, or move the node to floor that {who} can reach."
        advice = f"Open a way, add a link, or move the node to floor that {who} can reach."
        if self.shut_in:
            advice = f"Open a way out of {self.shut_in.name}'s part of the map, or add a link."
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
        return f"{listed(self.teams, most=MOST_TEAMS)} can enter but not leave {self.place}"

    @property
    def advice(self) -> str:
        return "Add steps or a link out of it, fence it off, or give it a surface that is deadly."


@check(Absolute, place=0, suits_spawns=True)
def connected(case: Case, settings: Absolute) -> Measurement:
    """Every team reaches its own nodes and the shared goals, and any two meet. So do spawns."""
    sides, faults = [Side.of(case, team) for team in case.sides], list[Fault]()
    values, cases = {}, len(case.spawns)
    for side, missed in _missed_goals(case, sides).items():
        team, goals = side.team, _goals_of(case, side.team)
        # A base is reached by starting there, provided that the agent can stand on it.
        stuck = [node for node in side.starts if not case.agent(team).nodes.found[node.index]]
        faults += [*(Fault(side, "stand at", [node]) for node in stuck), *missed]
        if team:
            values[team] = 1 - len(missed) / max(len(goals), 1)
        cases += len(goals) + len(stuck)

    cases += math.comb(len(sides), 2)
    apart = _cannot_meet(case, sides)
    faults += apart
    # Where one team is shut in, the others only miss what lies in there.
    counts = Counter(fault.side for fault in apart or (faults if len(sides) > 2 else ()))
    faults.sort(key=lambda one: (one.is_universal, one.verb == "meet", -counts[one.side]))
    faults += stranded_spawns(case)

    pits = _pits(case)
    cases += len(pits)
    cut_offs = _cut_offs(case, faults, apart, cases)
    pinches = [{"at": middle_of(case, gap), "width": gap.width} for gap in _gaps(cut_offs)]
    return Measurement.counting(
        [*cut_offs, *pits],
        cases,
        _summary(case, cut_offs, pits),
        values=values,
        favours=Standings.of(values).favours if values else None,
        table=_table(case, cut_offs, pits),
        details={"pinches": pinches} if faults else {},
        drawing=_drawing(case, cut_offs, pits),
    )


def _cannot_meet(case: Case, sides: list[Side]) -> list[Fault]:
    """A fault for each two sides that share no floor. It is told of the one that is shut in.

    That is the one that meets fewer sides, or else has less floor.
    """
    pairs = [
        (side, other)
        for side, other in combinations(sides, 2)
        if not shared_floor(party(case, side), party(case, other)).any()
    ]
    misses = Counter(chain(*pairs))
    floors = {side: _floor_of(case, side) for side in misses}
    ordered = (sorted(pair, key=lambda side: (-misses[side], floors[side])) for pair in pairs)
    return [Fault(side, "meet", [*side.starts, *other.starts], other) for side, other in ordered]


def _floor_of(case: Case, side: Side) -> float:
    """The area that a side reaches, as a share of all floor."""
    agent, starts = party(case, side)
    return round(float(agent.mesh.areas @ agent.reached(starts) / case.map.mesh.areas.sum()), 7)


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


def _missed_goals(case: Case, sides: list[Side]) -> dict[Side, list[Fault]]:
    """For each side, a fault for each node that it must reach and cannot."""
    missed: dict[Side, dict[Node, float]] = {}  # with how far each hangs above the floor
    for side in sides:
        goals = _goals_of(case, side.team)
        lost = dict.fromkeys(compress(goals, np.isinf(from_base(case, side.team, goals))), 0.0)
        rest = [node for node in goals if node not in lost]
        missed[side] = lost | out_of_reach(case, side.team, rest)
    # A side that need not reach a node may still be able to.
    nodes = list(dict.fromkeys(chain(*missed.values())))
    reached = {
        node
        for side in sides
        for node in compress(nodes, np.isfinite(from_base(case, side.team, nodes)))
        if node not in missed[side]
    }
    return {
        side: [
            Fault(side, "reach", [node], hangs=above, is_universal=node not in reached)
            for node, above in own.items()
        ]
        for side, own in missed.items()
    }


def _cut_offs(case: Case, faults: list[Fault], apart: list[Fault], cases: int) -> list[CutOff]:
    """Each fault, with what is in the way. Of the faults, `apart` are the teams that cannot meet.

    The check has so many `cases` in all.
    """
    only_walks = not case.profile.movement.leaves_the_ground
    obstacles = find_obstacles(case, faults)
    alike: dict[tuple[str, str, str], list[Fault]] = {}
    for fault, obstacle in zip(faults, obstacles, strict=True):
        alike.setdefault((fault.who_cannot, fault.verb, obstacle.words), []).append(fault)
    # Where the teams cannot meet, it is they that are shut in.
    can_meet = all(fault.verb == "reach" for fault in faults)
    remote = sum(fault.is_universal for fault in faults) if can_meet else 0
    return [
        CutOff(
            size=case.travel(np.inf),
            nodes=names_of(fault.nodes),
            against=fault.side.team,
            fault=fault,
            obstacle=obstacle,
            alike=alike[fault.who_cannot, fault.verb, obstacle.words],
            gap_if_meant=remote / cases if fault.is_universal else 0.0,
            only_walks=only_walks and case.map.level.solids is not None,
            shut_in=shut_in_behind(case, fault, apart),
        )
        for fault, obstacle in zip(faults, obstacles, strict=True)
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


def _gaps(cut_offs: list[CutOff]) -> list[TightGap]:
    """The gaps that are too narrow for the agent, each once."""
    obstacles = (one.obstacle for one in cut_offs)
    return list({one.words: one.gap for one in obstacles if one.gap}.values())


def _summary(case: Case, cut_offs: list[CutOff], pits: list[Trapped]) -> Sentence:
    if not (cut_offs or pits):
        return Sentence(_SPAWNS_ARE_JOINED if case.spawns else _TEAMS_ARE_JOINED)
    clauses = []
    if cut_offs:
        clauses.append(who_cannot_what([one.fault for one in cut_offs]) + _because(cut_offs))
    if pits:
        clauses.append(pits[0].message)
    if len(pits) > 1:
        clauses.append(f"there are {len(pits)} such pits in all")
    return Sentence("{faults}", faults="; ".join(clauses))


def _because(cut_offs: list[CutOff]) -> str:
    """The end of that sentence: the first obstacle whose place is known, if there is one."""
    first = next((one for one in cut_offs if one.obstacle.is_placed), None)
    if first is None:
        return ""
    fault, words = first.fault, first.obstacle.words
    if all(one.obstacle.words == words for one in cut_offs):
        return f": {words}"
    whose = f"{fault.side.team}'s" if fault.side.team and not fault.is_universal else "the"
    return f"; on {whose} way to {fault.target}, {words}"


def _table(case: Case, cut_offs: list[CutOff], pits: list[Trapped]) -> list[list[str]]:
    table = [["team" if case.teams else "who", "cannot", "because"]]
    table += [
        [one.fault.side.name, f"{one.fault.verb} {one.fault.target}", one.obstacle.words]
        for one in cut_offs
    ]
    return table + [[listed(pit.teams), f"leave {pit.place}", "no way leads out"] for pit in pits]


def _drawing(case: Case, cut_offs: list[CutOff], pits: list[Trapped]) -> Drawing:
    lines = [
        Line(gap.ends, label=number(gap.width), is_fault=True, key="narrow gap")
        for gap in _gaps(cut_offs)
    ]
    lost = dict.fromkeys(node for one in cut_offs for node in one.fault.nodes)
    rings = [Ring(spot(case, node), is_fault=True, key="node out of reach") for node in lost]
    middles = case.map.to_positions(pit.at or () for pit in pits)
    rings += [Ring(at, label="pit", is_fault=True, key="pit") for at in middles]
    return Drawing(lines, rings)
