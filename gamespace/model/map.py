"""A valid map file with its floor, and its nodes and links placed on that floor."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from gamespace.arrays import Floats, as_xy
from gamespace.cache import Cache
from gamespace.errors import MapError, SceneObject
from gamespace.mapfile.read import Document
from gamespace.mapfile.schema import MapFile, Movement
from gamespace.mapfile.variants import in_variant
from gamespace.model.in_play import triangles_in_play, with_scenery
from gamespace.model.leaps import LeapFinder, require_solids, wants_triangular_lattice
from gamespace.model.link import Link, LinkKind
from gamespace.model.node import Node
from gamespace.model.placement import Placement
from gamespace.model.profile import Profile
from gamespace.navmesh import Lattice, NavMesh, Places
from gamespace.navmesh.mesh import grain
from gamespace.navmesh.sight import Sight
from gamespace.phrases import suggest
from gamespace.sources.source import Floor, Source, open_source

SNAP = 0.02  # the default `snap`, as a share of the diagonal of the bounding box of floor in play


@dataclass(frozen=True, eq=False, repr=False)
class Map:
    """One state of a map, or of one of its variants. Make one with `Map.open`."""

    document: Document
    level: Source
    placement: Placement
    node_places: Places  # on the bare floor, in the order of the nodes
    link_ends: Places  # likewise: each link's start, and then its end
    cache: Cache  # of work that may outlast an edit
    variant_name: str | None = None
    # The variants of the map before the last edit, whose work this map's variants take over.
    earlier_variants: dict[str, Map] = field(default_factory=dict)

    @classmethod
    def open(
        cls, document: Document, previous: Map | None = None, variant_name: str | None = None
    ) -> Map:
        """Builds the floor and places the nodes. Raises MapError if either cannot be done.

        `previous` is the map before an edit. All its work that the edit leaves valid is kept.
        """
        file = document.file
        with document.origins.naming():
            level = open_source(document, previous.level if previous else None)
            same_floor = previous is not None and previous.level is level
            require_solids(document, level)
            cache = Cache(previous.cache if previous else None, same_floor=same_floor)
            bare = _floor(cache, level, file.least_hindered)
            if not len(bare.mesh):
                raise MapError(document.path, level.why_empty)
            placement, nodes, link_ends = _placed(document, level, bare, cache)
        earlier = dict(previous._variants) if previous and same_floor else {}
        return cls(document, level, placement, nodes, link_ends, cache, variant_name, earlier)

    def __repr__(self) -> str:
        return f"<Map {self.name}>"

    @property
    def file(self) -> MapFile:
        return self.document.file

    @property
    def name(self) -> str:
        return self.document.name

    @property
    def path(self) -> Path:
        return self.document.path

    @property
    def mesh(self) -> NavMesh:
        """The bare floor: where an agent of no width can be, with every gate open."""
        return self.placement.mesh

    @property
    def snap(self) -> float:
        """How far a typed point may move to reach the floor, in the map's units."""
        return self.placement.snap

    @property
    def dimensions(self) -> int:
        """How many numbers a point has in the map file."""
        return self.level.dimensions

    @property
    def resolution(self) -> float:
        """The size of a pixel or of a bake's cell, in the map's units."""
        return self.level.resolution

    @property
    def sight(self) -> Sight | None:
        """What hides what, or None if the source has no walls."""
        return self.cache.call(_sight, self.level)

    @cached_property
    def nodes(self) -> dict[str, Node]:
        entries = enumerate(self.file.nodes.items())
        return {name: Node.of(name, entry, index) for index, (name, entry) in entries}

    @cached_property
    def links(self) -> list[Link]:
        """The links that are typed, in the map file or a CSV file, and those of the source."""
        ends, origins = self.link_ends.positions.reshape(-1, 2, 3), self.document.origins
        return [
            Link(
                ends[index],
                LinkKind.LINK,
                "source" if isinstance(origins["links", index], SceneObject) else "typed",
                **entry.model_dump(include={"length", "one_way", "teams", "movement"}),
            )
            for index, entry in enumerate(self.file.links)
        ]

    @cached_property
    def teams(self) -> list[str]:
        """The teams that have a base."""
        return self.file.teams

    @cached_property
    def profiles(self) -> dict[str, Profile]:
        """The movement profiles. The first is the default."""
        return {name: Profile(self, name, one) for name, one in self.file.profiles.items()}

    @cached_property
    def own_cache(self) -> Cache:
        """For work that depends on all of this map, which no edit leaves valid."""
        return Cache()

    @cached_property
    def _variants(self) -> dict[str, Map]:
        return {}

    def variant(self, name: str | None) -> Map:
        """The map with one of its named changes. For None, the map as it is."""
        if name is None:
            return self
        if self.known(name, "a variant", self.file.variants) not in self._variants:
            previous = self.earlier_variants.pop(name, self)
            with in_variant(name):
                self._variants[name] = Map.open(self.document.variants[name], previous, name)
        return self._variants[name]

    def known(self, name: str, what: str, known: Iterable[str]) -> str:
        """Returns a name that a user gave, or raises MapError with the nearest known one."""
        if not isinstance(name, str) or name not in known:
            raise MapError(self.path, f'"{name}" is not {what}; {suggest(str(name), known)}')
        return name

    def floor(self, movement: Movement) -> Floor:
        """Where the centre of an agent of this size can be."""
        floor, level = _floor(self.cache, self.level, movement), self.level
        if self.mesh.in_play.all():
            return floor
        bare = _floor(self.cache, level, self.file.least_hindered).mesh
        return self.cache.call(with_scenery, floor, bare, self.mesh.in_play, level.height_tolerance)

    def to_coordinates(self, positions: Floats) -> list[tuple[float, ...]]:
        """Positions on a navmesh as points in the designer's coordinates."""
        return [tuple(point) for point in self.level.to_coordinates(positions).tolist()]

    def to_positions(self, points: Iterable[Iterable[float]]) -> Floats:
        """Points in the designer's coordinates as positions: x, y and height."""
        table = np.array(list(points), dtype=np.float64).reshape(-1, self.dimensions)
        return self.level.to_positions(table)

    @cached_property
    def diagonal(self) -> float:
        """The size of the floor in play, of which default lengths are shares."""
        return self.mesh.diagonal

    @cached_property
    def lattice(self) -> Lattice:
        """The grid on which the floor is sampled. It turns and mirrors with the map.

        Figures change a little as it turns, so the bases have a say only if the floor has none.
        """
        floor, triangular = self.field_of_play, wants_triangular_lattice(self.teams)
        wish = grain(floor, triangular) or self._between_bases()
        return Lattice.of(floor.points, triangular, wish)

    def _between_bases(self) -> complex:
        """The way from one team's bases to the nearest other's."""
        bases = [node for node in self.nodes.values() if node.is_base]
        homes = [
            complex(self.node_places.points[[n.index for n in bases if n.team == team]].mean())
            for team in self.teams
        ]
        pairs = [(a, b) for a, b in combinations(homes, 2) if abs(b - a) > 1e-6 * self.diagonal]
        centre = self.mesh.centre
        # The nearest two bases; of equally near pairs, the one nearer the centre.
        one, other = min(
            pairs,
            key=lambda two: abs(two[1] - two[0]) + 1e-5 * abs(sum(two) / 2 - centre),
            default=(0j, 1 + 0j),
        )
        return other - one

    @cached_property
    def leap_finder(self) -> LeapFinder:
        """Finds the drops and jumps of its profiles."""
        marked = self.node_places[[node.index for node in self.nodes.values() if node.is_marked]]
        return LeapFinder(self.document, self.level, self.cache, self.mesh, marked)

    @cached_property
    def field_of_play(self) -> NavMesh:
        """The bare floor without its scenery, as a navmesh of its own."""
        mesh = self.mesh
        return mesh if mesh.in_play.all() else mesh.part(mesh.in_play, mesh.speeds)

    @cached_property
    def scenery(self) -> Any:
        """On a flat map, the floor that nobody can reach, as a shapely area."""
        corners = as_xy(self.mesh.points[self.mesh.triangles[~self.mesh.in_play]])
        return shapely.union_all(shapely.polygons(corners))


