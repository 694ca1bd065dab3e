"""Reads a 3D file into faces, with the names of the objects and materials that they belong to."""

import io
import json
import re
import warnings
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from gamespace.arrays import Bools, Floats, Ints
from gamespace.errors import MapError, listed, suggest
from gamespace.mapfile.messages import Key, spelled
from gamespace.mapfile.read import Document
from gamespace.mapfile.schema import FLOOR
from gamespace.progress import announce
from gamespace.sources.wavefront import mended, triangulated

FORMATS = (".obj", ".glb", ".gltf", ".ply", ".stl")
MOST_FACES = 5_000_000
MOST_BYTES = 1 << 30

# For each `up`, the designer's axes that become x, y and height.
AXES = {"x": [1, 2, 0], "y": [0, 2, 1], "z": [0, 1, 2]}


@dataclass(frozen=True)
class Model:
    """Faces by 3 by (x, y, height). One that faces up is anticlockwise."""

    corners: Floats
    surfaces: Ints  # for each face, its place in `names`
    names: list[str]
    likelier_up: str | None  # an axis along which the level would be much flatter


def read_model(document: Document, key: str, typed: str) -> Model:
    source = document.file.source
    announce(f"Reading {typed}")
    try:
        parts = _parts(document.beside(typed))
    except _Unreadable as error:
        raise MapError(document.path, f'source.{key} = "{typed}" {error}') from None

    problems: list[str] = []
    kept = np.ones(len(parts), dtype=np.bool_)
    for index, pattern in enumerate(source.ignore):
        kept &= ~_matching(parts, pattern, ("source", "ignore", index), problems)
    names = list(dict.fromkeys([FLOOR, *source.names.values()]))
    surfaces = np.zeros(len(parts), np.int64)
    for pattern, name in source.names.items():
        surfaces[_matching(parts, pattern, ("source", "names", pattern), problems)] = names.index(
            name
        )
    if problems or not kept.any():
        raise MapError(document.path, *problems or ["source.ignore leaves nothing of the level"])

    faces = [part.corners for part, keep in zip(parts, kept, strict=True) if keep]
    scale = np.broadcast_to(source.scale, 3)
    corners = np.concatenate(faces) * scale
    # Seen from above y, z runs the other way round; and a negative scale mirrors too.
    is_mirrored = (source.up == "y") != (np.prod(scale) < 0)
    rows = corners[..., AXES[source.up]][:, :: -1 if is_mirrored else 1]
    sizes = [len(some) for some in faces]
    return Model(rows, np.repeat(surfaces[kept], sizes), names, _likelier_up(corners, source.up))


@dataclass(frozen=True)
class _Part:
    corners: Floats
    names: list[str]


class _Unreadable(Exception):
    pass


def _matching(parts: list[_Part], pattern: str, key: Key, problems: list[str]) -> Bools:
    """The parts whose object, parent, group or material has a name. * and ? are wildcards."""
    glob = pattern.casefold().replace("[", "[[]")
    found = np.array([any(fnmatchcase(n.casefold(), glob) for n in part.names) for part in parts])
    if not found.any():
        # Maya lists an object and its parents on one line, with spaces between.
        words = (" ".join(part.names).casefold().split() for part in parts)
        found = np.array([any(fnmatchcase(word, glob) for word in some) for some in words])
    if not found.any():
        advice = suggest(pattern, dict.fromkeys(name for part in parts for name in part.names))
        problems.append(f'{spelled(key)}: no object or material is named "{pattern}"; {advice}')
    return found


def _normals(corners: Floats) -> Floats:
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def _likelier_up(corners: Floats, up: str) -> str | None:
    facing = np.abs(_normals(corners)).sum(axis=0)
    best, given = int(facing.argmax()), "xyz".index(up)
    is_thinnest = np.ptp(corners, axis=(0, 1)).argmin() == best
    return "xyz"[best] if is_thinnest and facing[best] > 1.5 * facing[given] else None


