"""Reads a glTF or GLB file. trimesh decodes it, once rid of what trimesh would misread.

It renames objects that share a name, loses what hangs from a camera, and passes silently over
skins, triangle fans, sparse or normalised positions, and GPU instances.
"""

import io
import json
import struct
from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from gamespace.arrays import Floats
from gamespace.mapfile.disk import Unreadable
from gamespace.mapfile.toml import MOST_NESTING
from gamespace.sources.spatial.formats import draco
from gamespace.sources.spatial.formats.buffers import Buffers, Tree
from gamespace.sources.spatial.formats.faces import Holder, Part, require_few

_TRIANGLES, _STRIP, _FAN = 4, 5, 6  # a primitive's modes
_DRACO = "KHR_draco_mesh_compression"
_MESHOPT = {"EXT_meshopt_compression", "KHR_meshopt_compression"}
_SKINNING = ("JOINTS_", "WEIGHTS_")


def read_gltf(path: Path, content: bytes) -> list[Part]:
    """Each mesh of the default scene, in world space. Buffers are looked for beside `path`."""
    tree, packed = unpacked(content)
    extensions = {*tree.get("extensionsUsed", ()), *tree.get("extensionsRequired", ())}
    if extensions & _MESHOPT:
        raise Unreadable("is compressed with meshopt; export it again with Draco, or uncompressed")
    if "EXT_mesh_gpu_instancing" in extensions:
        raise Unreadable("has GPU instances, which cannot be read; export it again without them")
    names, buffers = _mesh_nodes(tree), Buffers(path, tree, packed)
    uses = Counter(tree["nodes"][index]["mesh"] for index in names)
    primitives = [(mesh, one) for mesh in uses for one in tree["meshes"][mesh]["primitives"]]
    require_few(sum(uses[mesh] * _triangle_count(tree, buffers, one) for mesh, one in primitives))

    quanta: dict[int, float] = defaultdict(float)
    for mesh, primitive in primitives:
        quanta[mesh] = max(quanta[mesh], _decompress(buffers, primitive))
    scene, parts = _scene(tree, buffers, uses), []
    holders = holders_of(tree)
    for frame in scene.graph.nodes_geometry:
        transform, geometry = scene.graph[frame]
        if len(getattr(mesh := scene.geometry[geometry], "faces", ())):
            # The parts of an object with several materials are 7_1, 7_2 and so on.
            node = tree["nodes"][index := int(frame.partition("_")[0])]
            if "skin" in node and "_JOINTS_0" in mesh.vertex_attributes:
                transform = _posed(scene, buffers, tree["skins"][node["skin"]], mesh)
            material = getattr(getattr(mesh.visual, "material", None), "name", None)
            own = [str(name) for name in [*names[index], material] if name]
            quantum = quanta[node["mesh"]] * np.linalg.norm(transform[..., :3, :3], axis=-2).max()
            parts.append(Part(_placed(mesh, transform), own, float(quantum), holders[index]))
    return parts


def _placed(mesh: Any, transform: Floats) -> Floats:
    """A mesh's triangles, moved by one 4 x 4 matrix or by one for each vertex."""
    basis, origin = transform[..., :3, :3], transform[..., :3, 3]
    corners = (np.einsum("...ij,...j->...i", basis, mesh.vertices) + origin)[mesh.faces]
    return np.asarray(corners[:, :: -1 if np.linalg.det(basis).mean() < 0 else 1])


def _posed(scene: Any, buffers: Buffers, skin: Tree, mesh: Any) -> Floats:
    """The matrix of each vertex of a skinned mesh. Its joints place it, and not its own node."""
    joints = np.array([scene.graph[str(joint)][0] for joint in skin["joints"]])
    if "inverseBindMatrices" in skin:
        joints = joints @ buffers.matrices(skin["inverseBindMatrices"])[: len(joints)]
    given = mesh.vertex_attributes
    sets = range(sum(name.startswith("_JOINTS_") for name in given))
    indices, weights = (np.hstack([given[f"_{kind}{at}"] for at in sets]) for kind in _SKINNING)
    shares = weights / weights.sum(axis=1, keepdims=True)  # whole numbers stand for fractions
    transforms = np.zeros((len(shares), 4, 4))
    for joint, share in zip(indices.T, shares.T, strict=True):
        transforms += joints[joint] * share[:, None, None]
    return transforms


