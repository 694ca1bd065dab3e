"""Reads a glTF or GLB file. trimesh decodes it, once rid of what trimesh would misread.

It renames objects that share a name, loses what hangs from a camera, and passes silently over
triangle fans, sparse or normalised positions, and GPU instances.
"""

import io
import json
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from gamespace.mapfile.disk import Missing, Unreadable, beside, read_bytes
from gamespace.mapfile.toml import MOST_NESTING
from gamespace.sources.spatial.formats.faces import MOST_BYTES, Part, require_few

Tree = dict[str, Any]

_TRIANGLES, _STRIP, _FAN = 4, 5, 6  # a primitive's modes
_COMPRESSIONS = {"KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"}


def read_gltf(path: Path, content: bytes) -> list[Part]:
    """Each mesh of the default scene, in world space. Buffers are looked for beside `path`."""
    tree, packed = unpacked(content)
    extensions = {*tree.get("extensionsUsed", ()), *tree.get("extensionsRequired", ())}
    if extensions & _COMPRESSIONS:
        raise Unreadable("is compressed; export it again without mesh compression")
    if "EXT_mesh_gpu_instancing" in extensions:
        raise Unreadable("has GPU instances, which cannot be read; export it again without them")
    names = dict(_objects(tree))
    sizes = [
        sum(_triangle_count(tree, primitive) for primitive in mesh["primitives"])
        for mesh in tree.get("meshes", ())
    ]
    require_few(sum(sizes[tree["nodes"][index]["mesh"]] for index in names))

    scene, parts = _scene(tree, dict(_buffers(path, tree, packed))), []
    for frame in scene.graph.nodes_geometry:
        transform, geometry = scene.graph[frame]
        if len(getattr(mesh := scene.geometry[geometry], "faces", ())):
            corners = (mesh.vertices @ transform[:3, :3].T + transform[:3, 3])[mesh.faces]
            corners = np.asarray(corners[:, :: -1 if np.linalg.det(transform) < 0 else 1])
            material = getattr(getattr(mesh.visual, "material", None), "name", None)
            # The parts of an object with several materials are 7_1, 7_2 and so on.
            own = [*names[int(frame.partition("_")[0])], material]
            parts.append(Part(corners, [str(name) for name in own if name]))
    return parts


def unpacked(content: bytes) -> tuple[Tree, bytes]:
    """The description of the scene, and the buffer that a GLB file holds after it."""
    if not content.startswith(b"glTF"):
        return json.loads(content), b""
    _, version, total, size = struct.unpack_from("<4I", content)
    if version != 2 or total > len(content):
        raise ValueError("its end is missing" if version == 2 else f"it is glTF {version}, not 2")
    return json.loads(content[20 : 20 + size]), content[28 + size :]


def _objects(tree: Tree) -> Iterator[tuple[int, list[str | None]]]:
    """Each node of the scene that has a mesh, with its mesh's name, its own and its parents'."""
    roots = tree["scenes"][tree.get("scene", 0)].get("nodes", ()) if "scenes" in tree else ()
    waiting: list[tuple[int, list[str | None]]] = [(root, []) for root in roots]
    seen = set()
    while waiting:
        index, above = waiting.pop()
        if index in seen:
            raise ValueError("an object has two parents")
        if len(above) >= MOST_NESTING:
            raise Unreadable(f"nests objects more than {MOST_NESTING} deep, which is the limit")
        seen.add(index)
        node = tree["nodes"][index]
        names = [node.get("name"), *above]
        waiting += [(child, names) for child in node.get("children", ())]
        if "mesh" in node:
            yield index, [tree["meshes"][node["mesh"]].get("name"), *names]


def _triangle_count(tree: Tree, primitive: Tree) -> int:
    """How many triangles a primitive has. Raises Unreadable if trimesh would misread it."""
    mode = primitive.get("mode", _TRIANGLES)
    if mode < _TRIANGLES:  # points or lines
        return 0
    positions = tree["accessors"][primitive["attributes"]["POSITION"]]
    corners = tree["accessors"][primitive["indices"]] if "indices" in primitive else positions
    if mode == _FAN:
        raise Unreadable("has triangle fans, which cannot be read; export it as triangles")
    if "sparse" in positions or "sparse" in corners or positions.get("normalized"):
        advice = "export it again without quantization or sparse accessors"
        raise Unreadable(f"has packed positions, which cannot be read; {advice}")
    return int(corners["count"] - 2 if mode == _STRIP else corners["count"] // 3)


def _buffers(path: Path, tree: Tree, packed: bytes) -> Iterator[tuple[str, bytes]]:
    """The buffers that are not spelled out in the tree, each under the name that it now has."""
    for index, buffer in enumerate(tree.get("buffers", ())):
        if (typed := unquote(buffer.get("uri", ""))).startswith("data:"):
            continue
        try:
            content = read_bytes(beside(path, typed), "buffer", MOST_BYTES) if typed else packed
        except Unreadable as error:
            problem = "is not beside it" if isinstance(error, Missing) else error
            raise Unreadable(f"needs {typed}, which {problem}") from None
        if len(content) < buffer["byteLength"]:
            raise ValueError(f"the end of {typed or 'its buffer'} is missing")
        buffer["uri"] = str(index)
        yield str(index), content


def _scene(tree: Tree, buffers: dict[str, bytes]) -> Any:
    """trimesh's scene, whose frames are named by their nodes' numbers. No texture is read."""
    import trimesh  # slow to import, and an image needs none of it

    nodes = [
        {key: value for key, value in node.items() if key != "camera"} | {"name": str(index)}
        for index, node in enumerate(tree.get("nodes", ()))
    ]
    materials = [{"name": material.get("name")} for material in tree.get("materials", ())]
    plain = json.dumps(tree | {"nodes": nodes, "materials": materials, "images": []})
    return trimesh.load_scene(io.BytesIO(plain.encode()), "gltf", resolver=buffers, process=False)
