"""Who gets to the resources: how soon, and who first."""

from itertools import pairwise

import numpy as np

from gamespace.arrays import Bools, Floats
from gamespace.errors import listed, number
from gamespace.mapfile.fields import NotNegative, Share
from gamespace.mapfile.schema import CheckSettings
from gamespace.model.node import Node
from gamespace.model.space import Space
from gamespace.principles import blame
from gamespace.principles.layer import Layer, Ring
from gamespace.principles.registry import check
from gamespace.principles.result import Result, best_and_worst, gap_of, leader, percent
from gamespace.principles.terms import NEUTRAL, from_base, resources, spot, walk_from_base

NEAR = 0.01  # of the floor's diagonal
CLOSE = 0.10  # a race won by less is worth a mention


class AccessSettings(CheckSettings):
    near: NotNegative | None = None


class PrioritySettings(CheckSettings):
    tie: Share = 0.01


def walks_to(space: Space, nodes: list[Node]) -> dict[str, Floats]:
    return {team: from_base(space, team, nodes) for team in space.teams}


def at_home(space: Space, walks: dict[str, Floats], near: float | None) -> dict[str, Bools]:
    """Which resources lie within `near` of each team's base.

    The default reaches on past any resource that is within two pixels of one that it takes in.
    Otherwise a pixel's difference in a pile of pickups would count as a whole pickup.
    """
    if near is None:
        near = NEAR * space.diagonal
        nearest = np.sort(np.min(list(walks.values()), axis=0))
        for last, walk in pairwise(nearest[nearest <= 3 * near]):
            if last <= near * (1 + 1e-9) and walk - last <= 2 * space.grain * (1 + 1e-9):
                near = max(near, walk)
    return {team: walk <= near * (1 + 1e-9) for team, walk in walks.items()}


def contenders(space: Space, walks: dict[str, Floats], tie: float) -> Bools:
    """For each team and resource, whether the team gets there first or ties for it."""
    table = np.array(list(walks.values()))
    reached = np.isfinite(table)
    table = np.where(reached, table, np.finfo(float).max)
    behind = table - table.min(axis=0)
    return np.asarray(reached & (behind <= np.maximum(tie * table, 2 * space.grain) * (1 + 1e-9)))


@check(AccessSettings, place=10)
def resource_access(space: Space, settings: AccessSettings) -> Result:
    """Each team's sum of value / walk from its base."""
    nodes = resources(space)
    worth = np.array([node.value for node in nodes])
    walks = walks_to(space, nodes)
    home = at_home(space, walks, settings.near)
    counts = ~np.any(list(home.values()), axis=0)
    scores = {team: worth * counts / np.where(counts, walks[team], 1) for team in space.teams}
    values = {team: score.sum() for team, score in scores.items()}
    home_values = {team: float(worth[home[team]].sum()) for team in space.teams}
    details = {"value_at_base": home_values}

    if gap_of(home_values) > gap_of(values):
        best, worst = best_and_worst(home_values)
        found = [
            nodes[at]
            for teams in ((best, worst), (worst, best))
            for at in _unanswered(worth, walks, home, teams, space.grain)
        ]
        return Result.comparing(
            values,
            "access",
            gap=gap_of(home_values),
            favours=leader(home_values),
            behind=[team for team in home_values if home_values[team] < home_values[best]],
            message=f"{best} has {number(home_values[best])} in value right at its base and "
            f"{worst} {number(home_values[worst])}, a gap of {percent(gap_of(home_values))}",
            nodes=list(dict.fromkeys(node.name for node in found)),
            advice=f"Give each base the same value beside it: see {listed(n.name for n in found)}.",
            details=details,
            layer=Layer(rings=[Ring(spot(space, node), is_fault=True) for node in found]),
        )

    best, worst = best_and_worst(values)
    pairs = (
        blame.culprits(blame.alike(worth), scores[best], scores[worst]) if gap_of(values) else []
    )
    lines = [
        line
        for pair in pairs[:3]
        for team, at in ((best, pair.better), (worst, pair.worse))
        for line in walk_from_base(space, team, nodes[at])
    ]
    culprits = blame.names(pairs, nodes)
    return Result.comparing(
        values,
        "access",
        nodes=culprits,
        table=blame.table(pairs, nodes, {best: walks[best], worst: walks[worst]}, space.spell),
        advice=_access_advice(nodes, pairs, best, worst),
        details=details,
        layer=Layer(lines),
    )


