"""The faults of a navmesh that the engine keeps quiet about, and which one cuts a walk short."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gamespace.arrays import Floats, Ints, as_points, components
from gamespace.navmesh import project
from gamespace.navmesh.mesh import triangles_near
from gamespace.phrases import coordinates, listed, number
from gamespace.sources.godot.joined import JoinedNavigation
from gamespace.sources.godot.joins import (
    TooManyOverlaps,
    as_positions,
    close_pairs,
    facing_stretch,
    points_at,
)
from gamespace.sources.godot.merged import on_polygons

_ALMOST = 5  # in edge connection margins: edges that are farther apart were not meant to join
_MOST_TRACED = 1000  # edges of three polygons for which the islands that meet there are found


@dataclass(frozen=True)
class Fault:
    """One slip in a scene's navigation, such as a link that misses the mesh."""

    kind: str  # what a note calls several of them
    words: str
    triangles: tuple[int, ...]  # on the floors that it keeps apart


class Faults:
    """Finds the slips in a scene's navigation, and tells which of them keeps two places apart."""

    def __init__(self, scene: JoinedNavigation) -> None:
        self._scene, self._mesh = scene, scene.merged.mesh
        self._names = [f'"{region.name}"' for region in scene.navigation.regions]
        steps = scene.merged.steps
        self._walk_islands = self._joined(
            self._mesh.islands, steps.ends.triangles[np.c_[steps.tails, steps.heads]]
        )

    def _joined(self, labels: Ints, pairs: Ints) -> Ints:
        """The triangles' labels, after those of each pair of triangles are made the same."""
        return components(len(labels), *labels[pairs].T)[labels]

    @cached_property
    def _islands(self) -> Ints:
        """For each triangle, its floor with all that links join to it, one way or both."""
        pairs = np.array([landing.triangles for landing in self._scene.landings], np.int64)
        return self._joined(self._walk_islands, pairs.reshape(-1, 2))

    @cached_property
    def all(self) -> list[Fault]:
        return [*self._missed_links(), *self._near_misses(), *self._crowded_edges()]

    def notes(self, in_use: Ints) -> list[str]:
        """A line for each kind of fault. Islands are counted among the triangles `in_use`."""
        by_kind: dict[str, dict[str, None]] = {}
        for fault in self.all:
            by_kind.setdefault(fault.kind, {})[fault.words] = None
        notes = []
        for kind, words in by_kind.items():
            more = f"; and {len(words) - 2} more {kind}" if len(words) > 2 else ""
            notes.append("; ".join(list(words)[:2]) + more)
        areas = np.bincount(self._islands[in_use], self._mesh.areas[in_use])
        if len(lesser := np.argsort(-areas, kind="stable")[1 : np.count_nonzero(areas)]):
            places = [self._island(int(island)) for island in lesser[:3]]
            if len(lesser) > 3:
                places.append(f"{len(lesser) - 3} more")
            count = "1 island is" if len(lesser) == 1 else f"{len(lesser)} islands are"
            notes.append(f"{count} cut off from the largest floor: {listed(places)}")
        return notes

    def between(self, starts: Ints, goals: Ints) -> str | None:
        """Why no walk leads from some triangles to others, or None if one does.

        This is a breadth-first search over islands, in which each fault joins those that it keeps
        apart. It blames the first fault on the way that has the fewest.
        """
        islands = self._islands
        wanted = set(islands[goals].tolist())
        first: dict[int, Fault | None] = dict.fromkeys(islands[starts].tolist())
        if not first or not wanted or wanted & set(first):
            return None
        while True:
            beyond = {
                int(islands[there]): first[islands[here]] or fault
                for fault in reversed(self.all)
                for here in fault.triangles
                for there in fault.triangles
                if islands[here] in first and islands[there] not in first
            }
            if found := wanted & set(beyond):
                return beyond[min(found)].words
            if not beyond:
                break
            first |= beyond
        areas = np.bincount(islands, self._mesh.areas)
        island = min((int(islands[goals[0]]), int(islands[starts[0]])), key=lambda at: areas[at])
        return f"nothing joins the island {self._island(island)} to the rest"

    def _island(self, island: int) -> str:
        mesh = self._mesh
        largest = int(np.where(self._islands == island, mesh.areas, -1).argmax())
        middle = mesh.along(3 * largest + np.arange(3), 0.0).positions.mean(axis=0)
        return f"at {self._place(middle)} in {self._names[self._scene.merged.regions[largest]]}"

    def _place(self, position: Floats) -> str:
        return coordinates(self._scene.to_coordinates(position[None].round(4))[0])

    def _missed_links(self) -> Iterator[Fault]:
        """The links that have an end too far from the mesh for the engine to attach it."""
        scene, radius = self._scene, self._scene.rules.link_radius
        for link in scene.missed:
            triangles, misses = [], []
            for end, position in zip(("start", "end"), as_positions(link.ends), strict=True):
                if nearest := scene.merged.nearest(position):
                    triangles.append(nearest.triangle)
                    if nearest.distance >= radius:
                        place, distance = self._place(position), number(nearest.distance)
                        misses.append(f"its {end} at {place} is {distance} off")
            words = f"{listed(misses)}, and must be within {number(radius)}"
            words = words if misses else "the nearest polygon has no area seen from above"
            yield Fault(
                "links that miss",
                f'the link "{link.name}" misses the mesh: {words}',
                tuple(triangles),
            )

    def _triangles_at(self, edges: Ints, positions: Floats) -> Ints:
        """The triangles of the polygons that some edges belong to, at points on those edges."""
        polygons, merged = self._scene.polygons, self._scene.merged
        return on_polygons(
            self._mesh, merged.regions, polygons, edges, positions, merged.reach
        ).triangles

    def _near_misses(self) -> Iterator[Fault]:
        """Edges that face each other closely, on floors that do not join anywhere."""
        scene, polygons, rules = self._scene, self._scene.polygons, self._scene.rules
        margin = rules.margin if len(self._names) > 1 else 0.0  # it holds only between regions
        reach = _ALMOST * max(margin, rules.cell[0])
        try:
            pairs = np.column_stack(close_pairs(polygons, scene.joins.free, reach))
        except TooManyOverlaps:
            yield Fault("", "too many edges lie close together to tell which almost join", ())
            return
        pairs = pairs[pairs[:, 0] < pairs[:, 1]]
        one, other = polygons.ends(pairs[:, 0]), polygons.ends(pairs[:, 1])
        shares = facing_stretch(one, other)
        here, there = points_at(one, shares[0]), points_at(other, shares[1])
        gaps = np.linalg.norm(there - here, axis=2).max(axis=1)
        lengths = np.minimum(*(np.linalg.norm(it[:, 1] - it[:, 0], axis=1) for it in (here, there)))
        owners = polygons.regions[pairs]
        # Within a region, a gap is a wall that the bake left. Only edges that touch are a slip.
        keep = gaps <= np.where(owners[:, 0] == owners[:, 1], rules.cell[0], reach)
        order = np.lexsort((-lengths, gaps.round(6)))
        order = order[(keep & (lengths > rules.cell[0]))[order]]
        pairs, here, there = pairs[order], here[order].mean(axis=1), there[order].mean(axis=1)
        sides = np.c_[self._triangles_at(pairs[:, 0], here), self._triangles_at(pairs[:, 1], there)]
        islands = np.sort(self._walk_islands[sides], axis=1)
        apart = np.flatnonzero((sides >= 0).all(axis=1) & (islands[:, 0] != islands[:, 1]))
        layers = np.array([region.layers for region in scene.navigation.regions])
        apart = apart[np.bitwise_and(*layers[owners[order[apart]]].T) != 0]
        # Of two regions that overlap, the sides may be in line too. The edges that face come first.
        middles = self._mesh.points[self._mesh.triangles[sides]].mean(axis=2)
        along = as_points(np.diff(one[order], axis=1))
        turns = np.sign(((middles - as_points(np.stack([here, there], 1))) * along.conj()).imag)
        apart = apart[np.argsort(turns[apart, 0] == turns[apart, 1], kind="stable")]
        # Each pair of islands gets one fault: its narrowest and then longest gap.
        for k in apart[np.sort(np.unique(islands[apart], axis=0, return_index=True)[1])]:
            beyond = (as_points(there[k] - here[k]) * along[k, 0].conj()).imag
            overlaps = turns[k, 0] == turns[k, 1] or beyond * turns[k, 0] > 0
            a, b = owners[order[k]].tolist()
            words = self._why_apart(a, b, (here[k] + there[k]) / 2, gaps[order[k]], overlaps)
            yield Fault("places that almost join", words, tuple(sides[k].tolist()))

    def _why_apart(self, one: int, other: int, position: Floats, gap: float, overlaps: bool) -> str:
        """Why the engine does not join two regions whose edges are `gap` apart at a position."""
        rules, regions = self._scene.rules, self._scene.navigation.regions
        place = self._place(position)
        if one == other:
            return f"polygons of {self._names[one]} touch at {place} but share no whole edge"
        start = f"{self._names[one]} and {self._names[other]} almost join at {place}"
        if gap > rules.margin:
            how = f"overlap by {number(gap)}" if overlaps else f"are {number(gap)} apart"
            return f"{start}: they {how}, and the margin is {number(rules.margin)}"
        if all(it.joins_near_edges for it in (rules, regions[one], regions[other])):
            return f"{start}: their edges do not face each other"
        return f"{start}: use_edge_connections is off"

    def _crowded_edges(self) -> Iterator[Fault]:
        """The edges that three or more polygons share, of which the engine joins only two."""
        polygons, edges = self._scene.polygons, self._scene.joins.crowded
        ends = polygons.ends(edges)
        # An edge whose ends fall into one cell, or nearly, is no slip.
        is_long = np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1) > 2 * self._scene.rules.cell[0]
        middles, first = np.unique(ends[is_long].mean(axis=1), axis=0, return_index=True)
        for index, (edge, middle) in enumerate(zip(edges[is_long][first], middles, strict=True)):
            where = f"{self._place(middle)} in {self._names[polygons.regions[edge]]}"
            yield Fault(
                "edges of three polygons",
                f"three polygons share the edge at {where}, and only two are joined",
                self._islands_touching(middle) if index < _MOST_TRACED else (),
            )

    def _islands_touching(self, position: Floats) -> tuple[int, ...]:
        """One triangle of each island that touches a position."""
        reach = self._scene.rules.cell[0]
        triangles = triangles_near(self._mesh, as_points(position[None]), reach)[1]
        places = project(self._mesh, np.full(len(triangles), complex(*position[:2])), triangles)
        triangles = triangles[np.linalg.norm(places.positions - position, axis=1) <= reach]
        return tuple(triangles[np.unique(self._islands[triangles], return_index=True)[1]][:6])
