"""Tells which nodes and teams of two versions of a map are the same, whatever their names."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Self

from gamespace.model.case import Case
from gamespace.model.node import Node


@dataclass(frozen=True)
class OldNames:
    """For each node and team of the new map that the old one has too, its name there."""

    nodes: dict[str, str]
    teams: dict[str, str]

    @classmethod
    def between(cls, old: Case, new: Case) -> Self:
        """A node is known by its spot, or else by its name, or else as the nearest of its kind.

        The spot comes first since editors number their objects, and a new one shifts the rest.
        """
        nodes: dict[str, str] = {}
        keys: list[Callable[[Node], Hashable]] = [
            lambda node: (node.name, node.at),
            lambda node: (_kind(node), node.at),
            lambda node: node.name,
            _kind,
        ]
        for key in keys if old.map.dimensions == new.map.dimensions else ():
            taken, free = set(nodes.values()), dict[Hashable, list[Node]]()
            for node in (node for node in old.nodes.values() if node.name not in taken):
                free.setdefault(key(node), []).append(node)
            for node in (node for node in new.nodes.values() if node.name not in nodes):
                if alike := free.get(key(node)):
                    alike.remove(same := min(alike, key=lambda one: math.dist(one.at, node.at)))
                    nodes[node.name] = same.name

        teams = {team: team for team in new.map.teams if team in old.map.teams}
        for name, old_name in nodes.items():
            team, old_team = new.nodes[name].team, old.nodes[old_name].team
            is_free = team not in teams and old_team not in teams.values()
            if new.nodes[name].is_base and team and old_team in old.map.teams and is_free:
                teams[team] = old_team
        return cls(nodes, teams)

    def translated(self, identity: Hashable) -> Hashable:
        """A finding's identity, as it would be on the old map.

        >>> OldNames({"ore": "gold"}, {"azure": "blue"}).translated(("reach", "azure", ("ore",)))
        ('reach', 'blue', ('gold',))
        """
        if isinstance(identity, tuple | frozenset):
            return type(identity)(map(self.translated, identity))
        if isinstance(identity, str):
            return self.nodes.get(identity) or self.teams.get(identity, identity)
        return identity


def _kind(node: Node) -> Hashable:
    return frozenset(node.tags), node.value
