"""Turns the recordings' axes and units into the map's."""

from __future__ import annotations

import json
from dataclasses import dataclass

from gamespace.arrays import Floats
from gamespace.errors import MapError, Problem
from gamespace.model.map import Map
from gamespace.phrases import listed


@dataclass(frozen=True)
class Frame:
    """The rule by which recorded x, y and z become a point of the map."""

    map: Map
    axes: tuple[str, ...]  # the column for each of the map's coordinates, such as "-y"
    scale: float
    offset: tuple[float, ...]

    @classmethod
    def of(cls, whole: Map) -> Frame:
        """The frame that a map file gives. Raises MapError if it has the wrong number of axes."""
        table, size = whole.file.playtest, whole.dimensions
        for key, given in (("axes", table.axes), ("offset", table.offset)):
            if given and len(given) != size:
                problem = Problem(f"must have {size} entries on this map", ("playtest", key))
                raise MapError(whole.path, problem)
        axes, offset = table.axes or "xyz"[:size], table.offset or [0.0] * size
        return cls(whole, tuple(axes), table.scale, tuple(offset))

    @property
    def columns(self) -> list[str]:
        """The columns that a position needs."""
        return [axis[-1] for axis in self.axes]

    def to_positions(self, recorded: Floats) -> Floats:
        """Rows of recorded x, y and z as positions on a navmesh."""
        factors = [-self.scale if axis.startswith("-") else self.scale for axis in self.axes]
        points = recorded[:, ["xyz".index(column) for column in self.columns]] * factors
        return self.map.level.to_positions(points + self.offset)

    def __str__(self) -> str:
        """As keys of [playtest]."""
        keys = [f"axes = {json.dumps(self.axes)}"]
        if self.scale != 1:
            keys.append(f"scale = {self.scale:.6g}")
        if any(self.offset):
            offset = ", ".join(f"{part:.12g}" for part in self.offset)
            keys.append(f"offset = [{offset}]")
        return listed(keys)