def _access_advice(nodes: list[Node], pairs: list[blame.Pair], best: str, worst: str) -> str:
    if not pairs:
        return ""
    theirs, ours = nodes[pairs[0].better].name, nodes[pairs[0].worse].name
    if theirs == ours:
        return f"Move {ours} towards {worst}'s base, or shorten {worst}'s way there."
    return f"Move {theirs} away from {best}'s base, or {ours} towards {worst}'s."


@check(PrioritySettings, place=20)
def resource_priority(space: Space, settings: PrioritySettings) -> Result:
    """Each team's sum of the values that it reaches first."""
    nodes = resources(space)
    worth = np.array([node.value for node in nodes])
    walks = walks_to(space, nodes)
    racing = contenders(space, walks, settings.tie)
    winner = np.where(racing.sum(axis=0) == 1, racing.argmax(axis=0), NEUTRAL)
    first = {
        node.name: None if at == NEUTRAL else space.teams[at]
        for node, at in zip(nodes, winner, strict=True)
    }
    values = {team: float(worth[winner == at].sum()) for at, team in enumerate(space.teams)}
    best, worst = best_and_worst(values)
    gap = (values[best] - values[worst]) / worth.sum() if gap_of(values) else 0.0

    margins = [gap_of(sorted(column)[:2]) for column in zip(*walks.values(), strict=True)]
    won = {team: winner == at for at, team in enumerate(space.teams)}
    extra = _unanswered(worth, walks, won, (best, worst), space.grain) if gap else []
    raced = np.flatnonzero(racing.any(axis=0)).tolist()
    close = sorted((at for at in raced if margins[at] < CLOSE), key=margins.__getitem__)

    def outcome(at: int) -> str:
        if (team := first[nodes[at].name]) is None:
            return "a tie"
        is_alone = sum(walk[at] < np.inf for walk in walks.values()) == 1
        return f"only {team}" if is_alone else f"{team} by {percent(margins[at])}"

    rows = [
        [
            nodes[at].name,
            number(worth[at]),
            *(space.spell(walks[team][at]) for team in space.teams),
            outcome(at),
        ]
        for at in dict.fromkeys(extra + close)
    ]
    culprits = [nodes[at].name for at in extra]
    lines = [
        line
        for at in extra[:3]
        for team in (best, worst)
        for line in walk_from_base(space, team, nodes[at])
    ]
    return Result.comparing(
        values,
        "priority",
        gap=float(gap),
        message=f"{best} is first to {number(values[best])} in value and {worst} to "
        f"{number(values[worst])}, a gap of {percent(gap)} of all value"
        if gap
        else f"each team is first to {number(values[best])} in value"
        if values[best]
        else "no team is first to any resource",
        nodes=culprits,
        table=[["resource", "value", *space.teams, "first"], *rows] if rows else [],
        advice=f"Move {listed(culprits[:2], 'or')} to where {worst} arrives as soon as {best}, "
        f"or give {worst} as much value.",
        details={"first": first, "close": {nodes[at].name: margins[at] for at in close}},
        layer=Layer(lines, [Ring(spot(space, node), team=first[node.name]) for node in nodes]),
    )


def _unanswered(
    worth: Floats,
    walks: dict[str, Floats],
    held: dict[str, Bools],
    teams: tuple[str, str],
    grain: float,
) -> list[int]:
    """One team's resources for which another has none like it, or else only a poorer one."""
    own, other = teams
    nearness = (held[team] / (walks[team] + grain) for team in teams)
    partner = blame.counterparts(blame.alike(worth), *nearness)
    answer = {at: worth[partner[at]] * held[other][partner[at]] for at in partner if held[own][at]}
    extra = [at for at in sorted(answer) if not answer[at]]
    extra = extra or [at for at in sorted(answer) if answer[at] < worth[at]]
    return sorted(extra, key=lambda at: answer[at] - worth[at])
