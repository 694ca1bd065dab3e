"""Cuts stitched polygons into triangles, and mends those that are flat or folded over."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise

import numpy as np
import shapely

from gamespace.arrays import Bools, Floats, as_points, components
from gamespace.navmesh import WALL
from gamespace.navmesh.mesh import following
from gamespace.sources.godot.seams import StitchedPolygons


class Triangulation:
    """Triangles and their twins, as lists that can be mended one at a time."""

    def __init__(self, stitched: StitchedPolygons, tolerance: float) -> None:
        sides = np.array(stitched.joined, np.int64).reshape(-1, 2, 2)
        vertices = components(
            len(stitched.positions), sides[:, 0].ravel(), sides[:, 1, ::-1].ravel()
        )
        # Half way between the extremes, which leaves equal corners exactly where they are.
        low, high = np.full((2, vertices.max() + 1, 3), [[[np.inf]], [[-np.inf]]])
        np.minimum.at(low, vertices, stitched.positions)
        np.maximum.at(high, vertices, stitched.positions)
        self.positions: Floats = (low + high) / 2
        self._points: list[complex] = as_points(self.positions).tolist()
        self._tolerance, self._vertex = tolerance, vertices.tolist()

        self.rings: list[int] = []  # that each triangle was cut from
        self.triangles: list[list[int]] = []
        edges: dict[tuple[int, int], int] = {}
        for index, ring in enumerate(stitched.rings):
            for a, b, c in self._ears(ring):
                first = 3 * len(self.triangles)
                edges[a, b], edges[b, c], edges[c, a] = first, first + 1, first + 2
                self.triangles.append([self._vertex[a], self._vertex[b], self._vertex[c]])
                self.rings.append(index)
        self.twins = [WALL] * (3 * len(self.triangles))
        for (a, b), edge in edges.items():
            self.twins[edge] = edges.get((b, a), WALL)
        for one, other in stitched.joined:
            if one in edges and other in edges:
                self._join(edges[one], edges[other])

    def _join(self, one: int, other: int) -> None:
        if one != WALL:
            self.twins[one] = other
        if other != WALL:
            self.twins[other] = one

    def _width(self, corners: list[int]) -> float:
        """A triangle's least height, which is negative if it is clockwise."""
        a, b, c = (self._points[corner] for corner in corners)
        longest = max(abs(b - a), abs(c - b), abs(a - c))
        return ((b - a).conjugate() * (c - a)).imag / longest if longest else 0.0

    def has_area(self, corners: list[int]) -> bool:
        """Whether a triangle is anticlockwise, and wider than rounding."""
        return self._width(corners) > self._tolerance / 10

    def _ears(self, ring: list[int]) -> Iterator[list[int]]:
        """Cuts a ring into triangles by ear clipping. No cut passes through another corner."""
        ring, is_simple = list(ring), False
        while len(ring) > 3:
            vertices = [self._vertex[corner] for corner in ring]
            is_simple = is_simple or shapely.LinearRing(self.positions[vertices, :2]).is_simple
            tips = range(-1, len(ring) - 1) if is_simple else ()
            tip = next((tip for tip in tips if self._is_ear(vertices, tip)), None)
            if tip is None:
                # Stitching can make a ring cross itself. The smallest cut then does least harm.
                points = np.array([self._points[vertex] for vertex in vertices])
                sides = np.abs(points - np.roll(points, 1))
                tip = int((sides + np.roll(sides, -1)).argmin())
            yield [ring[tip - 1], ring[tip], ring[(tip + 1) % len(ring)]]
            del ring[tip]
        yield ring

    def _is_ear(self, vertices: list[int], tip: int) -> bool:
        ear = a, b, c = vertices[tip - 1], vertices[tip], vertices[tip + 1]
        corners = [self._points[vertex] for vertex in ear]
        return self.has_area([a, b, c]) and all(
            self._points[other] in corners
            or any(self.has_area([*side, other]) for side in ((a, c), (c, b), (b, a)))
            for other in vertices
        )

    def unfold(self) -> None:
        """Mends flat and folded triangles by flipping the edge between each and a neighbour."""
        faulty = [at for at, corners in enumerate(self.triangles) if not self.has_area(corners)]
        for _ in range(8):
            faulty = [
                at
                for at in faulty
                if not self.has_area(self.triangles[at])
                and not any(self._flip(edge) for edge in range(3 * at, 3 * at + 3))
            ]

    def _flip(self, edge: int) -> bool:
        """Replaces an edge ab by the other diagonal cd, if both new triangles then have area."""
        twin = self.twins[edge]
        one, other = edge // 3, twin // 3
        if twin == WALL or one == other:
            return False
        a, b, c = (self.triangles[one][(edge + k) % 3] for k in range(3))
        d = self.triangles[other][(twin + 2) % 3]
        # The twins of bc, ca, ad and db.
        outer = [self.twins[3 * (own // 3) + (own + k) % 3] for own in (edge, twin) for k in (1, 2)]
        is_mended = self.has_area([c, a, d]) and self.has_area([d, b, c])
        if not is_mended or any(beyond // 3 in (one, other) for beyond in outer):
            return False
        self.triangles[one], self.triangles[other] = [c, a, d], [d, b, c]
        self.rings[one] = self.rings[other]
        sides = 3 * other + 1, 3 * one, 3 * one + 1, 3 * other
        for own, beyond in zip(sides, outer, strict=True):
            self._join(own, beyond)
        self._join(3 * one + 2, 3 * other + 2)
        return True

    def close_over(self, keep: Bools) -> list[tuple[int, int]]:
        """Joins the edges round each patch of triangles that is not kept.

        Returns the pairs of edges that could not be joined, since their ends differ.
        """
        twins, tails = np.array(self.twins, np.int64), np.ravel(self.triangles)
        lost = np.flatnonzero(np.repeat(~keep, 3) & (twins != WALL))
        inner = lost[~keep[twins[lost] // 3]]
        patches = components(len(keep), inner // 3, twins[inner] // 3)
        rims = defaultdict(list)
        for edge in np.setdiff1d(lost, inner).tolist():
            rims[patches[edge // 3]].append(self.twins[edge])
        parted = []
        for rim in rims.values():
            ends = dict(
                zip(rim, np.c_[tails[rim], tails[following(np.array(rim))]].tolist(), strict=True)
            )
            pairs = combinations(rim, 2) if len(rim) <= 8 else pairwise(rim)
            for one, other in pairs:
                is_open = not (keep[self.twins[one] // 3] or keep[self.twins[other] // 3])
                if is_open and ends[one] == ends[other][::-1]:
                    self._join(one, other)
                else:
                    parted.append((one, other))
        return parted
