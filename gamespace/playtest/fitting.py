"""Finds the axes, scale and offset that would put recorded positions on the floor."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, permutations, product

import numpy as np
from scipy.fft import irfft2, rfft2
from scipy.spatial import KDTree

from gamespace.arrays import Floats
from gamespace.playtest.frame import Frame
from gamespace.playtest.spots import Footing

# Between metres and centimetres, millimetres, inches and feet, and between tiles and pixels.
_RATIOS = (100, 1000, 10, 39.3701, 3.28084, 2.54, 2, 8, 16, 32, 64)

# As shares of the floor's diagonal.
_LEAST_SPREAD = 0.25  # of the positions; those that shrink to a dot or a line fit anywhere
_LEAST_MOVED_SPREAD = 0.45  # likewise, if they may also be moved
_FULL_SPREAD = 0.7  # of positions that fill the map
_MOST_SPREAD = 1.1  # of positions that may be moved onto it
_CELL = 0.01  # of the grid on which all offsets are compared

_SURE = 0.97  # the share on the floor that a frame with a new offset must reach
_BETTER = 0.03  # the share by which a frame must beat a plainer one
_FILLING = 0.1  # the share on the floor that a spread of the whole diagonal is worth
_REFINED = 3  # the frames whose offsets are then sought on the floor itself


def best_fit(footing: Footing, frame: Frame, sample: Floats) -> tuple[Frame, float]:
    """The frame that puts most of a sample on the floor, and the share that it does.

    Of two that fit about as well, the better fills more of the map, or else needs no new offset.
    """
    best, best_share, best_score = frame, 0.0, 0.0
    for other in chain(_frames(frame), _moved_frames(footing, frame, sample)):
        positions, is_moved = other.to_positions(sample), other.offset != frame.offset
        if (inside := _share_inside(frame, positions)) <= 0.5:
            continue
        spread = _spread(frame, positions)
        handicap, least_share = (_BETTER, _SURE) if is_moved else (0.0, 0.0)
        bonus = _FILLING * min(spread, _FULL_SPREAD) - handicap
        if spread >= _LEAST_SPREAD and inside + bonus > best_score:
            share = float(footing.is_on_floor(positions).mean())
            if share + bonus > best_score and share >= least_share:
                best, best_share, best_score = other, share, share + bonus
    return best, best_share


def _frames(frame: Frame) -> Iterator[Frame]:
    """Every choice of axes with every usual scale, the plainest first."""
    size = len(frame.axes)
    scales = dict.fromkeys([frame.scale, 1.0, *_RATIOS, *(1 / ratio for ratio in _RATIOS)])
    for scale, signs, columns in product(
        scales, product(["", "-"], repeat=size), permutations("xyz", size)
    ):
        axes = tuple(sign + column for sign, column in zip(signs, columns, strict=True))
        yield replace(frame, axes=axes, scale=scale)


def _share_inside(frame: Frame, positions: Floats) -> float:
    """The share of some positions that are in the floor's bounding box, or nearly."""
    mesh = frame.map.mesh
    corners = np.column_stack([mesh.points.real, mesh.points.imag, mesh.heights])
    margin = 0.05 * mesh.diagonal
    low, high = corners.min(axis=0) - margin, corners.max(axis=0) + margin
    return float(((low <= positions) & (positions <= high)).all(axis=1).mean())


def _spread(frame: Frame, positions: Floats) -> float:
    """The size of some positions in plan view, as a share of the floor's. A line has none."""
    sides = np.ptp(np.percentile(positions[:, :2], [2, 98], axis=0), axis=0)
    return float(np.hypot(*sides) / frame.map.diagonal) if sides.all() else 0.0


def _moved_frames(footing: Footing, frame: Frame, sample: Floats) -> Iterator[Frame]:
    """The few frames that fit best once they are moved, each with its offset."""
    floor, options = _FloorGrid(footing), []
    for other in _frames(frame):
        positions = other.to_positions(sample)
        if _LEAST_MOVED_SPREAD <= _spread(frame, positions) <= _MOST_SPREAD:
            options.append((*floor.best_move(positions), other))
    options.sort(key=lambda option: -round(option[0] / _BETTER))
    for _, move, other in options[:_REFINED]:
        yield _refined(footing, other, sample, move)


class _FloorGrid:
    """The floor in plan view as a bitmap, on which one cross-correlation scores every offset."""

    def __init__(self, footing: Footing) -> None:
        self._height = footing.case.profile.storey_height
        self._cell = _CELL * footing.case.map.diagonal
        self._floor = footing.case.profile.patches().places.positions
        self._tree, self._corner = KDTree(self._floor[:, :2]), self._floor[:, :2].min(axis=0)
        # Twice as large as the floor can be, so that nothing wraps round onto it.
        self._shape = (2 * round(_MOST_SPREAD / _CELL),) * 2
        self._spectrum = rfft2(self._counts(self._floor[:, :2] - self._corner) > 0)

    def _counts(self, points: Floats) -> Floats:
        edges = np.arange(self._shape[0] + 1) * self._cell
        return np.histogramdd(points, (edges, edges))[0]

    def best_move(self, positions: Floats) -> tuple[float, Floats]:
        """The greatest share of some positions that one move puts on the floor, and that move."""
        corner = np.percentile(positions[:, :2], 2, axis=0)
        spectrum = rfft2(self._counts(positions[:, :2] - corner))
        hits = np.fft.fftshift(irfft2(self._spectrum * spectrum.conj(), self._shape))
        best = np.argwhere(hits > hits.max() - 0.5)
        middle = best[np.linalg.norm(best - best.mean(axis=0), axis=1).argmin()]
        move = self._corner - corner + (middle - np.divide(self._shape, 2)) * self._cell
        away, below = self._tree.query(positions[:, :2] + move)
        rises = self._floor[below, 2] - positions[:, 2]
        rise = np.median(rises)
        fits = (away <= self._cell) & (np.abs(rises - rise) <= self._height)
        return float(fits.mean()), np.append(move, rise)


def _refined(footing: Footing, frame: Frame, sample: Floats, move: Floats) -> Frame:
    """The frame, moved to the middle of the moves near `move` that fit best, in round figures."""
    whole, step = frame.map, _CELL * frame.map.diagonal / 2
    moves = move + step * np.array([*product(range(-3, 4), range(-3, 4), [0])])
    tried = frame.to_positions(sample) + moves[:, None]
    shares = footing.is_on_floor(tried.reshape(-1, 3)).reshape(len(moves), -1).mean(axis=1)
    move = moves[shares >= shares.max() - 0.005].mean(axis=0)
    there, here = whole.level.to_coordinates(np.array([move, np.zeros(3)]))
    offset = np.round(frame.offset + there - here, -int(np.floor(np.log10(step))))
    return replace(frame, offset=tuple((offset + 0).tolist()))  # adding 0 turns -0 into 0
