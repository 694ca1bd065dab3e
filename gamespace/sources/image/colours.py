"""Tells which surface each pixel of a minimap is: by its nearest colour, or by its lightness."""

import numpy as np
from PIL import Image, ImageColor

from gamespace.arrays import Bools, Ints
from gamespace.mapfile.schema import FLOOR, WALL
from gamespace.sources.image import ImageTable
from gamespace.sources.image.blends import FRINGE, NO_COLOUR, RIPPLE, inner_pixels, unblend
from gamespace.sources.image.pixels import (
    Pixels,
    even_pixels,
    opaque_pixels,
    packed_colours,
    unpacked_colours,
)

MOST_FLAT_COLOURS = 16

_CONTRAST = 16  # shades closer than this, out of 255, are one shade and its compression noise
_BATCH = 1 << 15  # colours that are compared with the palette at once


def classify_pixels(picture: Image.Image, source: ImageTable) -> tuple[list[str], Pixels]:
    """The surfaces' names, and for each pixel of an RGBA image the index of its own. 0 is wall."""
    opaque = opaque_pixels(picture)
    if source.colors is None:
        is_floor = _is_light(picture, opaque, source.threshold) & opaque
        return [WALL, FLOOR], is_floor.view(np.uint8)
    typed = sorted(source.colors)
    names = list(dict.fromkeys([WALL, *source.colors.values()]))
    pixels = np.asarray(picture)
    numbers, is_crisp = _nearest(pixels, opaque, np.array([ImageColor.getrgb(c) for c in typed]))
    if not is_crisp:
        unblend(numbers, pixels, _as_drawn(numbers, pixels, typed))
    surfaces = np.zeros(NO_COLOUR + 1, np.uint8)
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
            is_blend = unblend(numbers, pixels, palette)
            shades = Image.fromarray(palette[None].astype(np.uint8)).convert("L")
            flat = np.resize(np.asarray(shades), NO_COLOUR + 1)[numbers]
            is_alike = np.maximum(grey, flat) - np.minimum(grey, flat) <= FRINGE / 3**0.5
            grey = np.where(is_blend | is_alike, flat, grey)
    return grey > otsu_threshold(grey[opaque])


def otsu_threshold(grey: Pixels) -> float:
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
    """The colours of a picture's even areas, the commonest first. A painted one has none."""
    is_even = opaque & even_pixels(pixels, RIPPLE // 2)
    present, counts = np.unique(packed_colours(pixels)[is_even], return_counts=True)
    colours, flat = unpacked_colours(present), 0
    palette: list[Ints] = []
    while counts.max(initial=0) and len(palette) < MOST_FLAT_COLOURS:
        palette.append(colours[counts.argmax()])
        distances = np.linalg.norm(colours - palette[-1], axis=1)
        flat += counts[distances <= RIPPLE].sum()
        counts[distances <= 2 * RIPPLE] = 0
    is_drawn_flat = flat > 0.9 * is_even.sum() and flat > 0.25 * opaque.sum()
    return np.array(palette if is_drawn_flat else [], np.int64)


def _nearest(pixels: Pixels, opaque: Bools, palette: Ints) -> tuple[Pixels, bool]:
    """The number in the palette of each pixel's nearest colour, and whether the picture is crisp.

    It is crisp if no two of its colours have the same nearest, so that it holds no blends.
    """
    packed, table = packed_colours(pixels), np.zeros(1 << 24, np.uint8)
    table[packed[opaque]] = 1
    present = np.flatnonzero(table)
    for first in range(0, len(present), _BATCH):
        some = present[first : first + _BATCH]
        # The square of the distance, less what is the same for all of the palette.
        distances = (palette**2).sum(axis=1) - 2 * unpacked_colours(some) @ palette.T
        table[some] = distances.argmin(axis=1)
    is_crisp = len(present) <= len(palette) and len(set(table[present])) == len(present)
    return np.where(opaque, table[packed], np.uint8(NO_COLOUR)), is_crisp


def _as_drawn(numbers: Pixels, pixels: Pixels, typed: list[str]) -> Ints:
    """The median colour of the areas of each typed colour, which need only be near to it."""
    palette = np.array([ImageColor.getrgb(colour) for colour in typed])
    is_inner = inner_pixels(numbers)
    cells = numbers[is_inner].astype(np.uint16) << 8
    for channel in range(3):
        counts = np.zeros((len(typed), 256), np.int64)
        np.add.at(counts.ravel(), cells | pixels[..., channel][is_inner], 1)
        medians = (2 * counts.cumsum(axis=1) < counts.sum(axis=1, keepdims=True)).sum(axis=1)
        palette[:, channel] = np.where(counts.any(axis=1), medians, palette[:, channel])
    return palette
