"""Tells which surface each pixel of a minimap is.

A plan is drawn in a few flat colours. Smoothing and lossy saving blend them along the edges, and a
blend of two may look like a third. It is given back to the two, so that the file's format does not
change the map.
"""

from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from gamespace.arrays import Bools, Ints
from gamespace.mapfile.schema import FLOOR, WALL
from gamespace.sources.image import ImageTable

Pixels = NDArray[np.uint8]

# Shades closer than this, out of 255, are one shade and its compression noise.
_CONTRAST = 16
MOST_FLAT_COLOURS = 16

# Distances between colours, with 255 a channel.
RIPPLE = 12  # how much a flat area varies once it is compressed
_FRINGE = 48  # and how far from a true blend the pixels along its edge may be
_STRANGER = 24  # how much better a colour must explain a pixel, if no area of it is near

# Lossy formats keep lightness sharp and smear hue, so a blend is judged mostly by its lightness.
_LIGHTNESS_AND_HUE = np.array(
    [[0.299, 0.587, 0.114], [-0.169, -0.331, 0.5], [0.5, -0.419, -0.081]], np.float32
).T * np.array([3**0.5, 1, 1], np.float32)

_REACH = 3  # pixels, from a blend to the areas that it is made of
_SMEAR = 2  # pixels, over which a lossy format spreads hue each way
_NONE = 255  # in place of a colour's number
_BATCH = 1 << 18  # pixels worked on at once


def classify_pixels(picture: Image.Image, source: ImageTable) -> tuple[list[str], Pixels]:
    """The surfaces' names, and for each pixel of an RGBA image the index of its own. 0 is wall."""
    opaque = np.asarray(picture.getchannel("A")) >= 128
    if source.colors is None:
        return [WALL, FLOOR], (_is_light(picture, opaque, source.threshold) & opaque).view(np.uint8)
    typed = sorted(source.colors)
    names = list(dict.fromkeys([WALL, *source.colors.values()]))
    pixels = np.asarray(picture)
    numbers, is_crisp = _nearest(pixels, opaque, np.array([ImageColor.getrgb(c) for c in typed]))
    if not is_crisp:
        _unblend(numbers, pixels, _as_drawn(numbers, pixels, typed))
    surfaces = np.zeros(_NONE + 1, np.uint8)
    surfaces[: len(typed)] = [names.index(source.colors[colour]) for colour in typed]
    return names, surfaces[numbers]


def _is_light(picture: Image.Image, opaque: Bools, threshold: float | None) -> Bools:
    """Which pixels are lighter than the threshold, which by default Otsu's method finds."""
    grey = np.asarray(picture.convert("L"))
    if threshold is not None:
        return grey > threshold
    # Otsu's threshold may lie close to a colour's shade, and would turn its noise into specks.
    if picture.getcolors(MOST_FLAT_COLOURS) is None:
        pixels = np.asarray(picture)
        if len(palette := flat_colours(pixels, opaque)) > 1:
            numbers = _nearest(pixels, opaque, palette)[0]
            is_blend = _unblend(numbers, pixels, palette)
            shades = Image.fromarray(palette[None].astype(np.uint8)).convert("L")
            flat = np.resize(np.asarray(shades), _NONE + 1)[numbers]
            is_alike = np.maximum(grey, flat) - np.minimum(grey, flat) <= _FRINGE / 3**0.5
            grey = np.where(is_blend | is_alike, flat, grey)
    return grey > _otsu(grey[opaque])


def _otsu(grey: Pixels) -> float:
    """The shade that best splits dark from light (Otsu, 1979); mid grey if there is only one."""
    counts = np.array(Image.fromarray(grey[None]).histogram(), dtype=np.float64)
    dark = counts.cumsum()[:-1]
    dark_sum = (counts * np.arange(256)).cumsum()
    light = counts.sum() - dark
    contrast = (dark_sum[-1] - dark_sum[:-1]) / light.clip(min=1) - dark_sum[:-1] / dark.clip(min=1)
    between = dark * light * contrast**2
    best = between.argmax()
    return float(best) if between[best] and contrast[best] >= _CONTRAST else 127.0


