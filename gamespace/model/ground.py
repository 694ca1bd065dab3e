"""The map's floor, and how typed points land on it."""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations

import numpy as np

from gamespace.arrays import Floats, Points, as_points
from gamespace.errors import MapError, coordinates, number
from gamespace.mapfile.messages import spelled
from gamespace.mapfile.read import Document
from gamespace.mapfile.schema import BASE, MapFile, Movement
from gamespace.memory import Memory
from gamespace.navmesh.lattice import Lattice
from gamespace.navmesh.locate import locate, near, nearest_of, plumb, project
from gamespace.navmesh.mesh import NavMesh, Places
from gamespace.navmesh.sight import Sight
from gamespace.navmesh.trace import trace
from gamespace.sources.level import Floor, Level

SNAP = 0.02  # of the diagonal of the upright box round the floor


class Ground:
    """The bare floor, with the nodes and link ends on it. Raises MapError for those off it."""

    def __init__(self, document: Document, level: Level, memory: Memory) -> None:
        self.document, self.file, self.level = document, document.file, level
        self.memory = memory
        self.mesh = self.floor(self.file.least_hindered).mesh
        if not len(self.mesh):
            raise MapError(document.path, level.why_empty)
        margin = self.floor(self.file.least_hindered).margin
        usual = SNAP * self.mesh.upright_diagonal
        self.snap = (usual if self.file.snap is None else self.file.snap) + margin

        nodes, typed = self.file.nodes, _typed_points(self.file)
        spots, problems = self._snapped(list(typed.values()), list(typed))
        self.nodes, self.link_ends = spots[: len(nodes)], spots[len(nodes) :]
        if problems := problems + self._shared_spots():
            raise MapError(document.path, *problems)
        self._field_of_play = self._without_scenery()
        # Sums over the floor cover scenery too, so a vast plain keeps its patches few enough.
        self.diagonal = max(self._field_of_play.diagonal, (2 * self.mesh.areas.sum()) ** 0.5 / 3)

    def _without_scenery(self) -> NavMesh:
        """The islands that hold a marked node, or a link. All, if no team has a base.

        They set the default lengths, on which the roof of a prop far out must have no bearing.
        """
        mesh, steps = self.mesh, self.floor(self.file.least_hindered).steps
        if not self.file.teams:
            return mesh
        is_marked = np.array([node.is_marked for node in self.file.nodes.values()])
        used = Places.join([self.nodes[is_marked], self.link_ends, steps.ends])
        keep = np.isin(mesh.islands, mesh.islands[used.triangles[used.found]])
        return mesh if keep.all() else mesh.part(keep, mesh.speeds)

    def suits(self, edited: MapFile) -> bool:
        """Whether this floor is also that of a map with other nodes and links.

        A bake drops each small island that has none of them on it. So any that came or went must
        be on a large one, for every profile.
        """
        if not self.file.source.mesh:
            return True
        before, after = ({*map(tuple, _typed_points(one).values())} for one in (self.file, edited))
        changed = np.array([point for point in before ^ after if len(point) == 3]).reshape(-1, 3)
        rows = self.level.to_rows(changed)
        least = (self.file.source.region_min_size * self.level.grain) ** 2

        def is_on_large_islands(agent: Movement) -> bool:
            mesh, close = self.floor(agent).mesh, (agent.height or 0) / 2
            places = plumb(mesh, as_points(rows), rows[:, 2].copy(), close, close)
            areas = np.bincount(mesh.islands, mesh.areas)[mesh.islands]
            return bool(places.found.all() and (areas[places.triangles] >= least).all())

        return not len(rows) or all(map(is_on_large_islands, self.file.profiles.values()))

    def floor(self, agent: Movement) -> Floor:
        build = [agent.height, agent.step, agent.slope] * bool(self.file.source.mesh)
        key = (agent.radius, frozenset(agent.layers), *build)
        return self.memory.recall((self.level, key), lambda: self.level.floor(agent))

    @property
    def sight(self) -> Sight | None:
        return self.memory.recall((self.level, "sight"), self.level.sight)

    def on(self, mesh: NavMesh, places: Places) -> Places:
        """Places of one agent's navmesh on another's, where it has the same ground."""
        return plumb(mesh, places.points, places.heights, self.level.leeway, self.level.leeway)

    def spots(self, points: Sequence[Sequence[float]]) -> Places:
        """Where on the bare floor some points of a query are."""
        spots, problems = self._snapped(points, ["the point "] * len(points))
        if problems:
            raise MapError(self.document.path, *problems[:10])
        return spots

    def on_layers(self, spots: Places, agent: Movement) -> Places:
        """Spots that are only on other profiles' navigation layers, moved to this one's if near."""
        if set(agent.layers) == set(self.file.least_hindered.layers):
            return spots
        mesh = self.floor(agent.model_copy(update={"radius": 0.0})).mesh
        return locate(mesh, spots.points, spots.heights, self.snap)

    def stand(self, spots: Places, mesh: NavMesh, bare: NavMesh, radius: float) -> Places:
        """Where an agent stands for each spot: on its `mesh`, which is `bare` less its radius.

        A spot too near a wall moves out to the nearest such place, but never through a wall. A spot
        on a shut gate, or deep in a gap that is too narrow, is nowhere.
        """
        places = self.on(mesh, spots)
        lost = np.flatnonzero(~places.found)
        if not radius or not len(lost):
            return places
        origins = self.on(bare, spots[lost])
        if self.level.leeway:
            # Two bakes round the same rim differently.
            nudged = locate(bare, origins.points, origins.heights, self.level.leeway)
            is_near = np.abs(nudged.points - origins.points) < self.level.grain / 4
            origins = origins.with_some(np.flatnonzero(is_near), nudged[is_near])
        reach = max(self.snap, 1.5 * radius)
        which, triangles = near(mesh, origins.points, reach)
        options = project(mesh, origins.points[which], triangles)
        clear = trace(bare, origins[which], self.on(bare, options)).clear
        moved = nearest_of(
            mesh, origins.points, origins.heights, which[clear], triangles[clear], reach
        )
        return places.with_some(lost, moved)

    def typed(self, rows: Floats) -> list[tuple[float, ...]]:
        """Rows of a navmesh as points in the designer's coordinates."""
        return [tuple(point) for point in self.level.from_rows(rows).tolist()]

    @cached_property
    def lattice(self) -> Lattice:
        """A frame that follows any mirroring or turn of the map, and shares its symmetry."""
        bases = [
            (node.team, point)
            for node, point in zip(self.file.nodes.values(), self.nodes.points, strict=True)
            if BASE in node.tags
        ]
        homes = [
            complex(np.mean([point for owner, point in bases if owner == team]))
            for team in self.file.teams
        ]
        pairs = [(a, b) for a, b in combinations(homes, 2) if abs(b - a) > 1e-6 * self.diagonal]
        centre = self._field_of_play.centre
        # The nearest two bases; of equally near pairs, the one nearer the centre.
        one, other = min(
            pairs,
            key=lambda two: abs(two[1] - two[0]) + 1e-5 * abs(sum(two) / 2 - centre),
            default=(0j, 1 + 0j),
        )
        return Lattice.of(self._field_of_play, other - one, len(homes) in (3, 6, 9, 12))

    def _snapped(
        self, points: Sequence[Sequence[float]], labels: Sequence[str]
    ) -> tuple[Places, list[str]]:
        size = self.level.dimensions
        if misfits := [
            f"{label}{coordinates(point)} must be {size} finite numbers on this map"
            for label, point in zip(labels, points, strict=True)
            if len(point) != size or not np.isfinite(point).all()
        ]:
            raise MapError(self.document.path, *misfits)
        rows = self.level.to_rows(np.array(points, dtype=np.float64).reshape(-1, size))
        spots = self._landed(as_points(rows), rows[:, 2].copy())
        lost = np.flatnonzero(~spots.found)
        problems = [f"{labels[at]}{self._why_lost(points[at], rows[at])}" for at in lost[:20]]
        if len(lost) > 20:
            problems.append(f"{len(lost) - 20} more points are off the floor; check [source]")
        return spots, problems

    def _landed(self, points: Points, heights: Floats) -> Places:
        """The floor straight up or down if that is close, else the nearest, else the one below."""
        height = self.file.least_hindered.height
        close = height / 2 if height else self.snap
        spots = plumb(self.mesh, points, heights, close, close)
        if len(lost := np.flatnonzero(~spots.found)):
            spots = spots.with_some(lost, locate(self.mesh, points[lost], heights[lost], self.snap))
        if len(lost := np.flatnonzero(~spots.found)):
            spots = spots.with_some(lost, plumb(self.mesh, points[lost], heights[lost], np.inf, 0))
        return spots

    def _why_lost(self, point: Sequence[float], row: Floats) -> str:
        reach = 2 * (abs(as_points(row) - self.mesh.centre) + abs(row[2]) + self.mesh.diagonal)
        nearest = locate(self.mesh, as_points(row[None]), row[2:], reach)
        away = float(np.linalg.norm(nearest.rows - row))
        return (
            f"{coordinates(point)} {self.level.describe_off_floor(row)}; the nearest floor is at "
            f"{coordinates(self.typed(nearest.rows)[0])}, {number(away)} away "
            f"(snap is {number(self.snap)})"
        )

    def _shared_spots(self) -> list[str]:
        names = list(self.file.nodes)
        keys = np.round(self.nodes.rows * 1e7 / self.mesh.diagonal)
        first: dict[tuple[float, ...], int] = {}
        problems = []
        for index in np.flatnonzero(self.nodes.found).tolist():
            if (other := first.setdefault(tuple(keys[index]), index)) != index:
                problems.append(
                    f"{spelled(('nodes', names[index], 'at'))} = "
                    f"{coordinates(self.file.nodes[names[index]].at)} is on the same spot of floor "
                    f"as {spelled(('nodes', names[other]))}; move one, or make them one node"
                )
        return problems


def _typed_points(file: MapFile) -> dict[str, Sequence[float]]:
    """The nodes and then the links' ends, each under the start of its line in a message."""
    nodes = file.nodes
    typed: dict[str, Sequence[float]] = {
        f"{spelled(('nodes', name, 'at'))} = ": node.at for name, node in nodes.items()
    }
    for index, link in enumerate(file.links):
        for key, end in (("from", link.start), ("to", link.end)):
            point = nodes[end].at if isinstance(end, str) else end
            typed[f"{spelled(('links', index, key))} = "] = point
    return typed
