"""A 3D scene's bodies as one model, from which each agent's floor is baked."""

from collections.abc import Iterable
from functools import cache
from itertools import accumulate, compress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.spatial import ConvexHull, QhullError

from gamespace.arrays import Floats
from gamespace.errors import MapError
from gamespace.mapfile.disk import Unreadable
from gamespace.sources.godot.collision import Collision
from gamespace.sources.godot.export.contents import Body, Shape
from gamespace.sources.spatial.formats.faces import Holder, require_few
from gamespace.sources.spatial.models import AXES, NO_VOLUME, Model
from gamespace.sources.spatial.props import NO_PROPS, Props
from gamespace.sources.spatial.table import NamedPartsTable
from gamespace.sources.spatial.triangles import normals_of

# An endless floor is cut off this far beyond all else, in metres.
_BOUNDARY_MARGIN = 4.0


def collision_model(
    map_path: Path,
    table: NamedPartsTable,
    collision: Collision,
    points: Iterable[list[float]],
    props: Props = NO_PROPS,
) -> Model:
    """The solid bodies but props, and the areas that `names` makes surfaces. Raises MapError.

    `points` are those of the map's nodes and links, which an endless floor must reach.
    """
    chosen = collision.with_surfaces(map_path, table)
    chosen = [(body, surface) for body, surface in chosen if body.is_solid or surface]
    finite, faces_of = [body for body, _ in chosen if body.shape.kind != "boundary"], cache(_faces)
    try:
        require_few(sum(len(faces_of(body.shape)) * len(body.transforms) for body in finite))
    except Unreadable as error:
        raise MapError(map_path, table.problem(str(error))) from None
    placed = {body: _placed(body, faces_of(body.shape)) for body in finite}
    extent = [faces.reshape(-1, 3) for body, faces in placed.items() if body.is_solid]
    box = _box(np.concatenate([*extent, np.reshape([p for p in points if len(p) == 3], (-1, 3))]))

    parts = [
        # Exchanging y and z is a mirror, so the faces' corners are reversed too.
        _Part(body, surface, faces[:, ::-1][..., AXES["y"]])
        for body, surface in chosen
        for faces in (placed[body] if body in placed else _boundaries(body, box))
    ]
    if not any(part.body.is_solid and len(part.faces) for part in parts):
        raise MapError(map_path, table.problem("has no collision shape with any extent"))
    if props.paths:
        parts = _without_props(parts, props)
    sizes = [len(part.faces) for part in parts]
    volumes = [NO_VOLUME if part.body.is_solid else at for at, part in enumerate(parts)]
    return Model(
        np.concatenate([part.faces for part in parts]),
        np.repeat([part.surface for part in parts], sizes),
        table.surface_names,
        np.repeat(volumes, sizes),
    )


class _Part(NamedTuple):
    """A body at one of its places."""

    body: Body
    surface: int
    faces: Floats


def _without_props(parts: list[_Part], props: Props) -> list[_Part]:
    """The parts that are no props. What `names` gives a surface is none."""

    @cache
    def owner(path: str) -> Holder | None:
        outwards = reversed(list(accumulate(path.split("/"), "{}/{}".format)))
        return props.owner(map(Holder, outwards))

    solids = [part.faces if part.body.is_solid else part.faces[:0] for part in parts]
    owners = (None if part.surface else owner(part.body.path) for part in parts)
    return list(compress(parts, ~props.among(solids, owners)))


def _faces(shape: Shape) -> Floats:
    """A shape's triangles, anticlockwise from outside."""
    if shape.kind == "triangles":
        return shape.points.reshape(-1, 3, 3)[:, ::-1]
    return _hull(shape.points) if shape.kind == "hull" else _terrain(shape.points, shape.width)


def _hull(points: Floats) -> Floats:
    """The convex hull of some points, as triangles that face outward."""
    if len(points) < 4:
        return points[None] if len(points) == 3 else np.empty((0, 3, 3))
    try:
        hull = ConvexHull(points)
    except QhullError:  # the points lie in one plane
        hull = ConvexHull(points, qhull_options="QJ")
    faces = points[hull.simplices]
    is_inward = (normals_of(faces) * hull.equations[:, :3]).sum(axis=1) < 0
    return np.where(is_inward[:, None, None], faces[:, ::-1], faces)


def _terrain(points: Floats, width: int) -> Floats:
    """Two triangles for each cell of a height map, cut as the engine cuts it, but for its holes."""
    grid = points.reshape(-1, width, 3)
    first, east, south, last = grid[:-1, :-1], grid[:-1, 1:], grid[1:, :-1], grid[1:, 1:]
    halves = [np.stack(half, axis=2) for half in ((first, south, east), (east, south, last))]
    faces = np.reshape(halves, (-1, 3, 3))
    return np.asarray(faces[np.isfinite(faces).all(axis=(1, 2))])


def _placed(body: Body, faces: Floats) -> Floats:
    """The faces at each of a body's places. Those of a mirrored one still face outward."""
    placed = body.placed(faces.reshape(-1, 3)).reshape(len(body.transforms), len(faces), 3, 3)
    is_mirrored = np.linalg.det(body.transforms[:, :3]) < 0
    placed[is_mirrored] = placed[is_mirrored, :, ::-1]
    return placed


def _box(points: Floats) -> Floats:
    """The least and the greatest corner of a box round some points, with a margin."""
    points = points if len(points) else np.zeros((1, 3))
    return np.array([points.min(axis=0) - _BOUNDARY_MARGIN, points.max(axis=0) + _BOUNDARY_MARGIN])


def _boundaries(body: Body, box: Floats) -> Iterable[Floats]:
    """An endless plane at each of its places, as two triangles that span a box."""
    spot, normal = body.shape.points
    for transform in body.transforms:
        origin, facing = spot @ transform[:3] + transform[3], np.linalg.pinv(transform[:3]) @ normal
        if not facing.any():
            continue
        axis = int(np.abs(facing).argmax())
        one, other = (axis + 1) % 3, (axis + 2) % 3
        quad = np.tile(origin, (4, 1))
        quad[:, one], quad[:, other] = box[[0, 1, 1, 0], one], box[[0, 0, 1, 1], other]
        quad[:, axis] -= (quad - origin) @ facing / facing[axis]
        yield quad[[[0, 1, 2], [0, 2, 3]]][:, :: 1 if facing[axis] > 0 else -1]
