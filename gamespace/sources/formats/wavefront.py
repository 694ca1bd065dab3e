<<<<<<< Updated upstream
"""Mends the three things in an OBJ file that trimesh misreads.
=======
"""Reads an OBJ file, since trimesh misreads three things in one.
>>>>>>> Stashed changes

It fans out concave faces, which fills their notches with floor; it counts negative indices from the
end of the file rather than from the face; and it forgets materials whose library is missing.
"""

import re
<<<<<<< Updated upstream

import numpy as np
import shapely

from gamespace.arrays import Floats


def mended(text: str) -> tuple[str, dict[str, list[str]]]:
    """The file as vertices and numbered objects of triangles, and each object's real names."""
    vertices: list[list[str]] = []
    current = {"o": "", "g": "", "usemtl": ""}
    faces: dict[tuple[str, ...], list[list[int]]] = {}
=======
from pathlib import Path

import numpy as np

from gamespace.mapfile.disk import Unreadable
from gamespace.sources.formats.faces import Part, require_few, triangulated


def read_obj(path: Path, content: bytes) -> list[Part]:
    require_few(content.count(b"\nf "))
    if re.search(rb"\nv +-?\d+,\d", b"\n" + content):
        raise Unreadable("has commas in its numbers; export it with decimal points")
    vertices, groups = _parsed(content.decode("utf-8-sig", errors="replace"))
    if any(len(vertex) < 3 for vertex in vertices):
        raise ValueError("a vertex has fewer than three numbers")
    require_few(sum(len(face) - 2 for faces in groups.values() for face in faces))
    points, parts = np.array(vertices, dtype=np.float64), []
    for names, faces in groups.items():
        if any(len(face) < 3 or min(face) < 0 or max(face) >= len(points) for face in faces):
            raise ValueError("a face lacks a vertex")
        triangles = np.array(triangulated(points, faces), np.int64).reshape(-1, 3)
        parts.append(Part(points[triangles], [name for name in names if name]))
    return parts


def _parsed(text: str) -> tuple[list[list[str]], dict[tuple[str, ...], list[list[int]]]]:
    """The vertices, and the faces of each object, group and material."""
    vertices: list[list[str]] = []
    current = {"o": "", "g": "", "usemtl": ""}
    groups: dict[tuple[str, ...], list[list[int]]] = {}
>>>>>>> Stashed changes
    is_group_used = False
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
<<<<<<< Updated upstream
            faces.setdefault(tuple(current.values()), []).append(face)
=======
            groups.setdefault(tuple(current.values()), []).append(face)
>>>>>>> Stashed changes
        elif word in current:
            if word == "o" and is_group_used:
                current["g"] = ""
            is_group_used &= word != "g"
            current[word] = line.strip()[len(word) :].strip()
<<<<<<< Updated upstream
    if any(len(vertex) < 3 for vertex in vertices):
        raise ValueError("a vertex has fewer than three numbers")
    points = np.array(vertices, dtype=np.float64)
    lines = ["v " + " ".join(vertex) for vertex in vertices]
    for index, group in enumerate(faces.values()):
        if any(len(face) < 3 or min(face) < 0 or max(face) >= len(points) for face in group):
            raise ValueError("a face lacks a vertex")
        lines.append(f"o {index}")
        lines += [f"f {a + 1} {b + 1} {c + 1}" for a, b, c in triangulated(points, group)]
    names = {str(index): [name for name in key if name] for index, key in enumerate(faces)}
    return "\n".join(lines), names


def triangulated(points: Floats, faces: list[list[int]]) -> list[list[int]]:
    """Faces of any shape as triangles that face the same way."""
    triangles = []
    for size in sorted({len(face) for face in faces}):
        alike = np.array([face for face in faces if len(face) == size])
        spokes = points[alike[:, 1:]] - points[alike[:, :1]]
        blades = np.cross(spokes[:, :-1], spokes[:, 1:])
        normals = blades.sum(axis=1, keepdims=True)
        folds = ((blades * normals).sum(axis=2) < -1e-9 * (normals**2).sum(axis=2)).any(axis=1)
        for at in range(1, size - 1):
            triangles += alike[~folds][:, [0, at, at + 1]].tolist()
        for face, normal in zip(alike[folds].tolist(), normals[folds, 0], strict=True):
            triangles += _concave(points, face, normal)
    return triangles


def _concave(points: Floats, face: list[int], normal: Floats) -> list[list[int]]:
    flat = np.delete(points[face], np.abs(normal).argmax(), axis=1)
    vertex_at = dict(zip(map(tuple, flat), face, strict=True))
    parts = shapely.constrained_delaunay_triangles(shapely.Polygon(flat).buffer(0))
    triangles = []
    for corners in shapely.get_coordinates(parts).reshape(-1, 4, 2):
        # Only a face that crosses itself has corners that are not its own.
        if all(tuple(corner) in vertex_at for corner in corners):
            a, b, c = (vertex_at[tuple(corner)] for corner in corners[:3])
            facing = np.cross(points[b] - points[a], points[c] - points[a]) @ normal
            triangles.append([a, b, c] if facing > 0 else [a, c, b])
    return triangles
=======
    return vertices, groups
>>>>>>> Stashed changes
