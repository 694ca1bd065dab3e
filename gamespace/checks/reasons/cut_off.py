"""Why a team cannot get somewhere, in words for the designer."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress
from typing import Self

import numpy as np

from gamespace.checks.measures.terms import bases, from_base, indices
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.model.tight_gaps import (
    Party,
    TightGap,
    find_meeting_gap,
    find_tight_gap,
    shared_floor,
)
from gamespace.phrases import coordinates, listed, number

MOST_TEAMS = 4
"""How many teams one message names."""

_MOST_GAPS = 6  # each costs a few navmeshes


@dataclass(frozen=True)
class Side:
    """Who is to get somewhere: a team or, on a map with no teams, the players from some spawns."""

    name: str  # as the subject of a sentence
    team: str | None
    starts: tuple[Node, ...]

    @classmethod
    def of(cls, case: Case, team: str | None) -> Self:
        return cls(team or "players", team, tuple(bases(case, team)))


@dataclass(frozen=True)
class Fault:
    """Something that a side must be able to do, and cannot."""

    side: Side
    verb: str  # "stand at", "reach" or "meet"
    nodes: list[Node]  # the goal is the last
    other: Side | None = None  # whom it cannot meet
    hangs: float = 0.0  # how far above the floor the node is, if that is what is wrong
    is_universal: bool = False  # no side at all reaches the goal

    @property
    def target(self) -> str:
        return self.other.name if self.other else self.nodes[-1].name

    @property
    def who_cannot(self) -> str:
        return "no team can" if self.is_universal and self.side.team else f"{self.side.name} cannot"


@dataclass(frozen=True)
class Obstacle:
    """What is in a team's way."""

    words: str
    is_radius: bool = False  # an agent with no radius would get through
    gap: TightGap | None = None
    is_in_source: bool = False  # a fault of an engine's navmesh
    is_in_the_air: bool = False

    @property
    def is_placed(self) -> bool:
        """Whether its words say where it is."""
        return bool(self.gap or self.is_in_source or self.is_in_the_air)


def who_cannot_what(faults: Sequence[Fault]) -> str:
    """Such as "blue cannot reach gold or ore, or meet red; no team can reach gem"."""
    targets: dict[str, dict[str, dict[str, None]]] = {}
    for fault in faults:
        targets.setdefault(fault.who_cannot, {}).setdefault(fault.verb, {})[fault.target] = None
    clauses = [
        f"{who} "
        + ", or ".join(f"{verb} {listed(names, 'or', most=3)}" for verb, names in verbs.items())
        for who, verbs in targets.items()
    ]
    if len(clauses) > MOST_TEAMS:
        kind = "teams" if faults[0].side.team else "spawns"
        clauses[MOST_TEAMS:] = [f"and so for {len(clauses) - MOST_TEAMS} more {kind}"]
    return "; ".join(clauses)


def party(case: Case, side: Side) -> Party:
    """A side's agent, and the indices of the nodes at which it starts."""
    return case.agent(side.team), indices(side.starts)


def stranded_spawns(case: Case) -> list[Fault]:
    """The faults of a map with no teams.

    Each spawn must lead to the floor that most spawns reach, and to every goal that half reach.
    """
    agent = case.agent()
    if not (spawns := [node for node in case.spawns if agent.nodes.found[node.index]]):
        return []
    floors = np.array([agent.reached([node.index]) for node in spawns])
    meets = floors[:, floors.sum(axis=0).argmax()]
    others = Side("the other players", None, tuple(compress(spawns, meets)))
    reaches = np.isfinite(agent.distances_from(indices(spawns))[:, indices(case.goals)])
    misses, faults = ~reaches & (reaches.mean(axis=0) >= 0.5), []
    for at, spawn in enumerate(spawns):
        side = Side(f"a player from {spawn.name}", None, (spawn,))
        if not meets[at]:
            faults.append(Fault(side, "meet", [spawn], others))
        elif misses[at].any():
            faults.append(Fault(side, "reach", [spawn, case.goals[misses[at].argmax()]]))
    return faults


def shut_in_behind(case: Case, fault: Fault, apart: list[Fault]) -> Side | None:
    """The team that is shut in, if that is why a fault is there.

    `apart` has a fault for each two teams that cannot meet. Each misses what the other reaches.
    """
    for pair in apart:
        if fault is pair:
            return pair.side
        if fault.verb == "reach" and pair.other and fault.side in (pair.side, pair.other):
            beyond = pair.other if fault.side == pair.side else pair.side
            if from_base(case, beyond.team, fault.nodes)[0] < np.inf:
                return pair.side
    return None


def find_obstacles(case: Case, faults: list[Fault]) -> list[Obstacle]:
    """Why each fault is there. The radius is to blame if an agent without one has no trouble."""

    @cache
    def thin(side: Side) -> Party:
        agent, homes = party(case, side)
        if agent.profile.movement.radius:
            agent = agent.with_radius(0.0)
        return agent, homes

    known: dict[Hashable, TightGap | None] = {}

    def too_narrow(key: Hashable, find: Callable[[], TightGap | None]) -> Obstacle:
        if key not in known and len(known) < _MOST_GAPS:
            known[key] = find()
        needs = f"the agent needs {number(2 * case.profile.movement.radius)}"
        if (gap := known.get(key)) is None:
            return Obstacle(f"the way is too narrow: {needs}", True)
        at = coordinates(middle_of(case, gap))
        return Obstacle(f"the pinch at {at} is {number(gap.width)} wide, and {needs}", True, gap)

    def in_source(starts: Sequence[int], goals: Sequence[int]) -> Obstacle | None:
        level, spots = case.map.level, case.map.node_places
        words = level.why_apart(spots[list(starts)], spots[list(goals)], case.profile.movement)
        return Obstacle(words, is_in_source=True) if words else None

    def obstacle(fault: Fault) -> Obstacle:
        agent, homes = party(case, fault.side)
        if fault.hangs:
            return Obstacle(f"it hangs {number(fault.hangs)} above the floor", is_in_the_air=True)
        no_way = Obstacle("no floor or link that it may use leads there")
        if other := fault.other:
            if not shared_floor(thin(fault.side), thin(other)).any():
                return in_source(homes, thin(other)[1]) or no_way
            parties = (agent, homes), party(case, other)
            return too_narrow((fault.side, other), lambda: find_meeting_gap(*parties))
        goal, (slim, _) = fault.nodes[-1].index, thin(fault.side)
        if not slim.nodes.found[goal]:
            on_gate = Obstacle("it is on a gate that is shut to this team")
            return in_source([goal], [goal]) or on_gate
        starts = [goal] if fault.verb == "stand at" else homes
        if slim.distances_from(starts)[:, goal].min() == np.inf:
            return in_source(starts, [goal]) or no_way
        # Nodes on one island are behind the same gap.
        triangle = agent.nodes.triangles[goal]
        behind = int(agent.mesh.islands[triangle]) if triangle >= 0 else fault.target
        return too_narrow(
            (fault.side, fault.verb, behind), lambda: find_tight_gap(agent, starts, goal)
        )

    return [obstacle(fault) for fault in faults]


def middle_of(case: Case, gap: TightGap) -> tuple[float, ...]:
    """The middle of a gap, in the designer's coordinates."""
    return case.map.to_coordinates(gap.ends.mean(axis=0)[None])[0]