def _decompress(buffers: Buffers, primitive: Tree) -> float:
    """Gives a Draco primitive plain accessors. Returns the spacing of its positions' grid, or 0."""
    if (packing := primitive.get("extensions", {}).pop(_DRACO, None)) is None:
        return 0
    faces, by_id = draco.decode(buffers.view(packing["bufferView"]))
    primitive["mode"], primitive["indices"] = _TRIANGLES, buffers.add(faces.reshape(-1, 1))
    for name, unique_id in packing["attributes"].items():
        primitive["attributes"][name] = buffers.add(by_id[unique_id])
    return draco.quantum(by_id[packing["attributes"]["POSITION"]])


def unpacked(content: bytes) -> tuple[Tree, bytes]:
    """The description of the scene, and the buffer that a GLB file holds after it."""
    if not content.startswith(b"glTF"):
        return json.loads(content), b""
    _, version, total, size = struct.unpack_from("<4I", content)
    if version != 2 or total > len(content):
        raise ValueError("its end is missing" if version == 2 else f"it is glTF {version}, not 2")
    return json.loads(content[20 : 20 + size]), content[28 + size :]


def scene_nodes(tree: Tree) -> Iterator[tuple[int, int | None]]:
    """The number of each node of the default scene and that of its parent, depth first.

    Raises Unreadable if they nest too deeply, and ValueError if they are no tree.
    """
    roots = tree["scenes"][tree.get("scene", 0)].get("nodes", []) if "scenes" in tree else []
    waiting: list[tuple[int, int | None, int]] = [(root, None, 0) for root in reversed(roots)]
    seen = set()
    while waiting:
        index, parent, depth = waiting.pop()
        if index in seen:
            raise ValueError("an object has two parents")
        if depth >= MOST_NESTING:
            raise Unreadable(f"nests objects more than {MOST_NESTING} deep, which is the limit")
        seen.add(index)
        yield index, parent
        children = tree["nodes"][index].get("children", [])
        waiting += [(child, index, depth + 1) for child in reversed(children)]


def holders_of(tree: Tree) -> dict[int | None, tuple[Holder, ...]]:
    """For each node of the scene: the named nodes at and above it, the innermost first."""
    found: dict[int | None, tuple[Holder, ...]] = {None: ()}
    for index, parent in scene_nodes(tree):
        found[index] = above = found[parent]
        if name := str(tree["nodes"][index].get("name") or "").strip():
            found[index] = Holder(f"{above[0].path}/{name}" if above else name, index), *above
    return found


def _mesh_nodes(tree: Tree) -> dict[int, list[str | None]]:
    """For each node of the scene that has a mesh: the mesh's name, its own and its parents'."""
    names: dict[int | None, list[str | None]] = {None: []}
    found = {}
    for index, parent in scene_nodes(tree):
        node = tree["nodes"][index]
        names[index] = [node.get("name"), *names[parent]]
        if "mesh" in node:
            found[index] = [tree["meshes"][node["mesh"]].get("name"), *names[index]]
    return found


def _triangle_count(tree: Tree, buffers: Buffers, primitive: Tree) -> int:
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
    if packing := primitive.get("extensions", {}).get(_DRACO):
        # The decoder goes by the stream's own counts, whatever the accessors say.
        faces, vertices = draco.counts(buffers.view(packing["bufferView"]))
        return max(faces, vertices // 3)
    return int(corners["count"] - 2 if mode == _STRIP else corners["count"] // 3)


def _scene(tree: Tree, buffers: Buffers, used_meshes: Container[int]) -> Any:
    """trimesh's scene, whose frames are named by their nodes' numbers. No texture is read."""
    import trimesh  # slow to import, and an image needs none of it

    nodes = [
        {key: value for key, value in node.items() if key != "camera"} | {"name": str(index)}
        for index, node in enumerate(tree.get("nodes", ()))
    ]
    materials = [{"name": material.get("name")} for material in tree.get("materials", ())]
    meshes = [
        {"primitives": [_for_trimesh(one) for one in mesh["primitives"] if index in used_meshes]}
        for index, mesh in enumerate(tree.get("meshes", ()))
    ]
    plain = tree | {"nodes": nodes, "meshes": meshes, "materials": materials, "images": []}
    text = io.BytesIO(json.dumps(plain).encode())
    return trimesh.load_scene(text, "gltf", resolver=buffers.by_uri, process=False)


def _for_trimesh(primitive: Tree) -> Tree:
    """A primitive with its shape alone. trimesh keeps the attributes whose names start with _."""
    attributes = {
        name if name == "POSITION" else f"_{name}": accessor
        for name, accessor in primitive["attributes"].items()
        if name.startswith(("POSITION", *_SKINNING))
    }
    return primitive | {"attributes": attributes}
