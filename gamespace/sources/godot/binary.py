"""Parses .scn and .res files, plain (RSRC) or compressed (RSCC)."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import zstandard

from gamespace.mapfile.disk import MEGABYTE, Unreadable
from gamespace.mapfile.toml import MOST_NESTING
from gamespace.sources.godot.values import (
    GODOT_3,
    LONGEST_NODE_PATH,
    MOST_BYTES,
    TOO_NEW,
    Contents,
    Entry,
    External,
    NodeIds,
    Resource,
    corrupt,
    dictionary_of,
    scene_of,
)

MAGIC = (b"RSRC", b"RSCC")
MOST_VALUES = 5_000_000  # a few compressed bytes can spell any number of them

_NEWEST_FORMAT, _ZSTD, _RESERVED_BYTES = 6, 2, 44
_HAS_UIDS, _HAS_DOUBLES, _HAS_SCRIPT_CLASS = 2, 4, 8

# The tags are those of Godot's resource_format_binary.cpp.
# A value's tag gives its kind of number and how many. "real" is as wide as the engine was built.
_SINGLE = {3: "i4", 4: "real", 23: "u4", 40: "i8", 41: "f8"}
_FIXED = {
    10: ("real", 2), 11: ("real", 4), 12: ("real", 3), 13: ("real", 4), 14: ("real", 4),
    15: ("real", 6), 16: ("real", 9), 17: ("real", 12), 18: ("real", 6), 20: ("f4", 4),
    45: ("i4", 2), 46: ("i4", 4), 47: ("i4", 3), 50: ("real", 4), 51: ("i4", 4), 52: ("real", 16),
}  # fmt: skip
_PACKED = {
    32: ("i4", 1), 33: ("f4", 1), 35: ("real", 3), 36: ("f4", 4), 37: ("real", 2),
    48: ("i8", 1), 49: ("f8", 1), 53: ("real", 4),
}  # fmt: skip
_EMPTY, _TEXTS = (1, 42, 43), (5, 44)
_BOOL, _NODE_PATH, _OBJECT, _DICTIONARY, _ARRAY, _BYTES, _STRINGS = 2, 22, 24, 26, 30, 31, 34

# In a scene's table of nodes, the numbers that mean "none", and the bits of the others. A parent
# with the flag is an index into the scene's paths, and without it an earlier node.
_UNSET = (-1, 0x7FFFFFFF)
_FLAG = 1 << 30
_INDEX, _NAME = (1 << 24) - 1, (1 << 18) - 1


def parse_binary(path: Path, data: bytes) -> Contents:
    """Parses a binary scene or resource. Raises Unreadable."""
    reader = _opened(path, data)
    if not reader.data.endswith(b"RSRC"):
        raise corrupt("its end is missing")
    reader.header()
    resource = reader.resources()
    if resource.type != "PackedScene":
        return Contents(resource, [])
    try:
        return scene_of(list(_entries(path, resource.properties["_bundled"])))
    except (LookupError, TypeError, ValueError, OverflowError):
        raise corrupt("its table of nodes makes no sense") from None


def binary_uid(path: Path, data: bytes) -> int | None:
    """The uid in a binary file's header, if it has one. Raises Unreadable."""
    return _opened(path, data, most_blocks=1).header()


def binary_externals(path: Path, data: bytes) -> list[External]:
    """The other files that a binary scene or resource names. Raises Unreadable."""
    reader = _opened(path, data)
    reader.header()
    reader.tables()
    return reader.externals


def binary_replaced(path: Path, data: bytes, old: bytes, new: bytes) -> bytes:
    """The file with some bytes replaced by as many others. Raises Unreadable."""
    whole = _opened(path, data).data
    if data.startswith(b"RSRC") or old not in whole:
        return data.replace(old, new)
    # All goes in one block. Its size is more than the total, or an empty block would follow.
    packed = zstandard.compress(whole.replace(old, new))
    head = np.array([_ZSTD, len(whole) + 1, len(whole), len(packed)], "<u4")
    return b"RSCC" + head.tobytes() + packed + b"RSCC"


