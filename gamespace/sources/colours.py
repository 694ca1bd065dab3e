"""Tells which surface each pixel of a minimap is.

A plan is drawn in a few flat colours. Smoothing and lossy saving blend them along the edges, and a
blend of two may look like a third. It is given back to the two, so that the file's format does not
change the map.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from gamespace.arrays import Bools, Floats, Ints
from gamespace.mapfile.schema import FLOOR, WALL, Source

Pixels = NDArray[np.uint8]

# Shades closer than this, out of 255, are one shade and its compression noise.
_CONTRAST = 16
_MOST_FLAT_COLOURS = 16

# Distances between colours, with 255 a channel.
_RIPPLE = 12  # how much a flat area varies once it is compressed
_FRINGE = 48  # and how far from a true blend the pixels along its edge may be
_STRANGER = 24  # how much better a colour must explain a pixel, if no area of it is near

# Lossy formats keep lightness sharp and smear hue, so a blend is judged mostly by its lightness.
_LIGHTNESS_AND_HUE = np.array(
    [[0.299, 0.587, 0.114], [-0.169, -0.331, 0.5], [0.5, -0.419, -0.081]], np.float32
).T * np.array([3**0.5, 1, 1], np.float32)

_REACH = 3  # pixels, from a blend to the areas that it is made of
_NONE = 255  # in place of a colour's number
_BATCH = 1 << 18  # pixels worked on at once


def classify_pixels(picture: Image.Image, source: Source) -> tuple[list[str], Pixels]:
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
    grey = np.array(picture.convert("L"))
    if threshold is not None:
        return grey > threshold
    # Otsu's threshold may lie close to a colour's shade, and would turn its noise into specks.
    if picture.getcolors(_MOST_FLAT_COLOURS) is None:
        pixels = np.asarray(picture)
        if len(palette := _flat_colours(pixels, opaque)) > 1:
            numbers = _nearest(pixels, opaque, palette)[0]
            is_flat = ~_unblend(numbers, pixels, palette) & opaque
            shades = Image.fromarray(palette[None].astype(np.uint8)).convert("L")
            grey[is_flat] = np.asarray(shades)[0, numbers[is_flat]]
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


def _flat_colours(pixels: Pixels, opaque: Bools) -> Ints:
    """The colours that a plan is drawn in, the commonest first. A painted picture has none."""
    is_even = opaque.copy()
    for channel in range(3):
        low, high = _extremes(pixels[..., channel], pixels[..., channel], 1)
        is_even &= high - low <= _RIPPLE // 2
    present, counts = np.unique(_packed(pixels)[is_even], return_counts=True)
    colours, flat = _unpacked(present), 0
    palette: list[Ints] = []
    while counts.max(initial=0) and len(palette) < _MOST_FLAT_COLOURS:
        palette.append(colours[counts.argmax()])
        distances = np.linalg.norm(colours - palette[-1], axis=1)
        flat += counts[distances <= _RIPPLE].sum()
        counts[distances <= 2 * _RIPPLE] = 0
    is_plan = flat > 0.9 * is_even.sum() and flat > 0.25 * opaque.sum()
    return np.array(palette if is_plan else [], np.int64)


def _nearest(pixels: Pixels, opaque: Bools, palette: Ints) -> tuple[Pixels, bool]:
    """The number of each pixel's nearest colour, and whether each stands for one shade only."""
    packed, table = _packed(pixels), np.zeros(1 << 24, np.uint8)
    table[packed[opaque]] = 1
    present = np.flatnonzero(table)
    for first in range(0, len(present), _BATCH // 8):
        some = present[first : first + _BATCH // 8]
        # The square of the distance, less what is the same for all of the palette.
        table[some] = ((palette**2).sum(axis=1) - 2 * _unpacked(some) @ palette.T).argmin(axis=1)
    is_crisp = len(present) <= len(palette) and len(set(table[present])) == len(present)
    return np.where(opaque, table[packed], np.uint8(_NONE)), is_crisp


def _as_drawn(numbers: Pixels, pixels: Pixels, typed: list[str]) -> Ints:
    """The picture's own colours. Those in the map file need only be near them."""
    palette = np.array([ImageColor.getrgb(colour) for colour in typed])
    is_inner = np.equal(*_extremes(numbers, numbers, 1)) & (numbers != _NONE)
    cells = numbers[is_inner].astype(np.uint16) << 8
    for channel in range(3):
        counts = np.zeros((len(typed), 256), np.int64)
        np.add.at(counts.ravel(), cells | pixels[..., channel][is_inner], 1)
        medians = (2 * counts.cumsum(axis=1) < counts.sum(axis=1, keepdims=True)).sum(axis=1)
        palette[:, channel] = np.where(counts.any(axis=1), medians, palette[:, channel])
    return palette


def _unblend(numbers: Pixels, pixels: Pixels, palette: Ints) -> Bools:
    """Renumbers each blend as the colour that it has more of. Returns what is neither.

    Only a pixel that is in no area, of three by three or more, can be a blend.
    """
    is_inner = np.equal(*_extremes(numbers, numbers, 1)) & (numbers != _NONE)
    in_area = _extremes(is_inner, is_inner, 1)[1]
    # The first and last colour that have an area near by. Neither depends on the way one looks.
    first, last = _extremes(np.where(in_area, numbers, _NONE), numbers * in_area, _REACH)
    is_thin = ~in_area & (numbers != _NONE)
    is_odd, drawn = (
        np.zeros(numbers.shape, np.bool_),
        np.asarray(palette @ _LIGHTNESS_AND_HUE, np.float64),
    )
    before = numbers.copy()
    rows = max(_BATCH // numbers.shape[1], 1)
    for band in (slice(top, top + rows) for top in range(0, len(numbers), rows)):
        colours, own = pixels[band, :, :3] @ _LIGHTNESS_AND_HUE, numbers[band]
        misfit = np.linalg.norm(colours - drawn.take(own, axis=0, mode="clip"), axis=2)
        at = is_thin[band] & (first[band] != _NONE)
        near = first[band][at], last[band][at]
        own[at], misfit[at] = _explained(colours[at], own[at], near, drawn)
        is_odd[band] = misfit > _FRINGE
    _restore_ends(numbers, before)
    return is_odd


def _restore_ends(numbers: Pixels, before: Pixels) -> None:
    """Where a thin gate meets a wall it may look like a blend, and must not be cut short."""
    row, column = np.nonzero(numbers != before)
    was = before[row, column]
    kept = np.pad(np.where(numbers == before, numbers, _NONE), 1, constant_values=_NONE)
    sides = ((0, 1), (1, 0), (1, 2), (2, 1))
    for _ in range(_REACH):
        joins = np.any([kept[row + down, column + across] == was for down, across in sides], axis=0)
        at = row[joins], column[joins]
        numbers[at] = kept[1:, 1:][at] = was[joins]


def _explained(
    colours: Floats, own: Pixels, near: tuple[Pixels, Pixels], palette: Floats
) -> tuple[Pixels, Floats]:
    """For each pixel, the colour that it most likely is, and how far it is from that or a blend."""

    def is_stranger(number: Any) -> Any:
        return (number != near[0]) & (number != near[1])

    best, misfit = own.copy(), np.linalg.norm(colours - palette[own], axis=1)
    least = misfit + _STRANGER * is_stranger(own) - _RIPPLE
    for one in near:
        offsets = colours - palette[one]
        for other, colour in enumerate(palette):
            line = colour - palette[one]
            shares = ((offsets * line).sum(axis=1) / (line**2).sum(axis=1).clip(min=1)).clip(0, 1)
            distances = np.linalg.norm(offsets - shares[:, None] * line, axis=1)
            costs = distances + _STRANGER * is_stranger(other)
            wins = (costs < least) & (distances <= _FRINGE)
            best[wins] = np.where(shares > 0.5, other, one)[wins]
            least[wins], misfit[wins] = costs[wins], distances[wins]
    return best, misfit


def _extremes(low: Any, high: Any, reach: int) -> tuple[Any, Any]:
    """The least of `low` and the most of `high` in the square round each pixel."""
    from scipy import ndimage  # slow to import, and a crisp picture needs none of it

    size = 2 * reach + 1
    return ndimage.minimum_filter(low, size), ndimage.maximum_filter(high, size)


def _packed(pixels: Pixels) -> NDArray[np.uint32]:
    """Each pixel's colour as one number."""
    return np.asarray(pixels.view("<u4")[..., 0] & 0xFFFFFF)


def _unpacked(packed: Any) -> Ints:
    return np.asarray(packed[:, None] >> np.array([0, 8, 16]) & 255)
