"""Who gets to the resources: how soon, and who first."""

from dataclasses import replace

import numpy as np

from gamespace.arrays import Bools, Floats
from gamespace.errors import listed, number
from gamespace.mapfile.fields import NotNegative, Share
from gamespace.mapfile.schema import CheckSettings
from gamespace.model.node import Node
from gamespace.model.space import Space
from gamespace.principles import blame
from gamespace.principles.layer import Layer, Ring
from gamespace.principles.measures.races import at_home, contenders
from gamespace.principles.registry import check
from gamespace.principles.result import Result, best_and_worst, gap_of, percent
from gamespace.principles.terms import (
    from_bases,
    resources,
    spot,
    values_of,
    walk_from_base,
)

CLOSE = 0.10  # a race won by less is worth a mention


class AccessSettings(CheckSettings):
    near: NotNegative | None = None


class PrioritySettings(CheckSettings):
    tie: Share = 0.01


@check(AccessSettings, place=10)
def resource_access(space: Space, settings: AccessSettings) -> Result:
    """Each team's sum of value / walk from its base. What lies at a base is compared apart."""
    nodes = resources(space)
    worth, walks = values_of(nodes), from_bases(space, nodes)
    home = at_home(space, walks, settings.near)
    counts = ~np.any(list(home.values()), axis=0)
    scores = {team: worth * counts / np.where(counts, walks[team], 1) for team in space.teams}
    values = {team: float(scores[team].sum()) for team in space.teams}
    at_base = {team: float(worth[home[team]].sum()) for team in space.teams}
    if gap_of(at_base) > gap_of(values):
        found = _explain_at_base(Result.comparing(at_base, "value"), space, walks, home)
    else:
        found = _explain_access(Result.comparing(values, "access"), space, walks, scores)
    return replace(found, values=values, details={"value_at_base": at_base})


@check(PrioritySettings, place=20)
def resource_priority(space: Space, settings: PrioritySettings) -> Result:
    """Each team's sum of the values that it reaches first. The gap is a share of all value."""
    nodes = resources(space)
    worth, walks = values_of(nodes), from_bases(space, nodes)
    racing = contenders(space, walks, settings.tie)
    won = dict(zip(space.teams, racing & (racing.sum(axis=0) == 1), strict=True))
    values = {team: float(worth[won[team]].sum()) for team in space.teams}
    lead = max(values.values()) - min(values.values()) if gap_of(values) else 0.0
    found = Result.comparing(values, "priority", gap=float(lead / worth.sum()))
    return _explain_priority(found, space, walks, won)


def _explain_at_base(
    found: Result, space: Space, walks: dict[str, Floats], home: dict[str, Bools]
) -> Result:
    nodes, values = resources(space), found.values
    best, worst = best_and_worst(values)
    odd = [
        nodes[at]
        for teams in ((best, worst), (worst, best))
        for at in _unanswered(values_of(nodes), walks, home, teams, space.grain)
    ]
    return replace(
        found,
        message=f"{best} has {number(values[best])} in value right at its base and "
        f"{worst} {number(values[worst])}, a gap of {percent(gap_of(values))}",
        nodes=list(dict.fromkeys(node.name for node in odd)),
        advice=f"Give each base the same value beside it: see {listed(n.name for n in odd)}.",
        layer=Layer(rings=[Ring(spot(space, node), is_fault=True) for node in odd]),
    )


def _explain_access(
    found: Result, space: Space, walks: dict[str, Floats], scores: dict[str, Floats]
) -> Result:
    nodes = resources(space)
    best, worst = best_and_worst(found.values)
    kinds = blame.alike(values_of(nodes))
    pairs = blame.culprits(kinds, scores[best], scores[worst]) if found.gap else []
    lines = [
        line
        for pair in pairs[:3]
        for team, at in ((best, pair.better), (worst, pair.worse))
        for line in walk_from_base(space, team, nodes[at])
    ]
    return replace(
        found,
        nodes=blame.names(pairs, nodes),
        table=blame.table(pairs, nodes, {best: walks[best], worst: walks[worst]}, space.spell),
        advice=_access_advice(nodes, pairs, best, worst),
        layer=Layer(lines),
    )


def _access_advice(nodes: list[Node], pairs: list[blame.Pair], best: str, worst: str) -> str:
    if not pairs:
        return ""
    theirs, ours = nodes[pairs[0].better].name, nodes[pairs[0].worse].name
    if theirs == ours:
        return f"Move {ours} towards {worst}'s base, or shorten {worst}'s way there."
    return f"Move {theirs} away from {best}'s base, or {ours} towards {worst}'s."


def _explain_priority(
    found: Result, space: Space, walks: dict[str, Floats], won: dict[str, Bools]
) -> Result:
    nodes, values, gap = resources(space), found.values, found.gap
    worth, (best, worst) = values_of(nodes), best_and_worst(values)
    first = {
        node.name: next((team for team in space.teams if won[team][at]), None)
        for at, node in enumerate(nodes)
    }
    margins = [gap_of(sorted(column)[:2]) for column in zip(*walks.values(), strict=True)]
    extra = _unanswered(worth, walks, won, (best, worst), space.grain) if gap else []
    raced = np.flatnonzero(np.isfinite(list(walks.values())).any(axis=0)).tolist()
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
    return replace(
        found,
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
