"""Why a team cannot get somewhere, in words for the designer."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from gamespace.errors import coordinates, number
from gamespace.model.node import Node
from gamespace.model.pinch import Party, Pinch, find_meeting_pinch, find_pinch, shared_floor
from gamespace.model.space import Space
from gamespace.principles.terms import bases, indices
from gamespace.sources.level import Diagnosed

_MOST_PINCHES = 6  # each costs a few navmeshes


@dataclass(frozen=True)
class Fault:
    team: str
    verb: str  # "stand at", "reach" or "meet"
    nodes: list[Node]
    other: str | None = None  # the team that it cannot meet

    @property
    def target(self) -> str:
        return self.other or self.nodes[0].name


@dataclass(frozen=True)
class Cause:
    words: str
    is_radius: bool = False
    pinch: Pinch | None = None
    is_in_source: bool = False  # a fault of an engine's navmesh


def party(space: Space, team: str) -> Party:
    return space.walker(team), indices(bases(space, team))


def find_causes(space: Space, faults: list[Fault]) -> list[Cause]:
    """Why each fault is there. The radius is to blame if an agent without one has no trouble."""

    @cache
    def thin(team: str) -> Party:
        walker, homes = party(space, team)
        return walker.with_radius(0.0) if walker.profile.movement.radius else walker, homes

    known: dict[Hashable, Pinch | None] = {}

    def too_narrow(key: Hashable, find: Callable[[], Pinch | None]) -> Cause:
        if key not in known and len(known) < _MOST_PINCHES:
            known[key] = find()
        needs = f"the agent needs {number(2 * space.profile().movement.radius)}"
        if (pinch := known.get(key)) is None:
            return Cause(f"the way is too narrow: {needs}", True)
        at = coordinates(middle_of(space, pinch))
        return Cause(f"the pinch at {at} is {number(pinch.width)} wide, and {needs}", True, pinch)

    def in_source(starts: Sequence[int], goals: Sequence[int]) -> Cause | None:
        level, spots = space.ground.level, space.ground.nodes
        if not isinstance(level, Diagnosed):
            return None
        words = level.why_apart(spots[list(starts)], spots[list(goals)], space.profile().movement)
        return Cause(words, is_in_source=True) if words else None

    def cause(fault: Fault) -> Cause:
        walker, homes = party(space, fault.team)
        no_way = Cause("no floor or link that it may use leads there")
        if other := fault.other:
            if not shared_floor(thin(fault.team), thin(other)).any():
                return in_source(homes, thin(other)[1]) or no_way
            parties = (walker, homes), party(space, other)
            return too_narrow((fault.team, other), lambda: find_meeting_pinch(*parties))
        goal, (slim, _) = fault.nodes[0].index, thin(fault.team)
        if not slim.nodes.found[goal]:
            return in_source([goal], [goal]) or Cause("it is on a gate that is shut to this team")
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


def middle_of(space: Space, pinch: Pinch) -> tuple[float, ...]:
    return space.ground.typed(pinch.ends.mean(axis=0)[None])[0]