def flat_colours(pixels: Pixels, opaque: Bools) -> Ints:
    """The colours that a plan is drawn in, the commonest first. A painted picture has none."""
    is_even = opaque & even_pixels(pixels, RIPPLE // 2)
    present, counts = np.unique(packed_colours(pixels)[is_even], return_counts=True)
    colours, flat = unpacked_colours(present), 0
    palette: list[Ints] = []
    while counts.max(initial=0) and len(palette) < MOST_FLAT_COLOURS:
        palette.append(colours[counts.argmax()])
        distances = np.linalg.norm(colours - palette[-1], axis=1)
        flat += counts[distances <= RIPPLE].sum()
        counts[distances <= 2 * RIPPLE] = 0
    is_plan = flat > 0.9 * is_even.sum() and flat > 0.25 * opaque.sum()
    return np.array(palette if is_plan else [], np.int64)


def even_pixels(pixels: Pixels, ripple: int) -> Bools:
    """The pixels round which no channel varies by more than `ripple`."""
    is_even = np.ones(pixels.shape[:2], np.bool_)
    for channel in range(3):
        shades = pixels[..., channel].copy()
        is_even &= around(np.maximum, shades, 1) - around(np.minimum, shades, 1) <= ripple
    return is_even


def _nearest(pixels: Pixels, opaque: Bools, palette: Ints) -> tuple[Pixels, bool]:
    """The number of each pixel's nearest colour, and whether each stands for one shade only."""
    packed, table = packed_colours(pixels), np.zeros(1 << 24, np.uint8)
    table[packed[opaque]] = 1
    present = np.flatnonzero(table)
    for first in range(0, len(present), _BATCH // 8):
        some = present[first : first + _BATCH // 8]
        # The square of the distance, less what is the same for all of the palette.
        table[some] = ((palette**2).sum(axis=1) - 2 * unpacked_colours(some) @ palette.T).argmin(
            axis=1
        )
    is_crisp = len(present) <= len(palette) and len(set(table[present])) == len(present)
    return np.where(opaque, table[packed], np.uint8(_NONE)), is_crisp


def _as_drawn(numbers: Pixels, pixels: Pixels, typed: list[str]) -> Ints:
    """The picture's own colours. Those in the map file need only be near them."""
    palette = np.array([ImageColor.getrgb(colour) for colour in typed])
    is_inner = _is_inner(numbers)
    cells = numbers[is_inner].astype(np.uint16) << 8
    for channel in range(3):
        counts = np.zeros((len(typed), 256), np.int64)
        np.add.at(counts.ravel(), cells | pixels[..., channel][is_inner], 1)
        medians = (2 * counts.cumsum(axis=1) < counts.sum(axis=1, keepdims=True)).sum(axis=1)
        palette[:, channel] = np.where(counts.any(axis=1), medians, palette[:, channel])
    return palette


def _unblend(numbers: Pixels, pixels: Pixels, palette: Ints) -> Bools:
    """Renumbers each blend as the colour that it has more of, and returns where they are.

    Only a pixel that is in no area, of three by three or more, can be a blend.
    """
    in_area = around(np.maximum, _is_inner(numbers), 1)
    # The first and last colour that have an area near by. Neither depends on the way one looks.
    first = around(np.minimum, np.where(in_area, numbers, _NONE), _REACH)
    last = around(np.maximum, numbers * in_area, _REACH)
    is_thin = ~in_area & (numbers != _NONE) & (first != _NONE)
    before, is_blend = numbers.copy(), np.zeros(numbers.shape, np.bool_)
    rows = max(_BATCH // numbers.shape[1], 1)
    for band in (slice(top, top + rows) for top in range(0, len(numbers), rows)):
        at = np.nonzero(is_thin[band])
        colours = pixels[band][at][:, :3] @ _LIGHTNESS_AND_HUE
        ground = first[band][at]
        on_line = np.flatnonzero((ground == last[band][at]) & (ground != before[band][at]))
        colours[on_line] = _with_own_hue(
            pixels, at[0][on_line] + band.start, at[1][on_line], palette[ground[on_line]]
        )
        numbers[band][at], is_blend[band][at] = _explained(
            colours,
            before[band][at],
            (first[band][at], last[band][at]),
            palette @ _LIGHTNESS_AND_HUE,
        )
    _extend_ends(numbers, before, is_sure=(numbers == before) | (first == last))
    return is_blend


def _with_own_hue(pixels: Pixels, rows: Ints, columns: Ints, ground: Ints) -> Any:
    """The lightness and hue of some pixels of thin lines, each across a `ground` of one colour.

    A lossy format smears a line's hue over the pixels beside it, and leaves the line itself as grey
    as a wall. Their sum keeps the hue, which is given back in proportion to lightness.
    """
    height, width = pixels.shape[:2]
    own = (pixels[rows, columns, :3] - ground) @ _LIGHTNESS_AND_HUE
    total = np.zeros_like(own)
    for down, across in product(range(-_SMEAR, _SMEAR + 1), repeat=2):
        beside = (rows + down).clip(0, height - 1), (columns + across).clip(0, width - 1)
        total += (pixels[beside][:, :3] - ground) @ _LIGHTNESS_AND_HUE
    # Where a line is about as light as the ground, lightness cannot tell where the hue belongs.
    is_clear = (np.abs(own[:, 0]) > _FRINGE) & (total[:, 0] * own[:, 0] >= own[:, 0] ** 2)
    own[is_clear] = total[is_clear] * (own[is_clear, :1] / total[is_clear, :1])
    return own + ground @ _LIGHTNESS_AND_HUE


def _extend_ends(numbers: Pixels, before: Pixels, is_sure: Bools) -> None:
    """Where a thin gate meets a wall it may look like a blend, and must not be cut short.

    So a doubtful pixel follows a sure neighbour that looked the same `before`.
    """
    row, column = np.nonzero(~is_sure)
    looks = np.pad(np.where(is_sure, before, _NONE), 1, constant_values=_NONE)
    for _ in range(_REACH):
        followed = np.full(len(row), _NONE, np.uint8)
        for down, across in np.ndindex(3, 3):
            at = np.flatnonzero(looks[row + down, column + across] == before[row, column])
            theirs = numbers[row[at] + down - 1, column[at] + across - 1]
            followed[at] = np.minimum(followed[at], theirs)
        joins = followed != _NONE
        joined, row, column = (row[joins], column[joins]), row[~joins], column[~joins]
        numbers[joined], looks[1:, 1:][joined] = followed[joins], before[joined]


def _explained(
    colours: Any, own: Pixels, near: tuple[Pixels, Pixels], palette: Any
) -> tuple[Pixels, Bools]:
    """For each pixel, the colour that it most likely is, and whether it is a blend of that."""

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
            wins = (costs < least) & (distances <= _FRINGE) & ~(is_line & (one == other))
            best[wins] = np.where(is_line | (shares > 0.5), other, one)[wins]
            least[wins], is_blend[wins] = costs[wins], True
    return best, is_blend


def _is_inner(numbers: Pixels) -> Bools:
    """The pixels that have their own colour all round them."""
    is_even = around(np.minimum, numbers, 1) == around(np.maximum, numbers, 1)
    return np.asarray(is_even & (numbers != _NONE))


def around(pick: np.ufunc, values: Any, reach: int) -> Any:
    """The least or most in the square round each pixel. scipy's filters take ten times as long."""
    picked = values.copy()
    for lines in (picked, picked.T) * reach:
        pick(lines[1:], lines[:-1], out=lines[1:])
        pick(lines[:-1], lines[1:], out=lines[:-1])
    return picked


def packed_colours(pixels: Pixels) -> NDArray[np.uint32]:
    """Each pixel's colour as one number."""
    return np.asarray(pixels.view("<u4")[..., 0] & 0xFFFFFF)


def unpacked_colours(packed: Any) -> Ints:
    return np.asarray(packed[:, None] >> np.array([0, 8, 16]) & 255)
