"""Ground that costs a length to enter.

Walks already cross by seams wherever the speed changes. So each such ground is given a speed of
its own, too slightly different to measure, and a seam or link that leads onto it is made longer.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from gamespace.arrays import Floats, Ints
from gamespace.navmesh.links import Links
from gamespace.navmesh.mesh import NavMesh


class _TolledSpeeds(np.ndarray[Any, np.dtype[np.float64]]):
    """Speeds that keep their tolls when indexed, and so through every cut of their mesh."""

    tolls: dict[float, tuple[int, float]]  # by speed: which ground it is, and its toll

    def __array_finalize__(self, source: Any) -> None:
        self.tolls = getattr(source, "tolls", {})

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """What is computed from speeds is a plain array."""
        plain = np.asarray(array)
        return plain[()] if return_scalar else plain


def tolled(speeds: Floats, grounds: Ints, tolls: Floats) -> Floats:
    """Speeds for a navmesh whose triangles are parts of `grounds`, each of which has a toll."""
    if not (is_tolled := tolls[grounds] > 0).any():
        return speeds
    marked = np.where(is_tolled, speeds * (1 - 1e-14 * (grounds + 1)), speeds).view(_TolledSpeeds)
    pairs = zip(marked[is_tolled].tolist(), grounds[is_tolled].tolist(), strict=True)
    marked.tolls = {speed: (ground, float(tolls[ground])) for speed, ground in pairs}
    return marked


def with_tolls(mesh: NavMesh, links: Links, leaves_ground: bool = False) -> Links:
    """Links that also pay for the ground that they enter.

    One that starts on the same ground pays only if it `leaves_ground` on the way.
    """
    if not isinstance(mesh.speeds, _TolledSpeeds) or not len(links) or not len(mesh):
        return links
    speeds = mesh.speeds[links.ends.triangles].tolist()
    grounds, tolls = np.array([mesh.speeds.tolls.get(speed, (-1, 0.0)) for speed in speeds]).T
    enters = leaves_ground | (grounds[links.tails] != grounds[links.heads])
    return replace(links, lengths=links.lengths + enters * tolls[links.heads])
