"""Reads PLY and STL files, which hold faces and no scene."""

import io
import re
from pathlib import Path
from typing import Any

import numpy as np

from gamespace.sources.spatial.formats.faces import Part, require_few, triangulated

_STL_HEADER, _STL_TRIANGLE = 84, 50  # bytes, in a binary file


def read_stl(path: Path, content: bytes) -> list[Part]:
    """Each solid of a text or binary STL file. Raises ValueError if the file is cut off."""
    facets = content.count(b"facet normal")
    require_few(facets or (len(content) - _STL_HEADER) // _STL_TRIANGLE)
    if facets and b"endsolid" not in content[-1024:]:
        raise ValueError("its last solid has no end")
    # trimesh takes a binary file that is too short for text, and may find no fault in that.
    stated = int.from_bytes(content[_STL_HEADER - 4 : _STL_HEADER], "little")
    if not facets and b"\0" in content and len(content) < _STL_HEADER + stated * _STL_TRIANGLE:
        raise ValueError("some of its faces are missing")
    # trimesh renames solids that share a name.
    solids = re.findall(rb"(?i)\bsolid\b(.*)\n\s*facet", content) if facets else []
    names = (name.decode(errors="replace").strip() for name in solids)
    return [
        Part(np.asarray(mesh.triangles), [next(names, "") or name])
        for name, mesh in _meshes(content, "stl").items()
    ]


def read_ply(path: Path, content: bytes) -> list[Part]:
    """The one mesh of a text or binary PLY file."""
    stated = re.search(rb"element\s+face\s+(\d+)", content.partition(b"end_header")[0])
    require_few(int(stated[1]) if stated else 0)
    return [
        Part(np.asarray(mesh.vertices)[_ply_triangles(mesh)], [name])
        for name, mesh in _meshes(content, "ply").items()
    ]


def _meshes(content: bytes, kind: str) -> dict[str, Any]:
    import trimesh  # slow to import, and an image needs none of it

    scene = trimesh.load_scene(
        io.BytesIO(content), kind, process=False, skip_materials=True, fix_texture=False
    )
    return {name: mesh for name, mesh in scene.geometry.items() if len(getattr(mesh, "faces", ()))}


def _ply_triangles(mesh: Any) -> Any:
    """The triangles of a PLY mesh, made from the file's own faces.

    trimesh would fan out concave faces, and does not notice that a text file has lost some.
    """
    element = mesh.metadata["_ply_raw"]["face"]
    columns = element["data"]
    faces = columns[next(key for key in element["properties"] if key.startswith("vertex_ind"))]
    faces = faces["f1"] if faces.dtype.names else faces
    if len(faces) < element["length"]:
        raise ValueError("some of its faces are missing")
    require_few(len(mesh.faces))
    if faces.shape[1:] == (3,):
        return mesh.faces
    return triangulated(mesh.vertices, [face.tolist() for face in faces if len(face) > 2])
