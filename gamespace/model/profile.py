"""The map as one movement profile finds it, and as each team does. All is built when first used."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from gamespace.arrays import Bools, Floats
from gamespace.graph.cells import Cells, island_links
from gamespace.graph.routes import Routes
from gamespace.mapfile.schema import BASE, FRONT, Movement
from gamespace.memory import fingerprint
from gamespace.model.ground import Ground
from gamespace.navmesh.atlas import Atlas
from gamespace.navmesh.field import Field
from gamespace.navmesh.hops import hop_links
from gamespace.navmesh.links import NO_LINKS, Kind, Links
from gamespace.navmesh.mesh import NavMesh, Places
from gamespace.navmesh.patches import Patches
from gamespace.navmesh.roofs import headroom_of, main_floor
from gamespace.navmesh.tolls import with_tolls
from gamespace.navmesh.walks import Walk, Walks
from gamespace.progress import announce
from gamespace.sources.level import Floor

PATCH_SPACING = 0.006  # of the floor's diagonal
NOTICEABLE_MOVE = 0.005  # likewise


class Profile:
    def __init__(self, ground: Ground, name: str, movement: Movement) -> None:
        self.ground, self.name, self.movement = ground, name, movement
        self._links = [
            index
            for index, link in enumerate(ground.file.links)
            if link.movement is None or name in link.movement
        ]
        self._walkers: dict[tuple[tuple[str, ...], tuple[int, ...]], Walker] = {}

    def walker(self, team: str | None) -> Walker:
        """A team's agent, or for None one that uses only what is open to everybody.

        Teams with the same gates and links get the same walker.
        """
        file = self.ground.file

        def admits(teams: list[str] | None) -> bool:
            return teams is None or team in teams

        shut = tuple(name for name, kind in file.surfaces.items() if not admits(kind.teams))
        return self._walker(shut, tuple(at for at in self._links if admits(file.links[at].teams)))

    @property
    def anybody(self) -> Walker:
        """An agent for whom every gate and link is open. Its floor is the one that cells divide."""
        return self._walker((), tuple(self._links))

    def _walker(self, shut: tuple[str, ...], links: tuple[int, ...]) -> Walker:
        return self._walkers.setdefault((shut, links), Walker(self, shut, links))

    @property
    def bare(self) -> Floor:
        """The floor of an agent like this one, but of no width."""
        return self.ground.floor(self.movement.model_copy(update={"radius": 0.0}))

    @property
    def margin(self) -> float:
        """How far the agent's navmesh keeps from walls."""
        return self.ground.floor(self.movement).margin

    @cached_property
    def cells(self) -> Cells:
        centres = self.anybody.nodes
        walks = self.cell_walks(centres)
        key = ("cells", walks, fingerprint(centres.rows, centres.triangles))
        return self.ground.memory.recall(key, lambda: Cells(walks, centres))

    def cell_walks(self, centres: Places) -> Walks:
        """The walks that the cells of some nodes follow."""
        mesh = self.anybody.mesh
        has_node = np.isin(mesh.islands, mesh.islands[centres.triangles[centres.found]]).all()
        links = NO_LINKS if has_node else island_links(mesh, self.anybody.links, centres)
        return self.walks_on(mesh, links)

    def walks_on(self, mesh: NavMesh, links: Links = NO_LINKS) -> Walks:
        """Walks without hops. All who have the same floor and links share them."""
        return self.ground.memory.recall((mesh, _contents(links)), lambda: Walks(mesh, links))

    @cached_property
    def in_play(self) -> Bools:
        """The triangles that some node reaches, which leaves out roofs and the tops of walls.

        With no nodes, those of the main floor.
        """
        mesh, nodes = self.anybody.mesh, self.anybody.nodes
        if nodes.found.any() or not len(mesh):
            return self.anybody.walks.reached(nodes)
        return main_floor(mesh, headroom_of(self.movement.height, self.ground.diagonal))

    def moved_nodes(self) -> list[tuple[float, str]]:
        """How far each node moved to get onto the floor, if noticeably. The farthest is first."""
        level, nodes = self.ground.level, self.ground.file.nodes
        typed = np.array([node.at for node in nodes.values()]).reshape(-1, level.dimensions)
        moves = self.anybody.nodes.rows - level.to_rows(typed)
        # A marker at the height of a player's hips stands on the floor.
        moves[:, 2] = (np.abs(moves[:, 2]) - (self.movement.height or 0) / 2).clip(min=0)
        least = NOTICEABLE_MOVE * self.ground.diagonal + self.movement.radius
        every = zip(np.linalg.norm(moves, axis=1).tolist(), nodes, strict=True)
        return sorted(((move, name) for move, name in every if move > least), reverse=True)

    def patches(self, spacing: float | None = None) -> Patches:
        spacing = spacing or PATCH_SPACING * self.ground.diagonal
        mesh, lattice = self.anybody.mesh, self.ground.lattice
        key = ("patches", mesh, lattice, round(spacing / self.ground.mesh.diagonal, 12))
        return self.ground.memory.recall(key, lambda: Patches(mesh, lattice, spacing))


