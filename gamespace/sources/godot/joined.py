"""A scene's navigation, joined as the engine joins it, and what it adds to a map file."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError

from gamespace.arrays import Floats
from gamespace.errors import MapError
from gamespace.mapfile.edit import Tables
from gamespace.mapfile.schema import FLOOR, WALL, Movement
from gamespace.sources.godot.joins import TooManyOverlaps, as_positions, engine_joins, polygons_of
from gamespace.sources.godot.merged import merge_regions
from gamespace.sources.godot.navigation import Link, Navigation, Region, mask_of
from gamespace.sources.godot.project import Project

_CHEAPEST = 0.001  # the least travel cost, since 0 would be an infinite speed


@dataclass(frozen=True)
class Landing:
    """Where the engine attaches a link's ends."""

    link: Link
    positions: Floats
    triangles: list[int]


class JoinedNavigation:
    """The regions of the scene at `path` as one navmesh, with its links. Raises MapError."""

    def __init__(self, project: Project, path: Path, navigation: Navigation) -> None:
        self.navigation = navigation
        self.dimensions = navigation.dimensions
        self.rules, self.polygons = project.rules(self.dimensions), polygons_of(navigation)
        try:
            self.joins = engine_joins(navigation, self.polygons, self.rules)
            self.merged = merge_regions(self.polygons, self.joins, self.rules)
        except TooManyOverlaps:
            problem = "has too many navigation polygons that lie on top of each other"
            advice = "remove the copies, or narrow the edge connection margin"
            raise MapError(path, f"{problem}; {advice}") from None
        self.landings: list[Landing] = []
        self.missed: list[Link] = []
        for link in navigation.links:
            ends = (self.merged.nearest(position) for position in as_positions(link.ends))
            hits = [end for end in ends if end and end.distance < self.rules.link_radius]
            if len(hits) == 2:
                positions = np.array([hit.position for hit in hits])
                self.landings.append(Landing(link, positions, [hit.triangle for hit in hits]))
            else:
                self.missed.append(link)

        # A region that is more than plain floor is a surface, named after its node.
        self.surfaces: list[str] = []
        taken = Counter([FLOOR, WALL])
        for region in self.navigation.regions:
            name = region.name.strip() or "region"
            taken[name] += 1
            is_plain = region.travel_cost == 1 and not region.teams
            unique = name if taken[name] == 1 else f"{name} ({taken[name]})"
            self.surfaces.append(FLOOR if is_plain else unique)

    def to_coordinates(self, positions: Floats) -> Floats:
        return positions[:, :2] if self.dimensions == 2 else positions[:, [0, 2, 1]]

    def additions(self, movement: Any) -> Iterator[tuple[Tables, str]]:
        """The surfaces and links of a map with this [movement], each with its node's name."""
        for name, region in zip(self.surfaces, self.navigation.regions, strict=True):
            if name != FLOOR:
                speed = 1 / min(max(region.travel_cost, _CHEAPEST), 1 / _CHEAPEST)
                gate = {"teams": region.teams} if region.teams else {}
                yield {"surfaces": {name: {"speed": speed, **gate}}}, region.name
        masks = profile_masks(movement)
        for landing in self.landings:
            regions = [self.navigation.regions[at] for at in self.merged.regions[landing.triangles]]
            ends = self.to_coordinates(landing.positions)
            if table := link_table(landing.link, ends, regions, masks):
                yield {"links": [table]}, landing.link.name


def link_table(
    link: Link, ends: Floats, regions: list[Region], masks: dict[str, int]
) -> dict[str, Any] | None:
    """A link between some regions as an entry of [[links]]. None if no profile has their layers."""
    start, end = ends.tolist()
    users = [
        name for name, mask in masks.items() if all(mask & part.layers for part in (link, *regions))
    ]
    table: dict[str, Any] = {"from": start, "to": end, "one_way": not link.bidirectional}
    if len(users) < len(masks):
        table["movement"] = users
    if link.teams:
        table["teams"] = link.teams
    if link.travel_cost != 1 or link.enter_cost:
        length = np.linalg.norm(np.subtract(start, end)) * link.travel_cost + link.enter_cost
        # Rounded, so that mirrored links are equal.
        table["length"] = float(f"{length:.6g}")
    return table if users else None


def profile_masks(movement: Any) -> dict[str, int]:
    """Each profile's layers. A faulty profile is left for the map file's validation to name."""
    if not isinstance(movement, dict) or not movement:
        return {"walk": 1}
    masks = dict.fromkeys(movement, 1)
    for name, table in movement.items():
        try:
            masks[name] = mask_of(Movement.model_validate(table).layers)
        except ValidationError:
            continue
    return masks
