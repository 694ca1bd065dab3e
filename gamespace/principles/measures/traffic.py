"""How busy each spot of the floor is, from the routes between the nodes that matter."""

from collections.abc import Iterator, Mapping
from functools import cached_property, partial

import numpy as np

from gamespace.arrays import Bools, Floats
from gamespace.graph.flow import floor_weights
from gamespace.graph.traffic import node_traffic
from gamespace.model.node import Node
from gamespace.model.profile import Walker
from gamespace.model.space import Space
from gamespace.navmesh.locate import off_centre
from gamespace.navmesh.mesh import Places
from gamespace.navmesh.patches import Patches
from gamespace.principles.terms import indices


def route_ends(space: Space, between: str = "marked") -> list[Node]:
    def is_end(node: Node) -> bool:
        if node.is_base:
            return node.team in space.teams
        return between == "all" or node.is_resource or node.is_front or bool(node.importance)

    return [node for node in space.nodes.values() if is_end(node)]


def _route_weights(space: Space, ends: list[Node]) -> dict[Walker, Floats]:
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
    patches, by_walker = space.profile().patches(spacing), _route_weights(space, ends)

    def compute() -> Floats:
        amounts = np.zeros(len(patches))
        for walker, weights in by_walker.items():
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

    key = ("traffic", tuple(indices(ends)), width, *(walker.walks for walker in by_walker))
    return patches, space.remember(key, compute, ends.__contains__)


def busiest(patches: Patches, traffic: Floats, among: Bools) -> Places:
    """The busiest of some patches. Of those that tie, the nearest to the floor's centre."""
    leaning = 1 - 1e-6 * off_centre(patches.mesh, patches.places.points)
    return patches.places[(np.where(among, traffic, -1) * leaning).argmax()]


class NodeCounts(Mapping[str, float]):
    """Algorithm 5's count for each node. It does not decide, so it is made only if it is read."""

    def __init__(self, space: Space, ends: list[Node]) -> None:
        self._space, self._ends = space, ends

    @cached_property
    def _counts(self) -> dict[str, float]:
        space, numbers = self._space, indices(self._ends)
        counts = np.zeros(len(space.nodes))
        for walker, weights in _route_weights(space, self._ends).items():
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
