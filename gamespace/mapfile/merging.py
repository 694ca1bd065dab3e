"""Merges what a source or a CSV file brings into a map file's tables, before they are validated.

The map file wins a clash, and after it whatever was added first. Each added key keeps its origin,
so that an error can name the row or the scene's node to mend.
"""

import copy
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace

from gamespace.errors import KeyPath, Origin, Problem, SceneObject, amending
from gamespace.mapfile.edit import Tables
from gamespace.mapfile.variants import GROWING
from gamespace.phrases import suggest


@dataclass(frozen=True)
class Addition:
    """What one object or row adds to a map, written as the map file would write it."""

    tables: Tables
    origin: Origin
    # More exact origins for single keys of the entry that it adds, such as the cells of "at".
    key_origins: Mapping[str, Origin] = field(default_factory=dict)


def changes_a_node(entry: object) -> bool:
    """Whether an entry under [nodes] only changes or removes a node from elsewhere."""
    return entry is False or (isinstance(entry, dict) and "at" not in entry)


class Origins:
    """Where each key of a map comes from. None stands for the map file itself."""

    def __init__(self) -> None:
        self._by_key: dict[KeyPath, Origin | None] = {}
        # Of each object of the level that stands for a node, even if the map file drops that.
        self.paths_of_nodes: set[str] = set()

    def __setitem__(self, key: KeyPath, origin: Origin | None) -> None:
        self._by_key[key] = origin

    def __getitem__(self, key: KeyPath) -> Origin | None:
        """The origin of a key, or else of the innermost table round it that has one."""
        outwards = (key[:size] for size in range(len(key), 0, -1))
        return next((self._by_key[one] for one in outwards if one in self._by_key), None)

    def naming(self) -> AbstractContextManager[None]:
        """Gives each problem that is raised in the block the origin of its key."""
        return amending(lambda one: replace(one, origin=one.origin or self[one.key]))


class Merger:
    """A map file's tables, as additions are merged into them.

    >>> from gamespace.errors import Cells
    >>> merger = Merger({"nodes": {"gold": {"value": 8}}})
    >>> merger.add(Addition({"nodes": {"gold": {"at": [1, 2], "value": 5}}}, Cells("a.csv", 2)))
    >>> merger.merged()
    {'nodes': {'gold': {'value': 8, 'at': [1, 2]}}}
    >>> print(merger.origins["nodes", "gold", "at"], merger.origins["nodes", "gold", "value"])
    a.csv, line 2 None
    """

    def __init__(self, typed: Tables) -> None:
        self.tables = copy.deepcopy(typed)
        self.origins = Origins()
        self._removed: list[tuple[Tables, str]] = []
        nodes = typed.get("nodes")
        self._typed_nodes = set(nodes) if isinstance(nodes, dict) else set()

    def add(self, addition: Addition) -> None:
        """Merges in one addition. Lists of areas, links and timings grow."""
        self._merge(self.tables, addition.tables, (), addition)
        origin = addition.origin
        if "nodes" in addition.tables and isinstance(origin, SceneObject) and origin.path:
            self.origins.paths_of_nodes.add(origin.path)

    def list_first(self, names: Iterable[str]) -> None:
        """Moves some nodes to the start of the map's order."""
        nodes = self.tables["nodes"]
        first = set(names := list(names))
        for name in [*names, *(name for name in nodes if name not in first)]:
            nodes[name] = nodes.pop(name)

    def mark_typed(self, changes: Tables) -> None:
        """Makes the map file the origin of the nodes' keys that a variant's `changes` set."""
        nodes = changes.get("nodes")
        for name, node in nodes.items() if isinstance(nodes, dict) else ():
            for key in node if isinstance(node, dict) else ():
                self.origins["nodes", name, key] = None

    def stray(self, name: str, what: str, others: Iterable[str]) -> Problem:
        """The problem of an entry under [nodes] that changes a node which nothing brings.

        It may be meant for one of the `others`, but not for one that has an entry of its own.
        """
        lack = "" if self.tables["nodes"][name] is False else ", and has no at"
        advice = "delete this entry if the object is gone"
        if free := [other for other in others if other not in self._typed_nodes]:
            advice += f". Otherwise, {suggest(name, free)}"
        return Problem(f"is not {what}{lack}; {advice}", ("nodes", name))

    def merged(self) -> Tables:
        """The tables, without the added nodes and keys that the map file sets to false."""
        for table, name in self._removed:
            table.pop(name, None)
        return self.tables

    def _merge(self, into: Tables, tables: Tables, under: KeyPath, addition: Addition) -> None:
        """Copies into a table, which lies `under` a key, each of some keys that it lacks."""
        for name, new in tables.items():
            key = (*under, name)
            if not under and isinstance(new, list if name in GROWING else dict):
                into.setdefault(name, type(new)())
            old = into.get(name)
            if name not in into:
                into[name] = copy.deepcopy(new)
                self._record_origin(key, addition)
            elif isinstance(old, dict) and isinstance(new, dict):
                if under == ("nodes",) and self.origins[key] is None:
                    # It takes its place in the level's order, which decides the teams' colours.
                    into[name] = into.pop(name)
                if under:
                    for own in old:  # these keep the origin that they have so far
                        self.origins[*key, own] = self.origins[*key, own]
                    self.origins[key] = addition.origin
                self._merge(old, new, key, addition)
            elif isinstance(old, list) and isinstance(new, list) and name in GROWING:
                for entry in new:
                    self._record_origin((*key, len(old)), addition)
                    old.append(entry)
            elif old is False and under[:1] == ("nodes",):
                self._removed.append((into, name))

    def _record_origin(self, key: KeyPath, addition: Addition) -> None:
        """Records the origin of a new entry, such as a node, or of a new key in an entry."""
        if len(key) == 2:
            self.origins[key] = addition.origin
            for name, origin in addition.key_origins.items():
                self.origins[*key, name] = origin
        else:
            self.origins[key] = addition.key_origins.get(str(key[-1]), addition.origin)