def _parts(path: Path) -> list[_Part]:
    if path.suffix.lower() not in FORMATS:
        raise _Unreadable(f"is not a format that can be read; export it as {listed(FORMATS, 'or')}")
    try:
        if path.stat().st_size > MOST_BYTES:
            raise _Unreadable("is larger than 1 GiB; export the collision geometry alone")
        content = path.read_bytes()
    except FileNotFoundError:
        raise _Unreadable(f"does not exist (looked for {path})") from None
    except OSError as error:
        raise _Unreadable(f"cannot be read: {error.strerror}") from None
    if content.startswith(b"version https://git-lfs"):
        raise _Unreadable("is a Git LFS pointer, not the model; run git lfs pull")
    if not content.strip():
        raise _Unreadable("is empty")
    if b"KHR_draco_mesh_compression" in content or b"_meshopt_compression" in content:
        raise _Unreadable("is compressed; export it again without mesh compression")
    if content.startswith((b"\x1f\x8b\x08", b"PK\x03\x04")):
        raise _Unreadable("is compressed; unpack it first")
    try:
        with warnings.catch_warnings(action="ignore"):
            parts = _load(path, content)
    except (_Unreadable, MemoryError):
        raise
    except FileNotFoundError as error:
        raise _Unreadable(f"needs {error}, which is not beside it") from None
    except Exception as error:  # trimesh raises whatever its parser happens to meet
        # It also takes a binary PLY that mixes triangles and quads for a broken one.
        advice = "export it again" + ", as triangles" * (path.suffix.lower() == ".ply")
        raise _Unreadable(f"is broken or cut off ({error}); {advice}") from None
    if not all((np.abs(part.corners) < 1e12).all() for part in parts):
        raise _Unreadable("is broken: some of its coordinates are not numbers; export it again")
    if not any(_normals(part.corners).any() for part in parts):
        raise _Unreadable("has no faces; export the level's meshes, not only points or lines")
    return parts


def _load(path: Path, content: bytes) -> list[_Part]:
    import trimesh  # slow to import, and an image needs none of it

    class Beside(trimesh.resolvers.FilePathResolver):
        def get(self, name: str) -> Any:
            return super().get(unquote(name))  # glTF writes a space as %20

    kind = path.suffix.lower()[1:]
    named: dict[str, list[str]] = {}
    if kind == "stl" and b"facet normal" in content and b"endsolid" not in content[-1024:]:
        raise ValueError("its last solid has no end")
    if kind == "gltf":
        json.loads(content)  # on bad text trimesh looks for another file instead
    if kind == "obj":
        if re.search(rb"\nv +-?\d+,\d", b"\n" + content):
            raise _Unreadable("has commas in its numbers; export it with decimal points")
        text, named = mended(content.decode("utf-8-sig", errors="replace"))
        content = text.encode()
    scene: Any = trimesh.load_scene(
        io.BytesIO(content),
        kind,
        resolver=Beside(str(path)),
        process=False,
        split_objects=True,
        skip_materials=kind == "ply",
        fix_texture=False,
    )
    parents, parts, count = scene.graph.transforms.parents, [], 0
    for node in scene.graph.nodes_geometry:
        transform, name = scene.graph[node]
        mesh = scene.geometry[name]
        if not len(getattr(mesh, "faces", ())):
            continue
        if (count := count + len(mesh.faces)) > MOST_FACES:
            raise _Unreadable(f"has over {MOST_FACES:,} faces; export the collision geometry alone")
        faces = _ply_faces(mesh) if kind == "ply" else mesh.faces
        corners = trimesh.transform_points(mesh.vertices, transform)[faces]
        material = getattr(getattr(mesh.visual, "material", None), "name", None)
        # trimesh numbers the parts of a mesh with several materials: Cube, Cube_1.
        whole = re.sub(r"_\d+$", "", name) if mesh.metadata.get("from_gltf_primitive") else name
        names: list[Any] = [name, whole, material]
        while node in parents:
            names.append(node)
            node = parents[node]
        is_mirrored = np.linalg.det(transform[:3, :3]) < 0
        names = named.get(name, [str(name) for name in names if name])
        parts.append(_Part(np.asarray(corners[:, :: -1 if is_mirrored else 1], np.float64), names))
    return parts


def _ply_faces(mesh: Any) -> Any:
    """trimesh fans out concave faces, and does not miss those that a text file has lost."""
    element = mesh.metadata["_ply_raw"]["face"]
    columns = element["data"]
    faces = columns[next(key for key in element["properties"] if key.startswith("vertex_ind"))]
    faces = faces["f1"] if faces.dtype.names else faces
    if len(faces) < element["length"]:
        raise ValueError("some of its faces are missing")
    if faces.shape[1:] == (3,):
        return mesh.faces
    return triangulated(mesh.vertices, [face.tolist() for face in faces if len(face) > 2])
