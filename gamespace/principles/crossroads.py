"""Whether the map's busiest spot belongs to a team."""

from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from typing import Literal

import numpy as np

from gamespace.arrays import Floats
from gamespace.errors import coordinates, number
from gamespace.graph.flow import floor_weights
from gamespace.graph.traffic import node_traffic
from gamespace.mapfile.fields import Positive
from gamespace.model.node import Node
from gamespace.model.profile import Walker
from gamespace.model.space import Space
from gamespace.navmesh.locate import off_centre
from gamespace.navmesh.patches import Patches
from gamespace.principles.layer import Layer, Ring, Shading
from gamespace.principles.registry import Rough, check
from gamespace.principles.result import Result, best_and_worst, gap_of, leader, percent
from gamespace.principles.terms import NEUTRAL, indices, territories

WIDTH = 0.03  # of the floor's diagonal

# Sums over patches wobble by about this much along a corridor whose traffic is even.
AS_BUSY = 0.98


class CrossroadsSettings(Rough):
    width: Positive | None = None
    between: Literal["marked", "all"] = "marked"


def route_ends(space: Space, between: str = "marked") -> list[Node]:
    def is_end(node: Node) -> bool:
        if node.is_base:
            return node.team in space.teams
        return between == "all" or node.is_resource or node.is_front or bool(node.importance)

    return [node for node in space.nodes.values() if is_end(node)]


def route_weights(space: Space, ends: list[Node]) -> dict[Walker, Floats]:
    """Who walks between the ends, and how much.

    A route to or from a base is its team's, and all teams share the others. Each direction has half
    of the product of the ends' importance.
    """
    importance = np.array([node.weight for node in ends])
    weights = np.outer(importance, importance) / 2
    np.fill_diagonal(weights, 0)
    teams: list[str | None] = [*space.teams] or [None]
    home = np.array([[node.is_base and node.team == team for node in ends] for team in teams])
    walks_it = home[:, :, None] | home[:, None, :]
    walks_it |= ~walks_it.any(axis=0)
    by_walker: dict[Walker, Floats] = {}
    homes, anybody = np.flatnonzero(home.any(axis=0)), space.profile().anybody
    for team, share in zip(teams, walks_it / walks_it.sum(axis=0), strict=True):
        walker, own = space.walker(team), weights * share
        # A spawn room's gate keeps rivals out, yet they do walk up to it.
        gated = np.zeros_like(own)
        numbers = [ends[at].index for at in homes]
        gated[np.ix_(homes, homes)] = np.isinf(walker.distances_from(numbers)[:, numbers])
        for who, part in ((walker, own * (1 - gated)), (anybody, own * gated)):
            if part.any():
                by_walker[who] = by_walker.get(who, 0) + part
    return by_walker


def floor_traffic(space: Space, ends: list[Node], width: float) -> tuple[Patches, Floats]:
    """The weight of the routes within `width` of each patch."""
    spacing = min(max(width / 5, space.diagonal / 400), space.diagonal / 100)
    patches = space.profile().patches(spacing)

    def compute() -> Floats:
        amounts = np.zeros(len(patches))
        for walker, weights in route_weights(space, ends).items():
            places, lengths = walker.nodes[indices(ends)], walker.distances_among(indices(ends))
            homes = {
                at: partial(walker.field, [end.index])
                for at, end in enumerate(ends)
                if end.is_base and space.walker(end.team) is walker
            }
            amounts += floor_weights(
                walker.walks, patches, places, homes, lengths, weights, width, space.ground.memory
            )
        return patches.gather(amounts, width)

    return patches, space.remember(
        ("traffic", tuple(indices(ends)), width), compute, ends.__contains__
    )


class _NodeCounts(Mapping[str, float]):
    """Algorithm 5's count for each node. It does not decide, so it is made only if it is read."""

    def __init__(self, space: Space, ends: list[Node]) -> None:
        self._space, self._ends = space, ends

    @cached_property
    def _counts(self) -> dict[str, float]:
        space, numbers = self._space, indices(self._ends)
        counts = np.zeros(len(space.nodes))
        for walker, weights in route_weights(space, self._ends).items():
            every = np.zeros((len(space.nodes), len(space.nodes)))
            every[np.ix_(numbers, numbers)] = weights
            counts += node_traffic(walker.walks, space.profile().cells, walker.nodes, every)
        return dict(zip(space.nodes, counts.round(9).tolist(), strict=True))

    def __getitem__(self, name: str) -> float:
        return self._counts[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._space.nodes)

    def __len__(self) -> int:
        return len(self._space.nodes)

    def __repr__(self) -> str:
        return repr(self._counts)


@check(CrossroadsSettings, place=70)
def crossroads(space: Space, settings: CrossroadsSettings) -> Result:
    """The traffic at the busiest spot in each team's territory."""
    width = settings.width or WIDTH * space.diagonal
    ends = route_ends(space, settings.between)
    patches, traffic = floor_traffic(space, ends, width)
    owners = territories(space, patches)
    owned = {team: owners == index for index, team in enumerate(space.teams)}
    values = {team: float(traffic[mine].max(initial=0)) for team, mine in owned.items()}
    neutral = float(traffic[owners == NEUTRAL].max(initial=0))
    best, worst = best_and_worst(values)
    is_neutral = neutral >= AS_BUSY * values[best]

    counts = _NodeCounts(space, ends)
    if not traffic.any():
        return Result.comparing(
            values,
            "busiest spot",
            message="no spot has any traffic: routes are blocked, too short or of no importance",
            details={"busiest": None, "neutral": neutral, "traffic": counts},
        )

    busiest = np.where(owners == NEUTRAL if is_neutral else owned[best], traffic, -1)
    busiest *= 1 - 1e-6 * off_centre(patches.mesh, patches.places.points)
    peak = patches.places[busiest.argmax()]
    names = list(space.nodes)
    cell = [names[at] for at in space.profile().cells.at(peak) if at >= 0]
    at = space.ground.typed(peak.rows)[0]
    where = f"{coordinates(at)}" + "".join(f" by {name}" for name in cell)

    gap = 0.0 if is_neutral else gap_of(values)
    if is_neutral:
        message = f"the busiest spot, at {where}, is neutral"
    elif gap:
        message = (
            f"the busiest spot, at {where}, is in {best}'s territory, "
            f"and {worst}'s busiest has {percent(gap)} less traffic"
        )
    else:
        message = "each team's busiest spot is as busy as the others'"
    spots = sorted([*values.items(), ("neutral", neutral)], key=lambda pair: -pair[1])
    return Result.comparing(
        values,
        "busiest spot",
        favours=None if is_neutral else leader(values),
        gap=gap,
        message=message,
        nodes=cell,
        table=[["territory", "routes at its busiest spot"], *([n, number(v)] for n, v in spots)],
        advice=f"Move that passage to neutral ground, or open another outside {best}'s territory.",
        details={"busiest": at, "neutral": neutral, "traffic": counts},
        layer=Layer(
            rings=[
                Ring(
                    peak.rows[0],
                    width,
                    None if is_neutral else best,
                    "busiest",
                    gap > settings.tolerance,
                )
            ],
            shading=Shading(patches, traffic, "routes passing"),
        ),
    )
