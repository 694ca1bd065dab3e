"""Gives the blended pixels along a minimap's edges back to the colours that they are made of.

A minimap is drawn in a few flat colours. Smoothing and lossy saving blend them along the edges, and
a blend of two may look like a third. Undoing that keeps the file's format from changing the map.

`numbers` holds, for each pixel, the place of its colour in the `palette`.
"""

from itertools import product
from typing import Any

import numpy as np

from gamespace.arrays import Bools, Ints
from gamespace.sources.image.pixels import Pixels, around

NO_COLOUR = 255  # the number of a transparent pixel

# Distances between colours, with 255 a channel.
RIPPLE = 12  # how much a flat area varies once it is compressed
FRINGE = 48  # how far from a true blend the pixels along its edge may be
_STRANGER = 24  # how much better a colour must explain a pixel, if no area of it is near

# From RGB to JPEG's YCbCr, with Y weighted up: lossy formats keep lightness sharp and smear hue.
_LIGHTNESS_AND_HUE = np.array(
    [[0.299, 0.587, 0.114], [-0.169, -0.331, 0.5], [0.5, -0.419, -0.081]], np.float32
).T * np.array([3**0.5, 1, 1], np.float32)

_REACH = 3  # pixels, from a blend to the areas that it is made of
_SMEAR = 2  # pixels, over which a lossy format spreads hue each way
_BATCH = 1 << 18  # pixels worked on at once


def inner_pixels(numbers: Pixels) -> Bools:
    """The pixels that have their own colour all round them."""
    is_even = around(np.minimum, numbers, 1) == around(np.maximum, numbers, 1)
    return np.asarray(is_even & (numbers != NO_COLOUR))


def unblend(numbers: Pixels, pixels: Pixels, palette: Ints) -> Bools:
    """Renumbers each blend as the colour that it has more of, and returns where they are.

    Only a pixel that is in no area, of three by three or more, can be a blend.
    """
    in_area = around(np.maximum, inner_pixels(numbers), 1)
    # The lowest and highest number that has an area nearby. A mirrored picture has the same two.
    first = around(np.minimum, np.where(in_area, numbers, NO_COLOUR), _REACH)
    last = around(np.maximum, numbers * in_area, _REACH)
    is_thin = ~in_area & (numbers != NO_COLOUR) & (first != NO_COLOUR)
    before, is_blend = numbers.copy(), np.zeros(numbers.shape, np.bool_)
    rows = max(_BATCH // numbers.shape[1], 1)
    for band in (slice(top, top + rows) for top in range(0, len(numbers), rows)):
        at = np.nonzero(is_thin[band])
        colours = pixels[band][at][:, :3] @ _LIGHTNESS_AND_HUE
        background = first[band][at]
        on_line = np.flatnonzero((background == last[band][at]) & (background != before[band][at]))
        colours[on_line] = _with_own_hue(
            pixels, at[0][on_line] + band.start, at[1][on_line], palette[background[on_line]]
        )
        numbers[band][at], is_blend[band][at] = _explained(
            colours,
            before[band][at],
            (first[band][at], last[band][at]),
            palette @ _LIGHTNESS_AND_HUE,
        )
    _extend_ends(numbers, before, is_sure=(numbers == before) | (first == last))
    return is_blend


def _with_own_hue(pixels: Pixels, rows: Ints, columns: Ints, background: Ints) -> Any:
    """The lightness and hue of some pixels of thin lines, each on a plain `background`.

    A lossy format smears a line's hue over the pixels beside it, and leaves the line itself as grey
    as a wall. Their sum keeps the hue, which is given back in proportion to lightness.
    """
    height, width = pixels.shape[:2]
    own = (pixels[rows, columns, :3] - background) @ _LIGHTNESS_AND_HUE
    total = np.zeros_like(own)
    for down, across in product(range(-_SMEAR, _SMEAR + 1), repeat=2):
        beside = (rows + down).clip(0, height - 1), (columns + across).clip(0, width - 1)
        total += (pixels[beside][:, :3] - background) @ _LIGHTNESS_AND_HUE
    # Where a line is about as light as its background, nothing tells where the hue belongs.
    is_clear = (np.abs(own[:, 0]) > FRINGE) & (total[:, 0] * own[:, 0] >= own[:, 0] ** 2)
    own[is_clear] = total[is_clear] * (own[is_clear, :1] / total[is_clear, :1])
    return own + background @ _LIGHTNESS_AND_HUE


def _extend_ends(numbers: Pixels, before: Pixels, is_sure: Bools) -> None:
    """Where a thin gate meets a wall it may look like a blend, and must not be cut short.

    So a doubtful pixel follows a sure neighbour that looked the same `before`.
    """
    row, column = np.nonzero(~is_sure)
    looks = np.pad(np.where(is_sure, before, NO_COLOUR), 1, constant_values=NO_COLOUR)
    for _ in range(_REACH):
        followed = np.full(len(row), NO_COLOUR, np.uint8)
        for down, across in np.ndindex(3, 3):
            at = np.flatnonzero(looks[row + down, column + across] == before[row, column])
            theirs = numbers[row[at] + down - 1, column[at] + across - 1]
            followed[at] = np.minimum(followed[at], theirs)
        joins = followed != NO_COLOUR
        joined, row, column = (row[joins], column[joins]), row[~joins], column[~joins]
        numbers[joined], looks[1:, 1:][joined] = followed[joins], before[joined]


def _explained(
    colours: Any, own: Pixels, near: tuple[Pixels, Pixels], palette: Any
) -> tuple[Pixels, Bools]:
    """For each pixel, the colour that it most likely is, and whether it is a blend of that.

    `own` is its nearest colour, and `near` are two colours that have an area beside it. Each of
    those is tried in a blend with every colour of the palette.
    """

    def is_stranger(number: Any) -> Any:
        return (number != near[0]) & (number != near[1])

    best, is_blend = own.copy(), np.zeros(len(own), np.bool_)
    least = np.linalg.norm(colours - palette[own], axis=1) + _STRANGER * is_stranger(own) - RIPPLE
    # A thin line across one area may be a wall or a gate. However faint, it does not dissolve.
    is_line = (near[0] == near[1]) & (own != near[0])
    for one in near:
        offsets = colours - palette[one]
        for other, colour in enumerate(palette):
            line = colour - palette[one]
            shares = ((offsets * line).sum(axis=1) / (line**2).sum(axis=1).clip(min=1)).clip(0, 1)
            distances = np.linalg.norm(offsets - shares[:, None] * line, axis=1)
            costs = distances + _STRANGER * is_stranger(other) - RIPPLE * (is_line & (own == other))
            wins = (costs < least) & (distances <= FRINGE) & ~(is_line & (one == other))
            best[wins] = np.where(is_line | (shares > 0.5), other, one)[wins]
            least[wins], is_blend[wins] = costs[wins], True
    return best, is_blend
