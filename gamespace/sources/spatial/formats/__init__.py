"""Reads a 3D file, whatever its format, into named parts made of triangles."""

import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np

from gamespace.mapfile.disk import Unreadable, read_bytes
from gamespace.mapfile.fields import LARGEST
from gamespace.phrases import listed
from gamespace.sources.spatial.formats.faces import MOST_BYTES, Part
from gamespace.sources.spatial.formats.gltf import read_gltf
from gamespace.sources.spatial.formats.plain import read_ply, read_stl
from gamespace.sources.spatial.formats.wavefront import read_obj
from gamespace.sources.spatial.triangles import normals_of

FORMATS: dict[str, Callable[[Path, bytes], list[Part]]] = {
    ".obj": read_obj,
    ".glb": read_gltf,
    ".gltf": read_gltf,
    ".ply": read_ply,
    ".stl": read_stl,
}


def read_parts(path: Path) -> list[Part]:
    """Reads a model file, by its suffix. Raises Unreadable."""
    if (kind := path.suffix.lower()) not in FORMATS:
        raise Unreadable(f"is not a format that can be read; export it as {listed(FORMATS, 'or')}")
    content = read_bytes(path, "model", MOST_BYTES)
    if not content or content.isspace():
        raise Unreadable("is empty")
    if content.startswith((b"\x1f\x8b\x08", b"PK\x03\x04")):  # gzip or zip
        raise Unreadable("is compressed; unpack it first")
    try:
        with warnings.catch_warnings(action="ignore"):
            parts = FORMATS[kind](path, content)
    except (Unreadable, MemoryError):
        raise
    except Exception as error:  # trimesh raises whatever its parser happens to meet
        # It also takes a binary PLY that mixes triangles and quads for a broken one.
        advice = "export it again, as triangles" if kind == ".ply" else "export it again"
        raise Unreadable(f"is broken or cut off ({error}); {advice}") from None
    if not all((np.abs(part.corners) < LARGEST).all() for part in parts):
        raise Unreadable("is broken: some of its coordinates are not numbers; export it again")
    if not any(normals_of(part.corners).any() for part in parts):
        raise Unreadable("has no faces; export the level's meshes, not only points or lines")
    return parts
