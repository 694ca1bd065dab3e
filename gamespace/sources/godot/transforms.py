"""A node's transform, from its properties.

The editor saves a 3D node's `transform` alone, and a 2D node's `position`, `rotation`, `scale` and
`skew`. Tools and people write the other forms too. The engine sets them in the order of the file,
so that is how they are read.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from gamespace.arrays import Floats

if TYPE_CHECKING:
    from gamespace.sources.godot.tree import SceneNode

# These have no place of their own, so their children's places start afresh.
_PLACELESS = {
    "Node", "AnimationPlayer", "AnimationTree", "AudioStreamPlayer", "CanvasLayer", "HTTPRequest",
    "MultiplayerSpawner", "MultiplayerSynchronizer", "NavigationAgent2D", "NavigationAgent3D",
    "ParallaxBackground", "ResourcePreloader", "SubViewport", "Timer", "Window", "WorldEnvironment",
    "AcceptDialog", "ConfirmationDialog", "FileDialog", "Popup", "PopupMenu", "PopupPanel",
    "ShaderGlobalsOverride", "StatusIndicator",
}  # fmt: skip
# The kinds of Node3D whose names do not end in 3D.
_SPATIAL = {
    "Decal", "FogVolume", "GridMap", "LightmapGI", "LightmapProbe", "ReflectionProbe",
    "RootMotionView", "VoxelGI",
}  # fmt: skip
# These drop the scale of their transform, their parents' too.
_UNSCALED = {
    "AudioStreamPlayer3D", "Camera3D", "DirectionalLight3D", "OmniLight3D", "ReflectionProbe",
    "SpotLight3D", "VoxelGI", "XRCamera3D",
}  # fmt: skip
_EULER_ORDERS = ("XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX")
_IDENTITY = (1, 0, 0, 0, 1, 0, 0, 0, 1)


def has_place(node: SceneNode, dimensions: int) -> bool:
    """Whether a node has a transform in 2D or 3D, which it then passes on to its children."""
    if node.type is None or node.type in _PLACELESS:
        return node.type is None
    # An extension's class is known by its transform.
    transform = node.properties.get("transform")
    is_spatial = node.type.endswith("3D") or node.type in _SPATIAL
    is_spatial |= isinstance(transform, np.ndarray) and len(transform) == 12
    return is_spatial == (dimensions == 3)


def world_basis(node: SceneNode, basis: Floats) -> Floats:
    """A node's basis in the world, given the product of its parents' and its own."""
    if node.type not in _UNSCALED:
        return basis
    turn, stretch = np.linalg.qr(basis)
    return np.asarray(turn * np.sign(np.diag(stretch)))


def spatial_transform(node: SceneNode) -> tuple[Floats, Floats]:
    """The 3D basis and origin of a node in its parent's space."""
    turn, scale, origin, order = np.eye(3), np.ones(3), np.zeros(3), "YXZ"
    for key in node.properties:
        part = key.removeprefix("global_")
        if part != key and part in ("position", "basis", "rotation", "rotation_degrees"):
            # While a scene loads there is no global transform to keep the other parts from.
            turn, scale, origin = np.eye(3), np.ones(3), np.zeros(3)
        match part:
            case "transform":
                numbers = node.numbers(key, *_IDENTITY, 0, 0, 0)
                (turn, scale), origin = _decomposed(numbers[:9].reshape(3, 3)), numbers[9:]
            case "basis":
                turn, scale = _decomposed(node.numbers(key, *_IDENTITY).reshape(3, 3))
            case "position":
                origin = node.numbers(key, 0, 0, 0)
            case "scale":
                scale = node.numbers(key, 1, 1, 1)
            case "rotation_order" if node.number(key, 2) in range(len(_EULER_ORDERS)):
                order = _EULER_ORDERS[int(node.number(key, 2))]
            case "rotation" | "rotation_degrees" | "quaternion":
                turn = _rotation(node, key, order)
    return turn * scale, origin


def flat_transform(node: SceneNode) -> tuple[Floats, Floats]:
    """The 2D basis and origin of a node in its parent's space."""
    # A Control is placed by its offsets, and turns about its pivot.
    origin = np.array([node.number("offset_left", 0), node.number("offset_top", 0)])
    pivot, scale, turn, skew = node.numbers("pivot_offset", 0, 0), np.ones(2), 0.0, 0.0
    for key in node.properties:
        match key.removeprefix("global_"):
            case "transform":
                x, y, origin = node.numbers(key, 1, 0, 0, 1, 0, 0).reshape(3, 2)
                sign = -1 if x[0] * y[1] < x[1] * y[0] else 1
                scale = np.array([np.hypot(*x), sign * np.hypot(*y)])
                turn = np.arctan2(x[1], x[0])
                skew = np.arctan2(-sign * y[0], sign * y[1]) - turn
            case "position":
                origin = node.numbers(key, 0, 0)
            case "scale":
                scale = node.numbers(key, 1, 1)
            case "rotation":
                turn = node.number(key, 0)
            case "rotation_degrees":
                turn = np.radians(node.number(key, 0))
            case "skew":
                skew = node.number(key, 0)
    skewed = turn + skew
    basis = np.array([[np.cos(turn), -np.sin(skewed)], [np.sin(turn), np.cos(skewed)]]) * scale
    return basis, origin + pivot - basis @ pivot


def _decomposed(basis: Floats) -> tuple[Floats, Floats]:
    """A basis as unit columns and their scales. As in the engine, a mirror negates all three."""
    scale = np.linalg.norm(basis, axis=0) * (-1 if np.linalg.det(basis) < 0 else 1)
    return basis / np.where(scale, scale, 1), scale


def _rotation(node: SceneNode, key: str, order: str) -> Floats:
    """The matrix of a property that holds a quaternion or Euler angles."""
    from scipy.spatial.transform import Rotation  # slow to import

    if key.endswith("quaternion"):
        if not np.linalg.norm(quaternion := node.numbers(key, 0, 0, 0, 1)):
            raise node.fault("has a quaternion of length 0")
        return Rotation.from_quat(quaternion).as_matrix()
    angles = node.numbers(key, 0, 0, 0)[["XYZ".index(axis) for axis in order]]
    return Rotation.from_euler(order, angles, degrees=key.endswith("degrees")).as_matrix()
