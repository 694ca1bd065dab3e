"""One variant, movement profile and matchup of a map: what a check or a layer is about."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Concatenate, ParamSpec, TypeVar

from gamespace.cache import key_of
from gamespace.mapfile.references import team_mentions
from gamespace.mapfile.schema import BASE
from gamespace.model.agent import Agent
from gamespace.model.map import Map
from gamespace.model.node import Node
from gamespace.model.profile import Profile
from gamespace.phrases import listed, number
from gamespace.units import Quantity, Unit

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


@dataclass(frozen=True, eq=False, repr=False)
class Case:
    """A map, with one movement profile chosen and some or all of its teams in play."""

    map: Map
    movement: str  # the profile's name
    matchup: list[str] | None = None  # the teams in play; None is all
    only_nodes: tuple[Node, ...] | None = None  # see `narrowed`
    spawns_are_teams: bool = False  # see `as_teams`

    @classmethod
    def of(cls, whole: Map) -> Case:
        """The map's first profile, with all its teams."""
        return cls(whole, next(iter(whole.profiles)))

    def __repr__(self) -> str:
        return f"<Case {self.map.name}, {self.movement}>"

    def using(self, movement: str | None = None, matchup: Iterable[str] | None = None) -> Case:
        """The same map with another profile, or with only some teams in play."""
        case = self
        if movement is not None:
            movement = self.map.known(movement, "a movement profile", self.map.profiles)
            case = replace(case, movement=movement)
        if matchup is not None:
            teams = (self.map.known(team, "a team", self.map.teams) for team in several(matchup))
            case = replace(case, matchup=list(dict.fromkeys(teams)))
        return case

    def variant(self, name: str | None) -> Case:
        """The same profile and matchup on one of the map's variants. For None, this case."""
        if name is None:
            return self
        return Case.of(self.map.variant(name)).using(self.movement, self.matchup)

    def matchups(self) -> list[Case]:
        """A case for each matchup that the map lists, or else this one alone."""
        matchups = [] if self.matchup else self.map.file.matchups
        return [self.using(matchup=teams) for teams in matchups] or [self]

    def as_teams(self) -> Case:
        """A duel with each spawn as the base of a team of its own name. Any other case as it is.

        All that compares two teams, such as counterparts and symmetry, then serves for the duel.
        """
        return replace(self, spawns_are_teams=True) if self.is_duel else self

    @property
    def is_duel(self) -> bool:
        """Whether it has no teams and just two spawns, so that each player always has one."""
        return len(self.spawns) == 2

    @property
    def teams(self) -> list[str]:
        """The teams in play."""
        if self.spawns_are_teams:
            return [node.name for node in self.spawns]
        return self.map.teams if self.matchup is None else self.matchup

    @cached_property
    def nodes(self) -> dict[str, Node]:
        """The map's nodes by name, or only those that `narrowed` kept."""
        if self.only_nodes is not None:
            return {node.name: node for node in self.only_nodes}
        if self.spawns_are_teams:
            homes = {one.name: replace(one, team=one.name, tags=[BASE]) for one in self.spawns}
            return self.map.nodes | homes
        return self.map.nodes

    @cached_property
    def spawns(self) -> list[Node]:
        """Where players start on a map with no teams."""
        return [self.map.nodes[name] for name in self.map.file.spawns]

    @property
    def sides(self) -> list[str | None]:
        """Who plays: the teams, or on a map with only spawns None, which stands for any player."""
        return [None] if self.spawns and not self.teams else [*self.teams]

    @cached_property
    def goals(self) -> list[Node]:
        """What players go for: the resources, the fronts, and the objectives that are in play."""
        absent = set(self.map.teams) - set(self.teams)
        return [
            node
            for node in self.nodes.values()
            if node.is_resource or node.is_front or (node.is_objective and node.team not in absent)
        ]

    @property
    def profile(self) -> Profile:
        return self.map.profiles[self.movement]

    @property
    def speed(self) -> float:
        """In the map's units a second, or 1 if the profile gives none."""
        return self.profile.movement.speed or 1.0

    @property
    def notes(self) -> list[str]:
        """What a reader of any result should know, such as the nodes that moved to the floor."""
        moved = [f"{name} by {number(move)}" for move, name in self.profile.moved_nodes()]
        own = [f"moved onto the floor: {listed(moved)}"] if moved else []
        return self.map.level.notes + self.map.document.notes + own

    def node(self, name: str | Node) -> Node:
        """The node of a name that a user gave. Raises MapError if there is none."""
        name = name.name if isinstance(name, Node) else name
        return self.nodes[self.map.known(name, "a node", self.nodes)]

    def agent(self, team: str | None = None) -> Agent:
        """A team's agent, or for None one that uses only what is open to everybody."""
        if team is not None and team not in self.map.teams and team not in self.teams:
            mentioned = dict.fromkeys(name for _, name in team_mentions(self.map.file))
            self.map.known(team, "a team", mentioned)
        return self.profile.agent(team)

    def travel(self, length: float) -> Quantity:
        """The size of a walk: in seconds if the profile has a speed, and else as its length."""
        speed = self.profile.movement.speed
        return Quantity(length / speed, Unit.SECONDS) if speed else Quantity(length, Unit.WALK)

    def narrowed(self, keep: Callable[[Node], bool] | None = None) -> Case:
        """This case with only the bases or spawns and the nodes to `keep`, with their indices.

        What is `cached` for it outlasts every edit of the other nodes.
        """
        spawns = {node.index for node in self.spawns}
        nodes = tuple(
            node
            for node in self.nodes.values()
            if node.is_base or node.index in spawns or (keep and keep(node))
        )
        # One case for each choice of nodes, so that its key is worked out once.
        choice = tuple(node.index for node in nodes)
        return self._narrowed.setdefault(choice, replace(self, only_nodes=nodes))

    @cached_property
    def _narrowed(self) -> dict[tuple[int, ...], Case]:
        return {}

    def cached(
        self,
        function: Callable[Concatenate[Case, Arguments], Value],
        /,
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Value:
        """Calls `function(self, ...)` once for each set of arguments."""
        cache = self.map.own_cache if self.only_nodes is None else self.map.cache
        return cache.call(function, self, *args, **kwargs)

    @cached_property
    def cache_key(self) -> Hashable:
        """Everything on which cached work for this case can depend.

        A narrowed case's key has its nodes and floors, but not its map, so that it outlasts edits.
        """
        whole, chosen = self.map, (self.movement, self.matchup is None, *self.teams)
        if self.only_nodes is None:
            return whole, *chosen
        teams: list[str | None] = [*self.teams] or [None]
        # The hops follow from these, the profile and the lattice.
        pathfinders = [agent.on_foot for agent in (*map(self.agent, teams), self.profile.anybody)]
        sizes = whole.snap, whole.diagonal, whole.lattice, self.profile.movement
        places = whole.node_places[[node.index for node in self.only_nodes]]
        return key_of((self.only_nodes, places, chosen, sizes, pathfinders))


def several(items: Iterable[Any]) -> list[Any]:
    """A list of the items. One name or node stands for itself, not for its letters."""
    return [items] if isinstance(items, str | Node) else list(items)
