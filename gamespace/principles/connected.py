"""Whether the teams can get anywhere at all."""

from itertools import combinations

from gamespace.arrays import Bools
from gamespace.errors import coordinates, listed, number
from gamespace.model.node import Node
from gamespace.model.pinch import Pinch, find_pinch
from gamespace.model.profile import Walker
from gamespace.model.space import Space
from gamespace.principles.layer import Layer, Line, Ring
from gamespace.principles.registry import Absolute, check
from gamespace.principles.result import Result, leader
from gamespace.principles.terms import bases, from_base, indices, spot

_MOST_PINCHES = 4  # each costs a few navmeshes


@check(Absolute, place=0)
def connected(space: Space, settings: Absolute) -> Result:
    """Every team reaches its own nodes, the neutral resources and the fronts, and any two meet."""
    faults: list[tuple[str, Node, str]] = []  # who, where to, and in words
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
        faults += [(team, node, f"stand at {node.name}") for node in stuck]
        faults += [(team, node, f"reach {node.name}") for node in lost]
        values[team] = 1 - len(lost) / max(len(goals), 1)
        cases += len(goals) + len(stuck)

    reached = {team: _floor_reached(space, team, space.walker(team)) for team in space.teams}
    for team, other in combinations(space.teams, 2):
        cases += 1
        if not (reached[team] & reached[other]).any():
            faults.append((team, bases(space, other)[0], f"meet {other}"))
    if not faults:
        message = "every team reaches all that it must, and can meet the others"
        return Result.counting(0, cases, message, values=values)

    pinches = [_pinch(space, team, node) for team, node, _ in faults[:_MOST_PINCHES]]
    causes = [_cause(space, pinch) for pinch in pinches] + [""] * len(faults)
    by_team = {team: [what for who, _, what in faults if who == team] for team in space.teams}
    message = "; ".join(
        f"{team} cannot {listed(whats, 'or', most=3)}" for team, whats in by_team.items() if whats
    )
    if narrow := next((pinch for pinch in pinches if pinch), None):
        message += f": {_cause(space, narrow)}"
    return Result.counting(
        len(faults),
        cases,
        message,
        values=values,
        favours=leader(values),
        nodes=list(dict.fromkeys(node.name for _, node, _ in faults)),
        table=[
            ["team", "cannot", "because"],
            *([team, what, cause] for (team, _, what), cause in zip(faults, causes, strict=False)),
        ],
        advice="Widen the pinch, or lower the profile's radius."
        if narrow
        else "Open a way, add a link, or move the node to floor that the team can reach.",
        details={"pinches": [_described(space, pinch) for pinch in pinches if pinch]},
        layer=Layer(
            [
                Line(pinch.ends, label=number(pinch.width), is_fault=True)
                for pinch in pinches
                if pinch
            ],
            [Ring(spot(space, node), is_fault=True) for _, node, _ in faults],
        ),
    )


def _floor_reached(space: Space, team: str, walker: Walker) -> Bools:
    return walker.walks.reached(walker.nodes[indices(bases(space, team))])


def _pinch(space: Space, team: str, goal: Node) -> Pinch | None:
    return find_pinch(space.walker(team), indices(bases(space, team)), goal.index)


def _described(space: Space, pinch: Pinch) -> dict[str, object]:
    return {"at": space.ground.typed(pinch.ends.mean(axis=0)[None])[0], "width": pinch.width}


def _cause(space: Space, pinch: Pinch | None) -> str:
    if pinch is None:
        return "no floor or link that it may use leads there"
    at = coordinates(space.ground.typed(pinch.ends.mean(axis=0)[None])[0])
    needs = number(2 * space.profile().movement.radius)
    return f"the pinch at {at} is {number(pinch.width)} wide, and the agent needs {needs}"
