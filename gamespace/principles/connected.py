"""Whether the teams can get anywhere at all."""

from dataclasses import replace
from itertools import combinations

from gamespace.errors import listed, number
from gamespace.model.pinch import shared_floor
from gamespace.model.space import Space
from gamespace.principles.cut_off import Cause, Fault, find_causes, middle_of, party
from gamespace.principles.layer import Layer, Line, Ring
from gamespace.principles.registry import Absolute, check
from gamespace.principles.result import Result, leader
from gamespace.principles.terms import bases, from_base, spot


@check(Absolute, place=0)
def connected(space: Space, settings: Absolute) -> Result:
    """Every team reaches its own nodes, the neutral resources and the fronts, and any two meet."""
    faults: list[Fault] = []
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
        faults += [Fault(team, "stand at", [node]) for node in stuck]
        faults += [Fault(team, "reach", [node]) for node in lost]
        values[team] = 1 - len(lost) / max(len(goals), 1)
        cases += len(goals) + len(stuck)

    for team, other in combinations(space.teams, 2):
        cases += 1
        if not shared_floor(party(space, team), party(space, other)).any():
            faults.append(Fault(team, "meet", bases(space, team) + bases(space, other), other))
    found = Result.counting(len(faults), cases, values=values, favours=leader(values))
    return _explain(found, space, faults)


def _explain(found: Result, space: Space, faults: list[Fault]) -> Result:
    if not faults:
        message = "every team reaches all that it must, and can meet the others"
        return replace(found, message=message)
    causes = find_causes(space, faults)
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
    return replace(
        found,
        message=_message(faults, causes),
        nodes=[node.name for node in culprits],
        table=[
            ["team", "cannot", "because"],
            *(
                [fault.team, f"{fault.verb} {fault.target}", cause.words]
                for fault, cause in zip(faults, causes, strict=True)
            ),
        ],
        advice=" ".join(advice),
        details={"pinches": [{"at": middle_of(space, one), "width": one.width} for one in pinches]},
        layer=Layer(
            [Line(pinch.ends, label=number(pinch.width), is_fault=True) for pinch in pinches],
            [Ring(spot(space, node), is_fault=True) for node in culprits],
        ),
    )


def _message(faults: list[Fault], causes: list[Cause]) -> str:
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
