"""One team's way of getting about: a profile, with the gates and links that are open to it."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import cached_property, partial
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from gamespace.arrays import Bools, Floats
from gamespace.cache import Cache
from gamespace.graph.routes import Routes
from gamespace.jumps import Leaps
from gamespace.model.ceilings import through_ceilings
from gamespace.navmesh import (
    DistanceField,
    LinkKind,
    Links,
    NavMesh,
    Pathfinder,
    Places,
    Walk,
    locate,
    locate_vertically,
    project,
    trace,
)
from gamespace.navmesh.mesh import nearest_of, triangles_near
from gamespace.navmesh.paths import DistanceCache, Hops, with_enter_costs
from gamespace.progress import announce
from gamespace.sources.source import Floor, Source

if TYPE_CHECKING:
    from gamespace.model.profile import Profile


class Agent:
    """Measures one team's walks. Nodes are given by their indices, and lengths are in map units."""

    def __init__(self, profile: Profile, shut: tuple[str, ...], links: tuple[int, ...]) -> None:
        """`shut` names the gates that it cannot pass, and `links` indexes those it may take."""
        self.profile, self.shut, self.link_numbers = profile, shut, links
        self._map, self._cache = profile.map, profile.map.cache

    @property
    def cache_subject(self) -> Hashable:
        """What stands for this agent before and after an edit, in `Cache.revise`."""
        return self.profile.name, self.shut, self.link_numbers

    def with_radius(self, radius: float) -> Agent:
        """The same agent, if it were thinner or wider."""
        movement = self.profile.movement.model_copy(update={"radius": radius})
        profile = type(self.profile)(self._map, self.profile.name, movement)
        return Agent(profile, self.shut, self.link_numbers)

    @cached_property
    def mesh(self) -> NavMesh:
        """The floor on which the agent's centre can be, with its gates shut."""
        return self._cache.call(Floor.without, self.profile.floor, self.shut)

    @cached_property
    def bare(self) -> NavMesh:
        """The same floor for an agent of no width: from wall to wall."""
        return self._cache.call(Floor.without, self.profile.bare, self.shut)

    @cached_property
    def nodes(self) -> Places:
        """Where it stands for each node."""
        return self._map.node_places.moved(partial(self._stand, cache=self._cache))

    def stand(self, spots: Places) -> Places:
        """Where it stands for some spots on the map's bare floor.

        A spot too near a wall moves out to the nearest place with room, but never through a wall.
        A spot on a shut gate, or deep in a gap that is too narrow, is nowhere.
        """
        return spots.moved(partial(self._stand, cache=Cache()))  # nobody asks for these twice

    def _stand(self, spots: Places, cache: Cache) -> Places:
        """`stand` for places with one side each. `cache` keeps the search for room."""
        spots, radius, whole = self._on_own_layers(spots), self.profile.movement.radius, self._map
        mesh, level = self.mesh, whole.level
        places = spots if mesh is whole.mesh else _carried(mesh, spots, level)
        # Most spots find room close by, where there are far fewer triangles to try.
        for reach in (1.5 * radius, max(whole.snap, 1.5 * radius)):
            if radius and len(lost := np.flatnonzero(~places.found)):
                moved = cache.call(_moved_out, spots[lost], mesh, self.bare, level, reach)
                places = places.with_some(lost, moved)
        return places

    def _on_own_layers(self, spots: Places) -> Places:
        """Spots that are only on other profiles' navigation layers, moved to its own if near."""
        if set(self.profile.movement.layers) == set(self._map.file.least_hindered.layers):
            return spots
        return locate(self.profile.bare.mesh, spots.points, spots.heights, self._map.snap)

    @cached_property
    def leaps(self) -> Leaps:
        """Its drops and jumps."""
        return self._map.leap_finder.leaps(self.profile.name, self.shut, self.profile.movement)

    @cached_property
    def on_foot(self) -> Pathfinder:
        """Its pathfinder without hops, which take long to find."""
        leaps = with_enter_costs(self.mesh, self.leaps.links.usable())
        return self.profile.pathfinder_on(self.mesh, Links.join([self._placed_links(), leaps]))

    @cached_property
    def pathfinder(self) -> Pathfinder:
        """Its pathfinder with all its links, drops, jumps and hops."""
        hop = self.profile.movement.hop
        if hop is None or not hop.uses or not len(self.mesh):
            return self.on_foot
        announce("Finding the walls that can be hopped")
        lattice, level = self._map.lattice, self._map.level
        hops = self._cache.revise(self.cache_subject, Hops, self.mesh, lattice, hop.distance)
        return self._cache.call(_with_hops, self.on_foot, hops, level, hop.uses)

    @property
    def links(self) -> Links:
        """All the links that it can take, with its drops, jumps and hops."""
        return self.pathfinder.given_links

    def _placed_links(self) -> Links:
        """The map's links that it may take, and the joins that are the source's own."""
        ends = self.stand(self._map.link_ends)
        arcs = []
        for index in self.link_numbers:
            link, start, end = self._map.links[index], 2 * index, 2 * index + 1
            straight = float(np.linalg.norm(np.subtract(*ends[[start, end]].positions)))
            length = straight if link.length is None else link.length
            arcs.append((start, end, length))
            if not link.one_way:
                arcs.append((end, start, length))
        table = np.array(arcs).reshape(-1, 3)
        tails, heads = table[:, :2].T.astype(np.int64)
        kinds = np.full(len(arcs), LinkKind.PLACED.value, np.int64)
        placed = with_enter_costs(
            self.mesh, Links(ends, tails, heads, table[:, 2].copy(), kinds), True
        )
        if len(steps := self.profile.floor.steps):
            is_open = self.mesh.walkable[steps.ends.triangles]
            steps = steps.only(is_open[steps.tails] & is_open[steps.heads])
            placed = Links.join([placed, with_enter_costs(self.mesh, steps)])
        return placed.usable()

    @property
    def distances(self) -> Floats:
        """The walk from each node to each."""
        return self.distances_from(range(len(self.nodes)))

    def distances_from(self, nodes: Sequence[int], hops: int | None = None) -> Floats:
        """The walk from some nodes to each node, with all hops or only so many."""
        known = self._cache.call(DistanceCache, self.pathfinder.with_hops(hops))
        table = known.distances_from(self.nodes, nodes)
        table[np.arange(len(nodes)), list(nodes)] = 0
        return table

    def distances_among(self, nodes: Sequence[int], hops: int | None = None) -> Floats:
        """The walk from each of some nodes to each of them."""
        return self.distances_from(nodes, hops)[:, list(nodes)]

    def distances_between(self, places: Places, hops: int | None = None) -> Floats:
        """The walk from each of some places to each of them."""
        known = self._cache.call(DistanceCache, self.pathfinder.with_hops(hops))
        # Asked for together with the nodes, these walks share the searches from those.
        every, first = Places.join([self.nodes, places]), len(self.nodes)
        table = known.distances_from(every, range(first, len(every)))[:, first:]
        np.fill_diagonal(table, 0)
        return table

    def distances_by_hops(self, places: Places) -> Floats:
        """Between some places: a table with no hops, one with at most one hop, and so on."""
        most = self.pathfinder.hops
        return np.array([self.distances_between(places, hops) for hops in range(most + 1)])

    def walk(self, start: int, goal: int) -> Walk | None:
        """The shortest walk from one node to another."""
        ends = self.nodes[start], self.nodes[goal]
        return self._cache.call(Pathfinder.walk, self.pathfinder, *ends)

    def field(self, nodes: Sequence[int], pathfinder: Pathfinder | None = None) -> DistanceField:
        """The distance field from some nodes, by the agent's own pathfinder or by another."""
        starts = self.nodes[list(nodes)]
        return self._cache.call(DistanceField, pathfinder or self.pathfinder, starts)

    def reached(self, nodes: Sequence[int]) -> Bools:
        """The triangles to which some walk leads from some nodes."""
        return self._cache.call(Pathfinder.reached, self.pathfinder, self.nodes[list(nodes)])

    def cells_along(self, places: Places) -> Bools:
        """The cells of some places, and of the shortest walk from each to the next."""
        cells = self.profile.cells
        visited: Bools = np.isin(np.arange(cells.count), cells.at(places))
        for start, end in pairwise(np.flatnonzero(places.found)):
            if walk := self.pathfinder.walk(places[start], places[end]):
                visited |= cells.visited(walk)
        return visited

    @cached_property
    def routes(self) -> Routes:
        """Its via-route tables, and the search over them."""
        nodes = self._map.nodes.values()
        bases = [node.index for node in nodes if node.is_base]
        goals = [node.index for node in nodes if node.is_resource or node.is_front]
        return Routes(self.profile.cells, self.pathfinder, self.nodes, bases, goals)


