"""Cuts tracks into lives, and tells which positions follow each other without a gap."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from gamespace.arrays import Bools, Floats, Ints, select
from gamespace.model.case import Case
from gamespace.playtest.recording import DEATH, LONGEST_STEP, SPAWN, TELEPORT, Batch, Recording
from gamespace.playtest.spots import Spots

_GAP = 2.5  # times the track's usual step
_SPAWN_AREA = 1.0  # seconds of walking round a spawn point
_LEAP = 0.5  # seconds by which a step must beat the straight line, to be taken for a respawn


class Steps(NamedTuple):
    """A batch of positions, each with the step that led to it."""

    tracks: Ints
    rounds: Ints
    teams: Ints
    times: Floats
    positions: Floats
    spots: Ints
    seconds: Floats  # since the position before
    usual_seconds: Floats  # the track's median step, or inf if it has none
    follows: Bools  # whether it joins the position before, with no gap, respawn or `teleport` event
    is_born: Bools  # whether a life starts here
    is_at_spawn: Bools


def without_repeats(batch: Batch, is_path: Bools) -> Batch:
    """Keeps one position of a player for each moment."""
    repeats = (np.diff(batch.tracks, prepend=-1) == 0) & (np.diff(batch.times, prepend=np.nan) == 0)
    return select(batch, ~(repeats & is_path[batch.tracks]))


def intervals(batch: Batch, is_path: Bools) -> tuple[Floats, Floats]:
    """For each position, the seconds since the track's last one and their median, or else inf."""
    is_step = (np.diff(batch.tracks, prepend=-1) == 0) & is_path[batch.tracks]
    seconds = np.where(is_step, np.diff(batch.times, prepend=0), np.inf)
    _, first, sizes = np.unique(batch.tracks, return_index=True, return_counts=True)
    ordered = seconds[np.lexsort((seconds, batch.tracks))]
    return seconds, np.repeat(ordered[first + (sizes - 2).clip(min=0) // 2], sizes)


def is_gap(seconds: Floats, usual: Floats) -> Bools:
    """Whether each time without a position is too long for a track with that usual step."""
    return seconds > np.minimum(_GAP * usual, LONGEST_STEP)


def steps_of(case: Case, recording: Recording, spots: Spots, speed: float) -> Iterator[Steps]:
    """All the recorded positions, a batch at a time. `speed` is the most that players reach."""
    tracks, is_at_spawn = recording.tracks, _spawn_areas(case, recording, spots, speed)
    deaths, spawns, teleports = map(recording.moments, (DEATH, SPAWN, TELEPORT))
    for whole in recording.batches():
        batch = without_repeats(whole, tracks.is_path)
        seconds, usual = intervals(batch, tracks.is_path)
        on = spots.of(batch.positions)
        moves = np.linalg.norm(np.diff(batch.positions[:, :2], axis=0, prepend=0), axis=1)
        is_after_gap = is_gap(seconds, usual)
        is_teleport = _spans(batch, *teleports)  # after which the same life goes on
        turns_up = is_after_gap | (moves / speed > seconds + _LEAP)
        is_born = np.isinf(seconds) | _spans(batch, *deaths)
        # A position at the moment of a spawn is the new life's first, unless a leap follows it.
        has_spawn = _spans(batch, *spawns)
        is_born |= has_spawn & (turns_up | ~np.append(False, has_spawn[:-1]))
        is_born |= turns_up & is_at_spawn[on] & ~is_teleport
        yield Steps(
            batch.tracks,
            tracks.rounds[batch.tracks],
            tracks.teams[batch.tracks],
            batch.times,
            batch.positions,
            on,
            seconds,
            usual,
            ~(is_after_gap | is_teleport | is_born),
            is_born,
            is_at_spawn[on],
        )


def _spawn_areas(case: Case, recording: Recording, spots: Spots, speed: float) -> Bools:
    """The spots near a base, a spawn, a `spawn` event, or a player as a round began."""
    tracks = recording.tracks
    homes = [node.index for node in case.nodes.values() if node.is_base or node.is_spawn]
    starts = tracks.starts[tracks.is_path & (tracks.first <= LONGEST_STEP)]
    reported = recording.events(SPAWN).positions
    points = np.vstack([case.map.node_places[homes].positions, starts, reported])
    tree = KDTree(np.unique(points[np.isfinite(points).all(axis=1)], axis=0))
    away, _ = tree.query(spots.positions, distance_upper_bound=_SPAWN_AREA * speed + spots.size)
    return np.asarray(np.isfinite(away))


def _spans(batch: Batch, tracks: Ints, times: Floats) -> Bools:
    """Which steps hold one of some moments. One that falls on a position is in both its steps."""
    keys, wanted = batch.tracks + 1j * batch.times, tracks + 1j * times  # ordered by both parts
    spans = np.zeros(len(keys) + 1, np.bool_)
    spans[np.searchsorted(keys, wanted, "left")] = True
    spans[np.searchsorted(keys, wanted, "right")] = True
    return spans[:-1]
