"""Whether the recordings fit the floor, and where players stand that the map lacks."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from gamespace.arrays import Floats, components
from gamespace.errors import MapError
from gamespace.model.case import Case
from gamespace.phrases import coordinates, percent
from gamespace.playtest.fitting import best_fit
from gamespace.playtest.frame import Frame
from gamespace.playtest.spots import Footing, Spots, cube_keys
from gamespace.playtest.steps import Steps

MOST_PLACES = 20

_GOOD_FIT = 0.9  # the share on the floor, under which other axes are tried
_PLACE_SIZE = 0.01  # of the floor's diagonal
_LEAST_TRACKS = 3  # one or two may be a glitch or a spectator
_STEEPEST = 0.25  # in body heights a second; whoever rises or falls faster is in the air


@dataclass(frozen=True)
class MissingFloor:
    """A place where players stand, though the map has no floor there."""

    at: tuple[float, ...]  # in the designer's coordinates
    positions: int
    rounds: int


def require_fit(case: Case, frame: Frame, sample: Floats) -> list[str]:
    """Raises MapError if most of a sample misses the floor. Notes a frame that fits far better."""
    footing = Footing(case)
    positions = frame.to_positions(sample)
    if (share := float(footing.is_on_floor(positions).mean())) >= _GOOD_FIT:
        return []
    better, its_share = best_fit(footing, frame, sample[:: max(len(sample) // 400, 1)])
    finding = f"{percent(share)} of the recorded positions are on the floor"
    fits = its_share >= max(0.8, share + 0.1)
    advice = f"with {better} under [playtest], {percent(its_share)} would be"
    if better.offset != frame.offset:
        advice += ". That offset is an estimate, so use the level's own origin if you know it"
    if share >= 0.5:
        return [f"{finding}; {advice}"] if fits else []
    if not fits:
        mesh = case.map.mesh
        corners = np.column_stack([mesh.points.real, mesh.points.imag, mesh.heights])
        advice = (
            f"they lie from {_box(case, positions)}, and the floor from {_box(case, corners)}. "
            "Set axes, scale and offset under [playtest], or check that this is the right map"
        )
    raise MapError(case.map.path, f"{finding}; {advice}")


def _box(case: Case, positions: Floats) -> str:
    points = case.map.level.to_coordinates(positions)
    return f"{coordinates(points.min(axis=0))} to {coordinates(points.max(axis=0))}"


class FloorTally:
    """Gathers the spots off the floor on which players stand, batch by batch."""

    def __init__(self, case: Case, spots: Spots) -> None:
        self._case, self._spots = case, spots
        self._counts = np.zeros(len(spots))
        self._size = _PLACE_SIZE * case.map.diagonal
        keys = cube_keys(spots.positions, self._size)
        self._cells = np.unique(keys, return_inverse=True)[1]
        self._visits = [np.empty((0, 3), np.int64)]  # rows of cell, track and round

    def add(self, steps: Steps) -> None:
        rise = np.abs(np.diff(steps.positions[:, 2], prepend=steps.positions[:1, 2]))
        most = _STEEPEST * self._case.profile.storey_height * steps.seconds.clip(max=1)
        is_level = ~steps.follows | (rise <= most)
        # The step after counts too, since whoever runs off a ledge is at first as high as it.
        stands = ~self._spots.places.found[steps.spots] & is_level & np.append(is_level[1:], True)
        spots = steps.spots[stands]
        self._counts += np.bincount(spots, minlength=len(self._counts))
        visits = np.column_stack([self._cells[spots], steps.tracks[stands], steps.rounds[stands]])
        self._visits.append(np.unique(visits, axis=0))

    def places(self) -> list[MissingFloor]:
        """The busiest first. Cells that several tracks visit are one place where they touch."""
        cells, _, rounds = np.concatenate(self._visits).T
        busy = np.flatnonzero(np.bincount(cells) >= _LEAST_TRACKS)
        spots = np.flatnonzero(np.isin(self._cells, busy) & (self._counts > 0))
        if not len(spots):
            return []
        spots = spots[np.argsort(-self._counts[spots], kind="stable")]
        which, peaks = np.unique(self._cells[spots], return_index=True)
        pairs = KDTree(self._spots.positions[spots[peaks]]).query_pairs(
            1.5 * self._size, output_type="ndarray"
        )
        groups = components(len(which), pairs[:, 0].astype(np.int64), pairs[:, 1].astype(np.int64))
        group_of = groups[np.searchsorted(which, self._cells[spots])]
        totals, found = np.bincount(group_of, self._counts[spots]), []
        for group in np.argsort(-totals, kind="stable")[:MOST_PLACES]:
            feet = self._spots.positions[spots[group_of == group][:1]]
            (at,) = self._case.map.to_coordinates(feet - [0, 0, self._spots.footing.lift])
            seen_in = np.unique(rounds[np.isin(cells, which[groups == group])])
            found.append(MissingFloor(at, int(totals[group]), len(seen_in)))
        return found
