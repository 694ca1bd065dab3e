"""Where players spend their time and where they die, and how well the map predicts the former."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.spatial import KDTree

from gamespace.arrays import Floats, Ints
from gamespace.checks.framework.registry import Skip
from gamespace.checks.measures.terms import patch_walks
from gamespace.model.case import Case
from gamespace.navmesh import Places
from gamespace.playtest.expected import expected_presence
from gamespace.playtest.recording import DEATH, Recording
from gamespace.playtest.spots import Footing, Spots, cube_keys
from gamespace.playtest.steps import Steps

MOST_PERIODS = 8

# As shares of the floor's diagonal.
CELL = 0.02  # the side of the cells in which presence is compared
_SPAWN_AREA = 0.05  # the walk round a base or spawn that is left out: players wait there

_LEAST_FLOOR = 0.25  # of a cell, for it to count
_LEAST_CELLS = 10
_SHIFTS = 4  # of the grid along each axis, over which the correlation is averaged
_PERIOD_SECONDS = (1, 2, 5, 10, 15, 20, 30, 60, 120, 300, 600, 1200, 1800, 3600)


@dataclass(frozen=True, eq=False)
class Heat:
    """Heat maps, as sums by team, period and patch of the floor. The last period has no end."""

    teams: list[str | None]
    period_seconds: float
    presence: Floats  # the players' time, in seconds
    deaths: Floats


@dataclass(frozen=True)
class Agreement:
    """Spearman's rank correlation of recorded presence with two predictions, over square cells."""

    correlation: float  # with expected presence
    centre_correlation: float  # with nearness to the map's centre, which any model should beat
    cells: int


class HeatTally:
    """Sums presence batch by batch. Each position stands for its track's usual step."""

    def __init__(self, case: Case, recording: Recording, spots: Spots | None) -> None:
        self._recording, self._patches = recording, case.profile.patches()
        self._tree = KDTree(self._patches.places.positions)
        self._footing = spots.footing if spots else Footing(case)
        self._patch_of = self._nearest(spots.places) if spots else np.empty(0, np.int64)
        self._deaths = recording.events(DEATH)
        ends = recording.tracks.last if spots else self._deaths.times
        span = float(np.quantile(ends, 0.9)) if len(ends) else 0.0
        fitting = (one for one in _PERIOD_SECONDS if one * MOST_PERIODS >= span)
        self._seconds = float(next(fitting, _PERIOD_SECONDS[-1]))
        periods = int(np.clip(np.ceil(span / self._seconds), 1, MOST_PERIODS))
        self._presence = np.zeros((len(recording.teams), periods, len(self._patches)))

    def _nearest(self, places: Places) -> Ints:
        """The patch of each place, or -1."""
        reach = 2 * self._patches.spacing + self._footing.reach
        away, patches = self._tree.query(places.positions, distance_upper_bound=reach)
        return np.where(places.found & np.isfinite(away), patches, -1)

    def _summed(self, teams: Ints, times: Floats, patches: Ints, amounts: Floats) -> Floats:
        shape = self._presence.shape
        periods = (times // self._seconds).clip(0, shape[1] - 1).astype(np.int64)
        cells = np.ravel_multi_index((teams, periods, patches.clip(min=0)), shape)
        sums = np.bincount(cells, amounts * (patches >= 0), self._presence.size)
        return sums.astype(np.float64).reshape(shape)

    def add(self, steps: Steps) -> None:
        seconds = np.where(np.isfinite(steps.usual_seconds), steps.usual_seconds, 1.0)
        seconds *= steps.times > self._recording.tracks.covered_until[steps.tracks]
        patches = self._patch_of[steps.spots]
        self._presence += self._summed(steps.teams, steps.times, patches, seconds)

    def heat(self) -> Heat:
        events = self._deaths
        known = np.isfinite(events.positions).all(axis=1)
        patches = self._nearest(self._footing.places(events.positions[known]))
        ones = np.ones(len(patches))
        deaths = self._summed(events.teams[known], events.times[known], patches, ones)
        return Heat(self._recording.teams, self._seconds, self._presence, deaths)


def agreement(case: Case, presence: Floats) -> Agreement | None:
    """Compares the time on each patch with what the map predicts, both for each unit of floor."""
    try:
        expected = expected_presence(case)
    except Skip:
        return None
    patches, size = case.profile.patches(), CELL * case.map.diagonal
    walks = patch_walks(case, patches) if case.sides else np.full((1, len(patches)), np.inf)
    is_used = (walks.min(axis=0) > _SPAWN_AREA * case.map.diagonal) & (expected > 0)
    nearness = -np.abs(patches.places.points - patches.mesh.centre)
    densities = np.array([presence / patches.areas, expected, nearness])[:, is_used]
    plan, areas = patches.places[is_used].positions * [1, 1, 0], patches.areas[is_used]
    figures = []
    # One grid's correlation changes by several hundredths with where its lines happen to fall.
    for shift in product(np.arange(_SHIFTS) / _SHIFTS, repeat=2):
        keys = cube_keys(plan + size * np.array([*shift, 0]), size)
        cells = np.unique(keys, return_inverse=True)[1]
        floor = np.bincount(cells, areas)
        sums = np.array([np.bincount(cells, density * areas) for density in densities])
        means = (sums / floor)[:, floor >= _LEAST_FLOOR * size**2]
        if means.shape[1] < _LEAST_CELLS or not np.ptp(means, axis=1).all():
            return None
        recorded, *predicted = map(_ranks, means)
        figures.append([*(np.corrcoef(recorded, one)[0, 1] for one in predicted), len(recorded)])
    model, centre, count = np.mean(figures, axis=0).tolist()
    return Agreement(model, centre, round(count))


def _ranks(values: Floats) -> Floats:
    """Equal values share the mean of their ranks."""
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right")) / 2
