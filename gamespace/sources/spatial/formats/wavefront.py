"""Reads an OBJ file, since trimesh misreads three things in one.

It fans out concave faces, which fills their notches with floor; it counts negative indices from the
end of the file rather than from the face; and it forgets materials whose library is missing.
"""

import re
from pathlib import Path

import numpy as np

from gamespace.mapfile.disk import Unreadable
from gamespace.sources.spatial.formats.faces import Holder, Part, require_few, triangulated

# An object's number, since several may share a name, and the names of it, its group and material.
_Key = tuple[int, tuple[str, ...]]


def read_obj(path: Path, content: bytes) -> list[Part]:
    """A part for each combination of object, group and material that has faces."""
    require_few(content.count(b"\nf "))
    if re.search(rb"\nv +-?\d+,\d", b"\n" + content):
        raise Unreadable("has commas in its numbers; export it with decimal points")
    vertices, groups = _parsed(content.decode("utf-8-sig", errors="replace"))
    if any(len(vertex) < 3 for vertex in vertices):
        raise ValueError("a vertex has fewer than three numbers")
    require_few(sum(len(face) - 2 for faces in groups.values() for face in faces))
    points, parts = np.array(vertices, dtype=np.float64), []
    for (number, names), faces in groups.items():
        if any(len(face) < 3 or min(face) < 0 or max(face) >= len(points) for face in faces):
            raise ValueError("a face lacks a vertex")
        triangles = np.array(triangulated(points, faces), np.int64).reshape(-1, 3)
        owner = names[0] or names[1]  # a file without objects keeps its things in groups
        holders = (Holder(owner, number),) if owner else ()
        parts.append(Part(points[triangles], [name for name in names if name], holders=holders))
    return parts


def _parsed(text: str) -> tuple[list[list[str]], dict[_Key, list[list[int]]]]:
    """The vertices, and the faces of each object, group and material."""
    vertices: list[list[str]] = []
    current = {"o": "", "g": "", "usemtl": ""}
    groups: dict[_Key, list[list[int]]] = {}
    is_group_used, objects = False, 0
    lines = re.sub(r"\\\r?\n", " ", text).splitlines()
    for at, line in enumerate(lines, 1):
        word, *rest = line.partition("#")[0].split() or [""]
        if word == "v":
            vertices.append(rest[:3])
        # Some exporters write a loose edge as a face. On the last line it is a face cut short.
        elif word == "f" and (len(rest) != 2 or at == len(lines)):
            is_group_used = True
            numbers = [int(corner.partition("/")[0]) for corner in rest]
            face = [number + len(vertices) if number < 0 else number - 1 for number in numbers]
            groups.setdefault((objects, tuple(current.values())), []).append(face)
        elif word in current:
            # A group that has had faces ends with its object. One named just before it goes on.
            if word == "o" and is_group_used:
                current["g"] = ""
            is_group_used &= word != "g"
            objects += word == "o"
            current[word] = line.strip()[len(word) :].strip()
    return vertices, groups
