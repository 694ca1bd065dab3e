"""Builds small 3D levels. A piece is an array of faces by 3 by (x, y, z), with y up."""

import json

import numpy as np
import trimesh

import gamespace
from gamespace.model import queries
from tests.support.maps import toml

AGENT = {"radius": 0.5, "height": 2}  # so climb is 0.5, and a cell is 1/6


def quad(a, b, c, d):
    return np.array([[a, b, c], [a, c, d]], dtype=float)


def tile(left, near, right, far, y=0.0, rise=0.0):
    """A sheet that faces up, `rise` higher at its right than at its left."""
    return quad([left, y, near], [left, y, far], [right, y + rise, far], [right, y + rise, near])


def block(left, near, right, far, low, high, rise=0.0):
    """A closed box that faces outward. Its first two faces are its underside."""
    under, top = tile(left, near, right, far, low), tile(left, near, right, far, high, rise)
    feet, heads = ([*sheet[0], sheet[1, 2]] for sheet in (under, top))
    sides = [quad(feet[at - 1], feet[at], heads[at], heads[at - 1]) for at in range(4)]
    return joined(flipped(under), top, *sides)


def stairs(left, near, far, steps, tread, riser):
    """Solid steps that rise to the right."""
    edges = left + tread * np.arange(steps + 1)
    return joined(
        *(block(edges[at], near, edges[at + 1], far, 0, riser * (at + 1)) for at in range(steps))
    )


def joined(*pieces):
    return np.concatenate(pieces)


def flipped(faces):
    return faces[:, ::-1]


def scaled(faces, factors):
    return (faces * factors)[:, :: int(np.sign(np.prod(factors)))]


def turned(points, degrees):
    """About the y axis."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.asarray(points) @ np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]])


def as_mesh(faces):
    indices = np.arange(3 * len(faces)).reshape(-1, 3)
    return trimesh.Trimesh(faces.reshape(-1, 3), indices, process=False)


def obj(*parts):
    """The text of an OBJ file. A part is a piece, or a line such as "o gate"."""
    lines, count = [], 0
    for part in parts:
        if isinstance(part, str):
            lines.append(part)
            continue
        for face in part.tolist():
            lines += [f"v {x!r} {y!r} {z!r}" for x, y, z in face]
            lines.append(f"f {count + 1} {count + 2} {count + 3}")
            count += 3
    return "\n".join(lines) + "\n"


def gltf(model, change):
    """The files of a trimesh mesh or scene as glTF, after `change` has been at its JSON."""
    files = model.export(file_type="gltf", merge_buffers=True)
    change(tree := json.loads(files["model.gltf"]))
    return files | {"model.gltf": json.dumps(tree).encode()}


def random_points(mesh, count, seed):
    """Points spread evenly over a navmesh."""
    random = np.random.default_rng(seed)
    faces = random.choice(len(mesh), count, p=mesh.areas / mesh.areas.sum())
    corners = np.c_[mesh.points.real, mesh.heights, mesh.points.imag][mesh.triangles[faces]]
    return np.einsum("ij,ijk->ik", random.dirichlet([1, 1, 1], count), corners)


def walk_lengths(space, starts, ends):
    """Of the walk from each start to its end: the lengths, and the lengths seen from above."""
    agent = space.case.agent()
    starts, ends = (queries.places(space.case, points, agent) for points in (starts, ends))
    lengths = np.full((2, len(starts)), np.inf)
    for at in range(len(starts)):
        if walk := agent.pathfinder.walk(starts[[at]], ends[[at]]):
            lengths[:, at] = walk.length, np.abs(np.diff(walk.places.points)).sum()
    return lengths


class LevelMaker:
    """Loads a model, which is a piece, a file's text or bytes, a trimesh scene, or a path."""

    def __init__(self, folder):
        self.folder = folder

    def navmesh(self, model, suffix="obj", **tables):
        return self._load("navmesh", model, suffix, tables)

    def mesh(self, model, suffix="obj", agent=None, **tables):
        movement = {"walk": AGENT | (agent or {})}
        return self._load("mesh", model, suffix, {"movement": movement, **tables})

    def _load(self, kind, model, suffix, tables):
        if isinstance(model, np.ndarray):
            model = obj(model) if suffix == "obj" else as_mesh(model).export(file_type=suffix)
        elif isinstance(model, trimesh.Scene):
            model = model.export(file_type=suffix)
        if isinstance(model, str | bytes):
            model = {f"level.{suffix}": model.encode() if isinstance(model, str) else model}
        if isinstance(model, dict):
            for name, content in model.items():
                name = "level.gltf" if name.endswith(".gltf") else name
                (self.folder / name).write_bytes(content)
            model = f"level.{suffix}"
        tables["source"] = {kind: model, **tables.get("source", {})}
        text = "".join(f"{key} = {toml(value)}\n" for key, value in tables.items())
        (self.folder / "gamespace.toml").write_text(text, encoding="utf-8")
        return gamespace.load(self.folder)
