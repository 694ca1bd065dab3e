"""A map as files for other tools: its navmesh, a greybox level, and its node graph.

A flat map's point (x, y) becomes (x, 0, y), with y up. A 3D map keeps its own axes.
"""

import io
from typing import Any

import networkx
import numpy as np
import trimesh

from gamespace.arrays import Floats, Ints
from gamespace.errors import MapError
from gamespace.model.agent import Agent
from gamespace.model.case import Case
from gamespace.report.files import MARK
from gamespace.report.shapes import vertices

# By default a greybox's walls are the highest of these, so that no agent can step onto them.
_WALL_IN_HEIGHTS, _WALL_IN_RADII, _WALL_IN_DIAGONALS = 1.5, 8, 0.03


def exported_agent(case: Case, team: str | None) -> Agent:
    """A team's agent, or one with every gate open. Raises MapError if it has no floor."""
    agent = _agent(case, team)
    if not agent.mesh.walkable.any():
        problem = f"movement.{case.movement}: the agent fits nowhere on the floor"
        raise MapError(case.map.path, problem)
    return agent


def navmesh(case: Case, kind: str, team: str | None = None) -> bytes:
    """An OBJ or GLB file of where the agent's centre can be: for a team, or with every gate open.

    Gates and ground of another speed are objects named after their surfaces.
    """
    mesh = exported_agent(case, team).mesh
    positions = vertices(mesh)
    names = np.full(len(mesh), "navmesh", dtype=object)
    for name, surface in case.map.file.surfaces.items():
        if surface.walkable and surface.teams is None and surface.speed != 1:
            names[mesh.speeds == surface.speed] = name
    for name, triangles in case.map.floor(case.profile.movement).gates.items():
        names[triangles] = name
    parts = {
        name: positions[mesh.triangles[mesh.walkable & (names == name)]]
        for name in dict.fromkeys(names)
    }
    return _model(case, parts, kind)


def level(case: Case, kind: str, wall_height: float | None = None) -> bytes:
    """An OBJ or GLB file of the minimap with its walls raised, as one object for each surface."""
    if (mosaic := case.map.level.mosaic()) is None:
        raise MapError(
            case.map.path, "source: --level extrudes an image, and this map is in 3D already"
        )
    top = wall_height or _usual_wall_height(case)
    mesh, surfaces, names = mosaic
    is_walkable = np.array([case.map.file.all_surfaces[name].walkable for name in names])
    is_raised = ~is_walkable[surfaces]

    def lifted(corners: Ints, height: Any) -> Floats:
        points = mesh.points[corners]
        return np.stack(np.broadcast_arrays(points.real, points.imag, height), axis=-1)

    tops = lifted(mesh.triangles, top * is_raised[:, None])
    edges = np.flatnonzero(
        np.repeat(is_raised, 3) & ((mesh.twins < 0) | ~is_raised[mesh.twins // 3])
    )
    # Each edge round a raised area gets an upright quad, as two triangles.
    tails, heads = mesh.tails[edges], mesh.heads[edges]
    sides = lifted(
        np.c_[tails, heads, heads, tails, heads, tails], top * np.array([0, 0, 1, 0, 1, 1])
    )
    parts = {
        name: np.concatenate(
            [tops[surfaces == at], sides[surfaces[edges // 3] == at].reshape(-1, 3, 3)]
        )
        for at, name in enumerate(names)
    }
    return _model(case, parts, kind)


def graph(case: Case, team: str | None = None) -> bytes:
    """A GraphML file of the nodes, with an edge to each neighbour that can be walked to."""
    agent = _agent(case, team)
    digraph: Any = networkx.DiGraph(name=case.map.name, generator=MARK)
    for node in case.nodes.values():
        facts = case.map.file.nodes[node.name].model_dump(exclude={"at"}, exclude_none=True)
        # GraphML has no lists, and gives each attribute one type.
        facts["tags"] = ",".join(node.tags)
        facts |= {"value": float(node.value), "claim_time": float(node.claim_time)}
        digraph.add_node(node.name, **dict(zip("xyz", node.at, strict=False)), **facts)
    names, lengths = list(case.nodes), agent.distances
    for start, end in np.argwhere(agent.routes.node_neighbours & np.isfinite(lengths)).tolist():
        length = float(lengths[start, end])
        digraph.add_edge(names[start], names[end], length=length, seconds=length / case.speed)
    saved = io.BytesIO()
    networkx.write_graphml_xml(digraph, saved)
    return saved.getvalue()


def _usual_wall_height(case: Case) -> float:
    profiles = case.map.file.profiles.values()
    return max(
        _WALL_IN_HEIGHTS * max(profile.height or 0 for profile in profiles),
        _WALL_IN_RADII * max(profile.radius for profile in profiles),
        _WALL_IN_DIAGONALS * case.map.diagonal,
    )


def _agent(case: Case, team: str | None) -> Agent:
    return case.profile.anybody if team is None else case.agent(team)


def _model(case: Case, parts: dict[str, Floats], kind: str) -> bytes:
    """A model file of named groups of faces. Each face is three positions."""
    is_flat = case.map.dimensions == 2
    scene: Any = trimesh.Scene()
    for name, corners in parts.items():
        if not len(corners):
            continue
        positions, faces = np.unique(corners.reshape(-1, 3), axis=0, return_inverse=True)
        points = positions[:, [0, 2, 1]] if is_flat else case.map.level.to_coordinates(positions)
        # Swapping y and z mirrors, so the faces must turn to stay facing up.
        order = -1 if is_flat or case.map.level.up_axis == "y" else 1
        part = trimesh.Trimesh(points, faces.reshape(-1, 3)[:, ::order], process=False)
        part.metadata["name"] = name
        scene.add_geometry(part, node_name=name, geom_name=name)
    if kind == "obj":
        text = trimesh.exchange.obj.export_obj(scene, include_color=False, digits=10, header=MARK)
        # A backslash at the end of a name would join the next line to it.
        return str(text).replace("\\\n", "\\ \n").encode()

    def sign(tree: dict[str, Any]) -> None:
        tree["asset"]["generator"] = MARK

    return bytes(trimesh.exchange.gltf.export_glb(scene, tree_postprocessor=sign))
