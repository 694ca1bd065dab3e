"""Props: the small solids that stand for pickups, flags and spawns, and that players walk through.

Left solid, a prop would hold its node on its own top, where nobody can go.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np
import shapely

from gamespace.arrays import Bools, Floats
from gamespace.mapfile.read import Document
from gamespace.mapfile.schema import DEFENSE
from gamespace.sources.spatial.formats.faces import Holder
from gamespace.sources.spatial.triangles import ground_under, is_flat

_WIDEST = 2  # of a prop, in heights of the agent


@dataclass(frozen=True)
class Props:
    """The objects of a level that may be props, and the agent by whose size they are judged."""

    paths: frozenset[str] = frozenset()
    height: float = 0  # in map units
    slope: float = 0  # in degrees

    @classmethod
    def of(cls, document: Document) -> Self:
        """Every object that is a node, but for defenses. One that the map file drops counts too."""
        nodes, agent = document.file.nodes, document.file.least_hindered
        solid = (one for name, one in document.object_paths.items() if DEFENSE in nodes[name].tags)
        paths = frozenset(document.origins.paths_of_nodes.difference(solid))
        return cls(paths, agent.height or 0, agent.slope)

    def owner(self, holders: Iterable[Holder]) -> Holder | None:
        """The first of a part's holders that may be a prop, if any."""
        return next((one for one in holders if one.path in self.paths), None)

    def among(self, parts: Sequence[Floats], owners: Iterable[Holder | None]) -> Bools:
        """Which parts of a level belong to a prop: a small owner with other ground under it.

        A part is some faces, each as three positions.
        """
        is_prop = np.zeros(len(parts), np.bool_)
        members: dict[Holder, list[int]] = {}
        for at, owner in enumerate(owners):
            if owner is not None and len(parts[at]):
                members.setdefault(owner, []).append(at)
        small, boxes = [], []
        for own in members.values():
            faces = np.concatenate([parts[at] for at in own])
            low, high = faces.min(axis=(0, 1)), faces.max(axis=(0, 1))
            if self._is_small(high - low):
                small.append(own)
                boxes.append((low, high))
                is_prop[own] = True
        if is_prop.all() or not small:
            return np.zeros_like(is_prop)
        rest = np.concatenate(list(compress(parts, ~is_prop)))
        for own, stands in zip(small, self._have_ground(np.array(boxes), rest), strict=True):
            is_prop[own] = stands
        return is_prop

    def _is_small(self, size: Floats) -> bool:
        """Whether a box is no wider than the agent is tall, or a little wider and no platform."""
        width = size[:2].max()
        return bool(width <= self.height or width <= min(_WIDEST * self.height, 2 * size[2]))

    def _have_ground(self, boxes: Floats, faces: Floats) -> Bools:
        """Which boxes have a walkable face in or just under them, as no tile of a floor has."""
        from scipy.spatial import KDTree  # slow to import

        centres, plan = boxes.mean(axis=1)[:, :2], faces[..., :2]
        is_near = KDTree(centres).query(plan[:, 0])[0] <= np.ptp(plan, axis=1).sum(axis=1)
        ground = faces[is_near][is_flat(faces[is_near], self.slope)]
        box, levels, _ = ground_under(shapely.points(centres), ground)
        is_under = (boxes[box, 0, 2] - self.height <= levels) & (levels < boxes[box, 1, 2])
        return np.bincount(box[is_under], minlength=len(boxes)) > 0


NO_PROPS = Props()
