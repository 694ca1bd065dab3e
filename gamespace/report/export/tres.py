"""A map's navmesh as a NavigationMesh resource for Godot 4."""

from collections.abc import Iterator

import numpy as np

from gamespace.arrays import Floats, Ints
from gamespace.model.agent import Agent
from gamespace.model.case import Case
from gamespace.report.export.formats import exported_agent
from gamespace.report.export.welding import keeps_topology, uncollapsed, welded
from gamespace.report.files import MARK
from gamespace.report.shapes import vertices

CELL = 0.25
"""The engine's default cell size and height."""

_CELL_SIZES = CELL / 2.0 ** np.arange(9)  # to try, in order


def navigation_mesh(case: Case, team: str | None = None) -> tuple[bytes, list[str]]:
    """The .tres file, and notes for its user."""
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
    return points.astype(np.float32).astype(np.float64)  # as the engine will round them


def mesh_properties(case: Case, agent: Agent) -> tuple[list[str], list[str]]:
    """The lines that define an agent's NavigationMesh, and notes for its user.

    It has the largest cell size at which the engine keeps the floor's walls and passages.
    """
    mesh = agent.mesh
    points = to_godot(case, vertices(mesh))
    triangles, islands = mesh.triangles[mesh.walkable], mesh.islands[mesh.walkable]
    walls = np.column_stack([mesh.tails, mesh.heads])[mesh.walls]

    notes = []
    for cell in _CELL_SIZES:
        corners = welded(points, triangles, cell)
        if keeps_topology(corners, triangles, islands, walls):
            break
    else:
        cell, corners = CELL, welded(points, triangles, CELL)
        notes.append(f"Gaps and walls thinner than {CELL} may close or open in the engine.")
    if cell < CELL:
        notes.append(
            f"This floor has gaps or walls too thin for Godot's default grid. In the project's "
            f"settings, set navigation/3d/default_cell_size and default_cell_height to {cell:g}."
        )
    if (mesh.speeds[mesh.walkable] != 1).any():
        notes.append("A NavigationMesh holds no speeds; slow and fast ground is plain floor in it.")

    faces = corners[triangles]
    used, faces = np.unique(faces[uncollapsed(faces)], return_inverse=True)
    return [*_lines(points[used], faces.reshape(-1, 3), cell, case.profile.inset)], notes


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
