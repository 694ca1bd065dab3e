"""[roles]: turns the objects that a designer has placed in a level into nodes."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

from pydantic import Field, ValidationError

from gamespace.errors import MapError, Problem, SceneObject, spelled
from gamespace.mapfile.edit import Tables
from gamespace.mapfile.fields import Key, Table
from gamespace.mapfile.level_object import LevelObject
from gamespace.mapfile.merging import Addition, Merger, changes_a_node
from gamespace.mapfile.messages import problems
from gamespace.mapfile.schema import MOST_NODES, Role
from gamespace.phrases import listed
from gamespace.sources.kept_names import kept_names, possibly_meant
from gamespace.sources.wildcards import wildcard


@dataclass(frozen=True)
class _Matches:
    """Which objects some patterns pick."""

    nodes: dict[str, tuple[LevelObject, str]]  # by node name: its object, and the pattern
    counts: Counter[str]  # of each pattern's nodes. Past the limit, `nodes` is left empty
    used: set[str]  # the patterns that match some object, even if an earlier one takes it


@lru_cache(maxsize=4)  # `suggest` and the editor ask the same again after every edit
def _match(
    patterns: tuple[str, ...], teams: tuple[str | None, ...], objects: tuple[LevelObject, ...]
) -> _Matches:
    """Gives each object to the first pattern that matches it, and names its node.

    `teams` has the team that each pattern gives its nodes.
    """
    fitting = {pattern: _fitting(pattern, objects) for pattern in patterns}
    first = {one: pattern for pattern in reversed(patterns) for one in fitting[pattern]}
    picked = _without_nested({one: first[one] for one in objects if one in first})
    counts = Counter[str]()
    for one in picked:
        counts[first[one]] += one.count
    each = [
        (copy, first[one])
        for one in (picked if counts.total() <= MOST_NODES else ())
        for copy in (one.copies() if one.copies else [one])
    ]
    team_of = dict(zip(patterns, teams, strict=True))
    names = _node_names({one: team_of[pattern] for one, pattern in each})
    nodes = dict(zip(names, each, strict=True))
    return _Matches(nodes, counts, {pattern for pattern in patterns if fitting[pattern]})


def picked_by(pattern: str, objects: Sequence[LevelObject]) -> set[LevelObject]:
    """The objects of which a pattern would make nodes, if it were the only one."""
    return set(_without_nested(dict.fromkeys(_fitting(pattern, objects), pattern)))


def _fitting(pattern: str, objects: Sequence[LevelObject]) -> list[LevelObject]:
    """The objects whose name, path or one of whose labels matches a pattern."""
    fits = cache(wildcard(pattern).match)
    # Without a slash, "*flag*" would take by their paths all the things in a folder Flags.
    by_path = "/" in pattern
    return [
        one
        for one in objects
        if fits(one.name) or any(map(fits, one.labels)) or (by_path and fits(one.path))
    ]


def _without_nested(chosen: dict[LevelObject, str]) -> list[LevelObject]:
    """Keeps one of any two objects that lie in each other and match the same pattern.

    A folder gives way to what is in it. Any other object is one node, whatever its parts.
    """
    dropped = set()
    for one, pattern in chosen.items():
        outer = one.parent
        while outer:
            if chosen.get(outer) == pattern:
                dropped.add(outer if outer.is_folder else one)
            outer = outer.parent
    return [one for one in chosen if one not in dropped]


def _node_names(teams: dict[LevelObject, str | None]) -> Iterator[str]:
    """Each object's own name, or its full name where several share one.

    An id says little, so namesakes of different teams are "red_Flag" and "blue_Flag", and keep
    their ids only to tell those of one team apart.
    """
    owners = Counter(name for name, _ in {(one.name, team) for one, team in teams.items()})
    prefixes = {
        one: f"{team}_" if team and one.is_numbered and owners[one.name] > 1 else ""
        for one, team in teams.items()
    }
    counts, given = Counter(prefix + one.name for one, prefix in prefixes.items()), Counter[str]()
    for one, prefix in prefixes.items():
        name = prefix + (one.name if counts[prefix + one.name] == 1 else one.full_name)
        if name != name.strip() or not name.isprintable():
            name = " ".join(name.split())
        given[name] += 1
        yield name if given[name] == 1 else f"{name}#{given[name]}"


def add_roles(
    merger: Merger, path: Path, typed: object, objects: Sequence[LevelObject]
) -> list[str]:
    """Merges in a node for each object that a pattern of the table [roles], `typed`, matches.

    Returns notes on what may be a slip. Raises MapError.
    """
    roles = _validated(path, typed)
    teams = tuple(keys.get("team") for keys in roles.values())
    matches = _match(tuple(roles), teams, tuple(objects))
    if unused := [pattern for pattern in roles if pattern not in matches.used]:
        message = f"matches nothing; {_what_there_is(objects)}"
        raise MapError(path, *(Problem(message, ("roles", pattern)) for pattern in unused))
    counts = matches.counts
    if counts.total() > MOST_NODES:
        [(pattern, count)] = counts.most_common(1)
        message = f"matches {count:,} objects, and the limit for a map is {MOST_NODES:,} nodes"
        raise MapError(path, Problem(message, ("roles", pattern)))
    notes = [
        f"{spelled(('roles', pattern))} has no effect, since earlier roles take all that it matches"
        for pattern in roles
        if pattern not in counts
    ]
    if isinstance(merger.tables.get("nodes", {}), dict):
        kept = kept_names({name: one for name, (one, _) in matches.nodes.items()}, merger.tables)
        nodes = {kept.get(name, name): match for name, match in matches.nodes.items()}
        for name, (one, pattern) in nodes.items():
            notes += _add_node(merger, name, one, pattern, roles[pattern])
        if strays := list(_strays(merger, nodes)):
            raise MapError(path, *strays)
    return notes


def _strays(merger: Merger, names: Collection[str]) -> Iterator[Problem]:
    """A problem for each entry of [nodes] that changes an object which was renamed or deleted."""
    for name, node in merger.merged().get("nodes", {}).items():
        if changes_a_node(node):
            yield merger.stray(name, "an object that has a role", possibly_meant(name, names))


class _RolesTable(Table):
    """The part of a map file that must be valid before its nodes are known."""

    roles: dict[Key, Role] = Field(default_factory=dict)


def _validated(path: Path, typed: object) -> dict[str, Tables]:
    """The keys that each pattern gives its nodes."""
    try:
        roles = _RolesTable.model_validate({"roles": typed}).roles
    except ValidationError as error:
        raise MapError(path, *problems(error, _RolesTable)) from None
    return {pattern: role.model_dump(exclude_unset=True) for pattern, role in roles.items()}


def _add_node(merger: Merger, name: str, one: LevelObject, pattern: str, keys: Tables) -> list[str]:
    """Adds an object's node, or completes the one that a row, marker or the map file has made."""
    node, notes = merger.tables.get("nodes", {}).get(name), []
    if node is False:
        merger.add(Addition({"nodes": {name: {}}}, one.origin))
        return []
    if isinstance(node, dict):
        if isinstance(node.get("tags"), list) and merger.origins["nodes", name, "tags"]:
            node["tags"] += [tag for tag in keys.get("tags", ()) if tag not in node["tags"]]
        is_typed = "at" in node and merger.origins["nodes", name, "at"] is None
        if is_typed and isinstance(one.origin, SceneObject):
            key = spelled(("nodes", name, "at"))
            notes.append(f"{key} overrides {one.origin.file}; delete it to follow the level again")
    place = {} if isinstance(node, dict) and "at" in node else {"at": one.locate()}
    origin = (
        replace(one.origin, role=pattern) if isinstance(one.origin, SceneObject) else one.origin
    )
    merger.add(Addition({"nodes": {name: place | keys}}, origin))
    return notes