def _carried(mesh: NavMesh, places: Places, level: Source) -> Places:
    """Places of another agent's navmesh on `mesh`, where that has the same floor."""
    tolerance = level.height_tolerance
    return locate_vertically(mesh, places.points, places.heights, tolerance, tolerance)


def _moved_out(spots: Places, mesh: NavMesh, bare: NavMesh, level: Source, reach: float) -> Places:
    """For each spot, the nearest place on `mesh` within `reach` that it sees across `bare`."""
    origins = _carried(bare, spots, level)
    if level.height_tolerance:
        # Two bakes round the same rim differently.
        nudged = locate(bare, origins.points, origins.heights, level.height_tolerance)
        is_near = np.abs(nudged.points - origins.points) < level.resolution / 4
        origins = origins.with_some(np.flatnonzero(is_near), nudged[is_near])
    which, triangles = triangles_near(mesh, origins.points, reach)
    options = project(mesh, origins.points[which], triangles)
    clear = trace(bare, origins[which], _carried(bare, options, level)).clear
    return nearest_of(mesh, origins.points, origins.heights, which[clear], triangles[clear], reach)


def _with_hops(on_foot: Pathfinder, hops: Hops, level: Source, uses: int) -> Pathfinder:
    """A pathfinder that may also hop over walls, up to `uses` times in a walk."""
    mesh, links = on_foot.mesh, hops.links
    if not mesh.is_level:
        links = links.only(~through_ceilings(links, mesh, level))
    links = with_enter_costs(mesh, links)
    return Pathfinder(mesh, Links.join([on_foot.given_links, links]), uses, on_foot=on_foot)
