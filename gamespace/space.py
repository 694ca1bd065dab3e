"""The public face of a map: `load`, and the `Gamespace` and `Node` that it gives."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gamespace.arrays import Floats
from gamespace.checks.framework import verdicts
from gamespace.checks.framework.registry import all_settings
from gamespace.checks.framework.result import Result
from gamespace.mapfile.read import Document
from gamespace.model import node, queries
from gamespace.model.case import Case
from gamespace.model.chokepoints import Bottleneck, bottlenecks
from gamespace.model.map import Map
from gamespace.model.queries import Route, Where
from gamespace.model.sight import AgentSight, SightLine, View
from gamespace.sources.document import read

if TYPE_CHECKING:
    from gamespace.playtest.analysis import Playtest


def load(path: str | PathLike[str], previous: Gamespace | None = None) -> Gamespace:
    """Reads a map file, a folder that holds gamespace.toml, or a Godot scene.

    `previous` is the same map before an edit. All its work that the edit leaves valid is kept.
    Raises MapError on bad input.

    >>> load("maps/twin_rivers").teams
    ['blue', 'red']
    """
    before = previous.case.map if previous else None
    document = read(path, all_settings(), before.document if before else None)
    return Gamespace(Case.of(Map.open(document, before)))


def read_map(path: str | PathLike[str]) -> Document:
    """A map's file, valid and with all that its source adds."""
    return read(path, all_settings())


@dataclass(frozen=True)
class Node(node.Node):
    """A named place, and the cell of floor that is nearest to it."""

    case: Case = field(repr=False, compare=False)

    @property
    def neighbours(self) -> list[str]:
        """The nodes whose cells share a border or a link with this one, for any team."""
        return queries.neighbours(self.case, self)

    def lookup(
        self,
        entering: str | Node,
        leaving: str | Node,
        team: str | None = None,
        movement: str | None = None,
    ) -> Route:
        """The shortest way across this cell, from one neighbour's border to another's."""
        return queries.route_across(self.case.using(movement), self, entering, leaving, team)


