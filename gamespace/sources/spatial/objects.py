"""What [roles] picks from in a model: a glTF file's named nodes, or an OBJ file's objects."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gamespace.arrays import Floats
from gamespace.errors import MapError, SceneObject
from gamespace.mapfile.disk import Unreadable, beside, read_bytes
from gamespace.mapfile.level_object import LevelObject, labels_of
from gamespace.mapfile.merging import Merger
from gamespace.sources.spatial.formats.buffers import Tree
from gamespace.sources.spatial.formats.faces import MOST_BYTES, Holder, Part
from gamespace.sources.spatial.formats.gltf import holders_of, scene_nodes, unpacked
from gamespace.sources.spatial.models import parts_of
from gamespace.sources.spatial.table import ModelTable


@dataclass(frozen=True)
class ModelObjects:
    """What is placed in a model. Only a role makes a node of any of it."""

    placed: list[LevelObject]

    def add_to(self, merger: Merger) -> None:
        """A model brings nothing by itself."""


def read_model_objects(map_path: Path, source: ModelTable) -> ModelObjects | None:
    """Reads the objects of the model that a map file names, if its format has any.

    Raises MapError.
    """
    path, scale = beside(map_path, source.typed_path), np.asarray(source.scale)
    if (suffix := path.suffix.lower()) == ".obj":
        return ModelObjects(list(_obj_objects(parts_of(map_path, source), path.name, scale)))
    if suffix not in (".glb", ".gltf"):
        return None
    try:
        tree, _ = unpacked(read_bytes(path, "model", MOST_BYTES))
        with np.errstate(all="ignore"):
            return ModelObjects(list(_gltf_objects(tree, path.name, scale)))
    except Unreadable as error:
        raise MapError(map_path, source.problem(str(error))) from None
    except MemoryError:
        raise
    except Exception as error:  # any part of the tree may be missing, or of the wrong type
        problem = f"is broken or cut off ({error}); export it again"
        raise MapError(map_path, source.problem(problem)) from None


def _obj_objects(parts: list[Part], file: str, scale: Floats) -> Iterator[LevelObject]:
    """Each object at the centre of its box, since the format keeps no origins."""
    faces: dict[Holder, list[Floats]] = {}
    for part in parts:
        if part.holders and len(part.corners):
            faces.setdefault(part.holders[0], []).append(part.corners)
    for (name, _), own in faces.items() if len(faces) > 1 else ():  # one alone is the level itself
        corners = np.concatenate(own)
        centre = (corners.min(axis=(0, 1)) + corners.max(axis=(0, 1))) / 2 * scale
        yield LevelObject(name, name, SceneObject(file, name, name), centre.tolist, path=name)


def _gltf_objects(tree: Tree, file: str, scale: Floats) -> Iterator[LevelObject]:
    """The named nodes of the default scene, parents first."""
    # For each node: its transform to world space, and the nearest named object at or above it.
    known: dict[int | None, tuple[Floats, LevelObject | None]] = {None: (np.eye(4), None)}
    holders = holders_of(tree)
    for index, parent_index in scene_nodes(tree):
        above, parent = known[parent_index]
        node = tree["nodes"][index]
        transform = above @ _transform(node)
        if name := str(node.get("name") or "").strip():
            mesh = tree["meshes"][node["mesh"]] if "mesh" in node else {}
            path, extras = holders[index][0].path, node.get("extras")
            # Blender writes an object's custom properties as its extras.
            labels = labels_of("", extras) if isinstance(extras, dict) else ()
            point = (transform @ [*_anchor(tree, mesh), 1])[:3] * scale
            parent = LevelObject(
                name,
                path,
                SceneObject(file, path, path),
                point.tolist,
                (str(mesh["name"]), *labels) if mesh.get("name") else labels,
                path,
                parent,
                is_folder=not mesh and bool(node.get("children")),
            )
            yield parent
        known[index] = transform, parent


def _transform(node: Tree) -> Floats:
    """The 4 x 4 matrix that takes a node's space to its parent's."""
    if "matrix" in node:
        return np.array(node["matrix"], dtype=np.float64).reshape(4, 4).T
    matrix = np.eye(4)
    if "rotation" in node:
        from scipy.spatial.transform import Rotation  # slow to import

        matrix[:3, :3] = Rotation.from_quat(node["rotation"]).as_matrix()
    matrix[:3, :3] *= node.get("scale", 1)
    matrix[:3, 3] = node.get("translation", 0)
    return matrix


def _anchor(tree: Tree, mesh: Tree) -> Floats:
    """Where an object is in its own space: its origin, or its mesh's centre if that is far off.

    Applying transforms before an export leaves every mesh's origin at the world's.
    """
    attributes = (primitive["attributes"] for primitive in mesh.get("primitives", ()))
    positions = (tree["accessors"][some["POSITION"]] for some in attributes if "POSITION" in some)
    extremes = [one[end] for one in positions for end in ("min", "max") if end in one]
    if not extremes:
        return np.zeros(3)
    low, high = np.min(extremes, axis=0), np.max(extremes, axis=0)
    centre = np.asarray((low + high) / 2)
    return centre if np.linalg.norm(centre) > np.linalg.norm(high - low) else np.zeros(3)
