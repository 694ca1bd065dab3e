"""Draco-compressed meshes. DracoPy decodes them, once their header has shown how large they are."""

import io
import struct
from typing import Any

import numpy as np

_HEADER = struct.Struct("<5s4BH")
_VERSION, _MESH, _SEQUENTIAL, _HAS_METADATA = (2, 2), 1, 0, 0x8000
_USUAL_BITS = range(16, 9, -1)  # of a position, as exporters quantise it


def counts(data: bytes) -> tuple[int, int]:
    """How many faces and vertices a stream says that it holds. A few bytes can hold millions."""
    stream = io.BytesIO(data)
    magic, major, minor, kind, method, flags = _HEADER.unpack(stream.read(_HEADER.size))
    if (magic, (major, minor), kind) != (b"DRACO", _VERSION, _MESH):
        raise ValueError("a compressed mesh is not in Draco's format 2.2")
    if flags & _HAS_METADATA:
        for _ in range(_varint(stream)):
            _varint(stream)  # the attribute that it describes
            _skip_metadata(stream)
        _skip_metadata(stream)
    if method == _SEQUENTIAL:
        return _varint(stream), _varint(stream)
    _byte(stream)  # the kind of traversal
    vertices = _varint(stream)
    return _varint(stream), vertices


def decode(data: bytes) -> tuple[Any, dict[int, Any]]:
    """The faces, and each attribute's values by its unique id."""
    import DracoPy  # type: ignore[import-not-found]  # it has no stubs

    mesh = DracoPy.decode(data)
    attributes = {attribute["unique_id"]: attribute["data"] for attribute in mesh.attributes}
    return np.asarray(mesh.faces, np.uint32), attributes


def quantum(positions: Any) -> float:
    """The spacing of the grid that decoded positions lie on, or 0 if it is too fine to matter.

    Each mesh has its own grid, so a seam between two meshes opens by up to this much.

    >>> round(quantum(np.array([[0, 0, 0], [0.01, 7, 0], [20.47, 0, 0]])), 6)  # 11 bits
    0.01
    """
    offsets = positions.astype(np.float64) - positions.min(axis=0)
    for spacing in (offsets.max() / (2**bits - 1) for bits in _USUAL_BITS):
        if not spacing or np.abs(offsets / spacing - np.round(offsets / spacing)).max() < 0.02:
            return float(spacing)
    return 0


def _skip_metadata(stream: io.BytesIO) -> None:
    for _ in range(_varint(stream)):
        stream.read(_byte(stream))  # an entry's name
        stream.read(_varint(stream))  # its value
    for _ in range(_varint(stream)):
        stream.read(_byte(stream))  # the name of nested metadata
        _skip_metadata(stream)


def _byte(stream: io.BytesIO) -> int:
    if not (byte := stream.read(1)):
        raise ValueError("the end of a compressed mesh is missing")
    return byte[0]


def _varint(stream: io.BytesIO) -> int:
    """A whole number of up to 32 bits, written seven at a time from the lowest."""
    number = 0
    for shift in range(0, 32, 7):
        number |= ((byte := _byte(stream)) & 0x7F) << shift
        if byte < 0x80:
            return number
    raise ValueError("a compressed mesh has a count that is too long")
