"""Whether the map's busiest spot belongs to a team."""

from dataclasses import replace
from typing import Literal

from gamespace.errors import coordinates, number
from gamespace.mapfile.fields import Positive
from gamespace.model.space import Space
from gamespace.navmesh.mesh import Places
from gamespace.principles.layer import Layer, Ring, Shading
from gamespace.principles.measures.traffic import NodeCounts, busiest, floor_traffic, route_ends
from gamespace.principles.registry import Rough, check
from gamespace.principles.result import Result, best_and_worst, percent
from gamespace.principles.terms import NEUTRAL, territories

WIDTH = 0.03  # of the floor's diagonal

# Sums over patches wobble by about this much along a corridor whose traffic is even.
AS_BUSY = 0.98


class CrossroadsSettings(Rough):
    width: Positive | None = None
    between: Literal["marked", "all"] = "marked"


@check(CrossroadsSettings, place=70)
def crossroads(space: Space, settings: CrossroadsSettings) -> Result:
    """The traffic at the busiest spot in each team's territory."""
    width = settings.width or WIDTH * space.diagonal
    ends = route_ends(space, settings.between)
    patches, traffic = floor_traffic(space, ends, width)
    owners = territories(space, patches)
    values = {
        team: float(traffic[owners == at].max(initial=0)) for at, team in enumerate(space.teams)
    }
    neutral = float(traffic[owners == NEUTRAL].max(initial=0))
    details = {"busiest": None, "neutral": neutral, "traffic": NodeCounts(space, ends)}
    found = Result.comparing(values, "busiest spot", details=details)
    if not traffic.any():
        why = "routes are blocked, too short or of no importance"
        return replace(found, message=f"no spot has any traffic: {why}")
    owner: str | None = best_and_worst(values)[0]
    if neutral >= AS_BUSY * max(values.values()):
        found, owner = replace(found, gap=0.0, favours=None), None
    peak = busiest(patches, traffic, owners == (space.teams.index(owner) if owner else NEUTRAL))
    ring = Ring(peak.rows[0], width, owner, "busiest", (found.gap or 0) > settings.tolerance)
    layer = Layer(rings=[ring], shading=Shading(patches, traffic, "routes passing"))
    return _explain(replace(found, layer=layer), space, peak, is_neutral=owner is None)


def _explain(found: Result, space: Space, peak: Places, *, is_neutral: bool) -> Result:
    best, worst = best_and_worst(found.values)
    names, at = list(space.nodes), space.ground.typed(peak.rows)[0]
    beside = [names[cell] for cell in space.profile().cells.at(peak) if cell >= 0]
    where = coordinates(at) + "".join(f" by {name}" for name in beside)
    if is_neutral:
        message = f"the busiest spot, at {where}, is neutral"
    elif found.gap:
        message = (
            f"the busiest spot, at {where}, is in {best}'s territory, "
            f"and {worst}'s busiest has {percent(found.gap)} less traffic"
        )
    else:
        message = "each team's busiest spot is as busy as the others'"
    spots = [*found.values.items(), ("neutral", found.details["neutral"])]
    rows = [[name, number(routes)] for name, routes in sorted(spots, key=lambda pair: -pair[1])]
    return replace(
        found,
        message=message,
        nodes=beside,
        table=[["territory", "routes at its busiest spot"], *rows],
        advice=f"Move that passage to neutral ground, or open another outside {best}'s territory.",
        details=found.details | {"busiest": at},
    )
