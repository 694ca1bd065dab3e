"""The joined regions as one navmesh, on which a walk leads wherever it does in the engine."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, as_points, components
from gamespace.navmesh.geometry import cross, following
from gamespace.navmesh.links import Kind, Links
from gamespace.navmesh.locate import near, nearest_of, project
from gamespace.navmesh.mesh import WALL, NavMesh, Places
from gamespace.sources.godot.joins import Joins, Polygons, at, facing_stretch
from gamespace.sources.godot.project import Rules
from gamespace.sources.godot.seams import Sewn, sewn


@dataclass(frozen=True)
class Fabric:
    mesh: NavMesh
    regions: Ints  # for each triangle
    is_filling: Bools  # whether it fills a gap between regions
    steps: Links  # joins that no shared edge stands for: at a corner, over a fold, or one way only

    def nearest(self, row: Floats, reach: float) -> tuple[Floats, int, float] | None:
        """The point of a region that is nearest in space, its triangle and its distance."""
        mesh = self.mesh
        triangles = np.sort(near(mesh, as_points(row[None]), reach)[1])
        triangles = triangles[~self.is_filling[triangles]]
        if not len(triangles):
            return None
        corners = np.c_[mesh.points.real, mesh.points.imag, mesh.heights][mesh.triangles[triangles]]
        sides, offsets = np.roll(corners, -1, axis=1) - corners, row - corners
        shares = ((offsets * sides).sum(axis=2) / (sides * sides).sum(axis=2)).clip(0, 1)
        normals = np.cross(sides[:, :1], sides[:, 1:2])
        normals /= np.linalg.norm(normals, axis=2, keepdims=True)
        below = row - normals * (offsets[:, :1] * normals).sum(axis=2, keepdims=True)
        options = np.concatenate([below, corners + shares[..., None] * sides], axis=1)
        misses = np.linalg.norm(options - row, axis=2)
        misses[((np.cross(sides, offsets) * normals).sum(axis=2) < 0).any(axis=1), 0] = np.inf
        best, option = np.unravel_index(misses.argmin(), misses.shape)
        # Just inside, since another floor may touch this one's rim without joining it.
        point = options[best, option]
        point = point + 1e-8 * (corners[best].mean(axis=0) - point)
        return point, int(triangles[best]), float(misses[best, option])


def fabric_of(polygons: Polygons, joins: Joins, rules: Rules) -> Fabric:
    size = float(np.ptp(polygons.rows, axis=0).max())
    tiny = 1e-6 * size + 1e-7 * float(np.abs(polygons.rows).max()) + 1e-30
    cloth = sewn(polygons, joins, tiny, max(rules.cell[0], 10 * tiny))
    draft = _Draft(cloth, tiny)
    draft.unfold()
    keep = np.array([draft.is_sound(corners) for corners in draft.triangles], np.bool_)
    parted = draft.close_over(keep)
    points, triangles = as_points(draft.rows), np.array(draft.triangles, np.int64).reshape(-1, 3)
    twins, kept = np.array(draft.twins, np.int64), np.repeat(keep, 3)
    renamed = np.cumsum(kept) - 1
    twins = np.where((twins != WALL) & kept[twins], renamed[twins], WALL)[kept]
    mesh = NavMesh(points, draft.rows[:, 2].copy(), triangles[keep], twins=twins)

    rings = np.array(draft.rings, np.int64)
    regions = np.array(cloth.regions, np.int64)[rings[keep]]
    pairs = renamed[np.array(parted, np.int64).reshape(-1, 2)]
    ends = [*_steps_over_slivers(mesh, pairs)]
    ends += _steps_between(mesh, regions, polygons, cloth, max(rules.margin, rules.cell[0]))
    places = Places.join(ends)
    tails = np.arange(0, len(places), 2)
    lengths = np.linalg.norm(places.rows[tails] - places.rows[tails + 1], axis=1)
    steps = Links(places, tails, tails + 1, lengths, np.full(len(tails), Kind.PLACED.value))
    return Fabric(mesh, regions, rings[keep] >= len(polygons.first) - 1, steps.usable())


def _steps_over_slivers(mesh: NavMesh, pairs: Ints) -> Iterator[Places]:
    """Both ends of a step each way between edges, unless their triangles meet at a corner."""
    for one, other in pairs.tolist():
        if set(mesh.triangles[one // 3]).isdisjoint(mesh.triangles[other // 3]):
            shares = np.array([0.5, 0.001, 0.999])
            here, there = (mesh.along(np.full(3, edge), shares) for edge in (one, other))
            ways = [(here[k], project(mesh, here[k].points, there.triangles[:1])) for k in range(3)]
            start, end = min(ways, key=lambda way: round(abs(way[0].points - way[1].points)[0], 9))
            yield from (start, end, end, start)


def _steps_between(
    mesh: NavMesh, regions: Ints, polygons: Polygons, cloth: Sewn, reach: float
) -> list[Places]:
    """Both ends of steps for the joins that are not sewn, unless a seam is right beside them."""
    from scipy.spatial import KDTree  # slow to import

    def stretches(pairs: Ints) -> tuple[Floats, Floats, Ints]:
        one, other = polygons.ends(pairs[:, 0]), polygons.ends(pairs[:, 1])
        here, there = (np.c_[two, two.mean(axis=1)] for two in facing_stretch(one, other))
        owners = polygons.regions[np.repeat(pairs, 3, axis=0)]
        return at(one, here).reshape(-1, 3), at(other, there).reshape(-1, 3), owners

    def keys(starts: Floats, ends: Floats, owners: Ints) -> Floats:
        return np.asarray(np.c_[(starts + ends) / 2, 4 * reach * np.sort(owners, axis=1)])

    if not len(cloth.loose) or not len(mesh):
        return []
    starts, ends, owners = stretches(cloth.loose)
    edges = np.repeat(cloth.loose, 3, axis=0)
    # Each end is drawn a little into its own polygon, to tell it from others that touch there.
    sizes = np.diff(polygons.first)[:, None]
    middles = np.add.reduceat(polygons.rows, polygons.first[:-1]) / sizes
    both = []
    for side, rows in enumerate((starts, ends)):
        rows = rows + 1e-6 * (middles[polygons.owner[edges[:, side]]] - rows)
        which, triangles = near(mesh, as_points(rows), reach)
        is_own = regions[triangles] == owners[which, side]
        both.append(
            nearest_of(mesh, as_points(rows), rows[:, 2].copy(), which[is_own], triangles[is_own])
        )
    here, there = both
    beside = KDTree(keys(*stretches(cloth.seams))).query(keys(starts, ends, owners))[0] <= reach
    is_needed = here.found & there.found & (here.triangles != there.triangles)
    is_needed &= ~beside | (mesh.islands[here.triangles] != mesh.islands[there.triangles])
    table = np.c_[here.triangles, there.triangles, np.round(starts / reach)]
    chosen = np.flatnonzero(is_needed)[np.unique(table[is_needed], axis=0, return_index=True)[1]]
    return [Places.join([here, there])[np.c_[chosen, chosen + len(here)].ravel()]]


class _Draft:
    """Triangles and their twins, as lists that can be mended one at a time."""

    def __init__(self, cloth: Sewn, tiny: float) -> None:
        sides = np.array(cloth.joined, np.int64).reshape(-1, 2, 2)
        vertices = components(len(cloth.rows), sides[:, 0].ravel(), sides[:, 1, ::-1].ravel())
        # Half way between the extremes, which leaves equal corners exactly where they are.
        low, high = np.full((2, vertices.max() + 1, 3), [[[np.inf]], [[-np.inf]]])
        np.minimum.at(low, vertices, cloth.rows)
        np.maximum.at(high, vertices, cloth.rows)
        self.rows: Floats = (low + high) / 2
        self._points: list[complex] = as_points(self.rows).tolist()
        self._tiny, self._vertex = tiny, vertices.tolist()

        self.rings: list[int] = []
        self.triangles: list[list[int]] = []
        edges: dict[tuple[int, int], int] = {}
        for index, ring in enumerate(cloth.rings):
            for a, b, c in self._ears(ring):
                first = 3 * len(self.triangles)
                edges[a, b], edges[b, c], edges[c, a] = first, first + 1, first + 2
                self.triangles.append([self._vertex[a], self._vertex[b], self._vertex[c]])
                self.rings.append(index)
        self.twins = [WALL] * (3 * len(self.triangles))
        for (a, b), edge in edges.items():
            self.twins[edge] = edges.get((b, a), WALL)
        for one, other in cloth.joined:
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

    def is_sound(self, corners: list[int]) -> bool:
        return self._width(corners) > self._tiny / 10

    def _ears(self, ring: list[int]) -> Iterator[list[int]]:
        """Cuts a ring into triangles. No cut passes through a corner on a straight side."""
        ring = list(ring)
        while len(ring) > 3:
            points = np.array([self._points[self._vertex[corner]] for corner in ring])
            for tip in range(len(ring)):
                ear = [ring[tip - 2], ring[tip - 1], ring[tip]]
                if not self.is_sound([self._vertex[corner] for corner in ear]):
                    continue
                corners = points[[tip - 2, tip - 1, tip], None]
                sides = corners[[1, 2, 0]] - corners
                inside = cross(sides, points - corners) > -self._tiny / 10 * np.abs(sides)
                if not (inside.all(axis=0) & (points != corners).all(axis=0)).any():
                    break
            else:
                yield from ([ring[0], *ring[k : k + 2]] for k in range(1, len(ring) - 1))
                return
            yield ear
            del ring[tip - 1]
        yield ring

    def unfold(self) -> None:
        """Mends flat and folded triangles by turning the edge between each and a neighbour."""
        faulty = [at for at, corners in enumerate(self.triangles) if not self.is_sound(corners)]
        for _ in range(8):
            faulty = [
                at
                for at in faulty
                if not self.is_sound(self.triangles[at])
                and not any(self._turn(edge) for edge in range(3 * at, 3 * at + 3))
            ]

    def _turn(self, edge: int) -> bool:
        twin = self.twins[edge]
        one, other = edge // 3, twin // 3
        if twin == WALL or one == other:
            return False
        a, b, c = (self.triangles[one][(edge + k) % 3] for k in range(3))
        d = self.triangles[other][(twin + 2) % 3]
        outer = [
            self.twins[3 * (own // 3) + (own + k) % 3] for own in (edge, twin) for k in (1, 2)
        ]  # beyond bc, ca, ad and db
        is_sound = self.is_sound([c, a, d]) and self.is_sound([d, b, c])
        if not is_sound or any(beyond // 3 in (one, other) for beyond in outer):
            return False
        self.triangles[one], self.triangles[other] = [c, a, d], [d, b, c]
        self.rings[one] = self.rings[other]
        for own, beyond in zip(
            (3 * other + 1, 3 * one, 3 * one + 1, 3 * other), outer, strict=True
        ):
            self._join(own, beyond)
        self._join(3 * one + 2, 3 * other + 2)
        return True

    def close_over(self, keep: Bools) -> list[tuple[int, int]]:
        """Joins the edges round each patch that is dropped. Returns the pairs that do not fit."""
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
