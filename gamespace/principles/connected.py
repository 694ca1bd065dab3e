"""Whether the teams can get anywhere at all."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np

from gamespace.errors import coordinates, listed, number
from gamespace.model.node import Node
from gamespace.model.pinch import Party, Pinch, find_meeting_pinch, find_pinch, shared_floor
from gamespace.model.space import Space
from gamespace.principles.layer import Layer, Line, Ring
from gamespace.principles.registry import Absolute, check
from gamespace.principles.result import Result, leader
from gamespace.principles.terms import bases, from_base, indices, spot
from gamespace.sources.level import Diagnosed

_MOST_PINCHES = 6  # each costs a few navmeshes


@dataclass(frozen=True)
class _Fault:
    team: str
    verb: str  # "stand at", "reach" or "meet"
    nodes: list[Node]
    other: str | None = None  # the team that it cannot meet

    @property
    def target(self) -> str:
        return self.other or self.nodes[0].name


@dataclass(frozen=True)
class _Cause:
    words: str
    is_radius: bool = False
    pinch: Pinch | None = None
    is_in_source: bool = False  # a fault of an engine's navmesh


@check(Absolute, place=0)
def connected(space: Space, settings: Absolute) -> Result:
    """Every team reaches its own nodes, the neutral resources and the fronts, and any two meet."""
    faults: list[_Fault] = []
    values, cases = {}, 0
    for team in space.teams:
        goals = [
            node
            for node in space.nodes.values()
            if (node.team == team and not node.is_base)
            or (node.is_resource and node.team is None)
            or node.is_front
        ]
        walks = from_base(space, team, goals)
        lost = [node for node, walk in zip(goals, walks, strict=True) if walk == float("inf")]
        # A base is reached by starting there, provided that the agent can stand on it.
        stuck = [
            node for node in bases(space, team) if not space.walker(team).nodes.found[node.index]
        ]
        faults += [_Fault(team, "stand at", [node]) for node in stuck]
        faults += [_Fault(team, "reach", [node]) for node in lost]
        values[team] = 1 - len(lost) / max(len(goals), 1)
        cases += len(goals) + len(stuck)

    for team, other in combinations(space.teams, 2):
        cases += 1
        if not shared_floor(_party(space, team), _party(space, other)).any():
            faults.append(_Fault(team, "meet", bases(space, team) + bases(space, other), other))
    if not faults:
        message = "every team reaches all that it must, and can meet the others"
        return Result.counting(0, cases, message, values=values)

    causes = _causes(space, faults)
    pinches = {cause.words: cause.pinch for cause in causes if cause.pinch}.values()
    culprits = list({node.name: node for fault in faults for node in fault.nodes}.values())
    advice = {
        "Widen the pinch, or lower the profile's radius."
        if cause.is_radius
        else "Mend that in the scene, or move the node to floor that the team can reach."
        if cause.is_in_source
        else "Open a way, add a link, or move the node to floor that the team can reach.": None
        for cause in causes
    }
    return Result.counting(
        len(faults),
        cases,
        _message(faults, causes),
        values=values,
        favours=leader(values),
        nodes=[node.name for node in culprits],
        table=[
            ["team", "cannot", "because"],
            *(
                [fault.team, f"{fault.verb} {fault.target}", cause.words]
                for fault, cause in zip(faults, causes, strict=True)
            ),
        ],
        advice=" ".join(advice),
        details={"pinches": [{"at": _middle(space, one), "width": one.width} for one in pinches]},
        layer=Layer(
            [Line(pinch.ends, label=number(pinch.width), is_fault=True) for pinch in pinches],
            [Ring(spot(space, node), is_fault=True) for node in culprits],
        ),
    )


def _party(space: Space, team: str) -> Party:
    return space.walker(team), indices(bases(space, team))


def _message(faults: list[_Fault], causes: list[_Cause]) -> str:
    targets: dict[str, dict[str, list[str]]] = {}
    for fault in faults:
        targets.setdefault(fault.team, {}).setdefault(fault.verb, []).append(fault.target)
    message = "; ".join(
        f"{team} cannot "
        + ", or ".join(f"{verb} {listed(names, 'or', most=3)}" for verb, names in verbs.items())
        for team, verbs in targets.items()
    )
    for fault, cause in zip(faults, causes, strict=True):
        is_placed = cause.pinch or cause.is_in_source
        if is_placed and all(other.words == cause.words for other in causes):
            return f"{message}: {cause.words}"
        if is_placed:
            return f"{message}; on {fault.team}'s way to {fault.target}, {cause.words}"
    return message


def _causes(space: Space, faults: list[_Fault]) -> list[_Cause]:
    """Why each fault is there. The radius is to blame if an agent without one has no trouble."""

    @cache
    def thin(team: str) -> Party:
        walker, homes = _party(space, team)
        return walker.with_radius(0.0) if walker.profile.movement.radius else walker, homes

    known: dict[Hashable, Pinch | None] = {}

    def too_narrow(key: Hashable, find: Callable[[], Pinch | None]) -> _Cause:
        if key not in known and len(known) < _MOST_PINCHES:
            known[key] = find()
        needs = f"the agent needs {number(2 * space.profile().movement.radius)}"
        if (pinch := known.get(key)) is None:
            return _Cause(f"the way is too narrow: {needs}", True)
        at = coordinates(_middle(space, pinch))
        return _Cause(f"the pinch at {at} is {number(pinch.width)} wide, and {needs}", True, pinch)

    def in_source(starts: Sequence[int], goals: Sequence[int]) -> _Cause | None:
        level, spots = space.ground.level, space.ground.nodes
        if not isinstance(level, Diagnosed):
            return None
        words = level.why_apart(spots[list(starts)], spots[list(goals)], space.profile().movement)
        return _Cause(words, is_in_source=True) if words else None

    def cause(fault: _Fault) -> _Cause:
        walker, homes = _party(space, fault.team)
        no_way = _Cause("no floor or link that it may use leads there")
        if other := fault.other:
            if not shared_floor(thin(fault.team), thin(other)).any():
                return in_source(homes, thin(other)[1]) or no_way
            parties = (walker, homes), _party(space, other)
            return too_narrow((fault.team, other), lambda: find_meeting_pinch(*parties))
        goal, (slim, _) = fault.nodes[0].index, thin(fault.team)
        if not slim.nodes.found[goal]:
            return in_source([goal], [goal]) or _Cause("it is on a gate that is shut to this team")
        starts = [goal] if fault.verb == "stand at" else homes
        if slim.distances_from(starts)[:, goal].min() == np.inf:
            return in_source(starts, [goal]) or no_way
        # Nodes on one island are behind the same pinch.
        triangle = walker.nodes.triangles[goal]
        behind = int(walker.mesh.islands[triangle]) if triangle >= 0 else fault.target
        return too_narrow(
            (fault.team, fault.verb, behind), lambda: find_pinch(walker, starts, goal)
        )

    return [cause(fault) for fault in faults]


def _middle(space: Space, pinch: Pinch) -> tuple[float, ...]:
    return space.ground.typed(pinch.ends.mean(axis=0)[None])[0]
