"""Bakes level geometry into a navmesh, by Recast's method: spans, filters, erosion, polygons.

Voxels decide what is floor and what joins what. Where Recast then erodes by whole cells, the
outline here follows the exact distance to the geometry, so it does not depend on where the level
lies against the grid. Lengths inside this package are in cells.

The stages, in order:

1. `facing` and `solids` turn faces the right way round, and tell blocks from rooms.
2. `spans` rasterises the faces and finds where an agent can stand. `rooms` drops the spans that
   are inside blocks with no underside.
3. `clearance` measures each span's distance to walls and ledges, and `erosion` takes a radius off.
4. `outline` triangulates what is left, and `decimate` and `simplify` thin that to a navmesh.
"""

from dataclasses import dataclass

import numpy as np

from gamespace.arrays import Floats, as_points
from gamespace.navmesh import NavMesh, locate
from gamespace.sources.mesh.bake.clearance import LEAST_MARGIN, clearances
from gamespace.sources.mesh.bake.decimate import decimated
from gamespace.sources.mesh.bake.erosion import eroded
from gamespace.sources.mesh.bake.outline import smoothed_heights, triangles_inside
from gamespace.sources.mesh.bake.rooms import outside_blocks
from gamespace.sources.mesh.bake.simplify import OUTLINE_TOLERANCE
from gamespace.sources.mesh.bake.solids import oriented
from gamespace.sources.mesh.bake.spans import AgentSize, Faces, heightfield
from gamespace.sources.spatial.triangles import least_rises, normals_of

MOST_COLUMNS = 3000 * 3000
MOST_FRAGMENTS = 40_000_000


@dataclass(frozen=True)
class Settings:
    """The voxel size and the agent that a level is baked for. Lengths are in map units."""

    cell_size: float  # the width of a voxel column
    cell_height: float  # how far the navmesh may lie above or below the smoothed ground
    height: float  # of the agent
    climb: float
    slope: float  # in degrees
    widest_radius: float  # of the agents that will be asked for
    region_min_size: float = 8  # in cells; an island of less than its square is dropped


def least_cell_size(corners: Floats) -> float:
    """The smallest `cell_size` at which a level can be baked."""
    width, depth = np.ptp(corners[..., :2], axis=(0, 1))
    plan = as_points(corners)
    sides = np.roll(plan, -1, axis=1) - plan
    area = np.abs((sides[:, 0].conj() * sides[:, 1]).imag).sum() / 2
    # A face makes a fragment in each column that its area covers, and more along its edges.
    rims = np.abs(sides).sum() / 1.5

    def root(square: float, linear: float, limit: float) -> float:
        """Solves square / cell² + linear / cell = limit."""
        return float((linear + np.sqrt(linear**2 + 4 * square * limit)) / (2 * limit))

    columns = root(width * depth, 3 * (width + depth), MOST_COLUMNS)
    return max(columns, root(area, rims, MOST_FRAGMENTS - len(corners)))


class Bake:
    """The voxels of a level for one height, climb and slope, ready to be eroded by any radius."""

    def __init__(self, corners: Floats, settings: Settings, anchors: Floats) -> None:
        """`corners` is faces by 3 by (x, y, height), in map units.

        `anchors` are the positions of nodes and links' ends. No floor with one on it is dropped.
        """
        self._settings, self._anchors = settings, anchors
        self._cell = cell = settings.cell_size
        # A mirrored or half-turned level is turned back first, and so bakes to the same navmesh.
        middle = (corners.min(axis=(0, 1)) + corners.max(axis=(0, 1))) / 2
        self._signs = np.append(np.where(corners.mean(axis=(0, 1)) < middle, -1, 1)[:2], 1)
        self._corner_order = self._signs.prod()  # -1 reverses them, so mirrored faces still face up
        corners, anchors = (corners * self._signs)[:, :: self._corner_order], anchors * self._signs
        low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
        size = np.ceil((high - low)[:2] / cell - 1e-6).astype(np.int64) + 2
        # The grid is centred, so that a symmetric level gets symmetric voxels.
        self._origin = np.append((low + high)[:2] / 2 - size * cell / 2, low[2])
        self._middle = complex(*size) / 2
        agent = AgentSize(
            settings.height / cell, settings.climb / cell, 1e-4 * settings.height / cell
        )
        corners, anchors = (corners - self._origin) / cell, (anchors - self._origin) / cell
        corners, winding, bottoms = oriented(corners, agent.height, anchors)
        normals = normals_of(corners)
        is_flat = (normals[:, 2] >= least_rises(normals, settings.slope)) & (normals[:, 2] > 0)
        faces = Faces(np.ascontiguousarray(corners), is_flat, winding, bottoms)
        columns, spans, cover = heightfield(faces, int(size[0]), int(size[1]), agent)
        self._spans = outside_blocks(spans, cover, agent, anchors)
        # The outline is interpolated between spans, so those a diagonal inside it count too.
        reach = max(settings.widest_radius / cell, LEAST_MARGIN) + 1.5
        self._clearances = clearances(faces, columns, self._spans, agent, reach)
        self._heights = smoothed_heights(self._spans)

    def inset(self, radius: float) -> float:
        """How far from walls the navmesh for a radius keeps. Both are in map units."""
        # Thinning cuts across the arcs round corners, and must not take the agent into the wall.
        return max(radius, LEAST_MARGIN * self._cell) + OUTLINE_TOLERANCE * self._cell

    def navmesh(self, radius: float) -> NavMesh:
        """The floor eroded by a radius in map units, less the small islands with no anchor."""
        settings, cell = self._settings, self._cell
        inset = self.inset(radius) / cell
        samples = eroded(self._spans, self._clearances, self._heights, inset, radius / cell)
        points, heights, triangles = triangles_inside(self._spans, samples)
        triangles = decimated(points, heights, triangles, self._middle, settings.cell_height / cell)
        positions = (np.c_[points.real, points.imag, heights] * cell + self._origin) * self._signs
        mesh = NavMesh(
            as_points(positions), positions[:, 2].copy(), triangles[:, :: self._corner_order]
        )

        keep = np.bincount(mesh.islands, mesh.areas) >= (settings.region_min_size * cell) ** 2
        if len(self._anchors) and not keep.all():
            reach = self.inset(radius) + settings.height / 2
            stood_on = locate(mesh, as_points(self._anchors), self._anchors[:, 2], reach)
            keep[mesh.islands[stood_on.triangles[stood_on.found]]] = True
        if keep.all():
            return mesh
        return NavMesh(mesh.points, mesh.heights, mesh.triangles[keep[mesh.islands]])
