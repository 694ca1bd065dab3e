"""The speed that players really reach."""

from dataclasses import dataclass

import numpy as np

from gamespace.playtest.recording import LONGEST_STEP, Recording
from gamespace.playtest.spots import Spots
from gamespace.playtest.steps import intervals, without_repeats

QUANTILE = 0.9  # players often walk or turn, and the very fastest steps are glitches
LEAST_STEPS = 20

_STRIDE = 0.5  # seconds over which speed is taken, so that rounded positions do not matter
_MOVING = 0.2  # of the speed at the 95th percentile; slower players are standing
_BINS = np.geomspace(1e-4, 1e6, 46_000)  # 0.05% apart


@dataclass(frozen=True)
class Speed:
    """The 90th percentile of players' speed in plan view while they move, at full-speed terrain."""

    reached: float  # in map units a second
    steps: int  # that it is taken from
    step_seconds: float  # how long they usually take


def measured_speed(recording: Recording, spots: Spots) -> Speed | None:
    """The speed that players reach, or None if positions are too few or too far apart in time.

    A long step cuts corners, so only the tracks with about the shortest steps count.
    """
    is_path = recording.tracks.is_path
    counts: dict[float, np.ndarray] = {}  # a histogram of speeds for each duration of a step
    for whole in recording.batches():
        batch = without_repeats(whole, is_path)
        usual = intervals(batch, is_path)[1]
        starts = np.flatnonzero(usual <= LONGEST_STEP)
        strides = np.round(_STRIDE / usual[starts]).clip(1, 1000).astype(np.int64)
        ends = (starts + strides).clip(max=len(usual) - 1)
        seconds = batch.times[ends] - batch.times[starts]
        is_whole = np.abs(seconds / (strides * usual[starts]) - 1) < 0.5
        is_whole &= batch.tracks[starts] == batch.tracks[ends]
        starts, ends, seconds = starts[is_whole], ends[is_whole], seconds[is_whole]
        lengths = np.linalg.norm((batch.positions[ends] - batch.positions[starts])[:, :2], axis=1)
        factors = spots.terrain[spots.of(batch.positions)]
        speeds = lengths / seconds / np.maximum(factors[starts], factors[ends])
        durations = np.round(usual[starts] / _STRIDE).clip(min=1) * _STRIDE
        for step in np.unique(durations).tolist():
            own = speeds[(durations == step) & np.isfinite(speeds)]
            counts[step] = counts.get(step, 0) + np.histogram(own, _BINS)[0]
    total = sum(int(one.sum()) for one in counts.values())
    for step, histogram in sorted(counts.items()):
        if histogram.sum() >= max(LEAST_STEPS, 0.05 * total):
            moving = histogram * (_BINS[1:] > _MOVING * _quantile(histogram, 0.95))
            return Speed(_quantile(moving, QUANTILE), int(moving.sum()), step)
    return None


def _quantile(histogram: np.ndarray, share: float) -> float:
    at = np.searchsorted(np.cumsum(histogram), share * histogram.sum())
    return float(_BINS[at : at + 2].mean())
