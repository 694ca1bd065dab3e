"""The contents of a Godot file, as both the text and the binary parser return them.

Vectors, transforms and packed numbers are flat arrays.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gamespace.mapfile.disk import MEGABYTE, Unreadable

MOST_BYTES = 512 * MEGABYTE
LONGEST_NODE_PATH = 4000

GODOT_3 = "was saved by Godot 3 or older; open the project in Godot 4 and save it again"
TOO_NEW = "was saved in a format newer than Godot 4.6's; upgrade gamespace"


def corrupt(detail: str) -> Unreadable:
    """The error for a damaged file. `detail` says what is wrong with it."""
    return Unreadable(f"is cut off or corrupt: {detail}; restore it, or save it again in Godot")


@dataclass(frozen=True)
class External:
    """A reference to another file, as it is written in the file `owner`."""

    path: str
    uid: int | None
    owner: Path


@dataclass(eq=False)
class Resource:
    """A Godot resource, such as a NavigationMesh: its class and its saved properties."""

    type: str
    properties: dict[str, Any] = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class NodeIds:
    """The ids that find a node and its parent after a rename. Godot 4.6 and later write them."""

    own: int | None = None
    parent_path: tuple[int, ...] = ()  # of each instance on the way to the parent, and its own
    parent_entry: int | None = None  # in a binary file, the parent's place among the entries


@dataclass(frozen=True)
class Entry:
    """A node as one scene file lists it. Without a type or instance, it changes an existing one."""

    name: str
    parent: str | None  # "." is the root, which has None
    type: str | None
    instance: External | None
    is_placeholder: bool  # the instance is loaded only when a script asks
    properties: dict[str, Any]
    groups: tuple[str, ...] = ()
    ids: NodeIds = NodeIds()


@dataclass(frozen=True)
class Contents:
    """What one file holds: its main resource and, if that is a scene, its nodes."""

    resource: Resource
    entries: list[Entry]  # of a scene; the root is first


def uid_of(text: object) -> int | None:
    """The number that "uid://..." spells in Godot's base 34, or None if it is no uid."""
    if not isinstance(text, str) or not text.startswith("uid://") or len(text) > 30:
        return None
    uid = 0
    for letter in text[6:]:
        if not (letter.isascii() and (letter.islower() or letter.isdigit())):
            return None
        uid = uid * 34 + (int(letter) + 25 if letter.isdigit() else ord(letter) - ord("a"))
    return uid & (1 << 63) - 1


def dictionary_of(items: list[Any]) -> dict[str | int, Any]:
    """Alternating keys and values as a dictionary. A key that is not text becomes its position.

    >>> dictionary_of(["speed", 4, [1, 2], True])
    {'speed': 4, 1: True}
    """
    pairs = enumerate(zip(items[::2], items[1::2], strict=True))
    return {key if isinstance(key, str) else at: value for at, (key, value) in pairs}


def scene_of(entries: list[Entry]) -> Contents:
    """The contents of a scene file with these nodes. Raises Unreadable."""
    if not entries:
        raise corrupt("it has no nodes")
    if entries[0].parent is not None or any(entry.parent is None for entry in entries[1:]):
        raise corrupt("a scene has one root node, which comes first")
    return Contents(Resource("PackedScene"), entries)