class Walker:
    """An agent, with the gates that are shut to it and the links that it may take."""

    def __init__(self, profile: Profile, shut: tuple[str, ...], links: tuple[int, ...]) -> None:
        self.profile, self.shut, self.link_numbers = profile, shut, links
        self._ground, self._radius = profile.ground, profile.movement.radius

    def with_radius(self, radius: float) -> Walker:
        """The same agent, if it were thinner or wider."""
        movement = self.profile.movement.model_copy(update={"radius": radius})
        return Walker(
            Profile(self._ground, self.profile.name, movement), self.shut, self.link_numbers
        )

    @cached_property
    def mesh(self) -> NavMesh:
        """Where its centre can be."""
        return self._without_gates(self._ground.floor(self.profile.movement))

    @cached_property
    def bare(self) -> NavMesh:
        """Its floor from wall to wall."""
        return self._without_gates(self.profile.bare)

    def _without_gates(self, floor: Floor) -> NavMesh:
        key = ("without", floor.mesh, self.shut)
        return self._ground.memory.recall(key, lambda: floor.without(self.shut))

    def stand(self, spots: Places) -> Places:
        spots = self._ground.on_layers(spots, self.profile.movement)
        return self._ground.stand(spots, self.mesh, self.bare, self._radius)

    @cached_property
    def nodes(self) -> Places:
        return self.stand(self._ground.nodes)

    @cached_property
    def links(self) -> Links:
        return self.walks.given_links

    def _placed_links(self) -> Links:
        ends = self.stand(self._ground.link_ends)
        arcs = []
        for index in self.link_numbers:
            link, start, end = self._ground.file.links[index], 2 * index, 2 * index + 1
            straight = float(np.linalg.norm(np.subtract(*ends[[start, end]].rows)))
            length = straight if link.length is None else link.length
            arcs += [(start, end, length)] + [(end, start, length)] * (not link.one_way)
        table = np.array(arcs).reshape(-1, 3)
        tails, heads = table[:, :2].T.astype(np.int64)
        kinds = np.full(len(arcs), Kind.PLACED.value, np.int64)
        placed = with_tolls(self.mesh, Links(ends, tails, heads, table[:, 2].copy(), kinds), True)
        if len(steps := self._ground.floor(self.profile.movement).steps):
            is_open = self.mesh.walkable[steps.ends.triangles]
            steps = steps.only(is_open[steps.tails] & is_open[steps.heads])
            placed = Links.join([placed, with_tolls(self.mesh, steps)])
        return placed.usable()

    @cached_property
    def walks(self) -> Walks:
        mesh, placed, hop = self.mesh, self._placed_links(), self.profile.movement.hop
        on_foot = self.profile.walks_on(mesh, placed)
        if hop is None or not hop.uses or not len(mesh):
            return on_foot

        def with_hops() -> Walks:
            announce("Finding the walls that can be hopped")
            hops = with_tolls(mesh, hop_links(mesh, self._ground.lattice, hop.distance))
            return Walks(mesh, Links.join([placed, hops]), hop.uses, on_foot=on_foot)

        key = (mesh, _contents(placed), hop, self._ground.lattice)
        return self._ground.memory.recall(key, with_hops)

    @property
    def distances(self) -> Floats:
        """From each node to each."""
        return self.distances_from(range(len(self.nodes)))

    def distances_from(self, nodes: Sequence[int], hops: int | None = None) -> Floats:
        """From some nodes to each node, with all hops or only so many. Rows are kept."""
        walks = self.walks.with_hops(hops)
        atlas = self._ground.memory.recall(("atlas", walks), lambda: Atlas(walks))
        rows = atlas.rows(self.nodes, nodes)
        rows[np.arange(len(nodes)), list(nodes)] = 0
        return rows

    def walk(self, start: int, goal: int) -> Walk | None:
        """The shortest walk from one node to another."""
        ends = self.nodes[[start, goal]]
        key = ("walk", self.walks, fingerprint(ends.rows, ends.triangles))
        return self._ground.memory.recall(key, lambda: self.walks.walk(ends[0], ends[1]))

    def field(self, nodes: Sequence[int], walks: Walks | None = None) -> Field:
        """From the nearest of some nodes to all the floor, by its own walks or by others."""
        walks, starts = walks or self.walks, self.nodes[list(nodes)]
        key = ("field", walks, fingerprint(starts.rows, starts.triangles))
        return self._ground.memory.recall(key, lambda: Field(walks, starts))

    def reached(self, nodes: Sequence[int]) -> Bools:
        """The triangles to which some walk leads from some nodes."""
        starts = self.nodes[list(nodes)]
        key = ("reached", self.walks, fingerprint(starts.rows, starts.triangles))
        return self._ground.memory.recall(key, lambda: self.walks.reached(starts))

    def cells_along(self, places: Places) -> Bools:
        """The cells of some places, and of the shortest walk from each to the next."""
        cells = self.profile.cells
        visited: Bools = np.isin(np.arange(cells.count), cells.at(places))
        for start, end in pairwise(np.flatnonzero(places.found)):
            if walk := self.walks.walk(places[start], places[end]):
                visited |= cells.visited(walk)
        return visited

    def distances_among(self, nodes: Sequence[int], hops: int | None = None) -> Floats:
        """From each of some nodes to each of them."""
        return self.distances_from(nodes, hops)[:, list(nodes)]

    def distances_by_hops(self, nodes: Sequence[int]) -> Floats:
        """Between some nodes: a table with no hops, one with at most one hop, and so on."""
        return np.array([self.distances_among(nodes, hops) for hops in range(self.walks.hops + 1)])

    @cached_property
    def routes(self) -> Routes:
        nodes = list(enumerate(self._ground.file.nodes.values()))
        bases = [index for index, node in nodes if BASE in node.tags]
        goals = [index for index, node in nodes if node.value or FRONT in node.tags]
        return Routes(self.profile.cells, self.walks, self.nodes, bases, goals)


def _contents(links: Links) -> Hashable:
    return fingerprint(
        links.ends.rows, links.ends.triangles, links.tails, links.heads, links.lengths, links.kinds
    )