def _placed(
    document: Document, level: Source, bare: Floor, cache: Cache
) -> tuple[Placement, Places, Places]:
    """The rule that places points on the bare floor, and where it puts the nodes and links' ends.

    The nodes tell what is scenery, and the default `snap` is a share of the rest.
    """
    file = document.file

    def rule(mesh: NavMesh, size: float) -> Placement:
        snap = (SNAP * size if file.snap is None else file.snap) + bare.inset
        return Placement(document.path, level, mesh, snap, file.least_hindered.height, bare.inset)

    placement = rule(bare.mesh, bare.mesh.upright_diagonal)
    nodes, link_ends = placement.of_file(file)
    marked = [at for at, pair in enumerate(file.nodes.items()) if Node.of(*pair, at).is_marked]
    leaps = LeapFinder(document, level, cache, bare.mesh, nodes[marked])
    in_play = triangles_in_play(cache, file, level, bare, nodes[marked], link_ends, leaps)
    if in_play.all():
        return placement, nodes, link_ends
    mesh = cache.call(with_scenery, bare, bare.mesh, in_play, level.height_tolerance).mesh
    size = np.hypot(*np.ptp(as_xy(mesh.points[mesh.triangles[in_play]]), axis=(0, 1)))
    placement = replace(rule(mesh, float(size)), last_resort=placement.snap)
    return placement, *placement.of_file(file)


def _floor(cache: Cache, level: Source, movement: Movement) -> Floor:
    return cache.call(type(level).floor, level, level.floor_settings(movement))


def _sight(level: Source) -> Sight | None:
    return level.sight()
