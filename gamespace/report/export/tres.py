"""A map's navmesh as a NavigationMesh resource for Godot 4.

The engine joins polygons by the grid cells of their corners, not by shared indices. Corners that
share a cell would break the mesh there, so they are welded first.
"""

from collections.abc import Iterator

import numpy as np

from gamespace.arrays import Floats, Ints, components
from gamespace.model.agent import Agent
from gamespace.model.case import Case
from gamespace.report.export.formats import exported_agent
from gamespace.report.files import MARK
from gamespace.report.shapes import vertices

CELL = 0.25
"""The engine's default cell size and height."""

_HALVINGS = 9


def navigation_mesh(case: Case, team: str | None = None) -> tuple[bytes, list[str]]:
    """The resource, and what its user must know."""
    agent = exported_agent(case, team)
    properties, notes = mesh_properties(case, agent)
    if len(agent.links):
        notes.append("A NavigationMesh holds no links; export a .tscn for NavigationLink3D nodes.")
    lines = ['[gd_resource type="NavigationMesh" format=3]', "", "[resource]", *properties, ""]
    return "\n".join(lines).encode(), notes


def to_godot(case: Case, positions: Floats) -> Floats:
    """Positions in Godot's axes. Y is up, and a flat map's y becomes z."""
    points = positions[:, [0, 2, 1]]
    if case.map.dimensions == 3 and case.map.level.up_axis != "y":
        points[:, 2] *= -1  # a turn about x, not a mirroring
    return points.astype(np.float32).astype(np.float64)


def mesh_properties(case: Case, agent: Agent) -> tuple[list[str], list[str]]:
    """The lines that define an agent's NavigationMesh, and what its user must know."""
    mesh = agent.mesh
    points = to_godot(case, vertices(mesh))
    triangles, islands = mesh.triangles[mesh.walkable], mesh.islands[mesh.walkable]
    rim = np.column_stack([mesh.tails, mesh.heads])[mesh.walls]

    notes = []
    for cell in CELL / 2.0 ** np.arange(_HALVINGS):
        corners = _welded(points, triangles, cell)
        if _is_faithful(corners, triangles, islands, rim):
            break
    else:
        cell, corners = CELL, _welded(points, triangles, CELL)
        notes.append(f"Gaps and walls thinner than {CELL} may close or open in the engine.")
    if cell < CELL:
        notes.append(
            f"This floor has gaps or walls too thin for Godot's default grid. In the project's "
            f"settings, set navigation/3d/default_cell_size and default_cell_height to {cell:g}."
        )
    if (mesh.speeds[mesh.walkable] != 1).any():
        notes.append("A NavigationMesh holds no speeds; slow and fast ground is plain floor in it.")

    faces = corners[triangles]
    used, faces = np.unique(faces[_is_whole(faces)], return_inverse=True)
    return [*_lines(points[used], faces.reshape(-1, 3), cell, case.profile.inset)], notes


def _welded(points: Floats, triangles: Ints, cell: float) -> Ints:
    """For each point, the one that Godot merges it with, since they share a cell of its grid."""
    used = np.unique(triangles)
    keys = np.floor(points[used] / cell)
    _, first, cells = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    corners = np.arange(len(points))
    corners[used] = used[first][cells.ravel()]
    return corners


def _is_whole(faces: Ints) -> Ints:
    return np.flatnonzero((faces != np.roll(faces, 1, axis=1)).all(axis=1))


def _is_faithful(corners: Ints, triangles: Ints, islands: Ints, rim: Ints) -> bool:
    """Whether welding leaves every wall shut, every passage open, and no edge in three faces."""
    whole = _is_whole(corners[triangles])
    faces = corners[triangles[whole]]
    edges = np.sort(np.stack([faces, np.roll(faces, -1, axis=1)], axis=2).reshape(-1, 2), axis=1)
    keys = edges @ (len(corners), 1)
    order = np.argsort(keys, kind="stable")
    is_shared = np.diff(keys[order]) == 0
    if not len(faces) or (is_shared[1:] & is_shared[:-1]).any():
        return False
    if np.isin(np.sort(corners[rim], axis=1) @ (len(corners), 1), keys[order][1:][is_shared]).any():
        return False
    parts = components(len(faces), order[:-1][is_shared] // 3, order[1:][is_shared] // 3)
    pairs = np.unique(np.column_stack([parts, islands[whole]]), axis=0)
    if not len(pairs) == len(np.unique(parts)) == len(np.unique(islands[whole])):
        return False
    # A passage that is pinched shut, or a doorway that is lost, changes the number of holes.
    before = len(np.unique(triangles)) - (3 * len(triangles) + len(rim)) // 2 + len(triangles)
    lost = len(np.unique(islands)) - len(pairs)
    fans = _fan_count(faces, order[:-1][is_shared], order[1:][is_shared])
    return bool(fans - (len(keys) - is_shared.sum()) + len(faces) == before - lost)


def _fan_count(faces: Ints, edges: Ints, twins: Ints) -> int:
    """The number of corners, where one at which faces merely touch counts once for each side."""

    def following(some: Ints) -> Ints:
        return some - some % 3 + (some + 1) % 3

    joins = np.append(edges, twins), np.append(following(twins), following(edges))
    return len(np.unique(components(faces.size, *joins)))


def _lines(points: Floats, faces: Ints, cell: float, radius: float) -> Iterator[str]:
    # Godot's faces are clockwise from above.
    a, b, c = points[faces].swapaxes(0, 1)
    faces = np.where(np.cross(b - a, c - a)[:, 1:2] > 0, faces[:, ::-1], faces)
    polygons = (f"PackedInt32Array({a}, {b}, {c})" for a, b, c in faces.tolist())
    yield f'resource_name = "{MARK}"'
    yield f"vertices = PackedVector3Array({', '.join(f'{n:.9g}' for n in points.ravel())})"
    yield f"polygons = [{', '.join(polygons)}]"
    yield f"cell_size = {float(cell)}"
    yield f"cell_height = {float(cell)}"
    yield f"agent_radius = {float(radius)}"
