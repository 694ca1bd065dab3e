"""How much of the floor each team gets to first."""

from dataclasses import replace

import numpy as np

from gamespace.arrays import Floats
from gamespace.model.space import Space
from gamespace.principles.layer import Layer, Shading
from gamespace.principles.registry import Rough, Skip, check
from gamespace.principles.result import Result, best_and_worst, percent
from gamespace.principles.terms import SAFE, bases, first_by, patch_walks


@check(Rough, place=130, bases_only=True)
def map_control(space: Space, settings: Rough) -> Result:
    """The share of the floor that the team reaches first, of all that any team reaches."""
    patches = space.profile().patches()
    walks = patch_walks(space, patches)
    reached = np.isfinite(walks).any(axis=0)
    if not reached.any():
        raise Skip("needs a base on which the agent can stand")
    areas = patches.areas[reached] / patches.areas[reached].sum()
    # Teams that arrive within a patch's width of each other share it.
    behind = walks[:, reached] - walks[:, reached].min(axis=0)
    claims = (1 - behind / patches.spacing).clip(min=0)
    values = dict(zip(space.teams, (claims / claims.sum(axis=0)) @ areas, strict=True))
    return _explain(Result.comparing(values, "share of the floor"), space, walks)


def _explain(found: Result, space: Space, walks: Floats) -> Result:
    values, gap, patches = found.values, found.gap, space.profile().patches()
    best, worst = best_and_worst(values)
    areas = patches.areas / patches.areas[np.isfinite(walks).any(axis=0)].sum()
    safe_for = first_by(walks, SAFE)
    safe = {team: float(areas[safe_for == at].sum()) for at, team in enumerate(space.teams)}
    return replace(
        found,
        message=f"{best} is first to {percent(values[best])} of the floor and {worst} to "
        f"{percent(values[worst])}, a gap of {percent(gap)}"
        if gap
        else f"each team is first to {percent(values[best])} of the floor",
        nodes=[node.name for team in (best, worst) for node in bases(space, team)] if gap else [],
        table=[
            ["team", "first to", "safe area"],
            *([team, percent(values[team]), percent(safe[team])] for team in space.teams),
        ],
        advice=f"Shorten {worst}'s way out, or move floor from {best}'s side to {worst}'s.",
        details={"safe_area": safe},
        layer=Layer(shading=Shading(patches, first_by(walks), "first there", space.teams)),
    )