def stem(name: str) -> str:
    """A name without the number by which an editor tells copies apart.

    >>> [stem(name) for name in ("Spawn12", "weapon_bfg_2", "Flag.001", "Crate (3)", "Marker3D2")]
    ['Spawn', 'weapon_bfg', 'Flag', 'Crate', 'Marker3D']
    """
    return name.rstrip("0123456789 _.#@()-") or name


def inventory(objects: Sequence[LevelObject], most: int) -> str:
    """The objects' names as a phrase, such as '"Flag" and "Spawn*" (5)'."""
    names: dict[str, set[str]] = {}
    counts = Counter[str]()
    for one in objects:
        names.setdefault(stem(one.name), set()).add(one.name)
        counts[stem(one.name)] += one.count
    shown = {start: f"{start}*" if len(like) > 1 else min(like) for start, like in names.items()}
    phrases = (
        f'"{shown[start]}" ({count:,})' if count > 1 else f'"{shown[start]}"'
        for start, count in counts.items()
    )
    return listed(phrases, most=most)


def _what_there_is(objects: Sequence[LevelObject]) -> str:
    """The names, folders and labels that a pattern could match, for a message."""
    if not objects:
        return (
            "there are no objects, which come from a scene, a glTF or OBJ file, a tile map, "
            "an image's dots or [csv]"
        )
    names = {one.name for one in objects}
    labels = dict.fromkeys(label for one in objects for label in one.labels if label not in names)
    folders = (one.path.rpartition("/")[0] for one in objects)
    others = [*dict.fromkeys(f"{folder}/*" for folder in folders if folder), *labels]
    others.sort(key=lambda label: "#" in label)  # a tile's number is the last resort
    ways = listed((f'"{label}"' for label in others), "or", most=30)
    advice = f"; or pick them by {ways}" if ways else ""
    return f"the objects are {inventory(objects, 30)}{advice}"