def _opened(path: Path, data: bytes, most_blocks: int | None = None) -> "_Reader":
    """A reader for a file's bytes, which are unpacked first if they are compressed."""
    reader = _Reader(path, data)
    if reader.take(4) == b"RSRC":
        return reader
    mode, block, total = reader.uint(), reader.uint(), reader.uint()
    if mode != _ZSTD or not block:
        raise corrupt("it is not compressed as Godot compresses resources")
    if total > MOST_BYTES:
        raise Unreadable(f"unpacks to more than {MOST_BYTES // MEGABYTE} MB, which is the limit")
    unpacker, parts = zstandard.ZstdDecompressor(), []
    for index, size in enumerate(reader.numbers("u4", total // block + 1)[:most_blocks]):
        packed, wanted = reader.take(int(size)), min(block, total - index * block)
        try:
            parts.append(unpacker.stream_reader(packed).read(wanted))
        except zstandard.ZstdError:
            raise corrupt("a compressed block cannot be unpacked") from None
        if len(parts[-1]) != wanted:
            raise corrupt("a compressed block is too short")
    return _Reader(path, b"".join(parts))


class _Reader:
    """A cursor that decodes the values in a binary resource."""

    def __init__(self, path: Path, data: bytes) -> None:
        self.path, self.data, self.at = path, data, 0
        self.flags, self.values_left = 0, MOST_VALUES
        self.names: list[str] = []
        self.externals: list[External] = []
        self.internals: list[Resource] = []

    def take(self, size: int) -> bytes:
        if self.at + size > len(self.data):
            raise corrupt("it ends in the middle of a value")
        self.at += size
        return self.data[self.at - size : self.at]

    def uint(self, size: int = 4) -> int:
        """The next unsigned integer, of `size` bytes."""
        return int.from_bytes(self.take(size), "little")

    def indices(self, count: int) -> range:
        """The range over a list of `count` items, which must fit the file and the limit."""
        self.values_left -= count
        if 4 * count > len(self.data) - self.at:
            raise corrupt("a list is longer than the file")
        if self.values_left < 0:
            raise Unreadable(f"holds more than {MOST_VALUES:,} values, which is the limit")
        return range(count)

    def numbers(self, kind: str, count: int) -> Any:
        real = "f8" if self.flags & _HAS_DOUBLES else "f4"
        dtype = np.dtype("<" + (real if kind == "real" else kind))
        return np.frombuffer(self.take(count * dtype.itemsize), dtype)

    def text(self, size: int | None = None) -> str:
        letters = self.take(self.uint() if size is None else size)
        return letters.partition(b"\0")[0].decode("utf-8", "replace")

    def name(self) -> str:
        """A property's name, which is written in place or is an index into the table of names."""
        index = self.uint()
        return self.text(index & 0x7FFFFFFF) if index >> 31 else str(_at(self.names, index))

    def header(self) -> int | None:
        """Reads up to the table of names, and returns the file's uid."""
        big_endian, _, major, _, version = (self.uint() for _ in range(5))
        if big_endian:
            raise Unreadable("is big-endian or corrupt; save it again in Godot")
        if major < 4 or version > _NEWEST_FORMAT:
            raise Unreadable(GODOT_3 if major < 4 else TOO_NEW)
        self.text()
        self.take(8)
        self.flags, uid = self.uint(), self.uint(8)
        if self.flags & _HAS_SCRIPT_CLASS:
            self.text()
        self.take(_RESERVED_BYTES)
        return uid if self.flags & _HAS_UIDS and not uid >> 63 else None

    def tables(self) -> None:
        """Reads the names of properties, and the other files that are named."""
        self.names = [self.text() for _ in self.indices(self.uint())]
        for _ in self.indices(self.uint()):
            self.text()
            path, uid = self.text(), self.uint(8) if self.flags & _HAS_UIDS else 1 << 63
            self.externals.append(External(path, None if uid >> 63 else uid, self.path))

    def resources(self) -> Resource:
        """Reads them all, and returns the main one, which is last."""
        self.tables()
        for _, offset in [(self.text(), self.uint(8)) for _ in self.indices(self.uint())]:
            if offset < self.at:
                raise corrupt("its resources overlap")
            self.at = offset
            kind = self.text()
            properties = {self.name(): self.value(0) for _ in self.indices(self.uint())}
            self.internals.append(Resource(kind, properties))
        if not self.internals:
            raise corrupt("it holds no resource")
        return self.internals[-1]

    def value(self, depth: int) -> Any:
        if depth > MOST_NESTING:
            raise corrupt("its lists nest too deeply")
        tag = self.uint()
        if tag in _PACKED:
            return self.numbers(_PACKED[tag][0], _PACKED[tag][1] * self.uint())
        if tag in _FIXED:
            return self.numbers(*_FIXED[tag])
        if tag in _SINGLE:
            return self.numbers(_SINGLE[tag], 1).item()
        if tag in _EMPTY:
            return None
        if tag in _TEXTS:
            return self.text()
        if tag == _BOOL:
            return bool(self.uint())
        if tag == _OBJECT:
            return self.reference()
        if tag == _NODE_PATH:
            names, subnames = self.uint(2), self.uint(2) & 0x7FFF
            parts = [self.name() for _ in self.indices(names + subnames)][:names]
            if sum(map(len, parts)) > LONGEST_NODE_PATH:
                raise corrupt("a node's path is too long")
            return "/".join(parts)
        if tag == _BYTES:
            size = self.uint()
            return self.numbers("u1", size + -size % 4)[:size]
        if tag == _STRINGS:
            return [self.text() for _ in self.indices(self.uint())]
        if tag not in (_ARRAY, _DICTIONARY):
            raise corrupt(f"a value is of the unknown kind {tag}")
        count = (self.uint() & 0x7FFFFFFF) * (2 if tag == _DICTIONARY else 1)
        items = [self.value(depth + 1) for _ in self.indices(count)]
        return items if tag == _ARRAY else dictionary_of(items)

    def reference(self) -> Any:
        """An object: none, a file named in place, or one from either table of resources."""
        match self.uint():
            case 0:
                return None
            case 1:
                self.text()
                return External(self.text(), None, self.path)
            case 2:
                return _at(self.internals, self.uint())
            case 3:
                return _at(self.externals, self.uint())
        raise corrupt("a reference is of an unknown kind")


def _at(table: list[Any], index: int) -> Any:
    if index >= len(table):
        raise corrupt("it refers to something that it does not hold")
    return table[index]


def _entries(path: Path, bundle: Any) -> Iterator[Entry]:
    """A scene's nodes. Each is a run of numbers that point into its names, values and paths."""
    if not isinstance(bundle, dict):
        raise TypeError
    names, values, table = bundle["names"], bundle["variants"], bundle["nodes"]
    if not all(isinstance(name, str) for name in names) or len(table) > MOST_VALUES:
        raise TypeError
    numbers, at = [int(number) for number in table], 0
    paths: list[str] = []
    for number in range(bundle["node_count"]):
        above, _, kind, name, instance, count = numbers[at : at + 6]
        pairs, groups = numbers[at + 6 : at + 6 + 2 * count], numbers[at + 6 + 2 * count]
        if count < 0 or groups < 0:
            raise ValueError
        at += 7 + 2 * count + groups
        if above in _UNSET:
            parent, instance = None, bundle.get("base_scene", instance)
        else:
            parent = bundle["node_paths"][above & _INDEX] if above & _FLAG else paths[above]
            parent = str.removeprefix(parent, "./")
        own = names[name & _NAME]
        paths.append("." if parent is None else f"{parent}/{own}".removeprefix("./"))
        scene = None if instance < 0 else values[instance & _INDEX]
        is_placeholder = isinstance(scene, str)
        scene = External(scene, None, path) if isinstance(scene, str) else scene
        if not isinstance(scene, External | None) or len(paths[-1]) > LONGEST_NODE_PATH:
            raise ValueError
        keys = (names[key & (_FLAG - 1)] for key in pairs[::2])
        properties = dict(zip(keys, (values[index] for index in pairs[1::2]), strict=True))
        in_groups = tuple(names[index] for index in numbers[at - groups : at])
        kind_name = None if kind in _UNSET else names[kind]
        ids = _ids(bundle, number, above)
        yield Entry(own, parent, kind_name, scene, is_placeholder, properties, in_groups, ids)


def _ids(bundle: dict[str, Any], number: int, above: int) -> NodeIds:
    """The ids of a scene's node, whose parent is `above`. Files before Godot 4.6 have none."""
    ids, id_paths = bundle.get("node_ids", ()), bundle.get("id_paths", ())
    own = int(ids[number]) if number < len(ids) else None
    if above in _UNSET or not above & _FLAG:
        return NodeIds(own, parent_entry=None if above in _UNSET else above)
    path = id_paths[above & _INDEX] if above & _INDEX < len(id_paths) else ()
    return NodeIds(own, tuple(map(int, path)))
