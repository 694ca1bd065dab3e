"""Mirrors and rotations of the plane, and how to fit one to a map's walls."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, Self

import numpy as np

from gamespace.arrays import Floats, Points, as_points, as_xy
from gamespace.navmesh.mesh.navmesh import NavMesh


@dataclass(frozen=True)
class Symmetry:
    """A rotation by `steps` / `order` of a turn about `centre`, or a mirror along `axis` there."""

    centre: complex
    order: int = 2
    axis: complex | None = None
    steps: int = 1

    @classmethod
    def mirror_between(cls, one: complex, other: complex) -> Self:
        """The mirror that swaps two different points."""
        return cls((one + other) / 2, axis=1j * (other - one))

    @classmethod
    def rotation_taking(cls, start: complex, end: complex, order: int, steps: int = 1) -> Self:
        """The rotation by `steps` / `order` of a turn that takes one point to another.

        >>> Symmetry.rotation_taking(2 + 0j, 2j, order=4).centre
        0j
        """
        turn = cls(0j, order, steps=steps).turn
        return cls((end - turn * start) / (1 - turn), order, steps=steps)

    @property
    def turn(self) -> complex:
        """What a rotation multiplies each direction by."""
        return complex(np.round(np.exp(2j * np.pi * self.steps / self.order), 15))

    def apply(self, points: Points) -> Points:
        """The images of some points.

        >>> Symmetry(centre=5 + 5j).apply(np.array([1 + 2j])).tolist()
        [(9+8j)]
        """
        if self.axis is None:
            return self.centre + (points - self.centre) * self.turn
        return self.centre + (points - self.centre).conj() * (self.axis / self.axis.conjugate())


def likely_symmetries(mesh: NavMesh, homes: Sequence[complex]) -> Iterator[Symmetry]:
    """The symmetries that a map may aim for, given where its teams' `homes` are.

    Those that map more teams onto each other come first.
    """
    low, high = as_points([as_xy(mesh.points).min(axis=0), as_xy(mesh.points).max(axis=0)])
    centres = [complex(low + high) / 2, mesh.centre]
    if homes:
        centres.append(complex(np.mean(homes)))
    orders = [order for order in range(max(len(homes), 2), 1, -1) if len(homes) % order in (0, 1)]
    yield from (Symmetry(centre, order) for order in orders for centre in centres)
    yield from (
        Symmetry(centre, axis=axis) for axis in (1j, 1, 1 + 1j, 1 - 1j) for centre in centres
    )
    for one, other in combinations(homes, 2):
        if one != other:
            yield Symmetry.mirror_between(one, other)


class SymmetryFitter:
    """Measures how well a symmetry maps the walls' corners onto each other, and refines it."""

    def __init__(self, mesh: NavMesh) -> None:
        from scipy.spatial import KDTree  # slow to import

        self._corners, self._size = mesh.along(mesh.walls, 0.0), mesh.diagonal
        self._tree: Any = KDTree(self._corners.positions)
        self._sample = self._corners[:: 1 + len(self._corners) // 4000]

    def misfit(self, symmetry: Symmetry, resolution: float) -> float:
        """From 0 if every corner has a counterpart, to 1 if none has one anywhere near."""
        misses = self._matches(symmetry)[0]
        # The first term tells exact from nearly, and the second nearly from not at all.
        return float(
            ((misses / resolution).clip(max=1) + (misses * 30 / self._size).clip(max=1)).mean() / 2
        )

    def fitted(self, symmetry: Symmetry) -> Symmetry:
        """The symmetry with its centre moved to where most corners agree that it is."""
        for _ in range(8):
            matches = self._matches(symmetry)[1]
            misses = as_xy(matches - symmetry.apply(self._sample.points))
            miss = complex(*np.median(misses, axis=0))
            if symmetry.axis is None:
                shift = miss / (1 - symmetry.turn)
            else:
                across = 1j * symmetry.axis / abs(symmetry.axis)
                shift = across * (miss / across).real / 2
            symmetry = replace(symmetry, centre=symmetry.centre + complex(shift))
        return symmetry

    def _matches(self, symmetry: Symmetry) -> tuple[Floats, Points]:
        """How far each sampled corner's image is from the nearest corner, and that corner."""
        images = np.c_[as_xy(symmetry.apply(self._sample.points)), self._sample.heights]
        misses, nearest = self._tree.query(images)
        return misses, self._corners.points[nearest]
