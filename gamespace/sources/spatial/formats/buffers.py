"""The binary data of a glTF file, wherever it is kept."""

import base64
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from gamespace.arrays import Floats
from gamespace.mapfile.disk import Missing, Unreadable, beside, read_bytes
from gamespace.sources.spatial.formats.faces import MOST_BYTES

Tree = dict[str, Any]

_FLOAT, _UNSIGNED = 5126, 5125  # an accessor's component types


class Buffers:
    """A glTF file's buffers. It renames each in the tree, so that its uri is a key of `by_uri`."""

    def __init__(self, path: Path, tree: Tree, packed: bytes) -> None:
        """`packed` is the buffer inside a GLB file. Others are looked for beside `path`."""
        self._tree = tree
        self.by_uri: dict[str, bytes] = {}
        for index, buffer in enumerate(tree.get("buffers", ())):
            self.by_uri[str(index)] = _content(path, buffer, packed)
            buffer["uri"] = str(index)

    def view(self, index: int) -> bytes:
        """The bytes of a buffer view."""
        view = self._tree["bufferViews"][index]
        start = view.get("byteOffset", 0)
        return self.by_uri[str(view["buffer"])][start : start + view["byteLength"]]

    def matrices(self, index: int) -> Floats:
        """The 4 x 4 matrices of an accessor."""
        accessor = self._tree["accessors"][index]
        count, start = 16 * accessor["count"], accessor.get("byteOffset", 0)
        numbers = np.frombuffer(self.view(accessor["bufferView"]), "<f4", count, start)
        return numbers.reshape(-1, 4, 4).transpose(0, 2, 1).astype(np.float64)

    def add(self, rows: Any) -> int:
        """Adds an array to the file, in a buffer of its own. Returns the number of its accessor."""
        buffers, views, accessors = (
            self._tree[key] for key in ("buffers", "bufferViews", "accessors")
        )
        is_whole = rows.dtype.kind == "u"
        self.by_uri[str(len(buffers))] = data = rows.astype("<u4" if is_whole else "<f4").tobytes()
        accessors.append(
            {
                "bufferView": len(views),
                "componentType": _UNSIGNED if is_whole else _FLOAT,
                "count": len(rows),
                "type": "SCALAR" if rows.shape[1] == 1 else f"VEC{rows.shape[1]}",
            }
        )
        views.append({"buffer": len(buffers), "byteLength": len(data)})
        buffers.append({"uri": str(len(buffers)), "byteLength": len(data)})
        return len(accessors) - 1


def _content(path: Path, buffer: Tree, packed: bytes) -> bytes:
    if (typed := unquote(buffer.get("uri", ""))).startswith("data:"):
        typed, packed = "", base64.b64decode(typed.partition(",")[2])
    try:
        content = read_bytes(beside(path, typed), "buffer", MOST_BYTES) if typed else packed
    except Unreadable as error:
        problem = "is not beside it" if isinstance(error, Missing) else error
        raise Unreadable(f"needs {typed}, which {problem}") from None
    if len(content) < buffer["byteLength"]:
        raise ValueError(f"the end of {typed or 'its buffer'} is missing")
    return content
