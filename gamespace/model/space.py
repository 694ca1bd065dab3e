"""The questions that can be asked of a map."""

from __future__ import annotations

import copy
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import groupby
from typing import Any, Self, TypeVar

import numpy as np

from gamespace.arrays import Floats
from gamespace.errors import MapError, coordinates, listed, number, suggest
from gamespace.graph.cells import NO_CELL
from gamespace.graph.traffic import node_traffic
from gamespace.mapfile.references import team_mentions
from gamespace.model.bottlenecks import Bottleneck, bottlenecks
from gamespace.model.ground import Ground
from gamespace.model.lookout import Lookout, SightLine, View
from gamespace.model.node import Node, Route
from gamespace.model.profile import Profile, Walker
from gamespace.navmesh.mesh import Places
from gamespace.navmesh.walks import Walk

Where = str | Node | Sequence[float] | Floats
"""A node, its name, or a point."""

Value = TypeVar("Value")


class Space:
    """A loaded map. Wherever `team` is None, only what is open to everybody is used."""

    def __init__(self, ground: Ground) -> None:
        document = ground.document
        self.ground, self.file = ground, document.file
        self.name, self.path = document.name, document.path
        self.teams = self.file.teams
        self.matchup: list[str] | None = None
        self.variant_name: str | None = None
        self.movements = list(self.file.profiles)
        self.movement = self.movements[0]
        self.diagonal, self.grain = ground.diagonal, ground.level.grain
        self.nodes = {
            name: Node(
                name, tuple(entry.at), **entry.model_dump(exclude={"at"}), index=index, space=self
            )
            for index, (name, entry) in enumerate(self.file.nodes.items())
        }
        self._profiles = {
            name: Profile(ground, name, movement) for name, movement in self.file.profiles.items()
        }
        self._known_teams = list(dict.fromkeys(team for _, team in team_mentions(self.file)))
        self._identity = object()  # shared by its views, and by no other state of the map

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"

    def distance(
        self, a: Where, b: Where, team: str | None = None, movement: str | None = None
    ) -> float:
        """The length of the shortest walk, exactly, or inf if there is none."""
        if isinstance(a, str | Node) and isinstance(b, str | Node):
            walker, a, b = self.walker(team, movement), self.node(a), self.node(b)
            return float(walker.distances_from([a.index])[0, b.index])
        return float(self.distances(team, movement, sources=[a], targets=[b])[0, 0])

    def distances(
        self,
        team: str | None = None,
        movement: str | None = None,
        *,
        sources: Iterable[Where] | None = None,
        targets: Iterable[Where] | None = None,
    ) -> Floats:
        """The walk from each source to each target. Sources default to all nodes, and targets to
        the sources."""
        walker = self.walker(team, movement)
        if sources is None and targets is None:
            return walker.distances
        starts = self.places(self.nodes if sources is None else sources, walker)
        ends = None if targets is None else self.places(targets, walker)
        return walker.walks.distances(starts, ends)

    def route(
        self,
        a: Where,
        b: Where,
        team: str | None = None,
        movement: str | None = None,
        avoid: Iterable[str | Node] = (),
    ) -> Route:
        """The way from `a` to `b` that stays out of the cells of the nodes in `avoid`."""
        walker, barred = self.walker(team, movement), set(self._indices(avoid))
        start, goal = self.places([a], walker), self.places([b], walker)
        if not (start.found[0] and goal.found[0]):
            return Route()
        if isinstance(a, str | Node) and isinstance(b, str | Node):
            first, last = self._indices([a, b])
            found = walker.routes.between_nodes(first, last, barred)
        else:
            first, last = walker.profile.cells.at(Places.join([start, goal]))
            found = walker.routes.between_places(start, goal, barred)
        if found is None:
            return Route()
        return self.as_route(found[1], [first, *found[0], last], movement)

    def node_at(self, point: Where, movement: str | None = None) -> Node:
        """The node whose cell holds a point: the one with the shortest walk to it."""
        profile = self.profile(movement)
        place = self.places([point], profile.anybody)
        if (cell := int(profile.cells.at(place)[0])) == NO_CELL:
            at = coordinates(self.ground.typed(place.rows)[0])
            raise MapError(self.path, f"no node can walk to {at}, so it is in no cell")
        return list(self.nodes.values())[cell]

    def traffic(
        self,
        sources: Iterable[str | Node] | None = None,
        targets: Iterable[str | Node] | None = None,
        team: str | None = None,
        movement: str | None = None,
    ) -> dict[str, float]:
        """How many of the routes from each source to each target pass through each node.

        A route's ends do not count, equally short routes share it, and along a border it counts
        half for each cell. A node that is listed twice weighs twice.
        """
        walker = self.walker(team, movement)
        starts, ends = (
            np.bincount(self._indices(self.nodes if some is None else some), None, len(self.nodes))
            for some in (sources, targets)
        )
        counts = node_traffic(
            walker.walks, walker.profile.cells, walker.nodes, np.outer(starts, ends).astype(float)
        )
        return dict(zip(self.nodes, counts.round(12).tolist(), strict=True))

    def resources_along(
        self,
        path: Route | Iterable[Where],
        team: str | None = None,
        movement: str | None = None,
    ) -> list[str]:
        """The resources in or beside some nodes, or the cells of a recorded path.

        A path takes the shortest walk from each point to the next. Without a team, every gate is
        open to it, since somebody did walk it. This is the thesis's Algorithm 6.
        """
        walker = self.profile(movement).anybody if team is None else self.walker(team, movement)
        steps = list(path.nodes if isinstance(path, Route) else _several(path))
        if all(isinstance(step, str | Node) for step in steps):
            visited = np.isin(np.arange(len(self.nodes)), self._indices(steps))
        else:
            visited = walker.cells_along(self.places(steps, walker))
        near = visited | walker.routes.neighbours[visited].any(axis=0)
        return [node.name for node in self.nodes.values() if node.is_resource and near[node.index]]

    def bottlenecks(self, movement: str | None = None) -> list[Bottleneck]:
        """The map's chokepoints that the agent fits through, narrowest first. Gates are open."""
        return bottlenecks(self.profile(movement))

    def visible(self, a: Where, b: Where, movement: str | None = None) -> bool:
        """Whether players standing at two places see each other. It is the same both ways."""
        return bool(self.lookout(movement).sees(self.spots([a]), self.spots([b]))[0])

    def seen_from(self, point: Where, movement: str | None = None) -> View:
        """The floor that a player standing at a place sees."""
        return self.lookout(movement).view(self.spots([point]))

    def sight_lines(self, count: int = 5, movement: str | None = None) -> list[SightLine]:
        """The longest lines of sight across the floor that nodes reach, no two of them alike."""
        return self.lookout(movement).longest(count)

    @property
    def notes(self) -> list[str]:
        """What a reader of any result should know: the nodes that had to move to the floor."""
        moved = [f"{name} by {number(move)}" for move, name in self.profile().moved_nodes()]
        return (
            self.ground.level.notes
            + self.ground.document.notes
            + [f"moved onto the floor: {listed(moved)}"] * bool(moved)
        )

    @property
    def dimensions(self) -> int:
        return self.ground.level.dimensions

    # The rest is what checks and reports build on.

    def using(self, movement: str | None = None, matchup: Iterable[str] | None = None) -> Self:
        """This map with another default profile, or with only some teams in play.

        The two share all that they compute.
        """
        other = copy.copy(self)
        other.movement = self.profile(movement).name
        if matchup is not None:
            teams = (self._known(team, "a team", self.file.teams) for team in _several(matchup))
            other.matchup = other.teams = list(dict.fromkeys(teams))
        return other

    def matchups(self) -> list[Self]:
        """The map once for each matchup that it lists, or else with the teams that it has."""
        matchups = [] if self.matchup else self.file.matchups
        return [self.using(matchup=teams) for teams in matchups] or [self]

    def remember(
        self,
        key: Hashable,
        compute: Callable[[], Value],
        follows: Callable[[Node], bool] | None = None,
    ) -> Value:
        """Computes something once for each profile and set of teams.

        If it `follows` only the teams' walks, their bases and some nodes, it outlasts other edits.
        """
        inputs: Hashable = self._identity
        if follows is not None:
            nodes = (node for node in self.nodes.values() if node.is_base or follows(node))
            facts = tuple(
                (node.index, node.name, repr(self.file.nodes[node.name])) for node in nodes
            )
            teams: list[str | None] = [*self.teams] or [None]
            walks = (self.walker(team).walks for team in teams)
            inputs = facts, self.ground.snap, self.diagonal, self.ground.lattice, *walks
        key = (key, self.movement, self.profile().movement.radius, tuple(self.teams), inputs)
        return self.ground.memory.recall(key, compute)

    def node(self, name: str | Node) -> Node:
        name = name.name if isinstance(name, Node) else name
        return self.nodes[self._known(name, "a node", self.nodes)]

    def profile(self, movement: str | None = None) -> Profile:
        name = self.movement if movement is None else movement
        return self._profiles[self._known(name, "a movement profile", self._profiles)]

    def walker(self, team: str | None = None, movement: str | None = None) -> Walker:
        if team is not None:
            self._known(team, "a team", self._known_teams)
        return self.profile(movement).walker(team)

    def places(self, wheres: Iterable[Where], walker: Walker) -> Places:
        """Where a walker stands for each node or point."""
        items = _several(wheres)
        is_node = np.array([isinstance(item, str | Node) for item in items], dtype=np.bool_)
        points = [item for item in items if not isinstance(item, str | Node)]
        nodes = walker.nodes[self._indices(item for item in items if isinstance(item, str | Node))]
        if not points:
            return nodes
        joined = Places.join([walker.stand(self.ground.spots(points)), nodes])
        return joined[np.argsort(np.argsort(is_node, kind="stable"))]

    def spots(self, wheres: Iterable[Where]) -> Places:
        """Where each node or point is on the bare floor."""
        return Places.join(
            [
                self.ground.nodes[self.node(item).index]
                if isinstance(item, str | Node)
                else self.ground.spots([item])
                for item in _several(wheres)
            ]
        )

    def lookout(self, movement: str | None = None) -> Lookout:
        return Lookout(self.profile(movement))

    def as_route(self, walk: Walk, cells: Sequence[int], movement: str | None = None) -> Route:
        names, walk = list(self.nodes), walk.tidied(1e-9 * self.diagonal)
        return Route(
            [names[cell] for cell, _ in groupby(cells) if cell != NO_CELL],
            self.ground.typed(walk.places.rows),
            walk.length,
            walk.length / (self.profile(movement).movement.speed or 1),
            np.flatnonzero(walk.linked).tolist(),
        )

    @property
    def speed(self) -> float:
        return self.profile().movement.speed or 1.0

    def spell(self, length: float) -> str:
        """A walk for a designer: in seconds where a speed is known."""
        speed = self.profile().movement.speed
        if length == np.inf:
            return "no way"
        if speed is None:
            return number(length)
        return f"{length / speed:.1f} s" if length / speed >= 1 else f"{length / speed:.2f} s"

    def _indices(self, nodes: Iterable[Any]) -> list[int]:
        return [self.node(node).index for node in _several(nodes)]

    def _known(self, name: str, what: str, known: Iterable[str]) -> str:
        if not isinstance(name, str) or name not in known:
            raise MapError(self.path, f'"{name}" is not {what}; {suggest(str(name), known)}')
        return name


def _several(items: Iterable[Any]) -> list[Any]:
    """A list of the items. One name stands for itself, not for its letters."""
    return [items] if isinstance(items, str | Node) else list(items)
