"""How the fronts lie: from the bases, and from each other."""

from itertools import compress

import numpy as np

from gamespace.errors import listed
from gamespace.mapfile.fields import NotNegative, Share
from gamespace.mapfile.schema import CheckSettings
from gamespace.model.space import Space
from gamespace.principles.ganks import SharedGankSettings, find_ganks
from gamespace.principles.layer import Layer, Line
from gamespace.principles.registry import Absolute, Skip, check
from gamespace.principles.result import NOISE, Result, best_and_worst, gap_of, percent
from gamespace.principles.terms import from_base, fronts, walk_from_base


@check(place=60)
def neutral_distance(space: Space, settings: CheckSettings) -> Result:
    """The mean walk from the base to the fronts, weighted by their importance."""
    nodes = [node for node in fronts(space) if node.weight]
    if not nodes:
        raise Skip("needs a front whose importance is not 0")
    # A front that no team reaches is for `connected` to report, and must not hide the others.
    soonest = np.min([from_base(space, team, nodes) for team in space.teams], axis=0)
    if not (nodes := list(compress(nodes, soonest < np.inf))):
        raise Skip("needs a front that a team can reach")
    weights = np.array([node.weight for node in nodes])
    walks = {team: from_base(space, team, nodes) for team in space.teams}
    values = {team: float(np.average(walk, weights=weights)) for team, walk in walks.items()}
    near, far = best_and_worst(values, less_is_better=True)
    gap = gap_of(values)
    leads = weights * (
        np.nan_to_num(walks[far], posinf=1e100) - np.nan_to_num(walks[near], posinf=1e100)
    )
    order = np.argsort(-leads, kind="stable")
    culprits = [nodes[at] for at in order if gap and leads[at] > 0]
    message = "the fronts are as far from one team as from another"
    advice = f"Move {culprits[0].name} towards {far}'s base." if culprits else ""
    if values[near] == np.inf:
        raise Skip("needs a team that can reach every front")
    if values[far] == np.inf:
        barred = listed(compress((node.name for node in nodes), np.isinf(walks[far])))
        message, advice = f"{far} has no way to {barred}", f"Open a way there for {far}."
    elif gap:
        message = (
            f"the fronts are {percent(gap)} nearer to {near} than to {far}: "
            f"{space.spell(values[near])} against {space.spell(values[far])}"
        )
    return Result.comparing(
        values,
        "walk to the fronts",
        favours=None,  # a near front is quick to man, but leaves little ground to give
        behind=[],
        message=message,
        nodes=[node.name for node in culprits],
        table=[
            ["front", *space.teams],
            *([nodes[at].name, *(space.spell(w[at]) for w in walks.values())] for at in order),
        ],
        advice=advice,
        layer=Layer(
            [line for team in space.teams for n in nodes for line in walk_from_base(space, team, n)]
        ),
    )


class GankLengthSettings(Absolute, SharedGankSettings):
    tolerance: Share = 0.0
    ratio: NotNegative = 0.5


@check(GankLengthSettings, place=120)
def gank_length(space: Space, settings: GankLengthSettings) -> Result:
    """Each gank path is at least `ratio` times the walk from the team's base to its front."""
    fronts(space, 2)
    ganks = find_ganks(space, settings)
    cases = [
        (path.walk.length / walk, team, path, walk)
        for team, paths in ganks.paths.items()
        for path in paths
        if 0 < (walk := float(from_base(space, team, [path.front])[0])) < np.inf
    ]
    cases.sort(key=lambda case: case[0])
    if not cases:
        return Result.counting(0, 0, "no team has a gank path")
    short = [case for case in cases if case[0] < settings.ratio * (1 - NOISE)]
    ratio, team, path, _ = cases[0]
    shortest = (
        f"{team}'s from {path.origin.name} to {path.front.name} is {ratio:.2f} of "
        f"its walk from base, and must be {settings.ratio:g}"
    )
    rows = [
        [t, p.origin.name, p.front.name, space.spell(p.walk.length), space.spell(w), f"{r:.2f}"]
        for r, t, p, w in short or cases
    ]
    return Result.counting(
        len(short),
        len(cases),
        f"{len(short)} of {len(cases)} gank paths are too short: {shortest}"
        if short
        else f"no gank path is too short; the shortest: {shortest}",
        values={
            t: min(c[0] for c in cases if c[1] == t)
            for t in space.teams
            if any(c[1] == t for c in cases)
        },
        nodes=list(dict.fromkeys(n.name for _, _, p, _ in short for n in (p.front, p.origin))),
        table=[["team", "from", "to", "gank path", "from base", "ratio"], *rows],
        advice=f"Move {path.origin.name} and {path.front.name} apart, or wall off the way between.",
        layer=Layer(
            [
                Line(p.walk.places.rows, t, space.spell(p.walk.length), bool(short))
                for _, t, p, _ in short or cases[:1]
            ],
            ganks.defenses,
        ),
    )
