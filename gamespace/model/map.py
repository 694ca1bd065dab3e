"""A valid map file with its floor, and its nodes and links placed on that floor."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from pathlib import Path

import numpy as np

from gamespace.arrays import Floats
from gamespace.cache import Cache
from gamespace.errors import MapError, SceneObject
from gamespace.mapfile.read import Document
from gamespace.mapfile.schema import MapFile, Movement
from gamespace.mapfile.variants import in_variant
from gamespace.model.link import Link, LinkKind
from gamespace.model.node import Node
from gamespace.model.placement import Placement
from gamespace.model.profile import Profile
from gamespace.navmesh import Lattice, NavMesh, Places
from gamespace.navmesh.sight import Sight
from gamespace.phrases import suggest
from gamespace.sources.source import Floor, Source, open_source

SNAP = 0.02  # the default `snap`, as a share of the diagonal of the upright box round the floor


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
    # A search among small moves holds the lattice still, since a new one costs seconds.
    fixed_lattice: Lattice | None = None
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
            if previous and previous.level is not level:
                previous = None  # all its work was on another floor
            cache = Cache(previous.cache if previous else None)
            bare = _floor(cache, level, file.least_hindered)
            if not len(bare.mesh):
                raise MapError(document.path, level.why_empty)
            snap = SNAP * bare.mesh.upright_diagonal if file.snap is None else file.snap
            placement = Placement(
                document.path, level, bare.mesh, snap + bare.inset, file.least_hindered.height
            )
            places = placement.of_file(file)
        earlier = dict(previous._variants) if previous else {}
        return cls(document, level, placement, *places, cache, variant_name, None, earlier)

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
        return _floor(self.cache, self.level, movement)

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
        # Sums over the floor cover scenery too, so a vast plain keeps its patches few enough.
        least = (2 * self.mesh.areas.sum()) ** 0.5 / 3
        return float(max(self._field_of_play.diagonal, least))

    @cached_property
    def lattice(self) -> Lattice:
        """A frame that follows any mirroring or turn of the map, and shares its symmetry."""
        if self.fixed_lattice:
            return self.fixed_lattice
        bases = [node for node in self.nodes.values() if node.is_base]
        homes = [
            complex(self.node_places.points[[n.index for n in bases if n.team == team]].mean())
            for team in self.teams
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

    @cached_property
    def _field_of_play(self) -> NavMesh:
        """The islands that hold a marked node or a link's end. All, if no team has a base.

        They set the default lengths, on which the roof of a prop far out must have no bearing.
        """
        mesh, steps = self.mesh, self.floor(self.file.least_hindered).steps
        if not self.teams:
            return mesh
        is_marked = np.array([node.is_marked for node in self.nodes.values()])
        used = Places.join([self.node_places[is_marked], self.link_ends, steps.ends])
        keep = np.isin(mesh.islands, mesh.islands[used.triangles[used.found]])
        return mesh if keep.all() else mesh.part(keep, mesh.speeds)


def _floor(cache: Cache, level: Source, movement: Movement) -> Floor:
    return cache.call(type(level).floor, level, level.floor_settings(movement))


def _sight(level: Source) -> Sight | None:
    return level.sight()
