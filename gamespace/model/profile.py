"""The map as one movement profile finds it. Each part is built when it is first used."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from gamespace.arrays import Bools, Ints
from gamespace.graph.cells import NO_CELL, Cells, cell_of, island_links
from gamespace.mapfile.schema import Movement
from gamespace.model.agent import Agent
from gamespace.model.found_links import found_links, one_way_joins
from gamespace.model.link import Link
from gamespace.model.node import Node
from gamespace.model.spots import spot_leaders
from gamespace.navmesh import NO_LINKS, Links, NavMesh, Patches, Pathfinder, Places
from gamespace.navmesh.mesh import main_floor
from gamespace.sources.source import Floor

if TYPE_CHECKING:
    from gamespace.model.map import Map

# As shares of the floor's diagonal.
PATCH_SPACING = 0.006
NOTICEABLE_MOVE = 0.005
STOREY_HEIGHT = 0.02  # where the profile gives no height


class Profile:
    """What all teams share for one way of moving: its floor, its cells and its patches."""

    def __init__(self, whole: Map, name: str, movement: Movement) -> None:
        self.map, self.name, self.movement = whole, name, movement
        self._links = [
            index
            for index, link in enumerate(whole.links)
            if link.movement is None or name in link.movement
        ]
        self._agents: dict[tuple[tuple[str, ...], tuple[int, ...]], Agent] = {}

    def agent(self, team: str | None) -> Agent:
        """A team's agent, or for None one that uses only what is open to everybody.

        Teams with the same gates and links get the same agent.
        """

        def admits(teams: list[str] | None) -> bool:
            return teams is None or team in teams

        surfaces, links = self.map.file.surfaces, self.map.links
        shut = tuple(name for name, surface in surfaces.items() if not admits(surface.teams))
        return self._agent(shut, tuple(at for at in self._links if admits(links[at].teams)))

    @property
    def anybody(self) -> Agent:
        """An agent for whom every gate and link is open. Its floor is the one that cells divide."""
        return self._agent((), tuple(self._links))

    def _agent(self, shut: tuple[str, ...], links: tuple[int, ...]) -> Agent:
        return self._agents.setdefault((shut, links), Agent(self, shut, links))

    @cached_property
    def given_links(self) -> list[Link]:
        """The links that some team can take, from the map file, its CSV files and its source."""
        return [self.map.links[index] for index in self._links] + one_way_joins(self.anybody)

    @cached_property
    def links(self) -> list[Link]:
        """The links of every origin: the given ones, and then those found in the geometry."""
        return self.given_links + found_links(self.anybody)

    @property
    def floor(self) -> Floor:
        """Where the agent's centre can be, if every gate opens for it."""
        return self.map.floor(self.movement)

    @property
    def bare(self) -> Floor:
        """The floor of an agent like this one, but of no width."""
        return self.map.floor(self.movement.model_copy(update={"radius": 0.0}))

    @property
    def inset(self) -> float:
        """How far the agent's navmesh keeps from walls, in the map's units."""
        return self.floor.inset

    @property
    def storey_height(self) -> float:
        """The least difference in height between two storeys, in the map's units."""
        return self.movement.height or STOREY_HEIGHT * self.map.diagonal

    @cached_property
    def cells(self) -> Cells:
        """The Voronoi cells of all the map's nodes."""
        centres = self.anybody.nodes
        return self.map.cache.call(Cells, self.cell_pathfinder(centres), centres, self.spot_leaders)

    def node_by(self, place: Places) -> Node | None:
        """The node whose cell holds a place. This is far quicker than making all the cells."""
        centres = self.anybody.nodes
        pathfinder = self.cell_pathfinder(centres)
        cell = self.map.cache.call(cell_of, place, pathfinder, centres, self.spot_leaders)
        return None if cell == NO_CELL else list(self.map.nodes.values())[cell]

    @cached_property
    def spot_leaders(self) -> Ints:
        """For each node, the index of the one that speaks for all that stand on its spot."""
        return spot_leaders([*self.map.nodes.values()], self.anybody.nodes, self.map.diagonal)

    def cell_pathfinder(self, centres: Places) -> Pathfinder:
        """The pathfinder that the cells of some nodes follow."""
        mesh = self.anybody.mesh
        sides = centres.every_side.places
        has_node = np.isin(mesh.islands, mesh.islands[sides.triangles[sides.found]]).all()
        links = NO_LINKS if has_node else island_links(mesh, self.anybody.links, centres)
        return self.pathfinder_on(mesh, links)

    def pathfinder_on(self, mesh: NavMesh, links: Links = NO_LINKS) -> Pathfinder:
        """A pathfinder without hops. All who have the same floor and links share it."""
        return self.map.cache.call(Pathfinder, mesh, links)

    @cached_property
    def in_play(self) -> Bools:
        """The triangles that some node reaches, which leaves out roofs and the tops of walls.

        With no nodes, those of the main floor.
        """
        mesh, nodes = self.anybody.mesh, self.anybody.nodes
        if nodes.found.any() or not len(mesh):
            return self.anybody.pathfinder.reached(nodes)
        return main_floor(mesh, self.storey_height)

    def moved_nodes(self) -> list[tuple[float, str]]:
        """How far each node moved to get onto the floor, if noticeably. The farthest is first."""
        nodes = self.map.nodes
        typed = self.map.to_positions(node.at for node in nodes.values())
        moves = self.anybody.nodes.positions - typed
        # A marker at the height of a player's hips stands on the floor.
        moves[:, 2] = (np.abs(moves[:, 2]) - (self.movement.height or 0) / 2).clip(min=0)
        least = NOTICEABLE_MOVE * self.map.diagonal + self.movement.radius
        every = zip(np.linalg.norm(moves, axis=1).tolist(), nodes, strict=True)
        return sorted(((move, name) for move, name in every if move > least), reverse=True)

    def patches(self, spacing: float | None = None) -> Patches:
        """The floor in small pieces about `spacing` apart, for sums over all of it."""
        # Spacings that differ only by rounding share their patches.
        share = round(spacing / self.map.diagonal, 12) if spacing else PATCH_SPACING
        return self.map.cache.call(
            Patches, self.anybody.mesh, self.map.lattice, share * self.map.diagonal
        )