@dataclass(frozen=True, eq=False, repr=False)
class Gamespace:
    """A map, ready for questions. Each stage of the work is done when it is first needed.

    A place is a node, its name or a point. Where `team` is None, only the gates and links that are
    open to everybody are used. Where `movement` is None, the default profile is.
    """

    case: Case

    def __repr__(self) -> str:
        return f"<Gamespace {self.name}>"

    @property
    def name(self) -> str:
        return self.case.map.name

    @property
    def path(self) -> Path:
        """The map file or scene."""
        return self.case.map.path

    @cached_property
    def nodes(self) -> dict[str, Node]:
        """The nodes by name, in the file's order."""
        return {name: Node(**vars(one), case=self.case) for name, one in self.case.nodes.items()}

    @property
    def teams(self) -> list[str]:
        """The teams in play: those that have a base, or those of the chosen matchup."""
        return list(self.case.teams)

    @property
    def movement(self) -> str:
        """The name of the default profile."""
        return self.case.movement

    @property
    def movements(self) -> list[str]:
        return list(self.case.map.profiles)

    @property
    def variants(self) -> list[str]:
        return list(self.case.map.file.variants)

    @property
    def notes(self) -> list[str]:
        """What is odd about the map, though it is no error."""
        return self.case.notes

    def variant(self, name: str | None) -> Gamespace:
        """The map with one of its named changes. For None, the map as it is."""
        return Gamespace(self.case.variant(name))

    def using(self, movement: str | None = None, matchup: Iterable[str] | None = None) -> Gamespace:
        """The map with another default profile, or with only some teams in play."""
        return Gamespace(self.case.using(movement, matchup))

    def distance(
        self, a: Where, b: Where, team: str | None = None, movement: str | None = None
    ) -> float:
        """The length of the shortest walk, exactly, or inf if there is none.

        >>> round(load("maps/principles/resource_access").distance((10, 10), (13, 14)), 9)
        5.0
        """
        return queries.distance(self.case.using(movement), a, b, team)

    def distances(
        self,
        team: str | None = None,
        movement: str | None = None,
        *,
        sources: Iterable[Where] | None = None,
        targets: Iterable[Where] | None = None,
    ) -> Floats:
        """The walk from each source, by default each node, to each target or else each source."""
        return queries.distances(self.case.using(movement), team, sources, targets)

    def route(
        self,
        a: Where,
        b: Where,
        team: str | None = None,
        movement: str | None = None,
        avoid: Iterable[str | Node] = (),
    ) -> Route:
        """The way from `a` to `b` that stays out of the cells of the nodes in `avoid`.

        >>> route = load("maps/twin_rivers").route("blue_base", "red_base")
        >>> route.nodes[0], route.nodes[-1]
        ('blue_base', 'red_base')
        """
        return queries.route(self.case.using(movement), a, b, team, avoid)

    def node_at(self, point: Where, movement: str | None = None) -> Node:
        """The node whose cell holds a point: the one with the shortest walk to it."""
        return self.nodes[queries.node_at(self.case.using(movement), point).name]

    def traffic(
        self,
        sources: Iterable[str | Node] | None = None,
        targets: Iterable[str | Node] | None = None,
        team: str | None = None,
        movement: str | None = None,
    ) -> dict[str, float]:
        """How many of the routes from each source to each target pass through each node's cell.

        A route's ends do not count, equally short routes share it, and along a border it counts
        half for each cell. A node that is listed twice weighs twice.
        """
        return queries.traffic(self.case.using(movement), sources, targets, team)

    def resources_along(
        self, path: Route | Iterable[Where], team: str | None = None, movement: str | None = None
    ) -> list[str]:
        """The resources in or beside some nodes, a route, or a recorded list of points."""
        return queries.resources_along(self.case.using(movement), path, team)

    def bottlenecks(self, movement: str | None = None) -> list[Bottleneck]:
        """The map's chokepoints that the agent fits through, narrowest first. Gates are open."""
        return bottlenecks(self.case.using(movement).profile)

    def visible(self, a: Where, b: Where, movement: str | None = None) -> bool:
        """Whether players standing at two places see each other. It is the same both ways."""
        here, there = (queries.bare_place(self.case, where) for where in (a, b))
        return bool(self._sight(movement).sees(here, there)[0])

    def seen_from(self, point: Where, movement: str | None = None) -> View:
        """The floor that a player standing at a place sees."""
        return self._sight(movement).view(queries.bare_place(self.case, point))

    def sight_lines(self, count: int = 5, movement: str | None = None) -> list[SightLine]:
        """The longest lines of sight across the floor that nodes reach, no two of them alike."""
        return self._sight(movement).longest(count)

    def _sight(self, movement: str | None) -> AgentSight:
        return AgentSight(self.case.using(movement).profile)

    def playtest(self, *data: str | PathLike[str], movement: str | None = None) -> Playtest:
        """Compares the map with recorded play: some files or patterns, or the map file's own."""
        from gamespace.playtest.analysis import playtest  # only this needs DuckDB

        return playtest(self.case.using(movement), map(Path, data))

    def check(
        self,
        check_id: str,
        movement: str | None = None,
        *,
        variant: str | None = None,
        matchup: Iterable[str] | None = None,
        **settings: Any,
    ) -> Result:
        """Runs one check. `settings` override those in the map file.

        On a map that lists matchups, the worst one's result is returned unless one is named.

        >>> load("maps/principles/resource_access/unfair.toml").check("resource_access").status
        'fail'
        """
        cases = self.case.variant(variant).using(movement, matchup).matchups()
        return verdicts.worst(verdicts.run(case, check_id, settings) for case in cases)

    def check_all(
        self, only: Iterable[str] = (), movements: Iterable[str] = (), variants: Iterable[str] = ()
    ) -> list[Result]:
        """Runs every check on every profile, variant and matchup, or only on those named."""
        return verdicts.check_all(self.case, only, movements, variants)
